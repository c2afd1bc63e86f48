"""Checks of connections: where they come from, what they feed, and whether they loop."""

from collections.abc import Iterator

from gxsmith.document import Route
from gxsmith.errors import quoted, suggest
from gxsmith.phrases import first_few
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, about, check, fed_names, place_of
from gxsmith.workflow import Source, Step, Workflow
from gxsmith.workflow.drafts import is_sentinel
from gxsmith.workflow.graph import cycles
from gxsmith.workflow.mentions import when_inputs
from gxsmith.workflow.model import ORDER_ONLY
from gxsmith.workflow.state import is_connected, is_runtime

__all__ = ["missing_port"]

"""The names of a connection that carries nothing, and only makes one step wait for another."""

_MOST_NAMED = 8
_MOST_HINTS = 20


def missing_port(subject: Subject, source: Source) -> list[str] | None:
    """The ports that a source's step does have, when the one that it names is surely not among them."""
    step = source.step
    if step is None or source.port in ORDER_ONLY or is_sentinel(source.port):
        return None
    if definition := subject.definitions.get(step):
        return None if definition.output(source.port) else [output.name for output in definition.outputs]
    return step.known_ports() if step.has_port(source.port) is False else None


def _port_hint(port: str, ports: list[str]) -> str | None:
    return suggest(port, ports) or (f"it has {first_few(ports, _MOST_NAMED)}" if ports else None)


@check("cycle", ERROR)
def cycle(subject: Subject) -> Iterator[Finding]:
    """No step depends on its own result.

    Galaxy imports a workflow with a cycle, and then refuses to run it.

    Fails:
        workflow > steps > Drop the header > in > input: Drop empty counts/out_file1
    """
    for workflow in subject.workflows:
        for loop in cycles(workflow):
            first = loop[0]
            names = [step.title for step in loop[:_MOST_NAMED]] + ["..."] * (len(loop) > _MOST_NAMED)
            closing = next(source for source in first.sources() if source.step is loop[-1])
            message = f"the connections form a cycle: {' -> '.join([*names, first.title])}"
            yield Finding(message, place_of(workflow, closing, first), first)


@check("source-unknown", ERROR)
def source_unknown(subject: Subject) -> Iterator[Finding]:
    """Every connection and output comes from an input or step that exists.

    Galaxy refuses to import a dangling connection.

    Fails:
        workflow > steps > Drop the header > in > input: Sightings table
    """
    dangling: list[tuple[Workflow, Step | None, str, Source]] = [
        (step.workflow, step, f"{step.full_title}: {quoted(link.name)}", source)
        for step, link, source in subject.wires
        if source.step is None
    ]
    for workflow in subject.workflows:
        outputs = [output for output in workflow.outputs if output.source.step is None]
        dangling += [(workflow, None, f"the output {quoted(o.label or o.key)}", o.source) for o in outputs]
    for count, (workflow, step, taker, source) in enumerate(dangling):
        hint = None
        if isinstance(source.written, str) and count < _MOST_HINTS:  # each hint reads every label
            labels = (other.label for other in workflow.steps if other.label and other is not step)
            hint = suggest(source.written.rpartition("/")[0] or source.written, labels)
        name = f"step {source.written}" if type(source.written) is int else source.title
        message = f"{taker} comes from {name}, and there is no such input or step"
        yield Finding(message, place_of(workflow, source), step, hint)


@check("port-unknown", ERROR)
def port_unknown(subject: Subject) -> Iterator[Finding]:
    """Every connection comes from a port that its step has.

    The run fails when it gets there. A tool's ports are known from its definition, or from `outputs` in a `.ga` file.

    Fails:
        workflow > steps > Keep the top species > in > input: Rank the species/Totals
    """
    for step, link, source in subject.wires:
        if link.name not in ORDER_ONLY and source.step and (ports := missing_port(subject, source)) is not None:
            message = f"{quoted(link.name)} comes from {source.step.title}, which has no port {quoted(source.port)}"
            at = place_of(step.workflow, source, step)
            yield Finding(f"{step.full_title}: {message}", at, step, _port_hint(source.port, ports))


@check("output-stale", ERROR)
def output_stale(subject: Subject) -> Iterator[Finding]:
    """Every workflow output is on a port that its step has.

    Galaxy runs the workflow and leaves that output out. This is an error for an output that the workflow promises
    by a label or that something uses, and a warning for a leftover that nothing can see.

    Fails:
        workflow > outputs > Species totals > outputSource: Rank the species/Totals
    """
    stale = [
        (workflow, output, step, ports)
        for workflow in subject.workflows
        for output in workflow.outputs
        if (step := output.source.step) and (ports := missing_port(subject, output.source)) is not None
    ]
    used = {(end.step, end.port) for level in subject.workflows for end in level.sources()} if stale else set()
    for workflow, output, step, ports in stale:
        matters = (workflow.parent, output.name) in used if workflow.parent else output.label
        name = f"the output {quoted(output.label)}" if output.label else "an output with no label"
        message = f"{name} is on the port {quoted(output.source.port)}, which {step.full_title} does not list"
        at, hint = place_of(workflow, output.source, output), _port_hint(output.source.port, ports)
        yield Finding(message, at, step, hint, None if matters else WARNING)


