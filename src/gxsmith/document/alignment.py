"""Work out which entries of a changed mapping or list are the old ones, whatever the syntax."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from os.path import commonprefix
from typing import Any

from msgspec import Struct

from gxsmith.document.values import fingerprint, same

__all__ = ["NO_KEY", "AlignedEntry", "Gap", "Lineage", "changed_parts", "gaps", "may_differ"]

NO_KEY = object()
_CONTAINERS = frozenset((dict, list))
_MOST_RIVALS = 20
"""How many items in a row a changed one is compared with."""


class AlignedEntry(Struct):
    """An entry of the new collection. ``old`` is its position in the old one, or None when it is new."""

    old: int | None
    key: Any
    value: Any


class Gap(Struct):
    """The entries removed and added before the old entry ``kept``, or at the end when that is None."""

    removed: range
    added: list[AlignedEntry]
    kept: AlignedEntry | None


class Lineage:
    """Remembers what each container of a working copy was copied from, and which of its keys were renamed."""

    def __init__(self) -> None:
        self._origins: dict[int, tuple[Any, Any]] = {}  # the copy is held too, so that its id stays its own
        self._renames: dict[int, tuple[Any, dict[Any, Any]]] = {}

    def copy(self, value: Any) -> Any:
        """A deep copy, in which what an alias stands for is a value of its own."""
        if type(value) not in _CONTAINERS:
            return value
        twin = value.copy()
        for key, item in value.items() if type(value) is dict else enumerate(value):
            if type(item) in _CONTAINERS:
                twin[key] = self.copy(item)
        self._origins[id(twin)] = (twin, value)
        return twin

    def rekey(self, mapping: dict[Any, Any], names: Mapping[Any, Any]) -> None:
        """Rename keys in place."""
        renamed = {names.get(key, key): value for key, value in mapping.items()}
        if len(renamed) != len(mapping):
            raise ValueError(f"renaming {dict(names)} would merge two keys")
        earlier = self._renames.setdefault(id(mapping), (mapping, {}))[1]
        earlier.update({new: earlier.pop(old, old) for old, new in names.items()})
        mapping.clear()
        mapping.update(renamed)

    def keeps_keys(self, old_keys: list[Any], new: dict[Any, Any]) -> bool:
        """Whether a mapping has its old keys, in their order. Then only values can have changed."""
        return old_keys == list(new) and id(new) not in self._renames

    def mapping_entries(self, old_keys: Sequence[Any], new: dict[Any, Any]) -> list[AlignedEntry]:
        """Old entries in the file's order, each followed by the new keys that follow it in ``new``.

        Every spelling of a repeated key survives or goes with that key.
        """
        origins = self._renames.get(id(new), (None, {}))[1]
        last = {key: index for index, key in enumerate(old_keys)}
        now = {key: key for key in new if key in last and key not in origins}
        now |= {old: key for key, old in origins.items() if key in new and old in last}
        kept = {key: last[old] for old, key in now.items()}
        following: dict[int, list[AlignedEntry]] = {}
        anchor = -1
        for key, value in new.items():
            if key in kept:
                anchor = kept[key]
            else:
                following.setdefault(anchor, []).append(AlignedEntry(None, key, value))
        entries = following.get(-1, [])
        for index, key in enumerate(old_keys):
            if key in now:
                entries.append(AlignedEntry(index, now[key], new[now[key]]))
                entries += following.get(index, ())
        return entries

    def list_entries(self, old: list[Any], new: list[Any]) -> list[AlignedEntry]:
        """Pair a list's items with the old ones that they are copies of or equal to, and the rest by likeness."""
        from difflib import SequenceMatcher

        copied_ids = {id(item) for item in new if id(item) in self._origins}
        copied_ids = {id(self._origins[twin][1]) for twin in copied_ids} & set(map(id, old))
        before = [id(item) if id(item) in copied_ids else fingerprint(item) for item in old]
        after = [self._identity(item, copied_ids) for item in new]
        entries = [AlignedEntry(None, NO_KEY, item) for item in new]
        own_list = id(new) in self._origins
        for _, old_start, old_end, start, end in SequenceMatcher(None, before, after).get_opcodes():
            for index, position in _alike(old, range(old_start, old_end), new, range(start, end)):
                is_other_mapping = own_list and isinstance(new[position], dict) and isinstance(old[index], dict)
                if before[index] == after[position] or not is_other_mapping:
                    entries[position].old = index
        return entries

    def _identity(self, item: Any, copied_ids: set[int]) -> Hashable:
        origin = self._origins.get(id(item))
        return id(origin[1]) if origin and id(origin[1]) in copied_ids else fingerprint(item)


def _alike(one: list[Any], places: range, other: list[Any], other_places: range) -> list[tuple[int, int]]:
    """Pair two runs of items in their order. The longer run skips the items that share the fewest values."""
    if len(places) == len(other_places):
        return list(zip(places, other_places, strict=True))
    if len(places) > len(other_places):
        return [(place, twin) for twin, place in _alike(other, other_places, one, places)]
    pairs, first = [], other_places.start
    for place in places:
        values = set(_leaves(one[place]))
        rivals = range(first, other_places.stop - (places[-1] - place))[:_MOST_RIVALS]
        shared = [len(values.intersection(_leaves(other[rival]))) for rival in rivals]
        twin = rivals[shared.index(max(shared))]
        pairs.append((place, twin))
        first = twin + 1
    return pairs


def _leaves(value: Any, key: Any = None) -> Iterator[tuple[Any, Any]]:
    """Each plain value inside this one, with the nearest key."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _leaves(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, key)
    else:
        yield key, value


def may_differ(old: Any, new: Any) -> bool:
    """Whether a value needs a patch. A container that holds a NaN may be looked into for nothing."""
    if old is new:
        return False
    if type(old) not in _CONTAINERS:
        return not same(old, new)
    return bool(old != new) or (fingerprint(old) != fingerprint(new) and not same(old, new))


def gaps(entries: list[AlignedEntry], count: int) -> Iterator[Gap]:
    """The entries grouped by the old ones that stay. ``count`` is the number of old entries."""
    position = 0
    added: list[AlignedEntry] = []
    for entry in entries:
        if entry.old is None:
            added.append(entry)
        else:
            yield Gap(range(position, entry.old), added, entry)
            position, added = entry.old + 1, []
    yield Gap(range(position, count), added, None)


def changed_parts(old: str, new: str) -> Iterator[tuple[int, int, str]]:
    """The spans of ``old`` that differ, line by line where the lines pair up, each with its replacement."""
    old_lines, new_lines = old.split("\n"), new.split("\n")
    if len(old_lines) != len(new_lines):
        old_lines, new_lines = [old], [new]
    offset = 0
    for before, after in zip(old_lines, new_lines, strict=True):
        if before != after:
            head = len(commonprefix([before, after]))  # noqa: RUF071 (these are texts, not paths)
            tail = len(commonprefix([before[head:][::-1], after[head:][::-1]]))  # noqa: RUF071
            yield offset + head, offset + len(before) - tail, after[head : len(after) - tail]
        offset += len(before) + 1
