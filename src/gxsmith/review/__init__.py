"""Review workflow submissions against IWC's checklist, with a file and line for every claim."""

from gxsmith.review.record import Evidence, Item, Part, Review, ReviewFinding, StageResult, Waived
from gxsmith.review.reviewer import review_submissions

__all__ = ["Evidence", "Item", "Part", "Review", "ReviewFinding", "StageResult", "Waived", "review_submissions"]
