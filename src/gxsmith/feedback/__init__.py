"""Turn a Foundry feedback ledger into a run review and issue drafts, and post the drafts that were confirmed."""

from typing import TYPE_CHECKING

from gxsmith import _imported_on_use

if TYPE_CHECKING:
    from gxsmith.feedback.drafting.drafts import IssueDraft
    from gxsmith.feedback.posting.post import Post, post_feedback
    from gxsmith.feedback.records import FeedbackReport
    from gxsmith.feedback.report import report_feedback
    from gxsmith.feedback.triage import TriagedCluster
else:
    __getattr__ = _imported_on_use(
        "gxsmith", ["FeedbackReport", "IssueDraft", "Post", "TriagedCluster", "post_feedback", "report_feedback"]
    )

__all__ = ["FeedbackReport", "IssueDraft", "Post", "TriagedCluster", "post_feedback", "report_feedback"]
