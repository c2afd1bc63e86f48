"""Limits on input, each far above real use. docs/limits.md gives the reasons."""

from gxsmith.document.lines import BOM
from gxsmith.errors import GxsmithError, Location

__all__ = ["MAX_ALIAS_NODES", "MAX_BYTES", "MAX_DEPTH", "MAX_VALUES", "check_prose", "check_values"]

MAX_BYTES = 32 << 20
MAX_DEPTH = 100
MAX_VALUES = 1_000_000
"""How many values one JSON or YAML file may hold, those of the JSON in its strings included."""
MAX_ALIAS_NODES = 1_000_000
"""How many values the aliases of one YAML file may stand for."""
MAX_PROSE = 1 << 20
"""How many characters a README, a changelog or a Markdown change-set may have."""

_MARKS = (",", "[", "{", "\\u00", "\\U00", "\\x")  # in a string, an escape may stand for a comma


def check_values(text: str, name: str, *marks: str) -> None:
    """Refuse too many values before any is built. A comma, a bracket or one of ``marks`` stands before each."""
    if len(text) > MAX_VALUES and sum(map(text.count, (*_MARKS, *marks))) > MAX_VALUES:
        raise GxsmithError(f"the file holds more than the limit of {MAX_VALUES:,} values", Location(name))


def check_prose(text: str, name: str) -> None:
    """Refuse a Markdown text that is too long to search, or that a merge has left half done."""
    if len(text) > MAX_PROSE:
        raise GxsmithError(f"the file is larger than the limit of {MAX_PROSE >> 20} MB for Markdown", Location(name))
    start = ("\n" + text.removeprefix(BOM)).find("\n<<<<<<< ")
    if start >= 0 and "\n>>>>>>> " in text[start:]:
        at = Location(name, text.count("\n", 0, start) + 1)
        raise GxsmithError(
            "the file holds both sides of a merge conflict", at, "finish the merge that left this marker"
        )
