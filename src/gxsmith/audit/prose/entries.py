"""Split a Markdown change-set into entries and remarks, and tell which are in force."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import zip_longest
from pathlib import Path
from typing import Literal

from gxsmith.audit.claims import passage, wording
from gxsmith.audit.page import MarkdownPage, PageBlock
from gxsmith.audit.prose.text import Text
from gxsmith.edit.kinds import KINDS
from gxsmith.patterns import lazy_regex

__all__ = ["ProseEntry", "read_entries"]

Standing = Literal["in force", "in doubt", "excluded"]

_KIND = lazy_regex(rf"(?i)(?<![\w-])(?:{'|'.join(KINDS)})(?![\w-])")
_KIND_IN_WORDS = lazy_regex(rf"(?i)(?<![\w-])(?:{'|'.join(kind.replace('-', '[ _-]') for kind in KINDS)})(?![\w-])")
_LABELS = {
    "kind": r"(?:edit |change )?kind|(?:edit|change) type|operation|op",
    "anchor": r"anchors?|target|where",
    "intent": r"intent|request|decision",
    "acceptance": r"acceptance(?: \w+)?|accept(?:ed)?(?: when)?|done when",
    "status": r"status",
}
_LABEL = "|".join(f"(?P<{name}>{words})" for name, words in _LABELS.items())
# "Anchor: ..." anywhere, and "Anchor. ..." or a lone "Anchor" at the start of a line
_FIELD = lazy_regex(
    rf"(?im)(?:^[ _-]*|(?<=[.\u2014|)`] )(?=[\w ]+:))(?:{_LABEL})_*(?:\s*:_*|\._*\s|\s[\u2014\u2013]\s|\s*$)"
)
_OTHER_FIELD = lazy_regex(r"[\w ]{2,24}:\s")  # "New value: 3"
_NUMBER = lazy_regex(r"(?i)\W*(?:(?:edit|entry|change|cs|e|c)[ -]?#?)?0*(\d+)\b")  # "CS-03", "Edit 3", "3."
_REFERENCE = lazy_regex(r"(?i)(?:\b(?:edits?|entry|entries|changes?|items?|rows?|cs|e)[ -]?|#)0*(\d+)\b")
_FENCED_ENTRY = lazy_regex(r"(?m)^(?= {0,2}- \{?\s*(?:kind|id|n|edit):)")
_REASON_TO_REMOVE = lazy_regex(r"(?i)(?:(?:it|the (?:step|input|output)) is )?no longer (?:needed|wanted)\b")
_MOST_WORDS_BEFORE = 3  # "Requests that were declined"
_TITLE_LENGTH = 60
"""A kind that stands further into a paragraph is only spoken of."""


class ProseEntry:
    """One passage. Its ``kind`` is "unknown" if it names none, as in a remark or a request in free words."""

    def __init__(self, root: PageBlock, text: str) -> None:
        self.root, self.at = root, root.at
        self.blocks = [root]
        self.source = text
        self.number = 0
        self.doubt = ""
        """A passage elsewhere in the file that may withdraw it."""

    @property
    def fields(self) -> dict[str, str]:
        """The text under each label. What stands before the first is the title."""
        return _fields_of(self.source)

    @cached_property
    def text(self) -> Text:
        """All that it says. Not to be asked while blocks are still added to it."""
        return Text(self.source)

    @cached_property
    def kinds(self) -> list[str]:
        """The kinds of edit that it declares, itself or through the heading that groups it."""
        fields = self.fields
        found = _KIND_IN_WORDS.findall(fields.get("kind", "")) or _KIND.findall(fields["title"][:_TITLE_LENGTH])
        if not found and "anchor" in fields:
            found = _KIND.findall(self.root.parent.text if self.root.parent else "")
        return list(dict.fromkeys(re.sub("[ _]", "-", kind.lower()) for kind in found))

    @property
    def kind(self) -> str:
        """The first of them."""
        return self.kinds[0] if self.kinds else "unknown"

    @property
    def title(self) -> str:
        """How messages name it."""
        return f"edit {self.number} ({self.kind})" if self.number else f"the passage on line {self.at.line}"

    @property
    def quotation(self) -> str:
        """The whole entry, for a judge."""
        return passage(self.source)

    @cached_property
    def anchor(self) -> Text:
        """Where it says what it is about."""
        fields = self.fields
        return Text(fields.get("anchor") or f"{fields['title']}\n{fields.get('kind', '')}")

    @cached_property
    def intent(self) -> Text:
        """Where it says what it wants."""
        fields = self.fields
        return Text(fields.get("intent", "").strip() or fields["title"])

    @cached_property
    def request(self) -> Text:
        """All that it says but for its acceptance note."""
        fields = self.fields
        return Text("\n".join(fields.get(name, "") for name in ("title", "kind", "anchor", "intent")))

    @cached_property
    def asking(self) -> Text:
        """The anchor, and the clauses of the intent that do not ask for something to stay."""
        return Text(f"{self.anchor.source}\n{self.intent.without('keeping').source}")

    @cached_property
    def acceptance(self) -> Text:
        """Its acceptance note."""
        return Text(self.fields.get("acceptance", ""))

    @property
    def expects_no_change(self) -> bool:
        """Whether its intent or its acceptance note only says that things stay as they are."""
        parts = [Text(part) for clause in self.acceptance.clauses for part in clause.masked.split(" and ")]
        is_left = re.match(r"(?i)\W*(?:left|leave|keep|kept) (?:it )?(?:unchanged|as|alone)", self.intent.masked)
        return bool(is_left) or (bool(parts) and all(part.says("sameness") for part in parts))

    @cached_property
    def standing(self) -> Standing:
        """Whether it is a request that is to be carried out."""
        fields = self.fields
        title, status = Text(fields["title"]), Text(fields.get("status", ""))
        headings = [Text(block.marked[0]) for block in self.root.above if not _is_file_title(block)]
        asides = re.findall(r"[(\[][^)\]]*[)\]]", title.masked)
        marks = [*headings, status, *map(Text, asides)]
        if any(_sets_aside(mark) and not mark.has("ledger", any_case=True) for mark in marks):
            return "excluded"
        if "~~" in self.source or self.doubt or any(mark.says("excluded") for mark in (title, *marks)):
            return "in doubt"
        if status and (status.says("negation") or not status.says("approved")):
            return "in doubt"
        if any(heading.says("undecided") for heading in headings) or self._may_be_retracted():
            return "in doubt"
        return "in force"

    def _may_be_retracted(self) -> bool:
        """A removal whose intent opens with "No longer needed" gives its reason, and takes nothing back."""
        reason = _REASON_TO_REMOVE.match(self.intent.source) if self.kind.startswith("remove-") else None
        text = Text(self.source.replace(reason[0], "", 1)) if reason else self.text
        return text.says("retraction")

    @cached_property
    def has_known_place(self) -> bool:
        """Whether each heading above it is one that entries stand under."""
        above = (block for block in self.root.above if not _is_file_title(block))
        return all(wording("edits_heading").search(block.text) or _KIND.search(block.text) for block in above)

    def is_referred_to(self, text: str) -> bool:
        """Whether a text has its number, as in "edit 3"."""
        return self.number in map(int, _REFERENCE.findall(text))


def read_entries(path: Path) -> list[ProseEntry]:
    """Every passage of the file, in order. Those that are entries have a number."""
    passages = list(_passages(MarkdownPage.load(path)))
    has_anchors = any("anchor" in each.fields for each in passages)
    roots = {block for each in passages if each.kinds for block in each.root.above}
    count = 0
    for each in passages:
        is_overview = has_anchors and each.root.kind == "row" and "anchor" not in each.fields
        is_about_kinds = has_anchors and each.root.kind != "heading" and each.fields.keys() == {"title"}
        is_about_kinds = is_about_kinds and all(map(_KIND.fullmatch, each.intent.quotations))
        if is_overview or is_about_kinds or (each.root in roots and "anchor" not in each.fields):
            each.kinds = []
        elif each.kinds or "anchor" in each.fields:
            count += 1
            written = _NUMBER.match(each.source)
            each.number = int(written[1]) if written else count
    for remark in passages:
        for clause in remark.text.clauses:
            if clause.says("retraction") or clause.says("excluded") or (not remark.number and clause.says("hedge")):
                for entry in passages:
                    if entry is not remark and entry.is_referred_to(clause.source):
                        entry.doubt = clause.source
    return passages


@lru_cache(maxsize=4096)
def _fields_of(source: str) -> dict[str, str]:
    source = source.strip()
    marks = list(_FIELD.finditer(Text(source).masked))
    fields = {"title": source[: marks[0].start()] if marks else source}
    for mark, following in zip_longest(marks, marks[1:]):
        name, value = str(mark.lastgroup), source[mark.end() : following.start() if following else None]
        if name != "intent":
            value, _, rest = value.strip().partition("\n")
            fields.setdefault("intent", "")
            if name == "acceptance":
                value += f"\n{rest}"
            else:
                fields["intent"] += f"\n{rest}"
        fields[name] = f"{fields.get(name, '')}\n{value}".strip()
    return fields


def _sets_aside(mark: Text) -> bool:
    """Whether a heading, a status or an aside opens with a phrase such as "Out of scope", or ends with one."""
    found = wording("excluded").search(mark.masked)
    if found is None or re.match(r"(?i)\s*(?:from|earlier|before|last)\b", mark.masked[found.end() :]):
        return False
    before, after = (
        re.findall(r"[^\W\d]+", text) for text in (mark.masked[: found.start()], mark.masked[found.end() :])
    )
    return not before or (
        len(before) <= _MOST_WORDS_BEFORE and not after and not Text(" ".join(before)).says("negation")
    )


def _is_file_title(block: PageBlock) -> bool:
    return block.level == 1 and not wording("excluded").match(block.text)


def _passages(page: MarkdownPage) -> Iterator[ProseEntry]:
    current: ProseEntry | None = None
    for block in page.blocks:
        text = _text_of(block)
        if block.kind == "fence" and len(parts := _FENCED_ENTRY.split(text)) > 2:
            current = None
            yield from (ProseEntry(block, part) for part in parts if part.strip())
        elif current and _continues(current, block, text):
            current.blocks.append(block)
            current.source += f"\n{text}"
        else:
            current = ProseEntry(block, text)
            yield current


def _text_of(block: PageBlock) -> str:
    """A table's cells become labelled lines. A line break stays only before a label."""
    if block.kind == "fence":
        return block.text
    if _is_field_row(block):
        return f"{block.marked[0].rstrip(':')}: {block.marked[1]}"
    if block.cells:
        cells = zip(block.columns, block.marked, strict=True)
        return "\n".join(f"{name}: {cell}" if _FIELD.fullmatch(name) else cell for name, cell in cells)
    return re.sub(rf"\n(?!{_OTHER_FIELD.pattern})", " ", block.marked[0])


