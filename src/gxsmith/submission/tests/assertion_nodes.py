"""Read assertions from YAML's nodes as their author meant them, despite repeated keys, typos and wrong indentation."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from gxsmith.document.yaml.nodes import Node
from gxsmith.patterns import lazy_regex
from gxsmith.submission.tests.terms import ASSERTIONS, NESTING_KEYS

__all__ = ["Pair", "ParsedAssertion", "is_like_asserts", "pairs_of", "parse_assertions"]

Pair = tuple[Node, Node]
"""An entry of a mapping: its key and its value."""

_LIKE_ASSERTS = lazy_regex(r"as{1,3}e?r{0,2}t(?:ion)?s?", re.IGNORECASE)  # asserts, assert, aserts, Assertions
_CORRECTED_PREFIXES = ("has", "not")
"""Only a key that starts like this is taken for a mistyped assertion, as ``has_txt`` is."""
_NO_VALUE = Node("scalar", None, 0, 0)


class ParsedAssertion(Struct):
    """One assertion. ``opening`` is the entry that names it, and each argument has the entry that gives its value."""

    name: str
    opening: Pair
    arguments: dict[str, Pair]

    @property
    def has_that(self) -> bool:
        """Whether it is written as ``that: NAME``."""
        return bool(self.opening[0].value == "that")

    @property
    def value(self) -> dict[str, Any]:
        """The plain value that it has as an item of the list form."""
        arguments = {name: node.value for name, (_, node) in self.arguments.items()}
        return {"that": self.name, **arguments} if self.has_that else {self.name: arguments}


class _Written(Struct):
    """An assertion's name with all the arguments that follow it. If one of them repeats, it is several assertions."""

    name: str
    opening: Pair
    arguments: list[tuple[str, Pair]] = []


class _Ambiguous(Exception):
    """The entries can be read in more than one way, or in none."""


def pairs_of(mapping: Node) -> list[Pair]:
    """All entries as they are written, with repeated keys. Empty for any other node."""
    return list(zip(mapping.keys, mapping.items, strict=False))


def is_like_asserts(key: Node) -> bool:
    """Whether a key is ``asserts``, or a misspelling of it."""
    return bool(_LIKE_ASSERTS.fullmatch(str(key.value)))


def parse_assertions(entries: list[Pair]) -> list[ParsedAssertion]:
    """The assertions that some entries of an output stand for. Empty if any part of them is not clear."""
    try:
        return [assertion for written in _group(_flatten(entries)) for assertion in _split_repeats(written)]
    except _Ambiguous:
        return []


def _flatten(entries: list[Pair]) -> Iterator[Pair | None]:
    """The entries of all assertions in a row. None is the border of a list item, which no argument crosses."""
    for key, value in entries:
        if not is_like_asserts(key):
            yield key, value
        elif value.value is not None:
            items = value.items if value.kind == "sequence" else [value]
            for item in items:
                yield from (None, *_with_name_first(item), None)


def _with_name_first(item: Node) -> list[Pair]:
    """An item's entries, with ``that`` moved before its arguments."""
    if item.kind != "mapping":
        raise _Ambiguous
    entries = pairs_of(item)
    keys = [key.value for key, _ in entries]
    if keys.count("that") == 1 and keys[0] not in ASSERTIONS:
        entries.insert(0, entries.pop(keys.index("that")))
    return entries


def _group(entries: Iterable[Pair | None]) -> list[_Written]:
    """Give each name the arguments that follow it, whatever their indentation."""
    found: list[_Written] = []
    takes_arguments = False
    for entry in entries:
        if entry is None:
            takes_arguments = False
            continue
        key, value = entry
        if name := _assertion_name(value.value if key.value == "that" else key.value):
            found += _open(name, entry)
            takes_arguments = True
        elif takes_arguments and key.value != "that":
            found[-1].arguments.append((_argument_name(found[-1].name, entry), entry))
        else:
            raise _Ambiguous
    return found


def _open(name: str, entry: Pair) -> list[_Written]:
    """The assertion that an entry names, and any others that were indented into it by mistake."""
    key, value = entry
    if key.value == "that" or value.value is None:
        return [_Written(name, entry)]
    if value.kind == "mapping":
        own, *others = _group([(key, _NO_VALUE), *pairs_of(value)])
        return [_Written(name, entry, own.arguments), *others]
    return [_Written(name, entry, [(_main_argument(name, value), entry)])]


def _assertion_name(written: Any) -> str | None:
    """The name itself, or the only one that is a single typo away."""
    if not isinstance(written, str):
        return None
    if written in ASSERTIONS:
        return written
    if not written.startswith(_CORRECTED_PREFIXES):
        return None
    from rapidfuzz.distance import OSA

    near = [name for name in ASSERTIONS if OSA.distance(written, name) == 1]
    return near[0] if len(near) == 1 else None


def _main_argument(name: str, value: Node) -> str:
    """The argument that a bare value stands for: ``n`` in ``has_n_lines: 12``."""
    signature = ASSERTIONS[name]
    if value.kind != "scalar" or len(signature.required) > 1 or not signature.arguments:
        raise _Ambiguous
    return signature.arguments[0]


def _argument_name(assertion: str, entry: Pair) -> str:
    """The argument that an entry gives. People write ``value`` for the main one."""
    known, key = ASSERTIONS[assertion].arguments, entry[0].value
    if key in known or (key in NESTING_KEYS and "children" in known):
        return str(key)
    if key == "value":
        return _main_argument(assertion, entry[1])
    raise _Ambiguous


def _split_repeats(written: _Written) -> list[ParsedAssertion]:
    """Start another assertion at each repeated argument.

    The last one keeps all the arguments that YAML gave it, because it is the one that has been running. An earlier one
    that lacks a required argument takes it from the one before it or, being the first, from the last.

    An optional argument that an earlier one lacks may be meant for it too. A ``negate`` must be written for each.
    """
    written_keys = [key.value for _, (key, _) in written.arguments]
    if any(name != key.value and name in written_keys for name, (key, _) in written.arguments):
        raise _Ambiguous  # "value" beside the argument that it would stand for
    groups: list[dict[str, Pair]] = [{}]
    for name, entry in written.arguments:
        if name in groups[-1]:
            groups.append({})
        groups[-1][name] = entry
    if len({"negate" in group for group in groups}) > 1:
        raise _Ambiguous
    groups[-1] = dict(written.arguments)
    signature = ASSERTIONS[written.name]
    for index, group in enumerate(groups):
        for name in signature.required:
            group.setdefault(name, groups[index - 1].get(name, (_NO_VALUE, _NO_VALUE)))
        lacks_value = any(value.value is None for _, value in group.values())
        if lacks_value or (signature.arguments and not group) or group.keys() != groups[-1].keys():
            raise _Ambiguous
    return [ParsedAssertion(written.name, written.opening, group) for group in groups]
