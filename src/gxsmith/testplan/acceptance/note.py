"""What an acceptance note comes to. It is apart from the reader of notes, which a run without notes never imports."""

from typing import TYPE_CHECKING

from msgspec import Struct

from gxsmith.submission.tests.statements import Statement
from gxsmith.workflow import Output

if TYPE_CHECKING:
    from gxsmith.testplan.acceptance.clauses import NoteClause
    from gxsmith.testplan.acceptance.tokens import Token

__all__ = ["AcceptanceNote", "NoteClaim"]


class NoteClaim(Struct, kw_only=True):
    """What one clause says of some outputs. With no ``outputs``, it names only checks."""

    clause: "NoteClause"
    outputs: list[Output]
    changes: bool = False
    """The output's content is meant to differ."""
    invalidates: bool = False
    """The checks that ``families`` and ``old`` pick no longer hold."""
    confirms: bool = False
    """Those checks still hold."""
    families: set[str] = set()
    old: "list[Token]" = []
    new: "Token | None" = None
    """The value that takes the place of the picked checks' value."""
    statements: list[Statement] = []
    """What is to be pinned, if no check is picked."""

    def place(self, name: str) -> "Token | None":
        """The test or the element that the clause names."""
        return next(iter(self.clause.parts.get(name, ())), None)


class AcceptanceNote(Struct):
    """An acceptance note, as far as it bears on the tests."""

    claims: list[NoteClaim] = []
    same: set[Output] = set()
    left: dict[str, str] = {}
    """The words that are not acted on, each with the reason."""
    named: set[Output] = set()
    """The outputs that words which are not understood name."""
