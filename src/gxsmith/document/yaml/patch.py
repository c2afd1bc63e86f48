"""Turn changed values into the smallest replacements of YAML text, in that text's own style."""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.document.alignment import NO_KEY, AlignedEntry, Gap, Lineage, gaps, may_differ
from gxsmith.document.splices import Splices
from gxsmith.document.values import as_list, fingerprint, same
from gxsmith.document.yaml.entry_lines import EntryLines
from gxsmith.document.yaml.nodes import MERGE, Node, merged, nodes_under
from gxsmith.document.yaml.scalars import content_start, spliced
from gxsmith.document.yaml.style import YamlStyle
from gxsmith.patterns import lazy_regex

__all__ = ["YamlPatcher"]

_Texts = dict[Hashable, list[str]]
"""The texts of some items, by the fingerprint of their value."""
_GONE = object()
_LONGEST_SPLICED = 1 << 20  # a longer string is written anew, as splicing keeps a span for each character
_TO_MARK = lazy_regex(r"(?:\s|#[^\r\n]*|[&!]\S*)*")
"""What may precede a dash, key or colon: spaces, ``# comments``, ``&anchors`` and ``!tags``."""
_TO_KEY_MARK = lazy_regex(r"(?:[\s{,]|#[^\r\n]*+)*+\?")
"""Up to the ``?`` of an explicit key, as in ``{? a: 1}``."""
_TRAILING_COMMENT = lazy_regex(r"[ \t]+#[^\r\n]*")
"""`` # why``, after a value."""
_STYLE_SAMPLE = 5000
"""How many nodes are enough to tell a file's indentation and quotes."""


class _Slot(Struct):
    """Where a value stands: after the colon or dash of an entry at ``column``, in brackets, or alone."""

    kind: Literal["key", "dash", "flow", "root"]
    start: int
    lead: int
    """The offset just past the colon or dash."""
    column: int
    is_block_key: bool = False


