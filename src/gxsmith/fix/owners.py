"""Add the owners that the user names to CODEOWNERS. No check can carry this fix, since none knows who they are."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from gxsmith.document.lines import appended
from gxsmith.document.paths import confined
from gxsmith.document.workspace import Workspace
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.fix.record import FolderFix
from gxsmith.remote.checkout import require_checked_out
from gxsmith.review.sources.codeowners import CODEOWNERS, CODEOWNERS_PLACES, Codeowners
from gxsmith.review.sources.repository import Repository
from gxsmith.validation.fix import Repair

__all__ = ["check_handles", "with_owners"]

_HANDLE = r"@[A-Za-z0-9][\w-]*(?:/[\w.-]+)?"  # @octocat, or a team such as @octo-org/reviewers
_CHECK = "codeowners-entry"


def check_handles(owners: Sequence[str]) -> None:
    """Raise unless each owner is written as a GitHub user or team."""
    for owner in owners:
        if not re.fullmatch(_HANDLE, owner, re.ASCII):
            raise GxsmithError(f"{quoted(owner)} is not a GitHub handle", hint="write @NAME, or @ORGANIZATION/TEAM")


def with_owners(result: FolderFix, owners: Sequence[str], repository: Repository | None, patch: Workspace) -> FolderFix:
    """If the folder lacks a line in CODEOWNERS, add one to ``patch``, or say why not. All folders share that file."""
    try:
        repair = _add_line(result.folder, owners, repository, patch)
    except GxsmithError as error:
        warning = f"{error.at or result.folder}: no owner was added: {error.message}"
        return replace(result, warnings=[*result.warnings, warning])
    if repair is None:
        return result
    remaining = [one for one in result.remaining if one.check != _CHECK]
    return replace(result, repairs=[*result.repairs, repair], remaining=remaining)


def _add_line(folder: Path, owners: Sequence[str], repository: Repository | None, patch: Workspace) -> Repair | None:
    real = folder.resolve()
    if repository is None or real == repository.root:
        raise GxsmithError("this is not a folder inside a repository")
    home, written = real.relative_to(repository.root).as_posix(), repository.codeowners
    if written and written.entry_for(home):
        return None
    if written is None:
        require_checked_out(repository.root, CODEOWNERS_PLACES)
    path = Path(written.name) if written else confined(repository.shown / CODEOWNERS)
    line = " ".join([f"/{home}/".replace(" ", "\\ "), *owners])
    text = appended(patch.read(path) or "", [line])
    if not home.isprintable() or "*" in home or "?" in home or not Codeowners(str(path), text).entry_for(home):
        raise GxsmithError(f"no line of it can name {quoted(home)} alone", Location(str(path)))
    patch.put(path, text)
    return Repair(path, f"added {quoted(line)}")
