"""The tools that come with Galaxy. Only this list can tell a bare id such as ``Cut1`` from a name to search for."""

from functools import cache
from pathlib import Path

__all__ = ["stock_tools"]


@cache
def stock_tools() -> frozenset[str]:
    """The ids in ``stock_tools.txt``."""
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    return frozenset(line for line in lines if not line.startswith("#"))
