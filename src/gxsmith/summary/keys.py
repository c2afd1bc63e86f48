"""What a workflow's parts are called in its starting workflow, and so in its summary."""

from collections import Counter
from functools import cached_property
from itertools import count

from gxsmith.workflow import Connection, Output, Source, Step, Workflow
from gxsmith.workflow.graph import inputs_first

__all__ = ["Keys"]


class Keys:
    """The ids of one workflow's parts. gxformat2 keeps its own, and a ``.ga`` file gets those of its conversion."""

    def __init__(self, workflow: Workflow) -> None:
        self._workflow = workflow
        self._is_native = workflow.format == "ga"
        self._inner: dict[Workflow, Keys] = {}
        numbers = count(1)
        self.outputs: dict[Output, str] = {
            output: output.key or output.label or f"_anonymous_output_{next(numbers)}" for output in workflow.outputs
        }

    @cached_property
    def ordered(self) -> list[Step]:
        """The inputs and then the steps, each in Galaxy's order."""
        return inputs_first(self._workflow.steps)

    @cached_property
    def _positions(self) -> dict[Step, int]:
        return {step: position for position, step in enumerate(self.ordered)}

    @cached_property
    def _label_counts(self) -> Counter[str | None]:
        return Counter(step.label for step in self._workflow.steps)

    def step(self, step: Step) -> str:
        """The id of an input or step."""
        placeholder = f"_unlabeled_{'input' if step.is_input else 'step'}_{step.index}"
        if step.has_old_style_label and self._label_counts[step.label] > 1:
            return placeholder  # old files may give several inputs one name, and gxformat2 cannot
        return step.key or step.label or (placeholder if self._is_native else str(step.index))

    def port(self, source: Source) -> str:
        """A source's port. An inner output with no label goes by its step's number, which conversion changes."""
        inner = source.step.subworkflow if source.step and self._is_native else None
        number, colon, name = source.port.partition(":")
        if inner is None or not (colon and number.isdecimal()) or any(o.label == source.port for o in inner.outputs):
            return source.port
        keys = self._inner[inner] = self._inner.get(inner) or Keys(inner)
        step = next((step for step in inner.steps if str(step.index) == number), None)
        return f"{keys._positions[step]}:{name}" if step else source.port

    def reference(self, source: Source) -> str:
        """``step/port``, or only the id of an input."""
        if source.step is None:
            return f"_unlabeled_step_{source.written}/{source.port}" if self._is_native else str(source.written)
        key = self.step(source.step)
        return key if source.step.is_input and source.port == "output" else f"{key}/{self.port(source)}"

    def connection(self, link: Connection) -> str:
        """A connection's name. One that feeds a subworkflow goes by the id of the inner input."""
        return self.step(link.inner) if link.inner and self._is_native else link.name
