"""``galaxy-workflow-validation-result.json``, as gxsmith writes it and as other producers do."""

from typing import Any

from msgspec import Struct

from gxsmith.document import Document
from gxsmith.errors import GxsmithError, Location

__all__ = ["Reported", "Risk", "ValidationResult", "read_validation_result"]


class Reported(Struct, frozen=True):
    """One diagnostic. ``path`` is a dotted route; other producers give no check, file, line or hint."""

    severity: str
    message: str
    path: str | None = None
    routes_to: str | None = None
    """The Foundry stage that would mend it."""
    check: str | None = None
    file: str | None = None
    line: int | None = None
    hint: str | None = None


class Risk(Struct, frozen=True):
    """Something that was not checked, and what would settle it."""

    risk: str
    settled_by: str


class ValidationResult(Struct, frozen=True):
    """The verdict on one file."""

    command: str
    workflow_path: str
    status: str
    """``pass``, ``fail`` or ``not-run``. Another producer's word is kept as it is."""
    diagnostics: list[Reported] = []
    """In the file's order, so that ``("diagnostics", n)`` locates one."""
    residual_runtime_risks: list[Risk] = []
    not_run_reason: str | None = None
    version: int = 1


def read_validation_result(document: Document) -> ValidationResult:
    """Any producer's result. Only ``status`` has to be there."""
    raw = document.data
    if not isinstance(raw, dict) or not isinstance(raw.get("status"), str):
        hint = "make one with gxsmith validate --format json"
        raise GxsmithError('this is not a validation result: it has no "status"', Location(document.name), hint)
    risks = [
        Risk(_text(item, "risk") or "", _text(item, "settled_by", "proof", "evidence_that_would_settle_it") or "")
        for item in _entries(raw, "residual_runtime_risks", "risk")
    ]
    diagnostics = [_reported(item, raw["status"]) for item in _entries(raw, "diagnostics", "message")]
    command, path = _text(raw, "command") or "", _text(raw, "workflow_path", "workflow") or ""
    return ValidationResult(command, path, raw["status"], diagnostics, risks, _text(raw, "not_run_reason"))


def _entries(raw: dict[str, Any], key: str, main: str) -> list[dict[str, Any]]:
    """A list of mappings, in which a bare text stands for the field ``main``."""
    listed = raw.get(key) or []
    items = listed if type(listed) is list else [listed]
    return [item if isinstance(item, dict) else {main: item} for item in items]


def _text(raw: dict[str, Any], *keys: str) -> str | None:
    value = next((raw[key] for key in keys if raw.get(key) not in (None, "", [])), None)
    if value is None:
        return None
    return ".".join(map(str, value)) if isinstance(value, list) else str(value)


def _reported(raw: dict[str, Any], status: str) -> Reported:
    step = _text(raw, "step")
    path = _text(raw, "path") or ".".join(filter(None, (step and f"steps.{step}", _text(raw, "field"))))
    return Reported(
        (_text(raw, "severity") or ("error" if status == "fail" else "warning")).lower(),
        _text(raw, "message") or "",
        path or None,
        _text(raw, "routes_to"),
        _text(raw, "check"),
        _text(raw, "file"),
        raw["line"] if type(raw.get("line")) is int else None,
        _text(raw, "hint"),
    )
