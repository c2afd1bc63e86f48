"""Raise the release that a folder's workflows share, and write its changelog entry."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from gxsmith.document import parse
from gxsmith.document.markdown import escape
from gxsmith.document.paths import confined
from gxsmith.document.workspace import Workspace
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.foundry.files import names
from gxsmith.submission.changelog import CHANGELOG, Changelog, parse_changelog
from gxsmith.submission.changelog.editor import TITLE, add_entry
from gxsmith.submission.discovery import workflows_in
from gxsmith.workflow import Workflow
from gxsmith.workflow.revision import Revision

__all__ = ["add_release", "changelog_lines"]

_VERSION = re.compile(r"v?\d[\w.+-]*")  # 0.4, v1.2.0-rc1
_ENDS_IN_NUMBER = re.compile(r"(v?(?:\d+\.)*)(\d{1,18})")  # "1.2." and "0"
_SUFFIX_START = re.compile(r"(?<=\d)[^\d.]")  # the dash of 1.2.0-rc1
_MOST_DIGITS = 18
_FIRST_RELEASE = "0.1"
_MOST_CHANGES_IN_A_LINE = 6
_LONGEST_QUOTED_TEXT = 100
"""A change of an annotation or of metadata that takes more characters to tell is only named: "annotation changed"."""


def add_release(
    patch: Workspace, workflow: Path, lines: Sequence[str], version: str | None = None, heading: str = "Changed"
) -> str:
    """Give every workflow beside this one the same new release, and add one changelog entry. Returns the release."""
    folder = workflow.parent
    revisions = _sharing_a_release(patch, workflow)
    path = next(
        (file for file in sorted(folder.iterdir()) if file.name.upper() == CHANGELOG.upper()), folder / CHANGELOG
    )
    changelog = parse_changelog(patch.read(confined(path)) or TITLE + "\n", str(path))
    known = [revision.before.metadata.get("release") for revision in revisions.values()]
    known.append(changelog.latest.version if changelog.latest else None)
    highest = max(filter(None, known), key=_numbers, default=None)
    version = version or _next_release(highest, workflow)
    _check_is_newer(version, highest, changelog, workflow)
    for file, revision in revisions.items():
        revision.after.metadata["release"] = version
        patch.put(file, revision.write().text)
    patch.put(path, add_entry(changelog, version, heading, list(lines)))
    return version


def changelog_lines(old: Workflow, new: Workflow) -> list[str]:
    """What really changed, one Markdown line for each input, step or output."""
    from gxsmith.diff import compare
    from gxsmith.diff.change import describe

    phrases: dict[str, list[str]] = {}
    for change in compare(old, new).changes:
        if change.key != "release" or change.kind != "metadata":
            subject, phrase = describe(change)
            is_long = change.kind in ("metadata", "annotate") and len(phrase) > _LONGEST_QUOTED_TEXT
            phrases.setdefault(subject, []).append(f"{change.key} changed" if is_long else phrase)
    return [_line(subject, said) for subject, said in phrases.items()] or ["No change to what the workflow does."]


def _line(subject: str, phrases: list[str]) -> str:
    shown = phrases[:_MOST_CHANGES_IN_A_LINE]
    if len(phrases) > len(shown):
        shown.append(f"{len(phrases) - len(shown)} more changes")
    return escape(f"{subject[0].upper()}{subject[1:]}: {'; '.join(shown)}.")


def _check_is_newer(version: str, highest: str | None, changelog: Changelog, workflow: Path) -> None:
    if not _VERSION.fullmatch(version):
        raise GxsmithError(f"{quoted(version)} is not a release", hint="give a version such as 0.4 or 1.2.0")
    if taken := next((entry for entry in changelog.entries if entry.version == version), None):
        raise GxsmithError(f"the changelog already has release {version}", changelog.locate(taken), "give a newer one")
    if highest and _numbers(version) < _numbers(highest):
        message = f"release {version} is below the present one, {highest}"
        raise GxsmithError(message, Location(str(workflow)), "give a newer one")


def _sharing_a_release(patch: Workspace, workflow: Path) -> dict[Path, Revision]:
    """A workflow and those beside it, without imported subworkflows and the Foundry's files of earlier stages."""
    others = (path for path in workflows_in(workflow.parent) if path.name not in names.STAGE_WORKFLOWS)
    paths = dict.fromkeys([workflow, *others])
    revisions = {path: Revision(parse(patch.read(path) or "", str(path)), workflow.parent) for path in paths}
    imported = {file for revision in revisions.values() for file in revision.imported_files}
    return {path: r for path, r in revisions.items() if path == workflow or os.path.realpath(path) not in imported}


def _numbers(release: str) -> list[int]:
    """The numbers by which releases are ordered. A suffix such as ``-rc1`` does not count."""
    return [int(number[:_MOST_DIGITS]) for number in re.findall(r"\d+", _SUFFIX_START.split(release)[0])]


def _next_release(highest: str | None, workflow: Path) -> str:
    """The release with its last number raised: 0.9 becomes 0.10."""
    if highest is None:
        return _FIRST_RELEASE
    match = _ENDS_IN_NUMBER.fullmatch(highest)
    if match is None:
        hint = "give the new one: --release VERSION"
        raise GxsmithError(f"the release {quoted(highest)} has no next number", Location(str(workflow)), hint)
    return f"{match[1]}{int(match[2]) + 1}"
