"""The part of the parser that finds checks which Planemo never runs, and reads what their author meant.

It works on YAML's nodes, because the plain values have lost every repeated key. What could be read in two ways is left
out. Ask for the result as ``TestFile.ignored``.
"""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from gxsmith.document import Document, Route
from gxsmith.document.yaml.nodes import Node, YamlReader
from gxsmith.submission.tests.assertion_nodes import Pair, ParsedAssertion, is_like_asserts, pairs_of, parse_assertions
from gxsmith.submission.tests.terms import ASSERTIONS, ELEMENT_KEYS, EXPECTED_FILE_KEYS

__all__ = ["IgnoredChecks", "containing", "find_ignored"]

_LIKE_ELEMENT_TESTS = re.compile(r"elements?[-_ ]?tests?", re.IGNORECASE)  # element_test, elements-tests
_ALSO_OF_COMPARISONS = ("delta", "eps", "path")
"""Arguments of assertions that have a meaning of their own on an output that is compared with a file."""


class IgnoredChecks(Struct, eq=False):
    """Entries of one output or element that take effect only once they are written properly under ``key``."""

    root: Node
    expectation: Node
    """The mapping of the output or element."""
    entries: list[Pair]
    key: str
    """``asserts`` or ``element_tests``."""
    assertions: list[ParsedAssertion]
    """What the entries mean. Empty when there is one entry, and only its key is misspelt."""
    hidden_by: Node | None = None
    """The outermost misspelt ``element_tests`` that these entries are in, or are."""
    lines: set[int] = set()


def find_ignored(document: Document) -> list[IgnoredChecks]:
    """The ignored checks of all outputs and elements in a YAML test file."""
    if document.name.lower().endswith(".json"):
        return []
    root = YamlReader(document.body, document.location_of).read()
    found: list[IgnoredChecks] = []
    for case in root.items:
        for output in _values(_by_key(case).get("outputs")):
            found += _in_expectation(root, output, None)
    for group in found:  # BRIDGE
        for key, value in [(group.hidden_by, group.hidden_by)] if group.hidden_by else group.entries:  # BRIDGE
            first, last = (document.location_of(at).line or 1 for at in (key.start, value.end))  # BRIDGE
            group.lines.update(range(first, last + 1))  # BRIDGE
    return found


def containing(route: Route, groups: list[IgnoredChecks]) -> list[IgnoredChecks]:
    """The groups that the value at a route is part of. For a misspelt ``element_tests``, all groups in it."""
    keys = list(_keys_along(groups[0].root, route)) if groups else []
    return [group for group in groups if keys and _contains(group, keys)]


def _contains(group: IgnoredChecks, keys: list[Node]) -> bool:
    if keys[-1] is group.hidden_by:
        return True
    return group.key == "asserts" and any(key in keys for key, _ in group.entries)


def _keys_along(node: Node, route: Route) -> Iterator[Node]:
    """The key of each entry on the way down a route, which may lead through aliases."""
    for part in route:
        if node.kind == "sequence":
            entries = {index: (item, item) for index, item in enumerate(node.items)}
        else:
            entries = {key.value: (key, value) for key, value in pairs_of(node)}
        if part not in entries:
            return
        key, value = entries[part]
        yield key
        node = value.target or value


def _by_key(mapping: Node) -> dict[Any, Node]:
    """The values that YAML keeps: of a repeated key, the last."""
    return {key.value: value for key, value in pairs_of(mapping)}


def _values(mapping: Node | None) -> list[Node]:
    return list(_by_key(mapping).values()) if mapping else []


def _in_expectation(root: Node, node: Node, hidden_by: Node | None) -> Iterator[IgnoredChecks]:
    """The ignored checks of one output or element, and of the elements in it."""
    values = _by_key(node)
    elements = next((values[key] for key in ELEMENT_KEYS if key in values), None)
    if elements is None and (misspelt := next(filter(_is_misspelt_element_tests, pairs_of(node)), None)):
        key, elements = misspelt
        hidden_by = hidden_by or key
        yield IgnoredChecks(root, node, [misspelt], ELEMENT_KEYS[0], [], hidden_by)
    if elements is not None:
        for element in _values(elements):
            yield from _in_expectation(root, element, hidden_by)
        return
    if "class" in values and values["class"].value == "Collection":
        return
    entries = _assertion_entries(node)
    assertions = parse_assertions(entries)
    if not assertions:
        return
    if len(entries) > 1 or not _already_reads_as(entries[0], assertions):
        yield IgnoredChecks(root, node, entries, "asserts", assertions, hidden_by)
    elif entries[0][0].value != "asserts":
        yield IgnoredChecks(root, node, entries, "asserts", [], hidden_by)


def _is_misspelt_element_tests(entry: Pair) -> bool:
    key, value = entry
    if not _LIKE_ELEMENT_TESTS.fullmatch(str(key.value)) or not value.keys:
        return False
    return all(_is_element(inner) for inner in pairs_of(value))


def _is_element(entry: Pair) -> bool:
    key, value = entry
    return key.value not in ASSERTIONS and key.value != "asserts" and value.kind == "mapping"


def _assertion_entries(expectation: Node) -> list[Pair]:
    """``asserts`` in any spelling, assertions outside it, and the arguments that slipped out of those."""
    has_comparison = bool(expectation.keys) and any(key in expectation.value for key in EXPECTED_FILE_KEYS)
    entries: list[Pair] = []
    open_arguments: tuple[str, ...] = ()
    for key, value in pairs_of(expectation):
        name = key.value
        if name in open_arguments and not (has_comparison and name in _ALSO_OF_COMPARISONS):
            entries.append((key, value))
            continue
        open_arguments = ASSERTIONS[name].arguments if name in ASSERTIONS and value.kind == "scalar" else ()
        if name in ASSERTIONS or is_like_asserts(key):
            entries.append((key, value))
    return entries


def _already_reads_as(entry: Pair, assertions: list[ParsedAssertion]) -> bool:
    """Whether an entry's value, as YAML reads it, is exactly these assertions."""
    key, node = entry
    items = node.value
    if isinstance(items, dict):
        items = [{name: arguments} for name, arguments in items.items()]
    return is_like_asserts(key) and items == [assertion.value for assertion in assertions]
