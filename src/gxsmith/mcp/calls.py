"""What all tools share. A tool is a record of its arguments, with a ``run`` that returns a record."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct, field

from gxsmith.diff.versions import split_version
from gxsmith.document.paths import inside, shortened
from gxsmith.errors import GxsmithError, Location
from gxsmith.mcp.pages import Pages
from gxsmith.mcp.root_guard import OUTSIDE
from gxsmith.tools.toolbox import Toolbox

__all__ = ["READ_ONLY", "Call", "DryRun", "OutputFolder", "Paths", "Result", "Session", "WorkflowPath", "Written"]

READ_ONLY = "nothing was written, as the server was started without --allow-writes"

WorkflowPath = Annotated[str, Meta(description="A .ga or gxformat2 file.")]
Paths = Annotated[list[str], Meta(min_length=1, description="Files, or folders to search.")]
DryRun = Annotated[bool, Meta(description="Write nothing, and only return what would change.")]
OutputFolder = Annotated[str, Meta(description="A folder to write the files to. Without it, their text is returned.")]


class Session(Struct, frozen=True):
    """What the person who started the server allows. ``root`` is a real path, and is the current folder."""

    root: Path
    allow_writes: bool
    toolbox: Callable[[], Toolbox]
    """Makes one for each call, since a toolbox remembers its failures too."""
    pages: Pages = field(default_factory=Pages)

    def path(self, written: str) -> Path:
        """The file that an argument names, as results name it: from the root."""
        path = inside(self.root, written)
        if path is None and ".git" in Path(written).parts:
            raise GxsmithError("it is one of git's own files", Location(written), "give another path")
        if path is None:
            raise GxsmithError(OUTSIDE, Location(written), "give a path from the root that stays inside it")
        return shortened(path, self.root)

    def version(self, written: str) -> str:
        """The same for a file, or ``REF:path`` for a version in git."""
        whole = self.path(written)
        ref, path = split_version(written)
        return f"{ref}:{self.path(path)}" if ref and not whole.exists() else str(whole)

    def optional(self, written: str) -> Path | None:
        """The same for an argument that may be left out."""
        return self.path(written) if written else None

    def output(self, written: str) -> Path | None:
        """The folder to write to, if one was asked for and writing is allowed."""
        folder = self.optional(written)
        return folder if self.allow_writes else None


class Rest(Struct):
    """A field that was cut. The tool `more` gives its next page; `left` counts entries or characters."""

    field: str
    cursor: str
    left: int


class Result(Struct, kw_only=True, omit_defaults=True):
    notes: list[str] = []
    more: list[Rest] = []


class Written(Result, kw_only=True):
    written: list[str] = []


class Call(Struct, kw_only=True, forbid_unknown_fields=True):
    """The docstring of a subclass is the tool's description."""

    name: ClassVar[str]
    writes: ClassVar[bool] = False
    uses_tools: ClassVar[bool] = False

    @property
    def wants_to_write(self) -> bool:
        """Whether these arguments ask for a file to be written: by no ``dry_run``, or else by an ``output``."""
        if hasattr(self, "dry_run"):
            return not self.dry_run
        return bool(getattr(self, "output", ""))

    def will_write(self, session: Session) -> bool:
        """Whether they ask for that, and the server allows it."""
        return self.wants_to_write and session.allow_writes

    def run(self, session: Session) -> Any:
        raise NotImplementedError
