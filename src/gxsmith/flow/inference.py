"""Follow connections through map-over, subworkflows, ``when`` and pick_value."""

from collections.abc import Mapping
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
        runs = self._runs
        if step in runs:
            return runs[step]
        pending, started = [step], set()  # a chain of steps can be longer than Python's stack is deep
        while pending:
            current = pending.pop()
            if current in runs:
                continue
            if current not in started:
                started.add(current)
                if waiting := [need for need in _needs(current) if need not in runs and need not in started]:
                    pending += [current, *reversed(waiting)]
                    continue
            runs[current] = self._work_out(current)
        return runs[step]

    def signature(self, step: Step) -> Signature:
        """What a step takes and gives, whatever feeds it."""
        if step not in self._signatures:
            definition = self._definition_of(step) if step.tool and not step.plan else None
            self._signatures[step] = Signature(step, definition)
        return self._signatures[step]

    def _carried(self, source: Source) -> Carried:
        if source.step and source.step.subworkflow:
            source = producer(source)
        step, port = source.step, source.port
        if step is None or step not in self._runs:  # a dangling connection, or a cycle
            return _UNKNOWN
        if carried := self._ports.get((step, port)):
            return carried
        carried = self._output(self._runs[step], port)
        seen = self._observed[step].get(port) if step in self._observed else None
        if seen and not (carried.kind == seen.kind and is_exact(carried.shape)):
            carried = replace(carried, shape=seen.shape, content=seen.content or carried.content)
        self._ports[step, port] = carried
        return carried

    def _output(self, run: Run, port: str) -> Carried:
        step = run.step
        if step.tool:
            return tool_output(run, port)
        if step.is_input:
            return self._input(step)
        if step.kind == "pick_value":
            return picked(run)
        return run.feeds[0].carried if step.kind == "pause" and run.feeds else _UNKNOWN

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
        enclosing: str | None = ""  # the shape that the subworkflow around the step is mapped over
        if parent:
            enclosing = outer.mapped_over if outer else None
        signature = self.signature(step)
        feeds = []
        for link in step.connections.values():
            if link.name not in ORDER_ONLY:
                for source in link.sources:
                    feeds.append(self._feed(signature, link, source, enclosing))
        return Run(signature, feeds, outer, self._observed.get(step, {}))

    def _feed(self, signature: Signature, link: Connection, source: Source, enclosing: str | None) -> Feed:
        carried = self._carried(source)
        parameter = signature.parameter(link, carried)
        takes_many = parameter is None or (parameter.type == "data" and parameter.multiple)
        lacks_item = "|" in link.name and signature.lacks_item_for(link.name)
        is_used = (takes_many or source is link.sources[0]) and not lacks_item
        if not is_used or (takes_many and parameter and len(link.sources) > 1):
            taken = Intake("", carried.shape)  # Galaxy maps over none of several sources
        else:
            taken = intake(carried, parameter, enclosing, is_inner_input=link.inner is not None)
        return Feed(link, source, carried, parameter, taken, is_used, lacks_item)


def _needs(step: Step) -> list[Step]:
    """The steps that have to be worked out before this one."""
    needs = [step.workflow.parent] if step.workflow.parent else []
    for link in step.connections.values():
        for source in link.sources:
            feeder = source.step
            if feeder and feeder.subworkflow:
                feeder = producer(source).step
            if feeder:
                needs.append(feeder)
    return needs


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
