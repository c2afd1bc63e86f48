"""Assertions that hold for a real output, and would notice it changing."""

from pathlib import Path
from typing import Any

__all__ = ["measure"]

_LEEWAY = 10  # a size may be off by one part in this many: dates, paths and compression vary between servers


def measure(path: Path) -> list[dict[str, Any]]:
    """The size of any file, the lines of a text, and the columns of a table."""
    size = path.stat().st_size
    found = [{"that": "has_size", "size": size, "delta": size // _LEEWAY}]
    lines, widths = 0, set()
    try:
        with path.open(encoding="utf-8", newline="") as file:
            for line in file:
                if "\0" in line:
                    return found
                parts = line.splitlines()  # as Galaxy counts them
                lines += len(parts)
                widths.add(parts[0].count("\t") + 1)
    except UnicodeDecodeError:
        return found
    found.append({"that": "has_n_lines", "n": lines})
    if len(widths) == 1 and widths != {1}:
        found.append({"that": "has_n_columns", "n": widths.pop()})
    return found
