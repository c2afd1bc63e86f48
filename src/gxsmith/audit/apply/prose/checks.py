"""The checks of a draft whose change-set is Markdown."""

import re

from gxsmith.audit.apply.keys import unknown_keys
from gxsmith.audit.apply.later_work import tier_is_past
from gxsmith.audit.apply.layout import moved_bytes
from gxsmith.audit.apply.ledger import WIRING_KINDS, ledger_faults
from gxsmith.audit.apply.prose.attribution import Attribution, Rank
from gxsmith.audit.apply.prose.entries import entry_faults, unread_remarks
from gxsmith.audit.apply.prose.plans import unasked_in_steps
from gxsmith.audit.apply.tiers import planned_step
from gxsmith.audit.apply.whole import (
    TOOL_KINDS,
    contract,
    displaced_steps,
    hidden_outputs,
    may_be_from_conversion,
    new_drafty_steps,
    place_of,
    stale_directives,
)
from gxsmith.audit.claims import wording
from gxsmith.audit.records import Verdicts, broken, holds, unknown
from gxsmith.audit.values import leaf_of
from gxsmith.diff import Change
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Output, Step
from gxsmith.workflow.drafts import is_drafty
from gxsmith.workflow.state import ABSENT

__all__ = ["CHECKS"]

_NAME_OF_DATA = lazy_regex(r"\b(?:from|against|using|with) (?:(?:an?|the) )?(?!(?:an?|the|its|their) )([\w-]+) $")
"""Matches "from Illumina " before "reads"."""
_NOT_YET_SET = lazy_regex(
    r"(?i)\b(?:unset|absent|not (?:yet |currently )?(?:set|present|in the)|new key|missing|add(?:s|ing)? the key)\b"
)


def byte_stability(attribution: Attribution) -> Verdicts:
    """What no entry names has the same meaning, the same text and the same order."""
    named = {
        claim.change.before
        for claim in attribution.claims
        if claim.rank is Rank.CONFIRMED or claim.rank is Rank.CONTRADICTED
    }
    for change in attribution.deciding:
        if change.before is None or change.before not in named:
            yield from _unasked(attribution, change)
    at = attribution.draft.location
    if attribution.input.format == "ga":
        yield unknown("the input is a .ga file, so only meanings were compared", "add the starting workflow", at)
        return
    parts = [part for view in attribution.input.walk() for part in view.labelled_parts()]
    in_anchors = {name for entry in attribution.entries for name in attribution.names.found_in(entry.anchor)}
    anchored = {part for part in parts if attribution.names.of(part) & in_anchors}
    yield from moved_bytes(attribution.comparison, anchored)
    yield holds("every part that no entry names has the same text, in the same order", at)


def realisation(attribution: Attribution) -> Verdicts:
    """Each entry is in the draft, whole and at its tier, or in the ledger."""
    comparison = attribution.comparison
    for entry in attribution.entries:
        yield from entry_faults(attribution, entry)
    yield from unread_remarks(attribution)
    for change, claim in attribution.deciding.items():
        if claim and claim.allows and change.kind in ("add-step", "tool") and isinstance(change.after, Step):
            old, new = (getattr(step, "tool", None) for step in (change.before, change.after))
            is_upgrade = old and new and old.lineage == new.lineage and not is_drafty(change.after)
            if change.after in attribution.resolved and not is_upgrade:
                yield tier_is_past(claim.entry.title, change.after)
            elif new and not is_upgrade:
                yield from planned_step(claim.entry.title, change.after)
    unset = [each for each in attribution.entries if _NOT_YET_SET.search(each.request.masked)]
    keys = {
        change.key
        for change in comparison.changes
        if any(each.request.has(change.key) or leaf_of(change.key) in each.request.plain for each in unset)
    }
    yield from unknown_keys(comparison, keys)
    yield from stale_directives(comparison)
    yield from hidden_outputs(comparison)
    yield holds(
        f"entries: {len(attribution.entries)}; the draft has what each asks for, in its own words", attribution.at
    )


def no_extras(attribution: Attribution) -> Verdicts:
    """Every difference in meaning stands in an entry, or follows from one that does."""
    for change in attribution.deciding:
        yield from _unasked(attribution, change)
    yield from unasked_in_steps(attribution)
    if not any(re.search(r"(?i)position|canvas|layout", each.request.masked) for each in attribution.entries):
        yield from displaced_steps(attribution.comparison)
    count = len(attribution.comparison.changes)
    yield holds(
        f"differences from the input: {count}; each stands in an entry, or follows from one", attribution.draft.location
    )


