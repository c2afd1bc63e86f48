"""Text for a terminal."""

import click

__all__ = ["coloured", "counted", "shown"]

_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))}
_COLOURS = {
    **dict.fromkeys(("error", "fail", "blocked"), "red"),
    **dict.fromkeys(("warning", "drafty", "by hand", "could not check"), "yellow"),
    **dict.fromkeys(("pass", "applied", "upgraded"), "green"),
}


def shown(text: object) -> str:
    """Text from a user's file, which must not steer the terminal."""
    return str(text).translate(_CONTROLS).encode(errors="backslashreplace").decode()


def coloured(word: str) -> str:
    """A status word in its colour."""
    return click.style(word, fg=_COLOURS.get(word.strip()), bold=True)


def counted(count: int, noun: str) -> str:
    """As in "1 edit" and "2 edits"."""
    return f"{count} {noun}{'s' * (count != 1)}"
