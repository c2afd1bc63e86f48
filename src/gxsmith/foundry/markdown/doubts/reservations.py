"""Ask about an entry whose own words withdraw it, set a condition, limit its scope or leave a choice."""

import re

from gxsmith.foundry.markdown.text.mentions import Clause, Mention
from gxsmith.foundry.markdown.text.names import ports_of
from gxsmith.foundry.markdown.text.reading import EntryReading, Question
from gxsmith.foundry.markdown.words import HOLE, is_one_of, pattern_of, says, starts_with
from gxsmith.patterns import lazy_regex

__all__ = ["check_reservations"]

# A suggestion that a decision follows: "suggested 2 but settled on".
_OVERRULED = lazy_regex(r"^.*\b(?:but|then) (?=(?:settled on|agreed on|chose|decided on) ?$)")
_CHOICE_AFTER = lazy_regex(rf"[ %a-z]{{0,4}},? ?(?:or|/) ?(?:\w+ ){{0,2}}{HOLE}")
"""Follows the 5 of "5 or maybe 10"."""
_CHOICE_BEFORE = lazy_regex(rf"{HOLE}[ %a-z]{{0,4}},? or (?:\w+ ){{0,2}}$")
_RUNS_ON = lazy_regex(rf"{HOLE}|[^\W\d]\w*{HOLE}|\w[^{HOLE}]*\S{HOLE}")
"""Follows a text that a quotation mark inside it has cut short."""
_CLOSING_QUOTE = lazy_regex(r"'\W*$")
_PURPOSE = lazy_regex(r"\b(?:because|since|so that|so(?= (?:the|it|we|they|users|people)\b))")
_INDIRECT_QUESTION = lazy_regex(r"\b(?:even|as|see|check|tell|know|judge|shows?) (?:if|whether)\b|\bif any\b")
_DENIAL = lazy_regex(
    rf"\W*(?:do not|don't|never) (\w+)(?: (?:it|this|the step|the input|the output|yet|{HOLE})|$)", re.I
)
"""Matches "Do not remove this step", but not "Do not remove duplicates"."""
_SCOPE = r"(?P<scope>[^,;:()]{1,80})"
_SCOPES = (
    # "for the paired-end libraries only"
    lazy_regex(rf"\b(?:for|on|in|with) {_SCOPE} (?:only|alone|exclusively)(?= ?(?:$|[,;:.)]|and\b))", re.I),
    # "(tumour samples only)"
    lazy_regex(
        rf"(?:^|[,(]) ?(?![^,()]{{0,80}}(?:{HOLE}|\b(?:for|on|in|with)\b)){_SCOPE}(?<=s) only(?= ?(?:$|[,;:.)]))", re.I
    ),
    # "only for the controls", "except on the first lane"
    lazy_regex(rf"\b(?:only|just|solely|exclusively|except|but not) (?:for|on|in|when|where) {_SCOPE}", re.I),
    # "for all samples except the controls"
    lazy_regex(
        rf"\b(?:for|on|in) (?:all|every|each) (?:\S+ ){{1,3}}(?:except|but|apart from|other than) {_SCOPE}", re.I
    ),
)
_FURTHER_DOWN = lazy_regex(r"\blater(?= (?:step|tool|job|subworkflow|output|analysi|analyse)s?\b)", re.I)
"""Matches the word in "the later steps", where it tells a place in the workflow and not a time."""
_EITHER_ONE = lazy_regex(r"\beither(?= (?:step|input|output|one|of them)\b)")
"""Matches the word in "nothing reads from either step", where it leaves no choice."""
_KINDS_FOR_ALL_DATA = ("change-parameter", "rewire", "replace-tool", "remove-step")


def check_reservations(reading: EntryReading) -> None:
    """Raise a question if the entry may not be meant as it was read."""
    for mention in reading.decisive:
        _check_wording(reading, mention)
    for clause in (*reading.request, *reading.acceptance):
        if _is_in_doubt(reading, clause):
            raise Question(f'it says "{clause.shown}": is the edit to be made, and if so as it stands?')
    for clause in reading.intent:
        if _limits_scope(reading, clause):
            raise Question(f'it says "{clause.shown}", but the edit would hold for all data: is it to be made?')
    for clause in _afterwords(reading):
        if _qualifies(reading, clause):
            raise Question(f'it goes on "{clause.shown}": is the edit to be made as it stands?')
    if _expects_no_change(reading):
        raise Question(f'its acceptance note expects no change ("{reading.entry.acceptance}"): is the edit to be made?')


