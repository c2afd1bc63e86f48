"""Add the owners that the user names to CODEOWNERS. No check can carry this fix, since none knows who they are."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from gxsmith.document.lines import appended
from gxsmith.document.workspace import Workspace
from gxsmith.errors import GxsmithError, quoted
from gxsmith.fix.record import FolderFix
from gxsmith.review.sources.codeowners import Codeowners
from gxsmith.validation.fix import Repair

__all__ = ["check_handles", "with_owners"]

_HANDLE = r"@[A-Za-z0-9][\w-]*(?:/[\w.-]+)?"  # @octocat, or a team such as @octo-org/reviewers
_CHECK = "codeowners-entry"


def check_handles(owners: Sequence[str]) -> None:
    """Raise unless each owner is written as a GitHub user or team."""
    for owner in owners:
        if not re.fullmatch(_HANDLE, owner, re.ASCII):
            raise GxsmithError(f"{quoted(owner)} is not a GitHub handle", hint="write @NAME, or @ORGANIZATION/TEAM")


def with_owners(result: FolderFix, owners: Sequence[str], patch: Workspace) -> FolderFix:
    """If the folder lacks a line in CODEOWNERS, add one to ``patch``. All folders share that file."""
    finding = next((one for one in result.remaining if one.check == _CHECK), None)
    if finding is None:
        return result
    path, folder = Path(finding.file), finding.facts["folder"]
    line = " ".join([f"/{folder}/".replace(" ", "\\ "), *owners])
    text = appended(patch.read(path) or "", [line])
    if (
        not folder.isprintable()
        or "*" in folder
        or "?" in folder
        or not Codeowners(finding.file, text).entry_for(folder)
    ):
        return replace(result, warnings=[*result.warnings, f"{path}: no line of it can name {quoted(folder)} alone"])
    patch.put(path, text)
    remaining = [one for one in result.remaining if one.check != _CHECK]
    return replace(result, repairs=[*result.repairs, Repair(path, f"added {quoted(line)}")], remaining=remaining)
