"""One file's part of ``git diff``, by meaning where both versions are workflows and by line where they are not."""

from difflib import unified_diff
from pathlib import Path

import click
from msgspec import Struct

from gxsmith.diff import compare, load_version
from gxsmith.document import parse
from gxsmith.document.files import read_text
from gxsmith.errors import GxsmithError
from gxsmith.render.diff import diff_text
from gxsmith.render.terminal import shown
from gxsmith.workflow import Workflow, read_workflow

__all__ = ["Side", "git_diff_text"]


class Side(Struct, frozen=True):
    """One version as git hands it over: its path in the repository, a file with its content, and its mode."""

    path: str
    file: str
    mode: str

    @property
    def exists(self) -> bool:
        """False for the side on which an added or removed file is not."""
        return self.file != "/dev/null"


def git_diff_text(old: Side, new: Side) -> str:
    """A heading, and the changes. An added or removed workflow is compared with an empty one."""
    lines = [click.style(shown(_heading(old, new)), bold=True)]
    try:
        lines.append(diff_text(compare(_workflow(old), _workflow(new))))
    except GxsmithError as error:
        line = f" (line {error.at.line})" if error.at and error.at.line else ""
        lines += [shown(f"Compared by line, since a version is no sound workflow: {error.message}{line}")]
        lines += _by_line(old, new)
    return "\n".join([*lines, ""])


def _heading(old: Side, new: Side) -> str:
    if not (old.exists and new.exists):
        return f"{new.path} ({'added' if new.exists else 'removed'})"
    mode = f" (mode {old.mode} to {new.mode})" if old.mode != new.mode else ""
    return (new.path if old.path == new.path else f"{old.path} -> {new.path}") + mode


def _workflow(side: Side) -> Workflow:
    if not side.exists:
        return read_workflow(parse('{"a_galaxy_workflow": "true", "steps": {}}', side.path))
    workflow = load_version(Path(side.file))
    if any(view.document is not workflow.document for view in workflow.walk()):
        raise GxsmithError("it imports other files, and git hands over only this one")
    return workflow


def _by_line(old: Side, new: Side) -> list[str]:
    try:
        before, after = (read_text(Path(side.file)).split("\n") if side.exists else [] for side in (old, new))
    except GxsmithError:
        return ["Its lines cannot be shown either; use `git diff --no-ext-diff`."]
    return list(map(shown, unified_diff(before, after, f"a/{old.path}", f"b/{new.path}", lineterm="")))
