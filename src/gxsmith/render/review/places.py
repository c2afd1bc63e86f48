"""Findings as a code host wants them: once each, with paths from the top of the checkout."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from gxsmith.document.paths import real_place, shortened
from gxsmith.remote.git import repository_root
from gxsmith.review.record import Review, ReviewFinding

__all__ = ["placed_findings", "repository_path", "sentence", "standing"]


def repository_path(review: Review, file: str) -> str:
    """A file's path from the top of its git checkout, or else from the current folder, or else the whole path."""
    if review.origin.is_remote:
        return Path(file).as_posix()
    path = real_place(Path(file))
    top = repository_root(Path(review.descriptor).parent) or Path.cwd()
    return shortened(path, top).as_posix()


def placed_findings(reviews: Sequence[Review]) -> list[ReviewFinding]:
    """Required fixes come first, and older findings last. What a folder's workflows share is given once."""
    found: dict[object, ReviewFinding] = {}
    for review in reviews:
        paths = {file: repository_path(review, file) for file in {finding.file for finding in review.findings}}
        for one in review.findings:
            key = (one.check, one.severity, one.message, paths[one.file], one.line)
            found.setdefault(key, replace(one, file=paths[one.file]))
    return sorted(found.values(), key=lambda finding: (not finding.counts, finding.severity != "required"))


def sentence(finding: ReviewFinding) -> str:
    """The message, with its hint."""
    return f"{finding.message}\nHint: {finding.hint}" if finding.hint else finding.message


def standing(review: Review) -> str:
    """One line on a review as a whole."""
    if review.out_of_scope:
        return f"Out of scope: {review.out_of_scope}."
    return f"{repository_path(review, review.descriptor)}: {review.recommendation} ({review.reason})"
