"""The outputs that a tool makes under a step's settings."""

from collections.abc import Iterator

from gxsmith.errors import quoted
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, check, fed_names, place_of
from gxsmith.workflow import Source

__all__: list[str] = []


@check("output-switched-off", ERROR)
def output_switched_off(subject: Subject) -> Iterator[Finding]:
    """Each output in use is one that the tool makes with these settings. This needs the tool's XML.

    A tool's `<filter>` can switch an output off. The run then fails at the step that reads it, or ends without that
    workflow output. A workflow output that has no label and that nothing uses is only a warning.

    Fails:
        options: [--tool-dir, tools]
        tools/drop.xml: <tool id="Remove beginning1" name="Drop" version="1.0.0"><inputs>
          <param name="input" type="data"/><param name="num_lines" type="integer" value="1"/></inputs>
          <outputs><data name="out_file1"><filter>num_lines == 0</filter></data></outputs></tool>
    """
    if not subject.definitions:
        return
    for step, link, source in subject.wires:
        if hint := _why_absent(subject, source):
            message = f"{quoted(link.name)} comes from {source.title}, which its settings switch off"
            yield Finding(f"{step.full_title}: {message}", place_of(step.workflow, source, step), step, hint)
    used = {(source.step, source.port) for level in subject.workflows for source in level.sources()}
    for workflow in subject.workflows:
        for output in workflow.outputs:
            if hint := _why_absent(subject, output.source):
                name = f"the output {quoted(output.label)}" if output.label else "an output with no label"
                message = f"{name} comes from {output.source.title}, which its settings switch off"
                matters = (workflow.parent, output.name) in used if workflow.parent else output.label
                at = place_of(workflow, output.source, output)
                yield Finding(message, at, output.source.step, hint, None if matters else WARNING)


def _why_absent(subject: Subject, source: Source) -> str | None:
    """The condition for a port that its tool has, and surely does not make."""
    step = source.step
    definition = subject.definitions.get(step) if step else None
    output = definition.output(source.port) if definition else None
    if not (step and definition and output and output.filters):
        return None
    from gxsmith.tools.outputs import output_exists

    if output_exists(definition, source.port, step.state, fed_names(step)) is not False:
        return None
    return "the tool makes it only if " + " and ".join(quoted(" ".join(text.split())) for text in output.filters)
