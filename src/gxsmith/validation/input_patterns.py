"""The pattern of an input's validator, as Galaxy reads it with the ``regex`` library."""

import math
import re

from gxsmith.submission.tests.value_types import compile_error

__all__ = ["matches", "pattern_fault"]

_MATCH_SECONDS = 0.05
_MOST_REPEATS = 10_000
"""The library unrolls counted repeats, so it never gets a pattern whose counts multiply to more than this."""
_REPEAT_COUNT = r"\{\s*([0-9]{1,9})(?![0-9])"  # the 3 of a{3} and a{3,5}; the library refuses a longer number


def pattern_fault(pattern: str) -> str | None:
    r"""Why Galaxy cannot compile a pattern, or None. Its library takes more than ``re``, such as ``\p{Lu}``."""
    fault = compile_error(pattern)
    if fault is None:
        return None
    import regex  # it is slow to import

    try:
        regex.compile(re.sub(_REPEAT_COUNT, "{1", pattern) if _is_too_large(pattern) else pattern)
    except Exception:  # besides its own error, it raises ValueError, KeyError and others
        return str(fault)
    return None


def matches(pattern: str, text: str) -> bool | None:
    """Whether a text matches. None if the pattern is faulty, or the answer cannot be had at once."""
    import regex

    if _is_too_large(pattern):
        return None
    try:
        return regex.match(pattern, text, timeout=_MATCH_SECONDS) is not None
    except Exception:
        return None


def _is_too_large(pattern: str) -> bool:
    return math.prod(max(int(count), 1) for count in re.findall(_REPEAT_COUNT, pattern)) > _MOST_REPEATS
