"""What a check finds."""

from typing import Any

from msgspec import Struct

from gxsmith.document import Place
from gxsmith.errors import Location
from gxsmith.validation.fix import Fix, WorkflowChange
from gxsmith.workflow.model import Output, Step

__all__ = ["Finding"]


class Finding(Struct, frozen=True):
    """Something that is wrong, where it is, and its fix if a program can mend it."""

    message: str
    at: Place | Location
    """A ``Location`` only where there is no document to point into."""
    step: Step | None = None
    hint: str | None = None
    severity: str | None = None
    """A check gives this only where it differs from its own. The engine fills in the rest, and ``check``."""
    output: Output | None = None
    facts: dict[str, Any] = {}
    """What the message says, as values for the readers of the JSON report. No fix depends on them."""
    check: str = ""
    fix: Fix | None = None
    suggested_edit: WorkflowChange | None = None
    """What a person might do. ``fix --changeset`` offers it, and ``fix`` itself never makes it."""

    @property
    def location(self) -> Location:
        """The file and line, worked out now."""
        return self.at.location if isinstance(self.at, Place) else self.at
