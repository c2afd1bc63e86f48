"""Turn their view into the merged one, by copying into it each change that only we have made."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from gxsmith.diff import noise
from gxsmith.diff.change import Change, Part
from gxsmith.diff.three_way.mentions import actions_following, renames_in, report_following
from gxsmith.diff.three_way.repeats import ShiftedItem
from gxsmith.diff.three_way.retyped import RetypedInputs
from gxsmith.diff.three_way.side_changes import STATE_KINDS, is_under
from gxsmith.diff.three_way.sides import Conflict, Moved, Sides
from gxsmith.errors import quoted
from gxsmith.workflow import Comment, Connection, Output, Source, Step, Workflow
from gxsmith.workflow.mentions import renames_with
from gxsmith.workflow.model import ActionKey
from gxsmith.workflow.state import ABSENT, lookup, route_of, store

__all__ = ["Merger"]

_Part = TypeVar("_Part", Step, Output, Comment)


class Merger:
    """Changes their view in place. In a difference, ``before`` is our part and ``after`` is theirs."""

    def __init__(self, sides: Sides, labels: Mapping[Step | Output, str | None]) -> None:
        self._sides = sides
        self._merged = sides.direct.new
        self._counterparts: dict[Part, Part] = {ours: theirs for theirs, ours in sides.direct.part_pairs.items()}
        self._views = list(self._merged.walk())
        self._renames = {view: renames_in(view, labels) for view in (*self._views, *sides.direct.old.walk())}
        self._retyped = RetypedInputs(sides)
        self._inner_outputs: dict[Source, Output] = {}
        """For each source on a subworkflow step, the inner output that it means. Its name may be about to change."""
        self._loose_ends: list[tuple[Step, Step, Source]] = []
        """Each subworkflow step, inner input and source where that input is gone, and so the connection is too."""

    def take_our_changes(self) -> None:
        """Make their view the merged one."""
        self._note_references()
        differences = self._sides.ours
        for difference in differences:
            if difference.kind.startswith("remove-"):
                self._copy_part(difference)
        moved = [(one, self._setting_of(one)) for one in self._sides.moved]  # before their steps change
        items = [(item, item.rebuilt.tool, *self._contents_of(item)) for item in self._sides.shifted]
        for difference in differences:
            _taker(difference.kind)(self, difference)
        self._merge_states()
        for one, setting in moved:
            _set_in_new_places(one, setting)
        for item, tool, values, links in items:
            step = self._theirs(item.rebuilt)
            if step.tool == tool:  # or the update that moved it has lost a conflict
                _put_item(step, item.new_name, values, links)
        self._follow_labels()

    def origins(self) -> dict[Part, Part]:
        """Our part for each part of the merged view that has one, and for each of our own."""
        ours = self._sides.direct.old
        parts: list[Part] = []
        for view in ours.walk():
            parts += [*view.steps, *view.outputs, *view.comments]
        return {part: part for part in parts} | {merged: part for part, merged in self._counterparts.items()}

    def broken_links(self) -> Iterator[tuple[Conflict, set[Part]]]:
        """Each place where one side uses what the other has removed or retyped, with its parts in both views."""
        for view in self._views:
            steps = set(view.steps)
            users: list[tuple[Part, str, Source]] = []
            users += [(step, step.full_title, source) for step in view.steps for source in step.sources()]
            users += [(output, f"the output {quoted(output.name)}", output.source) for output in noise.outputs(view)]
            for user, title, source in users:
                if source.step and (source.step not in steps or self._has_lost_port(source)):
                    parts = {user, source.step, self._inner_outputs.get(source, user)}
                    yield self._broken_link(source, title, source.title, parts)
            yield from self._broken_placeholders(view)
        for step, inner, source in self._loose_ends:
            title = f"{inner.title} in {step.full_title}"
            yield self._broken_link(source, title, title, {step, inner})
        for conflict, parts in self._retyped.conflicts(self._counterparts):
            yield conflict, self._with_ours(parts)

    def _broken_placeholders(self, view: Workflow) -> Iterator[tuple[Conflict, set[Part]]]:
        """Each rename action with the ``${label}`` of an input that one side has removed."""
        labels = {step.label for step in view.inputs}
        for difference in self._sides.direct.changes:
            gone = difference.part
            if difference.kind not in ("add-input", "remove-input") or difference.views[1] is not view:
                continue
            assert isinstance(gone, Step)
            for user, _ in renames_with(view.steps, None if gone.label in labels else gone.label):
                removal, use = f"removed {gone.title}", f"used {gone.title} in a rename action of {user.full_title}"
                conflict = Conflict(removal, use) if difference.kind == "add-input" else Conflict(use, removal)
                yield conflict, {gone, *self._with_ours({user})}

    def _broken_link(self, source: Source, user: str, removed: str, parts: set[Part]) -> tuple[Conflict, set[Part]]:
        removal, use = f"removed {removed}", f"connected {source.title} to {user}"
        conflict = Conflict(use, removal) if self._is_ours(source) else Conflict(removal, use)
        return conflict, self._with_ours(parts)

    def _with_ours(self, parts: set[Part]) -> set[Part]:
        return parts | {ours for ours, merged in self._counterparts.items() if merged in parts}

    def _is_ours(self, source: Source) -> bool:
        """Whether a source was copied from our view."""
        return source.place is None

    def _has_lost_port(self, source: Source) -> bool:
        inner = source.step.subworkflow if source.step else None
        return inner is not None and source in self._inner_outputs and self._inner_outputs[source] not in inner.outputs

    def _note_references(self) -> None:
        for view in self._views:
            for source in view.sources():
                if output := _inner_output(source):
                    self._inner_outputs[source] = output
            for step in view.steps:
                step.actions = actions_following(step, self._renames[view])

    def _theirs(self, part: _Part) -> _Part:
        """The merged view's part for one of ours. It is our own where they have removed it."""
        found = self._counterparts.get(part, part)
        assert isinstance(found, type(part))
        return found

    def _source(self, ours: Source) -> Source:
        source = Source(self._theirs(ours.step) if ours.step else None, ours.port, ours.written)
        if (output := _inner_output(ours)) and output in noise.outputs(_workflow_of(ours)):
            self._inner_outputs[source] = self._theirs(output)
        return source

    def _connection(self, ours: Connection) -> Connection:
        inner = self._theirs(ours.inner) if ours.inner else None
        return replace(ours, sources=[self._source(source) for source in ours.sources], inner=inner)

    def _copy_part(self, difference: Change) -> None:
        """Add a part that only we have. It is wired later, when all such parts are there."""
        ours, view = difference.before, difference.views[1]
        assert ours is not None
        copy = self._counterparts[ours] = replace(ours)
        if isinstance(copy, Step):
            copy.workflow = view
            view.steps.append(copy)
        elif isinstance(copy, Output):
            view.outputs.append(copy)
        else:
            view.comments.append(copy)

    def _wire_copy(self, difference: Change) -> None:
        ours = difference.before
        if isinstance(ours, Step):
            step = self._theirs(ours)
            step.connections = {name: self._connection(link) for name, link in ours.connections.items()}
            step.actions = self._our_actions(ours)
        elif isinstance(ours, Output):
            self._theirs(ours).source = self._source(ours.source)

    def _drop_part(self, difference: Change) -> None:
        """Remove a part that we have removed."""
        theirs, view = difference.after, difference.views[1]
        if isinstance(theirs, Step):
            view.steps.remove(theirs)
            view.outputs = [output for output in view.outputs if output.source.step is not theirs or output.label]
            for comment in view.comments:
                comment.steps = [member for member in comment.steps if member.step is not theirs]
        elif isinstance(theirs, Output):
            view.outputs = [output for output in view.outputs if output is not theirs]
        elif theirs:
            view.comments.remove(theirs)

    def _take_attribute(self, difference: Change) -> None:
        """A label, annotation, condition or comment's text."""
        setattr(difference.after, difference.key, getattr(difference.before, difference.key))

    def _take_metadata(self, difference: Change) -> None:
        ours, theirs = difference.views
        value = difference.old
        if difference in self._sides.joined:
            value = self._sides.joined[difference]
        elif difference.is_report and value is not ABSENT:
            value = report_following(value, self._renames[ours])
        theirs.metadata = _with(theirs.metadata, difference.key, value)

    def _take_definition(self, difference: Change) -> None:
        ours, theirs = _steps(difference)
        theirs.definition = _with(theirs.definition, difference.key, difference.old)
        theirs.kind = ours.kind if difference.key == "type" else theirs.kind

    def _take_tool(self, difference: Change) -> None:
        ours, theirs = _steps(difference)
        theirs.tool, theirs.name, theirs.plan, theirs.reference = ours.tool, ours.name, ours.plan, ours.reference
        theirs.ports, theirs.lists_all_ports = ours.ports, ours.lists_all_ports

    def _take_action(self, difference: Change) -> None:
        ours, theirs = _steps(difference)
        kind, _, port = difference.key.partition(":")
        theirs.actions = _with(theirs.actions, (kind, port), self._our_actions(ours).get((kind, port), ABSENT))

    def _take_output_source(self, difference: Change) -> None:
        assert isinstance(difference.before, Output) and isinstance(difference.after, Output)
        difference.after.source = self._source(difference.before.source)

    def _take_connection(self, difference: Change) -> None:
        """The sources of a connection, or its default. The values in the state are merged last."""
        ours, theirs = _steps(difference)
        their_link = theirs.connections.pop(difference.key, None)
        inner = their_link.inner if their_link else None
        by_inner = (link for link in ours.connections.values() if link.inner and self._theirs(link.inner) is inner)
        if our_link := (next(by_inner, None) if inner else ours.connections.get(difference.key)):
            theirs.connections[difference.key] = replace(self._connection(our_link), name=difference.key)

    def _our_actions(self, ours: Step) -> dict[ActionKey, dict[str, Any]]:
        return actions_following(ours, self._renames[ours.workflow])

    def _merge_states(self) -> None:
        """Merge each step's parameters, starting from the side that changed the tool, or else from ours."""
        sides = self._sides
        our_names, their_names = _names_by_step(sides.ours), _names_by_step(sides.theirs)
        for (ours, theirs), names in our_names.items():
            if sides.their_changes.changes_tool(theirs):
                theirs.state = _with_values(theirs.state, ours, names, sides.groups_of(ours))
            else:
                names = their_names.get((ours, theirs), [])
                theirs.state = _with_values(ours.state, theirs, names, sides.groups_of(ours))

    def _setting_of(self, moved: Moved) -> Any:
        """The connection or value that one side gave to a parameter, before the other side's update moves it."""
        ours, theirs = _steps(moved.difference)
        step, name = (ours if moved.is_set_by_us else theirs), moved.difference.key
        link = step.connections.get(name)
        if moved.difference.kind == "rewire" or (link and link.default is not None):
            return self._connection(step.connections[name]) if moved.is_set_by_us else step.connections[name]
        return lookup(step.state, route_of(step.state, name))

    def _contents_of(self, item: ShiftedItem) -> tuple[Any, list[Connection]]:
        """The values and connections of an edited item, for its new place in the merged view."""
        step, links = item.edited, []
        for name, link in step.connections.items():
            if is_under(name, item.name):
                own = self._connection(link) if step in self._counterparts else link
                links.append(replace(own, name=item.new_name + name.removeprefix(item.name)))
        return lookup(step.state, route_of(step.state, item.name)), links

    def _follow_labels(self) -> None:
        """Let the parents of subworkflows, and their reports, use the labels that the merged view has."""
        for source, output in self._inner_outputs.items():
            source.port = output.name
        for step in (step for view in self._views for step in view.steps if step.subworkflow):
            inputs = set(step.subworkflow.inputs) if step.subworkflow else set()
            links = []
            for link in step.connections.values():
                if link.inner and link.inner not in inputs:
                    self._loose_ends += [(step, link.inner, source) for source in link.sources]
                else:
                    link.name = (link.inner.label if link.inner else None) or link.name
                    links.append(link)
            step.connections = {link.name: link for link in links}
        for difference in self._sides.theirs:
            view = difference.views[1]
            if difference.is_report and "report" in view.metadata:
                view.metadata["report"] = report_following(view.metadata["report"], self._renames[view])


