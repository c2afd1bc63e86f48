"""Give a draft a title that is short and whole: a clause of an entry, never a text that is cut off."""

import re
from collections.abc import Iterator, Sequence

from gxsmith.feedback.locators import subject_name, subject_of
from gxsmith.feedback.matching.likeness import sentences
from gxsmith.feedback.matching.words import terms, total_weight
from gxsmith.feedback.outbound import defused, without_other_trackers
from gxsmith.feedback.redaction import PLACEHOLDER
from gxsmith.foundry.files.feedback_ledger import FeedbackEntry
from gxsmith.patterns import lazy_regex

__all__ = ["LONGEST_TITLE", "title_of"]

LONGEST_TITLE = 90
_FEWEST_WORDS = 3
_LEAST_MEANING = 2.0
"""The weight of the terms that a title needs. "Add a short rule to the note" has less."""

_ASIDE = lazy_regex(r" \([^()]*\)")  # " (e.g. a list)"
_WHERE_TO_SAY = lazy_regex(r" (?:explicitly )?in the (?:note|Mold|page|docs)(?= that )")  # State in the note that
_END_OF_CLAUSE = lazy_regex(
    r"; | [-\u2013\u2014]+ "
    r"|, (?:so|but|because|although|which|while|instead|rather|e\.g\.|[a-z]{3,}ing) "
    r"| (?:so|because|instead of|rather than|even (?:when|if|though)|such as|in order to|alongside|without|stating) "
    r"| (?:and|or) (?:add|allow|describe|document|escape|explain|give|reject|require|say|show|warn) "
)  # ", so that", " instead of ", " and explain "
_COORDINATION = lazy_regex(r", (?:and|or) ")
_NOT_STANDING_ALONE = lazy_regex(r"(?i)(?:either|both|if|when|unless|for|on|in|it|this|that|they|meanwhile|until)\b")
_CONTRAST = lazy_regex(r"(?i)\b(?:but|yet|however|while)\b")
_WORD = lazy_regex(r"[^\W_][\w.]*[^\W_]")


def title_of(entries: Sequence[FeedbackEntry]) -> str:
    """The first summary of the entries that fits, after the subject's name where there is room for that."""
    name = subject_name(subject_of(entries[0].locator))
    fitting = (title for title in _titles(entries, name) if len(title) <= LONGEST_TITLE)
    return defused(next(title for title in fitting if not PLACEHOLDER.search(title) and "left out]" not in title))


def _titles(entries: Sequence[FeedbackEntry], name: str) -> Iterator[str]:
    """From best to worst: a correction, a fault, an id in words, and then whatever names the subject."""
    for summaries in _summaries(entries, name):
        yield from (_named(name, summary) for summary in summaries)
        yield from summaries
    for entry in entries:
        texts = (without_other_trackers(entry.expected), _id_in_words(entry, name), entry.label)
        yield from (_named(name, " ".join(text.split()).rstrip(".")) for text in texts if text)
    yield f"{name}: feedback from a run"
    yield "Feedback from a run"


def _summaries(entries: Sequence[FeedbackEntry], name: str) -> Iterator[list[str]]:
    """Those from the corrections, then those from the faults, then those from the ids."""
    yield [clause for entry in entries for clause in _opening_clauses(without_other_trackers(entry.expected))]
    # In "it says A, but not B", the opening is not the fault.
    stated = [without_other_trackers(entry.what) for entry in entries if not _CONTRAST.search(entry.what)]
    yield [clause for text in stated for clause in _opening_clauses(text)]
    yield [words for entry in entries if len((words := _id_in_words(entry, name)).split()) >= _FEWEST_WORDS]


def _named(name: str, summary: str) -> str:
    return summary if summary.lower().startswith(f"{name.lower()} ") else f"{name}: {summary}"


def _opening_clauses(text: str) -> Iterator[str]:
    """The first sentence without its asides, then each shorter start of it that is a statement by itself."""
    sentence = " ".join(next(iter(sentences(text)), "").split())
    sentence = _WHERE_TO_SAY.sub("", _ASIDE.sub("", sentence)).rstrip(".")
    if _NOT_STANDING_ALONE.match(sentence):
        return
    ends = [found.start() for found in _END_OF_CLAUSE.finditer(sentence)]
    joint = _COORDINATION.search(sentence)
    if joint and "," not in sentence[: joint.start()]:  # with an earlier comma, it ends a list
        ends.append(joint.start())
    for end in sorted([len(sentence), *ends], reverse=True):
        clause = sentence[:end].rstrip(",")
        if (
            _is_closed(clause)
            and len(clause.split()) >= _FEWEST_WORDS
            and total_weight(terms(clause)) >= _LEAST_MEANING
        ):
            yield clause.replace("`", "")


def _is_closed(clause: str) -> bool:
    """Whether every bracket and quotation that the clause opens ends in it."""
    brackets_match = all(clause.count(opening) == clause.count(closing) for opening, closing in ("()", "[]", "{}"))
    return brackets_match and all(clause.count(mark) % 2 == 0 for mark in '`"') and not clause.endswith((":", "…"))


def _id_in_words(entry: FeedbackEntry, name: str) -> str:
    """An id such as ``planemo-describe-outputs-crashes`` as words, with names spelt as the entry spells them."""
    text = f" {entry.id.replace('-', ' ')} "
    words = set(_WORD.findall(f"{entry.what} {entry.expected}"))
    names = [word for word in words if not (word.isalpha() and word[1:].islower())]
    for word in sorted(names, key=lambda word: (-len(word), word)):
        text = text.replace(f" {re.sub('[_.]', ' ', word.lower())} ", f" {word} ")
    return " ".join(text.split()).removeprefix(name.replace("-", " ") + " ")
