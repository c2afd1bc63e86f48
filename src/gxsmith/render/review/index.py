"""The index of several reviews, worst first."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from gxsmith.document.markdown import cell, escape
from gxsmith.review.record import Review

__all__ = ["IndexRow", "ReviewIndex", "index_markdown", "index_of"]

_WORST_FIRST = ("request changes", "needs discussion", "approve")
_MOST_CHECKS = 10


class IndexRow(Struct, frozen=True):
    """One review, and the address of its page if it has one."""

    review: Review
    link: str | None
    required: int
    optional: int
    unverified: int
    checks: list[str]
    """The checks that ask it for a fix."""


class ReviewIndex(Struct, frozen=True):
    """``common`` has the checks that ask the most workflows for a fix, each with the number of those workflows."""

    entries: list[IndexRow]
    totals: list[tuple[str, int]]
    common: list[tuple[str, int]]
    requirements: dict[str, str]
    """What each check asks for, in a sentence."""


def index_of(reviews: Sequence[Review], links: Sequence[str] = ()) -> ReviewIndex:
    """Order by recommendation, then by failed validation or tests, required fixes, unverified items and advice."""
    entries, checks = [], Counter[str]()
    for number, review in enumerate(reviews):
        required = review.required_fixes
        counts = len(required), len(review.improvements), len(review.unverified)
        asking = sorted({finding.check for finding in required})
        entries.append(IndexRow(review, links[number] if links else None, *counts, asking))
        checks.update(asking)
    totals = Counter[str](review.recommendation for review in reviews)
    return ReviewIndex(
        sorted(entries, key=_rank),
        [(words, totals[words]) for words in _WORST_FIRST if totals[words]],
        [(check, count) for check, count in checks.most_common(_MOST_CHECKS) if count > 1],
        {finding.check: finding.cause for review in reviews for finding in review.required_fixes},
    )


def _rank(entry: IndexRow) -> tuple[int, ...]:
    review = entry.review
    failures = (review.validation.status, review.tests.status).count("fail")
    return _WORST_FIRST.index(review.recommendation), -failures, -entry.required, -entry.unverified, -entry.optional


def index_markdown(index: ReviewIndex) -> str:
    """A table of the reviews, and one of the fixes that several need."""
    lines = [
        f"# Reviews of {len(index.entries)} workflows\n",
        f"{', '.join(f'{count} {words}' for words, count in index.totals)}. The worst come first.\n",
        "| Workflow | File | Recommendation | Validation | Tests | Required | Optional | Unverified |",
        "|---|---|---|---|---|--:|--:|--:|",
        *map(_row, index.entries),
    ]
    if index.common:
        lines += ["\n## Fixes that several workflows need\n", "| Check | Workflows |", "|---|--:|"]
        lines += [f"| {cell(check)} | {count} |" for check, count in index.common]
    return "\n".join(lines) + "\n"


def _row(entry: IndexRow) -> str:
    review = entry.review
    name = escape(review.name) or "(no name)"
    cells = (
        f"[{name}]({entry.link})" if entry.link else name,
        cell(review.descriptor),
        review.recommendation,
        *(escape(outcome.status) for outcome in (review.validation, review.tests)),
        *(entry.required, entry.optional, entry.unverified),
    )
    return f"| {' | '.join(map(str, cells))} |"
