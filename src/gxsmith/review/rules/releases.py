"""Items 25 to 27: the changelog, the release and the size of the version step."""

import re

from gxsmith.errors import quoted
from gxsmith.review.rules.base import Results, check, fix_if, lacking, passed, skipped, unknown
from gxsmith.review.submission import Submission
from gxsmith.submission.changelog import CHANGELOG
from gxsmith.submission.changelog.headings import is_bare_unreleased, is_release_day, read_heading
from gxsmith.validation.finding import Finding
from gxsmith.workflow import Workflow

__all__: list[str] = []

_EMPTY_WORDS = re.compile(
    r"a|added|bump(?:ed)?|change[ds]?|fix(?:e[ds])?|minor|new|number|released?|some|tbd|the|to|todo|update[ds]?|v|"
    r"various|version|workflow"
)


def _release(workflow: Workflow | None) -> str:
    return str(workflow.metadata.get("release") or "").strip() if workflow else ""


@check("changelog-missing")
def changelog_missing(submission: Submission) -> Results:
    """The folder has a changelog with an entry for a release.

    Fails:
        CHANGELOG.md: <removed>
    """
    changelog, fix = submission.changelog, fix_if(submission.workflow)
    hint = f'add an entry "## [{_release(submission.workflow) or "0.1"}] - YYYY-MM-DD" that says what is new'
    if changelog is None:
        if submission.lacks(CHANGELOG):
            yield Finding(f"the folder has no {quoted(CHANGELOG)}", submission.at(CHANGELOG), hint=hint, fix=fix)
        yield lacking(submission, "changelog", (25, 26, 27))
    elif changelog.latest is None:
        at = changelog.locate(changelog.entries[0] if changelog.entries else None)
        yield Finding("the changelog has no heading for a release", at, hint=hint, fix=fix)
        yield unknown("the changelog names no version", at, (27,))


@check("changelog-entry")
def changelog_entry(submission: Submission) -> Results:
    """The newest entry is new, and says what changed.

    Without `--base`, only the first entry of a changelog is known to be new.

    Fails:
        CHANGELOG.md: "## [0.1] - 2026-03-01\\n\\nVersion 0.1"
    """
    changelog, base = submission.changelog, submission.base
    if changelog is None or (entry := changelog.latest) is None:
        return
    at, earlier = changelog.locate(entry), base.changelog if base else None
    is_old = entry.version in [old.version for old in earlier.entries] if earlier else base and base.is_logged is False
    lines = [line.strip() for line in entry.body.split("\n") if line.strip() and not line.lstrip().startswith("#")]
    if base and is_old and not submission.is_unchanged:
        yield Finding(
            f"the workflow has changed since {base.name}, and the newest entry is still {quoted(entry.heading)}", at
        )
    elif base and is_old:
        yield skipped(f"the workflow is as it was in {base.name}", at)
    elif all(map(_EMPTY_WORDS.fullmatch, re.findall(r"[^\W\d_]+", " ".join(lines).casefold()))):
        yield Finding(f"the entry {quoted(entry.heading)} does not say what changed", at)
    elif base or submission.is_first_release:
        yield passed(f"the entry for {entry.version} is new, and says {quoted(lines[0][:160])}", at)
    else:
        yield unknown(
            f"the entry for {entry.version} says {quoted(lines[0][:160])}; only --base tells if it is new", at
        )


@check("changelog-heading")
def changelog_heading(submission: Submission) -> Results:
    """The newest entry's heading has the form `## [1.5] - 2026-07-06`.

    Older entries are history, and are left alone.

    Fails:
        CHANGELOG.md: "## [0.1] 1 March 2026\\n\\nFirst release."
    """
    changelog = submission.changelog
    if changelog is None or (entry := changelog.latest) is None:
        return
    if changelog.entries[0].is_unreleased:
        message = f"the heading {quoted(changelog.entries[0].heading)} stands where IWC's lint looks for the version"
        hint, fix = (
            "give it a version and a date, or remove it",
            fix_if(is_bare_unreleased(changelog.entries[0]), "safe"),
        )
        yield Finding(message, changelog.locate(changelog.entries[0]), hint=hint, fix=fix)
    if entry.is_standard and is_release_day(entry.date):
        yield passed(f"the heading is {quoted(entry.heading)}", changelog.locate(entry))
    else:
        message = f'the heading {quoted(entry.heading)} is not "## [version] - YYYY-MM-DD" with a real date'
        facts = {"version": entry.version, "date": entry.date}
        heading = read_heading(entry, changelog)
        yield Finding(
            message,
            changelog.locate(entry),
            facts=facts,
            fix=None if heading is None else "unsafe" if heading.is_inferred else "safe",
        )


