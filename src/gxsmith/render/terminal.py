"""Text for a terminal."""

import click

__all__ = ["coloured", "shown"]

_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))}
_COLOURS = {
    **dict.fromkeys(("error", "fail", "blocked", "blocking", "request changes"), "red"),
    **dict.fromkeys(("warning", "drafty", "by hand", "could not check", "needs discussion"), "yellow"),
    **dict.fromkeys(("pass", "applied", "upgraded", "approve"), "green"),
}


def shown(text: object) -> str:
    """Text from a user's file, which must not steer the terminal."""
    return str(text).translate(_CONTROLS).encode(errors="backslashreplace").decode()


def coloured(word: str, otherwise: str | None = None) -> str:
    """A status word in its colour."""
    return click.style(word, fg=_COLOURS.get(word.strip(), otherwise), bold=True)
