"""Items 25 to 27: the changelog and the release."""

import re
from datetime import date
from pathlib import Path
from typing import Any

from gxsmith.document.workspace import Workspace
from gxsmith.errors import Location, quoted
from gxsmith.patterns import lazy_regex
from gxsmith.review.heuristics.dockstore_entries import workflows_like
from gxsmith.review.rules.base import Note, Results, check, lacking, passed, skipped, unknown
from gxsmith.review.rules.changelog_changes import AddFirstEntry, RemoveEntry, RewriteHeading
from gxsmith.review.sources.published import is_published_entry
from gxsmith.review.subject import Base, ReviewSubject
from gxsmith.submission.changelog import CHANGELOG, Changelog, ChangelogEntry
from gxsmith.submission.changelog.headings import is_bare_unreleased, is_release_day, read_heading, version_order
from gxsmith.submission.loader import load_submission
from gxsmith.validation.finding import Finding
from gxsmith.validation.fix import Fix, WorkflowChange
from gxsmith.workflow import Workflow

__all__ = ["misplaced_hint", "no_release_note", "release_of", "release_version"]

_FIRST_RELEASE = "0.1"
_PLAIN_RELEASE = r"v?\d[\w.+-]*"  # 0.1, v2.0-beta
_WITHOUT_DASH = lazy_regex(r"## \[[^\]]+\] +\d{4}-\d\d-\d\d")
"""``## [0.2] 2025-03-10``."""
_LINT_CHECK = r"(?i)workflow.?lint|lint.workflow"  # "Lint workflows", workflow_lint
_HISTORY_FILE = lazy_regex(
    r"(?:change[-_ ]?logs?|changes|history|news|releases|release[-_ ]?notes)(?:\.(?:md|markdown|rst|txt|adoc))?",
    re.IGNORECASE,
)
"""``CHANGES.md``, ``NEWS`` or ``changelog.txt``."""
_MOST_DAYS_AHEAD = 360
"""A release may be dated for the day of its merge. One that is a year ahead has a slip."""


def release_of(workflow: Workflow | None) -> str:
    """A workflow's ``release``, or an empty text."""
    return str(workflow.metadata.get("release") or "").strip() if workflow else ""


def no_release_note(submission: ReviewSubject, base: Base, at: Location) -> Note:
    """The note for an item that does not apply, since the change needs no release."""
    if submission.is_unchanged:
        return skipped(f"the workflow is as it was in {base.name}", at)
    return skipped(f"no change since {base.name} affects a run, so no release is needed", at)


def misplaced_hint(submission: ReviewSubject) -> str | None:
    """What to do if the entry of this release stands below older ones."""
    changelog, base = submission.changelog, submission.base
    if changelog is None or (top := changelog.latest) is None:
        return None
    highest = max(changelog.entries, key=lambda entry: version_order(entry.version or ""))
    if highest is top or not highest.version or highest.is_unreleased:
        return None
    is_added = base and base.changelog and all(old.version != highest.version for old in base.changelog.entries)
    if is_added or highest.version == release_of(submission.workflow):
        return f"move the entry for {highest.version} from line {highest.line} to the top, since the newest comes first"
    return None


@check("changelog-missing")
def changelog_missing(submission: ReviewSubject) -> Results:
    """The folder has a changelog with an entry for a release.

    Fails:
        CHANGELOG.md: <removed>
    """
    changelog = submission.changelog
    hint = f'add an entry "## [{release_of(submission.workflow) or _FIRST_RELEASE}] - YYYY-MM-DD" that says what is new'
    if other := _other_history(submission):
        hint = f'move the history in {quoted(other)} to {quoted(CHANGELOG)}, under headings "## [version] - YYYY-MM-DD"'
    if changelog is None:
        if submission.lacks(CHANGELOG):
            fix, hint = _first_entry_fix(submission), submission.restoring_hint(CHANGELOG) or hint
            yield Finding(f"the folder has no {quoted(CHANGELOG)}", submission.at(CHANGELOG), hint=hint, fix=fix)
        yield lacking(submission, "changelog", (25, 26, 27))
    elif changelog.latest is None:
        at = changelog.locate(changelog.entries[0] if changelog.entries else None)
        if line := changelog.unmarked_release:
            at, hint = Location(changelog.name, line), 'start each release with a heading "## [version] - YYYY-MM-DD"'
        yield Finding("the changelog has no heading for a release", at, hint=hint, fix=_first_entry_fix(submission))
        yield unknown("the changelog names no version", at, (27,))


