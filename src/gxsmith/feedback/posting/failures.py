"""Record in the run review which confirmed drafts could not be posted."""

from collections.abc import Mapping
from pathlib import Path

from gxsmith.document.files import read_plain
from gxsmith.document.markdown import escape
from gxsmith.document.writing import write_files

__all__ = ["record_failures"]

_HEADING = "## Failed posts"
_INTRODUCTION = "These drafts were confirmed, but their entries are still open. Post them again."


def record_failures(review: Path, problems: Mapping[int, str]) -> None:
    """Bring the review's last section up to date. ``problems`` has each draft that was tried, with "" if all went well.

    The section goes once every draft in it has been posted.
    """
    text = read_plain(review) if review.is_file() else "# Foundry run review\n"
    head, heading, section = text.rpartition(f"\n{_HEADING}\n")
    if not heading:
        head, section = text, ""
    tried = tuple(f"- Draft {number}: " for number in problems)
    lines = [line for line in section.split("\n") if line and line != _INTRODUCTION and not line.startswith(tried)]
    lines += [f"- Draft {number}: {escape(problem)}" for number, problem in problems.items() if problem]
    updated = "\n".join([head, _HEADING, "", _INTRODUCTION, "", *lines, ""]) if lines else head
    if updated != text:
        write_files({review: updated})
