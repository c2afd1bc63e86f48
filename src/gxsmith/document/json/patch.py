"""Turn changed values into the smallest replacements of JSON text, in that text's own style."""

import json
import re
from array import array
from collections.abc import Sequence
from typing import Any

from gxsmith.document.alignment import NO_KEY, AlignedEntry, Lineage, changed_parts, gaps
from gxsmith.document.json.spans import JsonSpans
from gxsmith.document.splices import Splices
from gxsmith.document.values import same
from gxsmith.patterns import lazy_regex

__all__ = ["JsonPatcher"]

_CHARACTER = lazy_regex(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)
r"""One character of a JSON string as it is written: ``a``, ``\n``, ``\u00e9`` or ``\ud83d\ude00``."""
_ESCAPED_ACCENT = lazy_regex(r"(?<!\\)(?:\\\\)*\\u(?!00[0-7])")
r"""The start of an escape outside ASCII, such as ``\u00e9``."""
_INDENT = lazy_regex(r"[ \t]*")
"""The spaces and tabs that start a line."""
_LINE_BREAK = lazy_regex(r"[\r\n]")
r"""``\r`` or ``\n``."""
_FEWEST_SORTED_KEYS = 3
"""Fewer keys are too often in order by chance."""


class JsonPatcher:
    """Computes the patched text of one JSON document."""

    def __init__(self, spans: JsonSpans, newline: str, prefers_ascii: bool, lineage: Lineage) -> None:
        self._spans = spans
        self._text = text = spans.text
        self._newline = newline
        self._lineage = lineage
        self._splices = Splices(text)
        self._ascii = text.isascii() and (prefers_ascii or ("\\u" in text and bool(_ESCAPED_ACCENT.search(text))))
        members = spans.members(spans.root) if text[spans.root] in "{[" else []
        self._colon = (members and text[members[0].key_end : members[0].value_start]) or ": "
        self._comma = ", " if self._colon.endswith(" ") else ","
        spread = members and _LINE_BREAK.search(text, spans.root, members[0].start)
        self._indent = self._margin(members[0].start).removeprefix(self._margin(spans.root)) if spread else None

    def patched(self, old: Any, new: Any) -> str:
        """The text, holding ``new`` in the place of ``old``."""
        self._value(self._spans.root, len(self._text.rstrip()), old, new, self._indent is not None)
        return self._splices.result()

    def _value(self, start: int, end: int, old: Any, new: Any, spread: bool) -> None:
        if same(old, new):
            return
        if isinstance(old, str) and isinstance(new, str):
            self._string(start, end, old, new)
        elif type(old) is type(new) and isinstance(new, dict | list) and old and new:
            self._container(start, old, new)
        else:
            self._splices.replace(start, end, self._render(new, self._margin(start), spread))

    def _string(self, start: int, end: int, old: str, new: str) -> None:
        if self._text[start:end] == self._render(old):  # spelt as we would spell it, so no part needs keeping
            self._splices.replace(start, end, self._render(new))
            return
        offsets: Sequence[int] = range(start + 1, end)
        if len(offsets) != len(old) + 1:  # some characters are escaped
            offsets = array("I", map(re.Match.start, _CHARACTER.finditer(self._text, start + 1, end)))
        for first, stop, replacement in changed_parts(old, new):
            self._splices.replace(offsets[first], offsets[stop], self._render(replacement)[1:-1])

    def _container(self, start: int, old: Any, new: Any) -> None:
        members = self._spans.members(start)
        spans = [(member.start, member.end) for member in members]
        separator = self._splices.separator(start, spans, self._comma)
        spread = bool(_LINE_BREAK.search(separator))
        margin = _LINE_BREAK.split(separator)[-1] if spread else ""

        def render(entry: AlignedEntry) -> str:
            key = "" if entry.key is NO_KEY else self._render(entry.key) + self._colon
            return key + self._render(entry.value, margin, spread)

        if isinstance(new, dict):
            entries = _keep_sorted(old, self._lineage.mapping_entries([member.key for member in members], new))
        else:
            entries = self._lineage.list_entries(old, new)
        for gap in gaps(entries, len(members)):
            self._splices.bracketed_gap(gap, spans, separator, render)
            if gap.kept:
                member = members[gap.removed.stop]
                if gap.kept.key is not NO_KEY and gap.kept.key != member.key:
                    self._string(member.start, member.key_end, member.key, gap.kept.key)
                if self._spans.member(start, member.key) is member:
                    self._value(member.value_start, member.end, old[member.key], gap.kept.value, spread)

    def _render(self, value: Any, margin: str = "", spread: bool = False) -> str:
        indent = self._indent if spread else None
        comma = self._comma if indent is None else ","
        text = json.dumps(value, ensure_ascii=self._ascii, indent=indent, separators=(comma, self._colon))
        return text.replace("\n", self._newline + margin)

    def _margin(self, offset: int) -> str:
        match = _INDENT.match(self._text, self._splices.line_start(offset))
        return match[0] if match else ""


def _keep_sorted(old: dict[str, Any], entries: list[AlignedEntry]) -> list[AlignedEntry]:
    """Where the keys are in alphabetical order, new keys join that order. Numbers keep their own."""
    kept = [entry.key for entry in entries if entry.old is not None]
    if (
        len(old) < _FEWEST_SORTED_KEYS
        or list(old) != sorted(old)
        or kept != sorted(kept)
        or any(key.isdigit() for key in old)
    ):
        return entries
    return sorted(entries, key=lambda entry: entry.key)
