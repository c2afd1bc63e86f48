"""Checks of connections: where they come from, what they feed, and whether they loop."""

from collections.abc import Iterator

from msgspec import Struct

from gxsmith.document import Route
from gxsmith.errors import quoted, suggest
from gxsmith.flow.signatures import needs_value
from gxsmith.phrases import first_few
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, about, check, place_of
from gxsmith.workflow import Source, Step, Workflow
from gxsmith.workflow.drafts import is_sentinel
from gxsmith.workflow.graph import cycles
from gxsmith.workflow.model import ORDER_ONLY
from gxsmith.workflow.state import is_connected, is_runtime

__all__: list[str] = []

_MOST_NAMED = 8
_MOST_HINTS = 20
_RULE_EDITOR_MARK = "collapsible_value"
"""Galaxy's editor puts this key into each rule of Apply Rules. It is no parameter."""


class _MissingPort(Struct, frozen=True):
    ports: list[str]
    """Those that the step does have."""
    is_sure: bool
    """False when only the step's own `outputs` list says so, which can be out of date."""


def _missing_port(subject: Subject, source: Source) -> _MissingPort | None:
    step = source.step
    if step is None or (source.port == "output" and step.is_input):
        return None
    signature = subject.flow.signature(step)
    ports = signature.port_names
    if ports is None and step.tool and step.lists_all_ports and source.port in step.ports:  # the usual case, for speed
        return None
    if source.port in ORDER_ONLY or is_sentinel(source.port):
        return None
    if ports is not None:
        if source.port in ports:
            return None
        # A step that Galaxy has saved with this port, or that holds its own tool, is not the stock tool of our table.
        is_other_tool = source.port in (step.known_ports() or ()) or (step.tool and step.tool.embedded)
        if signature.definition or not is_other_tool:
            return _MissingPort(ports, is_sure=True)
    if step.has_port(source.port) is False:
        return _MissingPort(step.known_ports() or [], is_sure=step.tool is None)
    return None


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
            names = [step.title for step in loop[:_MOST_NAMED]]
            if len(loop) > _MOST_NAMED:
                names.append("...")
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

    The run fails when it gets there. The ports of Galaxy's stock tools are built in. For any other tool without its
    definition, this is a warning in a `.ga` file, whose `outputs` can be out of date, and is not checked in gxformat2.

    Fails:
        workflow > steps > Keep the top species > in > input: Rank the species/Totals
    """
    for step, link, source in subject.wires:
        if link.name not in ORDER_ONLY and source.step and (missing := _missing_port(subject, source)):
            message = f"{quoted(link.name)} comes from {source.step.title}, which has no port {quoted(source.port)}"
            at, hint = place_of(step.workflow, source, step), _port_hint(source.port, missing.ports)
            yield Finding(f"{step.full_title}: {message}", at, step, hint, ERROR if missing.is_sure else WARNING)


@check("output-stale", ERROR)
def output_stale(subject: Subject) -> Iterator[Finding]:
    """Every workflow output is on a port that its step has.

    In a subworkflow such an output fails the run, even if nothing uses it. At the top level Galaxy leaves it out, which
    is an error if it has a label. Without the tool's definition, the limits of `port-unknown` apply.

    Fails:
        workflow > outputs > Species totals > outputSource: Rank the species/Totals
    """
    for workflow in subject.workflows:
        for output in workflow.outputs:
            step, port = output.source.step, output.source.port
            if step and (missing := _missing_port(subject, output.source)):
                message = f"{output.title} is on the port {quoted(port)}, which {step.full_title} does not list"
                at, hint = place_of(workflow, output.source, output), _port_hint(port, missing.ports)
                is_error = missing.is_sure and (workflow.parent or output.label)
                yield Finding(message, at, step, hint, ERROR if is_error else WARNING)


@check("connection-missing", ERROR)
def connection_missing(subject: Subject) -> Iterator[Finding]:
    """A parameter that is marked as connected has a connection.

    This is an error where the tool is known to need the value. Otherwise it is a warning: the tool takes its default,
    and Galaxy's editor leaves such marks on optional datasets. Those that a definition shows are not reported.

    Fails:
        ga > steps > 2 > input_connections: {}
    """
    for step, name, route, value in subject.unfed_markers:
        if is_connected(value):
            parameter = subject.flow.signature(step).named(name)
            severity = ERROR if parameter and needs_value(parameter) else WARNING
            message = f"{quoted(name)} is marked as connected, and has no connection"
            yield about(step, message, "state", *route, hint="connect it, or give it a value", severity=severity)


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
        if is_runtime(value) and route[-1] != _RULE_EDITOR_MARK:
            waiting.setdefault(step, {})[name] = route
    for step, routes in waiting.items():
        verdict = "is a run-time value" if len(routes) == 1 else "are run-time values"
        hint = "use a workflow input"
        if step not in subject.definitions:
            hint += ", unless this is an optional dataset"
        message = f"{', '.join(map(quoted, routes))} {verdict}"
        yield about(step, message, "state", *next(iter(routes.values())), hint=hint)