def _is_field_row(block: PageBlock) -> bool:
    """Whether a row is "| Anchor | ... |" in a table that holds one entry."""
    return len(block.cells) == 2 and not any(_FIELD.fullmatch(column) for column in block.columns[1:])


def _continues(current: ProseEntry, block: PageBlock, text: str) -> bool:
    """Whether a block belongs to the passage before it."""
    if block.cells and not _is_field_row(block):
        return current.root.kind != "row" and "anchor" in current.fields and not _KIND.search(text)
    is_entry = "anchor" in current.fields or "kind" in current.fields or bool(_KIND.search(current.source))
    if field := _FIELD.match(text):
        return field.lastgroup not in ("kind", "anchor") or field.lastgroup not in current.fields
    if any(above in current.blocks for above in block.above):
        has_own_fields = any(_FIELD.match(_text_of(child)) for child in block.children)
        opens_entry = has_own_fields or _KIND.search(text[:_TITLE_LENGTH]) or _FIELD.search(text)
        return is_entry and not _is_file_title(current.root) and not (opens_entry and "anchor" not in current.fields)
    is_sibling = block.parent is current.root.parent and block.kind != "heading" and not _KIND.search(text)
    return is_entry and is_sibling and current.root.kind == "paragraph" and bool(_OTHER_FIELD.match(text))
