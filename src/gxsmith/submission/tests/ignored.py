"""The part of the parser that finds checks which Planemo never runs, and reads what their author meant.

It works on YAML's nodes, because the plain values have lost every repeated key. What could be read in two ways is left
out. Ask for the result as ``TestFile.ignored``.
"""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from gxsmith.document import Document, Place
from gxsmith.document.yaml.nodes import Node
from gxsmith.document.yaml.text import YamlDocument
from gxsmith.patterns import lazy_regex
from gxsmith.submission.tests.assertion_nodes import Pair, ParsedAssertion, is_like_asserts, pairs_of, parse_assertions
from gxsmith.submission.tests.terms import ASSERTIONS, ELEMENT_KEYS, EXPECTED_FILE_KEYS

__all__ = ["IgnoredChecks", "containing", "find_ignored"]

_LIKE_ELEMENT_TESTS = lazy_regex(r"elements?[-_ ]?tests?", re.IGNORECASE)  # element_test, elements-tests
_ALSO_OF_COMPARISONS = ("delta", "eps", "path")
"""Arguments of assertions that have a meaning of their own on an output that is compared with a file."""


class IgnoredChecks(Struct, eq=False):
    """Entries of one output or element that take effect only once they are written properly under ``key``."""

    expectation: Node
    """The mapping of the output or element."""
    entries: list[Pair]
    key: str
    """``asserts`` or ``element_tests``."""
    assertions: list[ParsedAssertion]
    """What the entries mean. Empty when there is one entry, and only its key is misspelt."""
    hidden_by: Node | None = None
    """The outermost misspelt ``element_tests`` that these entries are in, or are."""


def find_ignored(document: Document) -> list[IgnoredChecks]:
    """The ignored checks of all outputs and elements in a YAML test file."""
    if not isinstance(document, YamlDocument):
        return []
    found: list[IgnoredChecks] = []
    for case in document.root.items:
        for output in _values(_by_key(case).get("outputs")):
            found += _in_expectation(output, None)
    return found


def containing(place: Place, groups: list[IgnoredChecks]) -> list[IgnoredChecks]:
    """The groups that the value at a place is part of. For a misspelt ``element_tests``, all groups in it."""
    if not isinstance(place.document, YamlDocument):
        return []
    way = list(place.document.entries_along(place.route))
    return [group for group in groups if way and _is_on(way, group)]


def _is_on(way: list[Pair], group: IgnoredChecks) -> bool:
    """Whether the entries on the way to a value include one of a group's. An alias shares only the value."""
    last_key, _ = way[-1]
    if last_key is group.hidden_by:
        return True
    nodes = {node for entry in way for node in entry}
    return group.key == "asserts" and any(key in nodes or value in nodes for key, value in group.entries)


def _by_key(mapping: Node) -> dict[Any, Node]:
    """The values that YAML keeps: of a repeated key, the last."""
    return {key.value: value for key, value in pairs_of(mapping)}


def _values(mapping: Node | None) -> list[Node]:
    return list(_by_key(mapping).values()) if mapping else []


def _in_expectation(node: Node, hidden_by: Node | None) -> Iterator[IgnoredChecks]:
    """The ignored checks of one output or element, and of the elements in it."""
    values = _by_key(node)
    elements = next((values[key] for key in ELEMENT_KEYS if key in values), None)
    if elements is None and (misspelt := next(filter(_is_misspelt_element_tests, pairs_of(node)), None)):
        key, elements = misspelt
        hidden_by = hidden_by or key
        yield IgnoredChecks(node, [misspelt], ELEMENT_KEYS[0], [], hidden_by)
    if elements is not None:
        for element in _values(elements):
            yield from _in_expectation(element, hidden_by)
        return
    if "class" in values and values["class"].value == "Collection":
        return
    entries = _assertion_entries(node)
    assertions = parse_assertions(entries)
    if not assertions:
        return
    if len(entries) > 1 or not _already_reads_as(entries[0], assertions):
        yield IgnoredChecks(node, entries, "asserts", assertions, hidden_by)
    elif entries[0][0].value != "asserts":
        yield IgnoredChecks(node, entries, "asserts", [], hidden_by)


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
