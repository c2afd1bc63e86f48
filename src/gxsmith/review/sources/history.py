"""What came before a change, and what the change touches: in a checkout, or in a pull request."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp

from gxsmith.document import parse
from gxsmith.document.files import decode
from gxsmith.document.paths import real_place
from gxsmith.errors import GxsmithError
from gxsmith.remote import git
from gxsmith.remote.checkout import GitSnapshot, branch_point, left_out_error, touched_since
from gxsmith.remote.snapshot import Snapshot
from gxsmith.review.sources.download import Download
from gxsmith.review.sources.repository import Repositories, Repository, checked_settings
from gxsmith.submission.discovery import has_workflow_name
from gxsmith.submission.dockstore import DOCKSTORE
from gxsmith.submission.settings import SETTINGS, Settings

__all__ = ["Checkouts", "History"]


class History:
    """The commit that a change starts from. Paths start at ``root``, where the changed files lie.

    Copies of its folders are made under ``scratch``, which the caller removes.
    """

    def __init__(
        self,
        name: str,
        root: Path,
        start: Snapshot,
        scratch: Path,
        read_newest: Callable[[str], bytes | None],
        find_renames: Callable[[], dict[str, str | None]],
        is_removed: Callable[[str], bool],
        is_behind: bool,
    ) -> None:
        self.name, self.root, self.start, self.is_removed = name, root, start, is_removed
        self.read_newest, self._find_renames = read_newest, find_renames
        self.is_behind = is_behind
        """Whether the base branch has gained commits since ``start``."""
        self._scratch = scratch
        self._copies: dict[tuple[Path, tuple[str, ...]], Path] = {}

    def copy_around(self, workflow: Path, *others: str) -> Path:
        """The top of a copy that has a workflow's folder and some other files. The folder's workflows share one."""
        files = others if has_workflow_name(workflow.name) else (workflow.as_posix(), *others)
        if (contents := (workflow.parent, files)) not in self._copies:
            top = Path(mkdtemp(dir=self._scratch)).resolve() / self.root.name
            download = Download(self.start, top)
            download.folder(workflow.parent)
            for file in files:
                download.file(file)
            self._copies[contents] = top
        return self._copies[contents]

    @cached_property
    def renamed(self) -> dict[str, str | None]:
        """The earlier path of each file that was moved."""
        return self._find_renames()

    def path_of(self, path: Path) -> Path:
        """A file's path from the top. A link keeps its own name."""
        return real_place(path).relative_to(self.root)

    def paths_of(self, paths: Iterable[Path]) -> list[str]:
        """The same for several files, as git spells them. Those outside the repository are left out."""
        real = map(real_place, paths)
        return [path.relative_to(self.root).as_posix() for path in real if path.is_relative_to(self.root)]

    def settings_of(self, repository: Repository) -> Settings:
        """The repository's settings as the base branch has them now, whatever the change does to them."""
        path = self.path_of(repository.root / SETTINGS).as_posix()
        if (data := self.read_newest(path)) is None:
            return Settings()
        name = f"{self.name}:{path}"
        try:
            return checked_settings(parse(decode(data, name), name), repository.shown, is_repository=True)
        except GxsmithError:
            repository.written_settings()  # which raises, unless the change mends the mistake
            return Settings()


