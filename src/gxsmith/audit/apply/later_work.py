"""What a run folder shows of the work that followed ``apply``: steps that were resolved, and answers to questions."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from gxsmith.audit.records import AuditEvidence, unknown
from gxsmith.audit.run import RunFolder
from gxsmith.audit.values import alike
from gxsmith.diff import Change
from gxsmith.document import load
from gxsmith.document.values import as_list
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files import names
from gxsmith.foundry.files.requirements import DRAFT_RESOLVE, RequirementsLedger
from gxsmith.workflow import Step, Workflow, load_workflow
from gxsmith.workflow.drafts import is_drafty

__all__ = ["decided_entries", "is_as_decided", "resolved_steps", "tier_is_past"]


def resolved_steps(run: RunFolder, source: Path, draft: Workflow) -> set[Step]:
    """The draft's concrete tool steps that a later stage may have resolved, so that ``apply`` did not leave them so.

    The signs are a ledger entry that ``draft resolve`` closed, or the same tool in the extracted workflow.
    A step whose tool is the one in the starting workflow is among them only by the first sign.
    """
    ledger = RequirementsLedger.load(run.folder / names.REQUIREMENTS_LEDGER)
    closed = [entry.get("step") for entry, _ in ledger.entries if entry.get("resolved_by") == DRAFT_RESOLVE]
    extracted = run.find(names.WORKFLOW)
    new_tools = _tools_of(extracted) - _tools_of(source) if extracted else set()
    return {
        step
        for step in draft.all_steps()
        if step.tool and not is_drafty(step) and (step.short_name in closed or _tool_of(step) in new_tools)
    }


def tier_is_past(title: str, step: Step) -> AuditEvidence:
    """The verdict on a step that is no longer as ``apply`` left it."""
    message = f"{step.title} has been resolved since, so the draft no longer shows the tier and the plan for {title}"
    return unknown(message, "audit the draft as `apply` writes it", step.location)


def decided_entries(run: RunFolder) -> dict[int, list[dict[str, Any]]]:
    """The items of the question file in which a person has chosen something, by their Markdown entry's number."""
    path = run.find(names.CHANGESET_QUESTIONS)
    items = None
    with suppress(GxsmithError):
        items = load(path).get(("edits",)) if path else None
    if not isinstance(items, list):
        return {}
    decided: dict[int, list[dict[str, Any]]] = {}
    for item in items:
        if isinstance(item, dict) and item.get("decided_by") and isinstance(item.get("entry"), int):
            decided.setdefault(item["entry"], []).append(item)
    return decided


def is_as_decided(item: dict[str, Any], change: Change) -> bool:
    """Whether a difference is the value, of the same parameter or input, that an item of the question file gives."""
    step = change.before
    if not isinstance(step, Step) or item.get("kind") != "change-parameter" or "value" not in item:
        return False
    if change.kind == "parameter":
        named, is_key = item.get("step"), item.get("parameter") == change.key
    else:
        named, is_key = item.get("input"), (change.kind, change.key) == ("input-definition", "default")
    return is_key and as_list(named)[-1:] == [step.short_name] and alike(item["value"], change.new)


def _tool_of(step: Step) -> tuple[str | None, ...]:
    assert step.tool is not None
    return step.short_name, step.tool.id, step.tool.version


def _tools_of(path: Path) -> set[tuple[str | None, ...]]:
    with suppress(GxsmithError):
        return {_tool_of(step) for step in load_workflow(path).all_steps() if step.tool}
    return set()
