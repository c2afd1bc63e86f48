"""The workflow that a change-set asks for, with the edit that asked for each part of it."""

from typing import Any

from gxsmith.workflow import Comment, Output, Source, Step, Workflow

__all__ = ["ExpectedWorkflow", "Part"]

Part = Step | Output | Comment | Workflow


class ExpectedWorkflow:
    """``owners`` leads from a part, and the field of it that an edit sets, to that edit's number.

    A field is a kind of difference and its key, as ``gxsmith.diff`` has them. No field stands for the whole part.
    """

    def __init__(self, workflow: Workflow) -> None:
        self.workflow = workflow
        self.number = 0
        self.owners: dict[Part, dict[tuple[str, ...], int]] = {}
        self.added: dict[Part, int] = {}
        self.removed: dict[Part, int] = {}
        self.renamed: dict[Step | Output, str | None] = {}
        """The label that a part had at first."""
        self.tools: dict[Step, int] = {}
        """Steps whose tool or subworkflow is new, so that its ports and settings are still open."""
        self.tool_values: dict[Step, dict[str, Any]] = {}
        """For each of those, the values that the edits give to its parameters, by the names that they use."""
        self.impossible: dict[int, str] = {}
        self.unclear: dict[int, str] = {}
        self.sourceless: set[int] = set()
        """The impossible edits that ask for a wire from something that does not exist."""
        self._lost: dict[Source, int] = {}

    def settle(self) -> None:
        """An output goes with the step that makes it, and with the inner output that it shows."""
        for view in reversed(list(self.workflow.walk())):
            for output in list(view.outputs):
                step, port = output.source.step, output.source.port
                lost = self._lost.get(output.source) if step and step.has_port(port) is False else None
                if step and (number := self.removed.get(step) or lost):
                    self.number = number
                    self._drop_output(view, output)

    def remove(self, view: Workflow, step: Step | Output) -> None:
        """Take a part out of its workflow."""
        if isinstance(step, Output):
            self._drop_output(view, step)
            return
        view.steps.remove(step)
        self.removed[step] = self.number
        self.tools.pop(step, None)
        if parent := step.workflow.parent:
            for name in [name for name, link in parent.connections.items() if link.inner is step]:
                del parent.connections[name]
                self._own(parent, "rewire", name)

    def rename(self, view: Workflow, part: Step | Output, label: str | None) -> None:
        """Give a part another label."""
        self.renamed.setdefault(part, part.label)
        self._relabel(view, part, label)

    def _own(self, part: Part, *field: str) -> int:
        self.owners.setdefault(part, {})[field] = self.number
        return self.number

    def _relabel(self, view: Workflow, part: Step | Output, label: str | None) -> None:
        uses = _uses(view, part) if isinstance(part, Output) else []
        part.label, part.key = label, None if part.key == part.label else part.key
        for source in uses:
            source.port = part.name or source.port
        self._own(part, "relabel", "label")

    def _drop_output(self, view: Workflow, output: Output) -> None:
        self._lost |= dict.fromkeys(_uses(view, output), self.number)
        view.outputs.remove(output)
        self.removed[output] = self.number


def _uses(view: Workflow, output: Output) -> list[Source]:
    """Where the parent uses an inner output."""
    sources = view.parent.workflow.sources() if view.parent else ()
    return [source for source in sources if source.step is view.parent and view.output_named(source.port) is output]
