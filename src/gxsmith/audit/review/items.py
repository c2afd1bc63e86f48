"""Tell which of the 29 items an entry is about, in whatever words and order."""

import re
from collections.abc import Sequence

from gxsmith.audit.review.statuses import Row
from gxsmith.patterns import lazy_regex
from gxsmith.review.policy import POLICY

__all__ = ["Matching", "item_title", "items_in"]

_KEYS = r"(?=.*(?:output|label))(?=.*(?:test|assert))(?=.*(?:match|equal|key|agree|align|same|exact|correspond))"
_README, _LOG = "(?=.*readme)", "(?=.*change ?log)"
_PATTERNS = {
    1: r"(?=.*dockstore)(?!.*(?:author|path))(?=.*(?:present|exist|\bhas\b|holds|folder|file|found|yml))",
    2: r"(?=.*(?:author|creator))",
    3: r"(?=.*(?:path|point))(?=.*(?:dockstore|descriptor|test|resolve))",
    4: r"(?=.*licen[cs])",
    5: r"(?=.*(?:code ?owner|ownership))",
    6: r"(?=.*(?:generic(?!ity)|\blabs?\b|own data|reusab))",
    7: r"(?=.*(?:hard.?cod|baked|built.in|sample name|reference data|dataset.specific))",
    8: r"(?=.*(?:without.*tutorial|no .*tutorial|tutorial.*(?:need|requir|free|independ)|self.explan|stand.?alone))",
    9: r"(?!.*readme)(?=.*(?:parameter|setting))(?=.*(?:input|expos|configur))",
    10: r"(?=.*annotation)(?=.*(?:descri|action|product|result|what|content|summar|purpose|says))",
    11: r"(?=.*(?:this workflow|annotation))(?=.*(?:start|open|begin|wording|style|phras|form\b|format))",
    12: r"(?=.*input)(?=.*(?:name|label))(?=.*(?:read|plain|underscore|naming|output))(?!.*(?:readme|test))",
    13: r"(?=.*(?:workflow(?:'s)? (?:name|title)\b|name field))(?!.*(?:folder|singular))",
    14: r"(?=.*(?:workflow_outputs|promoted|output label|step output|every output))(?!.*test)",
    15: _KEYS + r"(?!.*(?:renam|chang|reflect))",
    16: r"(?=.*(?:renam|chang(?!elog)|reflect))(?=.*(?:label|test))",
    17: r"(?=.*(?:lower.?\s?case|dashes|kebab))(?=.*(?:folder|file|director))",
    18: r"(?=.*(?:\btrs\b|repo(?:sitory)?[ -]name|as a repo|iwc-workflows))",
    19: r"(?=.*(?:singular|compound|plural|grammar))",
    20: _README + r"(?=.*(?:purpose|what (?:the workflow|it) does|explains what|overview))",
    21: _README + r"(?=.*input)",
    22: _README + r"(?=.*output)",
    23: _README + r"(?=.*(?:link|tutorial|resource|material))",
    24: r"(?=.*(?:similar|relatives?\b|related|contrast|apart|compar.*workflows|differences))",
    25: _LOG + r"(?=.*(?:new|descri|what|meaningful|entry))(?!.*(?:heading|date\b))",
    26: r"(?=.*(?:heading|header|\bdated?\b|yyyy))",
    27: r"(?=.*(?:bump|semver|semantic|increment|version (?:step|fits)|release|scope of the change))",
    28: r"(?=.*(?:zenodo|100 ?kb|large))",
    29: _KEYS + r"(?!.*(?:renam|chang|reflect))",
}
_WORDS = {item: lazy_regex(f"(?is){words}") for item, words in _PATTERNS.items()}
_GROUP_NAMES = lazy_regex(r"(?i)licen[cs]e (?:and|&) ownership|^\W*\d*\W*grammar(?: and consistency)?\b(?=\W+\w)")
_GROUP_OF = lazy_regex(r"(?i)dockstore|readme|change ?log|annotation|folder|naming|names")
_TWINS = {15: 29, 29: 15}


def item_title(item: int) -> str:
    """How messages name an item."""
    return f"item {item} ({': '.join(POLICY.items[item])})"


def items_in(text: str) -> list[int]:
    """The items that a text may be about."""
    return [item for item, words in _WORDS.items() if words.match(text)]


class Matching:
    """``rows`` has each item's entry. ``merged`` has the items that only share another's, and ``spare`` the rest."""

    def __init__(self, rows: Sequence[Row]) -> None:
        fits = {row: _fitting(row) for row in rows}
        numbered = [row for row in rows if row.numbers]
        agreeing = {number for row in numbered for number in row.numbers if number in fits[row]}
        self.rows: dict[int, Row] = {}
        self.repeats: list[tuple[int, Row]] = []
        by_number_alone = {row.numbers[0] for row in numbered if not re.search(r"(?i)(?!item)\b[a-z]{3}", row.title)}
        self.is_numbered = len(agreeing | by_number_alone) >= 18
        if self.is_numbered:
            for number, row in ((n, each) for each in numbered for n in each.numbers if n in _WORDS):
                if self.rows.setdefault(number, row) is not row:
                    self.repeats.append((number, row))
        else:
            self._by_words(fits)
        self.spare = [row for row in rows if row not in self.rows.values() and not (self.is_numbered and row.numbers)]
        if not self.is_numbered:
            self._by_position(rows)
        lacking = [item for item in _WORDS if item not in self.rows]
        sharers = self.spare if self.is_numbered else rows
        self.merged = {item: row for item in lacking for row in sharers if item in fits[row]}

    def _by_words(self, fits: dict[Row, list[int]]) -> None:
        """A largest matching. Entries that fit few items choose first."""

        def seat(row: Row, tried: set[int]) -> bool:
            for item in sorted(fits[row], key=lambda item: item in self.rows):
                if item not in tried:
                    tried.add(item)
                    if item not in self.rows or seat(self.rows[item], tried):
                        self.rows[item] = row
                        return True
            return False

        for row in sorted(fits, key=lambda row: len(fits[row])):
            seat(row, set())
        for item, twin in _TWINS.items():
            if item not in self.rows and twin in self.rows:
                self.rows[item] = self.rows[twin]

    def _by_position(self, rows: Sequence[Row]) -> None:
        """An entry in unforeseen words is the item that is missing right after the one before it."""
        for before, row in zip([None, *rows], rows, strict=False):
            previous = [item for item, seated in self.rows.items() if seated is before] if before else [0]
            for item in (item + 1 for item in previous if item + 1 in _WORDS and item + 1 not in self.rows):
                if row in self.spare:
                    self.rows[item] = row
                    self.spare.remove(row)


def _fitting(row: Row) -> list[int]:
    groups = (
        " ".join(_GROUP_OF.findall(row.block.parent.text)) if row.block.parent and row.block.parent.level != 1 else ""
    )
    title = f"{groups} {_GROUP_NAMES.sub('', row.title)}"
    return items_in(title) or items_in(f"{title} {row.evidence[:80]}")
