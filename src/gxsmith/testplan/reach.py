"""Which outputs an edit can reach in one run, port by port through subworkflows."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, reduce
from operator import or_
from typing import Any

from msgspec import Struct

from gxsmith.edit.context import Outcome
from gxsmith.flow.conditions import Condition, read_condition
from gxsmith.workflow import Connection, Output, Source, Step, Workflow
from gxsmith.workflow.graph import consumers, levels
from gxsmith.workflow.mentions import when_inputs
from gxsmith.workflow.state import TRUTH

__all__ = ["OutputSet", "Reach", "Reached", "entry_step", "is_skipped", "switch_of"]


def switch_of(step: Step) -> Step | None:
    """The input that a step runs for if it is true. No other condition is read."""
    condition = read_condition(step.when) if step.when else Condition()
    link = step.connections.get(condition.reads or "")
    if link and len(link.sources) == 1 and not condition.is_negated:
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


class OutputSet(Struct, frozen=True):
    """Some of a workflow's labelled outputs, as one bit for each. Those furthest upstream come first."""

    bits: int
    every: list[Output]

    def __bool__(self) -> bool:
        return bool(self.bits)

    def __iter__(self) -> Iterator[Output]:
        rest = self.bits
        while rest:
            lowest = rest & -rest
            yield self.every[lowest.bit_length() - 1]
            rest ^= lowest

    def __and__(self, other: "OutputSet") -> "OutputSet":
        return OutputSet(self.bits & other.bits, self.every)

    def __or__(self, other: "OutputSet") -> "OutputSet":
        return OutputSet(self.bits | other.bits, self.every)

    def __sub__(self, other: "OutputSet") -> "OutputSet":
        return OutputSet(self.bits & ~other.bits, self.every)


class Reach:
    """Answers which outputs depend on a step."""

    def __init__(self, workflow: Workflow) -> None:
        self._workflow = workflow
        self._consumers = cache(consumers)
        self._outputs_of = cache(_outputs_by_step)
        depth: Mapping[Any, int] = levels(workflow)
        labelled = [output for output in workflow.outputs if output.label]
        self._outputs = sorted(labelled, key=lambda output: depth.get(output.source.step, len(depth)))
        self._bits = {output: 1 << position for position, output in enumerate(self._outputs)}
        self._bits_of_label: dict[str | None, int] = {}
        for output, bit in self._bits.items():
            self._bits_of_label[output.label] = self._bits_of_label.get(output.label, 0) | bit
        self._known: dict[frozenset[Step], dict[Step | Output, int]] = {}

    def outputs(self, seeds: Iterable[Step | Output], skipped: Iterable[Step] = ()) -> OutputSet:
        """The top workflow's labelled outputs that depend on the seeds."""
        skipped_steps, bits = frozenset(skipped), 0
        for seed in seeds:
            bits |= self._reached_from(seed, skipped_steps)
        return OutputSet(bits, self._outputs)

    def reaches(self, output: Output, seeds: Iterable[Step | Output], skipped: Iterable[Step] = ()) -> bool:
        """Whether one of those outputs depends on the seeds."""
        return bool(self.outputs(seeds, skipped).bits & self._bits.get(output, 0))

    def labelled(self, labels: Iterable[str | None]) -> OutputSet:
        """The outputs that have these labels."""
        bits = 0
        for label in labels:
            bits |= self._bits_of_label.get(label, 0)
        return OutputSet(bits, self._outputs)

    def _reached_from(self, seed: Step | Output, skipped_steps: frozenset[Step]) -> int:
        """The bits of the outputs that depend on a seed.

        This is a depth-first search. A part is on the stack first with None, to be expanded, and then with its
        successors, to sum up theirs. Results are kept, so a part is visited once for all edits.
        """
        known = self._known.setdefault(skipped_steps, {})
        if seed in known:
            return known[seed]
        stack: list[tuple[Step | Output, list[Step | Output] | None]] = [(seed, None)]
        while stack:
            part, following = stack.pop()
            if following is not None:
                known[part] = reduce(or_, (known[other] for other in following), 0)
            elif part not in known:
                step = part if isinstance(part, Step) else part.source.step
                known[part] = 0
                if step is None or (skipped_steps and step.path[0] in skipped_steps):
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


class Reached(Mapping[str, list[Outcome]]):
    """The edits that can change each output, by label. The lists can be long, and are made only if one is read."""

    def __init__(self, reach: Reach, by_edit: dict[Outcome, OutputSet]) -> None:
        self._reach = reach
        self._by_edit = by_edit
        self._labels: dict[str, None] = {}
        self.outputs = reach.labelled(())
        """Those that any edit can change."""
        for outputs in by_edit.values():
            if fresh := outputs - self.outputs:
                self._labels |= dict.fromkeys(str(output.label) for output in fresh)
                self.outputs |= fresh

    @classmethod
    def nothing(cls) -> "Reached":
        """What a test has until the edits are traced."""
        return cls(Reach(Workflow("ga")), {})

    def __iter__(self) -> Iterator[str]:
        return iter(self._labels)

    def __len__(self) -> int:
        return len(self._labels)

    def __contains__(self, label: object) -> bool:
        return label in self._labels

    def __getitem__(self, label: str) -> list[Outcome]:
        return self._by_label[label]

    def by(self, outcome: Outcome) -> OutputSet:
        """The outputs that one edit can change."""
        return self._by_edit[outcome]

    def is_by(self, outcome: Outcome, label: str | None) -> bool:
        """Whether an edit can change an output."""
        return bool(self._by_edit[outcome] & self._reach.labelled([label]))

    @cached_property
    def _by_label(self) -> dict[str, list[Outcome]]:
        edits: dict[str, list[Outcome]] = {label: [] for label in self._labels}
        for outcome, outputs in self._by_edit.items():
            for output in outputs:
                edits[str(output.label)].append(outcome)
        return edits


def _outputs_by_step(workflow: Workflow) -> dict[Step | None, list[Output]]:
    found: dict[Step | None, list[Output]] = {}
    for output in workflow.outputs:
        found.setdefault(output.source.step, []).append(output)
    return found
