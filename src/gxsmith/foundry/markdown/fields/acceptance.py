"""Find the value that an entry's acceptance note expects of a parameter, to check it against the intent."""

from typing import Any

from gxsmith.errors import quoted
from gxsmith.foundry.markdown.text.mentions import Mention
from gxsmith.foundry.markdown.text.names import ends_in, keys_named, settings_of
from gxsmith.foundry.markdown.text.reading import EntryReading, Question
from gxsmith.foundry.markdown.text.values import fits, is_same, value_of
from gxsmith.foundry.markdown.words import says, starts_with
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Step
from gxsmith.workflow.state import ABSENT

__all__ = ["check_other_keys", "expected_value"]

_ENDS_THERE = lazy_regex(r"\s*(?:$|[,(]|(?:and|on|in|for|with|instead|rather)\b)")
"""What may follow a bare value: "reads 20 on both steps", but not "has 20 lines"."""


def expected_value(
    reading: EntryReading, key: str, present: Any, others: list[str], *, by_name: bool = False
) -> Mention | None:
    """The value that the acceptance note gives for a key. ``others`` are the step's other keys.

    With ``by_name``, a value counts only after the key's name, and not after "the key" or "it".
    """
    found = []
    own_names = {mention.text for mention in reading.used}
    for clause in reading.acceptance:
        is_about_key: bool | None = False if by_name else None  # None until the clause has named something
        for mention in clause.mentions:
            name, value = mention.assignment or (mention.text, None)
            if ends_in(key, name) or any(ends_in(other, name) for other in others):
                is_about_key = ends_in(key, name)
                if value and is_about_key:
                    found.append(value)
            elif mention.text in reading.names:
                if mention.text not in own_names:
                    is_about_key = False
            elif is_about_key is not False and _is_stated(mention, bool(is_about_key)) and fits(mention, present):
                found.append(mention)
                is_about_key = False
    new = [mention for mention in found if not is_same(value_of(mention, present), present)]
    return next(iter(new or found), None)


def _is_stated(mention: Mention, follows_key: bool) -> bool:
    if mention.is_rejected or starts_with(mention.before, "denials") or not mention.follows("stated"):
        return False
    is_about_it = follows_key or says(mention.before, "the_setting")
    return bool(is_about_it and (mention.is_cited or _ENDS_THERE.match(mention.after)))


def check_other_keys(reading: EntryReading, step: Step, changed: set[str]) -> None:
    """Each key that the edits leave alone must have the value that the acceptance note expects of it."""
    settings = settings_of(step)
    for mention in reading.witnesses:
        name = (mention.assignment or (mention.text,))[0]
        keys = keys_named(step, name)
        if len(keys) != 1 or settings[keys[0]] is ABSENT or any(ends_in(key, name) for key in changed):
            continue
        key, present = keys[0], settings[keys[0]]
        if any(key.rpartition("|")[2] in other.anchor for other in reading.later):
            continue
        expected = expected_value(reading, key, present, [other for other in settings if other != key], by_name=True)
        if expected and not is_same(value_of(expected, present), present):
            problem = f"the acceptance note expects `{key}` to be `{expected.text}`, and it is {quoted(present)}"
            raise Question(f"{problem}: is that to change too?")
