"""How much of a tool's state a step must hold, and how its new values are spelt."""

from collections.abc import Collection
from typing import Any

from gxsmith.tools.definition import Definition
from gxsmith.tools.state import slots
from gxsmith.tools.values import as_boolean, as_number
from gxsmith.workflow import Step
from gxsmith.workflow.state import lookup, store

__all__ = ["State", "needs_every_value", "with_plain_numbers"]

State = dict[str, Any]


def needs_every_value(step: Step) -> bool:
    """Whether defaults are written out. Inside a subworkflow, Galaxy fills in nothing."""
    return step.keeps_whole_state or step.workflow.parent is not None


def with_plain_numbers(
    step: Step, definition: Definition, state: State, before: State, connections: Collection[str]
) -> State:
    """Turn changed numbers and booleans from Galaxy's text form into plain values, for gxformat2's ``state``."""
    if step.keeps_whole_state:
        return state
    for slot in slots(definition, state, connections).values():
        if slot.stored == lookup(before, slot.route):
            continue
        if slot.parameter.type in ("integer", "float") and (number := as_number(slot.stored)) is not None:
            state = store(state, slot.route, number)
        elif slot.parameter.type == "boolean" and (truth := as_boolean(slot.parameter, slot.stored)) is not None:
            state = store(state, slot.route, truth)
    return state
