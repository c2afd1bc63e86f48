"""Read the two sides of a comparison from files or from git."""

from pathlib import Path
from typing import TYPE_CHECKING

from gxsmith.diff.changes import Comparison, compare
from gxsmith.diff.export import compare_export
from gxsmith.document import Document, parse
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.workflow import Workflow, load_workflow, read_workflow

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["diff_workflows", "load_version"]


def diff_workflows(
    old: str | Path, new: str | Path, toolbox: "Toolbox | None" = None, *, export: bool = False
) -> Comparison:
    """Compare two workflow files. Text of the form ``REF:path`` names a version in git.

    With ``export``, ``new`` is Galaxy's export of ``old``, and what Galaxy drops or adds by itself is no change.
    """
    return (compare_export if export else compare)(load_version(old), load_version(new), toolbox)


def load_version(name: str | Path) -> Workflow:
    """A workflow file, or ``REF:path``. The path starts at the current folder or, as in git, at the checkout's top."""
    ref, colon, written = str(name).partition(":")
    if not (ref and colon) or isinstance(name, Path) or Path(name).exists() or Path(name).drive:
        return _whole(load_workflow(Path(name)))
    from gxsmith.remote.git import read_at, repository_root

    def read(path: Path) -> Document:
        text = read_at(ref, path)
        if text is None:
            raise GxsmithError(f"{quoted(ref)} has no such file", Location(str(path)), "check the path and the ref")
        return parse(text, str(path))

    path = Path(written)
    if read_at(ref, path) is None and (top := repository_root(Path())) and read_at(ref, top / path) is not None:
        path = top / path
    workflow = read_workflow(read(path), path.parent, read)
    workflow.document.name = str(name)
    return _whole(workflow)


def _whole(workflow: Workflow) -> Workflow:
    """A part that the view leaves out would look as if it had been removed."""
    for view in workflow.walk():
        for fault in view.faults:
            raise GxsmithError(
                fault.message, fault.place.location, "mend this first; gxsmith validate lists all faults"
            )
    return workflow
