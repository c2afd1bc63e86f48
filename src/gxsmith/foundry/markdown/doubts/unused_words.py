"""Account for what is left of an entry once its edits are read. Whatever could ask for more becomes a question."""

import re

from gxsmith.foundry.markdown.text.mentions import Clause, Mention
from gxsmith.foundry.markdown.text.names import flat_key, is_tool_of, keys_named, ports_of, present_value, settings_of
from gxsmith.foundry.markdown.text.reading import EntryReading, Question
from gxsmith.foundry.markdown.text.values import is_same, value_of
from gxsmith.foundry.markdown.words import HOLE, is_one_of, says, starts_with
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Step

__all__ = ["check_unused_words", "second_request", "unused_mentions", "unused_settings"]

_VERB = lazy_regex(r"(?:^\W*|\b(?P<joint>and|then|also) )(?:also )?(?=(?P<verb>\w+) (?:the )?(?P<rest>.*))", re.I)
"""A word that may be an order, as "hide" is in "... and hide the log"."""
_BACKGROUND = lazy_regex(r"\W*(?:because|since|now that)\b", re.IGNORECASE)
_SECOND_ASIDE = lazy_regex(r"\)(?:,|,? and) [^()]*\((?:step )?$")
_LISTED = lazy_regex(rf"{HOLE},? (?:and|plus) (?:\w+ ){{0,2}}$")


def check_unused_words(reading: EntryReading) -> None:
    """Raise a question for the first name, value or order that the edits do not account for."""
    settings = unused_settings(reading)
    if clause := settings[0].clause if settings else _settings_in_words(reading):
        question = f'which parameters of the tool does "{clause.shown}" set? Give them under `state`'
        raise Question(question, "" if reading.known.get("state") else "state")
    if unused := unused_mentions(reading):
        raise Question(f'no edit uses `{unused[0].text}` in "{unused[0].clause.shown}": what is to happen with it?')
    if clause := second_request(reading):
        raise Question(f'it also says "{clause.shown}": which edit does that?')
    _check_heading(reading)


def second_request(reading: EntryReading) -> Clause | None:
    """The first clause with an order or a setting that no edit carries out."""
    orders = (clause for clause in reading.intent if _is_second_request(reading, clause))
    return next(orders, None) or _settings_in_words(reading)


def _settings_in_words(reading: EntryReading) -> Clause | None:
    """A clause that sets a new step's tool up with no parameter's name: "in descending order", "to keep 5 lines".

    A purpose counts too, since the tool's defaults would not serve it.
    """
    if reading.kind != "add-step" or reading.known.get("state"):
        return None
    for clause in reading.intent:
        if clause.is_speech or clause.is_handed_on or _BACKGROUND.match(clause.text):
            continue
        if says(clause.text, "sets_in_words") and not clause.keeps:
            return clause
        is_order = bool(clause.order) or starts_with(clause.text, "selects")
        is_about_step = is_order or clause.is_reason or any(mention in reading.used for mention in clause.mentions)
        if is_about_step and _selects(reading, clause) and not reading.says("takes_defaults"):
            return clause
    return None


def _selects(reading: EntryReading, clause: Clause) -> bool:
    """Whether a clause gives an amount, or says which part of the data is wanted."""
    has_amount = any(m.style == "number" and m not in reading.used and not m.is_aside for m in clause.mentions)
    return has_amount or bool(says(clause.text, "selects"))


def unused_mentions(reading: EntryReading) -> list[Mention]:
    """The names and values that ask for something which the edits do not do."""
    return [mention for mention in reading.free if not _is_accounted_for(reading, mention)]


def unused_settings(reading: EntryReading) -> list[Mention]:
    """The numbers that an entry gives for its new tool without the parameters' names: "on column 2"."""
    if reading.kind not in ("add-step", "replace-tool"):
        return []
    return [mention for mention in unused_mentions(reading) if mention.amount is not None]


def _check_heading(reading: EntryReading) -> None:
    """A heading such as "Raise the depth to 30" must agree with the intent."""
    amounts = {mention.amount for mention in (*reading.mentions, *reading.witnesses)}
    if not any(mention.amount is not None for mention in reading.decisive):
        return
    for mention in (mention for clause in reading.title for mention in clause.mentions):
        is_goal = mention.before.endswith((" to ", "→ ")) and not mention.after.strip()
        if is_goal and mention.amount is not None and mention.amount not in amounts:
            raise Question(f"the heading says `{mention.text}` and the intent `{reading.decisive[0].text}`: which?")


