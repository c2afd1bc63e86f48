"""Turn changed values into the smallest replacements of JSON text, in that text's own style."""

import json
import re
from array import array
from collections.abc import Sequence
from typing import Any

from gxsmith.document.alignment import NO_KEY, AlignedEntry, Lineage, changed_parts, gaps, may_differ
from gxsmith.document.json.spans import JsonSpans
from gxsmith.document.splices import Splices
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
        self._string_text = json.JSONEncoder(ensure_ascii=self._ascii).encode
        members = spans.members(spans.root) if text[spans.root] in "{[" else []
        self._colon = (members and text[members[0].key_end : members[0].value_start]) or ": "
        self._comma = ", " if self._colon.endswith(" ") else ","
        spread = members and _LINE_BREAK.search(text, spans.root, members[0].start)
        self._indent = self._margin(members[0].start).removeprefix(self._margin(spans.root)) if spread else None

    def patched(self, old: Any, new: Any) -> str:
        """The text, holding ``new`` in the place of ``old``."""
        self._value(self._spans.root, len(self._text.rstrip()), old, new, None)
        return self._splices.result()

    def _value(self, start: int, end: int, old: Any, new: Any, holder: int | None) -> None:
        """Patch one value. ``holder`` is where the container around it opens."""
        if isinstance(old, str) and isinstance(new, str):
            self._string(start, end, old, new)
        elif type(old) is not type(new) or not (isinstance(new, dict | list) and old and new):
            is_spread = (
                self._indent is not None if holder is None else bool(_LINE_BREAK.search(self._separator(holder)))
            )
            self._splices.replace(start, end, self._render(new, self._margin(start), is_spread))
        elif isinstance(new, dict) and self._lineage.keeps_keys(list(old), new):
            for key, value in new.items():
                self._member(start, key, old[key], value)
        else:
            self._container(start, old, new)

    def _member(self, holder: int, key: Any, old: Any, new: Any) -> None:
        """Patch the value under a key or index. Its text is looked for only if it has changed."""
        if may_differ(old, new):
            member = self._spans.member(holder, key)
            assert member is not None
            self._value(member.value_start, member.end, old, new, holder)

    def _string(self, start: int, end: int, old: str, new: str) -> None:
        if self._text[start:end] == self._string_text(old):  # spelt as we would spell it, so no part needs keeping
            self._splices.replace(start, end, self._string_text(new))
            return
        offsets: Sequence[int] = range(start + 1, end)
        if len(offsets) != len(old) + 1:  # some characters are escaped
            offsets = array("I", map(re.Match.start, _CHARACTER.finditer(self._text, start + 1, end)))
        for first, stop, replacement in changed_parts(old, new):
            self._splices.replace(offsets[first], offsets[stop], self._string_text(replacement)[1:-1])

    def _container(self, start: int, old: Any, new: Any) -> None:
        """Add, remove and rename the members of a container, and patch the values of those that stay."""
        members = self._spans.members(start)
        spans = [(member.start, member.end) for member in members]
        separator = self._separator(start)
        spread = bool(_LINE_BREAK.search(separator))
        margin = _LINE_BREAK.split(separator)[-1].replace(",", " ") if spread else ""  # a comma may open the line

        def render(entry: AlignedEntry) -> str:
            key = "" if entry.key is NO_KEY else self._string_text(entry.key) + self._colon
            return key + self._render(entry.value, margin, spread)

        if isinstance(new, dict):
            entries = _keep_sorted(old, self._lineage.mapping_entries([member.key for member in members], new))
        else:
            entries = self._lineage.list_entries(old, new)
        for gap in gaps(entries, len(members)):
            if gap.added or gap.removed:
                self._splices.bracketed_gap(gap, spans, separator, render)
            if gap.kept:
                member = members[gap.removed.stop]
                if gap.kept.key is not NO_KEY and gap.kept.key != member.key:
                    self._string(member.start, member.key_end, member.key, gap.kept.key)
                if self._spans.member(start, member.key) is member:
                    self._member(start, member.key, old[member.key], gap.kept.value)

    def _separator(self, start: int) -> str:
        """What stands between the members of a container."""
        first_two = [(member.start, member.end) for member in self._spans.members(start)[:2]]
        return self._splices.separator(start, first_two, self._comma)

    def _render(self, value: Any, margin: str, spread: bool) -> str:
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
