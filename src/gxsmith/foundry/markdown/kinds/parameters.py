"""Read a change-parameter entry: one or more keys of one or more steps, or the default of an input."""

from collections.abc import Iterator
from difflib import get_close_matches

from gxsmith.foundry.markdown.fields.acceptance import check_other_keys
from gxsmith.foundry.markdown.fields.keys import mentions_by_key
from gxsmith.foundry.markdown.fields.new_value import new_value
from gxsmith.foundry.markdown.fields.targets import AnchoredPart, find_targets
from gxsmith.foundry.markdown.text.mentions import Mention
from gxsmith.foundry.markdown.text.names import keys_named, present_value, settings_of
from gxsmith.foundry.markdown.text.reading import EntryReading, Fields, Question
from gxsmith.foundry.markdown.text.values import is_same, value_of
from gxsmith.foundry.markdown.words import starts_with
from gxsmith.workflow import Step

__all__ = ["change_parameter"]

_MISSPELLING = 0.93
"""A key that is this similar to a known one is taken for a slip."""
_INPUT_SETTINGS = ("format", "optional", "type", "collection_type", "restrictions", "validators")


def change_parameter(reading: EntryReading) -> list[Fields]:
    """An edit for each key of each step."""
    targets = find_targets(reading, "step", "input")
    if any(starts_with(clause.text, "connects") for clause in reading.intent):
        raise Question("it asks for a connection: is this a rewire?", "kind")
    mentions = reading.free
    edits: list[Fields] = []
    for target in targets:
        groups = (
            {} if target.noun == "input" else mentions_by_key(reading, target.step, _own(reading, target, mentions))
        )
        may_be_input = target.noun == "input" or (target.step is None and not target.mention.noun)
        if groups:
            edits += _parameters(reading, target, groups)
        elif may_be_input:
            edits.append({"input": target.anchor} | _default(reading, target, mentions))
        else:
            raise Question(f"which parameter of `{target.mention.text}` is to change?", "parameter")
    return edits


def _own(reading: EntryReading, target: AnchoredPart, mentions: list[Mention]) -> list[Mention]:
    """Where an entry has several steps, each may have a key of its own."""
    keys = {mention: [step for step in reading.steps if keys_named(step, mention.text)] for mention in mentions}
    has_key = any(target.step in owners for owners in keys.values())
    return [mention for mention, owners in keys.items() if not (has_key and owners and target.step not in owners)]


def _parameters(reading: EntryReading, target: AnchoredPart, groups: dict[str, list[Mention]]) -> Iterator[Fields]:
    step = target.step
    for key, mentions in groups.items():
        reading.known["parameter"] = key
        known_keys = list(settings_of(step) if step else groups)
        others = [name for name in known_keys if name != key]
        value = new_value(reading, mentions, key, present_value(step, key), others)
        is_new = step is not None and _is_new_key(reading, step, key)
        yield {"step": target.anchor, "parameter": key, "value": value, "new": is_new}
    if step:
        check_other_keys(reading, step, set(groups))


def _is_new_key(reading: EntryReading, step: Step, key: str) -> bool:
    """A key that the step lacks is written only if the change-set says that it is absent, and it is no misspelling."""
    known = settings_of(step)
    is_announced = not step.keeps_whole_state and (reading.writes_out_defaults or reading.says("writes_out"))
    return key not in known and bool(is_announced) and not get_close_matches(key, known, cutoff=_MISSPELLING)


def _default(reading: EntryReading, target: AnchoredPart, mentions: list[Mention]) -> Fields:
    values = []
    for mention in mentions:
        name, value = mention.assignment or (mention.text, None)
        if name in _INPUT_SETTINGS and not mention.is_kept and not mention.is_aside:
            raise Question(f"it is about the input's `{name}`, not its default: is this a set-input?", "kind")
        if name == "default":
            reading.use(mention)
            values += [value] if value else []
        elif mention.text not in reading.names:
            values.append(mention)
    present = present_value(target.step, None)
    given = [value for value in values if value.is_cited or value.follows("new")]
    if reading.says("clears_default") and all(is_same(value_of(value), present) for value in given):
        reading.use(*given)
        return {"unset": True}
    return {"value": new_value(reading, values, "default", present, list(_INPUT_SETTINGS))}
