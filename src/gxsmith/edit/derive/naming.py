"""Choose the anchors by which derived edits name steps, outputs and ports."""

from itertools import count
from typing import Any

from msgspec.structs import replace

from gxsmith.edit.anchors import Anchor, Port, Selector, Sources, anchor_index
from gxsmith.workflow import Connection, Output, Source, Step

__all__ = ["Name", "Namer", "present_name", "uuid_of"]

Name = str | Selector


class Namer:
    """Names the parts of one workflow or subworkflow, in terms that hold when the edits are applied to the old one.

    ``pairs`` leads from new steps to old ones, and ``scope`` names the subworkflow steps that lead here.
    """

    def __init__(self, pairs: dict[Step, Step], scope: list[Name]) -> None:
        self._pairs = pairs
        self._scope = scope

    @property
    def within(self) -> Anchor | None:
        """The ``within`` field of an edit at this level."""
        if len(self._scope) == 1:
            return self._scope[0]
        return self._scope or None

    def inside(self, step: Step) -> "Namer":
        """The namer for a step's subworkflow."""
        return Namer(self._pairs, [*self._scope, self.name(step)])

    def in_scope(self, name: Name) -> Anchor:
        """Turn a name at this level into an anchor from the top."""
        return [*self._scope, name] if self._scope else name

    def anchor(self, step: Step) -> Anchor:
        """The anchor for a step of the new workflow."""
        return self.in_scope(self.name(step))

    def name(self, step: Step) -> Name:
        """How a step of the new workflow is known, once the labels have changed."""
        if step.label:
            return step.label
        return _selector(self._pairs[step]) if step in self._pairs else Selector(uuid=uuid_of(step))

    def anchor_field(self, part: Step | Output, name: Name) -> dict[str, Any]:
        """The field of an edit that names a part."""
        if isinstance(part, Output):
            return {"output": self.in_scope(name)}
        return {"input" if part.is_input else "step": self.in_scope(name)}

    def old_connection(self, old: Step, new: Step, name: str) -> Connection | None:
        """The connection that a name of the new step had in the old one, where its inner input has another label."""
        link = new.connections.get(name)
        if link and link.inner:
            inner = self._pairs.get(link.inner)
            return next((was for was in old.connections.values() if inner and was.inner is inner), None)
        return old.connections.get(name)

    def input_name(self, old: Step, new: Step, name: str) -> str | None:
        """What a connection is called by now, or None when it has gone with its inner input."""
        inner = (new.connections.get(name) or old.connections[name]).inner
        if inner and new.subworkflow and name not in new.connections:
            kept = next((step for step in new.subworkflow.inputs if self._pairs.get(step) is inner), None)
            return None if kept is None else kept.label or _name_without_label(inner)
        return _name_without_label(self._pairs[inner]) if inner and not inner.label and inner in self._pairs else name

    def sources(self, step: Step, name: str) -> Sources:
        """The ``source`` field for one connection of a step."""
        link = step.connections.get(name)
        ports = [self._source(source) for source in link.sources] if link else []
        return ports[0] if len(ports) == 1 else ports or None

    def _source(self, source: Source) -> str | Port:
        step = source.step
        if step is None:
            return str(source.written)
        name = self.name(step)
        return Port(input=name) if step.is_input else Port(step=name, port=self.port(step, source.port))

    def port(self, step: Step, port: str) -> str:
        """The name for a step's port. An unlabelled inner output uses its step's number in the old file."""
        inner = step.subworkflow.output_named(port) if step.subworkflow else None
        if inner is None:
            return port
        old = self._pairs.get(inner.source.step) if inner.source.step else None
        return inner.label or (f"{old.index}:{inner.source.port}" if old else inner.name)


def present_name(part: Step | Output) -> Name:
    """The name of a part in the workflow that it belongs to, before any relabel."""
    if isinstance(part, Step):
        is_unique = anchor_index(part.workflow).get(part.label) is part
        return part.label if part.label and is_unique else _selector(part)
    step = part.source.step
    if step is None or (part.label and [other.label for other in step.workflow.outputs].count(part.label) == 1):
        return str(part.label)
    return Selector(step=_selector(step), port=part.source.port)


def _name_without_label(inner: Step) -> str:
    """What the connection to an inner input is called once that has no label."""
    return (replace(inner, label=None, key=None) if inner.label else inner).connection_name


def _selector(step: Step) -> Selector:
    """Names a step without its label. A uuid is the better choice, as it outlives a renumbering by Galaxy's editor."""
    by_uuid = Selector(uuid=step.uuid)
    return by_uuid if by_uuid in anchor_index(step.workflow) else Selector(index=step.index)


def uuid_of(step: Step) -> str:
    """The uuid by which later edits name a new step that has no label."""
    if step.uuid:
        return step.uuid
    made_up = (f"{attempt:08d}-0000-4000-8000-{step.index:012d}" for attempt in count())
    return next(uuid for uuid in made_up if Selector(uuid=uuid) not in anchor_index(step.workflow))
