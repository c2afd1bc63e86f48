"""Whether the edits that somebody wrote for an entry have its names and values: none invented, and none lost."""

import re
from collections.abc import Iterator
from typing import Any
from unicodedata import normalize

from gxsmith.edit.changeset.model import written_fields
from gxsmith.edit.kinds import Edit
from gxsmith.foundry.markdown.fields.implied_values import NUMBER_WORDS, scaled
from gxsmith.foundry.markdown.text.mentions import Mention
from gxsmith.foundry.markdown.text.names import ends_in, flat_key, ports_of, present_value, settings_of
from gxsmith.foundry.markdown.text.reading import EntryReading, Fields
from gxsmith.foundry.markdown.text.values import as_number, is_same, readings_of, value_of
from gxsmith.workflow import Step
from gxsmith.workflow.state import ABSENT, parameters

__all__ = ["left_out", "unsupported"]

_FORMAL = ("kind", "intent", "acceptance", "resolves", "new", "unset", "type", "optional", "field", "action", "that")
"""Fields whose values are gxsmith's own terms, or notes."""
_ANCHORS = ("step", "input", "output", "name", "within", "source", "in", "changes")
_SLOTS = ("parameter", "port", "drop", "ports", "outputs")
_SHORTEST_WORD = 4


def unsupported(edit: Edit, reading: EntryReading, own_reading: list[Fields]) -> list[Any]:
    """The edit's names and values that are neither in the entry nor follow from it. ``own_reading`` is the reader's."""
    read = list(_leaves(own_reading))
    leaves = list(_leaves(written_fields(edit)))
    steps = [step for field, name in leaves if field in _ANCHORS for step in reading.names.steps(str(name))]
    steps += [step for mention in reading.mentions for step in reading.names.steps(mention.text)]
    workflow = reading.names.workflow
    if workflow and (indices := [name for field, name in leaves if field == "index"]):
        steps += [step for step in workflow.all_steps() if step.index in indices]
    present = [present_value(step, flat_key(str(getattr(edit, "parameter", "")))) for step in steps]
    found = []
    for field, value in leaves:
        if (field, value) in read or value is None or isinstance(value, bool) or field == "index":
            continue
        if field in _ANCHORS:
            is_supported = _is_written(reading, value) or _is_described(reading, str(value))
        elif field in _SLOTS:
            is_supported = _is_written(reading, value) or _is_slot(reading, steps, field, str(value))
        else:
            is_supported = _is_written(reading, value) or _follows(reading, steps, present, value)
        if not is_supported:
            found.append(value)
    return found


def left_out(edits: list[Edit], reading: EntryReading, wanted: list[Mention]) -> list[Mention]:
    """The wanted mentions that none of the edits has, as a name, a parameter or a value."""
    leaves = [leaf for edit in edits for leaf in _leaves(written_fields(edit))]
    values = [value for field, value in leaves if field not in (*_ANCHORS, *_SLOTS, "label", "tool")]
    names = [value for _, value in leaves]
    names += [name for edit in edits for name, _, _ in parameters(getattr(edit, "state", {}))]
    names += [port for edit in edits for port in getattr(edit, "connections", {})]
    lost = []
    for mention in wanted:
        held = names if mention.amount is None else values
        if not any(_stands_for(reading, mention, value) for value in held):
            lost.append(mention)
    return lost


def _stands_for(reading: EntryReading, mention: Mention, value: Any) -> bool:
    if mention.amount is not None:
        amounts = [value_of(mention), *readings_of(mention, ABSENT)[1], *readings_of(mention, value)[1]]
        if any(is_same(amount, value) for amount in amounts):
            return True
    if mention.assignment:
        return is_same(value_of(mention.assignment[1]), value)
    name = reading.names.split(mention.text)[0]
    is_inside = isinstance(value, str) and re.search(rf"(?<![\w.]){re.escape(name)}(?!\.?\w)", value)
    return bool(is_inside) or ends_in(str(value), name) or is_same(value_of(mention), value)


