"""The settings of a step whose tool is new. They may stand in the step's state, or in its plan."""

import re
from typing import Any

from gxsmith.audit.apply.versions import said_about_tool
from gxsmith.audit.claims import asserted, mentions, passage, sentences_of, wording
from gxsmith.audit.prose.text import Text, words_of
from gxsmith.audit.prose.values import values_in
from gxsmith.audit.records import Verdicts, broken, unknown
from gxsmith.audit.values import alike, leaf_of
from gxsmith.document.values import as_list
from gxsmith.edit.tool_steps.request import ToolRequest, described_settings
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Step
from gxsmith.workflow.outline import settings
from gxsmith.workflow.state import is_runtime, parameters

__all__ = ["NUMBER_OR_TRUTH", "fixed_values", "is_stated", "unasked_settings", "written_values"]

# What stands between a key and its value: "min_len 50", '"min_len": "50"', "min_len is now fixed at 50"
_THEN_VALUE = (
    r"""[ `'":=(]+(?:(?:is|now|fixed|set|hard-coded|at|to|as|becomes|stays|of|must|be)[ `'"]+)*([^\s,;`'"(){}]+)"""
)
NUMBER_OR_TRUTH = lazy_regex(r"(?i)-?\d+(?:\.\d+)?|true|false")
_EDIT_NUMBER = lazy_regex(r"(?i)\b(?:edit|entry|change) #?\d+")  # the "edit 3" of "fixed at 1.0 (edit 3)"


def fixed_values(step: Step) -> dict[str, Any]:
    """The values that a step's state holds or its plan lists, by flat name."""
    found = settings(step) | ToolRequest.of(step).literals()
    return {key: value for key, value in found.items() if not is_runtime(value)}


def written_values(step: Step, name: str) -> list[str]:
    """The word after each mention of a key in a step's plan."""
    return [word.rstrip(".") for word in re.findall(rf"\b{re.escape(name)}{_THEN_VALUE}", said_about_tool(step))]


def is_stated(value: Any, text: Text) -> bool:
    """Whether a value, or each of its items, stands in a text."""
    given = list(values_in(text))
    return all(
        text.has(str(item), any_case=True) or any(each.equals(item) for each in given) for item in as_list(value)
    )


def unasked_settings(step: Step, old: Step | None, asked: str) -> Verdicts:
    """What a step gains, alters or loses in keys that ``asked``, the text of the edits about it, does not name.

    ``old`` is the step whose settings it is to carry over.
    """
    was, now = fixed_values(old) if old else {}, fixed_values(step)
    if old:
        yield from _altered(step, old, asked)
    for key, value in now.items():
        if not (key in was and alike(was[key], value)) and not mentions(asked, leaf_of(key)):
            message = f"{step.title} sets {quoted(key)} to {quoted(value)}, and no edit names that key"
            yield unknown(message, "read whether an edit asks for it in other words", step.location)
    prose = described_settings(step)
    lost = [key for key, value in was.items() if key not in now and value not in (None, "")]
    lost = [key for key in lost if key not in step.connections and not mentions(f"{asked} {prose}", leaf_of(key))]
    if lost and not asserted(wording("carried_over"), prose):
        message = f"{step.title} had {quoted(lost[0])} set to {quoted(was[lost[0]])}, and does not carry that over"
        yield unknown(f"{message} (settings lost: {len(lost)})", "read whether the new tool needs them", step.location)
    known = words_of(f"{asked} {was} {' '.join(step.connections)} {described_settings(old) if old else ''}")
    for sentence in sentences_of(prose):
        if not all(map(wording("plan_frame").fullmatch, words_of(_EDIT_NUMBER.sub("", sentence)) - known)):
            message = f"the plan of {step.title} may set what no edit asks for: {passage(sentence)}"
            yield unknown(message, "read the plan", step.location)


def _altered(step: Step, old: Step, asked: str) -> Verdicts:
    """A plan that gives another number or truth value for a key of the old tool."""
    by_name: dict[str, list[object]] = {}
    for key, _, value in parameters(old.state):
        by_name.setdefault(leaf_of(key), []).append(value)
    for name, values in by_name.items():
        written = [each for each in written_values(step, name) if NUMBER_OR_TRUTH.fullmatch(each)]
        is_plain = all(NUMBER_OR_TRUTH.fullmatch(str(value)) for value in values)
        is_kept = any(alike(each, value) for each in written for value in values)
        if written and is_plain and not is_kept and name not in asked:
            message = f"the plan of {step.title} gives {quoted(name)} as {written[0]}, and it was {values[0]}"
            is_upgrade = old.tool and step.tool and old.tool.lineage == step.tool.lineage
            if is_upgrade and "_" in name:
                yield broken(f"{message}; no entry asks for that", step.location)
            else:
                yield unknown(message, "read the plan", step.location)
