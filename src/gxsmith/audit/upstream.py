"""The Foundry's main branch and issues, as far as the user has supplied them."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from gxsmith.errors import GxsmithError, Location
from gxsmith.feedback.matching.issues import read_issues

__all__ = ["Upstream", "read_upstream"]

_LARGEST = 2 * 1024 * 1024


class Upstream(Struct, frozen=True):
    """The files on main by path, and the issues with GitHub's keys. None means not supplied."""

    main: dict[str, bytes] | None
    issues: list[dict[str, Any]] | None


def read_upstream(checkout: Path | None, issues: Path | None) -> Upstream:
    """Read a copy of main and a list of issues."""
    listed = _issues(issues) if issues else None
    return Upstream(_files(checkout) if checkout else None, listed)


def _issues(export: Path) -> list[dict[str, Any]]:
    return [
        {"number": issue.number, "title": issue.title, "body": issue.body, "state": issue.state or "open"}
        | ({"state_reason": issue.reason} if issue.reason else {})
        for issue in read_issues(export).issues
    ]


def _files(checkout: Path) -> dict[str, bytes]:
    if not checkout.is_dir():
        raise GxsmithError("this is not a folder", Location(str(checkout)), "give a copy of the Foundry's main branch")
    paths = {path.relative_to(checkout): path for path in checkout.rglob("*") if not path.is_symlink()}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in paths.items()
        if not {".git", "node_modules"} & {*name.parts} and path.is_file() and path.stat().st_size <= _LARGEST
    }
