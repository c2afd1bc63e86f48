"""Gather the evidence in a Foundry run folder. What is there is believed, and what is missing is not derived."""

import os
from pathlib import Path, PurePosixPath

from gxsmith.document import load
from gxsmith.document.paths import confined
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.foundry.files import names
from gxsmith.foundry.files.pr_context import RequestContext, load_pr_context
from gxsmith.foundry.files.summary import Summary, read_summary
from gxsmith.review.policy import POLICY
from gxsmith.review.record import Evidence, StageResult
from gxsmith.review.sources.foundry_records import foundry_context
from gxsmith.review.sources.request import add_request
from gxsmith.review.sources.results import add_test_result, add_validation_result
from gxsmith.review.sources.settings import add_waivers
from gxsmith.review.sources.targets import choose_profile, is_native, named_descriptors
from gxsmith.review.subject import ReviewSubject, Target
from gxsmith.submission.discovery import find_test_file
from gxsmith.submission.dockstore import DOCKSTORE
from gxsmith.submission.loader import list_files, read_companions
from gxsmith.submission.tests.parser import load_tests
from gxsmith.summary import workflow_from_summary
from gxsmith.summary.origin import SummaryOrigin
from gxsmith.workflow import load_workflow

__all__ = ["gather_run"]

_SIGNS_OF_CHANGE = (names.CHANGESET_MARKDOWN, names.CHANGESET_YAML, names.DRAFT)
_HOW = (
    "This is a Foundry run folder. The workflow's facts come from its summary, and the statuses from its result "
    "files; nothing was summarised, validated or tested again. Only the creators and the tests' jobs, which a summary "
    "lacks, were read from the workflow and test files."
)


def gather_run(folder: Path, profile: str | None, has_result: bool) -> ReviewSubject:
    """The evidence record for a run folder. Its own test result is left unread when the user ``has_result``."""
    path = folder / names.SUMMARY
    submission = ReviewSubject(
        target=Target(path, "iwc", "", ""),
        descriptor=path,
        folder=folder,
        files=dict(list_files(folder, with_subfolders=False)),
        is_run=True,
        is_complete=False,
        expected_tests=folder / names.WORKFLOW_TESTS,
        notes=[Evidence(_HOW)],
        test_run=StageResult("not-run", [Evidence(f"no {names.TEST_RESULT} was supplied")]),
    )
    document = submission.read("workflow", path, load)
    summary = submission.read("workflow", path, lambda _: read_summary(document)) if document else None
    context = folder / names.PR_CONTEXT
    request = submission.read("request", context, load_pr_context) if context.exists() else None
    submission.native = summary is not None and summary.source.original_format == "ga"
    submission.target = _target(submission, summary, request, profile)
    submission.descriptor = submission.target.descriptor
    submission.files.setdefault(submission.descriptor.name, None)
    if document and summary:
        submission.summary = document
        submission.workflow, submission.tests = workflow_from_summary(document)
        submission.summarised = SummaryOrigin(summary, folder)
        _notice_change(submission, submission.summarised)
    _read_originals(submission)
    copies = add_request(submission, request, Location(str(context))) if request else {}
    read_companions(submission, copies)
    add_waivers(submission, copies)
    _read_validation(submission, summary)
    if not has_result:
        add_test_result(submission, is_alone=True)
    submission.foundry = foundry_context(submission)
    return submission


