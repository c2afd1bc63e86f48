"""Which outputs an edit can reach in one run, port by port through subworkflows."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, reduce
from operator import or_
from typing import Any

from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Connection, Output, Source, Step, Workflow
from gxsmith.workflow.graph import consumers, levels
from gxsmith.workflow.mentions import when_inputs
from gxsmith.workflow.state import TRUTH

__all__ = ["Reach", "entry_step", "is_skipped", "switch_of"]

_PLAIN_CONDITION = lazy_regex(r"\s*\$\(\s*inputs\.when\s*\)\s*")  # $(inputs.when)


def switch_of(step: Step) -> Step | None:
    """The input that alone decides whether a step runs. No other condition is read."""
    link = step.connections.get("when")
    if link and len(link.sources) == 1 and _PLAIN_CONDITION.fullmatch(step.when or ""):
        source = link.sources[0].step
        return source if source and source.is_input else None
    return None


def is_skipped(step: Step, job: Mapping[str, Any]) -> bool:
    """Whether a job surely skips a step of the top workflow."""
    switch = switch_of(step)
    value = switch and job.get(switch.label or "", switch.definition.get("default"))
    return TRUTH.get(str(value).lower()) is False


def entry_step(step: Step, link: Connection | None) -> Step:
    """Where a connection's data goes first: an inner input of a subworkflow, or else the whole step."""
    return link.inner if link and link.inner and link.name not in when_inputs(step.when or "") else step


class Reach:
    """Answers which outputs depend on a step. A set of outputs is held as an integer, with one bit for each."""

    def __init__(self, workflow: Workflow) -> None:
        self._workflow = workflow
        self._consumers = cache(consumers)
        self._outputs_of = cache(_outputs_by_step)
        depth = levels(workflow)
        labelled = [(output.source.step, output) for output in workflow.outputs if output.label and output.source.step]
        labelled.sort(key=lambda pair: depth.get(pair[0], len(depth)))
        self._outputs = [output for _, output in labelled]
        self._bits = {output: 1 << position for position, output in enumerate(self._outputs)}
        self._known: dict[frozenset[Step], dict[Step | Output, int]] = {}

    def outputs(self, seeds: Iterable[Step | Output], skipped: Iterable[Step] = ()) -> list[Output]:
        """The top workflow's labelled outputs that depend on the seeds, those furthest upstream first."""
        bits, found = self._reached_from_all(seeds, skipped), []
        lowest_bit_first = f"{bits:b}"[::-1]
        position = lowest_bit_first.find("1")
        while position >= 0:
            found.append(self._outputs[position])
            position = lowest_bit_first.find("1", position + 1)
        return found

    def reaches(self, output: Output, seeds: Iterable[Step | Output], skipped: Iterable[Step] = ()) -> bool:
        """Whether one of those outputs depends on the seeds."""
        return bool(self._reached_from_all(seeds, skipped) & self._bits.get(output, 0))

    def _reached_from_all(self, seeds: Iterable[Step | Output], skipped: Iterable[Step]) -> int:
        skipped_steps = frozenset(skipped)
        return reduce(or_, (self._reached_from(seed, skipped_steps) for seed in seeds), 0)

    def _reached_from(self, seed: Step | Output, skipped_steps: frozenset[Step]) -> int:
        """The bits of the outputs that depend on a seed.

        This is a depth-first search. A part is on the stack first with None, to be expanded, and then with its
        successors, to sum up theirs. Results are kept, so a part is visited once for all edits.
        """
        known = self._known.setdefault(skipped_steps, {})
        stack: list[tuple[Step | Output, list[Step | Output] | None]] = [(seed, None)]
        while stack:
            part, following = stack.pop()
            if following is not None:
                known[part] = reduce(or_, (known[other] for other in following), 0)
            elif part not in known:
                step = part if isinstance(part, Step) else part.source.step
                known[part] = 0
                if step is None or step.path[0] in skipped_steps:
                    continue
                if isinstance(part, Output) and step.workflow is self._workflow:
                    known[part] = self._bits.get(part, 0)
                else:
                    following = list(self._successors(part, step))
                    stack += [(part, following), *((other, None) for other in following)]
        return known[seed]

    def uses_default(self, step: Step, job: Mapping[str, Any]) -> bool:
        """Whether a run uses an input's default, because neither the job nor a parent gives it a value."""
        parent = step.workflow.parent
        if parent is None:
            return job.get(step.label or "") is None
        links = [link for link in parent.connections.values() if link.inner is step]
        feeds = (source.step for link in links for source in link.sources)
        return all(link.default is None for link in links) and all(self._may_be_empty(feed, job) for feed in feeds)

    def _may_be_empty(self, step: Step | None, job: Mapping[str, Any]) -> bool:
        if step is None:
            return True
        is_open = step.is_input and not step.is_required and "default" not in step.definition
        return is_open and self.uses_default(step, job)

    def _successors(self, part: Step | Output, step: Step) -> Iterator[Step | Output]:
        """What takes a step's results or, in the parent workflow, a subworkflow's output."""
        producer = step if isinstance(part, Step) else step.workflow.parent
        assert producer is not None

        def carries(source: Source) -> bool:
            return source.step is producer and (part is producer or step.workflow.output_named(source.port) is part)

        yield from (
            output for output in self._outputs_of(producer.workflow).get(producer, ()) if carries(output.source)
        )
        for consumer, link in self._consumers(producer.workflow).get(producer, ()):
            if any(map(carries, link.sources)):
                yield entry_step(consumer, link)


def _outputs_by_step(workflow: Workflow) -> dict[Step | None, list[Output]]:
    found: dict[Step | None, list[Output]] = {}
    for output in workflow.outputs:
        found.setdefault(output.source.step, []).append(output)
    return found
