"""Compare values that two producers may spell differently."""

from typing import Any

from gxsmith.document.values import as_list
from gxsmith.workflow.state import ABSENT, TRUTH, meaning

__all__ = ["alike"]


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
