"""The first release, its changelog, and the form of the newest heading."""

import re
from pathlib import Path

from gxsmith.errors import quoted
from gxsmith.fix.bench import Bench
from gxsmith.review.submission import Submission
from gxsmith.submission.changelog import CHANGELOG, ChangelogEntry
from gxsmith.submission.changelog.editor import add_first_entry, release_heading, remove_entry, replace_heading
from gxsmith.submission.changelog.headings import read_heading

__all__ = ["add_changelog", "first_release", "mend_heading"]

_FIRST = "0.1"


def first_release(bench: Bench, submission: Submission) -> str | None:
    """The changelog's version, or else the one release of the folder's workflows. With neither, it is 0.1."""
    if "changelog" in submission.unreadable or any(one.workflow is None for one, _ in bench.reviews):
        return None
    if entry := submission.changelog and submission.changelog.latest:
        return entry.version and _version(bench, entry)
    releases = _releases(bench) or {_FIRST}
    release = releases.pop()
    return release if not releases and re.fullmatch(r"v?\d[\w.+-]*", release) else None


def add_changelog(bench: Bench) -> None:
    """Write the entry of the first release. What a changelog already lists goes under its heading."""
    for submission, _ in list(bench.fixable("changelog-missing"))[:1]:
        if release := first_release(bench, submission):
            changelog, heading = submission.changelog, release_heading(release)
            path = Path(changelog.name) if changelog else bench.folder / CHANGELOG
            bench.put(path, add_first_entry(changelog, heading), f"added the entry {quoted(heading)}")


def mend_heading(bench: Bench) -> None:
    """Write the newest heading as ``## [version] - YYYY-MM-DD``, and drop an empty "Unreleased" above it."""
    for submission, (finding, *_) in list(bench.fixable("changelog-heading"))[:1]:
        changelog = submission.changelog
        assert changelog is not None
        entry = next(entry for entry in changelog.entries if entry.line == finding.line)
        if entry.is_unreleased:
            text, change = remove_entry(changelog, entry), "removed the empty section"
            bench.put(Path(changelog.name), text, f"{change} {quoted(entry.heading)}")
        else:
            read = read_heading(entry, changelog)
            assert read is not None
            heading = release_heading(_version(bench, entry), read.day)
            text = replace_heading(changelog, entry, heading, read.remark)
            bench.put(Path(changelog.name), text, f"the heading {quoted(entry.heading)} is now {quoted(heading)}")


def _releases(bench: Bench) -> set[str]:
    releases = (one.workflow.metadata.get("release") for one, _ in bench.reviews if one.workflow)
    return {str(release).strip() for release in releases if release}


def _version(bench: Bench, entry: ChangelogEntry) -> str:
    """Without the "v" before it, unless a workflow's release has that too."""
    version = entry.version or ""
    return version if version in _releases(bench) else version.lstrip("vV")
