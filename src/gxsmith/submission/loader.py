"""The one way to read a submission: a workflow with its tests, README, changelog and Dockstore file."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeVar

from msgspec import Struct, field

from gxsmith.document import parse
from gxsmith.document.lines import plain
from gxsmith.document.paths import confined, path_from
from gxsmith.document.remembering import once_per_job
from gxsmith.document.workspace import Workspace
from gxsmith.errors import GxsmithError, Location
from gxsmith.foundry.files import names
from gxsmith.patterns import lazy_regex
from gxsmith.submission.changelog import CHANGELOG, Changelog, parse_changelog
from gxsmith.submission.discovery import find_test_file, is_broken_link
from gxsmith.submission.dockstore import DOCKSTORE, Dockstore, Listing, read_dockstore
from gxsmith.submission.readme import README, Readme
from gxsmith.submission.tests.parser import TestFile, read_tests
from gxsmith.workflow import Workflow, read_workflow

__all__ = ["LFS_POINTER_SIZES", "Submission", "list_files", "load_submission", "read_companions", "size_behind_pointer"]

T = TypeVar("T")

_ALL_PARTS = ("workflow", "tests", "files", "readme", "changelog", "dockstore")
_SHARED_VERSIONS = 3
"""A folder's workflows share its files, which a review reads as they are, as they were, and as they would be fixed."""

LFS_POINTER_SIZES = range(126, 142)
"""What Git LFS keeps in the place of a file has three lines, of which only the last varies in length."""
_LFS_POINTER = lazy_regex(rb"version https://git-lfs\.github\.com/spec/v1\s+oid sha256:[0-9a-f]{64}\s+size (\d+)\s*")

_PRODUCTS = frozenset(
    (
        *(name for key, name in vars(names).items() if key.isupper() and isinstance(name, str) and "gxwf" not in name),
        "tool_test_output.html",
    )
)
"""What gxsmith, the Foundry and Planemo leave in a folder. It is no part of the submission.

Of the Foundry's file names, those with "gxwf" are workflows and their tests, which are a part of it.
"""


class Submission(Struct, kw_only=True, dict=True):
    """One workflow and its files. A view is None when its file is absent, unreadable or not asked for."""

    descriptor: Path
    """The workflow's file."""
    folder: Path
    workspace: Workspace = field(default_factory=Workspace)
    """Where the files are read from."""
    files: dict[str, int | None] = {}
    """The submission's files by their path from the folder, with their sizes."""
    workflow: Workflow | None = None
    tests: TestFile | None = None
    tests_path: Path | None = None
    readme: Readme | None = None
    changelog: Changelog | None = None
    dockstore: Dockstore | None = None
    unreadable: dict[str, GxsmithError] = {}
    """Why a file could not be read, by its part: workflow, tests, readme, changelog, dockstore ..."""

    @cached_property
    def real_folder(self) -> Path:
        """The folder, with links followed."""
        return Path(self.workspace.real_folder(str(self.folder)))

    @cached_property
    def relative_descriptor(self) -> str:
        """The descriptor's path from the folder."""
        return self.descriptor.relative_to(self.folder).as_posix()

    @property
    def listing(self) -> Listing | None:
        """The workflow's entry in ``.dockstore.yml``."""
        return self.dockstore.listing_of(self.relative_descriptor) if self.dockstore else None

    @property
    def used_files(self) -> list[Path]:
        """The files of the workflow and its tests, and the local test data, whether or not it exists."""
        documents = [view.document for view in self.workflow.walk()] if self.workflow else []
        data = []
        if self.tests:
            documents += self.tests.documents
            data = [fixture.path for case in self.tests.cases for fixture in case.fixtures() if fixture.path]
        return list(dict.fromkeys([self.descriptor, *(Path(document.name) for document in documents), *data]))

    def at(self, name: str) -> Location:
        """A file of the folder, whether or not it exists."""
        return Location(str(self.folder / name))

    def read(self, part: str, path: Path, reader: Callable[[Path], T], *, follow_link: bool = False) -> T | None:
        """What ``reader`` makes of a file, or None with the error in ``unreadable``. A link may not lead out."""
        try:
            return reader(path if follow_link or not self.workspace.is_on_disk else confined(path))
        except GxsmithError as error:
            self.unreadable[part] = error
            return None

    def find(self, name: str) -> Path | None:
        """The folder's file of this name or, without one, of this name in another case."""
        if name in self.files or not self.workspace.is_on_disk:
            return self.folder / name
        return next((self.folder / other for other in self.files if other.lower() == name.lower()), None)


