"""``.gxsmith.yml``: the checks that a submission sets aside, each with its reason."""

from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from gxsmith.document import load
from gxsmith.errors import GxsmithError, Location, Mistakes, quoted, suggest

__all__ = ["SETTINGS", "Waiver", "load_waivers"]

SETTINGS = ".gxsmith.yml"

_KEYS = ("check", "reason", "matching")


class Waiver(Struct, frozen=True):
    """With ``matching``, only the findings whose message holds that text are waived."""

    check: str
    reason: str
    matching: str | None
    at: Location

    def covers(self, check: str, message: str) -> bool:
        """Whether a finding is waived."""
        return check == self.check and (self.matching or "") in message


def load_waivers(path: Path, checks: Collection[str]) -> list[Waiver]:
    """Read the file. ``checks`` are the ids that may be waived. Any mistake in it leaves nothing waived."""
    document = load(path)
    data = document.data or {}
    if not isinstance(data, dict) or set(data) - {"waive"} or not isinstance(data.get("waive") or [], list):
        raise GxsmithError('the file must hold one list, "waive"', document.locate(("waive",)))
    waivers, errors = [], []
    for index, entry in enumerate(data.get("waive") or []):
        at = document.locate(("waive", index))
        try:
            waivers.append(_waiver(entry, at, checks))
        except GxsmithError as error:
            errors.append(error)
    if errors:
        raise Mistakes(errors)
    return waivers


def _waiver(entry: object, at: Location, checks: Collection[str]) -> Waiver:
    if not isinstance(entry, dict):
        raise GxsmithError('a waiver must be a mapping with "check" and "reason"', at)
    for key in entry:
        if key not in _KEYS:
            raise GxsmithError(f"a waiver has no key {quoted(key)}", at, suggest(str(key), _KEYS))
    check, reason, matching = (str(entry.get(key) or "").strip() for key in _KEYS)
    if check not in checks:
        raise GxsmithError(f"{quoted(check)} is not a check that can be waived", at, suggest(check, checks))
    if not reason:
        raise GxsmithError(f"the waiver of {quoted(check)} gives no reason", at, 'add "reason"')
    return Waiver(check, reason, matching or None, at)
