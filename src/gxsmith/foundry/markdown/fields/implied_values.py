"""Values that an intent gives without marking them: "turn it off", "double it", "use skesa instead of spades"."""

import re
from decimal import Decimal
from typing import Any

from gxsmith.foundry.markdown.text.mentions import REFERENCE
from gxsmith.foundry.markdown.text.reading import EntryReading, Question, ticked
from gxsmith.foundry.markdown.text.values import as_number, as_truth, is_same, plain_number
from gxsmith.foundry.markdown.words import is_one_of, pattern_of, says
from gxsmith.patterns import lazy_regex
from gxsmith.workflow.state import ABSENT

__all__ = ["NUMBER_WORDS", "bare_word", "described_value", "scaled"]

NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_FACTORS = {"double": "2", "twice": "2", "triple": "3", "halve": "0.5", "half": "0.5"}
_SCALING_ORDER = lazy_regex(r"(?:^\W*|[,:] |\bso )(double|triple|halve)\b", re.IGNORECASE)
_WORD = r"([A-Za-z][\w-]*)"
_STATED_WORD = lazy_regex(rf"\b(?:reads|is|equals|=) {_WORD}\s*(?:$|[,(]|(?:and|on)\b)")
"""In an acceptance note: "assembler reads skesa"."""


def bare_word(reading: EntryReading, present: Any) -> str | None:
    """A word without quotes is a value if it is set against the present one, or the acceptance note states it too."""
    if not isinstance(present, str) or as_number(present) is not None or as_truth(present) is not None:
        return None
    old, end = re.escape(present), r"\s*(?:$|[,(]|(?:because|so|for|since)\b)"
    contrast = rf"(?:\b{old} → |[Ff]rom {old} to ){_WORD}{end}"
    contrast += rf"|(?:[Uu]se|to) {_WORD} (?:instead of|in place of|rather than) {old}\b"
    # Prose that writes "SPAdes" for ``spades`` does not spell the new value either, so case counts.
    texts = [clause.text for clause in reading.request if not clause.is_speech]
    contrasted = {"".join(found) for text in texts for found in re.findall(contrast, text)}
    cued = {word for text in texts for word in re.findall(rf"{pattern_of('new')}:? {_WORD}", text, re.IGNORECASE)}
    notes = [clause.text for clause in reading.acceptance if not clause.text.lower().startswith(("it is", "this is"))]
    stated = {word for text in notes for word in _STATED_WORD.findall(text)}
    stated = {word for word in stated - {present} if not is_one_of(word, "keeps", "filler")}
    words = (cued | contrasted) & stated or (contrasted if present and not stated else set())
    words = {word for word in words if word.islower() or not present.islower()}
    if len(words) > 1:
        raise Question(f"which of {ticked(sorted(words))} is the new value?", "value")
    reading.is_confirmed = reading.is_confirmed or bool(words & stated)
    return words.pop() if words else None


def scaled(text: str, present: Any) -> list[int | float]:
    """What the words "double", "half" and the like in a text make of the present value."""
    now = as_number(present)
    words = [word for word in re.findall("[a-z]+", text.lower()) if word in _FACTORS]
    return [] if now is None else [plain_number(now * Decimal(_FACTORS[word])) for word in words]


def described_value(reading: EntryReading, key: str, present: Any, wanted: Any) -> Any:
    """The value of an intent that spells none. ``wanted``, the acceptance note's, holds if the intent allows it."""
    if wanted is not ABSENT and not is_same(wanted, present):
        return wanted if _allows(reading, key, present, wanted) else ABSENT
    if as_truth(present) is not None:
        switched = _switched(reading, key)
        return ABSENT if switched in (None, as_truth(present)) else switched
    if (borrowed := _borrowed(reading)) is not ABSENT:
        return borrowed
    orders = [order for clause in reading.request for order in _SCALING_ORDER.findall(clause.text)]
    amounts = scaled(" ".join(orders), present)
    return amounts[0] if len(amounts) == 1 else ABSENT


def _borrowed(reading: EntryReading) -> Any:
    """The value of another entry, as in "the same value as in edit 2"."""
    for clause in reading.intent:
        if says(clause.text, "same_value") and not says(clause.text, "negations", "reasons", "the_reason"):
            numbers = [
                int(reference["numbers"])
                for reference in REFERENCE.finditer(clause.text)
                if reference["numbers"].isdecimal()
            ]
            numbers += [0] if re.search(r"\b(?:previous (?:edit|entry|change)|above)\b", clause.text) else []
            if len(numbers) == 1:
                return reading.earlier_values.get(numbers[0], ABSENT)
    return ABSENT


def _allows(reading: EntryReading, key: str, present: Any, wanted: Any) -> bool:
    if as_truth(wanted) is not None:
        return _switched(reading, key) in (None, as_truth(wanted))
    prose = " ".join(clause.text for clause in reading.request).lower()
    amounts = scaled(prose, present)
    amounts += [NUMBER_WORDS.index(word) for word in re.findall(r"\bto (\w+)", prose) if word in NUMBER_WORDS]
    return any(is_same(amount, wanted) for amount in amounts) if amounts else bool(reading.intent)


def _switched(reading: EntryReading, key: str) -> bool | None:
    """What "turn it on" or "off" makes of a key. Turning a thing off makes a key such as ``disable_x`` true."""
    on, off = reading.says("switches_on"), reading.says("switches_off")
    if bool(on) == bool(off):
        return None
    words = key.rpartition("|")[2].split("_")
    is_negative = is_one_of(words[0], "negative_keys") or is_one_of(words[-1], "negative_keys")
    is_about_the_key = bool(re.search(r"\b(?:it|this)\b|§", on or off))
    return bool(on) != (is_negative and not is_about_the_key)