def _check_wording(reading: EntryReading, mention: Mention) -> None:
    if mention.is_cited and (_RUNS_ON.match(mention.after) or _has_spare_quote(reading, mention)):
        raise Question(f'where does the quoted text end in "{mention.clause.shown}"?')
    is_choice = _CHOICE_BEFORE.search(mention.before) or (
        _CHOICE_AFTER.match(mention.after) and not _is_step_before_port(reading, mention)
    )
    is_dictated = reading.kind == "annotate" and mention.before.endswith(("should say ", "must say "))
    if is_choice or (mention.follows("inexact") and not (reading.is_confirmed or is_dictated)):
        raise Question(f'"{mention.clause.shown}" leaves a choice: what is decided?')
    if says(_OVERRULED.sub("", mention.before), "tentative") and not mention.clause.order:
        raise Question(f'"{mention.clause.shown}" is only a suggestion: is it decided?')
    if says(re.split("[,:]", mention.before)[-1], "negations") and not mention.clause.is_reason:
        raise Question(f'it says "{mention.clause.shown}": is the edit to be made?')


def _has_spare_quote(reading: EntryReading, mention: Mention) -> bool:
    """Whether an apostrophe may have closed a text too early, as in 'The users' own genome'."""
    return f"'{mention.text}'" in reading.entry.intent and _CLOSING_QUOTE.search(mention.after) is not None


def _is_step_before_port(reading: EntryReading, mention: Mention) -> bool:
    """Matches the step in "`Racon` / `consensus`"."""
    mentions = mention.clause.mentions
    if mention not in mentions[:-1] or not mention.after.lstrip().startswith("/"):
        return False
    port = mentions[mentions.index(mention) + 1].text
    return any(port in ports_of(step) for step in reading.names.steps_or_tool(mention.text))


def _carries_request(reading: EntryReading, clause: Clause) -> bool:
    is_decisive = any(mention.clause is clause for mention in reading.decisive)
    return is_decisive or (bool(clause.order) and not clause.is_speech)


def _limits_scope(reading: EntryReading, clause: Clause) -> bool:
    """Whether a clause limits the edit to some of the data, or to some runs. A step treats all its data alike."""
    if reading.kind not in _KINDS_FOR_ALL_DATA or clause.is_reason:
        return False
    is_request = _carries_request(reading, clause)
    for pattern in _SCOPES:
        found = pattern.search(clause.text)
        if found is None:
            continue
        stands_alone = is_one_of(clause.text[: found.start()].strip(" ,("), "leads_to_scope") or not found.start()
        statement = clause.text[: found.start()].rpartition(":")[2]
        is_custom = says(statement, "people") and HOLE not in statement and not says(statement, "new")
        if is_custom or not (is_request or stands_alone):  # a custom is "they run it only on final annotations"
            continue
        first = clause.text.count(HOLE, 0, found.start("scope"))
        names = clause.mentions[first : first + found["scope"].count(HOLE)]
        is_target = bool(names) and all(name.text in reading.entry.anchor for name in names)
        if not is_target and not says(found["scope"], "own_scope"):
            return True
    return False


def _is_in_doubt(reading: EntryReading, clause: Clause) -> bool:
    if says(clause.text, "withdrawn"):
        return True
    if reading.kind in ("add-step", "replace-tool") and says(clause.text, "about_the_tool"):
        return False  # the tool and its version are meant to be settled later
    if says(clause.text, "unsettled"):
        return True
    if clause.is_reason:
        return False
    if not clause.is_speech and (clause.is_question or starts_with(clause.text, "opens_condition")):
        return clause.field != "acceptance" or clause is reading.acceptance[0]
    return _is_denial(reading, clause) or (_carries_request(reading, clause) and _is_hedged(clause))


def _is_denial(reading: EntryReading, clause: Clause) -> bool:
    denial = _DENIAL.match(clause.text)
    if denial is None or not reading.is_own_verb(denial[1]):
        return False
    return all(mention.text in reading.entry.anchor or mention in reading.used for mention in clause.mentions[:1])


