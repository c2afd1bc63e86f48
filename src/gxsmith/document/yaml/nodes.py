"""Read YAML 1.1, as Galaxy does, into values that know their spans.

The tree is built from the C parser's events rather than by its composer, which recurses without a limit and
forgets where aliases and repeated keys stand.
"""

from collections.abc import Callable, Iterable
from typing import Any, Literal

import yaml
from msgspec import Struct

from gxsmith.document.limits import MAX_ALIAS_NODES, MAX_DEPTH
from gxsmith.document.values import TOO_DEEP, as_list
from gxsmith.errors import GxsmithError, Location, quoted

__all__ = ["MERGE", "Node", "YamlReader", "merged", "nodes_under"]

MERGE = object()
"""The value of the key ``<<``."""

_TAG = "tag:yaml.org,2002:"
_KEPT_AS_TEXT = {_TAG + "str", _TAG + "timestamp", _TAG + "value", _TAG + "yaml"}
_TYPED = {_TAG + name for name in ("null", "bool", "int", "float")}
_LONGEST_QUOTE = 40
_CHARACTERS_PER_VALUE = 64
"""Against the limit on aliases, a text counts as one more value for every so many characters."""


class Node(Struct, eq=False, gc=False):
    """A value and its span. The span begins at the anchor or tag, if there is one."""

    kind: Literal["scalar", "mapping", "sequence", "alias"]
    value: Any
    start: int
    end: int
    style: str = ""
    """A scalar's quote or block mark, or the opening bracket of a flow collection."""
    anchor: str | None = None
    """The name that this node defines or, for an alias, refers to."""
    keys: "list[Node] | tuple[()]" = ()
    items: "list[Node] | tuple[()]" = ()
    target: "Node | None" = None


def nodes_under(tops: Iterable[Node]) -> list[Node]:
    """These nodes and all keys and values inside them, level by level. An alias is not followed."""
    nodes = list(tops)
    for node in nodes:
        nodes += node.keys
        nodes += node.items
    return nodes


def merged(source: Any) -> dict[Any, Any]:
    """The entries that ``<<: source`` brings in. Of several mappings, the first wins."""
    parts = as_list(source)
    return {key: value for part in reversed(parts) for key, value in part.items()}


def _block_length(written: str, value: str) -> int:
    """How much of what the parser has read belongs to a block of text. Its mark lies past the blank lines that follow.

    A line of spaces that is indented further than the block is part of the text.
    """
    if value.endswith("\n\n"):
        return len(written.rstrip(" ").removesuffix("\n").removesuffix("\r"))
    content = len(written.rstrip())
    lines_of_spaces = value.removesuffix("\n").count("\n", len(value.rstrip()))
    *whole, last = written[content:].splitlines(keepends=True)[: lines_of_spaces + 1] or [""]
    return content + sum(map(len, whole)) + len(last.rstrip("\r\n\x85\u2028\u2029"))


