"""The open-requirements ledger. Entries are added or closed, never deleted, and all else keeps its bytes."""

from pathlib import Path
from typing import Any

from gxsmith.document import Document, Place, load, parse
from gxsmith.document.paths import confined
from gxsmith.errors import GxsmithError

__all__ = ["DRAFT_RESOLVE", "RequirementsLedger"]

DRAFT_RESOLVE = "gxsmith-draft-resolve"
"""The name under which ``draft resolve`` raises and closes entries."""


class RequirementsLedger:
    """A ledger to read and extend. An entry is the mapping that the file has, whatever its keys."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._copy = document.edit()
        data = self._copy.data
        if not isinstance(data, dict | None) or not isinstance((data or {}).get("entries"), list | None):
            hint = "it is a mapping with a list of `entries`"
            raise GxsmithError("this is not an open-requirements ledger", document.locate(("entries",)), hint)
        self._copy.data = data = data or {}
        self._entries: list[Any] = data.get("entries") or []
        self._by_id = {str(entry.get("id")): entry for entry, _ in self.entries}

    @classmethod
    def load(cls, path: Path) -> "RequirementsLedger":
        """The ledger at a path, or an empty one when there is no such file."""
        return cls(load(confined(path)) if path.exists() else parse("entries: []\n", str(path)))

    def __contains__(self, entry_id: str) -> bool:
        return entry_id in self._by_id

    @property
    def entries(self) -> list[tuple[dict[str, Any], Place]]:
        """Each entry, and where it stands."""
        place = Place(self.document, ("entries",))
        return [(entry, place / index) for index, entry in enumerate(self._entries) if isinstance(entry, dict)]

    def record(self, entry_id: str, raised_by: str, *, reopen: bool = False, **fields: Any) -> None:
        """Add an open entry. One that is there already is opened again if it is blocking, or with ``reopen``."""
        entry = self._by_id.get(entry_id)
        is_owed = fields.get("blocking") or reopen
        if entry is None:
            entry = self._by_id[entry_id] = {"id": entry_id, "status": "open", "raised_by": raised_by}
            entry |= {key: value for key, value in fields.items() if value is not None}
            self._entries.append(entry)
            self._copy.data["entries"] = self._entries
        elif entry.get("status") == "resolved" and is_owed:
            entry["status"] = "open"
            entry.pop("resolved_by", None)
        if entry.get("status") == "open" and entry.get("raised_by") == raised_by and is_owed:
            entry |= {
                key: fields[key] for key in ("kind", "unmet", "missing", "blocking") if fields.get(key) is not None
            }

    def drop(self, entry_id: str, units: str, because: str) -> None:
        """Record that an open gap is left out by choice. It stays open, as all that was dropped does."""
        entry = self._by_id.get(entry_id)
        if entry is not None and entry.get("status") == "open":
            entry |= {"kind": "dropped", "blocking": False, "units": units, "because": because}

    def resolve(self, entry_id: str, resolved_by: str, note: str) -> bool:
        """Close an open entry. Returns whether there was one."""
        entry = self._by_id.get(entry_id)
        if entry is None or entry.get("status", "open") != "open":
            return False
        earlier = entry.get("note")
        note = note if not earlier or note in str(earlier) else f"{earlier} {note}"
        entry |= {"status": "resolved", "resolved_by": resolved_by, "note": note}
        return True

    def text(self) -> str:
        """The file's text, with what was recorded and resolved."""
        self._copy.data.setdefault("entries", self._entries)
        return self._copy.text()
