"""Keep a change from reaching workflows that the user did not name, through a file that they share."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from gxsmith.document.paths import inside, real_place, shortened
from gxsmith.document.workspace import Workspace
from gxsmith.errors import GxsmithError, Location
from gxsmith.foundry.files.names import STAGE_WORKFLOWS
from gxsmith.submission.discovery import find_test_file
from gxsmith.submission.file_users import ReferenceIndex, index_of, search_root
from gxsmith.submission.tests.parser import TestFile
from gxsmith.validation import check_workflow
from gxsmith.workflow import Workflow

__all__ = ["Reach", "SharedFiles", "home_path"]


class Reach(Struct):
    """What a patch would do to other workflows. It may be written only if there are no ``objections``."""

    objections: list[GxsmithError] = []
    notes: list[str] = []


class _User(Struct):
    """A workflow with its tests, and the real path of every file that they were read from."""

    path: Path
    root: Path
    workflow: Workflow
    tests: TestFile | None
    files: set[str]

    @property
    def name(self) -> Path:
        return _for_messages(self.path)

    @property
    def real_path(self) -> str:
        return os.path.realpath(self.path)


def home_path(workflow: Path) -> Path:
    """The path under which to edit a workflow. For a link it is the file itself, where its tests and changelog are.

    The link is kept where only it has tests beside it, or where it leads into git-annex's store.
    """
    if not workflow.is_symlink():
        return workflow
    real = Path(os.path.realpath(workflow))
    if ".git" in real.parts or (find_test_file(workflow) and not find_test_file(real)):
        return workflow
    return _for_messages(real)


class SharedFiles:
    """Checks patches for the workflows that the user has ``named``.

    A named workflow's own file may change under those that import or link it, if they stay valid; they are
    announced. Any other file may change only if all its users were named, and stay valid.
    """

    def __init__(self, named: Iterable[Path]) -> None:
        paths = list(named)
        self._named = {real_place(path) for path in paths}
        self._named_files = {os.path.realpath(path) for path in paths}
        self._indexes: dict[Path, ReferenceIndex] = {}
        self._users: dict[Path, list[_User]] = {}

    def narrowed_to(self, named: Iterable[Path]) -> "SharedFiles":
        """The same for fewer workflows, without searching the repository again."""
        other = SharedFiles(named)
        other._indexes = self._indexes
        return other

    def widened_by(self, others: list[Path]) -> "SharedFiles":
        """The same for more workflows."""
        return self.narrowed_to([*self._named, *others]) if others else self

    def reach_of(self, patch: Workspace, files: Iterable[Path] | None = None) -> Reach:
        """What a patch, or some ``files`` of it, does to the workflows that share a file with the named ones."""
        reach = Reach()
        for file in patch.paths if files is None else files:
            if file not in self._users:
                self._users[file] = self._find_users(file)
            users = self._users[file]
            own_files = {path for user in users if self._is_named(user.path) for path in user.files}
            for user in users:
                if objection := self._objection(user, file, own_files, patch):
                    reach.objections.append(objection)
                elif self._is_affected(user, own_files):
                    reach.notes.append(f"{user.name} uses {file}, and changes with it; run its tests too")
        return reach

    def places_of(self, file: Path) -> list[Path]:
        """Where a file really is, and the links that lead to it."""
        real = os.path.realpath(file)
        return [Path(real), *self._index_around(file).links_to(real)]

    def _index_around(self, file: Path) -> ReferenceIndex:
        root = search_root(file)
        if root not in self._indexes:
            self._indexes[root] = index_of(root)
        return self._indexes[root]

    def _find_users(self, file: Path) -> list[_User]:
        """The workflows that use a file. In the usual case of one named workflow, none is loaded and none is given."""
        index = self._index_around(file)
        paths = [path for path in index.possible_users(file) if path.name not in STAGE_WORKFLOWS]
        is_text = file.suffix.lower() == ".md"
        if is_text:  # a README or changelog is meant for all the workflows beside it
            paths = [path for path in paths if real_place(path).parent != real_place(file).parent]
        if len(paths) <= 1 and all(map(self._is_named, paths)):
            return []
        users = (_load(path, index.root, Workspace()) for path in paths)
        return [user for user in users if user and (is_text or os.path.realpath(file) in user.files)]

    def _is_named(self, workflow: Path) -> bool:
        return real_place(workflow) in self._named

    def _is_affected(self, user: _User, own_files: set[str]) -> bool:
        """Whether it is another workflow, and no mere part of a named one or link to it."""
        return not self._is_named(user.path) and (user.tests is not None or user.real_path not in own_files)

    def _objection(self, user: _User, file: Path, own_files: set[str], patch: Workspace) -> GxsmithError | None:
        real, at = os.path.realpath(file), Location(str(file))
        is_named = self._is_named(user.path)
        if is_named and real == user.real_path:
            return None
        if not is_named and user.real_path not in own_files and real not in self._named_files:
            hint = f"give each workflow a copy of its own{_or_edit_it(file, user)}"
            return GxsmithError(f"{user.name} uses {file} too, and would change with it", at, hint)
        if error := _first_new_error(user, patch, within=real if is_named else None):
            hint = "give each workflow a copy of its own, or leave out the edit"
            return GxsmithError(f"{user.name} uses {file} too, and would break: {error}", at, hint)
        return None


def _or_edit_it(file: Path, user: _User) -> str:
    is_workflow = any(os.path.realpath(view.document.name) == os.path.realpath(file) for view in user.workflow.walk())
    return f"; to change it for all of them, name {file} as the workflow" if is_workflow else ""


def _first_new_error(before: _User, patch: Workspace, within: str | None) -> str | None:
    """An error that a workflow or its tests would gain, anywhere or only ``within`` one file."""
    changed = patch.copy()
    if not changed.exists(before.path):  # a fix has renamed it, after its other changes were judged
        return None
    after = _load(before.path, before.root, changed)
    if after is None:
        return "it could no longer be read"
    known = Counter(error.check for error in check_workflow(before.workflow, before.tests))
    for error in check_workflow(after.workflow, after.tests):
        known[error.check] -= 1
        is_inside = within in (None, os.path.realpath(error.location.file))
        if error.severity == "error" and known[error.check] < 0 and is_inside:
            return error.message
    return None


def _load(path: Path, root: Path, workspace: Workspace) -> _User | None:
    """None for a workflow that cannot be read, or that lies outside the repository."""
    from gxsmith.submission.loader import load_submission  # most changes reach no other workflow

    if inside(root, os.path.realpath(path)) is None:
        return None
    submission = load_submission(path, workspace, parts=("workflow", "tests"), root=root, follow_link=True)
    if submission.workflow is None or submission.unreadable:
        return None
    files = {os.path.realpath(file) for file in workspace.parsed_paths}
    return _User(path, root, submission.workflow, submission.tests, files)


def _for_messages(path: Path) -> Path:
    return shortened(path, Path(os.path.realpath(Path.cwd())))
