"""Inputs that a change-set removes while it fixes the value of what they fed."""

from collections.abc import Iterator
from typing import Any

from msgspec import UNSET, Struct

from gxsmith.edit.context import Outcome
from gxsmith.testplan.changes import CaseChange
from gxsmith.workflow import Step
from gxsmith.workflow.revision import Revision
from gxsmith.workflow.state import meaning

__all__ = ["FixedInput", "fixed_inputs"]


class FixedInput(Struct, frozen=True):
    """A removed ``input``, as it was, and the ``value`` that one ``parameter`` of a ``step`` has in its place."""

    input: Step
    step: Step
    parameter: str
    value: Any
    outcomes: list[Outcome]
    """The edits that do nothing to the step but disconnect the parameter and set it."""

    def keeps_value(self, change: CaseChange) -> bool:
        """Whether a test ran with this very value before, so that its results stay."""
        if change.case is None or not change.has_job:
            return False
        old = next((given.value for given in change.case.inputs if given.name == self.input.label), None)
        if old is None:
            old = self.input.definition.get("default")
        if self.input.definition.get("type") == "float":
            return bool(_number(old) == _number(self.value))
        return bool(meaning(old) == meaning(self.value))


def fixed_inputs(revision: Revision, outcomes: list[Outcome]) -> Iterator[FixedInput]:
    """Each parameter of the top workflow that came from a removed input and now has a value."""
    kept = {revision.original(step) for step in revision.after.inputs}
    setters: dict[Step, list[Outcome]] = {}
    for outcome in outcomes:
        if outcome.edit and outcome.edit.sets_parameter:
            for step in dict.fromkeys(outcome.touched):
                setters.setdefault(step, []).append(outcome)
    for step in filter(setters.__contains__, revision.after.steps):
        old = revision.original(step)
        if old is None:
            continue
        for name, link in old.connections.items():
            feeder = link.sources[0].step if len(link.sources) == 1 else None
            if feeder is None or feeder.kind != "parameter" or feeder in kept:
                continue
            makers = [outcome for outcome in setters[step] if _is_about(outcome, name)]
            values = [outcome.edit.value for outcome in makers if outcome.edit and hasattr(outcome.edit, "value")]
            now = step.connections.get(name)
            if values and values[-1] is not UNSET and not (now and now.sources):
                yield FixedInput(feeder, step, name, values[-1], makers)


def _is_about(outcome: Outcome, name: str) -> bool:
    """Whether an edit is for a parameter, which it may name with dots or by its last part alone."""
    written = getattr(outcome.edit, "port", None) or getattr(outcome.edit, "parameter", "")
    return written.replace(".", "|").rpartition("|")[2] == name.rpartition("|")[2]


def _number(value: Any) -> Any:
    try:
        return float(value)
    except (TypeError, ValueError):
        return value
