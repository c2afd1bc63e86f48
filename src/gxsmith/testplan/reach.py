"""Which outputs an edit can reach in one run, port by port through subworkflows."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, reduce
from itertools import compress
from operator import or_
from typing import Any

from gxsmith.workflow import Connection, Output, Source, Step, Workflow
from gxsmith.workflow.graph import consumers, levels
from gxsmith.workflow.mentions import when_inputs
from gxsmith.workflow.state import TRUTH

__all__ = ["Reach", "entrance", "is_off", "switch_of"]

_PLAIN_CONDITION = re.compile(r"\s*\$\(\s*inputs\.when\s*\)\s*")


def switch_of(step: Step) -> Step | None:
    """The input that alone decides whether a step runs. No other condition is read."""
    link = step.connections.get("when")
    if link and len(link.sources) == 1 and _PLAIN_CONDITION.fullmatch(step.when or ""):
        source = link.sources[0].step
        return source if source and source.is_input else None
    return None


def is_off(step: Step, job: Mapping[str, Any]) -> bool:
    """Whether a job surely skips a step of the top workflow."""
    switch = switch_of(step)
    value = switch and job.get(switch.label or "", switch.definition.get("default"))
    return TRUTH.get(str(value).lower()) is False


def entrance(step: Step, link: Connection | None) -> Step:
    """Where a connection's data goes first: an inner input of a subworkflow, or else the whole step."""
    return link.inner if link and link.inner and link.name not in when_inputs(step.when or "") else step


class Reach:
    """The edited workflow's graph."""

    def __init__(self, workflow: Workflow) -> None:
        self._workflow = workflow
        self._consumers = cache(consumers)
        self._shown = cache(_outputs_by_step)
        depth = levels(workflow)
        shown = [(depth.get(o.source.step, len(depth)), o) for o in workflow.outputs if o.label and o.source.step]
        self._outputs = [output for _, output in sorted(shown, key=lambda pair: pair[0])]
        self._bits = {output: 1 << position for position, output in enumerate(self._outputs)}
        self._known: dict[frozenset[Step], dict[Step | Output, int]] = {}

    def outputs(self, seeds: Iterable[Step | Output], skipped: Iterable[Step] = ()) -> list[Output]:
        """The top workflow's labelled outputs that depend on the seeds, those furthest upstream first."""
        off = frozenset(skipped)
        bits = reduce(or_, (self._reached_from(seed, off) for seed in seeds), 0)
        return list(compress(self._outputs, map(int, f"{bits:b}"[::-1])))

    def _reached_from(self, seed: Step | Output, off: frozenset[Step]) -> int:
        """One bit for each output. A part is visited once, however many edits lie upstream of it."""
        known = self._known.setdefault(off, {})
        stack: list[tuple[Step | Output, list[Step | Output] | None]] = [(seed, None)]
        while stack:
            part, following = stack.pop()
            if following is not None:
                known[part] = reduce(or_, (known[other] for other in following), 0)
            elif part not in known:
                step = part if isinstance(part, Step) else part.source.step
                known[part] = 0
                if step is None or step.path[0] in off:
                    continue
                if isinstance(part, Output) and step.workflow is self._workflow:
                    known[part] = self._bits.get(part, 0)
                else:
                    following = list(self._after(part, step))
                    stack += [(part, following), *((other, None) for other in following)]
        return known[seed]

    def default_counts(self, step: Step, job: Mapping[str, Any]) -> bool:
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
        return is_open and self.default_counts(step, job)

    def _after(self, part: Step | Output, step: Step) -> Iterator[Step | Output]:
        giver = step if isinstance(part, Step) else step.workflow.parent
        assert giver is not None

        def carries(source: Source) -> bool:
            return source.step is giver and (part is giver or step.workflow.output_named(source.port) is part)

        yield from (output for output in self._shown(giver.workflow).get(giver, ()) if carries(output.source))
        for consumer, link in self._consumers(giver.workflow).get(giver, ()):
            if any(map(carries, link.sources)):
                yield entrance(consumer, link)


def _outputs_by_step(workflow: Workflow) -> dict[Step | None, list[Output]]:
    found: dict[Step | None, list[Output]] = {}
    for output in workflow.outputs:
        found.setdefault(output.source.step, []).append(output)
    return found
