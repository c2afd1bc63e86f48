"""The answers file: what a person or an agent says about items that gxsmith left unverified."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from gxsmith.document import Place, load
from gxsmith.errors import GxsmithError, Location, Mistakes, quoted, suggest
from gxsmith.review.policy import POLICY, Severity
from gxsmith.review.record import Status

__all__ = ["Answer", "Answers", "load_answers"]

_STATUSES = ("pass", "needs attention", "not applicable")
_START = "start from the form that `gxsmith review --format answers` prints"


class Answer(Struct, frozen=True):
    """One judgement. ``sha256`` has the digest of each file that it was made on."""

    workflow: str
    sha256: dict[str, str]
    by: str
    item: int
    status: Status
    reason: str
    severity: Severity
    at: Location


class Answers(Struct, frozen=True):
    """The whole file."""

    name: str
    answers: list[Answer]

    def about(self, descriptor: Path) -> list[Answer]:
        """The answers whose ``workflow`` is the end of this path."""
        path = descriptor.resolve().parent / descriptor.name
        return [one for one in self.answers if f"/{path.as_posix()}".endswith(f"/{one.workflow}")]


def load_answers(path: Path) -> Answers:
    """Read the file. An entry with neither a status nor a reason is not yet answered, and is passed over."""
    reader, top = _Reader(), Place(load(path))
    reader.mapping(top, ("answers",))
    answers = [answer for sheet in reader.entries(top, "answers") for answer in reader.sheet(sheet)]
    if reader.errors:
        raise Mistakes(reader.errors)
    return Answers(str(path), answers)


class _Reader:
    def __init__(self) -> None:
        self.errors: list[GxsmithError] = []

    def sheet(self, place: Place) -> list[Answer]:
        sheet = self.mapping(place, ("workflow", "sha256", "by", "items"))
        if not sheet:
            return []
        keys = ("item", "status", "reason", "severity")
        entries = [(at, self.mapping(at, keys)) for at in self.entries(place, "items")]
        if not (answered := [(at, entry) for at, entry in entries if entry.get("status") or entry.get("reason")]):
            return []
        workflow = Path(self._text(sheet, "workflow", place, "the workflow's file").replace("\\", "/")).as_posix()
        by = self._text(sheet, "by", place, "who answers")
        digests = sheet.get("sha256")
        if not isinstance(digests, dict) or not digests:
            self._fault('"sha256" must give the digest of each file that was judged', place / "sha256", _START)
            digests = {}
        known = {str(name): str(digest).lower() for name, digest in digests.items()}
        return [Answer(workflow, known, by, *self._judgement(entry, at), at.location) for at, entry in answered]

    def _judgement(self, entry: dict[str, Any], at: Place) -> tuple[Any, Any, str, Any]:
        item, status, severity = entry.get("item"), entry.get("status"), entry.get("severity") or "optional"
        if type(item) is not int or item not in POLICY.items:
            self._fault(f"{quoted(item)} is not the number of a checklist item", at / "item", _START)
        if status not in _STATUSES:
            self._fault(f"{quoted(status)} is no status", at / "status", f"write one of: {', '.join(_STATUSES)}")
        if severity not in ("required", "optional"):
            self._fault(f"{quoted(severity)} is no severity", at / "severity", "write required or optional")
        return item, status, self._text(entry, "reason", at, "what was examined, and what it showed"), severity

    def mapping(self, place: Place, keys: tuple[str, ...]) -> dict[str, Any]:
        data = place.value
        if not isinstance(data, dict) or not data:
            self._fault(f"this must be a mapping with {', '.join(map(quoted, keys))}", place, _START)
            return {}
        for key in data:
            if key not in keys:
                self._fault(f"there is no key {quoted(key)} here", place / key, suggest(str(key), keys))
        return data

    def entries(self, place: Place, key: str) -> list[Place]:
        entries = place.document.get((*place.route, key))
        if isinstance(entries, list):
            return [place.join(key, index) for index in range(len(entries))]
        self._fault(f"{quoted(key)} must be a list", place / key, _START)
        return []

    def _text(self, data: dict[str, Any], key: str, place: Place, what: str) -> str:
        if isinstance(text := data.get(key), str) and text.strip():
            return " ".join(text.split()) if key != "workflow" else text
        self._fault(f"{quoted(key)} must be a text that names {what}", place / key, None)
        return ""

    def _fault(self, message: str, place: Place, hint: str | None) -> None:
        self.errors.append(GxsmithError(message, place.location, hint))
