"""Merge two versions of a list of tags, creators or DOIs, member by member."""

from collections.abc import Hashable
from typing import Any

from gxsmith.workflow.state import ABSENT

__all__ = ["merge_members"]


def merge_members(base: Any, ours: Any, theirs: Any) -> list[Any] | None:
    """The list with both sides' changes, or None for a conflict.

    >>> merge_members(["a", "b"], ["a", "b", "c"], ["d", "b"])
    ['d', 'b', 'c']

    It is a conflict if both change or replace one member, or if a side puts the old ones in another order.

    >>> merge_members(["a"], ["b"], ["c"]), merge_members(["a", "b"], ["b", "a"], ["a", "b", "c"])
    (None, None)
    """
    was, mine, yours = (_by_identity(version) for version in (base, ours, theirs))
    if was is None or mine is None or yours is None or _is_reordered(was, mine) or _is_reordered(was, yours):
        return None
    if was.keys() - mine.keys() - yours.keys() and (mine.keys() - was.keys() or yours.keys() - was.keys()):
        return None  # both lack a member, and at least one has put another in its place
    merged = {}
    for key in _order(list(mine), list(yours)):
        old, one, other = (version.get(key, ABSENT) for version in (was, mine, yours))
        if one != other and old not in (one, other):
            return None
        merged[key] = other if one == old else one
    members = [member for member in merged.values() if member is not ABSENT]
    return None if _has_one_person_twice(members) else members


def _by_identity(members: Any) -> dict[Hashable, Any] | None:
    """A list's members, with a creator under its name. None if it is no list, or has a member twice."""
    if not isinstance(members, list):
        return {} if members is ABSENT else None
    found: dict[Hashable, Any] = {}
    for member in members:
        name = member.get("name") if isinstance(member, dict) else None
        found[repr(name or member)] = member
    return found if len(found) == len(members) else None


def _is_reordered(was: dict[Hashable, Any], now: dict[Hashable, Any]) -> bool:
    return [key for key in was if key in now] != [key for key in now if key in was]


def _order(ours: list[Hashable], theirs: list[Hashable]) -> list[Hashable]:
    """Our members, with each of the others before the next one that both have."""
    known = set(ours)
    before: dict[Hashable, list[Hashable]] = {}
    waiting: list[Hashable] = []
    for key in theirs:
        if key in known:
            before[key], waiting = waiting, []
        else:
            waiting.append(key)
    return [key for own in ours for key in (*before.get(own, ()), own)] + waiting


def _has_one_person_twice(members: list[Any]) -> bool:
    """Whether two creators share an ORCID, as when each side has added the same person in its own spelling."""
    identifiers = [str(one["identifier"]) for one in members if isinstance(one, dict) and one.get("identifier")]
    return len({identifier.rstrip("/").rpartition("/")[2] for identifier in identifiers}) < len(identifiers)
