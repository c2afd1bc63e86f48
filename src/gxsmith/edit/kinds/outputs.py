"""Edits of workflow outputs, and of the actions that follow a step's job."""

from typing import Any

from gxsmith.document import Place
from gxsmith.edit.anchors import Anchor, PartName, find_input, find_output, find_port, find_step, spell
from gxsmith.edit.blocked import Blocked, listed
from gxsmith.edit.context import EditContext
from gxsmith.edit.kinds.base import Edit, Replacing
from gxsmith.edit.operations.connecting import check_port, declare
from gxsmith.edit.operations.expected_values import source_text
from gxsmith.edit.operations.references import check_output_label, drop_output, relabel_output
from gxsmith.errors import quoted
from gxsmith.workflow import Output, Source, Step, Workflow
from gxsmith.workflow.format2.terms import ACTIONS, action_arguments, action_shorthand

__all__ = ["AddOutput", "ExposeOutput", "RemoveOutput", "SetAction", "action_value", "point_output"]

_OBSERVABLE_ACTIONS = ("ChangeDatatypeAction", "ColumnSetAction")


class ExposeOutput(Edit, kw_only=True):
    """Make a step's `port`, or an input, a workflow output with this `label`. It is no longer hidden."""

    one_of = ("step", "input")
    target_fields = ("step", "input", "label", "port")
    is_structural = True

    step: Anchor | None = None
    input: Anchor | None = None
    port: str | None = None
    label: str | None
    annotation: str = ""

    def apply(self, context: EditContext) -> str:
        root = context.workflow
        step = find_input(root, self.input) if self.input is not None else find_step(root, self.step or [])
        workflow, label, source = step.workflow, self.label or None, find_port(step, self.port)
        title = f"the result of {step.title}" if step.plan and self.port is None else source.title
        summary = f"{title} is the output {quoted(label)}" if label else f"{title} is an output"
        present = context.index(workflow).output_of(source)
        if present and present.label == label:
            return context.unchanged(summary + " already")
        if present and not present.label:
            relabel_output(context, workflow, present, label)
            _unhide(context, source)
            context.outcome.added.append(present)
            return summary
        orphan = _orphan_labelled(context, workflow, label)
        if orphan is None:
            check_output_label(context, workflow, label)
        output = orphan or Output(label, source, uuid=context.uuid(workflow, step.index, step.uuid, source.port))
        point_output(context, workflow, output, source, is_new=orphan is None)
        if workflow.format == "gxformat2":
            output.annotation = self.annotation or output.annotation
        elif self.annotation:
            context.note("a .ga file has no place for an output's annotation")
        return summary

    def new_label(self) -> PartName | None:
        return self.label_in_scope("output", self.label)


class AddOutput(ExposeOutput):
    """The same as expose-output. The Foundry uses this name for an output of a new step."""


class RemoveOutput(Replacing, kw_only=True):
    """Stop offering an output. The step that makes it stays."""

    keeps_results = True

    output: Anchor

    def apply(self, context: EditContext) -> str:
        workflow, output = find_output(context.workflow, self.output)
        self.require_expected(context, f"output {spell(self.output)}", output, lambda part: source_text(part.source))
        drop_output(context, workflow, output)
        return f"output {spell(self.output)} is removed"


