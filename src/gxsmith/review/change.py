"""How large a change to a workflow is, and whether it can break those who call the workflow."""

from msgspec import Struct

from gxsmith.errors import quoted
from gxsmith.workflow import Workflow

__all__ = ["Change", "Renamed", "measure_change"]


class Renamed(Struct, frozen=True):
    """A label that is gone. ``new`` is None when its input or output went with it."""

    kind: str
    old: str
    new: str | None

    def __str__(self) -> str:
        return f"the {self.kind} {quoted(self.old)} " + (f"is now {quoted(self.new)}" if self.new else "is gone")


class Change(Struct, frozen=True):
    """``size`` counts the edits by kind, in words. Each of ``breaking`` is one change to the interface."""

    size: str
    renamed: list[Renamed]
    breaking: list[str]


def measure_change(old: Workflow, new: Workflow) -> Change:
    """Compare two versions."""
    return Change("", [], [])
