"""What an entry says about a new input, or about another setting of an input."""

import re
from typing import Any

from gxsmith.audit.apply.prose.subject import EntryAndChange
from gxsmith.audit.apply.settings import is_stated
from gxsmith.audit.prose.entries import ProseEntry
from gxsmith.audit.prose.text import Text
from gxsmith.audit.prose.values import (
    Support,
    contradicted,
    plausible,
    support_for,
    values_in,
)
from gxsmith.errors import quoted
from gxsmith.workflow import Step
from gxsmith.workflow.state import ABSENT

__all__ = ["input_definition", "new_input"]

_TYPE_WORDS = {
    "integer": r"int(?:eger)?",
    "float": r"float|decimal",
    "boolean": r"bool(?:ean)?",
    "text": r"text|string",
    "collection": r"collection",
    "data": r"data(?:set)?(?! collection)|file",
}


def input_definition(subject: EntryAndChange) -> Support | None:
    """An input's new default has the entry's value. Of its other settings, an entry can only speak."""
    entry, change = subject.entry, subject.change
    if not subject.is_named:
        return subject.if_hinted()
    if change.key == "default":
        return subject.if_anchored(support_for(entry, change.old, change.new, subject.names_in_entry()))
    words = {"optional": "optional|required|mandatory", "format": "format|datatype", "type": "type|integer|float|text"}
    if re.search(words.get(change.key, change.key.replace("_", ".")), entry.asking.masked, re.IGNORECASE):
        return plausible(f"it speaks of the input's {change.key}")
    return plausible("it gives a value") if any(each.equals(change.new) for each in values_in(entry.asking)) else None


def new_input(subject: EntryAndChange) -> Support | None:
    """A new input has the entry's label, type and settings, and no others."""
    entry, step = subject.entry, subject.change.after
    assert isinstance(step, Step)
    label = subject.new_label()
    if label is None or label.level == "contradicted":
        return label
    text, definition = Text(entry.intent.narration.source or entry.intent.source), step.definition
    types = [name for name, words in _TYPE_WORDS.items() if re.search(rf"(?i)\b(?:{words})\b", text.masked)]
    types = types or [name for name, words in _TYPE_WORDS.items() if re.search(rf"`(?:{words})`", text.plain)]
    kind = definition.get("type")
    if len(types) == 1 and kind != types[0] and types[0] in ("integer", "float", "boolean"):
        return contradicted(f"it asks for an input of type {types[0]}, and the draft's is {quoted(kind)}")
    is_optional = bool(re.search(r"(?i)(?<!not )(?<!non-)\boptional\b(?!\W+false)", text.plain))
    is_required = bool(re.search(r"(?i)(?<!not )\b(?:required|mandatory)\b(?!\W+false)", text.plain))
    if is_optional != is_required and is_optional != bool(definition.get("optional")):
        return contradicted(f"it asks for {'an optional' if is_optional else 'a required'} input")
    default = re.search(r"(?i)\bdefault(?:s to| of| value| is|ing to)?:? ?(?=[`\"\d]|true|false)", text.masked)
    asked = next(values_in(Text("to " + text.plain[default.end() :])), None) if default else None
    if asked and not asked.equals(definition.get("default", ABSENT)) and not asked.has_unit:
        return contradicted(f"it asks for the default {quoted(asked.text)}")
    unsaid = [key for key, value in definition.items() if not _is_said(entry, key, value, is_optional)]
    if "default" in unsaid and re.search(r"(?i)\b(?:no|without a) default", text.masked):
        return contradicted("it asks for no default")
    if kind not in types or unsaid:
        return plausible(f"it does not give the input's {', '.join(unsaid) or 'type'} as the draft has it")
    if re.search(r"(?i)\bformat", text.masked) and not definition.get("format"):
        return plausible("it speaks of a format, and the input has none")
    return label


def _is_said(entry: ProseEntry, key: str, value: Any, is_optional: bool) -> bool:
    if key == "type" or value is False or value is None:
        return True
    if key == "optional":
        return is_optional
    return is_stated(value, entry.request)
