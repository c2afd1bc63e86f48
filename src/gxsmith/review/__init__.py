"""Review workflow submissions against IWC's checklist, with a file and line for every claim."""

from gxsmith.review.record import Evidence, Item, Outcome, Part, Review, ReviewFinding, Waived
from gxsmith.review.reviewer import review_submissions

__all__ = ["Evidence", "Item", "Outcome", "Part", "Review", "ReviewFinding", "Waived", "review_submissions"]
