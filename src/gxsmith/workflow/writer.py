"""What the writers of both formats share: carry the differences between two views into a document's values.

A writer touches only fields that differ between ``old``, the view as it was read, and the edited view. Whatever the
view does not understand therefore keeps its bytes.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from gxsmith.document import Place, WorkingCopy
from gxsmith.document.json.text import EmbeddedJson
from gxsmith.document.values import fingerprint, same
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.workflow.model import METADATA, ActionKey, Step, Workflow
from gxsmith.workflow.state import decode_state, encoded_keys

__all__ = ["Raw", "Writer", "encode_state", "put", "put_position"]

Raw = dict[str, Any]


class _Placed(Protocol):
    place: Place | None


Part = TypeVar("Part", bound=_Placed)


def put(raw: Raw, key: str, value: Any, order: Sequence[str] = ()) -> None:
    """Set a key, or remove it for None. A new key follows those that come before it in ``order``."""
    if value is None:
        raw.pop(key, None)
    elif key in raw or key not in order:
        raw[key] = value
    else:
        earlier = order[: order.index(key)]
        items = list(raw.items())
        items.insert(max((at + 1 for at, name in enumerate(raw) if name in earlier), default=0), (key, value))
        raw.clear()
        raw.update(items)


def put_position(raw: Raw, step: Step, old: Step | None) -> None:
    """Write a step's place on the canvas, if it is new. Old exports have more keys there, which stay."""
    if step.position and (old is None or step.position != old.position):
        stored = raw["position"] if isinstance(raw.get("position"), dict) else {}
        raw["position"] = stored | dict(zip(("left", "top"), step.position, strict=True))


def encode_state(stored: Any, state: Raw) -> Any:
    """A changed state in the encoding that the stored one has, with the smallest change to its text."""
    before = None if stored is None or stored == "" else decode_state(stored)
    if before is None:
        return json.dumps(state)
    if isinstance(stored, str) and json.dumps(before) == stored and _keeps_order(before, state):
        return json.dumps(state)  # Galaxy's own spelling needs no splice
    document = EmbeddedJson(stored, "tool_state") if isinstance(stored, str) else None
    values = document.data if document else stored
    encoded = encoded_keys(values)
    if encoded and encoded == values.keys():
        encoded |= state.keys()
    state = dict(state)
    for key in encoded & state.keys():
        state[key] = values[key] if key in before and same(before[key], state[key]) else json.dumps(state[key])
    return document.revised(state).text if document else state


def _keeps_order(old: Any, new: Any) -> bool:
    """Whether a changed value has its keys where a splice would put them: as they were, and sorted if they were."""
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_keeps_order, old, new))
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return True
    kept = [key for key in old if key in new]
    if kept != [key for key in new if key in old]:
        return False
    if len(new) > len(kept) and list(old) == sorted(old) and list(new) != sorted(new, key=str):
        return False
    groups = [key for key in kept if isinstance(old[key], dict | list)]
    return all(fingerprint(old[key]) == fingerprint(new[key]) or _keeps_order(old[key], new[key]) for key in groups)


class Writer(ABC):
    """Writes into one document. ``descend`` writes a step's subworkflow, and returns what the step should hold."""

    key_order: Sequence[str] = ()
    """The usual order of a workflow's keys."""

    def __init__(self, copy: WorkingCopy, descend: Callable[[Step, Step | None, Any, "Writer"], Any]) -> None:
        self.copy = copy
        self.descend = descend

    @abstractmethod
    def workflow(self, workflow: Workflow, old: Workflow | None, raw: Raw | None) -> Raw:
        """Bring ``raw`` up to date, or make it when the workflow is new."""

    def metadata(self, workflow: Workflow, old: Workflow, raw: Raw) -> None:
        """Write the workflow's own fields."""
        for name in METADATA:
            value = workflow.metadata.get(name)
            if not same(value, old.metadata.get(name)):
                key = old.fields.get(name, (name,))[0]
                if name == "report" and value is not None:
                    value = (raw[key] if isinstance(raw.get(key), dict) else {}) | {"markdown": value}
                put(raw, key, value, self.key_order)

    def actions(self, raw: Raw, actions: dict[ActionKey, Raw]) -> Raw:
        """A step's ``post_job_actions``, holding exactly these."""
        stored = raw["post_job_actions"] if isinstance(raw.get("post_job_actions"), dict) else {}
        missing = dict(actions)
        for key, action in list(stored.items()):
            if isinstance(action, dict) and "action_type" in action:
                name = action["action_type"], str(action.get("output_name") or "")
                missing.pop(name, None)
                if name not in actions:
                    del stored[key]
                elif not same(action.get("action_arguments") or {}, actions[name]):
                    action["action_arguments"] = actions[name]
        for (kind, port), arguments in missing.items():
            stored[kind + port] = {"action_arguments": arguments, "action_type": kind, "output_name": port}
        return stored

    def entries(
        self,
        container: Any,
        olds: Sequence[Part],
        parts: Sequence[Part],
        write: Callable[[Part, Part | None, Any], tuple[Any, Any]],
    ) -> None:
        """Make a mapping or list that holds ``olds`` hold ``parts``. ``write`` gives a part's key and value."""
        if not isinstance(container, dict | list):
            if not parts:
                return
            message = f"the edit must add to {quoted(container)}, which is no list or mapping"
            raise GxsmithError(message, Location(self.copy.document.name), "gxsmith validate gives its line")
        before = {old.place: old for old in olds if old.place}
        kept: dict[Any, tuple[Any, Any]] = {}
        added = []
        for part in parts:
            if part.place is not None and (old := before.pop(part.place, None)) is not None:
                slot = part.place.route[-1]
                kept[slot] = write(part, old, container[slot])
            else:
                added.append(write(part, None, None))
        for slot, (_, value) in kept.items():
            container[slot] = value
        if before:
            _remove(container, {place.route[-1] for place in before}, added)
        if isinstance(container, list):
            container += [value for _, value in added]
            return
        if names := {slot: key for slot, (key, _) in kept.items() if key is not None and key != str(slot)}:
            self.copy.rekey(container, names)
        container.update(added)


def _remove(container: dict[Any, Any] | list[Any], slots: set[Any], added: list[tuple[Any, Any]]) -> None:
    """Remove entries by key or index. One whose key an added entry has stays, so that this takes its place."""
    if isinstance(container, list):
        container[:] = [item for index, item in enumerate(container) if index not in slots]
        return
    for key in slots - {key for key, _ in added}:
        del container[key]
