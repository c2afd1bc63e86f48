"""Find the label that an entry gives to a step, an input or an output."""

from itertools import pairwise

from gxsmith.foundry.markdown.text.mentions import Mention
from gxsmith.foundry.markdown.text.reading import EntryReading, Question
from gxsmith.foundry.markdown.text.values import typed
from gxsmith.foundry.markdown.words import HOLE, is_one_of, starts_with
from gxsmith.patterns import lazy_regex

__all__ = ["new_label", "paired_label", "unquoted"]

_NEW_ANCHOR = lazy_regex(r"`?new`?(?: step| input| output)?: ([A-Z][\w -]*\w)")
"""Matches "new: Minimum coverage"."""
_PAIRS = lazy_regex(rf" (?:→|to|as|becomes|under the label)(?: (?:the )?(?:workflow )?output)? {HOLE}")
_ARTICLE_FOLLOWS = lazy_regex(r"(?:,|:| is| [\u2013\u2014-]) an? ")
_CORRECTION = lazy_regex(rf"(?:Fix|Correct) the (?:spelling|typo|label|name): {HOLE}")
_SETTINGS = ("type", "optional", "format", "default", "collection_type", "hide")


def unquoted(text: str) -> str:
    """A text without the quotes that it may have inside its backticks."""
    return str(typed(text)) if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def new_label(reading: EntryReading, mentions: list[Mention], what: str, gap: str) -> str:
    """The one label among the mentions. The acceptance note must not expect another."""
    bare = _NEW_ANCHOR.fullmatch(reading.entry.anchor.partition("\n")[0])
    if bare and not any(mention.is_cited for mention in mentions):
        reading.use(*(mention for mention in mentions if mention.text in bare[1]))
        return reading.decide(Mention(bare[1], "label", reading.anchor[0], "", "", False))
    candidates = _candidates(reading, mentions) or _expected(reading) or _whole_title(reading)
    chosen = reading.choose(candidates, "names_it", what, gap)
    label = unquoted(reading.decide(chosen))
    if "\n" in label:
        raise Question(f"{what} runs over several lines: what is it?", gap)
    if label != label.strip():
        raise Question(f"a quotation mark or backtick may be missing: what is {what}?", gap)
    is_expected = chosen in reading.witnesses or reading.is_witnessed(chosen)
    if not is_expected and (other := _other_label_expected(reading)):
        raise Question(f"the intent says `{label}` and the acceptance note `{other.text}`: which?", gap)
    return label


def _only_in_note(reading: EntryReading) -> list[Mention]:
    """The names that the acceptance note cites, and that neither the workflow nor the request has."""
    request = f"{reading.entry.anchor} {reading.entry.intent}"
    cited = [mention for mention in reading.witnesses if mention.is_cited and not mention.follows("inside_data")]
    return [mention for mention in cited if mention.text not in reading.names and mention.text not in request]


def _is_called_a_part(mention: Mention) -> bool:
    return mention.follows("labels_it") or mention.noun in ("step", "input", "output")


def _other_label_expected(reading: EntryReading) -> Mention | None:
    return next((each for each in _only_in_note(reading) if _is_called_a_part(each) or not each.before.strip()), None)


def _candidates(reading: EntryReading, mentions: list[Mention]) -> list[Mention]:
    """The mentions that are marked as a label or, failing that, stand in the request. A name in use comes last."""
    possible = [mention for mention in mentions if _has_form_of_label(mention)]
    marked = [mention for mention in possible if _is_marked(reading, mention)]
    asked = [mention for mention in possible if mention.clause.order or mention.clause.text.strip() == HOLE]
    found = marked or [mention for mention in asked if not mention.clause.is_speech]
    fresh = [mention for mention in found if mention.text not in reading.names or mention.follows("labels_it")]
    explicit = [mention for mention in fresh if mention.follows("labels_it") and not mention.clause.is_speech]
    if len({mention.text for mention in explicit}) == 1 and reading.is_witnessed(explicit[0]):
        return explicit
    return fresh or [mention for mention in found if mention.follows("names_it") or _opens_new_input(reading, mention)]


def _expected(reading: EntryReading) -> list[Mention]:
    """Where the request gives no label at all, the acceptance note may: "an output `Log` exists"."""
    if any(
        mention.is_cited and mention.text not in reading.names
        for mention in reading.free
        if mention.follows("names_it")
    ):
        return []
    return [mention for mention in _only_in_note(reading) if _is_called_a_part(mention)]


def _whole_title(reading: EntryReading) -> list[Mention]:
    """A new part's heading may be nothing but its label, as in "add-input: `Minimum length`"."""
    if not reading.kind.startswith("add-") or [clause.text.strip() for clause in reading.title] != [HOLE]:
        return []
    return [mention for mention in reading.title[0].mentions if mention.is_cited and mention.text not in reading.names]


def _has_form_of_label(mention: Mention) -> bool:
    is_named = mention.follows("labels_it", "new") and not mention.text.islower()  # "new `Source`"
    if (is_one_of(mention.text, "anchor_terms") and not is_named) or (
        mention.assignment and mention.assignment[0] in _SETTINGS
    ):
        return False
    return mention.is_cited or (
        mention.style == "word" and mention.follows("names_it") and not mention.after.strip(" ,")
    )


def _is_marked(reading: EntryReading, mention: Mention) -> bool:
    is_declared = mention.clause.field == "anchor" or mention.noun in ("input", "output", "step")
    is_declared = is_declared or (reading.kind == "add-input" and mention.noun == "key")  # "an integer parameter `n`"
    is_declared = is_declared or starts_with(mention.after, "is_the_name") or _opens_new_input(reading, mention)
    is_declared = is_declared or (reading.kind == "relabel" and _CORRECTION.fullmatch(mention.clause.text) is not None)
    return is_declared or mention.follows("names_it") or reading.is_witnessed(mention)


def _opens_new_input(reading: EntryReading, mention: Mention) -> bool:
    """Whether it is the name in an intent such as "`Minimum coverage`, an integer"."""
    is_first = bool(reading.intent) and mention.clause is reading.intent[0] and not mention.before.strip()
    return reading.kind == "add-input" and is_first and _ARTICLE_FOLLOWS.match(mention.after) is not None


def paired_label(reading: EntryReading, name: str) -> str:
    """In an entry about several parts, the label that directly follows one of them: "`a` to `b`"."""
    found = [
        following
        for clause in reading.request
        for mention, following in pairwise(clause.mentions)
        if mention.text == name and _PAIRS.match(mention.after) and following.is_cited
    ]
    if len({mention.text for mention in found}) != 1:
        raise Question(f"the entry names several parts: what is the label for `{name}`?")
    return reading.decide(found[0])
