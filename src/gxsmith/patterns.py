"""Regular expressions that are compiled when they are first used. A run needs few of them, and compiling is slow."""

import re
from typing import Any, AnyStr, cast

__all__ = ["lazy_regex"]


class _LazyRegex:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # asked by tools that copy or inspect objects
            raise AttributeError(name)
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)  # later uses find it without this call
        return value


def lazy_regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Like ``re.compile``, for a module's constants. Call the result's methods; ``re``'s functions do not take it."""
    return cast("re.Pattern[AnyStr]", _LazyRegex(pattern, flags))
