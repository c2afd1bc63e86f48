"""An index of one workflow's names and outputs, so that thousands of edits do not each search all of its parts."""

from gxsmith.workflow import Output, Source, Step, Workflow

__all__ = ["PartsIndex"]


class PartsIndex:
    """Edits add names and uuids, and never take them out. So a miss there is certain, and a hit has to be checked."""

    def __init__(self, workflow: Workflow) -> None:
        self.step_names = {name for step in workflow.steps for name in (step.label, step.key)}
        self.output_names = {name for output in workflow.outputs for name in (output.label, output.key)}
        self.uuids = {step.uuid for step in workflow.steps}
        self._outputs: dict[Step | None, list[Output]] = {}
        for output in workflow.outputs:
            self.add_output(output)
        self._sources_in_file: dict[Step | None, list[Source]] = {}
        for source in workflow.sources():
            if source.place:
                self._sources_in_file.setdefault(source.step, []).append(source)

    def add_output(self, output: Output) -> None:
        """Record an output that is new, or has a new source."""
        self._outputs.setdefault(output.source.step, []).append(output)

    def remove_output(self, output: Output) -> None:
        """Forget an output that is gone."""
        self._outputs[output.source.step] = [one for one in self.outputs_of(output.source.step) if one is not output]

    def outputs_of(self, step: Step | None) -> list[Output]:
        """The workflow outputs that show a step's ports."""
        known = dict.fromkeys(self._outputs.get(step, ()))
        return [output for output in known if output.source.step is step]

    def output_of(self, source: Source) -> Output | None:
        """The workflow output that shows a port, if any."""
        return next((output for output in self.outputs_of(source.step) if output.source.port == source.port), None)

    def ports_in_file(self, step: Step) -> set[str]:
        """The ports of a step that the file's own connections and outputs use."""
        return {source.port for source in self._sources_in_file.get(step, ())}