@check("changelog-heading")
def changelog_heading(submission: ReviewSubject) -> Results:
    """The newest entry's heading has the form `## [1.5] - 2026-07-06`.

    Older entries are history, and are left alone. A heading that only lacks the dash, as IWC's update bot has
    written it, is an optional improvement. So is a date before the previous release's, or a year ahead.

    Fails:
        CHANGELOG.md: "## [0.1] 1 March 2026\\n\\nFirst release."
    """
    changelog = submission.changelog
    if changelog is None or (entry := changelog.latest) is None:
        return
    if changelog.entries[0].is_unreleased:
        is_linted = changelog.entries[0].heading.startswith("## [")
        place = "where IWC's lint looks for the version" if is_linted else "above the newest release"
        message = f"the heading {quoted(changelog.entries[0].heading)} stands {place}"
        hint = "give it a version and a date, or remove it"
        is_empty = is_bare_unreleased(changelog.entries[0])
        fix = Fix("safe", (RemoveEntry(changelog, changelog.entries[0]),)) if is_empty else None
        severity = "optional" if is_empty and not is_linted else None
        yield Finding(message, changelog.locate(changelog.entries[0]), hint=hint, severity=severity, fix=fix)
    if entry.is_standard and is_release_day(entry.date):
        yield passed(f"the heading is {quoted(entry.heading)}", changelog.locate(entry))
        if doubt := _doubt_about_date(changelog, entry):
            yield Finding(f"the date {quoted(entry.date)} {doubt}", changelog.locate(entry), severity="optional")
    else:
        message = f'the heading {quoted(entry.heading)} is not "## [version] - YYYY-MM-DD" with a real date'
        facts = {"version": entry.version, "date": entry.date}
        lacks_only_dash = _WITHOUT_DASH.fullmatch(entry.heading.strip()) and is_release_day(entry.date)
        yield Finding(
            message,
            changelog.locate(entry),
            severity="optional" if lacks_only_dash else None,
            facts=facts,
            fix=_heading_fix(submission, changelog, entry),
        )


def _doubt_about_date(changelog: Changelog, entry: ChangelogEntry) -> str | None:
    day = date.fromisoformat(entry.date or "")
    if (day - date.today()).days > _MOST_DAYS_AHEAD:
        return "lies far in the future"
    below = changelog.entry_below(entry)
    if below and below.version and is_release_day(below.date) and day < date.fromisoformat(below.date or ""):
        is_earlier_release = version_order(below.version) < version_order(entry.version or "")
        return f"is before that of {below.version}, which is {quoted(below.date)}" if is_earlier_release else None
    return None


@check("release-version")
def release_version(submission: ReviewSubject) -> Results:
    """The workflow's `release` equals the version of the newest changelog entry.

    They are compared as text, so 0.1 is not 0.10. When a pull request's lint check has a result, that is cited.

    Fails:
        workflow > release: "7.0"
    """
    workflow, changelog = submission.workflow, submission.changelog
    if workflow is None:
        yield lacking(submission, "workflow")
        return
    release, at = release_of(workflow), workflow.at("release")
    version = changelog.latest.version if changelog and changelog.latest else None
    fault = _release_fault(release, version, submission.descriptor)
    if lint := _passed_lint(submission):
        yield passed(lint, submission.request_at)
        if fault:
            yield unknown(f"CI's lint passed, but {fault}; the check may be of another commit", at)
    elif fault:
        first = None if release else _first_release(submission)
        fix = Fix("unsafe", (SetRelease(first),)) if first else None
        facts = {"release": release or None, "version": version}
        yield Finding(fault, at, hint=_release_hint(submission), facts=facts, fix=fix)
    elif version:
        yield passed(f'"release" and the changelog are both at {quoted(release)}', at)


def _release_fault(release: str, version: str | None, descriptor: Path) -> str | None:
    if not release:
        return 'the workflow has no "release"'
    if version and version != release:
        return f'"release" is {quoted(release)} in {descriptor.name}, and the changelog is at {quoted(version)}'
    return None


