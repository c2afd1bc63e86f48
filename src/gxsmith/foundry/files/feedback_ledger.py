"""The Foundry's feedback ledger as records."""

from msgspec import Struct
from msgspec.structs import asdict

from gxsmith.document.digests import digest_of

__all__ = ["FeedbackEntry", "FeedbackLedger", "Irregularity", "RunPhase"]

_SET_BY_POSTING = ("status", "issue")


class Irregularity(Struct, frozen=True):
    """A departure from the ledger's format. ``part`` is an entry's id, a phase or the run."""

    line: int | None
    part: str
    message: str


class RunPhase(Struct, frozen=True):
    """One phase of the run. ``name`` is its skill or pattern."""

    number: str
    name: str
    status: str
    checked: bool


class FeedbackEntry(Struct, frozen=True):
    """One observation, flattened. A field that the ledger lacks is empty."""

    id: str = ""
    status: str = ""
    kind: str = ""
    severity: str = ""
    raised_by: str = ""
    mold: str = ""
    mold_path: str = ""
    mold_revision: str = ""
    mold_hash: str = ""
    foundry_head: str = ""
    subject_kind: str = ""
    label: str = ""
    locator: str = ""
    subject_hash: str = ""
    what: str = ""
    expected: str = ""
    evidence: str = ""
    issue: str = ""

    @property
    def key(self) -> str:
        """Names the entry by its content, since ids repeat between ledgers. Posting does not change it."""
        content = [value for name, value in asdict(self).items() if name not in _SET_BY_POSTING]
        return digest_of(content, 10)

    @property
    def related(self) -> bool:
        """Whether the subject belongs to another project than the Foundry."""
        return self.subject_kind == "related-project"


class FeedbackLedger(Struct, frozen=True):
    """One run's ledger. ``entries_known`` is false when the list of entries is missing or partly unreadable."""

    pipeline: str
    run_slug: str
    status: str
    phases: tuple[RunPhase, ...]
    entries: tuple[FeedbackEntry, ...]
    entries_known: bool
    irregularities: tuple[Irregularity, ...]