def load_submission(
    descriptor: Path,
    workspace: Workspace | None = None,
    *,
    parts: Collection[str] = _ALL_PARTS,
    root: Path | None = None,
    follow_link: bool = False,
    is_repository_top: bool = False,
    workflow: Workflow | None = None,
) -> Submission:
    """Read some ``parts`` of a submission, as the workspace has them. A file that cannot be read raises nothing.

    Imports and job files must lie under ``root``, by default the workflow's folder. With ``follow_link``, the workflow
    file may be a link to anywhere. At the top of a repository, other subfolders than test data are no part of it.
    A ``workflow`` that is given is not read again.
    """
    source = Workspace() if workspace is None else workspace
    submission = Submission(descriptor=descriptor, folder=descriptor.parent, workspace=source, workflow=workflow)
    top = root or submission.folder

    def workflow_in(path: Path) -> Workflow:
        return read_workflow(source.document(path), top, source.document)

    def tests_in(path: Path) -> TestFile:
        return read_tests(source.document(path), top, source.document)

    if "workflow" in parts and workflow is None:
        submission.workflow = submission.read("workflow", descriptor, workflow_in, follow_link=follow_link)
    if "tests" in parts:
        submission.tests_path = find_test_file(descriptor, source.exists)
        if submission.tests_path is None and source.is_on_disk:  # it is reported as unreadable, and not as missing
            submission.tests_path = find_test_file(descriptor, is_broken_link)
    if submission.tests_path and "workflow" not in submission.unreadable:
        submission.tests = submission.read("tests", submission.tests_path, tests_in)
    if "files" in parts:
        _add_files(submission, is_repository_top)
    read_companions(submission, parts=parts)
    return submission


def read_companions(
    submission: Submission, copies: Mapping[str, Path] | None = None, parts: Collection[str] = _ALL_PARTS
) -> None:
    """Read the README, changelog and Dockstore file. ``copies`` says where one is kept under another name."""
    workspace = submission.workspace

    def read(part: str, name: str, parser: Callable[[Path], T]) -> T | None:
        if part not in parts:
            return None
        path = (copies or {}).get(name) or submission.find(name)
        if path is None:
            return None

        def parse_if_there(path: Path) -> T | None:
            is_there = workspace.exists(path) or (workspace.is_on_disk and os.path.lexists(path))
            return parser(path) if is_there else None

        return submission.read(part, path, parse_if_there)

    submission.readme = read("readme", README, lambda path: _readme(workspace.text(path), str(path)))
    submission.changelog = read("changelog", CHANGELOG, lambda path: parse_changelog(workspace.text(path), str(path)))
    submission.dockstore = read("dockstore", DOCKSTORE, lambda path: _dockstore(workspace.text(path), str(path)))
    if submission.dockstore:
        workspace.keep_parsed([submission.dockstore.document])


@lru_cache(maxsize=_SHARED_VERSIONS)
def _readme(text: str, name: str) -> Readme:
    return Readme(plain(text), name)


@lru_cache(maxsize=_SHARED_VERSIONS)
def _dockstore(text: str, name: str) -> Dockstore:
    return read_dockstore(parse(text, name))


@once_per_job
def list_files(folder: Path, *, with_subfolders: bool) -> dict[str, int | None]:
    """The files on the disk, with their sizes. The subfolder of test data always counts."""
    return dict(sorted(_files_under(str(folder), "", with_subfolders)))


def size_behind_pointer(path: Path) -> int | None:
    """The size that a small file states, if it is a pointer of Git LFS. A link is not followed."""
    try:
        data = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
    except OSError:
        return None
    match = _LFS_POINTER.fullmatch(data) if data.startswith(b"version ") else None
    return int(match[1]) if match else None


def _files_under(folder: str, prefix: str, with_subfolders: bool) -> Iterator[tuple[str, int | None]]:
    try:
        entries = list(os.scandir(folder))
    except OSError:
        return
    if prefix and any(entry.name == DOCKSTORE for entry in entries):  # another submission
        return
    for entry in entries:
        is_hidden = entry.name.startswith(".")
        if entry.is_dir(follow_symlinks=False):
            if not is_hidden and (with_subfolders or entry.name.lower().replace("_", "-") == "test-data"):
                yield from _files_under(entry.path, f"{prefix}{entry.name}/", True)
        elif entry.name not in _PRODUCTS and (not is_hidden or entry.name.endswith((".yml", ".yaml"))):
            yield prefix + entry.name, entry.stat(follow_symlinks=False).st_size


def _add_files(submission: Submission, is_repository_top: bool) -> None:
    folder, workspace = submission.folder, submission.workspace
    is_published = any(workspace.exists(folder / name) for name in (DOCKSTORE, CHANGELOG))
    submission.files = dict(list_files(folder, with_subfolders=is_published and not is_repository_top))
    for path in workspace.paths_in(folder):
        if (text := workspace.read(path)) is None:
            submission.files.pop(path.name, None)
        else:
            submission.files[path.name] = len(text)
    if submission.tests:
        _add_test_data(submission, submission.tests)


def _add_test_data(submission: Submission, tests: TestFile) -> None:
    """Test data is part of the submission in whichever subfolder it lies."""
    for case in tests.cases:
        for fixture in case.fixtures():
            if (path := fixture.path) and fixture.written not in submission.files and os.path.isfile(path):  # noqa: PTH113
                name = path_from(submission.folder, path)
                if not name.startswith("../"):
                    submission.files.setdefault(name, path.lstat().st_size)
