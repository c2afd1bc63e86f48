"""The rows of a step's panel: its settings before and after, with the words that differ."""

import json
import re
from difflib import SequenceMatcher
from typing import Any

from msgspec import Struct

from gxsmith.diff import Change, noise
from gxsmith.render.html.changes import worded
from gxsmith.render.picture import PictureNode
from gxsmith.workflow import Output
from gxsmith.workflow.format2.terms import action_shorthand
from gxsmith.workflow.state import ABSENT, is_runtime

__all__ = ["ChangedValue", "Run", "changes_of", "difference", "needs_table", "unchanged_settings"]

_TABLED_KINDS = ("parameter", "input-definition", "when", "annotate", "metadata", "comment")
_WORD = re.compile(r"\w+|\s+|.")  # "a = 1" is "a", " ", "=", " " and "1"
_LONGEST_PHRASE = 200
_LONGEST_UNFOLDED = 600
_MOST_WORDS = 1500  # matching is quadratic; longer values are matched by line, or else marked as a whole

Run = tuple[str, bool]
"""A piece of text, and whether the other side lacks it."""


class ChangedValue(Struct, frozen=True):
    """One changed value. A side is None where there is no value."""

    name: str
    before: list[Run] | None
    after: list[Run] | None

    @property
    def is_short(self) -> bool:
        """Whether both sides can stand unfolded in the table of changes."""
        return sum(len(text) for side in (self.before, self.after) for text, _ in side or ()) <= _LONGEST_UNFOLDED


def changes_of(node: PictureNode) -> tuple[list[ChangedValue], list[str]]:
    """The node's changed values, and its other changes in words. That it came or went is told by its status."""
    rows, sentences = [], []
    for change in node.changes:
        if isinstance(change.part, Output):
            sentences.append(": ".join(worded(change)))
        elif change.kind in _TABLED_KINDS:
            rows.append(difference(change))
        elif change.before and change.after:
            sentences.append(worded(change)[1])
            if change.kind == "rewire" and node.old and change.key in (was := noise.parameters(node.old)):
                rows.append(ChangedValue(change.key, _marked_whole(was[change.key]), _marked_whole("(connected)")))
    return rows, sentences


def needs_table(change: Change, phrase: str) -> bool:
    """Whether a phrase cannot show a change's values, because they are long or have several lines."""
    is_long = "..." in phrase or len(phrase) > _LONGEST_PHRASE
    return change.kind in _TABLED_KINDS and (is_long or _has_lines(change.old) or _has_lines(change.new))


def unchanged_settings(node: PictureNode) -> dict[str, list[tuple[str, str]]]:
    """The name and value of each setting that no change concerns, by its section of the form."""
    sections: dict[str, list[tuple[str, str]]] = {"": []}
    step = node.step
    changed = {change.key for change in node.changes if change.kind in ("parameter", "input-definition")}
    defaults = {name: link.default for name, link in step.connections.items() if link.default is not None}
    for name, value in (step.definition if step.is_input else noise.parameters(step) | defaults).items():
        if name not in changed:
            section, _, last = name.rpartition("|")
            sections.setdefault(section, []).append((last, _text(value)))
    changed_actions = {change.key for change in node.changes if change.kind == "action"}
    for (kind, port), arguments in step.actions.items():
        if f"{kind}:{port}" in changed_actions:
            continue
        name, value = action_shorthand(kind, arguments) or (kind, arguments)
        sections.setdefault(f"after the job, on {port or 'every port'}", []).append((name, _text(value)))
    return {section: rows for section, rows in sections.items() if rows}


def _has_lines(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_lines, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and "\n" in value


def _text(value: Any) -> str:
    if is_runtime(value):
        return "(asked for at run time)"
    if isinstance(value, dict) and _has_lines(value):  # such as a report, whose line breaks JSON would escape
        return "\n".join(f"{key}: {_text(inner)}" for key, inner in value.items())
    if isinstance(value, list) and _has_lines(value):
        return "\n".join(map(_text, value))
    return value if isinstance(value, str) and value.strip() else json.dumps(value, ensure_ascii=False, default=str)


def _marked_whole(value: Any) -> list[Run] | None:
    return None if value is ABSENT else [(_text(value), True)]


def difference(change: Change) -> ChangedValue:
    """Both values of a change, in full."""
    if change.old is ABSENT or change.new is ABSENT:
        return ChangedValue(change.key, _marked_whole(change.old), _marked_whole(change.new))
    texts = _text(change.old), _text(change.new)
    old, new = map(_WORD.findall, texts)
    if max(len(old), len(new)) > _MOST_WORDS:
        old, new = (text.splitlines(keepends=True) for text in texts)
    if max(len(old), len(new)) > _MOST_WORDS:
        return ChangedValue(change.key, _marked_whole(change.old), _marked_whole(change.new))
    steps = SequenceMatcher(None, old, new).get_opcodes()
    return ChangedValue(
        change.key,
        [("".join(old[start:end]), verb != "equal") for verb, start, end, _, _ in steps if start < end],
        [("".join(new[start:end]), verb != "equal") for verb, _, _, start, end in steps if start < end],
    )
