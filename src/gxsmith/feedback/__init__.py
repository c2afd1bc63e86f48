"""Turn a Foundry feedback ledger into a run review and issue drafts, and post the drafts that were confirmed."""

from typing import TYPE_CHECKING

import gxsmith

if TYPE_CHECKING:
    from gxsmith.feedback.drafting.drafts import IssueDraft
    from gxsmith.feedback.posting.post import Post, post_feedback
    from gxsmith.feedback.records import FeedbackReport
    from gxsmith.feedback.report import report_feedback
    from gxsmith.feedback.triage import TriagedCluster

__all__ = ["FeedbackReport", "IssueDraft", "Post", "TriagedCluster", "post_feedback", "report_feedback"]


def __getattr__(name: str) -> object:
    """Import a name when it is first used. The audit and each command need only a part of this package."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(gxsmith, name)
