"""Review workflow submissions against IWC's checklist, with a file and line for every claim."""

from gxsmith.review.record import Evidence, Finding, Item, Outcome, Part, Review, Waived
from gxsmith.review.reviewer import review_submissions

__all__ = ["Evidence", "Finding", "Item", "Outcome", "Part", "Review", "Waived", "review_submissions"]
