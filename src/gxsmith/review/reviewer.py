"""The whole job: find the workflows, gather the evidence on each, and assess it."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from msgspec.structs import asdict

from gxsmith.document import load
from gxsmith.parallel import parallel_map
from gxsmith.review.assess import assess
from gxsmith.review.plain import gather
from gxsmith.review.policy import POLICY
from gxsmith.review.record import Review
from gxsmith.review.repository import Repositories
from gxsmith.review.submission import Submission, Target
from gxsmith.review.targets import find_targets
from gxsmith.workflow import Workflow

__all__ = ["ReviewWithWorkflows", "review_submissions"]


class ReviewWithWorkflows(Review, frozen=True, kw_only=True):
    """A review with the workflow that it is about, and that workflow's base, for a picture."""

    workflow: Workflow
    earlier: Workflow | None


def review_submissions(
    paths: Iterable[str | PathLike[str]],
    *,
    base: str | None = None,
    test_result: str | PathLike[str] | None = None,
    profile: str | None = None,
    keep_workflows: bool = False,
) -> list[Review]:
    """Review each workflow file, each workflow under a folder, and each Foundry run folder. Nothing is written.

    ``base`` is a git ref that holds the earlier version. ``test_result`` is a ``workflow-test-result.json`` or
    Planemo's JSON report. A fault in a submission is a finding; only a wrong argument raises ``GxsmithError``.
    With ``keep_workflows``, each workflow that can be read gets a ``ReviewWithWorkflows``.
    """
    given = POLICY.profile_named(profile) if profile else None
    repositories = Repositories()
    targets = find_targets(map(Path, paths), given, repositories)
    result = None if test_result is None else load(Path(test_result))

    def review(target: Target | Path) -> Review:
        if isinstance(target, Path):
            from gxsmith.review.run_folder import gather_run

            submission = gather_run(target, given, has_result=result is not None)
        else:
            submission = gather(target, repositories.around(target.descriptor.parent))
        if base is not None:
            from gxsmith.review.history import base_from_git

            submission.base = base_from_git(base, submission.descriptor)
        if result is not None:
            from gxsmith.review.test_runs import outcome_of_tests

            submission.test_run = outcome_of_tests(result, submission.copies, submission.tests_path, len(targets) == 1)
        return _with_workflows(assess(submission), submission) if keep_workflows else assess(submission)

    return list(map(review, targets)) if keep_workflows else parallel_map(review, targets)  # a view cannot be pickled


def _with_workflows(review: Review, submission: Submission) -> Review:
    """A view that was rebuilt from a summary lacks some of the file, so it is compared with no base."""
    if submission.workflow is None:
        return review
    earlier = submission.base.workflow if submission.base and submission.workflow is submission.written else None
    return ReviewWithWorkflows(**asdict(review), workflow=submission.workflow, earlier=earlier)
