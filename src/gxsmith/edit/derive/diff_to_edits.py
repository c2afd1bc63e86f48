"""Turn the changes of a comparison into edits, in an order in which each can be applied."""

from collections.abc import Iterator
from typing import Any, TypeVar

from msgspec import UNSET

from gxsmith.diff import Change, Comparison, noise
from gxsmith.edit.anchors import Selector
from gxsmith.edit.derive.naming import Namer, present_name, uuid_of
from gxsmith.edit.derive.pins import has_new_marker, is_connection_default, pin_of, smallest_whole, whole_item
from gxsmith.edit.kinds import Edit
from gxsmith.edit.kinds.comments import AddComment, RemoveComment, SetComment
from gxsmith.edit.kinds.inputs import AddInput, RemoveInput, SetInput
from gxsmith.edit.kinds.labels import Annotate, Relabel, SetMetadata
from gxsmith.edit.kinds.outputs import ExposeOutput, RemoveOutput, SetAction, action_value
from gxsmith.edit.kinds.parameters import ChangeParameter, present_value
from gxsmith.edit.kinds.steps import AddSubworkflow, RemoveStep
from gxsmith.edit.kinds.tools import AddStep, OldTool, ReplaceTool
from gxsmith.edit.kinds.wiring import Rewire, SetWhen
from gxsmith.edit.operations.expected_values import feed_of, fingerprint, replaced_values, source_text, stated
from gxsmith.edit.parts_index import PartsIndex
from gxsmith.workflow import Comment, Output, Step, Workflow
from gxsmith.workflow.format2.terms import action_shorthand
from gxsmith.workflow.graph import levels
from gxsmith.workflow.state import ABSENT

__all__ = ["edits_for"]

_Part = TypeVar("_Part", Step, Output, Comment)


def edits_for(comparison: Comparison, start: Workflow, *, with_consequences: bool) -> list[Edit]:
    """The edits that make a comparison's changes. Reports and actions are left out without ``with_consequences``.

    ``start`` is the workflow that the whole change-set is for, of which ``comparison.old`` may be an edited version.
    """
    index = _ChangeIndex(comparison, start, with_consequences)
    return list(_EditWriter(index, comparison.old, comparison.new, Namer(comparison.pairs, [])).edits())


class _ChangeIndex:
    """The changes of one comparison, by subworkflow and kind."""

    def __init__(self, comparison: Comparison, start: Workflow, with_consequences: bool) -> None:
        self.comparison = comparison
        self.start_views = {view.place: view for view in start.walk()}
        self.with_consequences = with_consequences
        self.changes: dict[tuple[Workflow, str], list[Change]] = {}
        self.changed_inside: set[Step] = set()
        for change in comparison.changes:
            view = change.views[1]
            self.changes.setdefault((view, change.kind), []).append(change)
            self.changed_inside.update(view.parent.path if view.parent else ())


