"""Edits that add a step with no tool to resolve, or remove any step."""

import json
from typing import Any

from msgspec import UNSET, field

from gxsmith.document import Document, load, parse
from gxsmith.edit.anchors import Anchor, PartName, Sources, find_sources, find_step, find_workflow
from gxsmith.edit.blocked import Blocked
from gxsmith.edit.context import EditContext
from gxsmith.edit.kinds.base import Edit, Replacing, require_expected
from gxsmith.edit.operations.connecting import check_connection, connect
from gxsmith.edit.operations.expected_values import fingerprint
from gxsmith.edit.operations.references import check_step_label, fix_numbered_ports
from gxsmith.errors import GxsmithError, quoted
from gxsmith.workflow import Step, Workflow

__all__ = ["AddSubworkflow", "RemoveStep", "_NewStep", "embed_workflow", "remove_step"]


class _NewStep(Edit, kw_only=True):
    """The fields and the wiring of the kinds that add a step."""

    target_fields = ("label", "within")
    is_structural = True

    label: str | None = None
    annotation: str = ""
    connections: dict[str, Sources] = field(default_factory=dict, name="in")
    when: str | None = None
    within: Anchor | None = None
    uuid: str | None = None

    def start(self, context: EditContext, kind: str) -> Step:
        """Create the step, without connecting it or adding it to its workflow."""
        workflow = find_workflow(context.workflow, self.within)
        check_step_label(context, workflow, self.label)
        step = context.new_step(workflow, kind, self.label, self.uuid)
        step.annotation = self.annotation
        step.when = self.when or ("$(inputs.when)" if "when" in self.connections else None)
        return step

    def finish(self, context: EditContext, step: Step) -> None:
        """Connect the step and add it to its workflow."""
        wiring = {name: find_sources(step.workflow, sources) for name, sources in self.connections.items()}
        for name, sources in wiring.items():
            check_connection(context, step, name, sources)
        fix_numbered_ports(context, step.workflow)
        for name, sources in wiring.items():
            connect(context, step, name, sources)
        context.add(step)
        context.outcome.reaches.append(step)

    def new_label(self) -> PartName | None:
        return self.label_in_scope("step", self.label)

    def sources_used(self) -> list[Sources]:
        return list(self.connections.values())


class AddSubworkflow(_NewStep, kw_only=True):
    """Embed a workflow of either format as a step: the mapping `workflow`, or a `file` beside the change-set."""

    one_of = ("workflow", "file")
    long_fields = ("workflow",)

    workflow: dict[str, Any] | None = None
    file: str | None = None

    def apply(self, context: EditContext) -> str:
        step = self.start(context, "subworkflow")
        step.subworkflow = embed_workflow(context, step, self.workflow, self.file)
        self.finish(context, step)
        context.given_in_full |= dict.fromkeys(
            [*step.subworkflow.walk(), *step.subworkflow.all_steps()], context.outcome
        )
        return f"{step.full_title} is added"


def embed_workflow(context: EditContext, step: Step, mapping: dict[str, Any] | None, file: str | None) -> Workflow:
    """Read the workflow that an edit gives as a mapping or a file, to be written inside a step."""
    try:
        inner = context.revision.embed(_document(context, mapping, file), step, context.folder)
    except GxsmithError as error:
        raise Blocked(f"the subworkflow cannot be read: {error.at}: {error.message}", error.hint) from None
    if fault := next((fault for view in inner.walk() for fault in view.faults), None):
        raise Blocked(f"the subworkflow is malformed: {fault.message}")
    return inner


def _document(context: EditContext, mapping: dict[str, Any] | None, file: str | None) -> Document:
    if file is None:
        return parse(json.dumps(mapping), str(context.folder / "workflow.json"))
    from gxsmith.document.paths import inside

    path = inside(context.folder, file)
    if path is None:
        raise Blocked(f"{quoted(file)} is outside the change-set's folder", "put a copy in that folder")
    return load(path)


class RemoveStep(Replacing, kw_only=True):
    """Remove a step, with the workflow outputs that it makes. Other edits must rewire or remove the steps it feeds."""

    is_structural = True
    keeps_results = True

    step: Anchor

    def apply(self, context: EditContext) -> str:
        step = find_step(context.workflow, self.step)
        return remove_step(context, step, self.from_)


def remove_step(context: EditContext, step: Step, expected: Any = UNSET) -> str:
    """Remove a step or input that has the expected fingerprint. ``finalize`` checks that nothing still needs it."""

    def fingerprint_of(version: Step) -> str:
        return fingerprint(version, context.index(version.workflow).outputs_of(version))

    require_expected(context, expected, step.full_title, step, fingerprint_of)
    workflow = step.workflow
    fix_numbered_ports(context, workflow)
    context.take_out(step)
    context.removed_steps[step] = context.outcome
    context.outcome.removed.append(step)
    if step.label:
        for kind in ("input", "step"):
            context.lost_labels[workflow, kind, step.label] = context.outcome
    return f"{step.full_title} is removed"