def ledger(attribution: Attribution) -> Verdicts:
    """What could not be done is an open entry, and no wire stands in for it."""
    for change in attribution.deciding:
        is_wired = isinstance(change.after, Output) or (isinstance(change.after, Step) and any(change.after.sources()))
        is_wire = change.kind in ("rewire", "output-source") and change.new is not ABSENT
        if is_wire or (change.before is None and is_wired):
            yield from _unasked(attribution, change)
    yield from _unsupplied_data(attribution)
    undone = [entry for entry in attribution.entries if not attribution.allowed_by(entry)]
    for entry in undone:
        found = attribution.ledger_entry(entry)
        if found is None:
            continue
        for fault in ledger_faults(entry.title, found, is_uncomputable=False):
            if entry.standing == "in force":
                yield fault
            else:
                yield unknown(f"{fault.message}: {entry.quotation}", "read whether the edit is in force", fault.at)
        is_moot = entry.kind.startswith("remove-") and not attribution.names.found_in(entry.anchor)
        if entry.kind in WIRING_KINDS and not is_moot and found.is_open and not found.blocks:
            message = f"{entry.title} is in the ledger, and does not block: {entry.quotation}"
            yield unknown(message, "read whether a source is lacking", found.at)
    yield holds(
        "each new wire stands in an entry, and each ledger entry for an undone edit is open", attribution.draft.location
    )


def _unsupplied_data(attribution: Attribution) -> Verdicts:
    """A new step whose entry asks for data that no label of the draft suggests, and of which the ledger is silent."""
    labels = " ".join(attribution.names.known).lower()
    for entry in attribution.entries:
        if entry.kind != "add-step" or not attribution.allowed_by(entry) or attribution.ledger_entry(entry):
            continue
        text = entry.intent.narration.masked
        for noun in wording("data_noun").finditer(text):
            name = _NAME_OF_DATA.search(text[: noun.start()])
            if name and name[1].lower() not in labels:
                message = f"{entry.title} needs {quoted(f'{name[1]} {noun[0]}')}, which no input or step may supply"
                yield unknown(f"{message}: {entry.quotation}", "read whether the ledger needs an entry", entry.at)


def concreteness(attribution: Attribution) -> Verdicts:
    """Without a tool edit, no step becomes drafty."""
    if tool_edits := [entry for entry in attribution.entries if TOOL_KINDS.intersection(entry.kinds)]:
        yield holds("the change-set has a tool edit, so drafty steps are allowed", tool_edits[0].at)
        return
    for step in new_drafty_steps(attribution.comparison):
        claims = [
            claim
            for claim in attribution.claims
            if claim.change.after is step and claim.change.kind in ("tool", "add-step") and claim.allows
        ]
        if claims:
            yield unknown(
                f"{step.full_title} is drafty: {claims[0].entry.quotation}",
                "read whether that is a tool edit",
                step.location,
            )
        else:
            yield broken(f"{step.full_title} is drafty, and the change-set has no tool edit", step.location)
    yield holds("the change-set has no tool edit, and no step became drafty", attribution.draft.location)


def _unasked(attribution: Attribution, change: Change) -> Verdicts:
    claim, at = attribution.deciding[change], place_of(change)
    if claim is None:
        if may_be_from_conversion(change, attribution.input):
            yield unknown(f"{change.sentence}; the conversion may have done that", "add the starting workflow", at)
        else:
            yield broken(f"{change.sentence}; no entry asks for that", at)
    elif claim.entry.standing == "excluded":
        yield broken(f"{change.sentence}; the change-set sets that aside: {claim.entry.quotation}", at)
    elif claim.support.level == "contradicted":
        yield broken(f"{change.sentence}; {claim.entry.title} is about that, and {claim.support.reason}", at)
    elif claim.support.level == "plausible":
        message = f"{change.sentence}; {claim.entry.title} may ask for that, but {claim.support.reason}"
        yield unknown(f"{message}: {claim.entry.quotation}", "read the entry", at)


CHECKS = (contract, byte_stability, realisation, no_extras, ledger, concreteness)
"""One for each of the job's properties, in their order."""