class YamlReader:
    """One pass over one text."""

    def __init__(self, text: str, locate: Callable[[int], Location]) -> None:
        self._text = text
        self._locate = locate
        self._loader: Any = yaml.CSafeLoader(text)
        self._next = self._loader.get_event
        self._plain: dict[str, Any] = {}
        """The value of each scalar without quotes that was read before."""
        self._typed_openings = self._loader.yaml_implicit_resolvers
        self._sizes: dict[Node, tuple[int, int]] = {}
        self._expanded = 0
        self.anchors: dict[str, Node] = {}
        self.has_repeats = False

    def read(self) -> Node:
        """The root of the only document."""
        self._next()
        if isinstance(self._next(), yaml.StreamEndEvent):
            return Node("scalar", None, len(self._text), len(self._text))
        root = self._node(self._next(), 0)
        self._next()
        while not isinstance(event := self._next(), yaml.StreamEndEvent):
            if self._node(self._next(), 0).value is not None:
                raise self._error("the file holds a second YAML document", event, "remove this --- line")
            self._next()
        return root

    def _node(self, event: Any, depth: int) -> Node:
        kind = type(event)
        if kind is yaml.ScalarEvent:
            node = self._scalar(event)
        elif kind is yaml.AliasEvent:
            return self._alias(event, depth)
        elif depth >= MAX_DEPTH:
            raise self._error(TOO_DEEP, event)
        else:
            node = self._collection(event, depth + 1)
        if event.anchor:
            node.anchor = event.anchor
            self.anchors[event.anchor] = node
        return node

    def _scalar(self, event: Any) -> Node:
        value, style, start, end = event.value, event.style or "", event.start_mark.index, event.end_mark.index
        if event.tag == "!":  # PyYAML reads this tag as "plain, even in quotes"
            value = self._typed(self._loader.resolve(yaml.ScalarNode, value, event.implicit), event)
        elif event.tag:
            value = self._typed(event.tag, event)
        elif not style:
            if value[:1] in self._typed_openings:  # such as the "t" of "true"; all others open a text
                value = self._typed(self._loader.resolve(yaml.ScalarNode, value, (True, False)), event)
            if event.value and value is not MERGE:
                self._plain[event.value] = value
        if style in ("|", ">"):
            end = start + _block_length(self._text[start:end], event.value)
        return Node("scalar", value, start, end, style)

    def _typed(self, tag: str, event: Any) -> Any:
        if tag in _KEPT_AS_TEXT:
            return event.value
        if tag == _TAG + "merge":
            return MERGE
        if tag not in _TYPED:
            raise self._error(f"the YAML tag {quoted(tag)} is not supported", event, "put the value in quotes")
        try:
            return self._loader.yaml_constructors[tag](self._loader, yaml.ScalarNode(tag, event.value))
        except (ValueError, LookupError, OverflowError):
            message = f"{quoted(event.value[:_LONGEST_QUOTE])} is not a valid {tag.removeprefix(_TAG)}"
            raise self._error(message, event, "put the value in quotes") from None

    def _collection(self, opening: Any, depth: int) -> Node:
        children: list[Node] = []
        values = []
        plain, next_event, has_oddity = self._plain, self._next, False
        event: Any
        while True:
            kind = type(event := next_event())
            if kind is yaml.ScalarEvent and event.value in plain and not (event.style or event.tag or event.anchor):
                node = Node("scalar", plain[event.value], event.start_mark.index, event.end_mark.index)  # as most are
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                break
            else:
                node = self._node(event, depth)
                has_oddity = has_oddity or node.value is MERGE or node.start == node.end
            children.append(node)
            values.append(node.value)
        is_list = type(opening) is yaml.SequenceStartEvent
        if has_oddity:
            self._settle_oddities(children, is_list)
            values = [child.value for child in children]
        start = opening.start_mark.index
        if opening.flow_style:
            bracket, end = "[" if is_list else "{", event.end_mark.index
        else:
            bracket, end = "", children[-1].end
        if is_list:
            return Node("sequence", values, start, end, bracket, None, (), children)
        keys, items = children[::2], children[1::2]
        return Node("mapping", self._mapping(keys, items, values), start, end, bracket, None, keys, items)

    def _settle_oddities(self, children: list[Node], is_list: bool) -> None:
        """As a value, ``<<`` is only text. After a key with no colon, the parser's mark is on the next token."""
        for index, item in enumerate(children if is_list else children[1::2]):
            if item.value is MERGE:
                item.value = "<<"
            elif item.start == item.end and not is_list and ":" not in self._text[children[2 * index].end : item.start]:
                item.start = item.end = children[2 * index].end

    def _mapping(self, keys: list[Node], items: list[Node], values: list[Any]) -> dict[Any, Any]:
        """``values`` has those of the keys and items in turn."""
        mapping = {}
        turns = iter(values)
        try:
            for name in turns:
                mapping[name] = next(turns)
        except TypeError:
            at = self._locate(next(key.start for key in keys if isinstance(key.value, dict | list)))
            raise GxsmithError("a key is a list or a mapping", at, "put text with brackets in quotes") from None
        self.has_repeats |= len(mapping) != len(keys)
        if MERGE not in mapping:
            return mapping
        [(key, item), *others] = [pair for pair in zip(keys, items, strict=True) if pair[0].value is MERGE]
        if others:
            hint = "YAML readers differ on which counts; write one, as in <<: [*a, *b]"
            raise GxsmithError("a mapping has a second <<", self._locate(others[0][0].start), hint)
        try:
            inherited = merged(item.value)
        except AttributeError:
            raise GxsmithError("<< can merge only mappings", self._locate(key.start)) from None
        del mapping[MERGE]
        return inherited | mapping

    def _alias(self, event: Any, depth: int) -> Node:
        target = self.anchors.get(event.anchor)
        if target is None:
            raise self._error(f"the alias *{event.anchor} has no finished anchor before it", event)
        size, height = self._measure(target)
        self._expanded += size
        if self._expanded > MAX_ALIAS_NODES:
            raise self._error(f"aliases stand for more than the limit of {MAX_ALIAS_NODES:,} values", event)
        if depth + height > MAX_DEPTH:
            raise self._error(TOO_DEEP, event)
        return Node(
            "alias", target.value, event.start_mark.index, event.end_mark.index, "", event.anchor, (), (), target
        )

    def _measure(self, node: Node) -> tuple[int, int]:
        """How many values a node stands for, a long text counting as several, and how deep they nest."""
        node = node.target or node
        if node.kind == "scalar":
            return 1 + (node.end - node.start) // _CHARACTERS_PER_VALUE, 0
        if node not in self._sizes:
            parts = [self._measure(child) for child in (*node.keys, *node.items)]
            self._sizes[node] = 1 + sum(size for size, _ in parts), 1 + max((height for _, height in parts), default=0)
        return self._sizes[node]

    def _error(self, message: str, event: Any, hint: str | None = None) -> GxsmithError:
        return GxsmithError(message, self._locate(event.start_mark.index), hint)
