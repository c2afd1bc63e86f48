"""Sort the blocks of a Markdown change-set into entries and the prose around them. No block is left out."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.document.limits import check_prose
from gxsmith.document.lines import plain
from gxsmith.foundry.markdown.structure.blocks import CITED, Block, read_blocks
from gxsmith.foundry.markdown.structure.kind_names import ANY_KIND, TITLE_KIND, is_yaml_edit, kinds_in, title_kinds
from gxsmith.foundry.markdown.structure.swallowed import swallowed_entries
from gxsmith.foundry.markdown.structure.written_entry import WrittenEntry, entry_of
from gxsmith.foundry.markdown.words import says
from gxsmith.patterns import lazy_regex

__all__ = ["Outline", "OutsideProse", "find_entries"]

_CORE_FIELDS = ("kind", "anchor", "intent", "acceptance")
_CODE_OR_COMMENT = lazy_regex(r"```.*?```|`[^`\n]+`|(?P<comment><!--(?:(?!<!--).)*?-->)", re.DOTALL)


class OutsideProse(Struct, frozen=True):
    """Prose outside every entry."""

    line: int
    text: str
    headings: tuple[str, ...]
    about: int | None = None
    """The entry that it repeats, for a line of an overview."""


class Outline(Struct):
    """A whole change-set."""

    title: str | None
    entries: list[WrittenEntry] = []
    passages: list[OutsideProse] = []
    swallowed: list[OutsideProse] = []
    """Lines of entries that a slip in the Markdown keeps from being read, such as a fence that is not closed."""


def find_entries(text: str, name: str) -> Outline:
    """The entries of a change-set in any layout, in order."""
    check_prose(text, name)
    text = _without_hidden_entries(plain(text))
    root = read_blocks(text)
    titles = [block for block in root.children if block.level == 1]
    outline = Outline(titles[0].text if titles and titles[0].number is None else None)
    _sort_children(root, (), outline)
    _holds_entry.cache_clear()
    _set_overview_aside(outline)
    outline.swallowed += [OutsideProse(line, written, ()) for line, written in swallowed_entries(text, root)]
    for number, entry in enumerate(outline.entries, 1):
        entry.number = number
        outline.passages += [OutsideProse(entry.line, text, ("Out of scope",)) for text in entry.exclusions]
    return outline


def _without_hidden_entries(text: str) -> str:
    """Blank out each HTML comment that holds an entry. Other comments stay, as they may qualify an entry."""

    def blanked(match: re.Match[str]) -> str:
        comment = match["comment"] or ""
        is_entry = kinds_in(comment) and (says(comment, "field_anchor") or "`" in comment or "|" in comment)
        return "\n" * comment.count("\n") if is_entry else match[0]

    return _CODE_OR_COMMENT.sub(blanked, text) if "<!--" in text and "-->" in text else text


def _field_counts(blocks: list[Block]) -> Counter[str]:
    return Counter(field for top in blocks for block in top.walk() for field, _ in block.parts if field)


@cache
def _holds_entry(block: Block) -> bool:
    fields = _field_counts([block]).keys()
    has_fields = len(fields & {*_CORE_FIELDS, "target"}) > 1 and bool(fields & {"kind", "anchor", "acceptance"})
    if has_fields or block.role == "row" or is_yaml_edit(block):
        return True
    is_empty_heading = block.role == "section" and not block.children and "`" not in TITLE_KIND.sub("", block.title)
    is_titled = bool(title_kinds(block)) and (block.number is not None or not is_empty_heading)
    return is_titled or any(map(_holds_entry, block.children))


def _is_one_entry(block: Block) -> bool:
    counts = _field_counts([block])
    if block.role != "row" and (counts["kind"] > 1 or min(counts["anchor"], counts["intent"]) > 1):
        return False
    inner = [child for child in block.children if _holds_entry(child)]
    if not inner:
        return True
    is_marked = block.number is not None or bool(title_kinds(block)) or block.role == "item"
    are_own_fields = all(child.role in ("paragraph", "fence", "item") and child.number is None for child in inner)
    is_lone_row = [child.role for child in inner] == ["row"] and inner[0].number is None and block.number is not None
    has_titles = any(map(title_kinds, inner))
    return (
        (are_own_fields or is_lone_row)
        and not has_titles
        and (is_marked or (block.level > 1 and counts["anchor"] == 1))
    )


def _sort_children(parent: Block, headings: tuple[str, ...], outline: Outline) -> None:
    children = [block for child in parent.children for block in _with_unrelated_rows_lifted(child)]
    numbered = {(child.role, child.level) for child in children if _is_numbered_entry(child)}
    among_entries = set(_blocks_among_entries(children))
    run: list[Block] = []

    def close_run() -> None:
        if run and _holds_entry(Block("section", 0, [], list(run))):
            outline.entries.append(entry_of(Block("section", run[0].line, [], list(run)), headings))
        else:
            outline.passages += [OutsideProse(block.line, block.text, headings) for top in run for block in top.walk()]
            outline.swallowed += _stray_kinds(run)
        run.clear()

    for child in children:
        if _is_loose_field(child) or (run and child.role in ("paragraph", "fence")):
            if any(_field_counts(run)[field] for field in ("kind", "anchor") if _field_counts([child])[field]):
                close_run()
            run.append(child)
            continue
        close_run()
        is_sibling = child in among_entries or (child.number is not None and (child.role, child.level) in numbered)
        if (_holds_entry(child) or is_sibling) and _is_one_entry(child):
            outline.entries.append(entry_of(child, headings))
            continue
        outline.passages += [OutsideProse(child.line, text, headings) for _, text in child.parts]
        outline.swallowed += _stray_kinds([child])
        is_lead_in = child.role == "paragraph" and child.text.rstrip("*_").endswith(":") and len(child.text) < 80
        if child.role == "paragraph" and (is_lead_in or re.fullmatch(r"\*\*[^*]+\*\*", child.text)):
            headings = (*headings[: _depth(headings)], f"\t{child.text}")
        own = headings[: _depth(headings)] if child.level else headings
        _sort_children(child, (*own, child.text) if child.level != 1 or outline.entries else own, outline)
    close_run()


def _stray_kinds(blocks: list[Block]) -> list[OutsideProse]:
    """A field that gives one kind of edit, outside every entry: something has cut it off from the rest of its own."""
    fields = [(block, text) for block in blocks for field, text in block.parts if field == "kind"]
    return [OutsideProse(block.line, block.text, ()) for block, text in fields if len(kinds_in(text)) == 1]


def _with_unrelated_rows_lifted(block: Block) -> list[Block]:
    """A heading such as "remove-output `A`" is an entry itself if the table under it lists other edits."""
    rows = [child for child in block.children if child.role == "row"]
    kinds = set(title_kinds(block)) if rows else set()
    if not kinds:
        return [block]
    names = [cited.strip('`"“”') for cited in CITED.findall(block.title) if not ANY_KIND.search(cited)]
    table = " ".join(row.text for row in rows)
    row_kinds = set(kinds_in(table))
    is_related = kinds & row_kinds and any(name in table for name in names)
    if not names or not row_kinds or is_related:
        return [block]
    return [replace(block, children=[child for child in block.children if child.role != "row"]), *rows]


def _blocks_among_entries(blocks: list[Block]) -> Iterator[Block]:
    """Blocks that stand where an entry would: later in a list of entries, or under a heading between two of them."""
    entries = [block for block in blocks if _holds_entry(block) and _is_one_entry(block) and not _is_loose_field(block)]
    in_list = False
    for block in blocks:
        is_between = entries and entries[0].line < block.line < entries[-1].line and block.level == entries[0].level
        if (in_list and block.role == "item" and not _is_loose_field(block)) or (is_between and block.level):
            yield block
        in_list = block.role == "item" and (in_list or block in entries)


def _depth(headings: tuple[str, ...]) -> int:
    """A line such as "Not wanted:" heads what follows it, up to the next such line. It is marked by a tab."""
    return len(headings) - 1 if headings and headings[-1].startswith("\t") else len(headings)


def _is_numbered_entry(block: Block) -> bool:
    return block.number is not None and _holds_entry(block) and _is_one_entry(block)


def _is_loose_field(block: Block) -> bool:
    if block.role == "paragraph":
        return any(field in _CORE_FIELDS for field, _ in block.parts) or _holds_entry(block)
    is_field = block.role == "item" and block.number is None and not block.title and bool(block.parts)
    return is_field and not _field_counts([block]).keys() >= {"kind", "anchor", "intent"}


def _set_overview_aside(outline: Outline) -> None:
    """A table or list that only repeats the entries in short is no second set of them."""
    full = [entry for entry in outline.entries if entry.acceptance or entry.fences]
    kinds_by_number = {entry.own_number: entry.kinds for entry in full if entry.own_number is not None}
    if not full:
        return
    for entry in [entry for entry in outline.entries if not (entry.acceptance or entry.fences)]:
        is_repeat = entry.own_number is not None and kinds_by_number.get(entry.own_number) == entry.kinds
        is_tally = says(" ".join(entry.headings), "overview") and any(entry.kinds == other.kinds for other in full)
        if is_repeat or (is_tally and entry.own_number is None):
            outline.entries.remove(entry)
            outline.passages.append(OutsideProse(entry.line, entry.text, entry.headings, entry.own_number))