def _taker(kind: str) -> Callable[[Merger, Change], None]:
    """The method that copies our side of a difference. What they "add" we have removed, and the other way round."""
    if kind.startswith("add-"):
        return Merger._drop_part
    if kind.startswith("remove-"):
        return Merger._wire_copy
    return _TAKERS[kind]


_TAKERS: dict[str, Callable[[Merger, Change], None]] = {
    **dict.fromkeys(("relabel", "annotate", "when", "comment"), Merger._take_attribute),
    **dict.fromkeys(STATE_KINDS, Merger._take_connection),
    "metadata": Merger._take_metadata,
    "input-definition": Merger._take_definition,
    "tool": Merger._take_tool,
    "action": Merger._take_action,
    "output-source": Merger._take_output_source,
}


def _steps(difference: Change) -> tuple[Step, Step]:
    assert isinstance(difference.before, Step) and isinstance(difference.after, Step)
    return difference.before, difference.after


def _set_in_new_places(moved: Moved, setting: Any) -> None:
    """The places are not there if the update has lost a conflict."""
    _, step = _steps(moved.difference)
    for place in moved.places:
        route = route_of(step.state, place)
        if isinstance(setting, Connection):
            if place in step.connections or lookup(step.state, route) is not ABSENT:
                step.connections[place] = replace(setting, name=place)
        elif lookup(step.state, route) is not ABSENT:
            step.state = store(step.state, route, setting)


