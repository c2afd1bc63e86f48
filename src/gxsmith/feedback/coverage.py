"""Work out which phases of a run were checked for feedback."""

from typing import Literal

from msgspec import Struct

from gxsmith.foundry.files.feedback_ledger import FeedbackLedger, RunPhase

__all__ = ["Coverage", "coverage_of"]

Verdict = Literal["clean", "complete", "complete but unreviewed", "incomplete"]


class Coverage(Struct, frozen=True):
    """A run is clean only if it is complete, has no entries, and checked every phase for feedback."""

    verdict: Verdict
    unchecked: tuple[RunPhase, ...]
    pending: tuple[RunPhase, ...]
    running: tuple[RunPhase, ...]
    failed: tuple[RunPhase, ...]


def coverage_of(ledger: FeedbackLedger) -> Coverage:
    """The coverage of one run."""
    pending, running, failed = (
        tuple(phase for phase in ledger.phases if phase.status == status) for status in ("pending", "running", "failed")
    )
    unchecked = tuple(phase for phase in ledger.phases if not phase.checked and phase.status != "pending")
    verdict: Verdict = "complete" if ledger.entries else "clean"
    is_done = all(phase.status == "done" for phase in ledger.phases)
    if ledger.status != "complete" or not is_done or not ledger.entries_known:
        verdict = "incomplete"
    elif unchecked or not ledger.phases:
        verdict = "complete but unreviewed"
    return Coverage(verdict, unchecked, pending, running, failed)
