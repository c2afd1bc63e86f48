"""Turn a Foundry feedback ledger into a run review and issue drafts, and post the drafts that were confirmed."""

from gxsmith.feedback.drafting.drafts import IssueDraft
from gxsmith.feedback.posting.post import Post, post_feedback
from gxsmith.feedback.records import FeedbackReport
from gxsmith.feedback.report import report_feedback
from gxsmith.feedback.triage import TriagedCluster

__all__ = ["FeedbackReport", "IssueDraft", "Post", "TriagedCluster", "post_feedback", "report_feedback"]
