"""Write dormant assertions in the list form, with each value spelt as it was and each comment kept."""

import re
from collections.abc import Container, Iterator
from typing import Any

from gxsmith.document import Document, parse
from gxsmith.document.lines import LINE_END
from gxsmith.document.splices import Splices
from gxsmith.document.values import same
from gxsmith.document.yaml.nodes import Node
from gxsmith.errors import GxsmithError, Location
from gxsmith.review.dormant import Dormant, Meant, Pair, find_dormant

__all__ = ["revived"]

_COMMENT = re.compile(r"#[^\r\n]*")
_TRAILING = re.compile(r"[ \t]+#[^\r\n]*|")


def revived(document: Document, lines: Container[int | None]) -> tuple[str, int]:
    """The file's text with the assertions on these lines repaired, and the number of places that changed."""
    root, found = find_dormant(document)
    chosen = [one for one in found if any(line in lines for line in one.lines)]
    if root is None or not chosen:
        return document.text, 0
    splices = Splices(document.body)
    values: dict[int, Any] = {}
    for dormant in chosen:
        _Writer(document, splices, dormant).write()
        values |= _new_values(dormant)
    text = document.text.removesuffix(document.body) + splices.result()
    try:
        is_right = same(parse(text, document.name).data, _with_values(root.value, values))
    except GxsmithError:
        is_right = False
    if not is_right:
        raise GxsmithError("its assertions cannot be rewritten in this layout", Location(document.name))
    return text, len(chosen)


def _new_values(dormant: Dormant) -> dict[int, Any]:
    """What the repair should make of the holder, and of an anchored value that aliases share, by their ids."""
    (first, old), gone = dormant.entries[0], {key.value for key, _ in dormant.entries}
    new = [one.value for one in dormant.meant] or old.value
    holder = {
        dormant.key if key == first.value else key: new if key == first.value else value
        for key, value in dormant.holder.value.items()
        if key == first.value or key not in gone
    }
    return {id(dormant.holder.value): holder} | ({id(old.value): new} if old.anchor and old.items else {})


def _with_values(value: Any, values: dict[int, Any]) -> Any:
    value = values.get(id(value), value)
    if isinstance(value, dict):
        return {key: _with_values(item, values) for key, item in value.items()}
    return [_with_values(item, values) for item in value] if isinstance(value, list) else value


def _leaves(node: Node) -> Iterator[Node]:
    if node.kind in ("scalar", "alias"):
        yield node
    for child in (*node.keys, *node.items):
        yield from _leaves(child)


class _Writer:
    """One output or element."""

    def __init__(self, document: Document, splices: Splices, dormant: Dormant) -> None:
        self._body, self._newline, self._splices, self._dormant = document.body, document.newline, splices, dormant
        self._comments = sorted(comment for entry in dormant.entries for comment in self._comments_in(entry))

    def write(self) -> None:
        (key, value), *others = self._dormant.entries
        if not self._dormant.meant:
            self._splices.replace(key.start, key.end, self._dormant.key)
            return
        opening = f"asserts:{f' &{value.anchor}' if value.anchor and value.items else ''}"
        if self._dormant.holder.style:
            items = ", ".join(map(self._flow_item, self._dormant.meant))
            self._splices.replace(key.start, value.end, f"{opening} [{items}]")
        else:
            column = self._column(key.start)
            is_list = value.kind == "sequence" and not value.style
            dash = self._column(self._body.index("-", value.start)) if is_list and not value.anchor else column + 2
            lines = [opening + self._comment_after(key.end + 1)]
            lines += [line for one in self._dormant.meant for line in self._item(one, dash)]
            lines += [" " * dash + text for _, text in self._comments]
            self._splices.replace(key.start, self._end(value), self._newline.join(lines))
        for other in others:
            self._remove(other)

    def _remove(self, entry: Pair) -> None:
        holder = self._dormant.holder
        if holder.style:
            self._splices.replace(holder.items[holder.keys.index(entry[0]) - 1].end, entry[1].end, "")
        else:
            start = self._splices.line_start(entry[0].start)
            start -= 2 if self._body.startswith("\r\n", start - 2) else 1
            self._splices.replace(start, self._end(entry[1]), "")

    def _item(self, meant: Meant, dash: int) -> Iterator[str]:
        key, value = meant.opening
        yield from self._comments_before(key.start, dash)
        lead = " " * dash + "- "
        if meant.has_that:
            spelt = self._body[value.start : value.end] if value.value == meant.name else meant.name
            yield f"{lead}that: {spelt}{self._comment_after(value.end)}"
        elif value.style == "{" and [inner.value for inner in value.keys] == list(meant.arguments):
            yield lead + self._entry(meant.opening, dash + 2, meant.name)
            return
        else:
            yield f"{lead}{meant.name}:{self._comment_after(key.end + 1)}"
        column = dash + (2 if meant.has_that else 4)
        for name, entry in meant.arguments.items():
            yield from self._comments_before(entry[0].start, column)
            yield " " * column + self._entry(entry, column, name)

    def _flow_item(self, meant: Meant) -> str:
        arguments = [f"{name}: {self._body[node.start : node.end]}" for name, (_, node) in meant.arguments.items()]
        if meant.has_that:
            return "{" + ", ".join([f"that: {meant.name}", *arguments]) + "}"
        return f"{{{meant.name}: {{{', '.join(arguments)}}}}}"

    def _entry(self, entry: Pair, column: int, name: str) -> str:
        """An entry's own text, moved to a column."""
        key, value = entry
        self._comments = [(at, text) for at, text in self._comments if not key.start < at < value.end]
        first, *rest = LINE_END.split(self._body[key.end : value.end])
        shift = column - self._column(key.start)
        rest = [
            " " * shift + line if shift >= 0 and line else re.sub(rf"^ {{0,{abs(shift)}}}", "", line) for line in rest
        ]
        return self._newline.join([name + first, *rest]) + self._comment_after(value.end)

    def _comments_in(self, entry: Pair) -> Iterator[tuple[int, str]]:
        """The comments between an entry's scalars, and after the last."""
        spans = sorted((leaf.start, leaf.end) for node in entry for leaf in _leaves(node))
        for (_, start), (end, _) in zip(spans, [*spans[1:], (self._end(entry[1]), 0)], strict=True):
            yield from ((match.start(), match[0]) for match in _COMMENT.finditer(self._body, start, end))

    def _comments_before(self, offset: int, column: int) -> list[str]:
        lines = [" " * column + text for at, text in self._comments if at < offset]
        self._comments = self._comments[len(lines) :]
        return lines

    def _comment_after(self, offset: int) -> str:
        text = self._trailing(offset)
        comment = (offset + len(text) - len(text.lstrip()), text.lstrip())
        if comment not in self._comments:
            return ""
        self._comments.remove(comment)
        return text

    def _trailing(self, offset: int) -> str:
        match = _TRAILING.match(self._body, offset)
        return match[0] if match else ""

    def _end(self, node: Node) -> int:
        return node.end + len(self._trailing(node.end))

    def _column(self, offset: int) -> int:
        return offset - self._splices.line_start(offset)
