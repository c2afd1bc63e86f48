"""Which outputs an edit can reach in one run, port by port through subworkflows."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from gxsmith.workflow import Connection, Output, Source, Step, Workflow
from gxsmith.workflow.graph import consumers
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

    def outputs(self, seeds: Iterable[Step | Output], skipped: Iterable[Step] = ()) -> list[Output]:
        """The top workflow's labelled outputs that depend on the seeds, the nearest first."""
        queue = list(dict.fromkeys(seeds))
        seen, off = set(queue), set(skipped)
        found = []
        for part in queue:
            step = part if isinstance(part, Step) else part.source.step
            if step is None or step.path[0] in off:
                continue
            if isinstance(part, Output) and step.workflow is self._workflow:
                found += [part] if part.label and part in self._shown(step.workflow).get(step, ()) else []
                continue
            for following in self._after(part, step):
                if following not in seen:
                    seen.add(following)
                    queue.append(following)
        return found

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
