"""Write ignored assertions in the list form, with each value spelt as it was and each comment kept."""

import re
from collections.abc import Iterator
from typing import Any

from gxsmith.document import Document, Route, parse
from gxsmith.document.lines import LINE_END
from gxsmith.document.splices import Splices
from gxsmith.document.yaml.nodes import Node
from gxsmith.errors import GxsmithError, Location
from gxsmith.submission.tests.ignored import IgnoredChecks, Pair, ParsedAssertion
from gxsmith.submission.tests.marks import parse_if_holding

__all__ = ["mapping_to_list", "rewrite_ignored"]

_COMMENT = re.compile(r"#[^\r\n]*")
_TRAILING = re.compile(r"[ \t]+#[^\r\n]*|")


def rewrite_ignored(document: Document, groups: list[IgnoredChecks]) -> str:
    """The file's text with each group of ignored checks under its right key, as a list."""
    if not groups:
        return document.text
    assert groups[0].root is not None
    splices = Splices(document.body)
    values: dict[int, Any] = {}
    for ignored in groups:
        _Writer(document, splices, ignored).write()
        values |= _new_values(ignored)
    text = document.text.removesuffix(document.body) + splices.result()
    if parse_if_holding(text, document.name, _with_values(groups[0].root.value, values)) is None:
        raise GxsmithError("its assertions cannot be rewritten in this layout", Location(document.name))
    return text


def mapping_to_list(document: Document, route: Route) -> Document:
    """Put a dash before each name in a mapping of assertions, so that their comments and quotes stay."""
    if not isinstance(document.get(route), dict):
        return document  # it is an alias of a mapping that has already become a list
    if repeat := next((key for key in document.repeated_keys() if key.route[:-1] == route), None):
        message = "this check is hidden by a later one of the same name, and a pinned one would be a third"
        raise GxsmithError(message, repeat.at, 'begin each check here with "- "; nothing was written')
    copy = document.edit()
    expectation = copy.at(route[:-1])
    starts = [(document.locate((*route, name)).line or 1) - 1 for name in expectation["asserts"]]
    expectation["asserts"] = [{name: arguments} for name, arguments in expectation["asserts"].items()]
    text = document.newline[-1].join(_with_dashes(document.lines(), starts))
    return parse_if_holding(text, document.name, copy.data) or parse(copy.text(), document.name)


def _with_dashes(lines: list[str], starts: list[int]) -> list[str]:
    """Begin a list item on the lines at these indices, and indent the other lines of their mapping to match."""
    column = len(lines[starts[0]]) - len(lines[starts[0]].lstrip(" "))
    for index in range(starts[0], len(lines)):
        margin, content = lines[index][:column], lines[index][column:]
        if margin.strip() and not lines[index].lstrip().startswith("#"):
            break
        if index in starts:
            lines[index] = f"{margin}- {content}"
        elif content.startswith(" "):
            lines[index] = f"{margin}  {content}"
    return lines


def _new_values(ignored: IgnoredChecks) -> dict[int, Any]:
    """What the repair should make of the holder, and of an anchored value that aliases share, by their ids."""
    (first, old), gone = ignored.entries[0], {key.value for key, _ in ignored.entries}
    new = [one.value for one in ignored.assertions] or old.value
    holder = {
        ignored.key if key == first.value else key: new if key == first.value else value
        for key, value in ignored.holder.value.items()
        if key == first.value or key not in gone
    }
    return {id(ignored.holder.value): holder} | ({id(old.value): new} if old.anchor and old.items else {})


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

    def __init__(self, document: Document, splices: Splices, ignored: IgnoredChecks) -> None:
        self._body, self._newline, self._splices, self._ignored = document.body, document.newline, splices, ignored
        self._comments = sorted(comment for entry in ignored.entries for comment in self._comments_in(entry))

    def write(self) -> None:
        (key, value), *others = self._ignored.entries
        if not self._ignored.assertions:
            self._splices.replace(key.start, key.end, self._ignored.key)
            return
        opening = f"asserts:{f' &{value.anchor}' if value.anchor and value.items else ''}"
        if self._ignored.holder.style:
            items = ", ".join(map(self._flow_item, self._ignored.assertions))
            self._splices.replace(key.start, value.end, f"{opening} [{items}]")
        else:
            column = self._column(key.start)
            is_list = value.kind == "sequence" and not value.style
            dash = self._column(self._body.index("-", value.start)) if is_list and not value.anchor else column + 2
            lines = [opening + self._comment_after(key.end + 1)]
            lines += [line for one in self._ignored.assertions for line in self._item(one, dash)]
            lines += [" " * dash + text for _, text in self._comments]
            self._splices.replace(key.start, self._end(value), self._newline.join(lines))
        for other in others:
            self._remove(other)

    def _remove(self, entry: Pair) -> None:
        holder = self._ignored.holder
        if holder.style:
            self._splices.replace(holder.items[holder.keys.index(entry[0]) - 1].end, entry[1].end, "")
        else:
            start = self._splices.line_start(entry[0].start)
            start -= 2 if self._body.startswith("\r\n", start - 2) else 1
            self._splices.replace(start, self._end(entry[1]), "")

    def _item(self, assertion: ParsedAssertion, dash: int) -> Iterator[str]:
        key, value = assertion.opening
        yield from self._comments_before(key.start, dash)
        lead = " " * dash + "- "
        if assertion.has_that:
            spelt = self._body[value.start : value.end] if value.value == assertion.name else assertion.name
            yield f"{lead}that: {spelt}{self._comment_after(value.end)}"
        elif value.style == "{" and [inner.value for inner in value.keys] == list(assertion.arguments):
            yield lead + self._entry(assertion.opening, dash + 2, assertion.name)
            return
        else:
            yield f"{lead}{assertion.name}:{self._comment_after(key.end + 1)}"
        column = dash + (2 if assertion.has_that else 4)
        for name, entry in assertion.arguments.items():
            yield from self._comments_before(entry[0].start, column)
            yield " " * column + self._entry(entry, column, name)

    def _flow_item(self, assertion: ParsedAssertion) -> str:
        arguments = [f"{name}: {self._body[node.start : node.end]}" for name, (_, node) in assertion.arguments.items()]
        if assertion.has_that:
            return "{" + ", ".join([f"that: {assertion.name}", *arguments]) + "}"
        return f"{{{assertion.name}: {{{', '.join(arguments)}}}}}"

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
