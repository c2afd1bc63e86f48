"""Items 25 to 27: the changelog and the release."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

from gxsmith.errors import Location, quoted
from gxsmith.patterns import lazy_regex
from gxsmith.review.heuristics.dockstore_entries import workflows_like
from gxsmith.review.rules.base import LONGEST_QUOTE, Note, Results, check, lacking, passed, skipped, unknown
from gxsmith.review.subject import Base, ReviewSubject
from gxsmith.review.words import words
from gxsmith.submission.changelog import CHANGELOG, Changelog, ChangelogEntry
from gxsmith.submission.changelog.headings import Heading, is_bare_unreleased, is_release_day, read_heading
from gxsmith.validation.finding import Finding
from gxsmith.validation.fix import FileChange, Fix, Phase, RepairLog, WorkflowChange
from gxsmith.workflow import Workflow

__all__ = ["no_release_note", "release_of", "release_version"]

_FIRST_RELEASE = "0.1"
_PLAIN_RELEASE = r"v?\d[\w.+-]*"  # 0.1, v2.0-beta
_WITHOUT_DASH = lazy_regex(r"## \[[^\]]+\] +\d{4}-\d\d-\d\d")
"""``## [0.2] 2025-03-10``."""
_LINT_CHECK = r"(?i)workflow.?lint|lint.workflow"  # "Lint workflows", workflow_lint
_EMPTY_WORDS = frozenset(words("empty_changelog_words"))


def release_of(workflow: Workflow | None) -> str:
    """A workflow's ``release``, or an empty text."""
    return str(workflow.metadata.get("release") or "").strip() if workflow else ""


def no_release_note(submission: ReviewSubject, base: Base, at: Location) -> Note:
    """The note for an item that does not apply, since the change needs no release."""
    if submission.is_unchanged:
        return skipped(f"the workflow is as it was in {base.name}", at)
    return skipped(f"no change since {base.name} affects a run, so no release is needed", at)


@check("changelog-missing")
def changelog_missing(submission: ReviewSubject) -> Results:
    """The folder has a changelog with an entry for a release.

    Fails:
        CHANGELOG.md: <removed>
    """
    changelog = submission.changelog
    hint = f'add an entry "## [{release_of(submission.workflow) or _FIRST_RELEASE}] - YYYY-MM-DD" that says what is new'
    if changelog is None:
        if submission.lacks(CHANGELOG):
            fix = _first_entry_fix(submission)
            yield Finding(f"the folder has no {quoted(CHANGELOG)}", submission.at(CHANGELOG), hint=hint, fix=fix)
        yield lacking(submission, "changelog", (25, 26, 27))
    elif changelog.latest is None:
        at = changelog.locate(changelog.entries[0] if changelog.entries else None)
        yield Finding("the changelog has no heading for a release", at, hint=hint, fix=_first_entry_fix(submission))
        yield unknown("the changelog names no version", at, (27,))


@check("changelog-entry")
def changelog_entry(submission: ReviewSubject) -> Results:
    """The newest entry is new, and says what changed.

    Without `--base`, only the first entry of a changelog is known to be new. A change to descriptions
    or layout alone needs no entry.

    Fails:
        CHANGELOG.md: "## [0.1] - 2026-03-01\\n\\nVersion 0.1"
    """
    changelog, base = submission.changelog, submission.base
    if changelog is None or (entry := changelog.latest) is None:
        return
    at, is_old = changelog.locate(entry), submission.keeps_entry
    lines = [line.strip() for line in entry.body.split("\n") if line.strip() and not line.lstrip().startswith("#")]
    if base and is_old and not submission.needs_no_release:
        message = f"the workflow has changed since {base.name}, and the newest entry is still {quoted(entry.heading)}"
        yield Finding(message, at, hint='add an entry with a higher version, and set "release" to that version')
    elif base and is_old:
        yield no_release_note(submission, base, at)
    elif _EMPTY_WORDS.issuperset(re.findall(r"[^\W\d_]+", " ".join(lines).casefold())):
        yield Finding(f"the entry {quoted(entry.heading)} does not say what changed", at)
    elif base or submission.is_first_release:
        yield passed(f"the entry for {entry.version} is new, and says {quoted(lines[0][:LONGEST_QUOTE])}", at)
    else:
        yield unknown(
            f"the entry for {entry.version} says {quoted(lines[0][:LONGEST_QUOTE])}; only --base tells if it is new", at
        )


