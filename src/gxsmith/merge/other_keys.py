"""Bring in their side's changes to keys that no view reads, such as a report's title or a project's own notes."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from gxsmith.diff import Comparison
from gxsmith.document import Place, Route
from gxsmith.errors import quoted
from gxsmith.workflow import Step
from gxsmith.workflow.format2.keys import NUMBER_KEYS, STEP_KEYS, WORKFLOW_KEYS
from gxsmith.workflow.state import ABSENT

__all__ = ["OtherKey", "other_keys", "take_other_keys"]

_NATIVE_WORKFLOW_KEYS = ("a_galaxy_workflow", "version", "source_metadata", "subworkflows")
_NATIVE_STEP_KEYS = (
    *("inputs", "outputs", "input_connections", "workflow_outputs"),
    *("subworkflow", "content_source", "tool_representation"),
)
_READ_IN_WORKFLOW = frozenset((*WORKFLOW_KEYS, *_NATIVE_WORKFLOW_KEYS, "$graph"))
_READ_IN_STEP = frozenset((*STEP_KEYS, *NUMBER_KEYS, *_NATIVE_STEP_KEYS))
"""The keys that a merge by meaning covers, or that Galaxy keeps for itself."""


class OtherKey(Struct, frozen=True):
    """A key that their side has changed. ``route`` starts at the base's ``step``, or else at the top of the file."""

    step: Step | None
    route: Route
    old: Any
    new: Any

    def told(self, value: Any) -> str:
        """The key with one side's value, in words."""
        subject = self.step.full_title if self.step else "workflow"
        change = "removed" if value is ABSENT else f"set to {quoted(value)}"
        return f"{subject}: {quoted('.'.join(map(str, self.route)))} {change}"


def other_keys(theirs: Comparison) -> list[OtherKey]:
    """The changes from the base to their side in keys that no view reads. A conversion drops none on purpose."""
    if theirs.old.format != theirs.new.format:
        return []
    old, new = theirs.old.at(), theirs.new.at()
    found = [*_changed(None, (), old, new, _READ_IN_WORKFLOW)]
    found += _changed(None, ("report",), old / "report", new / "report", frozenset(["markdown"]))
    for now, was in theirs.pairs.items():
        found += _changed(was, (), was.at(), now.at(), _READ_IN_STEP)
    return found


def _changed(step: Step | None, route: Route, old: Place, new: Place, read: frozenset[str]) -> Iterator[OtherKey]:
    was, now = (place.value if isinstance(place.value, dict) else {} for place in (old, new))
    for key in {**was, **now}:
        if key not in read and not str(key).startswith("_plan_") and was.get(key, ABSENT) != now.get(key, ABSENT):
            yield OtherKey(step, (*route, key), was.get(key, ABSENT), now.get(key, ABSENT))


def take_other_keys(
    keys: list[OtherKey], ours: Comparison, *, prefer_theirs: bool
) -> tuple[str, list[str], list[tuple[str, str]]]:
    """The merged text, what came in, and each clash. ``ours`` leads from the base to the file as merged so far."""
    document = ours.new.document
    copy = document.edit()
    successors = {was: now for now, was in ours.pairs.items()}
    changes, clashes = [], []
    for key in keys:
        part = successors.get(key.step) if key.step else ours.new
        place = part.at().join(*key.route[:-1]) if part and ours.new.format == ours.old.format else None
        if place is None or place.document is not document or not isinstance(place.value, dict):
            clashes += [] if key.new is ABSENT else [("the merged file has no place for it", key.told(key.new))]
            continue
        own = place.value.get(key.route[-1], ABSENT)
        if own == key.new:
            continue
        if own != key.old:
            clashes.append((key.told(own), key.told(key.new)))
        if own == key.old or prefer_theirs:
            _put(copy.at(place.route), key.route[-1], key.new)
            changes.append(key.told(key.new))
    return copy.text(), changes, clashes


def _put(mapping: dict[Any, Any], key: Any, value: Any) -> None:
    if value is ABSENT:
        del mapping[key]
    else:
        mapping[key] = value
