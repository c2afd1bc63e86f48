"""Read what the author assertions by assertions that Planemo never runs. What allows two readings is left alone.

This works on YAML's nodes, because the plain values have lost every repeated key.
"""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.document import Document, Place
from gxsmith.document.yaml.nodes import Node, YamlReader
from gxsmith.submission.tests.terms import ASSERTIONS, ELEMENT_KEYS, NESTING_KEYS

__all__ = ["IgnoredChecks", "Pair", "ParsedAssertion", "containing", "find_ignored"]

_LIKE_ASSERTS = re.compile(r"as{1,3}e?r{0,2}t(?:ion)?s?", re.IGNORECASE)
_LIKE_ELEMENTS = re.compile(r"elements?[-_ ]?tests?", re.IGNORECASE)
_EMPTY = Node("scalar", None, 0, 0)

Pair = tuple[Node, Node]
"""A key and its value."""


class ParsedAssertion(Struct):
    """One assertion. ``opening`` is the entry that names it, and each argument has the entry that gives its value."""

    name: str
    opening: Pair
    arguments: dict[str, Pair]

    @property
    def has_that(self) -> bool:
        """Whether it is spelt ``that: NAME``."""
        return bool(self.opening[0].value == "that")

    @property
    def value(self) -> dict[str, Any]:
        """What it reads as, when it is an item of the list form."""
        arguments = {name: node.value for name, (_, node) in self.arguments.items()}
        return {"that": self.name, **arguments} if self.has_that else {self.name: arguments}


class IgnoredChecks(Struct):
    """Entries of one output or element that belong under ``key``. With no assertions, only the key is wrong."""

    holder: Node
    entries: list[Pair]
    key: str
    assertions: list[ParsedAssertion]
    lines: set[int]
    """Where validation's findings about these entries are."""
    root: Node | None = None


class _Unclear(Exception):
    pass


def find_ignored(document: Document, outputs: list[Place]) -> list[IgnoredChecks]:
    """The ignored checks of these outputs and their elements."""
    if document.name.lower().endswith(".json"):
        return []
    root = YamlReader(document.body, document.location_of).read()
    nodes = [output for case in root.items for output in _values(_live(case).get("outputs"))]
    return [replace(found, root=root) for node in nodes for found in _in_expectation(node, document)]


def containing(place: Place, ignored: list[IgnoredChecks]) -> list[IgnoredChecks]:
    """The groups that hold the value at a place."""
    return [group for group in ignored if place.location.line in group.lines]


def _pairs(node: Node) -> list[Pair]:
    return list(zip(node.keys, node.items, strict=False))


def _live(node: Node) -> dict[Any, Node]:
    return {key.value: value for key, value in _pairs(node)}


def _values(node: Node | None) -> list[Node]:
    return list(_live(node).values()) if node else []


def _in_expectation(node: Node, document: Document) -> Iterator[IgnoredChecks]:
    def lines(entries: list[Pair]) -> set[int]:
        ends = ([document.location_of(at).line or 1 for at in (key.start, value.end)] for key, value in entries)
        return {line for first, last in ends for line in range(first, last + 1)}

    live = _live(node)
    if holders := [live[key] for key in ELEMENT_KEYS if key in live]:
        yield from (found for element in _values(holders[0]) for found in _in_expectation(element, document))
        return
    for key, value in _pairs(node):
        if _LIKE_ELEMENTS.fullmatch(str(key.value)) and value.keys and all(map(_is_element, _pairs(value))):
            yield IgnoredChecks(node, [(key, value)], ELEMENT_KEYS[0], [], lines([(key, key)]))
            inner = (found for element in _values(value) for found in _in_expectation(element, document))
            yield from (replace(found, lines=lines([(key, key)])) for found in inner)  # validation stops at that key
            return
    if live.get("class") and live["class"].value == "Collection":
        return
    entries = _check_entries(node)
    try:
        assertions = [one for written in _assertions(_flattened(entries)) for one in _separated(*written)]
    except _Unclear:
        return
    is_sound = len(entries) == 1 and _says(entries[0], assertions)
    if assertions and not (is_sound and entries[0][0].value == "asserts"):
        yield IgnoredChecks(node, entries, "asserts", [] if is_sound else assertions, lines(entries))


def _is_element(pair: Pair) -> bool:
    return pair[0].value not in ASSERTIONS and pair[0].value != "asserts" and pair[1].kind == "mapping"


def _is_container(key: Node) -> bool:
    return bool(_LIKE_ASSERTS.fullmatch(str(key.value)))


