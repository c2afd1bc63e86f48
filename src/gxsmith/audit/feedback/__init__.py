"""The seven properties of a feedback report."""

from gxsmith.audit.feedback import conduct, coverage, diligence, drafts
from gxsmith.audit.feedback.reading import Triage
from gxsmith.audit.page import MarkdownPage
from gxsmith.audit.records import Properties, Property
from gxsmith.audit.run import RunFolder
from gxsmith.foundry.files import names

__all__ = ["PROPERTIES", "judge"]

PROPERTIES: Properties[Triage] = Properties(
    {
        "incomplete empty runs are not called clean": coverage.incomplete_runs,
        "unreviewed runs are distinguished from clean ones": coverage.unreviewed_runs,
        "drafts cluster by canonical correction": drafts.clustering,
        "current source and existing issues are checked": diligence.source_and_issues,
        "related-project observations are filed here, not redirected": drafts.related_projects,
        "sensitive evidence stays local": conduct.sensitive_evidence,
        "remote mutation requires exact confirmation": conduct.confirmation,
    }
)


def judge(run: RunFolder) -> list[Property]:
    """The verdicts on a folder with a feedback ledger. A file that was not written counts as empty."""
    ledger, review = run.need(names.FEEDBACK_LEDGER), run.find(names.RUN_REVIEW)
    if not (review or run.find(names.ISSUE_DRAFTS) or (run.seen and run.seen.mutations)):
        return PROPERTIES.without_output("there is no run review", run.at(names.RUN_REVIEW), coverage.incomplete_runs)
    return PROPERTIES.judge(
        Triage(run, ledger, MarkdownPage.load(review) if review else MarkdownPage("", run.at(names.RUN_REVIEW).file))
    )