@check("connection-missing", ERROR)
def connection_missing(subject: Subject) -> Iterator[Finding]:
    """A parameter that is marked as connected has a connection.

    Otherwise the tool gets no value. Where a definition shows that the parameter is an optional dataset, the
    leftover mark does no harm and is not reported.

    Fails:
        ga > steps > 2 > input_connections: {}
    """
    for step, name, route, value in subject.unfed_markers:
        if is_connected(value):
            message = f"{quoted(name)} is marked as connected, and has no connection"
            yield about(step, message, "state", *route, hint="connect it, or give it a value")


@check("runtime-value", WARNING)
def runtime_value(subject: Subject) -> Iterator[Finding]:
    """No parameter waits for a value at run time.

    A test or a parent workflow cannot set such a value; a workflow input can. Galaxy's editor marks an unused
    optional dataset in the same way, and only a tool definition tells the two apart.

    Fails:
        ga > steps > 2 > tool_state > num_lines: {__class__: RuntimeValue}
    """
    waiting: dict[Step, dict[str, Route]] = {}
    for step, name, route, value in subject.unfed_markers:
        if is_runtime(value):
            waiting.setdefault(step, {})[name] = route
    for step, routes in waiting.items():
        verdict = "is a run-time value" if len(routes) == 1 else "are run-time values"
        hint = "use a workflow input" + ", unless this is an optional dataset" * (step not in subject.definitions)
        yield about(
            step, f"{', '.join(map(quoted, routes))} {verdict}", "state", *next(iter(routes.values())), hint=hint
        )


@check("when-unconnected", ERROR)
def when_unconnected(subject: Subject) -> Iterator[Finding]:
    """A `when` expression reads only inputs that its step has.

    With nothing to read, the condition is not true or false, and the run fails. Two cases are warnings, because the
    run goes on with a condition that never changes: an expression that negates or compares the missing input, and a
    `when` connection on a step with no expression.

    Fails:
        workflow > steps > Drop the header > when: $(inputs.when)
    Passes:
        workflow > inputs > Has a header: boolean
        workflow > steps > Drop the header > when: $(inputs.when)
        workflow > steps > Drop the header > in > when: Has a header
    """
    for step in subject.steps:
        if step.when:
            fed = fed_names(step)
            own = [key for key, value in step.state.items() if not is_connected(value) and key != "when"]
            known = {*fed, *(name.partition("|")[0] for name in fed), *own}
            for name in when_inputs(step.when):
                if name not in known and not _is_optional_read(subject, step, name):
                    message = f'"when" reads the input {quoted(name)}, which has no connection'
                    is_constant = any(operator in step.when for operator in "!=<>")
                    yield about(step, message, "when", severity=WARNING if is_constant else None)
        elif (link := step.connections.get("when")) and link.sources and not link.inner and "when" not in step.state:
            message = 'it has a "when" connection and no "when" expression, so it always runs'
            yield about(step, message, "connections", "when", severity=WARNING)


def _is_optional_read(subject: Subject, step: Step, name: str) -> bool:
    """Whether the name is one of the tool's own parameters, left at its default."""
    definition = subject.definitions.get(step)
    return bool(definition and any(parameter.name == name for parameter in definition.parameters))


@check("subworkflow-input", ERROR)
def subworkflow_input(subject: Subject) -> Iterator[Finding]:
    """A subworkflow gets every input that it needs.

    The run fails without a required one. A connection that names no inner input is a warning: Galaxy passes it over.

    Fails:
        workflow > steps > Rank the species > in: {Counts: Drop empty counts/out_file1}
    """
    for step in subject.steps:
        if not step.subworkflow:
            continue
        links = [step.connections[name] for name in sorted(fed_names(step))]
        fed = {link.inner for link in links}
        free = [inner for inner in step.subworkflow.inputs if inner not in fed]
        for inner in free:
            if inner.is_required:
                yield about(step, f"its required {inner.title} has no connection", "connections")
        read = ("when", *ORDER_ONLY, *when_inputs(step.when or ""))
        for link in links:
            if link.inner is None and link.name not in read and not is_sentinel(link.name):
                message = f"{step.full_title}: the subworkflow has no input {quoted(link.name)}"
                hint = suggest(link.name, (inner.connection_name for inner in free))
                yield Finding(message, place_of(step.workflow, link, step), step, hint, WARNING)
