"""An index of one workflow's names and outputs, so that thousands of edits do not each search all of its parts."""

from gxsmith.workflow import Output, Source, Step, Workflow

__all__ = ["PartsIndex"]


class PartsIndex:
    """Edits add to it, and never take from it. So a miss is certain, and a hit has to be checked."""

    def __init__(self, workflow: Workflow) -> None:
        self._workflow = workflow
        self.step_names = {name for step in workflow.steps for name in (step.label, step.key)}
        self.output_names = {name for output in workflow.outputs for name in (output.label, output.key)}
        self.uuids = {step.uuid for step in workflow.steps}
        self._outputs: dict[Step | None, list[Output]] = {}
        for output in workflow.outputs:
            self.add_output(output)

    def add_output(self, output: Output) -> None:
        """Record an output that is new, or has a new source."""
        self._outputs.setdefault(output.source.step, []).append(output)

    def output_of(self, source: Source) -> Output | None:
        """The workflow output that shows a port, if any."""
        for output in self._outputs.get(source.step, ()):
            is_on_port = output.source.step is source.step and output.source.port == source.port
            if is_on_port and output in self._workflow.outputs:
                return output
        return None
