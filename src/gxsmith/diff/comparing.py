"""List what changed between two workflows. Layout, numbering and bookkeeping are counted apart."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from gxsmith.diff import noise
from gxsmith.diff.canvas import canvas_changes, pair_drawings
from gxsmith.diff.change import Change, Part
from gxsmith.diff.comparison import Comparison
from gxsmith.diff.matching import match_by_keys, match_steps
from gxsmith.workflow import Comment, Connection, Output, Source, Step, Tool, Workflow
from gxsmith.workflow.state import ABSENT, means_same
from gxsmith.workflow.tool_ids import ToolId

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["compare"]


def compare(
    old: Workflow, new: Workflow, toolbox: "Toolbox | None" = None, origins: Mapping[Part, Part] | None = None
) -> Comparison:
    """List every difference in meaning. With tool definitions, a default that only one file writes out is ignored.

    ``origins`` says which part of a third version some parts come from. Such a part is paired by that alone.
    """
    comparison = Comparison(old, new)
    _WorkflowComparer(comparison, old, new, toolbox if toolbox and toolbox.has_sources else None, origins).compare()
    return comparison


class _WorkflowComparer:
    """Compares one workflow or subworkflow with its old version."""

    def __init__(
        self,
        result: Comparison,
        old: Workflow,
        new: Workflow,
        toolbox: "Toolbox | None",
        origins: Mapping[Part, Part] | None,
    ) -> None:
        self._origins = origins
        self._result = result
        self._old, self._new = old, new
        self._toolbox = toolbox
        self._pairs = match_steps(old, new, origins)
        result.pairs |= self._pairs
        self._inner_outputs: dict[Output, Output] = {}

    def compare(self) -> dict[Output, Output]:
        """Record the changes, and return the old output of each new one."""
        self._metadata()
        kept = set(self._pairs.values())
        for old in self._old.steps:
            if old not in kept:
                self._add("remove-input" if old.is_input else "remove-step", old, None)
        inner_changes = {}
        for new, old in self._pairs.items():
            if old.subworkflow and new.subworkflow:
                start = len(self._result.changes)
                inner = _WorkflowComparer(self._result, old.subworkflow, new.subworkflow, self._toolbox, self._origins)
                self._inner_outputs |= inner.compare()
                inner_changes[new] = self._result.changes[start:]
                del self._result.changes[start:]
        for new in self._new.steps:
            if new in self._pairs:
                self._step(self._pairs[new], new)
                self._result.changes += inner_changes.get(new, ())
            else:
                self._add("add-input" if new.is_input else "add-step", None, new)
        if self._old.comments or self._new.comments:
            self._comments()
        self._result.presentation.update(self._layout_differences())
        return self._outputs()

    def _add(self, kind: str, before: Part | None, after: Part | None, *details: Any) -> None:
        self._result.changes.append(Change(kind, (self._old, self._new), before, after, *details))

    def _fields(self, kind: str, before: Part | None, after: Part | None, old: Any, new: Any) -> None:
        if old == new:
            return
        for key in {**old, **new}:
            if old.get(key, ABSENT) != new.get(key, ABSENT):
                self._add(kind, before, after, key, old.get(key, ABSENT), new.get(key, ABSENT))

    def _metadata(self) -> None:
        was, now = noise.metadata(self._old), noise.metadata(self._new)
        if noise.is_default_name(self._old, self._new):
            was["name"] = now["name"] = ""
        self._fields("metadata", None, None, was, now)

    def _step(self, old: Step, new: Step) -> None:
        for kind, name in (("relabel", "label"), ("annotate", "annotation"), ("when", "when")):
            if getattr(old, name) != getattr(new, name):
                self._add(kind, old, new, name, getattr(old, name) or ABSENT, getattr(new, name) or ABSENT)
        if old.definition != new.definition:
            was, now = noise.input_settings(old), noise.input_settings(new)
            for key in (key for key in {**was, **now} if was.get(key) != now.get(key)):
                self._add("input-definition", old, new, key, *(step.definition.get(key, ABSENT) for step in (old, new)))
        if not (old.tool and old.tool == new.tool and old.plan == new.plan) and _tool(old) != _tool(new):
            self._add("tool", old, new, "", _tool(old), _tool(new))
        if old.state != new.state or old.connections.keys() != new.connections.keys():
            self._parameters(old, new)
        self._connections(old, new)
        if old.actions or new.actions:
            self._actions(old, new)

    def _parameters(self, old: Step, new: Step) -> None:
        was, now = _values_to_compare(old, new)
        for step, values, other, others in ((old, was, new, now), (new, now, old, was)):
            if step.keeps_whole_state and not other.keeps_whole_state:
                for name in noise.spelt_out_defaults(step, values, self._toolbox) - others.keys():
                    del values[name]
        for name in {**was, **now}:
            before, after = was.get(name, ABSENT), now.get(name, ABSENT)
            if isinstance(before, str) and before == after:
                continue
            links = [link for link in (old.connections.get(name), new.connections.get(name)) if link]
            if any(link.default is not None for link in links):
                continue  # it is compared with its connection
            is_rewire = any(link.sources for link in links)
            if not means_same(before, after) and not (is_rewire and after is ABSENT):
                self._add("parameter", old, new, name, before, after)

    def _connections(self, old: Step, new: Step) -> None:
        olds = {link.inner or name: link for name, link in noise.connections(old).items()}
        for name, link in noise.connections(new).items():
            was = olds.pop(self._result.pairs.get(link.inner, link.inner) if link.inner else name, None)
            self._connection(old, new, was or Connection(name), link)
        for was in olds.values():
            self._connection(old, new, was, Connection(was.name))

    def _connection(self, old: Step, new: Step, was: Connection, now: Connection) -> None:
        if [*map(self._old_source, was.sources)] != [*map(self._old_source, now.sources)]:
            self._add("rewire", old, new, now.name, *([s.title for s in link.sources] or ABSENT for link in (was, now)))
        if was.default is not now.default and not means_same(was.default, now.default):
            before, after = (
                noise.parameters(step).get(link.name, ABSENT) if link.default is None else link.default
                for step, link in ((old, was), (new, now))
            )
            if not means_same(before, after):
                self._add("parameter", old, new, now.name, before, after)

    def _old_source(self, source: Source) -> tuple[Any, Any]:
        """A source's step and port as the old workflow has them, so that old and new sources compare equal."""
        step = source.step
        if step is None:
            return None, source.written
        inner = step.subworkflow.output_named(source.port) if step.subworkflow else None
        if inner and (passed := inner.source.step) and passed.is_input and not noise.output_label(inner):
            return self._pairs.get(step, step), self._result.pairs.get(passed, passed)  # such an output is not paired
        return self._pairs.get(step, step), self._inner_outputs.get(inner, inner) if inner else source.port

    def _actions(self, old: Step, new: Step) -> None:
        was, now = ({(key[0], self._old_source(Source(s, key[1]))): key for key in s.actions} for s in (old, new))
        for name, key in {**was, **now}.items():
            before = old.actions[was[name]] if name in was else ABSENT
            after = new.actions[key] if name in now else ABSENT
            if before != after and self._with_new_labels(before) != after:
                self._add("action", old, new, ":".join(key), before, after)

    def _with_new_labels(self, action: Any) -> Any:
        """A rename action with the new label in each ``${label}``, since following a relabel is no change."""
        if not (isinstance(action, dict) and isinstance(action.get("newname"), str)):
            return action
        from gxsmith.workflow.mentions import with_placeholders_renamed  # most comparisons never need it

        names = {str(was.label): str(now.label) for now, was in self._pairs.items() if now.is_input}
        return action | {"newname": with_placeholders_renamed(action["newname"], names)}

    def _outputs(self) -> dict[Output, Output]:
        """Record the changes of outputs, and return the old output for each new one."""
        keys: list[Callable[[Output], Hashable]] = [
            lambda output: (noise.output_label(output), self._old_source(output.source)),
            noise.output_label,
            lambda output: self._old_source(output.source),
        ]
        pairs, olds, news = match_by_keys(noise.outputs(self._old), noise.outputs(self._new), keys, self._origins)
        for old in olds:
            self._add("remove-output", old, None)
        for new, old in pairs.items():
            if noise.output_label(old) != noise.output_label(new):
                self._add("relabel", old, new, "label", old.label or ABSENT, new.label or ABSENT)
            if self._old_source(old.source) != self._old_source(new.source):
                self._add("output-source", old, new, "", old.source.title, new.source.title)
            if old.annotation != new.annotation and self._old.format == self._new.format:
                self._add("annotate", old, new, "annotation", old.annotation or ABSENT, new.annotation or ABSENT)
        for new in news:
            self._add("add-output", None, new)
        self._result.other_pairs.update(pairs.items())
        return pairs

    def _comments(self) -> None:
        olds, news = ([c for c in view.comments if c.kind != "freehand"] for view in (self._old, self._new))
        keys: list[Callable[[Comment], Hashable]] = [
            lambda comment: (comment.kind, comment.text, self._members(comment)),  # frames may share a title
            lambda comment: (comment.kind, comment.text),
            lambda comment: (comment.kind, comment.label or comment),
            lambda comment: (comment.kind, repr(comment.style.get("position"))),
            lambda comment: (comment.kind, self._members(comment)),
        ]
        pairs, olds, news = match_by_keys(olds, news, keys, self._origins)
        for new, old in pairs.items():
            self._comment(old, new)
        for old in olds:
            self._add("remove-comment", old, None)
        for new in news:
            self._add("add-comment", None, new)
        drawings = pair_drawings(self._old, self._new)
        self._result.drawing_pairs |= drawings
        all_pairs: dict[Part, Part] = dict([*self._pairs.items(), *pairs.items(), *drawings.items()])
        self._result.canvas_changes += canvas_changes((self._old, self._new), all_pairs)

    def _comment(self, old: Comment, new: Comment) -> None:
        self._result.other_pairs[new] = old
        if old.text != new.text:
            self._add("comment", old, new, "text", old.text, new.text)
        if old.style != new.style or (old.steps and self._members(old) != self._members(new)):
            self._result.presentation["comments moved or restyled"] += 1

    def _members(self, comment: Comment) -> Any:
        """A frame's steps as the old workflow has them. An empty frame equals only itself."""
        return frozenset(self._pairs.get(m.step, m.step) for m in comment.steps if m.step) or comment

    def _layout_differences(self) -> Iterator[str]:
        for new, old in self._pairs.items():
            if old.position != new.position and old.position and new.position:
                yield "steps moved"
            if old.index != new.index and self._old.format == self._new.format == "ga":
                yield "steps renumbered"
            if old.uuid != new.uuid and old.uuid and new.uuid:
                yield "uuids replaced"
        order = [
            self._pairs[step].index for step in sorted(self._new.inputs, key=attrgetter("index")) if step in self._pairs
        ]
        if order != sorted(order):
            yield "run forms with the inputs in another order"


