"""Find a review's checklist entries and their statuses, in a table, a list or under headings."""

import re

from msgspec import Struct

from gxsmith.audit.claims import pattern
from gxsmith.audit.page import PageBlock
from gxsmith.patterns import lazy_regex

__all__ = ["Row", "row_of"]

_STATUS = r"pass|needs[ _-]attention|not[ _-]applicable|unverified"
_ANY = lazy_regex(rf"(?i)(?<![\w-])(?:{_STATUS})(?![\w-])")
_RUN = rf"(?P<status>(?:{_STATUS})(?:\s*(?:[/,&]|or|and)\s*(?:{_STATUS})(?=\W*(?:$|[.:;|(\u2013\u2014-])))*)"
_MARKS = r"[^\w\n]{0,6}"
_END = r"[\])]?(?=\s*(?:$|\n|[.,:;|(\u2013\u2014]|-\s))"
_NUMBER = r"(?:\W{0,3}(?:item )?\d+(?:[./]\d+)?[.):]?\s+)?"
_LEADING = lazy_regex(rf"(?i)(?P<number>{_NUMBER})(?:\[.\] )?{_MARKS}{_RUN}(?:\]|{_END})")
_LABELLED = lazy_regex(rf"(?i)\b(?:status|result|verdict)\s*[:=]{_MARKS}{_RUN}(?![\w-])")
_INSIDE = lazy_regex(rf"(?i)(?:[:.?(\[|\u2013\u2014\u2192]|\s-){_MARKS}{_RUN}{_END}")
_GROUPS = {
    "pass": pattern(r"^\W*(?:items that )?pass(?:es|ed|ing)?(?: items)?\W*\d*\W*$"),
    "needs attention": pattern(r"^\W*(?:items that )?need(?:s|ing)? attention\W*\d*\W*$"),
    "not applicable": pattern(r"^\W*(?:items that are )?not applicable\W*\d*\W*$"),
    "unverified": pattern(r"^\W*unverified(?: items)?\W*\d*\W*$"),
}
_STATUS_COLUMN = pattern(r"^(?:status|result|verdict|state|outcome|assessment)$")
_EVIDENCE_COLUMN = pattern(r"evidence|note|detail|reason|why|basis|comment|finding|source")
_FIELD = pattern(r"^(?:status|result|verdict|evidence)\s*:")
_SEPARATOR = lazy_regex(r"\s[\u2013\u2014-]\s|[.:;?]\s|\n|\s\(")
_NUMBERS = lazy_regex(r"(?i)\W*(?:items? )?(\d{1,2}(?:\s*(?:[/,&\u2013-]|and)\s*\d{1,2})*)(?![\w]|\.\d)")


class Row(Struct, eq=False):
    """One entry of the checklist. ``statuses`` is empty where the status is not of the closed set."""

    block: PageBlock
    title: str
    statuses: list[str]
    evidence: str

    @property
    def status(self) -> str:
        """The status, if there is exactly one."""
        return self.statuses[0] if len(self.statuses) == 1 else ""

    @property
    def numbers(self) -> list[int]:
        """The item numbers that it starts with."""
        match = _NUMBERS.match(self.title)
        spans = re.findall(r"(\d+)(?:\s*[\u2013-]\s*(\d+))?", match[1]) if match else []
        return [number for first, last in spans for number in range(int(first), int(last or first) + 1)]


def statuses_in(text: str) -> list[str]:
    """The different statuses that a text has."""
    return list(dict.fromkeys(re.sub("[_-]", " ", word.lower()) for word in _ANY.findall(text)))


def row_of(block: PageBlock) -> Row | None:
    """The entry that a block is, if it is one."""
    if block.cells:
        return _table_row(block)
    if block.kind == "fence" or _FIELD.match(block.text) or any(words.search(block.text) for words in _GROUPS.values()):
        return None
    text, under = block.text, "\n".join(child.whole for child in block.children)
    if match := _LEADING.match(text):
        title, evidence = _parted(text[match.end() :])
        evidence = evidence or (title if "item" in match["number"].lower() else "")  # the number is its title
        return Row(block, match["number"] + title, statuses_in(match["status"]), evidence + under)
    if match := _LABELLED.search(text) or _INSIDE.search(text):
        title, before = _parted(text[: match.start()]) if len(text[match.end() :]) < 3 else (text[: match.start()], "")
        return Row(block, title, statuses_in(match["status"]), before + text[match.end() :] + under)
    for child in (child for child in block.children[:3] if child.kind != "heading" and not child.cells):
        is_bare = block.kind == "heading" and child.kind == "paragraph" and len(block.children) <= 2
        bare = _LEADING.match(child.text) if is_bare else None
        if match := _LABELLED.search(child.text) if _FIELD.match(child.text) else bare:
            return Row(block, text, statuses_in(match["status"]), under.replace(match[0], "", 1))
    title, evidence = _parted(text)
    status = _group_status(block) if block.kind == "item" else None
    return Row(block, title, [status], evidence + under) if status else None


def _parted(text: str) -> tuple[str, str]:
    """A title, and what follows it. A number or a group's name before it is no title yet."""
    text = text.lstrip(" :.|\u2013\u2014-")
    cut = next((match for match in _SEPARATOR.finditer(text) if len(text[: match.start()].split()) > 2), None)
    cut = cut or next((match for match in _SEPARATOR.finditer(text) if match.start() > 4), None)
    return (text[: cut.start()], text[cut.end() :]) if cut else (text, "")


def _group_status(block: PageBlock) -> str | None:
    titles = [above.text for above in block.above if above.kind == "heading"]
    is_top = block.parent is not None and block.parent.kind == "heading"
    return next(
        (status for title in titles for status, words in _GROUPS.items() if is_top and words.search(title)), None
    )


def _table_row(block: PageBlock) -> Row | None:
    named = [index for index, column in enumerate(block.columns) if _STATUS_COLUMN.match(column)]
    found = [index for index, cell in enumerate(block.cells) if _LEADING.match(cell)]
    at = next(iter([index for index in named if index in found] or found or named), None)
    if at is None or not "".join(block.cells[1:]):
        return None
    notes = [index for index, column in enumerate(block.columns) if index != at and _EVIDENCE_COLUMN.search(column)]
    notes = notes or list(range(max(at, 1) + 1, len(block.cells)))
    title = " ".join(cell for index, cell in enumerate(block.cells) if index not in (at, *notes))
    match = _LEADING.match(block.cells[at])
    rest = block.cells[at][match.end() :] if match else ""
    return Row(
        block, title, statuses_in(match["status"]) if match else [], " ".join([rest, *(block.cells[i] for i in notes)])
    )
