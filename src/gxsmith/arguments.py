"""Take the library's arguments in the forms that callers write them."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar, get_args

from gxsmith.errors import GxsmithError, quoted

__all__ = ["Paths", "StrPath", "as_paths", "optional_path", "require_choice", "several"]

_Item = TypeVar("_Item", bound=str | int)

StrPath = str | os.PathLike[str]
"""What the library's entry points take as a path."""
Paths = StrPath | Iterable[StrPath]
"""One path, or several."""


def several(given: _Item | Iterable[_Item]) -> list[_Item]:
    """One item, or several, as a list. A text is one item, and not a row of letters.

    >>> several("@ann"), several(2), several(("a", "b"))
    (['@ann'], [2], ['a', 'b'])
    """
    return [given] if isinstance(given, str | int) else list(given)


def as_paths(given: Paths) -> list[Path]:
    """One path, or several, as a list."""
    return [Path(given)] if isinstance(given, str | os.PathLike) else [*map(Path, given)]


def optional_path(path: StrPath | None) -> Path | None:
    """An optional argument as a path."""
    return None if path is None else Path(path)


def require_choice(name: str, given: object, literal: object) -> None:
    """Refuse an optional argument that is none of the values of its ``Literal`` type."""
    if given is not None and given not in get_args(literal):
        choices = " or ".join(map(quoted, get_args(literal)))
        raise GxsmithError(f"{name} must be {choices}, not {quoted(given)}")
