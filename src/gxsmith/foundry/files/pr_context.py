"""``galaxy-workflow-pr-context.json``: what is known about the pull request that a submission came in."""

from pathlib import Path

import msgspec
from msgspec import Struct

from gxsmith.document import load
from gxsmith.errors import GxsmithError, Location

__all__ = ["ChangedFile", "CiCheck", "Commit", "PullRequest", "RequestContext", "load_pr_context"]

_PASSED = {"success": True, "failure": False, "timed_out": False, "startup_failure": False}


class PullRequest(Struct, frozen=True):
    """The request itself."""

    number: int | None = None
    title: str | None = None
    body: str | None = None
    state: str | None = None
    draft: bool | None = None
    author: str | None = None


class Commit(Struct, frozen=True):
    """One end of the request."""

    ref: str | None = None
    sha: str | None = None


class ChangedFile(Struct, frozen=True):
    """``path`` starts at the top of the repository. ``local_copy`` names a file beside the context."""

    path: str
    status: str | None = None
    local_copy: str | None = None
    size: int | None = None


class CiCheck(Struct, frozen=True):
    """One check of the repository's continuous integration."""

    name: str
    status: str | None = None
    conclusion: str | None = None
    detail: str | None = None

    @property
    def passed(self) -> bool | None:
        """None when the check was skipped, was cancelled or has not finished."""
        return _PASSED.get((self.conclusion or "").lower())


class RequestContext(Struct, frozen=True):
    """The whole file. Any key may be absent."""

    repository: str | None = None
    repository_profile: str | None = None
    pull_request: PullRequest | None = None
    base: Commit | None = None
    head: Commit | None = None
    workflow_directory: str | None = None
    primary_descriptor: str | None = None
    changed_files: list[ChangedFile] | None = None
    diff_summary: str | None = None
    base_branch_files: dict[str, str | None] | None = None
    checks: list[CiCheck] | None = None

    def change_of(self, path: str | None) -> ChangedFile | None:
        """What the request does to a file."""
        return next((file for file in self.changed_files or () if file.path == path), None)


def load_pr_context(path: Path) -> RequestContext:
    """Read the file."""
    try:
        return msgspec.convert(load(path).data, RequestContext, strict=False)
    except msgspec.ValidationError as error:
        raise GxsmithError(f"this is not a pull-request context: {error}", Location(str(path))) from None