def _values_to_compare(old: Step, new: Step) -> tuple[dict[str, Any], dict[str, Any]]:
    """The values of two steps. Where the same inputs are fed, the groups that are equal in both are left out."""
    if _fed(old) != _fed(new) or old.kind != new.kind:
        return noise.parameters(old), noise.parameters(new)
    was = {key: value for key, value in old.state.items() if new.state.get(key, ABSENT) != value}
    now = {key: value for key, value in new.state.items() if key in was or key not in old.state}
    return noise.parameters(old, was), noise.parameters(new, now)


def _fed(step: Step) -> set[str]:
    return {name for name, link in step.connections.items() if link.sources}


def _tool(step: Step) -> Any:
    """What a step runs: its tool, or the reference to a subworkflow that is not at hand."""
    tool = step.tool
    if tool is None:
        return ABSENT if step.subworkflow else {"id": step.reference}
    revision = (tool.repository or {}).get("changeset_revision")
    facts = {"id": tool.id, "version": tool.version, "revision": revision, "embedded": tool.embedded}
    facts |= {"plan": step.plan, "repository": _other_repository(tool)}
    return {name: value for name, value in facts.items() if value}


def _other_repository(tool: Tool) -> dict[str, Any]:
    """What a step says of its tool's repository, as far as the tool's id does not say the same."""
    parts, given = ToolId.parse(tool.id or ""), tool.repository or {}
    implied = {"tool_shed": parts.shed, "owner": parts.owner, "name": parts.repository}
    return {key: given[key] for key, value in implied.items() if given.get(key, value) != value}
