"""The whole job: find the workflows, gather the evidence on each, and assess it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from gxsmith.arguments import Paths, StrPath, as_paths
from gxsmith.document import load
from gxsmith.document.remembering import unchanging_disk
from gxsmith.errors import Location
from gxsmith.foundry.files.names import TEST_RESULTS_FOLDER
from gxsmith.parallel import parallel_map
from gxsmith.review.assess import Assessment
from gxsmith.review.fixing.promises import review_with_sure_fixes
from gxsmith.review.fixing.selection import Selection
from gxsmith.review.policy import POLICY
from gxsmith.review.record import Evidence, Review
from gxsmith.review.sources.plain import add_records, gather
from gxsmith.review.sources.repository import Repositories
from gxsmith.review.sources.targets import find_targets
from gxsmith.review.subject import ReviewSubject, Target
from gxsmith.workflow import Workflow

if TYPE_CHECKING:
    from gxsmith.review.local_change import LocalChange
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["ReviewWithWorkflows", "Reviewer", "review_submissions", "targets_since"]


class ReviewWithWorkflows(Review, frozen=True, kw_only=True):
    """A review with the workflow that it is about, and that workflow's base, for a picture."""

    workflow: Workflow
    earlier: Workflow | None


class Reviewer:
    """Reviews with the test result and answers that the user gave. It reads them at once, so a mistake shows early."""

    def __init__(
        self,
        test_result: StrPath | None,
        answers: StrPath | None,
        ask: bool,
        keep_workflows: bool,
        count_all: bool,
        beside: Iterable[Path] = (),
    ) -> None:
        """Without a ``test_result``, results are looked for in a ``test-results`` in each folder of ``beside``."""
        self.has_result = test_result is not None
        is_folder = test_result is not None and Path(test_result).is_dir()
        self._result = None if test_result is None or is_folder else load(Path(test_result))
        self._folders = None
        if folders := [Path(test_result)] if test_result and is_folder else _usual_folders(beside, self.has_result):
            from gxsmith.review.sources.result_folder import ResultFolders

            self._folders = ResultFolders(folders, has_named=self.has_result)
        self._answers, self._ask, self._keep_workflows = None, ask, keep_workflows
        self._count_all = count_all
        if answers is not None:
            from gxsmith.review.judgement.answers import load_answers

            self._answers = load_answers(Path(answers))

    def review(self, submission: ReviewSubject, selection: Selection, is_alone: bool) -> Review:
        """The review of a submission, which ``is_alone`` when the run has no other."""
        submission.counts_all = self._count_all
        if self._folders:
            self._folders.add_to(submission, is_alone)
        elif self._result is not None:
            from gxsmith.review.sources.test_runs import take_test_result

            take_test_result(submission, self._result, is_alone)
        if self._result is None:
            _doubt_committed_result(submission)
        review = review_with_sure_fixes(Assessment(submission), selection)
        if self._answers or self._ask:
            from gxsmith.review.judgement.settle import with_answers

            review = with_answers(review, submission, self._answers)
        return _with_workflows(review, submission) if self._keep_workflows else review


def review_submissions(
    paths: Paths,
    toolbox: "Toolbox | None" = None,
    *,
    base: str | None = None,
    count_all: bool = False,
    test_result: StrPath | None = None,
    profile: str | None = None,
    answers: StrPath | None = None,
    ask: bool = False,
    keep_workflows: bool = False,
) -> list[Review]:
    """Review each workflow file, each workflow under a folder, and each Foundry run folder. Nothing is written.

    ``base`` is a git ref that holds the earlier version. With it, a folder is searched only for what has changed, and
    a finding that was there before does not count, unless it fails CI or ``count_all`` is given.

    ``test_result`` is a ``workflow-test-result.json``, a folder of them, or Planemo's JSON report. Without it, results
    are looked for beside each workflow, and in a ``test-results`` in the current folder or in one of the ``paths``.

    A fault in a submission is a finding; only a wrong argument raises ``GxsmithError``.
    ``answers`` is a file that settles unverified judgement items. With it, or ``ask``, a review has an ``answer_form``.
    With ``keep_workflows``, each workflow that can be read gets a ``ReviewWithWorkflows``.
    """
    given = POLICY.profile_named(profile) if profile else None
    named = as_paths(paths)
    with targets_since(base, named, given) as (targets, repositories, change):
        reviewer = Reviewer(test_result, answers, ask, keep_workflows, count_all, beside=[Path(), *named])
        if change and named and not targets:
            return [change.out_of_scope(given)]
        selection = Selection([target for target in targets if isinstance(target, Target)], repositories)

        def review(target: Target | Path) -> Review:
            if isinstance(target, Path):
                from gxsmith.review.sources.run_folder import gather_run

                submission = gather_run(target, given, has_result=reviewer.has_result)
            else:
                submission = gather(target, repositories.around(target.descriptor.parent), toolbox=toolbox)
                add_records(submission, has_result=reviewer.has_result)
            if change:
                change.add_to(submission)
            return reviewer.review(submission, selection, len(targets) == 1)

        # A view cannot be pickled. One process asks a server each question once, and several would not.
        if keep_workflows or (toolbox and not toolbox.offline):
            return list(map(review, targets))
        return parallel_map(review, targets, size=lambda target: target.size if isinstance(target, Target) else 0)


@contextmanager
def targets_since(
    base: str | None, paths: list[Path], profile: str | None
) -> "Iterator[tuple[list[Target | Path], Repositories, LocalChange | None]]":
    """The workflows and run folders under some paths. With a git ref, only those that have changed since.

    Their files may not change while the block runs.
    """
    with unchanging_disk():
        if base is None:
            repositories = Repositories()
            yield find_targets(paths, profile, repositories), repositories, None
            return
        from tempfile import TemporaryDirectory  # only --base pays for these imports

        from gxsmith.review.local_change import LocalChange

        with TemporaryDirectory(prefix="gxsmith-") as scratch:
            change = LocalChange(base, paths, Path(scratch))
            yield change.targets(profile), change.checkouts, change


def _doubt_committed_result(submission: ReviewSubject) -> None:
    """A change cannot vouch for itself, so a pass that git tracks is put to the reviewer."""
    base, path = submission.base, submission.result_path
    if path and submission.test_run.status == "pass" and base and base.is_tracked and base.is_tracked(path):
        text = "This result is in the repository, so it is only its author's word; give one with --test-result"
        submission.questions.append(Evidence(text, Location(str(path))))


def _usual_folders(beside: Iterable[Path], has_result: bool) -> list[Path]:
    """The folders in which ``gxsmith test`` has left results by default."""
    folders = [] if has_result else [path / TEST_RESULTS_FOLDER for path in beside]
    return list({folder.resolve(): folder for folder in folders if os.path.isdir(folder)}.values())  # noqa: PTH112


def _with_workflows(review: Review, submission: ReviewSubject) -> Review:
    """A view that was rebuilt from a summary lacks some of the file, so it is compared with no base."""
    if submission.workflow is None:
        return review
    earlier = submission.base.workflow if submission.base and submission.workflow is submission.written else None
    return ReviewWithWorkflows(**asdict(review), workflow=submission.workflow, earlier=earlier)