def _passed_lint(submission: ReviewSubject) -> str | None:
    """The evidence that a pull request's lint has passed, if it has."""
    if submission.request is None:
        return None
    for one in submission.request.checks or ():
        if one.passed and re.search(_LINT_CHECK, one.name):
            return f"CI's check {quoted(one.name)} concluded {quoted(one.conclusion)}"
    return None


def _release_hint(submission: ReviewSubject) -> str | None:
    """It names the version as ``fix`` writes it in the heading, so that following both leaves no new mismatch."""
    entry = submission.changelog.latest if submission.changelog else None
    if entry is None or not entry.version:
        return None
    if hint := misplaced_hint(submission):
        return hint
    if submission.changelog and submission.changelog.entries[0].is_unreleased and release_of(submission.workflow):
        return f"if {quoted(submission.changelog.entries[0].heading)} is this release, give it the version and a date"
    version = _version_of(entry, submission)
    if version == entry.version:
        return f'set "release" to {quoted(version)}'
    return f"write {quoted(version)} both as the heading's version and as the release"


class SetRelease(WorkflowChange, frozen=True):
    """Give the workflow a ``release``."""

    release: str

    def edit(self) -> Any:
        """The ``set-metadata`` edit."""
        from gxsmith.edit.kinds.labels import SetMetadata

        return SetMetadata(field="release", value=self.release)


def _first_entry_fix(submission: ReviewSubject) -> Fix | None:
    """An entry says "First release." only of a version that people start with, such as 0.1 or 1.0."""
    release, changelog = _first_release(submission), submission.changelog
    if release is None or (submission.base and submission.base.changelog and submission.base.changelog.latest):
        return None
    could_be_first = sum(version_order(release)[0]) <= 1
    if not could_be_first and not (changelog and changelog.lists_changes):
        return None
    path = Path(changelog.name) if changelog else submission.folder / CHANGELOG
    return Fix("unsafe", (AddFirstEntry(path, changelog, release),))


def _other_history(submission: ReviewSubject) -> str | None:
    """A file that may hold the releases which the changelog lacks."""
    if submission.changelog and submission.changelog.latest:
        return None
    others = (name for name in submission.files if name.lower() != CHANGELOG.lower())
    return next(filter(_HISTORY_FILE.fullmatch, others), None)


def _heading_fix(submission: ReviewSubject, changelog: Changelog, entry: ChangelogEntry) -> Fix | None:
    parts = read_heading(entry, changelog)
    if parts is None or (parts.day is None and is_published_entry(submission, entry)):  # it was not released today
        return None
    change = RewriteHeading(changelog, entry, _version_of(entry, submission), parts)
    return Fix("unsafe" if parts.is_inferred else "safe", (change,))


def _first_release(submission: ReviewSubject) -> str | None:
    """The changelog's version, or else the one release of the folder's workflows. With neither, it is 0.1.

    There is none if the folder has a history that cannot be read.
    """
    if "changelog" in submission.unreadable or submission.workflow is None:
        return None
    if submission.changelog and (entry := submission.changelog.latest):
        return _version_of(entry, submission) or None
    if _other_history(submission) or (submission.changelog and submission.changelog.unmarked_release):
        return None
    releases = _folder_releases(submission) - {""} or {_FIRST_RELEASE}
    if len(releases) > 1:
        return None
    [release] = releases
    return release if release and re.fullmatch(_PLAIN_RELEASE, release) else None


def _version_of(entry: ChangelogEntry, submission: ReviewSubject) -> str:
    """An entry's version without the "v" before it, unless a workflow's release has that too."""
    version = entry.version or ""
    bare = version.lstrip("vV")
    if bare != version and version in _folder_releases(submission):
        return version
    return bare


def _folder_releases(submission: ReviewSubject) -> set[str | None]:
    """Those of this workflow and of the others of its format in the folder. None is one that cannot be read."""
    others = (submission.folder / name for name in workflows_like(submission) if name != submission.descriptor.name)
    return {release_of(submission.workflow), *(submission.workspace.fact(_release_in, path) for path in others)}


def _release_in(workspace: Workspace, path: Path) -> str | None:
    workflow = load_submission(path, workspace, parts=("workflow",)).workflow
    return release_of(workflow) if workflow else None
