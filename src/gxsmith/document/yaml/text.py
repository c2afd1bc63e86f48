"""A YAML document."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import yaml

from gxsmith.document.base import Document, RepeatedKey, Route, stray_text_hint
from gxsmith.document.json.text import JsonDocument
from gxsmith.document.limits import check_values
from gxsmith.document.values import TOO_DEEP
from gxsmith.document.yaml.nodes import MERGE, Node, YamlReader, nodes_under
from gxsmith.errors import GxsmithError, Location
from gxsmith.patterns import lazy_regex

if TYPE_CHECKING:
    from gxsmith.document.alignment import Lineage

__all__ = ["YamlDocument"]

_UNPRINTABLE = lazy_regex("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
r"""A character that YAML forbids, such as ``\x00`` or ``\x1b``."""
_NEARBY = 200
"""How many characters around a syntax error are searched for its cause."""


class YamlDocument(Document):
    """YAML 1.1, as Galaxy and Planemo read it. Dates stay text."""

    def __init__(self, text: str, name: str) -> None:
        super().__init__(text, name)
        check_values(text, name, "- ", "-\t", "? ", self.newline)
        try:
            reader = YamlReader(self.body, self.location_of)
            self.root = reader.read()
        except yaml.MarkedYAMLError as error:
            raise self._syntax_error(error) from None
        except (yaml.YAMLError, UnicodeError):
            match = _UNPRINTABLE.search(self.body)
            at = self.location_of(match.start()) if match else Location(name)
            raise GxsmithError("YAML cannot hold this control character", at, "save the file as plain UTF-8") from None
        self.data = self.root.value = "<<" if self.root.value is MERGE else self.root.value
        self._has_repeats = reader.has_repeats
        self._has_anchors = bool(reader.anchors)
        self._indexes: dict[Node, dict[Any, tuple[Node, Node]]] = {}

    def written(self, route: Route) -> str | None:
        _, node, rest = self._walk(route)
        if rest or node.kind != "scalar" or node.value is None:
            return None
        return self._spelling(node)

    def null_word(self, route: Route) -> str | None:
        _, node, rest = self._walk(route)
        word = self._spelling(node) if node.value is None and not rest else None
        return word if word in ("NULL", "Null") else None

    def written_key(self, route: Route) -> str:
        _, mapping, _ = self._walk(route[:-1])
        key, _ = self._index(mapping)[route[-1]]
        return self._spelling(key.target or key)

    def with_comments_of(self, old: Document, data: Any, scopes: Mapping[int, Route]) -> Document:
        if "#" not in old.body or not isinstance(old, YamlDocument):
            return self
        from gxsmith.document.yaml.comments import with_comments_carried

        nodes = ((old._walk(was)[1], self._walk(now)[1]) for was, now in _scope_routes(data, (), scopes))
        body = with_comments_carried(old.body, self.body, self.newline, nodes)
        return (body != self.body and self.with_body(body, self.data)) or self

    def repeated_keys(self) -> list[RepeatedKey]:
        return list(self._repeats(self.root, ())) if self._has_repeats else []

    def entries_along(self, route: Route) -> Iterator[tuple[Node, Node]]:
        """The key and the value of each entry on the way down a route, through aliases and merges."""
        node = self.root
        for part in route:
            entry = self._index(node).get(part)
            if entry is None:
                return
            node = entry[1].target or entry[1]
            yield entry[0], node

    def quoted_scalars(self) -> Iterator[str]:
        """Each key and value in quotes, as it is written, unless it has an anchor or a tag."""
        for node in nodes_under([self.root]):
            if node.style in ("'", '"') and self.body[node.start] == node.style:
                yield self.body[node.start : node.end]

    def _spelling(self, scalar: Node) -> str:
        if isinstance(scalar.value, str):
            return scalar.value
        words = self.body[scalar.start : scalar.end].split()  # an anchor or tag may come first
        return words[-1].strip("'\"") if words else ""

    def _syntax_error(self, error: Any) -> GxsmithError:
        offset = error.problem_mark.index
        context = error.context_mark
        if context and ("quoted" in error.context or "simple key" in error.context or offset >= len(self.body)):
            offset = context.index
        at = self.location_of(offset)
        if "nesting depth" in error.problem:  # the scanner looks ahead, and has a limit of its own
            return GxsmithError(TOO_DEEP, at)
        line = self.body.split(self.newline[-1])[(at.line or 1) - 1]
        if cause := stray_text_hint(line) or stray_text_hint(self.body):
            hint = cause
        elif "\t" in line:
            hint = "indent with spaces, not tabs"
        elif "\xa0" in self.body[max(0, offset - _NEARBY) : offset + _NEARBY]:
            hint = "replace the no-break space on this line, or next to it, with a plain space"
        else:
            hint = 'check the indentation, and put text that holds ": " or " #" in quotes'
        return GxsmithError(f"this is not valid YAML: {error.problem}", at, hint)

    def _walk(self, route: Route) -> tuple[int, Node, Route]:
        """The offset of the last entry found, its value, and the part of the route that is left."""
        node, offset = self.root, self.root.start
        for done, part in enumerate(route):
            entry = self._index(node).get(part)
            if entry is None:
                return offset, node, route[done:]
            offset, node = entry[0].start, entry[1].target or entry[1]
        return offset, node, ()

    def _index(self, node: Node) -> dict[Any, tuple[Node, Node]]:
        if node not in self._indexes:
            index: dict[Any, tuple[Node, Node]] = {}
            if node.kind == "sequence":
                index = {position: (item, item) for position, item in enumerate(node.items)}
            for key, item in zip(node.keys, node.items, strict=False):
                if key.value is not MERGE:
                    index[key.value] = key, item
                    continue
                source = item.target or item
                parts = source.items if source.kind == "sequence" else [source]
                for part in parts:
                    index = self._index(part.target or part) | index
            self._indexes[node] = index
        return self._indexes[node]

    def _offset(self, route: Route) -> int:
        offset, node, rest = self._walk(route)
        if not rest or not isinstance(node.value, str):
            return offset
        # The route goes on into JSON held in a string, which YAML may spread over many lines.
        from gxsmith.document.yaml.scalars import visible_spans

        try:
            inner = JsonDocument(node.value, self.name)._offset(rest)
            return visible_spans(self.body, node)[len("".join(node.value[:inner].split()))][0]
        except (GxsmithError, IndexError):
            return offset

    def _repeats(self, node: Node, route: Route) -> Iterator[RepeatedKey]:
        last = {key.value: key for key in node.keys}
        for position, item in enumerate(node.items):
            key = node.keys[position] if node.keys else None
            if key is None:
                yield from self._repeats(item, (*route, position))
            elif key.value is MERGE:
                yield from self._repeats(item, route)
            elif last[key.value] is key:
                yield from self._repeats(item, (*route, key.value))
            else:
                winner = self.location_of(last[key.value].start)
                yield RepeatedKey((*route, key.value), self.location_of(key.start), winner)

    def _candidates(self, data: Any, lineage: "Lineage") -> Iterator[str]:
        from gxsmith.document.yaml.patch import YamlPatcher

        # A literal block would swallow a comment that follows it, so quotes are the second choice.
        for literals in (True, False):
            patcher = YamlPatcher(self.body, self.root, self.newline, lineage, self._has_anchors, literals)
            yield from patcher.patched(data)


def _scope_routes(value: Any, route: Route, scopes: Mapping[int, Route]) -> Iterator[tuple[Route, Route]]:
    """The old and the new route of each mapping whose ``id`` is among the scopes."""
    if id(value) in scopes:
        yield scopes[id(value)], route
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _scope_routes(item, (*route, key), scopes)
