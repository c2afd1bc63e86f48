"""Read and rewrite the comments of a YAML file, by the entry that each one stands at."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct

from gxsmith.document.base import Route
from gxsmith.document.splices import Splices
from gxsmith.document.yaml.comments import COMMENT, comment_place, entries_under
from gxsmith.document.yaml.nodes import nodes_under
from gxsmith.document.yaml.text import YamlDocument
from gxsmith.patterns import lazy_regex

__all__ = ["CommentSpots", "Spot"]

_LINE_END = lazy_regex(r"[\r\n]")
_USUAL_INDENT = 2


class Spot(Struct, frozen=True):
    """The lines above an entry, the end of its line, or the lines that close it and are indented further than it is.

    Above the empty route are the last lines of the file.
    """

    route: Route
    kind: Literal["above", "trailing", "closing"] = "above"


class CommentSpots:
    """Where the comments of one document stand."""

    def __init__(self, document: YamlDocument) -> None:
        self._document = document
        self._lines = Splices(document.body)
        self._entries = dict(entries_under(document.root, ()))
        self._spans: dict[Spot, list[tuple[int, int]]] = {}
        self._closing_ends: dict[Route, int] = {}
        """Where the last comment ends that closes an entry, or an entry inside it."""
        routes = sorted(self._entries, key=lambda route: self._entries[route][0].start)
        starts = [self._entries[route][0].start for route in routes]
        for start, end in self._comment_spans():
            following = bisect_right(starts, start)
            previous = routes[following - 1] if following else ()
            lead = document.body[self._lines.line_start(start) : start]
            if previous and lead.strip():
                spot = Spot(previous, "trailing")
            elif closed := self._closed_entry(previous, start, len(lead)):
                spot = Spot(closed, "closing")
                self._closing_ends |= {closed[:length]: end for length in range(1, len(closed) + 1)}
            else:
                spot = Spot(routes[following] if following < len(routes) else ())
            self._spans.setdefault(spot, []).append((start, end))

    @property
    def texts(self) -> dict[Spot, list[str]]:
        """The comments at each spot, each with its ``#``."""
        body = self._document.body
        return {spot: [body[start:end].rstrip() for start, end in spans] for spot, spans in self._spans.items()}

    def nearest(self, spot: Spot) -> Spot:
        """The spot itself or, if the document lacks its entry, that of the nearest entry around it."""
        route = spot.route
        while route and route not in self._entries:
            route = route[:-1]
        return Spot(route, spot.kind if route else "above")

    def rewritten(self, texts: Mapping[Spot, list[str]]) -> YamlDocument | None:
        """The document with these comments at these spots. None if they cannot stand there."""
        splices = Splices(self._document.body)
        for spot in sorted(texts, key=_order_at_one_offset):
            comments, spans = texts[spot], self._spans.get(spot, [])
            for (start, end), comment in zip(spans, comments, strict=False):
                splices.replace(start, end, comment)
            for start, end in spans[len(comments) :]:
                splices.replace(*self._with_own_space(start, end), "")
            for comment in comments[len(spans) :]:
                self._add(splices, spot, comment)
        document = self._document.with_body(splices.result(), self._document.data)
        return document if isinstance(document, YamlDocument) else None

    def _comment_spans(self) -> Iterator[tuple[int, int]]:
        """A ``#`` inside a text is no comment, except on the line that opens a block of text."""
        body = self._document.body
        scalars = [node for node in nodes_under([self._document.root]) if node.kind == "scalar"]
        position = 0
        for node in sorted(scalars, key=lambda node: node.start):
            start = self._line_end(node.start) if node.style in ("|", ">") else node.start
            yield from (match.span() for match in COMMENT.finditer(body, position, start))
            position = max(position, node.end, start)
        yield from (match.span() for match in COMMENT.finditer(body, position))

    def _closed_entry(self, previous: Route, offset: int, column: int) -> Route:
        """The innermost entry that ends before a comment, and starts to the left of it. Or the empty route."""
        route = previous
        while route and self._entries[route][1].end <= offset:
            if self._column(route) < column:
                return route
            route = route[:-1]
        return ()

    def _column(self, route: Route) -> int:
        """The column of an entry's key or dash."""
        key, node = self._entries[route]
        lead = self._document.body[self._lines.line_start(key.start) : key.start]
        return len(lead) - len(lead.lstrip(" ")) if key is node else len(lead)

    def _with_own_space(self, start: int, end: int) -> tuple[int, int]:
        """A comment's span with the blanks before it, and with its line if nothing else stands there."""
        body, line = self._document.body, self._lines.line_start(start)
        if code := body[line:start].rstrip():
            return line + len(code), end
        return line, end + (2 if body.startswith("\r\n", end) else 1)

    def _add(self, splices: Splices, spot: Spot, comment: str) -> None:
        body, newline = self._document.body, self._document.newline
        if spot.kind == "trailing":
            end = self._line_end(comment_place(self._entries[spot.route]))
            splices.replace(end, end, f"  {comment}")
        elif spot.kind == "closing":
            end = self._line_end(self._closing_ends.get(spot.route, self._entries[spot.route][1].end))
            self._add_line(splices, end + len(newline), " " * self._inner_column(spot.route) + comment)
        elif spot.route:
            start = self._entries[spot.route][0].start
            line = self._lines.line_start(start)
            indent = body[line:start].removesuffix(body[line:start].lstrip(" "))
            self._add_line(splices, line, indent + comment)
        else:
            self._add_line(splices, len(body), comment)

    def _add_line(self, splices: Splices, offset: int, line: str) -> None:
        """Add a line before the one that starts at an offset, or after the last."""
        body, newline = self._document.body, self._document.newline
        offset = min(offset, len(body))
        follows_open_line = offset == len(body) and not body.endswith(newline)
        splices.replace(offset, offset, newline + line if follows_open_line else line + newline)

    def _inner_column(self, route: Route) -> int:
        """The column of the entries in a block, or else one that is further in than the entry itself."""
        node, column = self._entries[route][1], self._column(route)
        if node.items and not node.style:
            inner = self._column((*route, node.keys[0].value if node.keys else 0))
            if inner > column:
                return inner
        return column + _USUAL_INDENT

    def _line_end(self, offset: int) -> int:
        found = _LINE_END.search(self._document.body, offset)
        return found.start() if found else len(self._document.body)


def _order_at_one_offset(spot: Spot) -> tuple[int, int]:
    """A line's own comment comes first, then those that close entries from the inside out, then the next entry's."""
    if spot.kind == "closing":
        return 1, -len(spot.route)
    return (0 if spot.kind == "trailing" else 2), 0