def _is_hedged(clause: Clause) -> bool:
    """A condition counts anywhere in the sentence but in its purpose: "so that it fails if the file is empty"."""
    own = next((part for part in _PURPOSE.split(clause.sentence) if clause.text.strip(" ,") in part), clause.text)
    return bool(says(_INDIRECT_QUESTION.sub("", own), "hedges"))


def _afterwords(reading: EntryReading) -> list[Clause]:
    """The clauses after the one that asks for the edit. Where the anchor says it all, that is all of the intent."""
    decisive = [
        index for index, clause in enumerate(reading.intent) if any(m.clause is clause for m in reading.decisive)
    ]
    orders = [index for index, clause in enumerate(reading.intent) if reading.is_own_verb(clause.order)]
    last = (decisive or orders[:1] or [-1])[-1]
    return reading.intent[last + 1 :]


def _qualifies(reading: EntryReading, clause: Clause) -> bool:
    if clause.is_reason:
        return clause.text.lstrip().startswith("which") and bool(
            says(clause.text, "people") and says(clause.text, "unwanted")
        )
    if starts_with(clause.text, "self_correction"):
        return True
    if not clause.is_speech and says(clause.text, "afterthoughts", "about_the_edit"):
        return True
    if reading.decisive and not clause.is_speech and _revisits(reading, clause):
        return True
    is_personal = re.search(rf"{pattern_of('people')}(?: \S+){{0,3}} {pattern_of('reluctance')}", clause.text, re.I)
    if is_personal and not clause.is_speech and reading.decisive and not says(clause.text, "about_the_tool"):
        return True
    is_unneeded = (
        reading.kind.startswith("remove-") and says(clause.text, "unneeded") and not says(clause.text, "hedges")
    )
    describes = bool(clause.mentions) and all(mention.follows("present") for mention in clause.mentions)
    if reading.is_confirmed or describes or is_unneeded or (clause.keeps and clause.mentions):
        return False
    has_turn = says(_EITHER_ONE.sub("any", _FURTHER_DOWN.sub("next", clause.text)), "turns", "hedges")
    return bool(has_turn) and (bool(reading.decisive) or not clause.is_speech)


def _revisits(reading: EntryReading, clause: Clause) -> bool:
    """Whether a later clause comes back to the decision. It then speaks of people or of the value."""
    if says(clause.sentence, "about_the_tool") and reading.kind in ("add-step", "replace-tool"):
        return False
    decided = reading.decisive[-1]
    if _tells_how_it_was_decided(reading, clause, decided):
        return False
    if decided.amount is not None:
        for mention in clause.mentions:
            is_alone = len(clause.mentions) == 1 and mention.amount not in (None, decided.amount)
            is_old_kept = mention in reading.used and mention.follows("keeps_at")
            if is_alone and (is_old_kept or (mention not in reading.used and starts_with(mention.after, "is_better"))):
                return True
    is_about_decision = says(clause.text, "people") or starts_with(clause.text, "the_edit") or _is_subjectless(clause)
    return bool(is_about_decision and says(clause.text, "qualifiers")) and not (clause.keeps and clause.mentions)


def _tells_how_it_was_decided(reading: EntryReading, clause: Clause, decided: Mention) -> bool:
    """Matches "The user first said 60", where ", then settled on 50" follows and 50 is the edit's value."""
    following = reading.intent[reading.intent.index(clause) + 1 :]
    if not (following and clause.mentions) or not all(mention.is_rejected for mention in clause.mentions):
        return False
    return any(mention.text == decided.text and _OVERRULED.match(mention.before) for mention in following[0].mentions)


def _is_subjectless(clause: Clause) -> bool:
    """Matches "but did not commit", which goes on from the clause before."""
    return bool(re.match(r"\W*(?:but|and) (?:did|does|has|have|is|was|will)\b", clause.text))


def _expects_no_change(reading: EntryReading) -> bool:
    if is_one_of(re.split(r"[;,(\u2014]| - ", reading.entry.acceptance)[0], "no_acceptance"):
        return True
    if len(reading.acceptance) != 1:
        return False
    clause = reading.acceptance[0]
    is_about_target = all(mention.text in reading.entry.anchor for mention in clause.mentions)
    return is_about_target and starts_with(clause.text, "the_target_is") and bool(says(clause.text, "same_as_before"))
