"""The lines that belong to each entry of a YAML mapping or list, with the comments that are its own."""

from gxsmith.document.splices import Splices
from gxsmith.patterns import lazy_regex

__all__ = ["EntryLines"]

_REST_OF_LINE = lazy_regex(r"[^\r\n]*")
"""Up to the line end, as in `` # a comment``."""
_SPACE = lazy_regex(r"\s*")
r"""Spaces and line ends, as in ``\n  ``."""
_BLANK_LINE = lazy_regex(r"\n[ \t]*\r?\n")
r"""``\n\n``, perhaps with spaces or ``\r`` between."""
_COMMENT_BELOW = lazy_regex(r"(?:[ \t]*+[\r\n])++(?P<indent> *+)#[^\r\n]*")
r"""A comment on the next line that is not blank, as in ``\n\n  # why``."""
_BANNER = lazy_regex(r"##|#\s*[-=*~_#─═]{2}|#.*[-=*~#─═]{3}\s*$")
"""A comment that is drawn as a heading: ``## Mapping``, ``# --- Mapping`` or ``# Mapping ===``."""
_FLOW_LINE_END = lazy_regex(r"[ \t]*(?:,|(?=(?:\s|#[^\r\n]*+)*+[\]}]))[ \t]*(?:#[^\r\n]*)?[\r\n]")
"""What ends the line of an entry in brackets: its comma, unless it is the last, and perhaps a comment."""
_SPACING_SAMPLE = 3
"""How many of a collection's last entries tell whether blank lines stand between its entries."""


class EntryLines:
    """The entries of one collection, each with the span from its key or dash to the end of its value."""

    def __init__(self, splices: Splices, spans: list[tuple[int, int]], *, is_root: bool) -> None:
        self.spans = spans
        self._splices = splices
        self._text = splices.text
        self._is_root = is_root

    @property
    def are_spaced(self) -> bool:
        """Whether blank lines stand between the entries."""
        sample = range(1, len(self.spans))[1 - _SPACING_SAMPLE :]
        return bool(sample) and all(map(self._follows_blank_line, sample))

    def start(self, index: int) -> int:
        """Where an entry begins, with the comments straight above it that stand in its column and head no section."""
        start = self.spans[index][0]
        indent = self._indent(start)
        if indent.strip() or (self._is_root and index == 0):  # the comments that open a file are about all of it
            return start
        floor = self.spans[index - 1][1] if index else 0
        top = start
        while (above := self._line_above(top)) is not None and above >= floor:
            comment = above + len(indent)
            if not self._text.startswith(indent + "#", above) or _BANNER.match(self._line_from(comment)):
                break
            top = comment
        return start if top < start and self._opens_section(index) else top

    def end(self, index: int) -> int:
        """Where an entry's last line ends, with the comments below it that are indented further than it is."""
        start, end = self.spans[index]
        end = self._splices.match_end(_REST_OF_LINE, end)
        while (below := _COMMENT_BELOW.match(self._text, end)) and len(below["indent"]) > len(self._indent(start)):
            end = below.end()
        return end

    def has_own_lines(self, index: int) -> bool:
        """Whether an entry in brackets shares no line with another, or with a bracket."""
        start, end = self.spans[index]
        return not self._indent(start).strip() and bool(_FLOW_LINE_END.match(self._text, end))

    def remove(self, index: int) -> None:
        """Remove an entry's lines, with the blank lines above if all entries have those."""
        start = self._splices.line_start(self.start(index))
        are_spaced = self.are_spaced
        while (above := self._line_above(start)) is not None:
            line = self._line_from(above)
            if line.strip() or not are_spaced:
                start = above + len(line)
                break
            start = above
        self._splices.replace(start, self.end(index), "")

    def remove_leading(self, count: int) -> None:
        """Remove the first entries. What follows moves up into their place, which may be beside a dash."""
        for index in range(count):
            start, end = self.start(index), self._splices.match_end(_SPACE, self.end(index))
            if not self._indent(self.spans[0][0]).strip():
                start, end = self._splices.line_start(start), self._splices.line_start(end)
            self._splices.replace(start, end, "")

    def _opens_section(self, index: int) -> bool:
        """Whether an entry is the first of several in a paragraph, and the next has no comment of its own."""
        following = index + 1
        if following == len(self.spans) or self._follows_blank_line(following) or self._follows_comment(following):
            return False
        if index:
            return self._follows_blank_line(index)
        return any(self._follows_blank_line(at) and self._follows_comment(at) for at in range(1, len(self.spans)))

    def _follows_blank_line(self, index: int) -> bool:
        return bool(_BLANK_LINE.search(self._text, self.spans[index - 1][1], self.spans[index][0]))

    def _follows_comment(self, index: int) -> bool:
        return "#" in self._text[self.end(index - 1) : self.spans[index][0]]

    def _indent(self, offset: int) -> str:
        return self._text[self._splices.line_start(offset) : offset]

    def _line_above(self, offset: int) -> int | None:
        start = self._splices.line_start(offset)
        if start == 0:
            return None
        return self._splices.line_start(start - (2 if self._text.endswith("\r\n", 0, start) else 1))

    def _line_from(self, offset: int) -> str:
        return self._text[offset : self._splices.match_end(_REST_OF_LINE, offset)]
