"""Read the two sides of a comparison from files or from git."""

from os import fspath
from pathlib import Path

from gxsmith.document import Document, parse
from gxsmith.document.files import StrPath
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.workflow import Workflow, load_workflow, read_workflow

__all__ = ["load_base", "load_version", "read_version"]

_FILE_ENDINGS = (".ga", ".yml", ".yaml", ".json")


def load_base(base: StrPath, workflow: StrPath) -> Workflow:
    """A file, ``REF:path``, or a bare ref, which means the workflow as it was there."""
    if not isinstance(base, str) or ":" in base or Path(base).exists() or base.lower().endswith(_FILE_ENDINGS):
        return load_version(base)
    from gxsmith.remote.git import read_through_renames

    path = Path(workflow)
    text = read_through_renames(base, path)
    if text is None:
        raise _no_such_file(base, path)
    return _whole(read_version(base, text, path, name=base))


def read_version(ref: str, text: str, path: Path, name: str) -> Workflow:
    """The workflow whose file had this text at a ref. Its imports are read at that ref too."""
    from gxsmith.remote.git import read_at

    def read_import(file: Path) -> Document:
        found = read_at(ref, file)
        if found is None:
            raise _no_such_file(ref, file)
        return parse(found, str(file))

    workflow = read_workflow(parse(text, str(path)), path.parent, read_import)
    workflow.document.name = name
    return workflow


def load_version(name: StrPath) -> Workflow:
    """A workflow file, or ``REF:path``. The path starts at the current folder or, as in git, at the checkout's top."""
    ref, colon, written = fspath(name).partition(":")
    if not (ref and colon) or not isinstance(name, str) or Path(name).exists() or Path(name).drive:
        return _whole(load_workflow(Path(name)))
    from gxsmith.remote.git import read_at, repository_root

    path = Path(written)
    if read_at(ref, path) is None and (top := repository_root(Path())) and read_at(ref, top / path) is not None:
        path = top / path
    text = read_at(ref, path)
    if text is None:
        raise _no_such_file(ref, path)
    return _whole(read_version(ref, text, path, fspath(name)))


def _no_such_file(ref: str, path: Path) -> GxsmithError:
    return GxsmithError(f"{quoted(ref)} has no such file", Location(str(path)), "check the path and the ref")


def _whole(workflow: Workflow) -> Workflow:
    """Return a workflow, or raise if it is malformed. A part that was not read would look as if it had been removed."""
    for view in workflow.walk():
        for fault in view.faults:
            raise GxsmithError(
                fault.message, fault.place.location, "mend this first; gxsmith validate lists all faults"
            )
    return workflow
