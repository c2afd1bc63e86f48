"""Text for a terminal."""

from collections.abc import Iterable, Iterator
from functools import cache

import click

from gxsmith.errors import spelt_out

__all__ = ["coloured", "shown", "with_hints"]

_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))}
_COLOURS = {
    **dict.fromkeys(("error", "fail", "blocked", "blocking", "request changes"), "red"),
    **dict.fromkeys(("warning", "drafty", "by hand", "could not check", "needs discussion"), "yellow"),
    **dict.fromkeys(("pass", "applied", "upgraded", "approve"), "green"),
}


def shown(text: object) -> str:
    """Text from a user's file, which must not steer the terminal."""
    if isinstance(text, str) and text.isascii() and text.isprintable():
        return text
    return spelt_out(str(text).translate(_CONTROLS)).encode(errors="backslashreplace").decode()


@cache
def coloured(word: str, otherwise: str | None = None) -> str:
    """A status word in its colour."""
    return click.style(word, fg=_COLOURS.get(word.strip(), otherwise), bold=True)


def with_hints(lines: Iterable[tuple[str, str | None]]) -> Iterator[str]:
    """Each line, and below it its hint, unless the line before had the same one."""
    last = None
    for line, hint in lines:
        yield line
        if hint and hint != last:
            yield click.style(f"    hint: {shown(hint)}", dim=True)
        last = hint
