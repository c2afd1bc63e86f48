"""Find the new value of one parameter or default. The present value tells old from new."""

import re
from typing import Any

from gxsmith.errors import quoted
from gxsmith.foundry.markdown.fields.acceptance import expected_value
from gxsmith.foundry.markdown.fields.implied_values import bare_word, described_value
from gxsmith.foundry.markdown.text.mentions import Mention
from gxsmith.foundry.markdown.text.names import ends_in
from gxsmith.foundry.markdown.text.reading import EntryReading, Question
from gxsmith.foundry.markdown.text.values import as_number, as_truth, fits, is_plain, is_same, readings_of, value_of
from gxsmith.foundry.markdown.words import HOLE, is_one_of, says, starts_with
from gxsmith.patterns import lazy_regex
from gxsmith.workflow.state import ABSENT, TRUTH

__all__ = ["new_value"]

_NUMBER_GOES_ON = lazy_regex(rf"[,\u2013/: -]{HOLE}|[,\u2013/-]\d| to {HOLE}")
"""The number is a part of something longer: "1,5", "10-20" or "10 000"."""


def new_value(reading: EntryReading, mentions: list[Mention], key: str, present: Any, others: list[str]) -> Any:
    """The value that ``mentions`` give for a key, typed and scaled like the present one."""
    name = "the default" if key == "default" else f"`{key}`"
    expected = expected_value(reading, key, present, others)
    wanted = ABSENT if expected is None else value_of(expected, present)
    fitting = [mention for mention in mentions if fits(mention, present)]
    olds = [mention for mention in fitting if is_same(value_of(mention, present), present) and is_plain(mention)]
    reading.use(*olds)
    candidates = [
        mention
        for mention in fitting
        if mention not in olds and _may_be_new(reading, mention, wanted, present)
        if reading.is_witnessed(mention) or not any(ends_in(other, mention.text) for other in others)
    ]
    value = _new_list(reading, candidates, present, wanted) if isinstance(present, list) else ABSENT
    if value is ABSENT:
        value = _spelt_value(reading, candidates, name, present, wanted)
    if value is ABSENT:
        value = _repeated_value(reading, olds, present) if wanted is ABSENT or is_same(wanted, present) else ABSENT
    if value is ABSENT:
        value = described_value(reading, key, present, wanted)
    if value is ABSENT:
        raise Question(f"what is the new value of {name}? It is {_shown(present)} now", "value")
    if wanted is not ABSENT and not is_same(value, wanted):
        raise Question(f"the intent gives {quoted(value)} and the acceptance note {quoted(wanted)}: which?", "value")
    reading.is_confirmed = reading.is_confirmed or wanted is not ABSENT
    _check_present([mention for mention in fitting if mention not in reading.decisive], name, present)
    _check_direction(reading, name, present, value)
    return TRUTH.get(str(value).lower(), value) if as_truth(present) is not None else value


def _shown(present: Any) -> str:
    return "not set" if present is ABSENT or present is None else quoted(present)


def _can_be(mention: Mention, wanted: Any, present: Any) -> bool:
    if wanted is ABSENT:
        return False
    if mention.amount is None or is_plain(mention):
        return is_same(value_of(mention, present), wanted)
    return any(is_same(amount, wanted) for amount in readings_of(mention, present)[1])


def _may_be_new(reading: EntryReading, mention: Mention, wanted: Any, present: Any) -> bool:
    """A bare number or word counts only with a cue or a witness, as prose is full of them."""
    if mention.is_rejected:
        return False
    if _can_be(mention, wanted, present):
        return True
    is_cued = mention.follows("new") or mention.before.endswith("by ") or mention.is_preferred or _stands_alone(mention)
    is_cued = is_cued or bool(says(mention.clause.text, "in_order"))
    if mention.follows("present") or (mention.is_kept and not is_cued) or is_one_of(mention.text, "tool_state"):
        return False
    if mention.is_cited:
        return is_cued or as_number(present) is None or mention.amount is not None
    if mention.clause.is_reason:
        return False
    if wanted is ABSENT:
        return is_cued or (as_number(present) is not None and _is_echoed(reading, mention))
    return is_cued and bool(mention.clause.order)


def _stands_alone(mention: Mention) -> bool:
    """Whether it is all that a clause says, or all that follows a colon."""
    is_opening = not mention.before.strip() or mention.before.rstrip().endswith(":")
    return is_opening and not mention.after.strip() and mention.clause.field == "intent"


def _is_echoed(reading: EntryReading, mention: Mention) -> bool:
    """Whether the acceptance note has the same amount, if only as an effect: "no read is shorter than 30"."""
    echoes = [other.amount for clause in reading.acceptance for other in clause.mentions]
    return mention.amount is not None and mention.amount in echoes and not mention.clause.is_speech


def _spelt_value(reading: EntryReading, candidates: list[Mention], name: str, present: Any, wanted: Any) -> Any:
    agreeing = [mention for mention in candidates if _can_be(mention, wanted, present)]
    if agreeing:
        reading.decide(next((mention for mention in agreeing if mention.follows("new")), agreeing[0]))
        reading.use(*agreeing)
        return wanted
    if not any(mention.follows("new") for mention in candidates) and (word := bare_word(reading, present)):
        return word
    if not candidates:
        return ABSENT
    assigned = [mention for mention in candidates if _is_assigned(mention)]
    chosen = reading.choose(assigned or candidates, "new", f"the new value of {name}", "value")
    reading.decide(chosen)
    if not reading.is_witnessed(chosen):
        _check_unwitnessed(reading, chosen, present)
    if chosen.amount is None or is_plain(chosen):
        return value_of(chosen, present)
    certain = readings_of(chosen, present)[0]
    if certain is ABSENT:
        raise Question(f'what does "{chosen.clause.shown}" come to? The value is {_shown(present)} now', "value")
    return certain


