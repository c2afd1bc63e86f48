"""An index of one workflow's names, outputs and connections, so that thousands of edits do not each search it all."""

from gxsmith.workflow import Connection, Output, Source, Step, Workflow

__all__ = ["PartsIndex"]


class PartsIndex:
    """Edits add names and uuids, and never take them out. So a miss there is certain, and a hit has to be checked."""

    def __init__(self, workflow: Workflow) -> None:
        self.step_names = {name for step in workflow.steps for name in (step.label, step.key)}
        self.output_names = {name for output in workflow.outputs for name in (output.label, output.key)}
        self.uuids = {step.uuid for step in workflow.steps}
        self.removed: set[Step] = set()
        self._outputs: dict[Step | None, dict[Output, None]] = {}
        self._users: dict[Step | None, dict[Step, None]] = {}
        self._ports_in_file: dict[Step | None, set[str]] = {}
        for output in workflow.outputs:
            self.add_output(output)
            self._note_port(output.source)
        for step in workflow.steps:
            for source in step.sources():
                self.add_user(source, step)
                self._note_port(source)

    def _note_port(self, source: Source) -> None:
        if source.place:
            self._ports_in_file.setdefault(source.step, set()).add(source.port)

    def add_output(self, output: Output) -> None:
        """Record an output that is new, or has a new source."""
        self._outputs.setdefault(output.source.step, {})[output] = None

    def remove_output(self, output: Output) -> None:
        """Forget an output that is gone."""
        self._outputs.get(output.source.step, {}).pop(output, None)

    def add_user(self, source: Source, user: Step) -> None:
        """Record that a source feeds a step."""
        self._users.setdefault(source.step, {})[user] = None

    def outputs_of(self, step: Step | None) -> list[Output]:
        """The workflow outputs that show a step's ports."""
        return [output for output in self._outputs.get(step, ()) if output.source.step is step]

    def output_of(self, source: Source) -> Output | None:
        """The workflow output that shows a port, if any."""
        return next((output for output in self.outputs_of(source.step) if output.source.port == source.port), None)

    def connections_from(self, step: Step | None) -> list[tuple[Step, Connection]]:
        """The connections that a step feeds, each with the step that it is on."""
        return list(dict.fromkeys((user, link) for user, link, _ in self._feeds(step)))

    def uses_of(self, step: Step | None) -> list[Source]:
        """Each reference to a port of a step: in connections, and then in outputs."""
        return [source for _, _, source in self._feeds(step)] + [output.source for output in self.outputs_of(step)]

    def _feeds(self, step: Step | None) -> list[tuple[Step, Connection, Source]]:
        return [
            (user, link, source)
            for user in self._users.get(step, ())
            if user not in self.removed
            for link in user.connections.values()
            for source in link.sources
            if source.step is step
        ]

    def ports_in_file(self, step: Step) -> set[str]:
        """The ports of a step that the file's own connections and outputs use."""
        return self._ports_in_file.get(step, set())

    def rename_ports(self, step: Step, names: dict[str, str]) -> None:
        """Rename ports of a step in every reference to them."""
        for source in dict.fromkeys(self.uses_of(step)):
            source.port = names.get(source.port, source.port)
        self._ports_in_file[step] = {names.get(port, port) for port in self.ports_in_file(step)}
