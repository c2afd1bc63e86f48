"""Read entries that remove a step, an input or an output."""

from gxsmith.edit.markdown.names import ports_of
from gxsmith.edit.markdown.reading import Fields, Question, Reading
from gxsmith.edit.markdown.targets import find_targets
from gxsmith.edit.markdown.words import says, starts_with
from gxsmith.workflow import Step

__all__ = ["remove"]


def remove(reading: Reading) -> list[Fields]:
    """An edit for each part in the anchor, unless the entry says somewhere that it stays."""
    noun = reading.kind.removeprefix("remove-")
    targets = find_targets(reading, noun)
    names = {target.mention.text for target in targets}
    for mention in reading.free:
        is_narrower = mention.clause.field == "anchor" and mention.noun in ("output", "port", "key")
        if noun == "step" and is_narrower and not mention.is_aside and "and" not in mention.before.split():
            raise Question(f"is the whole step to go, or only `{mention.text}`?", "kind")
    for clause in (*reading.intent, *reading.acceptance):
        is_named = bool(clause.mentions) and clause.mentions[0].text in names and len(clause.mentions[0].before) < 12
        is_subject = is_named or (not clause.mentions and starts_with_noun(clause.text, noun))
        stays = says(clause.text, "same_as_before") or says(clause.text.replace("still", ""), "keeps")
        if is_subject and stays and not says(clause.text, "gone") and not clause.is_speech:
            raise Question(f'it says "{clause.shown}": is the {noun} to be removed?')
        if is_named and clause.field == "acceptance" and says(clause.text, "gone"):
            reading.is_confirmed = True
    if any(
        starts_with(clause.text, "keep_it") and not clause.mentions and noun in clause.text for clause in reading.intent
    ):
        raise Question(f"it says to keep the {noun}: what is to be removed?", "kind")
    reading.is_confirmed = reading.is_confirmed or any(says(clause.text, "gone") for clause in reading.acceptance)
    for target in targets:
        reading.facts |= _consequences(target.step) if target.step else set()
        if target.output and target.output.source.step:
            reading.steps.append(target.output.source.step)
    return [{noun: target.anchor} for target in targets]


def starts_with_noun(text: str, noun: str) -> bool:
    """Whether a clause is about "the step" or "this step"."""
    return text.lower().split()[:2] in (["the", noun], ["this", noun], [noun, "itself"])


def _consequences(step: Step) -> set[str]:
    """The outputs that go with a step."""
    return {*ports_of(step), *(output.label or "" for output in step.workflow.outputs if output.source.step is step)}
