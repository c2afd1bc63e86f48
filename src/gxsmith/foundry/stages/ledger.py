"""Enter what became of a change-set in the open-requirements ledger."""

import re
from contextlib import suppress

from gxsmith.document.digests import digest_of
from gxsmith.edit.anchors import find_step
from gxsmith.edit.blocked import Blocked
from gxsmith.edit.changeset.model import ChangeSetEntry
from gxsmith.edit.context import Outcome
from gxsmith.edit.engine.run import Edited
from gxsmith.errors import quoted
from gxsmith.foundry.files.requirements import RequirementsLedger
from gxsmith.workflow import Output, Step

__all__ = ["enter_outcomes", "entry_id"]

APPLY = "apply-galaxy-workflow-changeset"


def entry_id(*facts: str) -> str:
    """An id that is the same in every run, readable, and different for different facts."""
    text = " ".join(facts)
    words = re.findall(
        r"[a-z0-9]+", re.sub(r"\b(?:step|input|output|parameter|port|label) (?=[\"\[{])", "", text).lower()
    )
    return "-".join([*words[:10], digest_of(text, 6)])


def enter_outcomes(ledger: RequirementsLedger, outcomes: list[Outcome], edited: Edited | None = None) -> None:
    """Blocked edits open an entry, removals are recorded as dropped, and edits that were made close theirs.

    With ``edited``, the edits of a Markdown entry share its id, so that an answer closes what its question opened.
    """
    entries = dict(zip(edited.outcomes, edited.changeset.entries, strict=True)) if edited else {}
    blocked: dict[str, int] = {}
    for outcome in outcomes:
        if outcome.status == "blocked":
            name = _id_of(outcome, entries.get(outcome))
            blocked[name] = blocked.get(name, 0) + 1
            is_blocking = _leaves_structure_unfinished(outcome, edited)
            number = entries[outcome].number if outcome in entries else None
            name = name if blocked[name] == 1 else f"{name}-{blocked[name]}"
            _open(ledger, outcome, name, number or outcome.number, is_blocking)
    skipped = edited.changeset.skipped if edited else []
    for entry in skipped:
        ledger.drop(_markdown_id(entry), f"entry {entry.number} of the change-set", entry.problem)
    for outcome in outcomes:
        if outcome.edit is None or outcome.status == "blocked":
            continue
        note = f"Closed by {outcome.kind}: {outcome.summary}."
        own = {_id_of(outcome, None), _id_of(outcome, entries.get(outcome))} - blocked.keys()
        for name in [*outcome.edit.resolves, *sorted(own)]:
            if ledger.resolve(name, APPLY, note):
                outcome.notes.append(f"closed the ledger entry {name}")
            elif name in outcome.edit.resolves and name not in ledger:
                outcome.notes.append(f"the ledger has no entry {quoted(name)}")
        for part in outcome.removed:
            _drop(ledger, outcome, part)


def _id_of(outcome: Outcome, entry: ChangeSetEntry | None) -> str:
    """It depends on the edit's target and not on its value, so that a corrected edit closes the entry."""
    if entry and entry.number is not None:
        return _markdown_id(entry)
    return entry_id(outcome.kind, outcome.edit.target if outcome.edit else outcome.summary)


def _markdown_id(entry: ChangeSetEntry) -> str:
    return entry_id("entry", entry.text)


def _leaves_structure_unfinished(outcome: Outcome, edited: Edited | None) -> bool:
    """The Foundry calls a gap blocking if steps or connections must change before the draft computes what is wanted.

    A value, a label, an open question and an edit of a step that does not exist need a person, not a new topology.
    """
    if outcome.edit is None or not outcome.edit.is_structural:
        return False
    anchor = getattr(outcome.edit, "step", None) or getattr(outcome.edit, "input", None)
    if anchor is None or edited is None:
        return True
    for workflow in (edited.revision.after, edited.revision.before):
        with suppress(Blocked):
            find_step(workflow, anchor)
            return True
    return False


def _open(ledger: RequirementsLedger, outcome: Outcome, name: str, number: int, is_blocking: bool) -> None:
    anchor = getattr(outcome.edit, "step", None) or getattr(outcome.edit, "label", None)
    step = anchor[-1] if isinstance(anchor, list) and anchor else anchor
    reason = outcome.reason if outcome.reason.endswith("?") else f"{outcome.reason}."
    ledger.record(
        name,
        APPLY,
        reopen=True,
        kind="gap",
        blocking=is_blocking,
        step=step if isinstance(step, str) else None,
        unmet=f"Edit {number} ({outcome.kind}: {outcome.summary}) was not applied: {reason}",
        missing=outcome.missing or "an edit that fits the workflow",
    )


def _drop(ledger: RequirementsLedger, outcome: Outcome, part: Step | Output) -> None:
    assert outcome.edit is not None
    if part.place is None or (isinstance(part, Output) and not part.label and len(outcome.removed) > 1):
        return
    title = part.full_title if isinstance(part, Step) else f"output {quoted(part.name)} of {part.source.title}"
    step = part.short_name if isinstance(part, Step) else None
    because = outcome.edit.intent or f"The change-set asks for it ({outcome.kind}: {outcome.edit.target})."
    ledger.record(
        entry_id("dropped", title), APPLY, kind="dropped", blocking=False, step=step, units=title, because=because
    )
    # What a step still lacked is no longer owed once the step has gone.
    if not isinstance(part, Step) or part.workflow.parent is not None:
        return
    for entry, _ in ledger.entries:
        is_owed = entry.get("step") == step and entry.get("kind", "gap") == "gap" and entry.get("raised_by") != APPLY
        if is_owed and ledger.resolve(str(entry.get("id")), APPLY, f"The {title} was removed."):
            outcome.notes.append(f"closed the ledger entry {entry.get('id')}")
