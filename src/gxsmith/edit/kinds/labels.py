"""Edits of names and descriptions. None of them changes what a workflow computes."""

from typing import Any, Literal

from msgspec.structs import replace

from gxsmith.document import Place
from gxsmith.document.values import same
from gxsmith.edit.anchors import Anchor, PartName, anchor_path, find_input, find_output, find_step, find_workflow
from gxsmith.edit.blocked import Blocked
from gxsmith.edit.changeset.as_written import text_list
from gxsmith.edit.context import EditContext
from gxsmith.edit.kinds.base import Replacing
from gxsmith.edit.operations.references import relabel_output, relabel_step
from gxsmith.errors import quoted
from gxsmith.workflow import Output, Step, Workflow

__all__ = ["Annotate", "Relabel", "SetMetadata"]

Field = Literal[
    "name", "annotation", "license", "release", "creator", "tags", "readme", "help", "doi", "logo_url", "report"
]
_TEXT_LISTS = ("tags", "doi")
"""The fields that hold a list of texts."""
_LONGEST_VALUE_SHOWN = 70


class _Naming(Replacing, kw_only=True):
    """The fields of the kinds that set a text of one step, input or output."""

    one_of = ("step", "input", "output", "name")
    target_fields = ("step", "input", "output", "name")
    long_fields = ("to",)

    step: Anchor | None = None
    input: Anchor | None = None
    output: Anchor | None = None
    name: str | None = None
    to: str | None

    def part(self, root: Workflow) -> tuple[Workflow, Step | Output, str]:
        """The part that is named, its workflow, and its title."""
        output: Anchor | None = self.output
        if self.name is not None and any(part.label == self.name for part in root.outputs):
            if any(step.label == self.name for step in root.steps):
                raise Blocked(f"both a step and an output are labelled {quoted(self.name)}", "say which is meant")
            output = self.name
        if output is not None:
            workflow, found = find_output(root, output)
            title = f"output {quoted(found.label)}" if found.label else f"the output of {found.source.title}"
            return workflow, found, title + (f" in {workflow.parent.full_title}" if workflow.parent else "")
        anchor = next(anchor for anchor in (self.input, self.step, self.name) if anchor is not None)
        step = find_step(root, anchor) if self.input is None else find_input(root, anchor)
        return step.workflow, step, step.full_title


class Relabel(_Naming):
    """Give a step, input or output the label `to`; null takes it away. `name` is any of the three, if only one fits.

    In a subworkflow that several steps share, the label changes for all of them.
    """

    def apply(self, context: EditContext) -> str:
        uses = self._part_in_each_use(context.workflow)
        _, part, title = uses[0]
        label = self.to or None
        if part.label == label:
            return context.unchanged(f"{title} already has that label")
        self.require_expected(context, f"the label of {title}", part, lambda named: named.label)
        for workflow, part, _ in uses:
            if isinstance(part, Step):
                relabel_step(context, part, label)
            else:
                relabel_output(context, workflow, part, label)
        for _, _, other in uses[1:]:
            context.note(f"{other} follows, as the subworkflow is shared")
        return f"{title} is now {quoted(label) if label else 'unlabelled'}"

    def _part_in_each_use(self, root: Workflow) -> list[tuple[Workflow, Step | Output, str]]:
        """As ``part``, and then the same for each other step that runs the subworkflow which the part is in."""
        field = next(name for name in self.one_of if getattr(self, name) is not None)
        path = anchor_path(getattr(self, field))
        holder = find_step(root, list(path[:-1])) if len(path) > 1 else None
        if holder is None or holder.subworkflow is None or not holder.reference:
            return [self.part(root)]
        named = holder.subworkflow
        others = [view for view in root.walk() if view is not named and view.place == named.place]
        from_inside = replace(self, **{field: path[-1]})
        return [from_inside.part(view) for view in (named, *others)]

    def new_label(self) -> PartName | None:
        return self.label_in_scope("output" if anchor_path(self.output) else "step", self.to)


class Annotate(_Naming):
    """Set the description of a step, input or output to `to`. With none of those, it is the workflow's."""

    def mistake(self) -> str | None:
        return None if self._is_for_workflow else super().mistake()

    def apply(self, context: EditContext) -> str:
        if self._is_for_workflow:
            return SetMetadata(field="annotation", value=self.to, from_=self.from_).apply(context)
        workflow, part, title = self.part(context.workflow)
        if part.annotation == (self.to or ""):
            return context.unchanged(f"{title} already has that annotation")
        if isinstance(part, Output) and workflow.format == "ga":
            raise Blocked("a .ga file has no place for an output's annotation", "annotate the step that makes it")
        self.require_expected(context, f"the annotation of {title}", part, lambda named: named.annotation)
        part.annotation = self.to or ""
        return f"{title} has a new annotation"

    @property
    def _is_for_workflow(self) -> bool:
        return all(getattr(self, name) is None for name in self.one_of)


class SetMetadata(Replacing, kw_only=True):
    """Set one of the workflow's own fields; null removes it. `report` is the Markdown."""

    target_fields = ("field", "within")
    long_fields = ("value",)

    field: Field
    value: Any
    within: Anchor | None = None

    def mistake(self) -> str | None:
        value = self._value
        if self.field == "creator" and value:
            if not (isinstance(value, list) and all(isinstance(item, dict) and "class" in item for item in value)):
                return "`creator` must be a list of mappings, each with `class: Person` or `class: Organization`"
        elif self.field in _TEXT_LISTS and value:
            if not (isinstance(value, list) and all(isinstance(item, str) for item in value)):
                return f"`{self.field}` must be a list of texts"
        elif value and not isinstance(value, str):
            return f"`{self.field}` must be text"
        return super().mistake()

    def apply(self, context: EditContext) -> str:
        workflow = find_workflow(context.workflow, self.within)
        value = self._value or None
        title = f"{self.field} in {workflow.parent.full_title}" if workflow.parent else self.field
        if same(workflow.metadata.get(self.field), value):
            return context.unchanged(f"{title} already has that value")
        self.require_expected(context, title, workflow, self._present_value)
        context.edited_metadata[workflow, self.field] = context.outcome
        if value is None:
            del workflow.metadata[self.field]
            return f"{title} is removed"
        workflow.metadata[self.field] = value
        if self.field == "report":
            context.given_in_full[workflow] = context.outcome
        return f"{title} is now {quoted(value)}" if len(str(value)) < _LONGEST_VALUE_SHOWN else f"{title} is set"

    def _present_value(self, workflow: Workflow) -> Any:
        from gxsmith.diff import noise

        return noise.metadata(workflow).get(self.field)

    @property
    def _value(self) -> Any:
        if self.field == "report" and isinstance(self.value, dict):
            return self.value.get("markdown", self.value)
        return str(self.value) if type(self.value) in (int, float) else self.value

    @classmethod
    def read_value(cls, value: Any, place: Place, fields: dict[str, Any]) -> Any:
        if fields.get("field") in _TEXT_LISTS and isinstance(value, list):
            return text_list(value, place)
        return super().read_value(value, place, fields)
