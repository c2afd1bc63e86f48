"""Item 27: the size of the step from one version to the next."""

from typing import TYPE_CHECKING

from gxsmith.errors import Location, quoted
from gxsmith.review.rules.base import Note, Results, check, passed, skipped, unknown
from gxsmith.review.rules.releases import misplaced_hint, no_release_note, release_of
from gxsmith.review.subject import Base, ReviewSubject
from gxsmith.submission.changelog import ChangelogEntry
from gxsmith.submission.changelog.headings import version_order
from gxsmith.validation.finding import Finding

if TYPE_CHECKING:
    from gxsmith.review.heuristics.change_size import Change

__all__: list[str] = []

_MOST_LISTED = 5


@check("version-step")
def version_step(submission: ReviewSubject) -> Results:
    """The version goes up, by a step that fits the change.

    IWC has not settled on semantic versions. So when `--base` shows a change that can break a user's scripts, such
    as a renamed label, a new first number passes, and a step in the third number or later is an optional finding. For
    any other step the item is unverified, and a person decides. The version must also be above any that the base
    branch has released in the meantime.

    Fails:
        CHANGELOG.md: "## [0.1] - 2026-03-02\\n\\nDrops empty rows.\\n\\n## [0.2] - 2026-03-01\\n\\nFirst release."
    """
    changelog, base = submission.changelog, submission.base
    if changelog is None or (entry := changelog.latest) is None:
        return
    at, new = changelog.locate(entry), entry.version or ""
    if submission.is_first_release:
        yield skipped(f"{quoted(new)} is the first release, so there is no step to judge", at)
    elif base and (submission.is_unchanged or (submission.keeps_entry and submission.needs_no_release)):
        yield no_release_note(submission, base, at)
    elif base and (rival := _released_meanwhile(base, entry)):
        message = f"{base.name} has meanwhile released {quoted(rival)}, and the version {quoted(new)} is not higher"
        yield Finding(message, at, hint=f"merge {base.name}, and take a higher version")
    else:
        below = (other.version for other in changelog.entries if other.version and other.line > entry.line)
        old = release_of(base.workflow if base else None) or next(below, None)
        yield _judge_step(submission, old, new, at)


def _released_meanwhile(base: Base, entry: ChangelogEntry) -> str | None:
    """The version that stands in an entry's way on the base branch. The entry itself may have been merged there."""
    if base.newest_changelog is None or (latest := base.newest_changelog.latest) is None:
        return None
    if any((one.version, one.body) == (entry.version, entry.body) for one in base.newest_changelog.entries):
        return None
    return latest.version if version_order(entry.version or "") <= version_order(latest.version or "") else None


def _judge_step(submission: ReviewSubject, old: str | None, new: str, at: Location) -> Finding | Note:
    base, change = submission.base, submission.change
    if old and version_order(new) <= version_order(old):
        message = f"the version {quoted(new)} is not higher than the one before, {quoted(old)}"
        return Finding(message, at, hint=misplaced_hint(submission))
    if base and base.is_added:
        return passed(f"{old} to {new}; the workflow is new in its folder, so it breaks nothing", at)
    if change is None:
        return unknown(f"the size of the change is not known {_why_not_compared(submission)}", at)
    if change.breaking:
        return _judge_breaking_step(old, new, change, at)
    return passed(f"{old} to {new}, with no input or output renamed or removed, for {change.size}", at)


def _why_not_compared(submission: ReviewSubject) -> str:
    if "workflow" in submission.unreadable:
        return "while the workflow cannot be read"
    if submission.base and submission.base.is_unreadable:
        return f"because the workflow in {submission.base.name} cannot be read"
    return "without the earlier workflow; give --base"


def _judge_breaking_step(old: str | None, new: str, change: "Change", at: Location) -> Finding | Note:
    what = "; ".join(change.breaking[:_MOST_LISTED])
    if len(change.breaking) > _MOST_LISTED:
        what += f"; and {len(change.breaking) - _MOST_LISTED} more"
    before, after = version_order(old or "")[0], version_order(new)[0]
    if old and after[0] > before[0]:
        return passed(f"{old} to {new} is a major step, which fits a change that can break its users: {what}", at)
    if old and change.renamed and after[:2] == before[:2]:
        hint = f"raise it to at least {before[0]}.{before[1] + 1}"
        message = f"{old} to {new} is the step of a patch, and the change can break its users: {what}"
        return Finding(message, at, hint=hint, severity="optional")
    return unknown(f"{old} to {new} is for a person to judge, since the change can break its users: {what}", at)
