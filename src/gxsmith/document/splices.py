"""Collect replacements of spans, and edit the comma-separated collections that JSON and YAML share."""

import re
from collections.abc import Callable, Sequence

from gxsmith.document.alignment import AlignedEntry, Gap
from gxsmith.patterns import lazy_regex

__all__ = ["Splices"]

_PLAIN_SEPARATOR = lazy_regex(r"\s*,\s*")
r"""A comma with only white space around it, as in ``,\n  ``."""


class Splices:
    """Replacements in one text. Those at the same offset land in the order in which they were made."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._splices: list[tuple[int, int, str]] = []

    def replace(self, start: int, end: int, replacement: str) -> None:
        """Put a replacement in the place of a span."""
        self._splices.append((start, end, replacement))

    def result(self) -> str:
        """The text with every replacement made."""
        parts = []
        position = 0
        for start, end, replacement in sorted(self._splices, key=lambda splice: splice[0]):
            parts += [self.text[position:start], replacement]
            position = max(position, end)
        return "".join([*parts, self.text[position:]])

    def line_start(self, offset: int) -> int:
        """Where the line that holds an offset begins."""
        start = self.text.rfind("\n", 0, offset) + 1
        return self.text.rfind("\r", start, offset) + 1 or start

    def match_end(self, pattern: re.Pattern[str], offset: int) -> int:
        """Where a pattern ends if it matches at an offset, or else that offset."""
        match = pattern.match(self.text, offset)
        return match.end() if match else offset

    def separator(self, opening: int, spans: Sequence[tuple[int, int]], default: str = ", ") -> str:
        """What stands between the entries of the bracketed collection that opens at an offset."""
        if len(spans) > 1 and _PLAIN_SEPARATOR.fullmatch(self.text, spans[0][1], spans[1][0]):
            return self.text[spans[0][1] : spans[1][0]]
        lead = self.text[opening + 1 : spans[0][0]]
        return "," + lead if lead.isspace() else default

    def bracketed_gap(
        self, gap: Gap, spans: Sequence[tuple[int, int]], separator: str, render: Callable[[AlignedEntry], str]
    ) -> None:
        """Remove and add the entries of one gap, with their commas. Some entry must remain in the collection."""
        added = separator.join(map(render, gap.added))
        first, stop = gap.removed.start, gap.removed.stop
        if gap.removed and added:
            self.replace(spans[first][0], spans[stop - 1][1], added)
        elif gap.removed and gap.kept:
            self.replace(spans[first][0], spans[stop][0], "")
        elif gap.removed:
            self.replace(spans[first - 1][1], spans[stop - 1][1], "")
        elif added and gap.kept:
            self.replace(spans[stop][0], spans[stop][0], added + separator)
        elif added:
            self.replace(spans[-1][1], spans[-1][1], separator + added)
