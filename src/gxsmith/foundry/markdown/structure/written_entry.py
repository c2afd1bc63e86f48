"""One entry of a Markdown change-set, with its text filed under kind, anchor, intent, acceptance and status."""

import re

from msgspec import Struct

from gxsmith.foundry.markdown.structure.blocks import Block, mask_citations, other_cell
from gxsmith.foundry.markdown.structure.kind_names import ANY_KIND, TITLE_KIND, is_yaml_edit, kinds_in, title_kinds
from gxsmith.foundry.markdown.words import is_one_of
from gxsmith.patterns import lazy_regex

__all__ = ["WrittenEntry", "entry_of"]

_LABELLED_LINE = lazy_regex(r"[*_]*([A-Za-z][\w /-]{0,24})[*_]*:[*_]*\s+(\S.*)")
_EXCLUSION = lazy_regex(
    r"[*_]*(?:out of scope|not in scope|non-goals?)[*_]*:(?![*_ ]*(?:this|the (?:edit|entry|change))\b)", re.I
)


class WrittenEntry(Struct, eq=False):
    """One entry as it is written. ``number`` counts from 1, and ``own_number`` is the one that the author gave it."""

    line: int
    own_number: int | None
    headings: tuple[str, ...]
    number: int = 0
    kinds: list[str] = []
    kind_text: str = ""
    title: str = ""
    anchor: str = ""
    intent: str = ""
    acceptance: str = ""
    status: str = ""
    fences: list[Block] = []
    """Edits in YAML."""
    has_anchor_field: bool = False
    is_struck: bool = False
    is_too_long: bool = False
    exclusions: list[str] = []
    """Lines such as "Out of scope: ...", which name what the entry does not ask for."""

    @property
    def text(self) -> str:
        """All that it says, on one line."""
        parts = (
            self.title,
            self.anchor,
            self.intent,
            self.status,
            self.acceptance and f"Acceptance: {self.acceptance}",
        )
        return " / ".join(" ".join(part.split()) for part in parts if part)


def entry_of(block: Block, headings: tuple[str, ...]) -> WrittenEntry:
    """The entry that a block and those below it make."""
    entry = WrittenEntry(block.line, block.number, tuple(heading.strip() for heading in headings))
    if not block.parts and block.children and block.children[0].title:
        first, *rest = block.children
        block = first if first.role == "fence" else Block("item", first.line, first.parts, [*first.children, *rest])
    fields: dict[str, list[str]] = {}
    _collect(block, "title", fields, entry)
    text = {field: "\n".join(filter(None, lines)) for field, lines in fields.items()}
    entry.kind_text, entry.status = text.get("kind", ""), text.get("status", "")
    entry.kinds = kinds_in(entry.kind_text)
    if not entry.kind_text:
        entry.kinds = title_kinds(block) or kinds_in(headings[-1] if headings else "")
    title, _, more = text.get("title", "").partition("\n")
    entry.is_struck = bool(re.fullmatch(r"[*\s]*~~.*~~[*\s]*", title))
    entry.title = TITLE_KIND.sub(" ", title).strip(" :·|/\u2013\u2014-") if title_kinds(block) else title
    entry.anchor = text.get("anchor") or text.pop("target", "")
    entry.has_anchor_field = bool(entry.anchor)
    target = text.get("target") and f"Target: {text['target']}"
    entry.intent = "\n".join(filter(None, (more, text.get("intent"), target, text.get("detail"))))
    entry.acceptance = text.get("acceptance", "")
    if not entry.anchor:
        after_kind = ANY_KIND.split(entry.kind_text)[-1].strip(" `*.") if entry.kinds else ""
        entry.anchor, request = _first_sentence(f"{entry.title} {after_kind}".strip())
        entry.title, entry.intent = "", f"{request}\n{entry.intent}".strip()
    return entry


def _first_sentence(text: str) -> tuple[str, str]:
    """An entry that is one run of prose opens with its anchor."""
    masked = mask_citations(text)
    end = re.search(r"\.\**\s+(?=[A-Z`])|(?<=[`)*])\s[\u2013\u2014-]\s(?=[A-Z][a-z]* )|(?<=\)): (?=[a-z]+ )", masked)
    return (text[: end.start()], text[end.end() :]) if end else (text, "")


def _collect(block: Block, field: str, fields: dict[str, list[str]], entry: WrittenEntry) -> None:
    """File a block's text under its fields. What is nested below a field, or follows a bare label, belongs to it."""
    if is_yaml_edit(block):
        entry.fences.append(block)
        return
    if field != "title" and _EXCLUSION.match(block.title):
        entry.exclusions += [inner.text for inner in block.walk()]
        return
    parts = [("", f"``{block.text.strip()}``")] if block.role == "fence" else block.parts
    for label, text in parts:
        field = label or field
        first, _, rest = text.partition("\n")
        if field in ("kind", "status", "acceptance") and label and rest and block.role != "row":
            _file("detail", rest, fields)
            text = first
        _file(field, text, fields)
    inherited = (
        field if field in ("anchor", "intent", "acceptance") and block.role == "item" and len(parts) == 1 else ""
    )
    following = ""
    for child in block.children:
        _collect(child, following or inherited or "detail", fields, entry)
        if child.parts and child.parts[-1][0]:
            label, text = child.parts[-1]
            following = label if not text or (label == "intent" and text.endswith(":")) else ""


def _file(field: str, text: str, fields: dict[str, list[str]]) -> None:
    """A line with a label of its own, such as "Key: x" or "New label: y", is read like the cell of a table."""
    for index, line in enumerate(text.split("\n")):
        labelled = _LABELLED_LINE.fullmatch(line) if field == "detail" or index or _is_label_line(field, line) else None
        own_field, cell = other_cell(labelled[1], labelled[2]) if labelled else (field, line)
        if own_field == "detail" and field in ("intent", "acceptance"):
            own_field = field
        fields.setdefault(own_field, []).append(cell)


def _is_label_line(field: str, line: str) -> bool:
    return field == "intent" and is_one_of(line.partition(":")[0], "label_heading")