class Checkouts(Repositories):
    """The repositories of a run with a git ref for its base. Each is judged by the settings that it has at that ref."""

    def __init__(self, ref: str, scratch: Path) -> None:
        super().__init__()
        self._ref, self._scratch = ref, scratch
        self._histories: dict[Path, History] = {}
        self._touched: dict[Path, list[Path]] = {}
        self._touched_under: dict[Path, list[Path]] = {}
        self._changed: dict[Path, set[Path]] = {}

    def open(self, root: Path, shown: Path) -> Repository:
        """A repository that is met for the first time."""
        repository = Repository(root, shown)
        repository.take_settings_from(self.history(root).settings_of)
        return repository

    def history(self, folder: Path) -> History:
        """The history of the checkout that a folder is in."""
        root, _ = git.locate_in_repository(folder)
        if root not in self._histories:
            newest = git.commit_of(self._ref, root)
            commit = branch_point(root, newest)
            start = GitSnapshot(root, commit)
            self._histories[root] = History(
                self._ref,
                root,
                start,
                self._scratch,
                read_newest=(start if commit == newest else GitSnapshot(root, newest)).read,
                find_renames=lambda: git.changed_files(commit, root),
                is_removed=lambda path: not os.path.lexists(root / path),
                is_behind=commit != newest,
            )
        return self._histories[root]

    def touched(self, folder: Path) -> list[Path]:
        """Every file that the change touches in the checkout around a folder, by its path from the top."""
        history = self.history(folder)
        if history.root not in self._touched:
            self._touched[history.root] = list(map(Path, touched_since(history.root, history.start.commit)))
        return self._touched[history.root]

    def is_changed(self, folder: Path) -> bool:
        """Whether the change touches a folder's own files. Those of a submission inside it are not its own."""
        return self.history(folder).path_of(folder / DOCKSTORE).parent in self._changed_folders(folder)

    def is_tracked(self, folder: Path, path: Path) -> bool:
        """Whether git's index has a file, in the checkout around a folder."""
        history = self.history(folder)
        return bool(git.tracked_among(history.root, history.paths_of([path])))

    def ignored(self, folder: Path, paths: Iterable[Path]) -> list[Path]:
        """Those of some files that git would leave out of a commit, in the checkout around a folder."""
        history = self.history(folder)
        touched = {path.as_posix() for path in self.touched(folder)}
        names = {name: path for path in paths for name in history.paths_of([path])}
        unsure = [name for name in names if name in touched or name not in history.start.files]
        return [names[name] for name in git.ignored_among(history.root, unsure) if name in names]

    def _changed_folders(self, folder: Path) -> set[Path]:
        root = self.history(folder).root
        if root not in self._changed:
            self._changed[root] = {home for path in self.touched(folder) for home in _homes(root, path)}
        return self._changed[root]

    def touched_under(self, folder: Path) -> list[Path]:
        """The touched files under a folder, by their path from the top. Raises if a submission's is not checked out."""
        if folder not in self._touched_under:
            self._touched_under[folder] = self._find_touched_under(folder)
        return self._touched_under[folder]

    def _find_touched_under(self, folder: Path) -> list[Path]:
        history = self.history(folder)
        inside = history.path_of(folder / DOCKSTORE).parent
        touched = [path for path in self.touched(folder) if path.is_relative_to(inside)]
        absent = [path.as_posix() for path in touched if history.is_removed(path.as_posix())]
        if left_out := git.left_out_among(history.root, absent):
            homes = {Path(path).parent for path in (*history.start.files, *left_out) if has_workflow_name(path)}
            for path in map(Path, left_out):
                if not homes.isdisjoint(path.parents):
                    raise left_out_error(history.root / path)
        return touched

    def removed_workflows(self, folder: Path) -> list[str]:
        """The workflow files under a folder that the change removes, and does not merely move."""
        history = self.history(folder)
        touched = (path.as_posix() for path in self.touched_under(folder))
        gone = [path for path in touched if has_workflow_name(path) and history.is_removed(path)]
        moved = {old for new, old in history.renamed.items() if new != old} if gone else set()
        unstaged = {path.name for path in self.touched(folder) if path.as_posix() not in history.start.files}
        return [path for path in gone if path not in moved and Path(path).name not in unstaged]


def _homes(root: Path, path: Path) -> Iterator[Path]:
    """The folders around a file, up to the first that has a ``.dockstore.yml``."""
    for folder in path.parents:
        yield folder
        if os.path.lexists(root / folder / DOCKSTORE):
            return