@check("release-version")
def release_version(submission: Submission) -> Results:
    """The workflow's `release` equals the version of the newest changelog entry.

    They are compared as text, so 0.1 is not 0.10. When a pull request's lint check has a result, that is cited.

    Fails:
        workflow > release: "7.0"
    """
    workflow, changelog = submission.workflow, submission.changelog
    if workflow is None:
        yield lacking(submission, "workflow")
        return
    release, at = _release(workflow), workflow.at("release")
    version = changelog.latest.version if changelog and changelog.latest else None
    checks = submission.request.checks if submission.request else None
    lint = next(
        (one for one in checks or () if re.search("workflow.?lint|lint.workflow", one.name, re.I) and one.passed), None
    )
    if lint:
        yield passed(f"CI's check {quoted(lint.name)} concluded {quoted(lint.conclusion)}", submission.request_at)
    if not release:
        message = 'the workflow has no "release"'
    elif version and version != release:
        message = (
            f'"release" is {quoted(release)} in {submission.descriptor.name}, and the changelog is at {quoted(version)}'
        )
    else:
        if version and not lint:
            yield passed(f'"release" and the changelog are both at {quoted(release)}', at)
        return
    if lint:
        yield unknown(f"CI's lint passed, but {message}; the check may be of another commit", at)
    else:
        hint = f'set "release" to {quoted(version)}' if version else None
        is_unknown = "changelog" in submission.unreadable or (changelog and changelog.latest and not version)
        fix = fix_if(not release and not is_unknown)
        yield Finding(message, at, hint=hint, facts={"release": release or None, "version": version}, fix=fix)


@check("version-step")
def version_step(submission: Submission) -> Results:
    """The version goes up, by a step that fits the change.

    IWC has not settled on semantic versions. So when `--base` shows a change that can break a user's scripts, such
    as a renamed label, the item is unverified and a person decides.

    Fails:
        CHANGELOG.md: "## [0.1] - 2026-03-02\\n\\nDrops empty rows.\\n\\n## [0.2] - 2026-03-01\\n\\nFirst release."
    """
    changelog, base = submission.changelog, submission.base
    if changelog is None or (entry := changelog.latest) is None:
        return
    at, new = changelog.locate(entry), entry.version or ""
    if submission.is_first_release:
        yield skipped(f"{quoted(new)} is the first release, so there is no step to judge", at)
        return
    if base and submission.is_unchanged:
        yield skipped(f"the workflow is as it was in {base.name}", at)
        return
    before = [other.version for other in changelog.entries if other.version and other.line > entry.line]
    old = _release(base.workflow if base else None) or (before[0] if before else None)
    if old and _order(new) <= _order(old):
        yield Finding(f"the version {quoted(new)} is not higher than the one before, {quoted(old)}", at)
    elif base and base.is_added:
        yield passed(f"{old} to {new}; the workflow is new in its folder, so it breaks nothing", at)
    elif submission.change is None:
        yield unknown("the size of the change is not known without the earlier workflow; give --base", at)
    elif submission.change.breaking:
        what = "; ".join(submission.change.breaking)
        yield unknown(f"{old} to {new} is for a person to judge, since the change can break its users: {what}", at)
    else:
        yield passed(f"{old} to {new}, with no input or output renamed or removed, for {submission.change.size}", at)


def _order(version: str) -> tuple[list[int], bool, str]:
    """Numbers first. A suffix such as beta1 comes before the plain version."""
    match = re.match(r"v?((?:\d{1,9}\.?)*)(.*)", version, re.DOTALL)
    numbers, suffix = match.groups() if match else ("", "")
    parts = [int(part) for part in re.findall(r"\d{1,9}", numbers)]
    return parts + [0] * (6 - len(parts)), not suffix, re.sub(r"\d+", lambda digits: digits[0].zfill(9), suffix)