class SetAction(Replacing, kw_only=True):
    """Set a post-job action on a step's `port`; a `value` of null or false removes it.

    `action` is hide, rename, change_datatype, add_tags, remove_tags, set_columns or delete_intermediate_datasets.
    It may also be Galaxy's own type, such as EmailAction, with a mapping of arguments as the `value`.
    """

    target_fields = ("step", "port", "action")
    long_fields = ("value",)

    step: Anchor
    port: str | None = None
    action: str
    value: Any = True

    def mistake(self) -> str | None:
        if self.action not in ACTIONS and not self.action.endswith("Action"):
            return f"{quoted(self.action)} is not an action; use one of {listed(ACTIONS)}"
        if self.action in ACTIONS and ACTIONS[self.action][1] and isinstance(self.value, dict | bool) and self.value:
            return f"the action {self.action} needs text as its `value`"
        return super().mistake()

    def apply(self, context: EditContext) -> str:
        step = find_step(context.workflow, self.step)
        kind = ACTIONS[self.action][0] if self.action in ACTIONS else self.action
        port = self.port or ("" if self.action not in ACTIONS else _only_port(context, step))
        title = f"{self.action} on {Source(step, port).title if port else step.title}"
        arguments = None
        if self.value is not None and self.value is not False:
            given = self.value if isinstance(self.value, dict) else {}
            arguments = action_arguments(self.action, self.value) if self.action in ACTIONS else given
        if step.actions.get((kind, port)) == arguments:
            return context.unchanged(f"{title} is so already")
        self.require_expected(context, title, step, lambda part: action_value(kind, part.actions.get((kind, port))))
        if arguments is None:
            del step.actions[kind, port]
        elif step.is_input:
            raise Blocked(f"{step.title} runs no job, and so can have no action")
        else:
            if port and (kind, port) not in step.actions and step not in context.given_in_full:
                check_port(context, find_port(step, port))
            step.actions[kind, port] = arguments
        context.touch(step, reaches=kind in _OBSERVABLE_ACTIONS)
        return f"{title} is {'removed' if arguments is None else 'set'}"

    @classmethod
    def read_value(cls, value: Any, place: Place, fields: dict[str, Any]) -> Any:
        """For an action that takes text, such as rename, ``yes`` is that word. Only ``false`` removes the action."""
        written = super().read_value(value, place, fields)
        if not isinstance(value, bool):
            return written
        _, text_argument = ACTIONS.get(str(fields.get("action")), (None, None))
        is_removal = str(written).lower() == "false"
        return written if text_argument and not is_removal else value


def _only_port(context: EditContext, step: Step) -> str:
    """The port of a step that has just one, by its file or else by its tool's definition."""
    definition = None if step.known_ports() else context.definition(step)
    names = [output.name for output in definition.outputs] if definition else []
    if len(names) > 1:
        raise Blocked(f"the edit does not say which port of {step.title}", f"add `port`; known: {listed(names)}")
    return find_port(step, names[0] if names else None).port


def action_value(kind: str, arguments: dict[str, Any] | None) -> Any:
    """A post-job action's arguments as the ``value`` of set-action gives them, or None for no action."""
    if arguments is None:
        return None
    shorthand = action_shorthand(kind, arguments)
    return shorthand[1] if shorthand else arguments or True


def point_output(
    context: EditContext, workflow: Workflow, output: Output, source: Source, *, is_new: bool = False
) -> None:
    """Make a port the source of an output, and add the output to the workflow if it is new."""
    assert source.step is not None
    other = context.index(workflow).output_of(source)
    if other and other is not output:
        reason = f"{source.title} already is the output {quoted(other.name)}, and Galaxy keeps one for each port"
        raise Blocked(reason, "relabel or remove that output")
    check_port(context, source)
    declare(context, source)
    output.source = source
    context.index(workflow).add_output(output)
    _unhide(context, source)
    if is_new:
        workflow.outputs.append(output)
        context.outcome.added.append(output)
    else:
        context.outcome.reaches.append(output)
    context.touch(source.step)


def _unhide(context: EditContext, source: Source) -> None:
    if source.step and source.step.actions.pop(("HideDatasetAction", source.port), None) is not None:
        context.note("it is no longer hidden")


def _orphan_labelled(context: EditContext, workflow: Workflow, label: str | None) -> Output | None:
    """The output of this label, if an earlier edit has removed its step."""
    if not label or label not in context.index(workflow).output_names:
        return None
    orphans = (output for output in workflow.outputs if output.source.step in context.removed_steps)
    return next((output for output in orphans if output.label == label), None)
