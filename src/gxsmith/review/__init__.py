"""Review workflow submissions against IWC's checklist, with a file and line for every claim."""

from typing import TYPE_CHECKING

from gxsmith import _imported_on_use
from gxsmith.review.record import Cause, Evidence, Item, Part, Review, ReviewFinding, StageResult, Waived, by_cause

if TYPE_CHECKING:
    from gxsmith.review.reviewer import review_submissions
else:
    __getattr__ = _imported_on_use("gxsmith.review.reviewer", ["review_submissions"])

__all__ = [
    "Cause",
    "Evidence",
    "Item",
    "Part",
    "Review",
    "ReviewFinding",
    "StageResult",
    "Waived",
    "by_cause",
    "review_submissions",
]
