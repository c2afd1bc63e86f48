"""Review workflow submissions against IWC's checklist, with a file and line for every claim."""

from gxsmith.review.record import Cause, Evidence, Item, Part, Review, ReviewFinding, StageResult, Waived, by_cause
from gxsmith.review.reviewer import review_submissions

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
