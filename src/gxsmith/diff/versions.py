"""Read the two sides of a comparison from files or from git."""

import re
from os import fspath
from pathlib import Path

from gxsmith.arguments import StrPath
from gxsmith.document import Document, parse
from gxsmith.errors import GxsmithError, Location, quoted, suggest
from gxsmith.phrases import listed
from gxsmith.workflow import Workflow, load_workflow, read_workflow

__all__ = ["load_base", "load_version", "read_version", "require_well_formed", "split_version"]

_INDEX_STAGE = re.compile(r":(?:([0-3]):)?(.+)")  # :2:my.ga
_MOST_STEPS_SHOWN = 10
_FILE_ENDINGS = (".ga", ".yml", ".yaml", ".json")


def load_base(base: StrPath, ours: Workflow) -> Workflow:
    """A file, ``REF:path``, or a bare ref, which means our workflow as it was there."""
    if Path(base) == Path(ours.document.name) and ours.at().route == ():
        return ours
    if not isinstance(base, str) or ":" in base or Path(base).exists() or base.lower().endswith(_FILE_ENDINGS):
        return load_version(base)
    from gxsmith.remote.git import read_through_renames

    path = Path(ours.document.name)
    text = read_through_renames(base, path)
    if text is None:
        raise _no_such_file(base, path)
    return require_well_formed(read_version(base, text, path, name=base))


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
    """A workflow file, or ``REF:path``. The path starts at the current folder or, as in git, at the checkout's top.

    ``#STEP`` after it means the subworkflow in the step of that label or number.
    """
    file, mark, label = fspath(name).partition("#")
    if mark and isinstance(name, str) and not Path(name).exists():
        return _subworkflow(load_version(file), label.split("#"))
    ref, written = split_version(fspath(name))
    if not ref or not isinstance(name, str) or Path(name).exists() or Path(name).drive:
        return require_well_formed(load_workflow(Path(name)))
    from gxsmith.remote.git import read_at, repository_root

    path = Path(written)
    if read_at(ref, path) is None and (top := repository_root(Path())) and read_at(ref, top / path) is not None:
        path = top / path
    text = read_at(ref, path)
    if text is None:
        raise _no_such_file(ref, path)
    return require_well_formed(read_version(ref, text, path, fspath(name)))


def _subworkflow(workflow: Workflow, names: list[str]) -> Workflow:
    """The subworkflow that some steps lead to, as a workflow of its own."""
    for name in names:
        held = {key: step.subworkflow for step in workflow.steps for key in (str(step.index), step.label) if key}
        known = [key for key, inner in held.items() if inner]
        inner = held.get(name)
        if inner is None:
            hint = suggest(name, known) or f"the subworkflow steps are {listed(known, _MOST_STEPS_SHOWN) or 'none'}"
            raise GxsmithError(f"no subworkflow step is called {quoted(name)}", Location(workflow.document.name), hint)
        workflow = inner
    workflow.parent = None
    return workflow


def split_version(name: str) -> tuple[str, str]:
    """The ref and the path of ``REF:path``. The ref is empty for a plain path.

    >>> split_version("main:my.ga"), split_version(":2:my.ga"), split_version(":my.ga"), split_version("my.ga")
    (('main', 'my.ga'), (':2', 'my.ga'), (':0', 'my.ga'), ('', 'my.ga'))
    """
    if stage := _INDEX_STAGE.fullmatch(name):
        return f":{stage[1] or 0}", stage[2]
    ref, colon, path = name.partition(":")
    return (ref, path) if colon else ("", name)


def _no_such_file(ref: str, path: Path) -> GxsmithError:
    return GxsmithError(f"{quoted(ref)} has no such file", Location(str(path)), "check the path and the ref")


def require_well_formed(workflow: Workflow) -> Workflow:
    """Return a workflow, or raise if it is malformed. A part that was not read would look as if it had been removed."""
    for view in workflow.walk():
        for fault in view.faults:
            raise GxsmithError(
                fault.message, fault.place.location, "mend this first; gxsmith validate lists all faults"
            )
    return workflow