@check("changelog-heading")
def changelog_heading(submission: ReviewSubject) -> Results:
    """The newest entry's heading has the form `## [1.5] - 2026-07-06`.

    Older entries are history, and are left alone. A heading that only lacks the dash, as IWC's update bot has
    written it, is an optional improvement.

    Fails:
        CHANGELOG.md: "## [0.1] 1 March 2026\\n\\nFirst release."
    """
    changelog = submission.changelog
    if changelog is None or (entry := changelog.latest) is None:
        return
    if changelog.entries[0].is_unreleased:
        message = f"the heading {quoted(changelog.entries[0].heading)} stands where IWC's lint looks for the version"
        hint = "give it a version and a date, or remove it"
        is_empty = is_bare_unreleased(changelog.entries[0])
        fix = Fix("safe", (RemoveEntry(changelog, changelog.entries[0]),)) if is_empty else None
        yield Finding(message, changelog.locate(changelog.entries[0]), hint=hint, fix=fix)
    if entry.is_standard and is_release_day(entry.date):
        yield passed(f"the heading is {quoted(entry.heading)}", changelog.locate(entry))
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


class _ChangelogChange(FileChange, frozen=True):
    phase: ClassVar[Phase] = Phase.CHANGELOG

    @classmethod
    def apply(cls, changes: Sequence[Self], log: RepairLog) -> None:
        """A folder's workflows share one changelog, so the first change serves them all."""
        changes[0].write(log)

    def write(self, log: RepairLog) -> None:
        raise NotImplementedError


class AddFirstEntry(_ChangelogChange, frozen=True):
    """Write the entry of the first release. What a changelog already lists goes under its heading."""

    path: Path
    changelog: Changelog | None
    release: str

    def write(self, log: RepairLog) -> None:
        """Add the entry, with today's date."""
        from gxsmith.submission.changelog.editor import add_first_entry, release_heading

        heading = release_heading(self.release)
        log.put(self.path, add_first_entry(self.changelog, heading), f"added the entry {quoted(heading)}")


class RemoveEntry(_ChangelogChange, frozen=True):
    """Remove an empty "Unreleased" section."""

    changelog: Changelog
    entry: ChangelogEntry

    def write(self, log: RepairLog) -> None:
        """Remove the section."""
        from gxsmith.submission.changelog.editor import remove_entry

        text = remove_entry(self.changelog, self.entry)
        log.put(Path(self.changelog.name), text, f"removed the empty section {quoted(self.entry.heading)}")


class RewriteHeading(_ChangelogChange, frozen=True):
    """Write a heading as ``## [version] - YYYY-MM-DD``."""

    changelog: Changelog
    entry: ChangelogEntry
    version: str
    parts: Heading

    def write(self, log: RepairLog) -> None:
        """Replace the heading. Its other words move below it."""
        from gxsmith.submission.changelog.editor import release_heading, replace_heading

        heading = release_heading(self.version, self.parts.day)
        text = replace_heading(self.changelog, self.entry, heading, self.parts.remark)
        log.put(Path(self.changelog.name), text, f"the heading {quoted(self.entry.heading)} is now {quoted(heading)}")


def _first_entry_fix(submission: ReviewSubject) -> Fix | None:
    release, changelog = _first_release(submission), submission.changelog
    path = Path(changelog.name) if changelog else submission.folder / CHANGELOG
    return Fix("unsafe", (AddFirstEntry(path, changelog, release),)) if release else None


def _heading_fix(submission: ReviewSubject, changelog: Changelog, entry: ChangelogEntry) -> Fix | None:
    parts = read_heading(entry, changelog)
    if parts is None:
        return None
    change = RewriteHeading(changelog, entry, _version_of(entry, submission), parts)
    return Fix("unsafe" if parts.is_inferred else "safe", (change,))


def _first_release(submission: ReviewSubject) -> str | None:
    """The changelog's version, or else the one release of the folder's workflows. With neither, it is 0.1."""
    if "changelog" in submission.unreadable or submission.workflow is None:
        return None
    if submission.changelog and (entry := submission.changelog.latest):
        return _version_of(entry, submission) or None
    workflows = _folder_workflows(submission)
    releases = set(filter(None, map(release_of, workflows))) or {_FIRST_RELEASE}
    if None in workflows or len(releases) > 1:
        return None
    [release] = releases
    return release if re.fullmatch(_PLAIN_RELEASE, release) else None


def _version_of(entry: ChangelogEntry, submission: ReviewSubject) -> str:
    """An entry's version without the "v" before it, unless a workflow's release has that too."""
    version = entry.version or ""
    bare = version.lstrip("vV")
    if bare != version and version in map(release_of, _folder_workflows(submission)):
        return version
    return bare


def _folder_workflows(submission: ReviewSubject) -> list[Workflow | None]:
    """This workflow and the others of its format in the folder. None stands for one that cannot be read."""
    return submission.with_siblings(workflows_like(submission))
