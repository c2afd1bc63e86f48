"""Ask about an entry whose description of a step does not fit it, as when it gives another step's tool."""

import re

from gxsmith.foundry.markdown.text.reading import EntryReading, Question
from gxsmith.foundry.markdown.words import is_one_of
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Step

__all__ = ["check_step_matches"]

_ASIDE = lazy_regex(r"[`\"”*]*\s?[(\[]([^()\[\]]{2,60})[)\]]")
"""Follows the step in "`_unlabeled_step_6` (FEL)"."""
_REPLACED = lazy_regex(r"\b(?:[Rr]eplace|[Ss]wap) `?([A-Z][\w-]*(?: [A-Z][\w-]*)?)`? (?:with|by|for)\b")
_SHORTEST_WORD = 3


def check_step_matches(reading: EntryReading) -> None:
    """Raise a question if the anchor's aside or the heading describes another step than the anchor names."""
    workflow = reading.names.workflow
    if workflow is None or len(reading.steps) != 1 or reading.kind == "remove-output":
        return
    step = reading.steps[0]
    aside = _ASIDE.match(reading.entry.anchor.partition(step.short_name)[2])
    words = _words(aside[1]) if aside and not step.is_input else set()
    if words and not any(word in _description(step) for word in words):
        for other in workflow.all_steps():
            if other.tool and other not in step.path and words <= _words(f"{other.tool.name} {other.name or ''}"):
                raise Question(
                    f'{step.title} is not "{aside and aside[1]}", but {other.title} is: which is meant?', "step"
                )
    replaced = _REPLACED.search(reading.entry.intent) if reading.kind == "replace-tool" else None
    if replaced and (words := _words(replaced[1])) and not any(word in _description(step) for word in words):
        raise Question(f'{step.title} does not run "{replaced[1]}": which step is meant?', "step")
    cited = [mention.text for clause in reading.title for mention in clause.mentions if mention.is_cited]
    named = [name for name in cited if reading.names.steps(name)]
    if named and not any(name in f"{reading.entry.anchor} {reading.entry.intent} {step.short_name}" for name in named):
        raise Question(f"the heading names `{named[0]}` and the anchor {step.title}: which is meant?", "step")


def _words(text: str) -> set[str]:
    words = re.findall("[a-z0-9]+", text.lower())
    return {word for word in words if len(word) >= _SHORTEST_WORD and not is_one_of(word, "filler", "no_tool")}


def _description(step: Step) -> str:
    inner_name = step.subworkflow.name if step.subworkflow else ""
    tool = step.tool.id if step.tool else inner_name
    return re.sub(r"[^a-z0-9]", "", f"{tool} {step.name or ''} {step.label or ''} {step.annotation}".lower())
