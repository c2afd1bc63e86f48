"""Rewrite assertions as a list, which can hold a name twice. Each value keeps its text, and each comment stays."""

from collections.abc import Iterator
from typing import Any

from gxsmith.document import Document, Route, parse
from gxsmith.document.lines import LINE_END
from gxsmith.document.splices import Splices
from gxsmith.document.yaml.nodes import Node, nodes_under
from gxsmith.errors import GxsmithError, Location
from gxsmith.patterns import lazy_regex
from gxsmith.submission.tests.assertion_nodes import Pair, ParsedAssertion
from gxsmith.submission.tests.ignored import IgnoredChecks
from gxsmith.submission.tests.marks import parse_if_holding

__all__ = ["mapping_to_list", "rewrite_ignored"]

_COMMENT = lazy_regex(r"#[^\r\n]*")
_TRAILING_COMMENT = lazy_regex(r"[ \t]+#[^\r\n]*")  # the end of "text: wren  # the commonest"
_INDENT = 2


def rewrite_ignored(document: Document, groups: list[IgnoredChecks]) -> str:
    """The file's text with each group of ignored checks under its right key, as a list."""
    if not groups:
        return document.text
    splices = Splices(document.body)
    values: dict[int, Any] = {}
    for ignored in groups:
        _ListWriter(document, splices, ignored).write()
        values |= _new_values(ignored)
    text = document.text.removesuffix(document.body) + splices.result()
    if parse_if_holding(text, document.name, _with_values(document.data, values)) is None:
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
    """The values that the rewritten text should give, by the id of those that they replace."""
    first_key, old = ignored.entries[0]
    replaced_keys = {key.value for key, _ in ignored.entries}
    new = [assertion.value for assertion in ignored.assertions] or old.value
    expectation = {}
    for key, value in ignored.expectation.value.items():
        if key == first_key.value:
            expectation[ignored.key] = new
        elif key not in replaced_keys:
            expectation[key] = value
    values: dict[int, Any] = {id(ignored.expectation.value): expectation}
    if old.anchor and old.items:  # its aliases change with it
        values[id(old.value)] = new
    return values


def _with_values(value: Any, values: dict[int, Any]) -> Any:
    """A copy of a value, with the parts whose ids are in ``values`` replaced."""
    value = values.get(id(value), value)
    if isinstance(value, dict):
        return {key: _with_values(item, values) for key, item in value.items()}
    return [_with_values(item, values) for item in value] if isinstance(value, list) else value


def _shifted(line: str, columns: int) -> str:
    """A line moved to the right or, by a negative number, as far to the left as its spaces allow."""
    if columns >= 0:
        return " " * columns + line if line else line
    spaces = len(line) - len(line.lstrip(" "))
    return line[min(spaces, -columns) :]


