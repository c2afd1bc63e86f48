"""Follow connections through map-over, subworkflows, ``when`` and pick_value."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from gxsmith.flow.carried import Absence, Carried, is_exact
from gxsmith.flow.mapping import Intake, intake
from gxsmith.flow.outputs import picked, tool_output
from gxsmith.flow.ports import DefinitionOf, input_port, producer
from gxsmith.flow.runs import Feed, Run
from gxsmith.flow.signatures import Signature
from gxsmith.workflow import Connection, Source, Step
from gxsmith.workflow.model import ORDER_ONLY

__all__ = ["Flow"]

_UNKNOWN = Carried()


class Flow:
    """What each port of a workflow carries. It works a step out when it is first asked, and the view may not change.

    Without a ``job``, the answers hold for every run whose data is as the inputs declare. With a test's job, by the
    labels of the inputs, they are those of that run. An input that a whole job does not name is left out.
    ``observed`` are shapes that ports are known to have.
    """

    def __init__(
        self,
        definition_of: DefinitionOf = lambda _: None,
        job: Mapping[str, Any] | None = None,
        observed: Mapping[Step, Mapping[str, Carried]] | None = None,
        *,
        is_whole_job: bool = True,
    ) -> None:
        self._definition_of = definition_of
        self._job = job or {}
        self._is_whole_job = is_whole_job and job is not None
        self._observed = observed or {}
        self._signatures: dict[Step, Signature] = {}
        self._runs: dict[Step, Run] = {}
        self._ports: dict[tuple[Step, str], Carried] = {}

    def for_job(self, job: Mapping[str, Any], *, is_whole_job: bool = True) -> "Flow":
        """The flow of the same workflow in one run. It shares what is known of the tools."""
        flow = Flow(self._definition_of, job, self._observed, is_whole_job=is_whole_job)
        flow._signatures = self._signatures
        return flow

    def of(self, source: Source) -> Carried:
        """What a port carries. Inside a subworkflow, that is all that the parent hands in, not one element of it."""
        if step := producer(source).step:
            self.run(step)
        return self._carried(source)

    def of_input(self, step: Step) -> Carried:
        """What an input carries: at the top what it declares, and in a subworkflow what the parent hands in."""
        return self.of(Source(step))

    def run(self, step: Step) -> Run:
        """How a step runs: what feeds it, what it is mapped over, and whether it is skipped."""
        if step in self._runs:
            return self._runs[step]
        started = {step}
        pending = [(step, self._needs(step))]  # a chain of steps can be longer than Python's stack is deep
        while pending:
            current, needs = pending[-1]
            need = next((other for other in needs if other not in self._runs and other not in started), None)
            if need:
                started.add(need)
                pending.append((need, self._needs(need)))
            else:
                self._runs[current] = self._work_out(current)
                pending.pop()
        return self._runs[step]

    def _needs(self, step: Step) -> Iterator[Step]:
        if step.workflow.parent:
            yield step.workflow.parent
        for source in step.sources():
            if feeder := producer(source).step:
                yield feeder

    def _carried(self, source: Source) -> Carried:
        source = producer(source)
        step, port = source.step, source.port
        if step is None or step not in self._runs:  # a dangling connection, or a cycle
            return _UNKNOWN
        if (step, port) not in self._ports:
            carried = self._output(self._runs[step], port)
            seen = self._observed.get(step, {}).get(port)
            if seen and not (carried.kind == seen.kind and is_exact(carried.shape)):
                carried = replace(carried, shape=seen.shape, content=seen.content or carried.content)
            self._ports[step, port] = carried
        return self._ports[step, port]

    def _output(self, run: Run, port: str) -> Carried:
        step = run.step
        if step.is_input:
            return self._input(step)
        if step.kind == "pick_value":
            return picked(run)
        if step.kind == "pause":
            return run.feeds[0].carried if run.feeds else _UNKNOWN
        return tool_output(run, port) if step.tool else _UNKNOWN

    def _input(self, step: Step) -> Carried:
        declared = input_port(step)
        parent = step.workflow.parent
        if parent is None:
            is_decided = self._is_whole_job or step.label in self._job
            return _given(declared, step, self._job.get(step.label or "")) if is_decided else declared
        if parent not in self._runs:
            return _UNKNOWN
        feed = self._runs[parent].feed_of(step)
        if feed is None:
            return _given(declared, step, None)
        return replace(feed.carried, formats=feed.carried.formats or declared.formats)

    def _work_out(self, step: Step) -> Run:
        parent = step.workflow.parent
        outer = self._runs.get(parent) if parent else None
        enclosing = outer.mapped_over if outer else None if parent else ""
        signature = self._signature(step)
        feeds = [
            self._feed(signature, link, source, enclosing)
            for link in step.connections.values()
            if link.name not in ORDER_ONLY
            for source in link.sources
        ]
        return Run(signature, feeds, outer, self._observed.get(step, {}))

    def _signature(self, step: Step) -> Signature:
        if step not in self._signatures:
            definition = self._definition_of(step) if step.tool and not step.plan else None
            self._signatures[step] = Signature(step, definition)
        return self._signatures[step]

    def _feed(self, signature: Signature, link: Connection, source: Source, enclosing: str | None) -> Feed:
        carried = self._carried(source)
        parameter = signature.parameter(link, carried.holds_values)
        takes_many = parameter is None or (parameter.type == "data" and parameter.multiple)
        is_used = (takes_many or source is link.sources[0]) and not signature.lacks_item_for(link.name)
        if not is_used or (takes_many and parameter and len(link.sources) > 1):
            taken = Intake("", carried.shape)  # Galaxy maps over none of several sources
        else:
            taken = intake(carried, parameter, enclosing, is_inner_input=link.inner is not None)
        return Feed(link, source, carried, parameter, taken, is_used)


def _given(declared: Carried, step: Step, value: Any) -> Carried:
    """What an input carries when a job gives it this value, as a test file writes it. None leaves it out."""
    if value is None:
        absence = declared.absence and Absence(step, is_sure=True)
        default = step.definition.get("default")
        if absence:  # Galaxy maps over no collection that is not there
            return replace(declared, shape="", absence=absence)
        return replace(declared, value=UNSET if default is None else default)
    if step.kind == "parameter":
        return replace(declared, value=value, absence=None)
    return replace(declared, absence=None)
