"""The values in an entry, and whether a draft's value is the one that the entry asks for."""

import re
from collections.abc import Collection, Iterator
from typing import Any, Literal

from msgspec import Struct

from gxsmith.audit.prose.entries import ProseEntry
from gxsmith.audit.prose.text import Text
from gxsmith.audit.values import alike, shown
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.workflow.state import ABSENT, TRUTH

__all__ = [
    "Support",
    "Value",
    "confirmed",
    "contradicted",
    "is_settled",
    "may_spell",
    "plausible",
    "support_for",
    "values_in",
]

_VALUE = lazy_regex(
    r"""
    (?P<quoted>[`"'\u201c\u2018]\u2588*[`"'\u201d\u2019])       # `0.01`, as it is masked
    | (?<![\w.+\#-]) (?: -?\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)? | true | false ) (?![\w+-]|\.\d)   # 1,000 or true
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NEW_CUE = lazy_regex(
    r"""(?:\b(?: to | into | becomes? | be | use | with | as | reads? | default (?:\ of)? | called | named | labell?ed
        | (?:call|name|label)\ it | the\ (?:label|name) | (?:new|to)(?:\ \w+)?: | (?:value|label|default): )
        (?:\ the)? (?:\ new)? (?:\ workflow)? (?:\ (?:value|output|label|name|text|version))? :?
      | \u2192 | -> | => | = ) \s* $""",
    re.VERBOSE | re.IGNORECASE,
)
_OLD_CUE = lazy_regex(r"(?i)\b(?:from|was|currently|(?:current|old)(?: \w+)?:|instead of|rather than|not)\s*$")
_ENDS_CLAUSE = lazy_regex(
    r"(?i)\s*(?:$|[.,;:()\n\u2014]|(?:and|so|because|since|instead|rather|for|on|in|to|from|as|now)\b)"
)
_NUMBERING = lazy_regex(r"(?i)(?:\b(?:edit|entry|change|step|item|row)s? |^\s*|#)$")  # "edit 4" is no value
_NUMERAL = lazy_regex(r"-?\d[-\d.e]*")
_NOT_ALPHANUMERIC = lazy_regex(r"[\W_]+")


class Support(Struct, frozen=True):
    """What one entry says about one difference."""

    level: Literal["confirmed", "plausible", "contradicted"]
    reason: str = ""


def confirmed() -> Support:
    """The entry asks for exactly this."""
    return Support("confirmed")


def plausible(reason: str) -> Support:
    """The entry may ask for it."""
    return Support("plausible", reason)


def contradicted(reason: str) -> Support:
    """The entry is about the same thing, and asks for something else."""
    return Support("contradicted", reason)


class Value(Struct, frozen=True):
    """A quotation, a number or a truth value, with the role that the words before it give it."""

    text: str
    role: Literal["new", "old", "unclear"]
    is_code: bool = False
    has_unit: bool = False
    """Whether a word or sign follows a number, as in "7.5 Mb" or "80%"."""

    def equals(self, value: Any) -> bool:
        """Whether it spells a value."""
        if value is ABSENT:
            return False
        if value is None or value == "":
            return self.text in ("", "null", "None", "''", '""')
        ours, theirs = " ".join(self.text.split()), " ".join(value.split()) if isinstance(value, str) else value
        if isinstance(theirs, str) and not self.is_code:
            ours, theirs = ours.rstrip(".,"), theirs.rstrip(".,")  # a full stop may stand inside the quotation marks
        return alike(ours, theirs) or (self.is_code and alike(ours.strip("\"'"), theirs))

    def resembles(self, value: Any) -> bool:
        """Whether it may be the name that a form shows for a value, or the value in another notation."""
        ours, theirs = (_NOT_ALPHANUMERIC.sub("", str(each)).lower() for each in (self.text, value))
        is_number = _NUMERAL.fullmatch(self.text) is not None
        return isinstance(value, list | dict) or (not self.is_code and not is_number and ours == theirs)


def values_in(text: Text) -> Iterator[Value]:
    """Each value that stands in a text."""
    for match in _VALUE.finditer(text.masked):
        before, after = text.masked[max(0, match.start() - 60) : match.start()], text.masked[match.end() :]
        written = text.plain[match.start() : match.end()]
        role: Any = "unclear"
        if _OLD_CUE.search(before):
            role = "old"
        elif _NEW_CUE.search(before):
            role = "new"
        if match["quoted"]:
            is_number = re.fullmatch(r"[\d.]+", written[1:-1]) is not None
            yield Value(written[1:-1], role, written[0] == "`", is_number and not _ENDS_CLAUSE.match(after))
        elif not _NUMBERING.search(before):
            yield Value(written.replace(",", ""), role, has_unit=not _ENDS_CLAUSE.match(after))


def support_for(entry: ProseEntry, old: Any, new: Any, names: Collection[str], text: Text | None = None) -> Support:
    """Whether an entry asks for a new value. ``names`` are the labels and keys in it, which are no values."""
    text = entry.intent if text is None else text
    values = [each for each in values_in(text) if each.equals(new) or each.text not in names]
    others = [each for each in values if not each.equals(old) and each.role != "old"]
    targets = [each for each in others if each.role == "new"]
    accepted = [each for each in values_in(entry.acceptance.without("negation")) if not each.equals(old)]
    agreed = [each for each in others if any(other.equals(each.text) for other in accepted)]
    rivals = [each for each in (agreed or targets or others) if not each.equals(new)]
    stands = [each for each in others if each.equals(new)]
    if stands and not rivals:
        is_exact = bool(agreed) or not (text.says("relative") or any(each.has_unit for each in stands))
        is_single = bool(agreed) or all(each.equals(new) for each in others if not each.has_unit)
        if is_exact and is_single and is_settled(entry, stands[0].text, bool(agreed)):
            return confirmed()
        return plausible(f"{quoted(new)} stands in it, among words that may qualify it")
    is_noted = any(each.equals(new) and not each.has_unit for each in accepted)  # "has 3 lines" is no setting
    if not others and is_noted and is_settled(entry, "", True):
        return confirmed() if all(each.equals(new) or each.text in names for each in accepted) else plausible("")
    asked = [each for each in agreed if each.role == "new" or not targets] or targets
    if not asked and entry.kind == "relabel":
        asked = [each for each in others if each.text not in str(old)]
    if len({each.text for each in asked}) == 1:
        is_outvoted = not stands or (agreed and asked[0].role == "new" and stands[0].role != "new")
        if is_outvoted and _rules_out(asked[0], new, text, bool(agreed), accepted):
            return contradicted(f"it asks for {quoted(asked[0].text)}")
    if isinstance(new, str) and not others and _ends_request(text, new) and is_settled(entry, new, False):
        return confirmed()
    return plausible(f"the audit cannot tell whether it asks for {shown(new)}")


def may_spell(asked: Value, new: Any) -> bool:
    """Whether a value in an entry is the draft's, or may be that in other words or on another scale."""
    if new is ABSENT:
        return False
    if asked.equals(new) or asked.resembles(new) or _is_rescaled(asked, new):
        return True
    if str(new).lower() in TRUTH and asked.text.lower() not in TRUTH:
        return True
    return bool(_NUMERAL.fullmatch(str(new)) and not _NUMERAL.fullmatch(asked.text))


def _rules_out(asked: Value, new: Any, text: Text, is_agreed: bool, accepted: list[Value]) -> bool:
    """Whether the one value that an entry asks for certainly is not the draft's."""
    if may_spell(asked, new) or any(each.equals(new) for each in accepted):
        return False
    is_relative = any(clause.says("relative") for clause in text.clauses if asked.text in clause.source)
    return is_agreed or not (is_relative or asked.has_unit or text.narration.says("hedge"))


def _is_rescaled(asked: Value, new: Any) -> bool:
    """A number with a unit may be stored on another scale: 80% as 0.8."""
    digits = [re.sub(r"\D", "", str(each)).strip("0") for each in (asked.text, new)]
    return asked.has_unit and digits[0] == digits[1]


def _ends_request(text: Text, value: str) -> bool:
    """Whether a text that is not quoted runs from a cue to the end, as in "Rename to Enriched GO terms"."""
    body = text.plain.rstrip(". ")
    return bool(value) and body.endswith(value.rstrip(".")) and bool(_NEW_CUE.search(body[: body.rfind(value[:-1])]))


def is_settled(entry: ProseEntry, word: str, is_accepted: bool) -> bool:
    """Whether nothing is left that could withdraw a request for a word.

    The acceptance note repeats the request, or else the request is the entry's last word and nothing hedges it.
    """
    if entry.standing != "in force" or not entry.has_known_place:
        return False
    if is_accepted:
        return not entry.intent.narration.says("hedge") or not entry.acceptance.says("hedge")
    sentences = re.split(r"(?<=[.!?])\s+(?=[A-Z])", entry.intent.masked)
    last = entry.intent.plain[-len(sentences[-1]) :]
    is_last = word in last or word in last.replace(",", "")
    is_last = is_last or (len(sentences) == 1 and entry.anchor.has(word) and not entry.anchor.says("hedge"))
    return is_last and not entry.intent.says("hedge") and not entry.expects_no_change
