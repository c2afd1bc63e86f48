"""Hold the plan of a drafty step against the entries about that step."""

from gxsmith.audit.apply.prose.attribution import Attribution
from gxsmith.audit.apply.settings import NUMBER_OR_TRUTH, fixed_values, is_stated, unasked_settings, written_values
from gxsmith.audit.apply.versions import said_about_tool
from gxsmith.audit.prose.entries import ProseEntry
from gxsmith.audit.prose.names import keys_in
from gxsmith.audit.prose.text import Text
from gxsmith.audit.prose.values import support_for, values_in
from gxsmith.audit.records import AuditEvidence, Verdicts, broken, holds, unknown
from gxsmith.audit.values import alike, keys_of, leaf_of
from gxsmith.errors import quoted
from gxsmith.workflow import Step
from gxsmith.workflow.state import ABSENT, lookup, route_of

__all__ = ["setting_in_plan", "unasked_in_steps"]


def setting_in_plan(attribution: Attribution, entry: ProseEntry) -> Verdicts:
    """Whether the plan has the value that a change-parameter entry asks for. Nothing, if no plan is concerned."""
    for old, step in attribution.anchored_steps(entry):
        keys = keys_in(entry.anchor, keys_of(old))
        if entry.kind == "change-parameter" and step.plan and len(keys) == 1 and _value(step, min(keys)) is ABSENT:
            yield _planned_value(entry, old, step, min(keys))


def unasked_in_steps(attribution: Attribution) -> Verdicts:
    """What a new step, or one with a new plan, has or lacks without an entry's word."""
    for step in attribution.draft.all_steps():
        old = attribution.comparison.pairs.get(step)
        if not step.plan or (old and step.plan == old.plan):
            continue
        entries = _entries_about(attribution, step)
        asked = Text("\n".join(each.source for each in entries))
        yield from unasked_settings(step, old, asked.source)
        yield from _unstated_values(step, old, asked)
        if old is None:
            yield from _conditions_and_actions(step)


def _entries_about(attribution: Attribution, step: Step) -> list[ProseEntry]:
    """The entries that name a step or may have made it. One whose anchor is no label may mean any step."""
    making = {claim.entry for claim in attribution.claims if claim.change.after is step}
    names = attribution.names
    return [
        entry
        for entry in attribution.entries
        if entry in making or names.has(entry.text, step) or not names.found_in(entry.anchor)
    ]


def _unstated_values(step: Step, old: Step | None, asked: Text) -> Verdicts:
    """A key that an entry names has a new value that no entry gives. An old step's state is compared elsewhere."""
    was = fixed_values(old) if old else {}
    for key, value in fixed_values(step).items():
        is_known = (key in was and alike(was[key], value)) or (old is not None and _value(step, key) is not ABSENT)
        if not is_known and asked.has(leaf_of(key)) and not is_stated(value, asked):
            message = f"{step.title} sets {quoted(key)} to {quoted(value)}, and no entry gives that value"
            yield unknown(message, "read whether an entry asks for it in other words", step.location)


def _conditions_and_actions(step: Step) -> Verdicts:
    """The Foundry has no fixed words for these, so none on a new step can be confirmed."""
    found = [f"the condition {quoted(step.when)}"] if step.when else []
    found += [f"the action {quoted(':'.join(key))}" for key in step.actions]
    for what in found:
        yield unknown(f"the new {step.title} has {what}", "read whether an entry asks for that", step.location)


def _value(step: Step, key: str) -> object:
    return lookup(step.state, route_of(step.state, key))


def _planned_value(entry: ProseEntry, old: Step, step: Step, key: str) -> AuditEvidence:
    said, was, written = said_about_tool(step), _value(old, key), written_values(step, leaf_of(key))
    verdicts = [support_for(entry, was, word, {key, leaf_of(key)}) for word in written]
    message = f"{entry.title} and the plan of {step.title}"
    if any(each.level == "confirmed" for each in verdicts):
        return holds(f"{message} agree", entry.at)
    is_plain = bool(written) and all(map(NUMBER_OR_TRUTH.fullmatch, written))
    if is_plain and all(each.level == "contradicted" for each in verdicts):
        return broken(f"{message} differ: {verdicts[0].reason}, and the plan has {quoted(written[0])}", entry.at)
    asked = [each for each in values_in(entry.intent) if not each.equals(was)]
    is_silent = leaf_of(key) not in said and not entry.is_referred_to(said)
    if asked and is_silent and not any(Text(said).has(each.text) for each in asked):
        return broken(f"{entry.title} is dropped: the plan of {step.title} says nothing of its key", entry.at)
    return unknown(f"{message} may differ: {entry.quotation}", "read both", entry.at)
