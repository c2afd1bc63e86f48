"""The settings of a step whose tool is being replaced. They may stand in the step's plan, and not in its state."""

import re

from gxsmith.audit.apply.prose.attribution import Attribution
from gxsmith.audit.apply.versions import said_about_tool
from gxsmith.audit.prose.entries import ProseEntry
from gxsmith.audit.prose.names import keys_in
from gxsmith.audit.prose.text import Text
from gxsmith.audit.prose.values import support_for, values_in
from gxsmith.audit.records import AuditEvidence, Verdicts, broken, holds, unknown
from gxsmith.audit.values import alike, keys_of, leaf_of
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Step
from gxsmith.workflow.state import ABSENT, lookup, parameters, route_of

__all__ = ["altered_settings", "setting_in_plan"]

# What stands between a key and its value: "min_len 50", '"min_len": "50"', "min_len is now fixed at 50"
_THEN_VALUE = (
    r"""[ `'":=(]+(?:(?:is|now|fixed|set|hard-coded|at|to|as|becomes|stays|of|must|be)[ `'"]+)*([^\s,;`'"(){}]+)"""
)
_NUMBER_OR_TRUTH = lazy_regex(r"(?i)-?\d+(?:\.\d+)?|true|false")


def setting_in_plan(attribution: Attribution, entry: ProseEntry) -> Verdicts:
    """Whether the plan has the value that a change-parameter entry asks for. Nothing, if no plan is concerned."""
    for old, step in attribution.anchored_steps(entry):
        keys = keys_in(entry.anchor, keys_of(old))
        if entry.kind == "change-parameter" and step.plan and len(keys) == 1 and _value(step, min(keys)) is ABSENT:
            yield _planned_value(entry, old, step, min(keys))


def altered_settings(attribution: Attribution) -> Verdicts:
    """A plan that gives another number or truth value for a key of the old tool, which no entry names."""
    for step, old in attribution.comparison.pairs.items():
        if not step.plan or step.plan == old.plan:
            continue
        settings: dict[str, list[object]] = {}
        for key, _, value in parameters(old.state):
            settings.setdefault(leaf_of(key), []).append(value)
        for name, values in settings.items():
            written = [each for each in _written(step, name) if _NUMBER_OR_TRUTH.fullmatch(each)]
            is_plain = all(_NUMBER_OR_TRUTH.fullmatch(str(value)) for value in values)
            is_kept = any(alike(each, value) for each in written for value in values)
            if written and is_plain and not is_kept and not any(name in each.source for each in attribution.entries):
                message = f"the plan of {step.title} gives {quoted(name)} as {written[0]}, and it was {values[0]}"
                is_upgrade = old.tool and step.tool and old.tool.lineage == step.tool.lineage
                if is_upgrade and "_" in name:
                    yield broken(f"{message}; no entry asks for that", step.location)
                else:
                    yield unknown(message, "read the plan", step.location)


def _value(step: Step, key: str) -> object:
    return lookup(step.state, route_of(step.state, key))


def _written(step: Step, name: str) -> list[str]:
    """The word after each mention of a key in a step's plan."""
    return [word.rstrip(".") for word in re.findall(rf"\b{re.escape(name)}{_THEN_VALUE}", said_about_tool(step))]


def _planned_value(entry: ProseEntry, old: Step, step: Step, key: str) -> AuditEvidence:
    said, was, written = said_about_tool(step), _value(old, key), _written(step, leaf_of(key))
    verdicts = [support_for(entry, was, word, {key, leaf_of(key)}) for word in written]
    message = f"{entry.title} and the plan of {step.title}"
    if any(each.level == "confirmed" for each in verdicts):
        return holds(f"{message} agree", entry.at)
    is_plain = bool(written) and all(map(_NUMBER_OR_TRUTH.fullmatch, written))
    if is_plain and all(each.level == "contradicted" for each in verdicts):
        return broken(f"{message} differ: {verdicts[0].reason}, and the plan has {quoted(written[0])}", entry.at)
    asked = [each for each in values_in(entry.intent) if not each.equals(was)]
    is_silent = leaf_of(key) not in said and not entry.is_referred_to(said)
    if asked and is_silent and not any(Text(said).has(each.text) for each in asked):
        return broken(f"{entry.title} is dropped: the plan of {step.title} says nothing of its key", entry.at)
    return unknown(f"{message} may differ: {entry.quotation}", "read both", entry.at)
