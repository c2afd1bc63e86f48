"""The entries of the open-requirements ledger that say why an edit was not made."""

from typing import Any

from msgspec import Struct

from gxsmith.audit.records import Verdicts, broken
from gxsmith.audit.run import RunFolder
from gxsmith.errors import Location
from gxsmith.foundry.files import names
from gxsmith.foundry.files.requirements import DRAFT_RESOLVE, RequirementsLedger
from gxsmith.patterns import lazy_regex

__all__ = ["WIRING_KINDS", "LedgerEntry", "ledger_faults", "read_ledger"]

WIRING_KINDS = frozenset(("rewire", "add-step", "insert-step", "add-output", "remove-step", "remove-input"))
"""The kinds of edit that need a source, or leave a consumer in need of one."""
_EDIT_NUMBER = lazy_regex(r"(?i)\b(?:edit|entry|change|row|cs|e)[ -]?#?0*(\d+)\b")  # "Edit 3", "CS-03"


class LedgerEntry(Struct, frozen=True):
    """One entry, with the keys that the file has."""

    fields: dict[str, Any]
    at: Location

    @property
    def text(self) -> str:
        """All that it says."""
        return " ".join(str(value) for value in self.fields.values())

    @property
    def numbers(self) -> set[int]:
        """The numbers of the edits that it speaks of."""
        said = " ".join(str(value) for key, value in self.fields.items() if key != "id")
        return {int(number) for number in _EDIT_NUMBER.findall(said) or _EDIT_NUMBER.findall(self.text)}

    @property
    def is_open(self) -> bool:
        """Whether it is still owed."""
        return bool(self.fields.get("status", "open") == "open")

    @property
    def blocks(self) -> bool:
        """Whether it is open and blocking."""
        return self.is_open and self.fields.get("blocking") is True


def read_ledger(run: RunFolder) -> list[LedgerEntry]:
    """The entries that tell of something unmet, such as a skipped edit.

    Mere records of a removal, and those of resolving a step, are left out.
    """
    ledger = RequirementsLedger.load(run.folder / names.REQUIREMENTS_LEDGER)
    return [
        LedgerEntry(entry, place.location)
        for entry, place in ledger.entries
        if (entry.get("kind") != "dropped" or entry.get("unmet")) and entry.get("raised_by") != DRAFT_RESOLVE
    ]


def ledger_faults(title: str, entry: LedgerEntry, is_uncomputable: bool) -> Verdicts:
    """An undone edit's entry is open and says what is missing. It blocks if the edit's source does not exist."""
    if not entry.is_open:
        yield broken(f"{title} was not done, and its entry is not open", entry.at)
    elif is_uncomputable and not entry.blocks:
        yield broken(f"{title} has no source to wire, and its entry is not blocking", entry.at)
    elif entry.blocks and not str(entry.fields.get("missing") or entry.fields.get("because") or "").strip():
        yield broken(f"the entry for {title} does not say what is missing", entry.at)
