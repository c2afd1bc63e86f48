"""Edits that add a step with no tool to resolve, or remove any step."""

import json
from typing import Any

from msgspec import field

from gxsmith.document import Document, load, parse
from gxsmith.edit.anchors import Anchor, Blocked, Selector, Sources, find_sources, find_step, find_workflow
from gxsmith.edit.bench import Bench
from gxsmith.edit.connecting import check_connection, connect
from gxsmith.edit.expected import fingerprint
from gxsmith.edit.kinds.base import Edit, Replacing
from gxsmith.edit.references import check_label, fix_numbered_ports
from gxsmith.errors import GxsmithError, quoted
from gxsmith.workflow import Step

__all__ = ["AddSubworkflow", "RemoveStep", "_NewStep", "remove_step"]


class _NewStep(Edit, kw_only=True):
    label: str | None = None
    annotation: str = ""
    connections: dict[str, Sources] = field(default_factory=dict, name="in")
    when: str | None = None
    within: Anchor | None = None
    uuid: str | None = None

    def start(self, bench: Bench, kind: str) -> Step:
        """The step, not yet wired or in its workflow."""
        workflow = find_workflow(bench.workflow, self.within)
        check_label(self.label, workflow.steps)
        step = bench.new_step(workflow, kind, self.label, self.uuid)
        step.annotation = self.annotation
        step.when = self.when or ("$(inputs.when)" if "when" in self.connections else None)
        return step

    def finish(self, bench: Bench, step: Step) -> None:
        """Wire the step and put it in."""
        wiring = {name: find_sources(step.workflow, sources) for name, sources in self.connections.items()}
        for name, sources in wiring.items():
            check_connection(bench, step, name, sources)
        fix_numbered_ports(bench, step.workflow)
        for name, sources in wiring.items():
            connect(bench, step, name, sources)
        bench.add(step)
        bench.outcome.reaches.append(step)


class AddSubworkflow(_NewStep, kw_only=True):
    """Embed a workflow of either format as a step: the mapping `workflow`, or a `file` beside the change-set."""

    one_of = ("workflow", "file")

    workflow: dict[str, Any] | None = None
    file: str | None = None

    def apply(self, bench: Bench) -> str:
        step = self.start(bench, "subworkflow")
        try:
            document = self._document(bench)
            step.subworkflow = bench.revision.embed(document, step, bench.folder)
        except GxsmithError as error:
            raise Blocked(f"the subworkflow cannot be read: {error.at}: {error.message}", error.hint) from None
        if fault := next((fault for view in step.subworkflow.walk() for fault in view.faults), None):
            raise Blocked(f"the subworkflow is malformed: {fault.message}")
        self.finish(bench, step)
        bench.spelt_out |= dict.fromkeys([*step.subworkflow.walk(), *step.subworkflow.all_steps()], bench.outcome)
        return f"{step.full_title} is added"

    def _document(self, bench: Bench) -> Document:
        if self.file is None:
            return parse(json.dumps(self.workflow), str(bench.folder / "workflow.json"))
        from gxsmith.document.paths import inside

        path = inside(bench.folder, self.file)
        if path is None:
            raise Blocked(f"{quoted(self.file)} is outside the change-set's folder", "put a copy in that folder")
        return load(path)


class RemoveStep(Replacing, kw_only=True):
    """Remove a step, with the workflow outputs that it makes. Other edits must rewire or remove the steps it feeds."""

    step: Anchor

    def apply(self, bench: Bench) -> str:
        step = find_step(bench.workflow, self.step)
        self.require_expected(bench, step.full_title, step, fingerprint)
        return remove_step(bench, step)


def remove_step(bench: Bench, step: Step) -> str:
    """Take a step or input out. What depends on it is judged when all edits have been counted."""
    workflow = step.workflow
    fix_numbered_ports(bench, workflow)
    workflow.steps.remove(step)
    for anchor in (step.label, Selector(index=step.index), Selector(uuid=step.uuid)):
        workflow.anchors.pop(anchor, None)
    bench.gone[step] = bench.outcome
    bench.pending.pop(step, None)
    bench.outcome.removed.append(step)
    for kind in ("input", "step") if step.label else ():
        bench.lost_labels[workflow, kind, str(step.label)] = bench.outcome
    return f"{step.full_title} is removed"
