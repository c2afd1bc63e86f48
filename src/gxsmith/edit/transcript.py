"""Spell the changes of a comparison as edits, in an order in which each can be made."""

from collections.abc import Iterator
from typing import Any

from gxsmith.diff import Change, Comparison
from gxsmith.edit.anchors import Anchor, Port, Selector
from gxsmith.edit.kinds import Edit
from gxsmith.edit.kinds.comments import AddComment, RemoveComment, SetComment
from gxsmith.edit.kinds.inputs import AddInput, RemoveInput, SetInput
from gxsmith.edit.kinds.labels import Annotate, Relabel, SetMetadata
from gxsmith.edit.kinds.outputs import ExposeOutput, RemoveOutput, SetAction
from gxsmith.edit.kinds.parameters import ChangeParameter
from gxsmith.edit.kinds.steps import AddSubworkflow, RemoveStep
from gxsmith.edit.kinds.tools import AddStep, Pin, ReplaceTool
from gxsmith.edit.kinds.wiring import Rewire, SetWhen
from gxsmith.workflow import Comment, Output, Source, Step, Workflow
from gxsmith.workflow.format2_terms import action_shorthand
from gxsmith.workflow.graph import levels
from gxsmith.workflow.state import ABSENT, is_bookkeeping, is_connected, lookup, parameters, route_of

__all__ = ["Transcript"]

Name = str | Selector


