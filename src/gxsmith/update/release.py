"""Raise the release that a folder's workflows share, and write its changelog entry."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gxsmith.document import Document
from gxsmith.document.paths import confined, is_same_file
from gxsmith.document.workspace import Workspace
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.foundry.files import names
from gxsmith.patterns import lazy_regex
from gxsmith.remote.checkout import require_checked_out
from gxsmith.submission.changelog import CHANGELOG, Changelog, changelog_in, parse_changelog
from gxsmith.submission.changelog.editor import TITLE, add_entry, add_to_entry, release_heading, replace_heading
from gxsmith.submission.discovery import workflows_in
from gxsmith.tools.versions import numbers_in
from gxsmith.update.main_branch import on_main_branch
from gxsmith.validation.shared_files import SharedFiles
from gxsmith.workflow import read_workflow
from gxsmith.workflow.revision import Revision

if TYPE_CHECKING:
    from gxsmith.update.notes import ReleaseNotes

__all__ = ["release_changes"]

_VERSION = lazy_regex(r"v?\d[\w.+-]*")  # 0.4, v1.2.0-rc1
_PLAIN_VERSION = lazy_regex(r"(v?)((?:\d{1,18}\.)*\d{1,18})")  # "v" and "1.2.0"
_SUFFIX_START = lazy_regex(r"(?<=\d)[^\d.]")  # the dash of 1.2.0-rc1
_FIRST_RELEASE = "0.1"


def release_changes(
    patch: Workspace, workflow: Path, notes: "ReleaseNotes", wanted: bool | str, shared: SharedFiles
) -> str:
    """Release changes as ``wanted`` says: as a version, as the ``next`` one, or with the ``pending`` one.

    True means the pending release if git's main branch does not have the latest one, and otherwise the next.
    """
    require_checked_out(workflow.parent)
    folder = _Folder(patch, workflow)
    folder.require_one_changelog(shared)
    if wanted == "pending" or (wanted is True and folder.has_pending_release()):
        return folder.join_latest_release(notes)
    version = wanted if isinstance(wanted, str) and wanted != "next" else None
    return folder.add_release(notes.sections(), version, breaks_callers=notes.breaks_callers)


class _Folder:
    """The workflows that share a release, and their changelog."""

    def __init__(self, patch: Workspace, workflow: Path) -> None:
        self._patch = patch
        self._workflow = workflow
        self._documents = _sharing_a_release(patch, workflow)
        self._path = changelog_in(workflow.parent) or workflow.parent / CHANGELOG

    def require_one_changelog(self, shared: SharedFiles) -> None:
        """A workflow that a link puts into two folders cannot match a changelog in each."""
        for path in self._documents:
            for place in shared.places_of(path):
                if (other := changelog_in(place.parent)) and not is_same_file(other, self._path):
                    message = f"this file is also {os.path.relpath(place)}, whose changelog would not get the release"
                    raise GxsmithError(message, Location(str(path)), "give each folder a copy of its own")

    def add_release(self, sections: dict[str, list[str]], version: str | None, *, breaks_callers: bool = False) -> str:
        changelog = self._changelog()
        known = [self._release_of(document) for document in self._documents.values()]
        known.append(changelog.latest.version if changelog.latest else None)
        highest = max(filter(None, known), key=_numbers, default=None)
        if version is None:
            on_main = self._published.latest.version if self._published and self._published.latest else None
            taken = max(filter(None, (highest, on_main)), key=_numbers, default=None)  # the branch may have moved on
            version = _next_release(taken, self._workflow, breaks_callers=breaks_callers)
        _check_is_newer(version, highest, changelog, self._workflow)
        self._set_release(version)
        (first, lines), *others = sections.items()
        self._patch.put(self._path, add_entry(changelog, version, first, lines))
        self._add_to_latest_entry(dict(others))
        return version

    def join_latest_release(self, notes: "ReleaseNotes") -> str:
        """Add to the newest entry. Its version is raised if it is too small a step for the new changes."""
        from gxsmith.update.joining import join_notes

        changelog = self._changelog()
        entry = changelog.latest
        if entry is None or entry.version is None:
            raise GxsmithError("there is no release to join", Location(str(self._path)), "give --release next")
        version = entry.version
        earlier = next((one.version for one in changelog.entries if one.line > entry.line and one.version), None)
        if notes.breaks_callers and earlier and _numbers(earlier)[:2] == _numbers(version)[:2]:
            version = _next_release(version, self._workflow, breaks_callers=True)
        self._set_release(version)
        if entry.is_standard or version != entry.version:
            self._patch.put(self._path, replace_heading(changelog, entry, release_heading(version)))
        text, notes = join_notes(self._changelog(), notes)
        self._patch.put(self._path, text)
        joined = self._changelog().latest
        is_empty = joined is not None and not joined.body.strip()
        self._add_to_latest_entry(notes.sections() if notes.parts or notes.tools or notes.defaults or is_empty else {})
        return version

    def has_pending_release(self) -> bool:
        """Whether the changelog starts with a release that the main branch of its repository does not have."""
        changelog = self._changelog()
        if changelog.latest is None or changelog.entries[0] is not changelog.latest:
            return False
        if self._published is None:
            return False
        return all(entry.version != changelog.latest.version for entry in self._published.entries)

    @cached_property
    def _published(self) -> Changelog | None:
        """The changelog as the main branch has it, which may be empty."""
        with suppress(GxsmithError):
            if found := on_main_branch(self._path):
                return parse_changelog(found[1], str(self._path))
        return None

    def _changelog(self) -> Changelog:
        return parse_changelog(self._patch.read(confined(self._path)) or TITLE + "\n", str(self._path))

    def _set_release(self, version: str) -> None:
        for file, document in self._documents.items():
            if _has_plain_release(document):
                self._patch.put(file, document.revised(document.data | {"release": version}).text)
            else:
                revision = Revision(document, file.parent)
                revision.after.metadata["release"] = version
                self._patch.put(file, revision.write().text)

    def _release_of(self, document: Document) -> str | None:
        if _has_plain_release(document):
            return str(document.data["release"])
        return read_workflow(document, self._workflow.parent).metadata.get("release")

    def _add_to_latest_entry(self, sections: dict[str, list[str]]) -> None:
        for section, lines in sections.items():
            changelog = self._changelog()
            assert changelog.latest is not None
            self._patch.put(self._path, add_to_entry(changelog, changelog.latest, section, lines))


def _check_is_newer(version: str, highest: str | None, changelog: Changelog, workflow: Path) -> None:
    if not _VERSION.fullmatch(version):
        raise GxsmithError(f"{quoted(version)} is not a release", hint="give a version such as 0.4 or 1.2.0")
    if taken := next((entry for entry in changelog.entries if entry.version == version), None):
        hint = "give a newer one, or add to the newest with --release pending"
        raise GxsmithError(f"the changelog already has release {version}", changelog.locate(taken), hint)
    if highest and _numbers(version) < _numbers(highest):
        message = f"release {version} is below the present one, {highest}"
        raise GxsmithError(message, Location(str(workflow)), "give a newer one")


def _sharing_a_release(patch: Workspace, workflow: Path) -> dict[Path, Document]:
    """A workflow and those beside it, without the Foundry's files of earlier stages.

    An imported subworkflow is among them only if it has that workflow's release.
    """
    others = (path for path in workflows_in(workflow.parent) if path.name not in names.STAGE_WORKFLOWS)
    documents = {path: patch.document(path) for path in dict.fromkeys([workflow, *others]) if patch.read(path)}
    if len(documents) == 1:
        return documents
    imported = {file for document in documents.values() for file in Revision(document, workflow.parent).imported_files}
    release = documents[workflow].written(("release",))
    return {
        path: document
        for path, document in documents.items()
        if path == workflow
        or os.path.realpath(path) not in imported
        or (release and document.written(("release",)) == release)
    }


def _has_plain_release(document: Document) -> bool:
    """Whether the release is text at the top of the file, so that it can be read and set without the whole view."""
    return isinstance(document.get(("release",)), str) and "$graph" not in document.data


def _numbers(release: str) -> list[int]:
    """The numbers by which releases are ordered. A suffix such as ``-rc1`` does not count."""
    return numbers_in(_SUFFIX_START.split(release)[0])


def _next_release(highest: str | None, workflow: Path, *, breaks_callers: bool) -> str:
    """The last number is raised, so 0.9 becomes 0.10. A change that breaks callers is no patch: 1.2.3 becomes 1.3.0."""
    if highest is None:
        return _FIRST_RELEASE
    match = _PLAIN_VERSION.fullmatch(highest)
    if match is None:
        hint = "give the new one: --release VERSION"
        raise GxsmithError(f"the release {quoted(highest)} has no next number", Location(str(workflow)), hint)
    numbers = match[2].split(".")
    raised = 1 if breaks_callers and len(numbers) > 2 else len(numbers) - 1
    zeros = ["0"] * (len(numbers) - raised - 1)
    return match[1] + ".".join([*numbers[:raised], str(int(numbers[raised]) + 1), *zeros])