def _target(
    submission: ReviewSubject, summary: Summary | None, request: RequestContext | None, given: str | None
) -> Target:
    folder, named = submission.folder, named_descriptors(submission.folder)
    profile, reason = choose_profile(given, request.repository if request else None, named, submission.native)
    if not given and request and (stated := (request.repository_profile or "").lower()) in POLICY.profiles:
        profile, reason = stated, f"{names.PR_CONTEXT} says so"
    entrypoint = PurePosixPath(summary.documents.entrypoint.replace("\\", "/")).name if summary else ""
    kept = (
        names.WORKFLOW
        if names.STARTING_WORKFLOW not in submission.files and names.WORKFLOW in submission.files
        else names.STARTING_WORKFLOW
    )
    if profile == "iwc" and is_native(entrypoint):
        return Target(folder / entrypoint, profile, reason, "under IWC it is the .ga file, which the summary describes")
    if listed := next((name for name in (entrypoint, kept) if name in (named or ())), None):
        return Target(folder / listed, profile, reason, f"{DOCKSTORE} names it, and the summary describes it")
    path = folder / (entrypoint if entrypoint not in ("", "..") else kept)
    if named:
        why = f"the summary describes this file, and not the primary descriptor, which is {quoted(named[0])}"
        return Target(path, profile, reason, why, is_primary=False)
    return Target(path, profile, reason, f"assumed: the summary describes it, and no {DOCKSTORE} was supplied")


def _notice_change(submission: ReviewSubject, origin: SummaryOrigin) -> None:
    """Say so if the run has gone on to another version of the workflow, which this review does not judge."""
    folder, at = submission.folder, Location(str(submission.folder / names.SUMMARY))
    submission.later = _later_version(folder, origin)
    scope = "This review is of the workflow before the change"
    if submission.later:
        text = f"{scope}: the summary is of {quoted(origin.name)}, and {quoted(submission.later.name)} differs from it"
        first = "extract the draft, then " if submission.later.name == names.DRAFT else ""
        move = f"To review the change, {first}summarize {quoted(names.WORKFLOW)} into another folder and review that"
        submission.questions.append(Evidence(f"{text}. {move}", at))
    elif origin.has_changed:
        text = f"{scope}: {quoted(origin.name)} has changed since it was summarised. Summarize it again"
        is_about_change = any((folder / name).exists() for name in _SIGNS_OF_CHANGE)
        (submission.questions if is_about_change else submission.missing).append(Evidence(text, at))


def _later_version(folder: Path, origin: SummaryOrigin) -> Path | None:
    """The finished workflow or else the draft, if it is not what was summarised and differs in more than a release."""
    later = next(filter(os.path.isfile, (folder / names.WORKFLOW, folder / names.DRAFT)), None)
    earlier = next(filter(os.path.isfile, (folder / names.STARTING_WORKFLOW, folder / origin.name)), None)
    if later is None or earlier is None or later.name == origin.name:
        return None
    from gxsmith.diff import compare

    try:
        changes = compare(load_workflow(confined(earlier)), load_workflow(confined(later))).changes
    except GxsmithError:
        return None
    return later if any((change.kind, change.key) != ("metadata", "release") for change in changes) else None


def _read_originals(submission: ReviewSubject) -> None:
    folder = submission.folder
    paths = [submission.descriptor, folder / names.STARTING_WORKFLOW, folder / names.WORKFLOW]
    paths = [path for path in paths if path != submission.later]
    submission.copies = [path for path in dict.fromkeys(paths) if os.path.isfile(path)]  # noqa: PTH113 (any name)
    if submission.copies:
        submission.written = submission.read("descriptor", submission.copies[0], load_workflow)
    path = submission.tests_path = next(filter(None, map(find_test_file, paths)), None)
    if path and submission.later and submission.summarised and submission.summarised.is_later_tests(path):
        path = submission.tests_path = None
    submission.test_file = submission.read("tests", path, load_tests) if path else None


def _read_validation(submission: ReviewSubject, summary: Summary | None) -> None:
    add_validation_result(submission, is_alone=True)
    evidence = submission.validation.evidence or [Evidence(f"no {names.VALIDATION_RESULT} was supplied")]
    if summary and submission.summary:
        at = submission.summary.locate(("documents", "validation", "status"))
        own = Evidence(f"the summary's own check says {quoted(summary.documents.validation.status)}", at)
        evidence = [*evidence, own]
    submission.validation = StageResult(submission.validation.status, evidence)