class Transcript:
    """Within one workflow: removals, labels, tools and subworkflows, new steps, wiring, values, then outputs."""

    def __init__(self, comparison: Comparison, with_consequences: bool) -> None:
        self._comparison = comparison
        self._pairs = comparison.pairs
        self._with_consequences = with_consequences
        self._changes: dict[tuple[Workflow, str], list[Change]] = {}
        self._unsettled = {outer for c in comparison.changes if c.views[1].parent for outer in c.views[1].parent.path}
        for change in comparison.changes:
            self._changes.setdefault((change.views[1], change.kind), []).append(change)

    def edits(self) -> list[Edit]:
        """All the edits."""
        return list(self._level(self._comparison.old, self._comparison.new, []))

    def _level(self, old: Workflow, new: Workflow, scope: list[Name]) -> Iterator[Edit]:
        def changes(*kinds: str) -> list[Any]:
            return [change for kind in kinds for change in self._changes.get((new, kind), ())]

        def at(name: Name) -> Anchor:
            return [*scope, name] if scope else name

        within = (scope if len(scope) > 1 else scope[0]) if scope else None
        gone = {change.before for change in changes("remove-step", "remove-input")}
        for change in changes("remove-output", "output-source"):
            if change.before.source.step not in gone or change.kind == "output-source" or change.before.label:
                yield RemoveOutput(output=at(_output_name(change.before)))
        for change in changes("remove-step", "remove-input"):
            name = at(_name(change.before))
            yield RemoveInput(input=name) if change.before.is_input else RemoveStep(step=name)
        yield from _relabels(changes("relabel"), at)
        pinned = dict.fromkeys([*(c.after for c in changes("tool") if c.after.tool), *self._with_other_ports(new)])
        for step in pinned:
            yield ReplaceTool(step=at(self._name(step)), pin=_pin(step))
        for step in (step for step in new.steps if step in self._unsettled):
            inner = self._pairs[step].subworkflow
            assert inner is not None and step.subworkflow is not None
            yield from self._level(inner, step.subworkflow, [*scope, self._name(step)])
        yield from self._definitions(changes("input-definition"), at)
        depth = levels(new) if changes("add-step") else {}
        added = [change.after for change in changes("add-input", "add-step")]
        for step in sorted(added, key=lambda step: 0 if step.is_input else depth.get(step, len(depth))):
            yield self._new_step(step, within)
        for change in changes("when"):
            yield SetWhen(step=at(self._name(change.after)), when=change.after.when)
        yield from (edit for change in changes("rewire") for edit in self._rewire(change, at))
        yield from self._parameters([c for c in changes("parameter") if c.after not in pinned or _is_default(c)], at)
        for change in changes("add-output", "output-source"):
            source = self._source(change.after.source)
            if isinstance(source, str):  # it names no step, so no edit can say it
                continue
            anchor: dict[str, Any] = {"input": at(source.input)} if source.input else {"step": at(source.step)}
            yield ExposeOutput(**anchor, port=source.port, label=change.after.label, annotation=change.after.annotation)
        for change in changes("annotate"):
            part = change.after
            anchor = {_noun(part): at(_output_name(part) if isinstance(part, Output) else self._name(part))}
            yield Annotate(**anchor, to=part.annotation or None)
        yield from self._comments(old, changes("comment", "remove-comment", "add-comment"), at, within)
        for change in changes("action") if self._with_consequences else ():
            yield _action(change, at(self._name(change.after)))
        for change in changes("metadata"):
            if self._with_consequences or change.key != "report":
                yield SetMetadata(field=change.key, value=new.metadata.get(change.key), within=within)

    def _with_other_ports(self, new: Workflow) -> Iterator[Step]:
        """The tool steps that use a port which their old state or list of outputs does not show. They need a pin."""
        for step, name in self._newly_used(new):
            old = self._pairs.get(step)
            if old and step.tool and old.has_port(name) is False:
                yield step
        for change in (*self._changes.get((new, "rewire"), ()), *self._changes.get((new, "parameter"), ())):
            old, now = change.before, change.after
            assert isinstance(old, Step) and isinstance(now, Step)
            if now.tool and old.keeps_whole_state and _has_new_marker(old, now):
                yield now

    def _newly_used(self, new: Workflow) -> Iterator[tuple[Step, str]]:
        for kind in ("add-step", "rewire", "add-output", "output-source", "action"):
            for change in self._changes.get((new, kind), ()):
                part: Any = change.after
                if kind == "action" and change.old is ABSENT:
                    yield part, change.key.partition(":")[2]
                sources = [part.source] if isinstance(part, Output) else part.sources()
                yield from ((source.step, source.port) for source in sources if source.step)

    def _name(self, step: Step) -> Name:
        """How a step of the new workflow is known, once the labels have changed."""
        if step.label:
            return step.label
        return Selector(index=self._pairs[step].index) if step in self._pairs else Selector(uuid=_uuid(step))

    def _source(self, source: Source) -> Any:
        step = source.step
        if step is None:
            return str(source.written)
        if step.is_input:
            return Port(input=self._name(step))
        return Port(step=self._name(step), port=self._port(step, source.port))

    def _port(self, step: Step, port: str) -> str:
        """An unlabelled output of a subworkflow goes by the number that its step has in the old file."""
        inner = step.subworkflow.output_named(port) if step.subworkflow else None
        if inner is None or inner.label:
            return inner.label if inner and inner.label else port
        old = self._pairs.get(inner.source.step) if inner.source.step else None
        return f"{old.index}:{inner.source.port}" if old else inner.name

    def _sources(self, step: Step, name: str) -> Any:
        link = step.connections.get(name)
        ports = [self._source(source) for source in link.sources] if link else []
        return ports[0] if len(ports) == 1 else ports or None

    def _new_step(self, step: Step, within: Anchor | None) -> Edit:
        common: dict[str, Any] = {"label": step.label, "annotation": step.annotation, "within": within}
        common["uuid"] = step.uuid if step.label else _uuid(step)
        if step.is_input:
            return AddInput(**common, **step.definition)
        common["connections"] = {name: self._sources(step, name) for name, c in step.connections.items() if c.sources}
        if step.subworkflow:
            place = step.subworkflow.at()
            return AddSubworkflow(**common, when=step.when, workflow=place.value)
        if step.tool:
            return AddStep(**common, when=step.when, pin=_pin(step))
        return AddStep(
            **common, when=step.when, type="pause" if step.kind == "pause" else "pick_value", state=step.state
        )

    def _definitions(self, changes: list[Change], at: Any) -> Iterator[Edit]:
        settings: dict[Any, dict[str, Any]] = {}
        for change in changes:
            settings.setdefault(change.after, {})[change.key] = None if change.new is ABSENT else change.new
        for step, given in settings.items():
            if list(given) == ["default"]:
                yield ChangeParameter(input=at(self._name(step)), value=given["default"])
            else:
                yield SetInput(input=at(self._name(step)), **(given | step.definition if "type" in given else given))

    def _rewire(self, change: Any, at: Any) -> Iterator[Edit]:
        old, new, port = change.before, change.after, change.key
        link = new.connections.get(port) or old.connections[port]
        if link.inner and port not in new.connections:
            kept = next((step for step in new.subworkflow.inputs if self._pairs.get(step) is link.inner), None)
            if kept is None:
                return  # the connection goes with the inner input
            port = kept.label or port
        elif link.inner and not link.inner.label and link.inner in self._pairs:
            port = self._pairs[link.inner].connection_name
        if not (port == "when" and new.when is None and old.when):
            yield Rewire(step=at(self._name(new)), port=port, source=self._sources(new, change.key))

    def _parameters(self, changes: list[Change], at: Any) -> Iterator[Edit]:
        done = set()
        for change in changes:
            assert isinstance(change.before, Step) and isinstance(change.after, Step)
            name, value = (change.key, change.new) if _is_default(change) else _smallest_whole(change)
            if (change.after, name) not in done:
                done.add((change.after, name))
                setting: dict[str, Any] = {"unset": True} if value is ABSENT else {"value": value}
                yield ChangeParameter(step=at(self._name(change.after)), parameter=name, **setting)

    def _comments(self, old: Workflow, changes: list[Any], at: Any, within: Anchor | None) -> Iterator[Edit]:
        positions = {comment: index for index, comment in enumerate(old.comments)}
        for change in sorted(changes, key=lambda change: -positions.get(change.before, -1)):
            comment: Comment = change.after
            if change.before is None:
                steps = [self._name(member.step) for member in comment.steps if member.step] or None
                kind: Any = comment.kind
                yield AddComment(type=kind, text=comment.text, steps=steps, style=comment.style, within=within)
                continue
            anchor = at(Selector(index=positions[change.before]))
            yield SetComment(comment=anchor, text=comment.text) if comment else RemoveComment(comment=anchor)