class _ListWriter:
    """Writes one group of ignored checks in the place of its first entry, and removes the other entries."""

    def __init__(self, document: Document, splices: Splices, ignored: IgnoredChecks) -> None:
        self._body = document.body
        self._newline = document.newline
        self._splices = splices
        self._ignored = ignored
        self._comments = sorted(comment for entry in ignored.entries for comment in self._comments_in(entry))
        """The offset and text of each comment that has not been written yet."""

    def write(self) -> None:
        (key, value), *others = self._ignored.entries
        if not self._ignored.assertions:
            self._splices.replace(key.start, key.end, self._ignored.key)
            return
        opening = f"asserts: &{value.anchor}" if value.anchor and value.items else "asserts:"
        if self._ignored.expectation.style:
            items = ", ".join(map(self._flow_item, self._ignored.assertions))
            self._splices.replace(key.start, value.end, f"{opening} [{items}]")
        else:
            dash = self._dash_column(key, value)
            lines = [opening + self._take_comment_after(key.end + 1)]
            for assertion in self._ignored.assertions:
                lines += self._block_item(assertion, dash)
            lines += [" " * dash + text for _, text in self._comments]
            self._splices.replace(key.start, self._end_with_comment(value), self._newline.join(lines))
        for other in others:
            self._remove(other)

    def _dash_column(self, key: Node, value: Node) -> int:
        """Where the list's dashes already are, or else one level in from the key."""
        if value.kind == "sequence" and not value.style and not value.anchor:
            return self._column(self._body.index("-", value.start))
        return self._column(key.start) + _INDENT

    def _remove(self, entry: Pair) -> None:
        """Remove an entry with the comma or line end before it."""
        key, value = entry
        expectation = self._ignored.expectation
        if expectation.style:
            previous = expectation.items[expectation.keys.index(key) - 1]
            self._splices.replace(previous.end, value.end, "")
        else:
            start = self._splices.line_start(key.start)
            start -= 2 if self._body.startswith("\r\n", start - 2) else 1
            self._splices.replace(start, self._end_with_comment(value), "")

    def _block_item(self, assertion: ParsedAssertion, dash: int) -> Iterator[str]:
        """The lines of one list item, with the comments that stood before and in it."""
        key, value = assertion.opening
        yield from self._take_comments_before(key.start, dash)
        lead = " " * dash + "- "
        column = len(lead)
        if assertion.has_that:
            name = self._text_of(value) if value.value == assertion.name else assertion.name
            yield f"{lead}that: {name}{self._take_comment_after(value.end)}"
        elif value.style == "{" and [inner.value for inner in value.keys] == list(assertion.arguments):
            yield lead + self._moved_entry(assertion.opening, column, assertion.name)
            return
        else:
            yield f"{lead}{assertion.name}:{self._take_comment_after(key.end + 1)}"
            column += _INDENT
        for name, entry in assertion.arguments.items():
            yield from self._take_comments_before(entry[0].start, column)
            yield " " * column + self._moved_entry(entry, column, name)

    def _flow_item(self, assertion: ParsedAssertion) -> str:
        arguments = [f"{name}: {self._text_of(value)}" for name, (_, value) in assertion.arguments.items()]
        if assertion.has_that:
            return "{" + ", ".join([f"that: {assertion.name}", *arguments]) + "}"
        return "{" + assertion.name + ": {" + ", ".join(arguments) + "}}"

    def _moved_entry(self, entry: Pair, column: int, name: str) -> str:
        """An entry's own text under a name, with its later lines indented for a new column."""
        key, value = entry
        self._comments = [(at, text) for at, text in self._comments if not key.start < at < value.end]
        first, *rest = LINE_END.split(self._body[key.end : value.end])
        shift = column - self._column(key.start)
        lines = [name + first, *(_shifted(line, shift) for line in rest)]
        return self._newline.join(lines) + self._take_comment_after(value.end)

    def _comments_in(self, entry: Pair) -> Iterator[tuple[int, str]]:
        """The comments between an entry's scalars, and after the last."""
        spans = sorted((node.start, node.end) for node in nodes_under(entry) if node.kind in ("scalar", "alias"))
        gap_starts = [end for _, end in spans]
        gap_ends = [start for start, _ in spans[1:]] + [self._end_with_comment(entry[1])]
        for start, end in zip(gap_starts, gap_ends, strict=True):
            for match in _COMMENT.finditer(self._body, start, end):
                yield match.start(), match[0]

    def _take_comments_before(self, offset: int, column: int) -> list[str]:
        lines = [" " * column + text for at, text in self._comments if at < offset]
        self._comments = self._comments[len(lines) :]
        return lines

    def _take_comment_after(self, offset: int) -> str:
        text = self._comment_after(offset)
        comment = (offset + len(text) - len(text.lstrip()), text.lstrip())
        if comment not in self._comments:
            return ""
        self._comments.remove(comment)
        return text

    def _comment_after(self, offset: int) -> str:
        match = _TRAILING_COMMENT.match(self._body, offset)
        return match[0] if match else ""

    def _end_with_comment(self, node: Node) -> int:
        return node.end + len(self._comment_after(node.end))

    def _text_of(self, node: Node) -> str:
        return self._body[node.start : node.end]

    def _column(self, offset: int) -> int:
        return offset - self._splices.line_start(offset)