def _is_second_request(reading: EntryReading, clause: Clause) -> bool:
    """Whether a clause gives an order that no edit carries out, even one that names nothing."""
    if clause.is_reason or clause.keeps or clause.is_handed_on:
        return False
    if says(clause.text, "widens") and len(reading.steps) == 1 and not reading.kind.startswith(("add-", "remove-")):
        return bool(clause.order or says(clause.text, "extends")) and not says(clause.text, "negations")
    if clause.is_speech:
        return False
    has_part = any(mention in reading.used or mention.text in reading.facts for mention in clause.mentions)
    for found in _VERB.finditer(clause.text):
        is_wired = reading.kind == "add-input" and bool(reading.steps) and is_one_of(found["verb"], "connects")
        if is_wired or not is_one_of(found["verb"], "orders"):
            continue
        is_foreign = not reading.is_own_verb(found["verb"]) and starts_with(found["rest"], "parts")
        if is_foreign and (found["joint"] or (reading.decisive and not has_part)):
            return True
        if "also" in found[0].lower() and not has_part:
            return True
        if reading.kind == "change-parameter" and _comes_after_value(reading, clause, found.start()):
            return True
    return False


def _comes_after_value(reading: EntryReading, clause: Clause, position: int) -> bool:
    """Whether an order at this place of a clause follows every new value, so that it cannot be what set one."""
    places = [(reading.intent.index(m.clause), len(m.before)) for m in reading.used if m.clause in reading.intent]
    is_spelt = any(mention.clause in reading.intent for mention in reading.decisive)
    return is_spelt and (reading.intent.index(clause), position) > max(places)


def _is_accounted_for(reading: EntryReading, mention: Mention) -> bool:
    """A mention with no part in an edit must describe what is there, give a reason, or be named as staying."""
    clause = mention.clause
    if mention.text in reading.facts or is_one_of(mention.text, "anchor_terms") or mention.is_rejected:
        return True
    if mention.is_kept or clause.is_reason or clause.is_handed_on:
        return True
    is_name = reading.names.split(mention.text)[0] in reading.names
    if is_name and reading.is_taken_up(mention):
        return True
    is_fact = any(_is_fact_of(step, mention) for step in reading.steps)
    if says(clause.text, "extends") and (is_name or _is_key(reading, mention)):
        return is_fact and mention.style == "label"
    if _is_other_target(reading, mention):
        return False
    if mention.is_aside or mention.follows("present") or (is_fact and not _is_assigned(mention)):
        return True
    is_requested = bool(clause.order or says(clause.text, "extends")) or clause.field == "anchor"
    if is_name:
        return not is_requested or _only_locates(mention)
    if mention.is_cited:
        is_rival = mention.follows("new") and not reading.is_confirmed
        return not is_rival and (not is_requested or _only_locates(mention))
    return not (is_requested and _is_setting(reading, mention))


def _is_other_target(reading: EntryReading, mention: Mention) -> bool:
    """Matches the second step of "the first sort (step 3) and the second (step 5)", where the edit has only one."""
    if mention.clause.field != "anchor" or not mention.is_aside or not _SECOND_ASIDE.search(mention.before):
        return False
    return any(step not in reading.steps and not step.is_input for step in reading.names.steps(mention.text))


def _is_key(reading: EntryReading, mention: Mention) -> bool:
    return any(keys_named(step, mention.text) for step in reading.steps)


def _is_setting(reading: EntryReading, mention: Mention) -> bool:
    """Whether a bare number in an order sets something: "with a minimum length of 20"."""
    if mention.style != "number" or mention.clause.is_speech or mention.noun == "step":
        return False
    is_tool_edit = reading.kind in ("add-step", "replace-tool") and mention.clause.field != "anchor"
    is_value = mention.follows("new") or mention.before.endswith((" of ", " at "))
    return is_tool_edit or is_value or _is_listed_with_value(reading, mention)


def _is_listed_with_value(reading: EntryReading, mention: Mention) -> bool:
    """Matches the 250 of "to 100 and 250", where the edit has the 100."""
    if not mention.before.endswith((f"{HOLE} and ", f"{HOLE}, ")):
        return False
    return mention.clause.mentions[mention.before.count(HOLE) - 1] in reading.decisive


def _only_locates(mention: Mention) -> bool:
    """ "Expose it for `B`" and "rename it like `B`" ask nothing of `B`."""
    nearest = re.split(r"\b(?:and|then)\b|[,:]", mention.before)[-1]
    is_object = starts_with(nearest, "orders") and HOLE not in nearest and len(nearest.split()) < 4
    return not is_object and not _LISTED.search(mention.before) and mention.follows("comparisons", "placed")


def _is_assigned(mention: Mention) -> bool:
    return bool(mention.clause.order) and mention.after.startswith((" to ", " = ", " → "))


def _is_fact_of(step: Step, mention: Mention) -> bool:
    """Whether a mention is the step's tool, or a port, a key or a value that it has."""
    text = mention.text.removeprefix(f"{step.short_name}/")
    if text == step.short_name or is_tool_of(step, text) or text in ports_of(step) or keys_named(step, text):
        return True
    if any(key.startswith(f"{flat_key(text)}|") for key in settings_of(step)):
        return True
    if mention.assignment:
        name, value = mention.assignment
        return any(is_same(value_of(value), present_value(step, key)) for key in keys_named(step, name))
    values = list(step.definition.values())
    if mention.is_cited and not mention.follows("new"):
        values += settings_of(step).values()
    return any(is_same(value_of(mention), value) for value in values)
