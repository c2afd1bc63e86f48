"""Name a step's parameters, and compare values that two producers may spell differently."""

from typing import Any

from gxsmith.document.values import as_list
from gxsmith.errors import quoted
from gxsmith.workflow import Step
from gxsmith.workflow.state import ABSENT, TRUTH, meaning, parameters

__all__ = ["alike", "keys_of", "leaf_of", "shown"]


def keys_of(*steps: Step) -> set[str]:
    """The flat names of the parameters and connections of some steps."""
    return {name for step in steps for name in (*step.connections, *(name for name, _, _ in parameters(step.state)))}


def leaf_of(key: str) -> str:
    """The last part of a flat name."""
    return key.rpartition("|")[2]


def shown(value: Any) -> str:
    """One side of a difference, for a message."""
    return "no value" if value is ABSENT else quoted(value)


def alike(one: Any, other: Any) -> bool:
    """Whether two values are one to Galaxy, however they are spelt."""
    if one is ABSENT or other is ABSENT:
        return one is other
    if isinstance(one, list) != isinstance(other, list):
        one, other = as_list(one), as_list(other)
    truth = TRUTH.get(str(one).lower())
    if meaning(one) == meaning(other) or (truth is not None and truth == TRUTH.get(str(other).lower())):
        return True
    try:
        return float(one) == float(other)
    except (TypeError, ValueError):
        return False