def _noun(part: Step | Output) -> str:
    return "output" if isinstance(part, Output) else "input" if part.is_input else "step"


def _name(step: Step) -> Name:
    """How a step of the old workflow is known, before the labels change."""
    is_unique = step.label and sum(other.label == step.label for other in step.workflow.steps) == 1
    return str(step.label) if is_unique else Selector(index=step.index)


def _output_name(output: Output) -> Name:
    step = output.source.step
    if step is None or (output.label and sum(o.label == output.label for o in step.workflow.outputs) == 1):
        return str(output.label)
    return Selector(step=Selector(index=step.index), port=output.source.port)


def _uuid(step: Step) -> str:
    """What later edits call a new step with no label."""
    return step.uuid or f"00000000-0000-4000-8000-{step.index:012d}"


def _relabels(changes: list[Any], at: Any) -> Iterator[Edit]:
    """A label that another part still holds has to wait. Where two wait for each other, one steps aside."""
    names = {c: _output_name(c.before) if isinstance(c.before, Output) else _name(c.before) for c in changes}
    holders = {(isinstance(c.before, Output), c.before.label): c for c in changes if c.before.label}
    for change in changes:
        is_output = isinstance(change.before, Output)
        holders.pop((is_output, change.before.label), None)
        if holder := holders.pop((is_output, change.after.label), None):
            aside = f"{holder.before.label} (renaming)"
            yield Relabel(**{_noun(holder.before): at(names[holder])}, to=aside)
            names[holder] = aside
        yield Relabel(**{_noun(change.before): at(names[change])}, to=change.after.label)


def _pin(step: Step) -> Pin:
    assert step.tool is not None
    tool = step.tool
    pin = Pin(id=tool.id, version=tool.version, name=step.name, state=step.state, embedded=tool.embedded)
    pin.revision = (tool.repository or {}).get("changeset_revision")
    pin.repository = None if pin.tool.repository == tool.repository else tool.repository
    pin.outputs = dict(step.ports) if step.workflow.format == "ga" else None
    return pin


def _has_new_marker(old: Step, new: Step) -> bool:
    """Whether a parameter is marked as connected that the old state lacks, or that nothing is connected to."""
    before = {name: is_connected(value) for name, _, value in parameters(old.state)}
    marked = (name for name, _, value in parameters(new.state) if is_connected(value))
    return any(name not in before or name not in new.connections for name in marked) or bool(
        new.connections.keys() - old.connections.keys() - before.keys() - {"when"}
    )


def _is_default(change: Any) -> bool:
    """Whether a value is a connection's default, and so not in the state."""
    links = (step.connections.get(change.key) for step in (change.before, change.after))
    return any(link is not None and link.default is not None for link in links)


def _smallest_whole(change: Any) -> tuple[str, Any]:
    """The parameter and its value, or its whole group when that has another case or number of items."""
    old, new = change.before.state, change.after.state
    route = route_of(old if change.new is ABSENT else new, change.key)
    for depth in range(1, len(route)):
        was, now = lookup(old, route[:depth]), lookup(new, route[:depth])
        if _shape(was) != _shape(now) and (change.after.keeps_whole_state or now is ABSENT or isinstance(now, list)):
            parts = [f"_{part}" if isinstance(part, int) else f"|{part}" for part in route[:depth]]
            return "".join(parts)[1:], now
    return change.key, lookup(new, route)


def _shape(group: Any) -> Any:
    if isinstance(group, dict):
        return {key for key in group if not is_bookkeeping(key)}, group.get("__current_case__")
    return len(group) if isinstance(group, list) else None


def _action(change: Change, step: Anchor) -> Edit:
    kind, _, port = change.key.partition(":")
    name, value = action_shorthand(kind, change.old if change.new is ABSENT else change.new) or (kind, change.new)
    return SetAction(step=step, port=port or None, action=name, value=None if change.new is ABSENT else value)
