"""Read entries that remove a step, an input or an output."""

import re

from gxsmith.foundry.markdown.fields.targets import find_targets
from gxsmith.foundry.markdown.text.mentions import Clause
from gxsmith.foundry.markdown.text.names import ports_of
from gxsmith.foundry.markdown.text.reading import EntryReading, Fields, Question
from gxsmith.foundry.markdown.words import HOLE, says, starts_with
from gxsmith.workflow import Step

__all__ = ["remove"]


def remove(reading: EntryReading) -> list[Fields]:
    """An edit for each part in the anchor, unless the entry says somewhere that it stays."""
    noun = reading.kind.removeprefix("remove-")
    targets = find_targets(reading, noun)
    names = {target.mention.text for target in targets}
    if noun == "step":
        _check_whole_step(reading)
    for clause in (*reading.intent, *reading.acceptance):
        if _says_it_stays(clause, noun, names):
            raise Question(f'it says "{clause.shown}": is the {noun} to be removed?', "kind")
    reading.is_confirmed = any(says(clause.text, "gone") for clause in reading.acceptance)
    for target in targets:
        reading.facts |= _consequences(target.step) if target.step else set()
        if target.output and target.output.source.step:
            reading.steps.append(target.output.source.step)
    return [{noun: target.anchor} for target in targets]


def _check_whole_step(reading: EntryReading) -> None:
    """An anchor such as "step `A`, output `B`" points at less than the step."""
    for mention in reading.free:
        is_narrower = mention.clause.field == "anchor" and mention.noun in ("output", "port", "key")
        if is_narrower and not mention.is_aside and not says(mention.before, "along_with"):
            raise Question(f"is the whole step to go, or only `{mention.text}`?", "kind")


def _says_it_stays(clause: Clause, noun: str, names: set[str]) -> bool:
    """Matches "keep the step", "the step stays" and "`A` is still there"."""
    first = clause.mentions[0] if clause.mentions else None
    part = rf"(?:(?:the|this) )?(?:workflow )?{noun}(?! {HOLE})|it\b"
    if first and first.text in names:
        part += rf"|(?:the )?(?:{noun} )?{HOLE}"
    if re.match(rf"\W*(?:but |so |and )?(?:keep|retain) (?:{part})", clause.text, re.IGNORECASE):
        return noun == "step" or not re.search(r"keep it\b", clause.text, re.IGNORECASE)
    if noun == "step" and re.search(r"\b(?:it|the step) (?:should|must|has to|is to|can) (?:stay|remain)", clause.text):
        return True
    subject = re.match(rf"[^\w{HOLE}]*(?:but |so |and )?(?:{part})", clause.text, re.IGNORECASE)
    if subject is None or (noun != "step" and subject[0].lower().endswith("it")):
        return False
    return starts_with(clause.text[subject.end() :], "stays") and not says(clause.text, "gone")


def _consequences(step: Step) -> set[str]:
    """The outputs that go with a step."""
    return {*ports_of(step), *(output.label or "" for output in step.workflow.outputs if output.source.step is step)}