def _leaves(value: Any, field: str = "") -> Iterator[tuple[str, Any]]:
    """Each name and value of an edit, with the field that says what it is."""
    if isinstance(value, dict):
        for key, item in value.items():
            if field in ("in", "state"):
                yield from _leaves(item, "source" if field == "in" else "value")
            elif key not in _FORMAL:
                yield from _leaves(item, field if field in _SLOTS else key)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, field)
    else:
        yield field, value


def _is_written(reading: EntryReading, value: Any) -> bool:
    if as_number(value) is not None:
        return any(is_same(value_of(mention), value) for mention in (*reading.mentions, *reading.witnesses))
    text, entry = (normalize("NFC", " ".join(str(it).lower().split())) for it in (value, reading.entry.text))
    return bool(re.search(rf"(?<!\w){re.escape(text)}(?!\w)", entry))


def _words(text: str) -> set[str]:
    """The stems of the longer words, so that "trimming" fits "Trim reads"."""
    return {word[:_SHORTEST_WORD] for word in re.findall("[a-z]+", text.lower()) if len(word) >= _SHORTEST_WORD}


def _is_described(reading: EntryReading, name: str) -> bool:
    """An entry may describe a part by words of its label or its tool. A part that it names leaves no such room."""
    pieces = reading.names.split(name)
    if len(pieces) > 1:
        return _is_written(reading, pieces[0]) or _is_described(reading, pieces[0])
    steps = reading.names.steps(name)
    if any(
        _is_written(reading, inner.short_name) for step in steps if step.subworkflow for inner in step.subworkflow.steps
    ):
        return True
    prose = " ".join(clause.text for clause in (*reading.title, *reading.request, *reading.acceptance))
    loose = [mention.text for mention in reading.mentions if mention.text not in reading.names]
    titles = [name, *(f"{step.name or ''} {step.tool.name}" for step in steps if step.tool)]
    return bool(_words(" ".join(titles)) & _words(" ".join([prose, *loose])) - _words("step input output workflow"))


def _is_slot(reading: EntryReading, steps: list[Step], field: str, name: str) -> bool:
    """A key or port that the step has will do, unless the entry names others only."""
    if name.startswith("TODO") or _is_written(reading, flat_key(name).rpartition("|")[2]):
        return True
    slots = {slot for step in steps for slot in (*settings_of(step), *ports_of(step))}
    named = [
        mention for mention in reading.mentions if mention.clause.field == "anchor" and flat_key(mention.text) in slots
    ]
    return flat_key(name) in slots and (
        field != "parameter" or not named or bool(_words(name) & _words(reading.entry.intent))
    )


def _follows(reading: EntryReading, steps: list[Step], present: list[Any], value: Any) -> bool:
    """Whether a value is worked out from the entry: scaled, relative, kept from a list, or that of a key it names."""
    amounts: list[Any] = [NUMBER_WORDS.index(word) for word in NUMBER_WORDS if _is_written(reading, word)]
    if reading.says("same_value"):
        amounts += reading.earlier_values.values()
    for now in [*present, ABSENT]:
        amounts += [*scaled(reading.entry.text, now), *(now if isinstance(now, list) else [now])]
        amounts += [amount for mention in reading.mentions for amount in readings_of(mention, now)[1]]
    for step in steps:
        amounts += [held for key, held in settings_of(step).items() if _is_written(reading, key.rpartition("|")[2])]
    if any(is_same(amount, value) for amount in amounts if amount is not ABSENT):
        return True
    texts = [now for now in (*present, *(step.annotation for step in steps)) if isinstance(now, str) and now.strip()]
    extended = [str(value).replace(text.strip(), "", 1).strip(" ,;|") for text in texts if text.strip() in str(value)]
    return any(_is_written(reading, rest) for rest in extended)