def _put_item(step: Step, name: str, values: Any, links: list[Connection]) -> None:
    """Replace a conditional, or an item of a repeat. That keeps the number that Galaxy has written into it."""
    route = route_of(step.state, name)
    present = lookup(step.state, route)
    if isinstance(present, dict) or isinstance(values, dict):
        values = values if isinstance(values, dict) else {}
        step.state = store(step.state, route, _with(values, "__index__", lookup(present, ("__index__",))))
    others = {key: link for key, link in step.connections.items() if not is_under(key, name)}
    step.connections = others | {link.name: link for link in links}


def _workflow_of(source: Source) -> Workflow:
    assert source.step is not None and source.step.subworkflow is not None
    return source.step.subworkflow


def _inner_output(source: Source) -> Output | None:
    return source.step.subworkflow.output_named(source.port) if source.step and source.step.subworkflow else None


def _with(mapping: dict[Any, Any], key: Any, value: Any) -> dict[Any, Any]:
    """A copy with one value set, or removed for ``ABSENT``."""
    return {name: item for name, item in (mapping | {key: value}).items() if item is not ABSENT}


def _names_by_step(differences: list[Change]) -> dict[tuple[Step, Step], list[str]]:
    names: dict[tuple[Step, Step], list[str]] = {}
    for difference in differences:
        if difference.kind in STATE_KINDS:
            names.setdefault(_steps(difference), []).append(difference.key)
    return names


def _with_values(state: dict[str, Any], step: Step, names: list[str], groups: list[str]) -> dict[str, Any]:
    """A state with a step's values for some names. A group that was rebuilt is taken whole."""
    for name in dict.fromkeys(next((group for group in groups if is_under(name, group)), name) for name in names):
        value = lookup(step.state, route_of(step.state, name))
        route = route_of(state if value is ABSENT else step.state, name)
        if value is not ABSENT or lookup(state, route) is not ABSENT:
            state = store(state, route, value)
    return state
