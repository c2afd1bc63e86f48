"""Read and rewrite the comments of a YAML file, by the entry that each one stands at."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping

from msgspec import Struct

from gxsmith.document.base import Route
from gxsmith.document.splices import Splices
from gxsmith.document.yaml.comments import COMMENT, comment_place, entries_under
from gxsmith.document.yaml.nodes import nodes_under
from gxsmith.document.yaml.text import YamlDocument
from gxsmith.patterns import lazy_regex

__all__ = ["CommentSpots", "Spot"]

_LINE_END = lazy_regex(r"[\r\n]")


class Spot(Struct, frozen=True):
    """The lines above an entry, or the end of its line. Above the empty route are the last lines of the file."""

    route: Route
    is_trailing: bool = False


class CommentSpots:
    """Where the comments of one document stand."""

    def __init__(self, document: YamlDocument) -> None:
        self._document = document
        self._lines = Splices(document.body)
        self._entries = dict(entries_under(document.root, ()))
        self._spans: dict[Spot, list[tuple[int, int]]] = {}
        routes = sorted(self._entries, key=lambda route: self._entries[route][0].start)
        starts = [self._entries[route][0].start for route in routes]
        for start, end in self._comment_spans():
            following = bisect_right(starts, start)
            if following and document.body[self._lines.line_start(start) : start].strip():
                spot = Spot(routes[following - 1], is_trailing=True)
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
        return Spot(route, spot.is_trailing and bool(route))

    def rewritten(self, texts: Mapping[Spot, list[str]]) -> YamlDocument | None:
        """The document with these comments at these spots. None if they cannot stand there."""
        splices = Splices(self._document.body)
        for spot, comments in texts.items():
            spans = self._spans.get(spot, [])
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

    def _with_own_space(self, start: int, end: int) -> tuple[int, int]:
        """A comment's span with the blanks before it, and with its line if nothing else stands there."""
        body, line = self._document.body, self._lines.line_start(start)
        if code := body[line:start].rstrip():
            return line + len(code), end
        return line, end + (2 if body.startswith("\r\n", end) else 1)

    def _add(self, splices: Splices, spot: Spot, comment: str) -> None:
        body, newline = self._document.body, self._document.newline
        if spot.is_trailing:
            end = self._line_end(comment_place(self._entries[spot.route]))
            splices.replace(end, end, f"  {comment}")
        elif spot.route:
            start = self._entries[spot.route][0].start
            line = self._lines.line_start(start)
            indent = body[line:start].removesuffix(body[line:start].lstrip(" "))
            splices.replace(line, line, indent + comment + newline)
        else:
            splices.replace(len(body), len(body), comment + newline if body.endswith(newline) else newline + comment)

    def _line_end(self, offset: int) -> int:
        found = _LINE_END.search(self._document.body, offset)
        return found.start() if found else len(self._document.body)
