"""Turn a Foundry feedback ledger into a run review and issue drafts, and post the drafts that were confirmed."""

from gxsmith.feedback.drafting.drafts import Draft
from gxsmith.feedback.posting.post import Post, post_feedback
from gxsmith.feedback.records import FeedbackReport
from gxsmith.feedback.report import report_feedback
from gxsmith.feedback.triage import Triaged

__all__ = ["Draft", "FeedbackReport", "Post", "Triaged", "post_feedback", "report_feedback"]
