"""The result of triaging some ledgers."""

from pathlib import Path

from msgspec import Struct

from gxsmith.feedback.coverage import Coverage
from gxsmith.feedback.drafting.drafts import IssueDraft
from gxsmith.feedback.screening import Observation
from gxsmith.feedback.triage import TriagedCluster
from gxsmith.foundry.files.feedback_ledger import FeedbackLedger

__all__ = ["FeedbackReport", "FeedbackRun"]


class FeedbackRun(Struct, frozen=True):
    """A redacted ledger and its coverage."""

    ledger: FeedbackLedger
    coverage: Coverage


class FeedbackReport(Struct, frozen=True):
    """All that the two files say, and their paths if they were written.

    The drafts are screened. An observation's ``written`` and ``withheld`` are not, and must stay on this machine.
    """

    runs: tuple[FeedbackRun, ...]
    clusters: tuple[TriagedCluster, ...]
    untriaged: tuple[Observation, ...]
    """The entries that are not open."""
    drafts: tuple[IssueDraft, ...]
    main_source: str
    issue_source: str
    files: tuple[Path, ...] = ()
