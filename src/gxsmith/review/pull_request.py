"""Review a pull request as GitHub has it at its head commit. Nothing of it is run, and nothing is written there."""

import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from gxsmith.arguments import Paths, StrPath, as_paths
from gxsmith.document.remembering import unchanging_disk
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.phrases import listed
from gxsmith.remote.github import GitHub
from gxsmith.remote.pulls import Pull, fetch_pull
from gxsmith.review.assess import Assessment
from gxsmith.review.earlier import add_base, removal_question, settings_questions, subject_out_of_scope
from gxsmith.review.fixing.selection import Selection
from gxsmith.review.policy import POLICY
from gxsmith.review.record import Evidence, Review, StageResult
from gxsmith.review.reviewer import Reviewer
from gxsmith.review.sources.codeowners import CODEOWNERS_PLACES
from gxsmith.review.sources.download import Download
from gxsmith.review.sources.history import History
from gxsmith.review.sources.plain import gather
from gxsmith.review.sources.repository import Repositories, Repository
from gxsmith.review.sources.request import POLICY_FILES, add_policy
from gxsmith.review.sources.results import results_in
from gxsmith.review.sources.touched import stray_questions, targets_in, touched_folders
from gxsmith.review.subject import ReviewSubject, Target
from gxsmith.submission.discovery import has_workflow_name
from gxsmith.submission.settings import SETTINGS
from gxsmith.workflow import Workflow

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["review_pull_request"]

_CATALOGUE = Path("workflows")
_TEST_DATA = frozenset(("test-data", "test_data"))
_HOW = "The files were read from GitHub at the head commit. Test data was only sized, and nothing was run."

Progress = Callable[[str, int, int], None]


def review_pull_request(
    address: str,
    paths: Paths = (),
    toolbox: "Toolbox | None" = None,
    *,
    count_all: bool = False,
    test_result: StrPath | None = None,
    profile: str | None = None,
    answers: StrPath | None = None,
    ask: bool = False,
    keep_workflows: bool = False,
    progress: Progress = lambda doing, done, total: None,
) -> list[Review]:
    """Review each workflow whose folder the request changes, or only those under the repository's ``paths``.

    A request with no such workflow gets one review, which is ``out_of_scope``. Paths in the result start at the top of
    the repository. The other arguments are those of ``review_submissions``.
    """
    given = POLICY.profile_named(profile) if profile else None
    reviewer = Reviewer(test_result, answers, ask, keep_workflows, count_all)
    wanted = [_in_repository(path) for path in as_paths(paths)]
    with GitHub() as github, TemporaryDirectory(prefix="gxsmith-") as temporary:
        pull = fetch_pull(github, address)
        scratch = Path(temporary).resolve()
        root = scratch / "head" / Path(pull.context.repository or "").name
        request = _PullRequestFiles(pull, root, scratch, wanted)
        targets = request.targets(given, progress)
        selection = Selection(targets, request.repositories)
        with unchanging_disk():
            reviews = [reviewer.review(request.gather(one, toolbox), selection, len(targets) == 1) for one in targets]
        return [_relocated(_remote(review), str(root)) for review in reviews or [request.out_of_scope(given)]]


class _DownloadedRepository(Repositories):
    """The one repository, wherever the temporary folder lies and whatever the request puts into it."""

    def __init__(self, root: Path, name: str | None) -> None:
        super().__init__()
        self.only = Repository(root, root)
        self.only.origin, self.only.is_whole = name, False

    def around(self, folder: Path) -> Repository:
        return self.only