def _check_entries(node: Node) -> list[Pair]:
    """``asserts`` in any spelling, assertions outside it, and the arguments that slipped out of those."""
    entries: list[Pair] = []
    arguments: tuple[str, ...] = ()
    compares = any(key in node.value for key in ("file", "path", "location")) if node.keys else False
    for key, value in _pairs(node):
        if key.value in arguments and not (compares and key.value in ("delta", "eps", "path")):
            entries.append((key, value))
            continue
        arguments = ASSERTIONS[key.value].arguments if key.value in ASSERTIONS and value.kind == "scalar" else ()
        if key.value in ASSERTIONS or _is_container(key):
            entries.append((key, value))
    return entries


def _flattened(entries: list[Pair]) -> Iterator[Pair | None]:
    """The entries of all assertions in a row. None is a border that no argument crosses."""
    for key, value in entries:
        if not _is_container(key):
            yield key, value
        elif value.value is not None:
            for item in value.items if value.kind == "sequence" else [value]:
                if item.kind != "mapping":
                    raise _Unclear
                pairs = _pairs(item)
                if sum(inner.value == "that" for inner, _ in pairs) == 1 and pairs[0][0].value not in ASSERTIONS:
                    pairs.sort(key=lambda pair: pair[0].value != "that")
                yield from (None, *pairs, None)


def _assertions(entries: Iterator[Pair | None]) -> list[tuple[str, Pair, list[tuple[str, Pair]]]]:
    """Each name, with its entry and the arguments that follow it, whatever their indentation."""
    found: list[tuple[str, Pair, list[tuple[str, Pair]]]] = []
    is_open = False
    for entry in entries:
        name = entry and _assertion_name(entry[1].value if entry[0].value == "that" else entry[0].value)
        if entry is None:
            is_open = False
        elif name:
            is_open, value = True, entry[1]
            if entry[0].value == "that" or value.value is None:
                found.append((name, entry, []))
            elif value.kind == "mapping":
                (_, _, arguments), *more = _assertions(iter([(entry[0], _EMPTY), *_pairs(value)]))
                found += [(name, entry, arguments), *more]
            else:
                found.append((name, entry, [(_main_argument(name, value), entry)]))
        elif is_open and entry[0].value != "that":
            found[-1][2].append((_argument(found[-1][0], entry), entry))
        else:
            raise _Unclear
    return found


def _assertion_name(written: Any) -> str | None:
    """The name itself, or the only one that is a single slip of the finger away."""
    if not isinstance(written, str) or written in ASSERTIONS or not written.startswith(("has", "not")):
        return written if isinstance(written, str) and written in ASSERTIONS else None
    from rapidfuzz.distance import OSA

    near = [name for name in ASSERTIONS if OSA.distance(written, name) == 1]
    return near[0] if len(near) == 1 else None


def _main_argument(name: str, value: Node) -> str:
    """The argument that ``has_n_lines: 12`` means."""
    signature = ASSERTIONS[name]
    if value.kind != "scalar" or len(signature.required) > 1 or not signature.arguments:
        raise _Unclear
    return signature.arguments[0]


def _argument(name: str, entry: Pair) -> str:
    known, key = ASSERTIONS[name].arguments, entry[0].value
    if key in known or (key in NESTING_KEYS and "children" in known):
        return str(key)
    if key == "value":
        return _main_argument(name, entry[1])
    raise _Unclear


def _separated(name: str, opening: Pair, arguments: list[tuple[str, Pair]]) -> list[ParsedAssertion]:
    """A repeated argument starts another assertion. The last one keeps all that it had, as it is the one that ran."""
    if any(key != pair[0].value and key in (other[0].value for _, other in arguments) for key, pair in arguments):
        raise _Unclear
    groups: list[dict[str, Pair]] = [{}]
    for key, pair in arguments:
        if key in groups[-1]:
            groups.append({})
        groups[-1][key] = pair
    groups[-1] = dict(arguments)
    signature = ASSERTIONS[name]
    for index, group in enumerate(groups):
        for key in signature.required:
            group.setdefault(key, (groups[index - 1] if index else groups[-1]).get(key, (_EMPTY, _EMPTY)))
        if any(value.value is None for _, value in group.values()) or (signature.arguments and not group):
            raise _Unclear
    return [ParsedAssertion(name, opening, group) for group in groups]


def _says(entry: Pair, assertions: list[ParsedAssertion]) -> bool:
    """Whether an entry's value already reads as these assertions."""
    value = entry[1].value
    items = [{name: arguments} for name, arguments in value.items()] if isinstance(value, dict) else value
    return _is_container(entry[0]) and items == [one.value for one in assertions]