class YamlPatcher:
    """One rewrite of one text.

    An alias stays an alias while its anchor still holds the right value. Otherwise that value is written out, so
    that a change to one user of a shared block never reaches the others.
    """

    def __init__(self, text: str, root: Node, newline: str, lineage: Lineage, anchors: bool, literals: bool) -> None:
        self._text = text
        self._root = root
        self._lineage = lineage
        self._has_anchors = anchors
        self._splices = Splices(text)
        self._anchored: dict[Node, Any] = {}
        self._dropped: list[Node] = []
        """The values that were removed or written over."""
        self._bare_style = YamlStyle(newline=newline, literals=literals)

    @cached_property
    def _style(self) -> YamlStyle:
        """The file's style. It is looked for only when some new text depends on it."""
        return self._find_style(replace(self._bare_style))

    def patched(self, new: Any) -> Iterator[str]:
        """Texts that should hold ``new``, the closest to the old one first."""
        slot = _Slot("root", self._root.start, self._root.start, 0)
        self._value(self._root, new, slot)
        if spellings := self._dropped_spellings():  # such a text may only have moved, so write again with its quotes
            self._style.spellings = spellings
            self._splices, self._anchored = Splices(self._text), {}
            self._value(self._root, new, slot)
        yield self._splices.result()
        if self._text.endswith(("\n", "\r")):
            return
        yield self._splices.result() + self._style.newline  # a block that now ends the file keeps its last line end
        last = self._root
        while last.items:
            last = last.items[-1]
        if last.style in ("|", ">"):  # and a block that ended it gains none from an entry after it
            mark = content_start(self._text, last) + 1
            self._splices.replace(mark, mark + self._text.startswith("+", mark), "-")
            yield self._splices.result()

    def _dropped_spellings(self) -> dict[str, str]:
        """How each dropped text was written, if that was in quotes and on one line."""
        nodes = nodes_under(self._dropped)
        keys = {key for node in nodes for key in node.keys}
        spellings = {}
        for node in nodes:
            if node.style in ("'", '"') and isinstance(node.value, str) and node not in keys:
                spelling = self._text[content_start(self._text, node) : node.end]
                if spelling.isprintable():
                    spellings[node.value] = spelling
        return spellings

    def _find_style(self, style: YamlStyle) -> YamlStyle:
        indents: dict[str, Counter[int]] = {"mapping": Counter(), "sequence": Counter()}
        quotes = Counter({"'": 0, '"': 0})
        nodes = [self._root]
        for node in nodes:
            if len(nodes) < _STYLE_SAMPLE:
                nodes += node.items
                for key, item in zip(node.keys, node.items, strict=False):
                    if item.items and not item.style:
                        indents[item.kind][self._column(self._first_entry(item)) - self._column(key.start)] += 1
            if node.style in quotes:
                quotes[node.style] += 1
        style.indent = max(1, *indents["mapping"].most_common(1)[0][:1]) if indents["mapping"] else 2
        style.list_indent = max(0, *indents["sequence"].most_common(1)[0][:1]) if indents["sequence"] else style.indent
        style.quote = quotes.most_common(1)[0][0]
        return style

    def _value(self, node: Node, new: Any, slot: _Slot) -> None:
        if node.target:
            if not same(self._anchored.get(node.target, _GONE), new):
                self._replace(node, new, slot)
            return
        if self._keeps_its_form(node, new):
            if self._has_anchors or may_differ(node.value, new):
                self._collection(node, new)
        elif not same(node.value, new) or (node.items and self._has_anchors):
            is_bare = not node.style and content_start(self._text, node) == node.end
            is_flush = node.style in ("|", ">") and self._column(node.start) <= slot.column  # only a block may stand so
            if node.kind != "scalar" or isinstance(new, dict | list) or is_bare or is_flush:
                self._replace(node, new, slot)
                return  # the anchor went with the old value
            self._scalar(node, new, slot)
        if node.anchor:
            self._anchored[node] = new

    def _keeps_its_form(self, node: Node, new: Any) -> bool:
        """Whether a collection can be patched entry by entry."""
        return bool(node.items and type(node.value) is type(new) and new and not self._is_bare_pair(node))

    def _scalar(self, node: Node, new: Any, slot: _Slot) -> None:
        style, text = self._style, None
        if isinstance(new, str) and self._has_spelling_to_keep(node, new, slot):
            text = spliced(self._text, node, new, slot.column)
        if text is None and slot.kind != "flow" and not (node.style == '"' and "\n" in str(node.value)):
            text = style.literal(new, slot.column + (2 if slot.kind == "dash" else style.indent))
        if text is None:
            in_flow = slot.kind == "flow" and not slot.is_block_key
            text = style.scalar(new, in_flow, node.style if node.style in ("'", '"') else "")
        self._splices.replace(node.start, node.end, f"&{node.anchor} {text}" if node.anchor else text)

    def _has_spelling_to_keep(self, node: Node, new: str, slot: _Slot) -> bool:
        """Whether a text may have line folds or escapes that a change of some words should leave as they are."""
        if not isinstance(node.value, str) or node.end - node.start >= _LONGEST_SPLICED:
            return False
        if not node.style:
            return "\n" in self._text[node.start : node.end] and slot.kind != "flow"
        return not (self._is_spelt_as_it_reads(node) and new.isprintable())

    def _replace(self, node: Node, new: Any, slot: _Slot) -> None:
        """Write a value of another kind in the place of a node."""
        style = self._style
        self._dropped.append(node)
        if not new and self._is_block_under_key(node, slot) and type(new) is type(node.value):
            self._empty(node, new, slot)
            return
        if slot.kind == "root":
            on_own_line = "" if self._column(node.start) == 0 else style.newline
            ending = style.newline if node.start == node.end else ""
            self._splices.replace(node.start, node.end, on_own_line + style.block(new, 0) + ending)
            return
        if slot.kind == "flow" or (node.items and node.style):
            text = style.flow(new)
            text = text if slot.lead == slot.start else " " + text
        elif slot.kind == "dash":
            text = " " + style.block(new, slot.column + 2)
        else:
            text = style.after_key(new, slot.column)
        if slot.kind != "dash" and slot.lead != slot.start and self._text[slot.lead - 1] != ":":
            text = ("" if slot.kind == "flow" else style.line_break(slot.column)) + ":" + text  # a key with no colon
        end = max(slot.lead, node.end)
        first_line, newline, rest = text.partition(style.newline)
        if newline and not node.items and (comment := _TRAILING_COMMENT.match(self._text, end)):
            text, end = first_line + comment[0] + newline + rest, comment.end()  # it is not about the last new line
        self._splices.replace(slot.lead, end, text)

    def _is_block_under_key(self, node: Node, slot: _Slot) -> bool:
        """Whether a collection has its entries on the lines below a key, and no anchor or tag."""
        is_block = bool(node.items) and not node.style and self._first_entry(node) == node.start
        return is_block and slot.kind == "key" and self._splices.line_start(node.start) > slot.lead

    def _empty(self, node: Node, new: Any, slot: _Slot) -> None:
        """Remove every entry of a block. The comments that belong to none of them stay."""
        self._splices.replace(slot.lead, slot.lead, " " + self._style.flow(new))
        lines = self._lines(node, list(self._slots(node)))
        for index in range(len(node.items)):
            lines.remove(index)

    def _lines(self, node: Node, slots: list[_Slot]) -> EntryLines:
        spans = [(slot.start, max(slot.lead, item.end)) for slot, item in zip(slots, node.items, strict=True)]
        return EntryLines(self._splices, spans, is_root=node is self._root)

    def _collection(self, node: Node, new: Any) -> None:
        if node.keys and not self._has_anchors and self._lineage.keeps_keys([key.value for key in node.keys], new):
            self._values(node, new)
        else:
            self._entries(node, new)

    def _values(self, mapping: Node, new: dict[Any, Any]) -> None:
        """Patch a mapping in which only values have changed. Most of them need no look at where they stand."""
        for index, (item, value) in enumerate(zip(mapping.items, new.values(), strict=True)):
            if item.value is value or not may_differ(item.value, value):
                continue
            if self._keeps_its_form(item, value):
                self._collection(item, value)
            elif not self._replace_line(item, value, in_flow=bool(mapping.style)):
                self._value(item, value, next(self._slots(mapping, index)))

    def _replace_line(self, node: Node, new: Any, *, in_flow: bool) -> bool:
        """Replace one line of text by another. False for any other change, which needs the value's place."""
        if not (type(new) is str and new.isprintable() and self._is_spelt_as_it_reads(node)):
            return False
        text = self._bare_style.scalar(new, in_flow, node.style)
        if text != new and not node.style:  # it needs quotes, and the file says which
            text = self._style.scalar(new, in_flow)
        self._splices.replace(node.start, node.end, text)
        return True

    def _is_spelt_as_it_reads(self, node: Node) -> bool:
        """Whether a node is a text with no fold, escape, tag or anchor."""
        is_text = isinstance(node.value, str) and node.end > node.start
        return is_text and self._text[node.start : node.end] == node.style + node.value + node.style

    def _entries(self, node: Node, new: Any) -> None:
        """Add, remove and rename the entries of a collection, and patch the values of those that stay."""
        slots = list(self._slots(node))
        lines = self._lines(node, slots)
        entries = self._mapping_entries(node, new) if node.keys else self._lineage.list_entries(node.value, new)
        last = {key.value: index for index, key in enumerate(node.keys)}
        all_gaps = list(gaps(entries, len(slots)))
        removed = [index for gap in all_gaps for index in gap.removed]
        self._dropped += [node.items[index] for index in removed]
        moved = self._movable_items(node, lines, removed) if any(gap.added for gap in all_gaps) else {}
        for gap in all_gaps:
            if (gap.added or gap.removed) and node.style:
                self._flow_gap(node, gap, lines)
            elif gap.added or gap.removed:
                self._block_gap(node, gap, lines, slots[0].column, moved)
            if gap.kept is None:
                continue
            index = gap.removed.stop
            item, value = node.items[index], gap.kept.value
            if node.keys:
                key = node.keys[index]
                if key.value is MERGE:
                    value = self._now(item)
                else:
                    self._key(key, gap.kept.key, in_flow=bool(node.style))
                    value = value if last[key.value] == index else item.value
            self._value(item, value, slots[index])

    def _key(self, key: Node, new: Any, *, in_flow: bool) -> None:
        if self._has_anchors or (may_differ(key.value, new) and not self._replace_line(key, new, in_flow=in_flow)):
            self._value(key, new, _Slot("flow", key.start, key.start, 0, not in_flow))

    def _mapping_entries(self, node: Node, new: dict[Any, Any]) -> list[AlignedEntry]:
        """With ``<<``, what is inherited and still right is not written. A merge that brings in too much goes."""
        keys = [key.value for key in node.keys]
        entries = self._lineage.mapping_entries(keys, new)
        merges = [index for index, key in enumerate(keys) if key is MERGE]
        inherited: dict[Any, Any] = {}
        for index in merges:
            source = self._now(node.items[index])
            if not all(isinstance(part, dict) for part in as_list(source)):
                return entries
            inherited |= merged(source)
        if not merges or not inherited.keys() <= new.keys():
            return entries
        entries = [e for e in entries if e.old is not None or not same(inherited.get(e.key, _GONE), e.value)]
        for index in merges:
            place = max((at + 1 for at, e in enumerate(entries) if e.old is not None and e.old < index), default=0)
            entries.insert(place, AlignedEntry(index, MERGE, None))
        return entries

    def _now(self, node: Node) -> Any:
        """What the value of a merge key will read as."""
        if node.target:
            return self._anchored.get(node.target, _GONE)
        return [self._now(item) for item in node.items] if node.kind == "sequence" else node.value

    def _flow_gap(self, node: Node, gap: Gap, lines: EntryLines) -> None:
        has_comments = "#" in self._text[node.start : node.end]
        if has_comments and not gap.added and all(map(lines.has_own_lines, gap.removed)):
            for index in gap.removed:
                lines.remove(index)
            return
        separator = self._splices.separator(content_start(self._text, node), lines.spans)
        self._splices.bracketed_gap(gap, lines.spans, separator, self._flow_entry)

    def _block_gap(self, node: Node, gap: Gap, lines: EntryLines, column: int, moved: _Texts) -> None:
        style, first = self._style, gap.removed.start
        separator = (style.newline if lines.are_spaced else "") + style.line_break(column)
        neighbour = node.items[max(first - 1, 0)]
        texts = []
        for entry in gap.added:
            own = moved.get(fingerprint(entry.value)) if moved else None
            texts.append(own.pop(0) if own else self._block_entry(entry, column, neighbour))
        added = separator.join(texts)
        if added and gap.removed:
            start = lines.spans[first][0] if _is_renamed(node, gap) else lines.start(first)
            self._splices.replace(start, lines.end(first), added)
            for index in gap.removed[1:]:
                lines.remove(index)
        elif added and first:
            self._splices.replace(lines.end(first - 1), lines.end(first - 1), separator + added)
        elif added:
            self._splices.replace(lines.start(0), lines.start(0), added + separator)
        elif first == 0:
            lines.remove_leading(len(gap.removed))
        else:
            for index in gap.removed:
                lines.remove(index)

    def _movable_items(self, node: Node, lines: EntryLines, removed: list[int]) -> _Texts:
        """The lines of the removed items of a block list, if they would mean the same in another place of it."""
        texts: _Texts = {}
        if node.keys or node.style or self._has_anchors:
            return texts
        for index in removed:
            item = node.items[index]
            if not any(part.style in ("|", ">") for part in nodes_under([item])):
                texts.setdefault(fingerprint(item.value), []).append(self._text[lines.start(index) : lines.end(index)])
        return texts

    def _flow_entry(self, entry: AlignedEntry) -> str:
        value = self._style.flow(entry.value)
        return value if entry.key is NO_KEY else f"{self._style.scalar(entry.key, in_flow=True)}: {value}"

    def _block_entry(self, entry: AlignedEntry, column: int, neighbour: Node) -> str:
        style = self._style
        lead = "-" if entry.key is NO_KEY else style.key(entry.key, column)
        if neighbour.items and neighbour.style and type(neighbour.value) is type(entry.value):
            return f"{lead} {style.flow(entry.value)}"
        if entry.key is NO_KEY:
            return "- " + style.block(entry.value, column + 2)
        return lead + style.after_key(entry.value, column)

    def _slots(self, node: Node, first: int = 0) -> Iterator[_Slot]:
        """Where the items of a collection stand, from one of them on."""
        position = self._first_entry(node)
        column = 0 if node.style else self._column(position)
        if first:
            position = node.items[first - 1].end
        kind = _slot_kind(node)
        for index in range(first, len(node.items)):
            if node.keys:
                start, lead = self._key_span(node, index, position)
            elif node.style:
                start = lead = node.items[index].start
            else:
                start = self._splices.match_end(_TO_MARK, position) if index else position
                lead = start + 1
            yield _Slot(kind, start, lead, column)
            position = max(lead, node.items[index].end)

    def _key_span(self, mapping: Node, index: int, position: int) -> tuple[int, int]:
        """From an entry's key, or the ``?`` before that, to past its colon. The entry before ends at ``position``."""
        key = mapping.keys[index]
        if mapping.style:
            mark = _TO_KEY_MARK.match(self._text, position, key.start)
            start = mark.end() - 1 if mark else key.start
        else:
            start = min(self._splices.match_end(_TO_MARK, position) if index else position, key.start)
        colon = key.end if self._text.startswith(":", key.end) else self._splices.match_end(_TO_MARK, key.end)
        return start, colon + 1 if self._text.startswith(":", colon) else key.end

    def _first_entry(self, node: Node) -> int:
        start = self._splices.match_end(_TO_MARK, node.start)
        return min(start, node.keys[0].start) if node.keys else start

    def _is_bare_pair(self, node: Node) -> bool:
        """``a: 1`` in ``[a: 1]``: a mapping with no brackets of its own."""
        return node.style == "{" and self._text[content_start(self._text, node)] != "{"

    def _column(self, offset: int) -> int:
        return offset - self._splices.line_start(offset)


def _is_renamed(node: Node, gap: Gap) -> bool:
    """Whether one entry gives way to another with the same value."""
    return len(gap.removed) == len(gap.added) == 1 and same(node.items[gap.removed.start].value, gap.added[0].value)


def _slot_kind(collection: Node) -> Literal["key", "dash", "flow"]:
    if collection.style:
        return "flow"
    return "key" if collection.keys else "dash"