def _is_assigned(mention: Mention) -> bool:
    """Whether it is the right side of "`key` = value", and not of a sum."""
    left = mention.clause.mentions[: mention.before.count(HOLE)]
    return mention.before.endswith(f"{HOLE} = ") and bool(left) and left[-1].style != "number"


def _is_own_unit(reading: EntryReading, word: str) -> bool:
    """Whether the word after a number leaves it as it is: a plain count, or a word of the anchor or the old value."""
    is_beside_old = any(used.after.startswith(f" {word}") for used in reading.used if used not in reading.decisive)
    return is_one_of(word, "plain_units") or is_beside_old or word.removesuffix("s") in reading.entry.anchor.lower()


def _check_unwitnessed(reading: EntryReading, mention: Mention, present: Any) -> None:
    """Without a second witness, the wording itself must mark the mention as the whole new value."""
    is_amount = as_number(present) is not None
    if is_amount and mention.amount is None and value_of(mention) not in (None, ""):
        raise Question(f"`{mention.text}` is no number, as the present value is: what is the new value?", "value")
    if mention.style == "number" and _NUMBER_GOES_ON.match(mention.after):
        raise Question(f"is `{mention.text}` the whole value?", "value")
    unit = re.match(r" ([a-z]+)", mention.after)
    if unit and mention.style == "number" and is_plain(mention) and not _is_own_unit(reading, unit[1]):
        raise Question(
            f'is "{mention.text}{unit[0]}" in the unit of the parameter, which is {_shown(present)} now?', "value"
        )
    is_in_request = mention.style == "code" and (
        mention.clause.order or _stands_alone(mention) or starts_with(mention.after, "on_these")
    )
    if not (mention.follows("new") or mention.is_preferred or is_in_request or is_amount):
        raise Question(f"is `{mention.text}` the new value?", "value")
    is_text = isinstance(present, str) and present and not is_amount and as_truth(present) is None
    if is_text and says(mention.clause.text, "appends", "adds", "takes_out") and present not in mention.text:
        raise Question(f"is `{mention.text}` the whole new value, or a change to {quoted(present)}?", "value")


def _repeated_value(reading: EntryReading, olds: list[Mention], present: Any) -> Any:
    """An entry may order the value that is there already. The engine then reports that nothing changes."""
    for old in olds:
        is_ordered = old.clause.order and old.follows("new") and not old.follows("present", "rejected")
        if is_ordered and not old.is_kept:
            reading.decide(old)
            return value_of(old, present)
    return ABSENT


def _new_list(reading: EntryReading, candidates: list[Mention], present: list[Any], wanted: Any) -> Any:
    """An entry may add to a list, or take from it. ``ABSENT`` when it gives the whole new list."""
    if any(isinstance(value_of(mention), list) for mention in candidates):
        return ABSENT
    items = [str(item) for item in present]
    cited = [mention for mention in reading.mentions if mention.is_cited and not mention.is_kept]
    leaving = [mention for mention in cited if mention.text in items and mention.follows("takes_out", "rejected")]
    coming = [mention for mention in candidates if mention.is_cited and mention.text not in items]
    given = [item.strip() for mention in coming for item in mention.text.split(",")]
    added = [item for item in dict.fromkeys(given) if item not in items]
    reading.facts |= set(items)
    if isinstance(wanted, list) and set(map(str, wanted)) - set(items) == set(added):
        value = wanted
    elif leaving or (coming and reading.says("appends", "adds")):
        gone = {mention.text for mention in leaving}
        value = [*(item for item in present if str(item) not in gone), *added]
    elif (
        len(coming) == 1
        and coming[0].follows("new")
        and (len(present) <= 1 or len(given) > 1)
        and not _is_listed(coming[0])
    ):
        value = given
    else:
        raise Question(f"what is the whole new list? It is {quoted(present)} now", "value")
    for mention in (*coming, *leaving):
        reading.decide(mention)
    return value


def _is_listed(mention: Mention) -> bool:
    return mention.before.endswith((f"{HOLE} and ", f"{HOLE}, ")) or mention.after.startswith(
        (f" and {HOLE}", f", {HOLE}")
    )


def _check_present(mentions: list[Mention], name: str, present: Any) -> None:
    """An entry that starts from another value than the workflow has was written for something else."""
    if present is ABSENT or present in (None, ""):
        return
    stated = [mention for mention in mentions if _states_present(mention, present)]
    items = [present, *present] if isinstance(present, list) else [present]
    if stated and not any(is_same(value_of(mention, present), item) for mention in stated for item in items):
        problem = f"it takes {name} to be `{stated[0].text}`, but that is {quoted(present)}"
        raise Question(f"{problem}: does the edit still hold?")


def _states_present(mention: Mention, present: Any) -> bool:
    if mention.clause.is_reason or mention.clause.is_speech or not is_plain(mention):
        return False
    is_comparable = mention.is_cited if as_number(present) is None else mention.amount is not None
    is_start = mention.after.startswith(" →") and mention.clause.field != "anchor"
    return is_comparable and (is_start or mention.follows("present"))


def _check_direction(reading: EntryReading, name: str, present: Any, value: Any) -> None:
    """ "Raise it to 10" of a value that is 30 was written for something else."""
    now, then = as_number(present), as_number(value)
    if now is None or then is None or now == then or not reading.decisive:
        return
    clause = reading.decisive[-1].clause
    opposite = "raising_verbs" if then < now else "lowering_verbs"
    if starts_with(clause.text, opposite) and not any(mention.amount == now for mention in clause.mentions):
        raise Question(f'it says "{clause.shown}", but {name} is {quoted(present)}: does the edit still hold?')