class _PullRequestFiles:
    def __init__(self, pull: Pull, root: Path, scratch: Path, wanted: list[Path]) -> None:
        self._pull, self._root, self._wanted = pull, root, wanted
        self._download = Download(pull.head, root)
        self.repositories = _DownloadedRepository(root, pull.context.repository)
        self._context = pull.context
        self._history = History(
            (pull.context.base.ref if pull.context.base else None) or pull.base.commit,
            root,
            pull.base,
            scratch,
            read_newest=pull.read_newest,
            find_renames=lambda: dict(pull.renamed),
            is_removed=lambda path: path not in pull.head.files,
            is_behind=pull.context.base is not None and pull.context.base.sha != pull.base.commit,
        )
        self._download.file(SETTINGS)
        self.repositories.only.take_settings_from(self._history.settings_of)
        self._has_catalogue = any(path.startswith("workflows/") for path in (*pull.head.files, *pull.base.files))
        paths = [*(file.path for file in pull.context.changed_files or ()), *pull.renamed.values()]
        self._changed = [Path(path) for path in paths if not self._has_catalogue or path.startswith("workflows/")]
        self._removed = [
            file.path
            for file in pull.context.changed_files or ()
            if file.status == "removed" and has_workflow_name(file.path)
        ]
        self._questions: list[Evidence] = []

    def targets(self, profile: str | None, progress: Progress) -> list[Target]:
        """Download the folders that changed, and find their workflows."""
        names: dict[Path, list[str]] = {}
        for path in map(Path, self._pull.head.files):
            names.setdefault(path.parent, []).append(path.name)
        touched = touched_folders(self._changed, lambda folder: names.get(folder, ()))
        folders = [folder for folder in touched if self._is_wanted(folder)]
        for done, folder in enumerate(folders):
            progress("Reading the pull request", done, len(folders))
            self._download.folder(folder)
        progress("Reading the pull request", len(folders), len(folders))
        targets = targets_in([self._root / folder for folder in folders], profile, self.repositories)
        descriptors = [target.descriptor for target in targets]
        self._questions = stray_questions([self._root / folder for folder in folders], descriptors)
        self._questions += self._shared_data_question({path.parent.relative_to(self._root) for path in descriptors})
        if targets:
            for place in CODEOWNERS_PLACES:
                self._download.file(place)
            for folder in self.repositories.only.settings.tool_dirs:
                self._download.tool_definitions(folder.relative_to(self._root))
            policy = [path for path in self._pull.base.files if path.lower() in POLICY_FILES]
            texts = {path: (self._pull.base.read(path) or b"").decode(errors="replace") for path in policy}
            self._context = replace(self._context, base_branch_files=texts)
        return [target for target in targets if self._is_wanted(target.descriptor.relative_to(self._root))]

    def _shared_data_question(self, homes: set[Path]) -> list[Evidence]:
        """Only changed folders are downloaded, so it is not known who uses the test data outside them."""
        left = [*self._removed, *filter(has_workflow_name, self._pull.renamed.values())]
        homes = homes | {Path(path).parent for path in left}
        shared = [
            path.as_posix()
            for path in self._changed
            if _TEST_DATA.intersection(path.parts) and homes.isdisjoint(path.parents)
        ]
        shared = [path for path in shared if path in self._pull.base.files]
        if shared and not self._wanted:
            text = (
                f"The pull request changes {listed(shared)}, outside any workflow's folder; other tests may need that"
            )
            return [Evidence(text, Location(self._pull.name))]
        return []

    def _is_wanted(self, path: Path) -> bool:
        is_named = any(path.is_relative_to(one) or one.parent == path for one in self._wanted)
        return (is_named or not self._wanted) and (not self._has_catalogue or path.is_relative_to(_CATALOGUE))

    def gather(self, target: Target, toolbox: "Toolbox | None") -> ReviewSubject:
        """The evidence on one workflow, with its earlier version and what GitHub knows."""
        submission, at = gather(target, self.repositories.only, toolbox=toolbox), Location(self._pull.name)
        submission.notes.append(Evidence(_HOW))
        submission.request = self._context
        add_base(submission, self._history)
        add_policy(submission, self._context, at)
        if results_in(submission.folder):
            text = "the request's own result files are its author's word, and are not used; give one with --test-result"
            submission.test_run = StageResult("not-run", [Evidence(text, at)])
        submission.missing += [Evidence(text, at) for text in self._unknown()]
        submission.questions += removal_question("The pull request", self._removed, at) + self._questions
        return submission

    def _unknown(self) -> list[str]:
        left_out = {
            "their paths are not safe to write": self._pull.head.refused,
            "they are links that cannot be followed within the repository": self._download.links,
        }
        unread = [f"Files were left out, since {why}: {listed(paths)}" for why, paths in left_out.items() if paths]
        return self._pull.unknown + unread

    def out_of_scope(self, given: str | None) -> Review:
        """The review of a request that leaves no changed workflow to look at."""
        where = f" under {listed([path.as_posix() for path in self._wanted])}" if self._wanted else ""
        if self._removed and not where:
            why = f"the pull request removes {listed(self._removed)} and changes no other workflow"
        elif self._changed or where:
            why = f"the pull request touches no workflow's folder{where}"
        else:
            why = "the pull request touches nothing under workflows/"
        submission = subject_out_of_scope(why, given, self._context.repository)
        submission.request = self._context
        submission.missing = [Evidence(text) for text in self._unknown()]
        submission.questions = self._questions + settings_questions(self.repositories.only, self._history)
        return replace(Assessment(submission).review(), descriptor="", name=self._pull.name)


def _remote(review: Review) -> Review:
    return replace(review, origin=replace(review.origin, is_remote=True))


def _in_repository(path: Path) -> Path:
    relative = Path(os.path.relpath(path))
    if ".." in relative.parts:
        hint = "with --pr, a PATH starts at the top of the repository"
        raise GxsmithError(f"{quoted(str(path))} is no path in the pull request's repository", hint=hint)
    return relative


def _relocated(value: Any, root: str) -> Any:
    """A record, with the temporary folder taken off every path in it."""
    if isinstance(value, str):
        return value.replace(root + os.sep, "").replace(root, ".")
    if isinstance(value, Workflow):
        for view in value.walk():
            view.document.name = _relocated(view.document.name, root)
        return value
    if isinstance(value, Struct):
        return replace(value, **_relocated(asdict(value), root))
    if isinstance(value, dict):
        return {key: _relocated(item, root) for key, item in value.items()}
    return type(value)(_relocated(item, root) for item in value) if isinstance(value, list | tuple) else value
