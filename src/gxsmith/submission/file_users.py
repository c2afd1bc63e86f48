"""Find the workflows that use a file: as an import, as their tests or a job file, or through a link."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from gxsmith.document.files import read_text
from gxsmith.document.paths import home_of, is_repository, leads_out
from gxsmith.document.remembering import once_per_job
from gxsmith.errors import GxsmithError
from gxsmith.patterns import lazy_regex
from gxsmith.submission.discovery import files_under, workflows_in, workflows_tested_by

__all__ = ["ReferenceIndex", "index_of", "search_root"]

_REFERRING_ENDINGS = (".yml", ".yaml", ".json")
"""gxformat2 workflows and test files. A .ga file names no other file."""
_USUAL_TEST_ENDINGS = ("-tests.yml", "-test.yml")
_REFERENCE = lazy_regex(r"""(?:run(?<!\wrun)|job(?<!\wjob)|import(?<!\wimport))["']?[ \t]*:\s*(?=(\S.{0,300}))""")
"""A key that can name a file, and what follows it: ``run: steps/trim.gxwf.yml`` or ``"job": "job.yml"``.

Each word comes before the test that it starts there, since a search is quickest from a fixed character.
"""
_DEPTH_WITHOUT_REPOSITORY = 3
"""A folder in no repository may be somebody's whole home, so only its upper levels are searched."""


@once_per_job
def search_root(path: Path) -> Path:
    """Where a file's users are looked for: in its repository or, without one, from the current folder or its own."""
    folder = Path(os.path.realpath(path.parent))
    home = home_of(folder)
    if home != folder or is_repository(home):
        return home
    current = Path(os.path.realpath(Path.cwd()))
    is_near = folder.is_relative_to(current) and len(folder.parts) - len(current.parts) <= _DEPTH_WITHOUT_REPOSITORY
    return current if is_near else folder


class ReferenceIndex:
    """The links under a folder, and the text of each reference to a file. Nothing is parsed to build it."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._links: dict[str, list[Path]] = {}
        self._referring_workflows: list[str] = []
        self._referring_tests: list[str] = []
        for entry in files_under(root, None if is_repository(root) else _DEPTH_WITHOUT_REPOSITORY):
            if entry.is_symlink():
                self._links.setdefault(os.path.realpath(entry.path), []).append(Path(entry.path))
            if entry.name.lower().endswith(_REFERRING_ENDINGS):
                is_tests = entry.name.endswith(_USUAL_TEST_ENDINGS)
                (self._referring_tests if is_tests else self._referring_workflows).append(entry.path)

    def has_link_into(self, folder: Path) -> bool:
        """Whether a link leads to a file of this very folder."""
        return os.path.realpath(folder) in self._linked_folders

    def links_to(self, real_path: str) -> list[Path]:
        """The links that lead to a file."""
        return self._links.get(real_path, [])

    def may_be_imported(self, workflow: Path) -> bool:
        """Whether another workflow names a file of this name. It reads no test file, so it is quick."""
        return any(workflow.name in references for references in self._references_of_workflows.values())

    def possible_users(self, file: Path) -> list[Path]:
        """Every workflow that uses a file, and some that use another file of the same name."""
        real = Path(os.path.realpath(file))
        reached = [real]
        for path in reached:
            found = [*self.links_to(str(path)), *self._files_naming(path.name)]
            reached += [other for other in found if other not in reached]
        return list(dict.fromkeys(workflow for path in reached for workflow in _workflows_of(path)))

    @cached_property
    def _linked_folders(self) -> set[str]:
        return set(map(os.path.dirname, self._links))

    @cached_property
    def _references_of_workflows(self) -> dict[Path, str]:
        return _references_in(self._referring_workflows)

    @cached_property
    def _references(self) -> dict[Path, str]:
        return self._references_of_workflows | _references_in(self._referring_tests)

    def _files_naming(self, name: str) -> list[Path]:
        if name.lower().endswith(".md"):  # it is neither a workflow nor a job, so no file need be read
            return []
        return [path for path, references in self._references.items() if name in references]


@once_per_job
def index_of(root: Path) -> ReferenceIndex:
    """The index of the files under a folder."""
    return ReferenceIndex(root)


def _references_in(files: list[str]) -> dict[Path, str]:
    """For each file that may name another, the text after the keys that do."""
    found = {}
    for path in map(Path, files):
        with suppress(GxsmithError):
            text = "" if leads_out(path) or not path.is_file() else read_text(path)
            lines = _REFERENCE.findall(text) if _may_name_file(text) else []
            if references := [line for line in lines if _may_name_file(line)]:
                found[path] = "\n".join(references)
    return found


def _may_name_file(text: str) -> bool:
    lower = text.lower()
    return any(ending in lower for ending in (*_REFERRING_ENDINGS, ".ga"))


def _workflows_of(path: Path) -> list[Path]:
    """The workflow that a file is or tests. A linked README or changelog belongs to all the workflows beside it."""
    if path.suffix.lower() == ".md":
        return workflows_in(path.parent)
    if path.suffix.lower() == ".ga" or path in workflows_in(path.parent):
        return [path]
    return workflows_tested_by(path)
