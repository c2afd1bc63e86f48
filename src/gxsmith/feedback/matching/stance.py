"""Tell whether a text that has a correction's words speaks against the correction, or may do so."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from gxsmith.feedback.matching import thresholds
from gxsmith.feedback.matching.words import Terms, coverage, is_generic, one_of, terms
from gxsmith.patterns import lazy_regex

__all__ = ["denies", "embeds", "is_disowned", "rejects", "requested_terms", "states_as_fact", "warns"]

_CLAUSE_END = lazy_regex(r"[,;:!?()|\u2013\u2014]|\.(?!\w)| - |(?<!thing )\b(?:but|because|so that|since|otherwise)\b")
_MODAL = r"(?:should|must|shall|ought|please|let's|needs? to|has to|have to|better to)"
_ASKS = lazy_regex(rf"(?i)\b{_MODAL}\b")
_SUGGESTS = lazy_regex(r"(?i)\b[cw]ould\b")
_REFUSAL = rf"""
    (?:^[\W\d]*+|\b(?:{_MODAL}|to|and|then)\ )(?:{one_of("refusing")}|do\ not|don['\u2019]t|never)\b   # stop reusing
    | \b(?:should|must|shall|ought|may|need)(?:\ not|n['\u2019]t|\ never|\ no)\b                      # must not reuse
    | \b(?:(?:nobody|no\ one)\ (?:should|must|may)|(?:cannot|can['\u2019]t)\ be)\b
    | \b(?:not\ to|to\ not|instead\ of|rather\ than|as\ opposed\ to|in\ place\ of|no\ (?:more|need|reason))\b
    | \b(?:except|without\ \w+ing)\b
    | ^[\W\d]*+(?:no\ longer|under\ no|on\ no|at\ no)\b
"""
_REFUSES = lazy_regex(_REFUSAL, re.VERBOSE | re.IGNORECASE)
"""An instruction not to do what follows."""
_DENIES = lazy_regex(rf"{_REFUSAL} | \b{one_of('denying')}\b | n['\u2019]t\b", re.VERBOSE | re.IGNORECASE)
"""That, or a statement that what follows is not done."""
_DISAPPROVES = lazy_regex(
    rf"""\b{one_of("disapproving")}\b | ~~ | [\u274c\u2717\u2718\u26d4\U0001f6ab]       # struck or crossed out
        | (?:\b(?:not|never|no\ longer)|n['\u2019]t)\ (?:an?\ |be\ )?{one_of("approving")}\b   # is not safe
        | \b(?:should|must|shall)(?:\ not|n['\u2019]t|\ never)\ (?:be|happen)\b            # must not be reused
        | \b(?:be|is|was|been)\ (?:removed|dropped|stopped|disabled|undone)\W*+$           # is to be removed
        | ^\W*+(?:myth|previously|(?:old|current|actual)\ behaviou?r)$                     # a label before a colon
    """,
    re.VERBOSE | re.IGNORECASE,
)
_POINTS = lazy_regex(r"(?i)\b(?:this|that|these|so|following|above|below)\b")
_SUPPOSED = lazy_regex(r"\b(?:who|why|(?:if|when|unless) \w+|(?:any|every)thing but) $")  # if you reuse
_HARM = lazy_regex(rf"(?i)(?:this|that|doing so) (?:\w+ )?{one_of('harming')}\b")  # this breaks the draft
_WORD = lazy_regex(r"[\w'-]+")
_ITEM = lazy_regex(r"[-*+>|] |\d+\.(?: |$)|```|~~~")  # a part of a list, a table or a block
_UNDERSTOOD = terms(f"{one_of('approving')} {one_of('denying')}")
_REACH = 100
"""How many sentences above a passage its heading is looked for."""


@lru_cache(maxsize=4096)
def _clauses(text: str) -> list[str]:
    return [" ".join(clause.split()) for clause in _CLAUSE_END.split(text.replace("*", "")) if clause.strip()]


def _telling(found: Terms) -> Terms:
    return frozenset(term for term in found if not is_generic(term))


def _rejections(text: str, denial: re.Pattern[str]) -> Iterator[Terms]:
    """For each word against something, the terms that it bears on."""
    everything = terms(text)
    for clause in _clauses(text):
        if _DISAPPROVES.search(clause):
            yield everything if _is_verdict(clause) else terms(clause)
        elif found := denial.search(clause):
            yield everything if _is_verdict(clause) else terms(clause[found.start() :])
            if again := denial.search(clause, found.end()):  # "never stop reusing"
                yield terms(clause[again.start() :])


def _is_verdict(clause: str) -> bool:
    """Whether a clause names nothing of its own, and so is about its neighbours: "wrong", "which is a mistake"."""
    rest = _telling(terms(_DENIES.sub(" ", _DISAPPROVES.sub(" ", clause))))
    return len(rest) <= bool(_POINTS.search(clause))


def rejects(expected: str, text: str, *, denial_counts: bool = True) -> bool:
    """Whether only one of a correction and a text is against what both speak of.

    Without ``denial_counts``, "does not list the ports" reports a fault, and is not against listing them.
    """
    shared = terms(expected) & terms(text)
    verb = _telling(terms(_first_word(expected)) & shared)

    def count(said: str, denial: re.Pattern[str]) -> int:
        scopes = _rejections(said, denial)
        return sum(bool(verb & scope) or coverage(shared, scope) >= thresholds.NEGATED_IN_ONE for scope in scopes)

    is_different = count(expected, _DENIES) != count(text, _DENIES)
    return is_different and (denial_counts or bool(count(expected, _REFUSES) or count(text, _REFUSES)))


def denies(text: str) -> bool:
    """Whether a text has a word of denial."""
    return bool(_DENIES.search(text))


def is_disowned(sentences: Sequence[str], start: int, end: int) -> bool:
    """Whether a passage is rejected by its heading, the line that introduces it, or a sentence beside it."""
    above = sentences[max(start - _REACH, 0) : start][::-1]
    heading = next((text for text in above if text.startswith("#")), "")
    introduction = next((text for text in above if not _ITEM.match(text)), "")
    if warns(heading) or (introduction.rstrip("*_").endswith(":") and warns(introduction)):
        return True
    return any(map(_disowns, sentences[max(start - 1, 0) : end + 1]))


def _disowns(sentence: str) -> bool:
    """Whether a sentence rejects something that it does not name, as "That was a mistake." and "No." do."""
    if sentence.lower().strip(".!") == "no" or _HARM.match(sentence):
        return True
    return any(warns(clause) and _is_verdict(clause) for clause in _clauses(sentence))


def warns(text: str) -> bool:
    """Whether a text has a word against something."""
    return any(_DISAPPROVES.search(clause) or _REFUSES.search(clause) for clause in _clauses(text))


def embeds(expected: str, text: str, known: Terms) -> bool:
    """Whether a text says something about a correction, in words that are not ``known``, and does not just give it.

    No list holds every way to disapprove. But "It is folly to reuse the pin" and "Reusing the pin spoils the draft"
    both have the correction as a part of a larger statement.
    """
    wanted = terms(expected)
    for clause in _clauses(text):
        present = terms(clause)
        if coverage(wanted, present) < thresholds.MUCH_OF_CORRECTION:
            continue
        foreign = _telling(present - known - _UNDERSTOOD)
        if _is_embedded(expected.lower(), clause.lower(), foreign):
            return True
    return False


def _is_embedded(expected: str, clause: str, foreign: Terms) -> bool:
    """Only after a plain instruction may a clause go on in ``foreign`` terms."""
    verb = _first_word(expected)
    key = _telling(terms(verb) & terms(clause)) or _telling(terms(expected))
    word = next((word for word in _WORD.finditer(clause) if terms(word[0]) & key), None)
    if word is None:
        return False
    before, after = clause[: word.start()], clause[word.end() :]
    if word[0] == verb and (_SUPPOSED.search(before) or after.startswith(" no ")):
        return True
    is_other_form = word[0] not in _WORD.findall(expected)
    is_subject = is_other_form or before == "to " or after.startswith(" of ") or before.endswith(('"', "\u201c"))
    return bool(foreign if is_subject else foreign & terms(before))


def _first_word(text: str) -> str:
    return found[0] if (found := _WORD.search(text.lower())) else ""


def states_as_fact(expected: str, sentence: str) -> bool:
    """Whether a sentence reports as done what a correction asks for: "It reuses the pin" for "Reuse the pin"."""
    verb = _first_word(expected)
    asked = _telling(terms(verb))
    if not asked or _ASKS.search(sentence) or denies(sentence) or _SUGGESTS.search(sentence):
        return False
    forms = {word for word in _WORD.findall(sentence.lower()) if terms(word) == asked}
    return bool(forms) and verb not in forms and all(word.endswith(("s", "ed", "ing")) for word in forms)


def requested_terms(sentence: str) -> Terms:
    """The terms of what a sentence says should be done, as far as it denies nothing."""
    found = (_ASKS.search(clause) for clause in _clauses(sentence) if not _DENIES.search(clause))
    return terms(" ".join(asks.string[asks.end() :] for asks in found if asks))
