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
from gxsmith.submission.changelog import CHANGELOG, parse_changelog
from gxsmith.submission.changelog.editor import TITLE, add_entry
from gxsmith.submission.discovery import workflows_in
from gxsmith.workflow import Workflow
from gxsmith.workflow.revision import Revision

__all__ = ["add_release", "changelog_lines"]

_VERSION = re.compile(r"v?\d[\w.+-]*")
_MOST_FOR_ONE_STEP = 6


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
    version = version or _next(highest, workflow)
    if not _VERSION.fullmatch(version):
        raise GxsmithError(f"{quoted(version)} is not a release", hint="give a version such as 0.4 or 1.2.0")
    if taken := next((entry for entry in changelog.entries if entry.version == version), None):
        raise GxsmithError(f"the changelog already has release {version}", changelog.locate(taken), "give a newer one")
    if highest and _numbers(version) < _numbers(highest):
        message = f"release {version} is below the present one, {highest}"
        raise GxsmithError(message, Location(str(workflow)), "give a newer one")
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
            is_long = change.kind in ("metadata", "annotate") and len(phrase) > 100
            phrases.setdefault(subject, []).append(f"{change.key} changed" if is_long else phrase)
    lines = []
    for subject, said in phrases.items():
        more = [f"{len(said) - _MOST_FOR_ONE_STEP} more changes"] if len(said) > _MOST_FOR_ONE_STEP else []
        lines.append(escape(f"{subject[0].upper()}{subject[1:]}: {'; '.join(said[:_MOST_FOR_ONE_STEP] + more)}."))
    return lines or ["No change to what the workflow does."]


def _sharing_a_release(patch: Workspace, workflow: Path) -> dict[Path, Revision]:
    """A workflow and those beside it, but for the files that are part of another, or a record of an earlier stage."""
    others = (path for path in workflows_in(workflow.parent) if path.name not in names.STAGE_WORKFLOWS)
    paths = dict.fromkeys([workflow, *others])
    revisions = {path: Revision(parse(patch.read(path) or "", str(path)), workflow.parent) for path in paths}
    imported = {file for revision in revisions.values() for file in revision.imported_files}
    return {path: r for path, r in revisions.items() if path == workflow or os.path.realpath(path) not in imported}


def _numbers(release: str) -> list[int]:
    """What orders releases. A suffix such as ``-rc1`` does not count."""
    return [int(number[:18]) for number in re.findall(r"\d+", re.split(r"(?<=\d)[^\d.]", release)[0])]


def _next(highest: str | None, workflow: Path) -> str:
    """The release with its last number raised: 0.9 becomes 0.10."""
    if highest is None:
        return "0.1"
    match = re.fullmatch(r"(v?(?:\d+\.)*)(\d{1,18})", highest)
    if match is None:
        hint = "give the new one: --release VERSION"
        raise GxsmithError(f"the release {quoted(highest)} has no next number", Location(str(workflow)), hint)
    return f"{match[1]}{int(match[2]) + 1}"