class _EditWriter:
    """Writes the edits for one workflow or subworkflow."""

    def __init__(self, index: _ChangeIndex, old: Workflow, new: Workflow, names: Namer) -> None:
        self._index = index
        self._pairs = index.comparison.pairs
        self._old, self._new = old, new
        self._names = names

    def edits(self) -> Iterator[Edit]:
        yield from self._removals()
        yield from self._relabels()
        with_other_tool = [step for step in self._steps("tool") if step.tool]
        pinned = dict.fromkeys([*with_other_tool, *self._with_other_ports()])
        yield from map(self._replacement, pinned)
        yield from self._subworkflows()
        yield from self._definitions()
        yield from self._additions()
        rewires, conditioned = self._changes("rewire"), self._steps("when")
        early = [one for one in rewires if one.new is ABSENT and one.after in conditioned]  # set-when may drop these
        yield from self._wiring(early)
        for step in conditioned:
            yield SetWhen(step=self._names.anchor(step), when=step.when, from_=self._pairs[step].when)
        yield from self._wiring([one for one in rewires if one not in early])
        yield from self._parameters(set(pinned))
        yield from self._outputs()
        yield from self._annotations()
        yield from self._comments()
        yield from self._actions()
        yield from self._metadata()

    def _changes(self, *kinds: str) -> list[Change]:
        return [change for kind in kinds for change in self._index.changes.get((self._new, kind), ())]

    def _steps(self, *kinds: str) -> list[Step]:
        """The steps of the new workflow that have such changes."""
        return [_as(Step, change.after) for change in self._changes(*kinds)]

    def _removals(self) -> Iterator[Edit]:
        gone = [_as(Step, change.before) for change in self._changes("remove-step", "remove-input")]
        gone_steps = set(gone)
        for change in self._changes("remove-output", "output-source"):
            output = _as(Output, change.before)
            if output.label or change.kind == "output-source" or output.source.step not in gone_steps:
                yield RemoveOutput(output=self._names.in_scope(present_name(output)), from_=source_text(output.source))
        index = PartsIndex(self._old)
        for step in gone:
            anchor, found = self._names.in_scope(present_name(step)), fingerprint(step, index.outputs_of(step))
            yield RemoveInput(input=anchor, from_=found) if step.is_input else RemoveStep(step=anchor, from_=found)

    def _relabels(self) -> Iterator[Edit]:
        """Yield the relabels. A part whose label another needs first gets a temporary one."""
        labels = {_labelled(change.before): _labelled(change.after).label for change in self._changes("relabel")}
        names = {part: present_name(part) for part in labels}
        holders = {(type(part), part.label): part for part in labels}
        for part, label in labels.items():
            holders.pop((type(part), part.label), None)
            if label and (holder := holders.pop((type(part), label), None)):
                aside = f"{holder.label} (renaming)"
                yield Relabel(**self._names.anchor_field(holder, names[holder]), to=aside)
                names[holder] = aside
            expected = UNSET if isinstance(names[part], str) else part.label  # a label as the anchor says it already
            yield Relabel(**self._names.anchor_field(part, names[part]), to=label, from_=expected)

    def _replacement(self, step: Step) -> Edit:
        old = self._pairs[step]
        expected = OldTool(state=replaced_values(old, step))
        if old.tool and step.tool:
            expected.version = old.tool.version
            expected.id = None if old.tool.lineage == step.tool.lineage else old.tool.id
        return ReplaceTool(step=self._names.anchor(step), pin=pin_of(step), from_=expected)

    def _with_other_ports(self) -> Iterator[Step]:
        """The tool steps that use a port which their old state or list of outputs does not show. They need a pin."""
        for step, port in self._newly_used():
            if step.tool and step in self._pairs and self._pairs[step].has_port(port) is False:
                yield step
        for step in dict.fromkeys(self._steps("rewire", "parameter")):
            old = self._pairs[step]
            if step.tool and old.keeps_whole_state and has_new_marker(old, step):
                yield step

    def _newly_used(self) -> Iterator[tuple[Step, str]]:
        sources = [source for step in self._steps("add-step", "rewire", "action") for source in step.sources()]
        sources += [_as(Output, change.after).source for change in self._changes("add-output", "output-source")]
        yield from ((source.step, source.port) for source in sources if source.step)
        for change in self._changes("action"):
            if change.old is ABSENT:
                yield _as(Step, change.after), change.key.partition(":")[2]

    def _subworkflows(self) -> Iterator[Edit]:
        for step in self._new.steps:
            if step in self._index.changed_inside:
                old, new = self._pairs[step].subworkflow, step.subworkflow
                assert old is not None and new is not None
                yield from _EditWriter(self._index, old, new, self._names.inside(step)).edits()

    def _definitions(self) -> Iterator[Edit]:
        settings: dict[Step, dict[str, Any]] = {}
        for change in self._changes("input-definition"):
            settings.setdefault(_as(Step, change.after), {})[change.key] = None if change.new is ABSENT else change.new
        for step, given in settings.items():
            was = self._pairs[step].definition
            if list(given) == ["default"]:
                yield ChangeParameter(input=self._names.anchor(step), value=given["default"], from_=was.get("default"))
            else:
                fields = given | step.definition if "type" in given else given
                yield SetInput(input=self._names.anchor(step), **fields, from_={name: was.get(name) for name in fields})

    def _additions(self) -> Iterator[Edit]:
        """Yield the new inputs and steps, upstream first. A subworkflow that is only a link cannot be added."""
        steps = [step for step in self._steps("add-step") if step.subworkflow or step.kind != "subworkflow"]
        depth = levels(self._new) if steps else {}
        steps.sort(key=lambda step: depth.get(step, len(depth)))
        return map(self._addition, [*self._steps("add-input"), *steps])

    def _addition(self, step: Step) -> Edit:
        fields: dict[str, Any] = {"label": step.label, "annotation": step.annotation, "within": self._names.within}
        fields["uuid"] = step.uuid if step.label else uuid_of(step)
        if step.is_input:
            return AddInput(**fields, **step.definition)
        wiring = {name: self._names.sources(step, name) for name, link in step.connections.items() if link.sources}
        fields |= {"connections": wiring, "when": step.when}
        if step.subworkflow:
            return AddSubworkflow(**fields, workflow=step.subworkflow.at().value)
        if step.tool:
            return AddStep(**fields, pin=pin_of(step))
        return AddStep(**fields, type="pause" if step.kind == "pause" else "pick_value", state=step.state)

    def _wiring(self, changes: list[Change]) -> Iterator[Edit]:
        for change in changes:
            old, new = _as(Step, change.before), _as(Step, change.after)
            port = self._names.input_name(old, new, change.key)
            went_with_condition = port == "when" and old.when and not new.when
            if port and not went_with_condition:
                expected = feed_of(old, self._names.old_connection(old, new, change.key), change.key)
                yield Rewire(
                    step=self._names.anchor(new), port=port, source=self._names.sources(new, change.key), from_=expected
                )

    def _parameters(self, pinned: set[Step]) -> Iterator[Edit]:
        """Yield the changed parameters, except those that a step's pin has already set."""
        values: dict[tuple[Step, str], Any] = {}
        for change in self._changes("parameter"):
            old, new = _as(Step, change.before), _as(Step, change.after)
            if is_connection_default(old, new, change.key):
                values.setdefault((new, change.key), change.new)
            elif new not in pinned:
                name, value = smallest_whole(old, new, change.key, is_gone=change.new is ABSENT)
                if not self._index.comparison.is_export:
                    name, value = whole_item(old, new, name) or (name, value)
                values.setdefault((new, name), value)
        for (step, name), value in values.items():
            old = self._pairs[step]
            link = self._names.old_connection(old, step, name)
            expected = stated(present_value(old, link.name if link else name))
            if value is ABSENT:
                yield ChangeParameter(step=self._names.anchor(step), parameter=name, unset=True, from_=expected)
            else:
                yield ChangeParameter(step=self._names.anchor(step), parameter=name, value=value, from_=expected)

    def _outputs(self) -> Iterator[Edit]:
        for change in self._changes("add-output", "output-source"):
            output = _as(Output, change.after)
            if step := output.source.step:  # no edit can name a source that is no step
                port = None if step.is_input else self._names.port(step, output.source.port)
                subject = self._names.anchor_field(step, self._names.name(step))
                yield ExposeOutput(**subject, port=port, label=output.label, annotation=output.annotation)

    def _annotations(self) -> Iterator[Edit]:
        for change in self._changes("annotate"):
            part = _labelled(change.after)
            name = present_name(part) if isinstance(part, Output) else self._names.name(part)
            yield Annotate(**self._names.anchor_field(part, name), to=part.annotation or None, from_=stated(change.old))

    def _comments(self) -> Iterator[Edit]:
        """Yield the edits of comments. The last comes first, so that a removal shifts no index still needed."""
        changes = {change.before: change.after for change in self._changes("comment", "remove-comment")}
        for index, old in reversed(list(enumerate(self._old.comments))):
            if old in changes:
                anchor, new = self._names.in_scope(Selector(index=index)), changes[old]
                if new:
                    yield SetComment(comment=anchor, text=_as(Comment, new).text, from_=old.text)
                else:
                    yield RemoveComment(comment=anchor, from_=old.text)
        for change in self._changes("add-comment"):
            comment = _as(Comment, change.after)
            steps = [self._names.name(member.step) for member in comment.steps if member.step] or None
            kind: Any = comment.kind
            yield AddComment(type=kind, text=comment.text, steps=steps, style=comment.style, within=self._names.within)

    def _actions(self) -> Iterator[Edit]:
        """Yield the changed actions. One that names a removed input cannot wait, as it would block the removal."""
        removed = [f"${{{_as(Step, change.before).label}}}" for change in self._changes("remove-input")]
        for change in self._changes("action"):
            if not (self._index.with_consequences or any(name in str(change.old) for name in removed)):
                continue
            kind, _, port = change.key.partition(":")
            is_gone = change.new is ABSENT
            name, value = action_shorthand(kind, change.old if is_gone else change.new) or (kind, change.new)
            step = self._names.anchor(_as(Step, change.after))
            expected = action_value(kind, stated(change.old))
            yield SetAction(step=step, port=port or None, action=name, value=None if is_gone else value, from_=expected)

    def _metadata(self) -> Iterator[Edit]:
        for change in self._changes("metadata"):
            if self._index.with_consequences or change.key != "report":
                field: Any = change.key
                value = self._new.metadata.get(field)
                expected = noise.metadata(self._index.start_views.get(self._old.place, self._old)).get(field)
                yield SetMetadata(field=field, value=value, within=self._names.within, from_=expected)


def _as(kind: type[_Part], part: object) -> _Part:
    """Narrow the type of a change's part, which the kind of change guarantees."""
    assert isinstance(part, kind)
    return part


def _labelled(part: object) -> Step | Output:
    assert isinstance(part, Step | Output)
    return part
