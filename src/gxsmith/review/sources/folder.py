"""Read the files that lie beside a workflow into the evidence record. A file that cannot be read is recorded."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from gxsmith.document.files import read_plain
from gxsmith.document.paths import confined
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files import names
from gxsmith.review.policy import POLICY
from gxsmith.review.submission import Submission
from gxsmith.review.waivers import SETTINGS, load_waivers
from gxsmith.submission.changelog import CHANGELOG, load_changelog
from gxsmith.submission.dockstore import DOCKSTORE, load_dockstore
from gxsmith.submission.readme import README, Readme
from gxsmith.validation import CHECKS
from gxsmith.validation.subject import Subject

__all__ = ["attempt", "list_files", "read_companions"]

T = TypeVar("T")

_PRODUCTS = frozenset(
    (
        *(name for key, name in vars(names).items() if key.isupper() and "gxwf" not in name),
        "tool_test_output.html",
        "tool_test_output.json",
    )
)
"""What gxsmith, the Foundry and Planemo leave in a folder. It is no part of the submission."""


def attempt(submission: Submission, role: str, path: Path, read: Callable[[Path], T]) -> T | None:
    """What ``read`` makes of a file, or None, with the error kept for the review to report."""
    try:
        return read(confined(path))
    except GxsmithError as error:
        submission.unreadable[role] = error
        return None


def list_files(folder: Path, is_whole: bool) -> dict[str, int | None]:
    """The files with their sizes. Unless the folder ``is_whole``, only its test data counts among its subfolders."""
    return dict(sorted(_files(str(folder), "", is_whole)))


def _files(folder: str, prefix: str, is_whole: bool) -> Iterator[tuple[str, int | None]]:
    try:
        entries = list(os.scandir(folder))
    except OSError:
        return
    if prefix and any(entry.name == DOCKSTORE for entry in entries):  # another submission
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            if entry.name[0] != "." and (is_whole or entry.name.lower().replace("_", "-") == "test-data"):
                yield from _files(entry.path, f"{prefix}{entry.name}/", True)
        elif entry.name not in _PRODUCTS and (entry.name[0] != "." or entry.name.endswith((".yml", ".yaml"))):
            yield prefix + entry.name, entry.stat(follow_symlinks=False).st_size


def read_companions(submission: Submission, copies: dict[str, Path]) -> None:
    """Read the README, changelog, Dockstore file and waivers. ``copies`` says where one is kept under another name."""

    def read(role: str, name: str, reader: Callable[[Path], T]) -> T | None:
        spelt = [
            other for other in (name, *submission.files) if other in submission.files and other.lower() == name.lower()
        ]
        path = copies.get(name) or (submission.folder / spelt[0] if spelt else None)
        return attempt(submission, role, path, reader) if path and os.path.lexists(path) else None

    waivable = [check for check, rule in POLICY.checks.items() if not rule.fixed] + [
        check.id for check in CHECKS.taking(Subject)
    ]
    submission.readme = read("readme", README, lambda path: Readme(read_plain(path), str(path)))
    submission.changelog = read("changelog", CHANGELOG, load_changelog)
    submission.dockstore = read("dockstore", DOCKSTORE, load_dockstore)
    submission.waivers = read("waivers", SETTINGS, lambda path: load_waivers(path, waivable)) or []
