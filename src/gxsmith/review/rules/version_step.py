"""Item 27: the size of the step from one version to the next."""

import re
from typing import TYPE_CHECKING

from gxsmith.errors import Location, quoted
from gxsmith.review.rules.base import Note, Results, check, passed, skipped, unknown
from gxsmith.review.rules.releases import no_release_note, release_of
from gxsmith.review.subject import ReviewSubject
from gxsmith.validation.finding import Finding

if TYPE_CHECKING:
    from gxsmith.review.heuristics.change_size import Change

__all__: list[str] = []

_MOST_LISTED = 5
_MOST_DIGITS = 9
_NUMBER = rf"\d{{1,{_MOST_DIGITS}}}"
_NUMBERS_AND_SUFFIX = rf"v?((?:{_NUMBER}\.?)*)(.*)"  # the "1.2" and the "beta1" of v1.2beta1
_PADDED_PARTS = 6
"""Zeros fill a version up to so many numbers, so that 1.2 equals 1.2.0."""


@check("version-step")
def version_step(submission: ReviewSubject) -> Results:
    """The version goes up, by a step that fits the change.

    IWC has not settled on semantic versions. So when `--base` shows a change that can break a user's scripts, such
    as a renamed label, a new first number passes, and a step in the third number or later is an optional finding. For
    any other step the item is unverified, and a person decides.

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
    else:
        below = (other.version for other in changelog.entries if other.version and other.line > entry.line)
        old = release_of(base.workflow if base else None) or next(below, None)
        yield _judge_step(submission, old, new, at)


def _judge_step(submission: ReviewSubject, old: str | None, new: str, at: Location) -> Finding | Note:
    base, change = submission.base, submission.change
    if old and _order(new) <= _order(old):
        return Finding(f"the version {quoted(new)} is not higher than the one before, {quoted(old)}", at)
    if base and base.is_added:
        return passed(f"{old} to {new}; the workflow is new in its folder, so it breaks nothing", at)
    if change is None:
        return unknown("the size of the change is not known without the earlier workflow; give --base", at)
    if change.breaking:
        return _judge_breaking_step(old, new, change, at)
    return passed(f"{old} to {new}, with no input or output renamed or removed, for {change.size}", at)


def _judge_breaking_step(old: str | None, new: str, change: "Change", at: Location) -> Finding | Note:
    what = "; ".join(change.breaking[:_MOST_LISTED])
    if len(change.breaking) > _MOST_LISTED:
        what += f"; and {len(change.breaking) - _MOST_LISTED} more"
    before, after = _order(old or "")[0], _order(new)[0]
    if old and after[0] > before[0]:
        return passed(f"{old} to {new} is a major step, which fits a change that can break its users: {what}", at)
    if old and change.renamed and after[:2] == before[:2]:
        hint = f"raise it to at least {before[0]}.{before[1] + 1}"
        message = f"{old} to {new} is the step of a patch, and the change can break its users: {what}"
        return Finding(message, at, hint=hint, severity="optional")
    return unknown(f"{old} to {new} is for a person to judge, since the change can break its users: {what}", at)


def _order(version: str) -> tuple[list[int], bool, str]:
    """The key that sorts versions by their numbers. With a suffix such as beta1, one comes before the plain version."""
    match = re.match(_NUMBERS_AND_SUFFIX, version, re.DOTALL)
    numbers, suffix = match.groups() if match else ("", "")
    parts = [int(part) for part in re.findall(_NUMBER, numbers)]
    parts += [0] * (_PADDED_PARTS - len(parts))
    return parts, not suffix, re.sub(r"\d+", lambda digits: digits[0].zfill(_MOST_DIGITS), suffix)
