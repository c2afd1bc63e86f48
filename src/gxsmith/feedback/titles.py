"""Give a draft a title that is short and whole: a clause of an entry, never a text that is cut off."""

import re
from collections.abc import Iterator, Sequence

from gxsmith.artifacts.feedback_ledger import Entry
from gxsmith.feedback.likeness import sentences
from gxsmith.feedback.locators import subject_name, subject_of
from gxsmith.feedback.outbound import defused, without_other_trackers
from gxsmith.feedback.redaction import PLACEHOLDER
from gxsmith.feedback.words import mass, terms

__all__ = ["LONGEST_TITLE", "title_of"]

LONGEST_TITLE = 90
_FEWEST_WORDS = 4
_LEAST_MEANING = 2.0
"""The weight of the terms that a title needs. "Add a short rule to the note" has less."""

_ASIDE = re.compile(r" \([^()]*\)")  # " (e.g. a list)"
_END_OF_CLAUSE = re.compile(
    r"; | [-\u2013\u2014]+ "
    r"|, (?:so|but|because|although|which|while|including|causing|instead|rather|e\.g\.) "
    r"| (?:so|because|instead of|rather than|even (?:when|if|though)|such as|in order to) "
)  # ", so that", " instead of "
_COORDINATION = re.compile(r", (?:and|or) ")
_NOT_STANDING_ALONE = re.compile(r"(?i)(?:either|both|if|when|unless|for|on|in|it|this|that|they|meanwhile|until)\b")
_WORD = re.compile(r"[^\W_][\w.]*[^\W_]")


def title_of(entries: Sequence[Entry]) -> str:
    """The subject's name, then the first clause that fits of a correction, or else an id in words, or a fault."""
    name = subject_name(subject_of(entries[0].locator))
    summaries = [summary for summary in _summaries(entries, name) if "left out]" not in summary]
    titles = [_named(name, summary) for summary in summaries]
    last_resorts = [f"{name}: feedback from a run", "Feedback from a run"]
    usable = (title for title in (*titles, *summaries, *last_resorts) if not PLACEHOLDER.search(title))
    return defused(next(title for title in usable if len(title) <= LONGEST_TITLE))


def _named(name: str, summary: str) -> str:
    return summary if summary.lower().startswith(name.lower()) else f"{name}: {summary}"


def _summaries(entries: Sequence[Entry], name: str) -> Iterator[str]:
    for entry in entries:
        yield from _opening_clauses(without_other_trackers(entry.expected))
    for entry in entries:
        if len((words := _id_in_words(entry, name)).split()) >= _FEWEST_WORDS - 1:
            yield words
    for entry in entries:
        yield from _opening_clauses(without_other_trackers(entry.what))
    for entry in entries:
        yield from (" ".join(text.split()).rstrip(".") for text in (entry.expected, entry.label) if text)


def _opening_clauses(text: str) -> Iterator[str]:
    """The first sentence without its asides, then each shorter start of it that is a statement by itself."""
    sentence = " ".join(next(iter(sentences(text)), "").split())
    sentence = _ASIDE.sub("", sentence).rstrip(".")
    if _NOT_STANDING_ALONE.match(sentence):
        return
    ends = [found.start() for found in _END_OF_CLAUSE.finditer(sentence)]
    joint = _COORDINATION.search(sentence)
    if joint and "," not in sentence[: joint.start()]:  # with an earlier comma, it ends a list
        ends.append(joint.start())
    for end in sorted([len(sentence), *ends], reverse=True):
        clause = sentence[:end].rstrip(",")
        if _is_closed(clause) and len(clause.split()) >= _FEWEST_WORDS and mass(terms(clause)) >= _LEAST_MEANING:
            yield clause.replace("`", "")


def _is_closed(clause: str) -> bool:
    """Whether every bracket and quotation that the clause opens ends in it."""
    brackets_match = all(clause.count(opening) == clause.count(closing) for opening, closing in ("()", "[]", "{}"))
    return brackets_match and all(clause.count(mark) % 2 == 0 for mark in '`"') and not clause.endswith((":", "…"))


def _id_in_words(entry: Entry, name: str) -> str:
    """An id such as ``planemo-describe-outputs-crashes`` as words, with names spelt as the entry spells them."""
    text = f" {entry.id.removeprefix(f'{name}-').replace('-', ' ')} "
    for word in sorted(set(_WORD.findall(f"{entry.what} {entry.expected}")), key=lambda word: (-len(word), word)):
        if not (word.isalpha() and word[1:].islower()):
            text = text.replace(f" {re.sub('[_.]', ' ', word.lower())} ", f" {word} ")
    return " ".join(text.split())
