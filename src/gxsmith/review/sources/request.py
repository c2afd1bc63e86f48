"""Add what a pull request's context says to the evidence record: its files, its base, its owners and its policy."""

import os
import re
from pathlib import Path, PurePosixPath

from gxsmith.document.files import read_plain
from gxsmith.document.paths import inside
from gxsmith.errors import Location, quoted
from gxsmith.foundry.files.pr_context import ChangedFile, RequestContext
from gxsmith.patterns import lazy_regex
from gxsmith.review.record import Evidence
from gxsmith.review.sources.codeowners import CODEOWNERS, Codeowners
from gxsmith.review.subject import Base, ReviewSubject
from gxsmith.submission.changelog import CHANGELOG
from gxsmith.submission.settings import SETTINGS

__all__ = ["POLICY_FILES", "add_policy", "add_request"]

POLICY_FILES = (".github/pull_request_template.md", ".github/copilot-instructions.md")
_BOX = lazy_regex(r"^[ \t]*[-*] \[[ xX]\]\s*(.+)", re.MULTILINE)  # - [ ] The folder has a README
_ON_THE_CHECKLIST = lazy_regex(
    r"dockstore|licen[sc]e|codeowners|generic|hard-?cod|tutorial|annotation|human.readable|underscore|label|folder|"
    r"singular|readme|changelog|zenodo|100\s?kb|orcid|adding workflows|this pr\b",
    re.IGNORECASE,
)
"""A word by which a box of a pull request's template is known to be one of the checklist's."""


def add_request(submission: ReviewSubject, request: RequestContext, at: Location) -> dict[str, Path]:
    """Fill in the record. The result says where a file of the submission is kept, if under another name."""
    submission.request, submission.request_at = request, at
    descriptor = PurePosixPath(request.primary_descriptor or "")
    home = (request.workflow_directory or str(descriptor.parent)).strip("/.")
    submission.home, submission.folder_name = home or None, PurePosixPath(home).name or None
    changed = request.changed_files or []
    if changed and not any(file.path.startswith("workflows/") for file in changed):
        submission.out_of_scope = "the pull request touches nothing under workflows/, so the checklist does not apply"
        submission.notes.append(Evidence(f"Out of scope: {submission.out_of_scope}.", at))
    own = {file.path.removeprefix(f"{home}/"): file for file in changed if file.path.startswith(f"{home}/")}
    copies = {name: path for name, file in own.items() if (path := _copy(submission, file))}
    if own:
        _add_files(submission, own, copies)
        _add_base(submission, request, own, own.get(descriptor.name or submission.descriptor.name))
    for file in changed:
        if file.path in (SETTINGS, f"{home}/{SETTINGS}"):
            text = f"The pull request edits {quoted(file.path)}; a person must judge its settings and waivers"
            submission.questions.append(Evidence(text, at))
    _add_owners(submission, request, at)
    add_policy(submission, request, at)
    return copies


def _add_files(submission: ReviewSubject, own: dict[str, ChangedFile], copies: dict[str, Path]) -> None:
    """List the request's files among the submission's, with the size that the request or else their copy has."""
    for name, file in own.items():
        if file.status not in ("removed", "deleted"):
            size = copies[name].stat().st_size if name in copies else submission.files.get(name)
            submission.files[name] = size if file.size is None else file.size


def _copy(submission: ReviewSubject, file: ChangedFile | None) -> Path | None:
    path = inside(submission.folder, file.local_copy) if file and file.local_copy else None
    return path if path and os.path.isfile(path) else None  # noqa: PTH113 (no name is too long for it)


def _add_base(
    submission: ReviewSubject, request: RequestContext, own: dict[str, ChangedFile], change: ChangedFile | None
) -> None:
    is_added = change is not None and change.status == "added"
    is_new = submission.is_complete = is_added and all(file.status == "added" for file in own.values())
    files = frozenset(
        name for name in submission.files if not is_new and (name not in own or own[name].status != "added")
    )
    name = request.base.ref if request.base and request.base.ref else "the base branch"
    submission.base = Base(
        name, is_new, files, is_changed=change is not None, is_added=is_added, is_logged=CHANGELOG in own
    )


def _add_owners(submission: ReviewSubject, request: RequestContext, at: Location) -> None:
    change = request.change_of(CODEOWNERS)
    if path := _copy(submission, change):
        submission.codeowners = submission.read("codeowners", path, lambda at: Codeowners(str(at), read_plain(at)))
    elif (text := (request.base_branch_files or {}).get(CODEOWNERS)) is not None:
        owners = Codeowners(at.file, text, has_lines=False)
        if change is None or owners.entry_for(submission.home or ""):  # else the request may be adding the line
            submission.codeowners = owners


def add_policy(submission: ReviewSubject, request: RequestContext, at: Location) -> None:
    """What the base branch asks for beyond the checklist, and any edit to that, goes to a person."""
    for file in request.changed_files or ():
        if file.path.lower() in POLICY_FILES:
            text = f"The pull request edits {quoted(file.path)}. This review keeps to the pinned policy and the base "
            submission.questions.append(Evidence(text + "branch's; people must settle any conflict with the edit", at))
    for path, content in (request.base_branch_files or {}).items():
        if path.lower() in POLICY_FILES and content:
            boxes = _BOX.findall(content)
            extra = [box.strip() for box in boxes if not _ON_THE_CHECKLIST.search(box)]
            submission.questions += [Evidence(f"{path} also asks, unverified here: {quoted(box)}", at) for box in extra]
            text = (
                f"The base branch's {quoted(path)} adds {len(extra)} boxes to the checklist; its prose was not judged."
            )
            submission.notes.append(Evidence(text, at))
