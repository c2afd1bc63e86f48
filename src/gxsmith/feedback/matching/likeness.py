"""Judge whether two reports ask for the same correction. When in doubt, the answer is never "same"."""

import math
import re
from collections import Counter, defaultdict
from enum import IntEnum
from functools import lru_cache
from typing import Generic, TypeVar

from msgspec import Struct

from gxsmith.feedback.matching.identifiers import Identifiers, identifiers
from gxsmith.feedback.matching.words import Terms, coverage, denied, is_generic, mass, opposed, terms, weight
from gxsmith.feedback.upstream.locators import subject_name, subject_of
from gxsmith.foundry.files.feedback_ledger import FeedbackEntry

__all__ = [
    "Index",
    "Likeness",
    "Request",
    "compare_entries",
    "compare_with_issue",
    "conflicting",
    "contradicts",
    "held_by",
    "request_of",
    "rings_a_bell",
    "sentences",
]

_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|\n\s*\n|\n(?=\s*(?:[-*#>|]|\d+\.|```|~~~))|(?<=```text)\n"
)
_PIVOT = re.compile(r"\b(instead of|rather than|over|before|after|into|with|to)\b")
_ORDER = re.compile(r"(?i)^\W*(?:do not|don't|never|stop)\b|\b(?:should|must)(?: not|n't| never)\b")
_POSTINGS_READ = 300
_CANDIDATES = 8
_TELLING_IDENTIFIERS = 2
_HELD_WITH_IDENTIFIERS = 0.35
"""The share of each other that two entries must hold before their identifiers make them one."""
_HELD_ACROSS_SUBJECTS = 0.55
_WORDED_ALIKE = 0.7
_SHARED_CORRECTION = 1.9
"""The weight of two terms that are not generic."""

T = TypeVar("T")


class Likeness(IntEnum):
    """How sure it is that two reports ask for one correction."""

    DIFFERENT = 0
    DOUBTFUL = 1
    SAME = 2


class Request(Struct, frozen=True):
    """The terms of an entry. ``subject`` is its subject's name, which every entry about that subject shares."""

    expected: str
    subject: Terms
    plain: Terms
    """Its terms that tell little: the subject's name, and those common in other reports."""
    fault: Terms
    correction: Terms
    everything: Terms
    shares: dict[str, float]
    """Each term's share of the entry. One that its id, fault and correction all use counts most."""
    symptoms: Identifiers
    """The rare identifiers of its fault."""
    identifiers: Identifiers
    """Those of its fault and correction."""
    mentioned: Identifiers
    """Those and its evidence's."""


def sentences(text: str) -> list[str]:
    """The sentences, headings and list items of some Markdown."""
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def request_of(entry: FeedbackEntry, common: Terms = frozenset()) -> Request:
    """What an entry asks for. Terms that are ``common`` count for little."""
    subject = terms(subject_name(subject_of(entry.locator)))
    name, fault, correction, evidence = map(terms, (entry.id, entry.what, entry.expected, entry.evidence))
    said = fault | correction
    counts = Counter([*fault, *correction, *(name & said)])
    plain = subject | (common & (said | name | evidence))
    squares = {term: (weight(term) * count * (0.3 if term in plain else 1)) ** 2 for term, count in counts.items()}
    total = math.fsum(squares.values())
    shares = {term: square / total for term, square in squares.items()}
    symptoms, asked, shown = (_rare(text, plain) for text in (entry.what, entry.expected, entry.evidence))
    everything = said | name | evidence | subject
    named = symptoms | asked
    return Request(
        entry.expected, subject, plain, fault, correction, everything, shares, symptoms, named, named | shown
    )


def _rare(text: str, plain: Terms) -> Identifiers:
    return frozenset(name for name in identifiers(text) if f"={name}" not in plain)


def compare_entries(one: Request, other: Request) -> Likeness:
    """Compare two entries about one subject, by their words and by their rare identifiers."""
    return max(_compare_words(one, other), _compare_identifiers(one, other))


def _compare_identifiers(one: Request, other: Request) -> Likeness:
    """Two accounts of one fault may share few words, but they quote the same names and messages."""
    symptoms = one.symptoms & other.symptoms
    if not symptoms and len(one.identifiers & other.identifiers) < _TELLING_IDENTIFIERS:
        return Likeness.DIFFERENT
    if len(symptoms) < _TELLING_IDENTIFIERS or _held_mutually(one, other) < _HELD_WITH_IDENTIFIERS:
        return Likeness.DOUBTFUL
    named = terms(" ".join(symptoms))
    agreed = mass((one.correction & other.correction) - one.plain - named) >= _SHARED_CORRECTION
    is_opposite = contradicts(one.expected, other.expected) or opposed(one.correction, other.correction)
    return Likeness.SAME if agreed and not is_opposite and not _differ_in_a_word(one, other) else Likeness.DOUBTFUL


def _differ_in_a_word(one: Request, other: Request) -> bool:
    """Whether two corrections are worded alike, and each has something that the other entry lacks."""
    common = one.correction & other.correction
    is_alike = min(coverage(one.correction, common), coverage(other.correction, common)) >= _WORDED_ALIKE
    return is_alike and conflicting(one, other)


def rings_a_bell(one: Request, other: Request) -> bool:
    """Whether entries about two subjects share so much that one fault may lie behind both."""
    shared = one.identifiers & other.identifiers
    return len(shared) >= _TELLING_IDENTIFIERS and _held_mutually(one, other) >= _HELD_ACROSS_SUBJECTS


def conflicting(one: Request, other: Request) -> bool:
    """Whether two entries' corrections are worded alike but for the very word that matters."""
    return _conflicts(one, other.expected, other.everything) or _conflicts(other, one.expected, one.everything)


def _held_mutually(one: Request, other: Request) -> float:
    return (held_by(one, other.everything) + held_by(other, one.everything)) / 2


def _compare_words(one: Request, other: Request) -> Likeness:
    held = _held_mutually(one, other)
    shared = mass((one.fault | one.correction) & (other.fault | other.correction) - one.plain)
    asked = min(coverage(one.correction, other.everything), coverage(other.correction, one.everything))
    common = one.correction & other.correction
    repeated = min(coverage(one.correction, common), coverage(other.correction, common)) >= 0.85
    if repeated and (mass(common - one.subject) >= 1.9 or one.fault == other.fault):
        held = 1
    score = held + _bonus(shared)
    if score < 0.4:
        return Likeness.DIFFERENT
    agreed = repeated or (mass(common) >= 1.9 and asked >= (0.3 if shared >= 10 else 0.36))
    if score < 0.55 or not agreed:
        return Likeness.DOUBTFUL
    return Likeness.DOUBTFUL if conflicting(one, other) else Likeness.SAME


def compare_with_issue(request: Request, title: str, text: str) -> Likeness:
    """Compare an entry with an issue about its subject. The issue may hold several corrections."""
    parts, found, stretches = _read_issue(title, text)
    closest = max(range(len(parts)), key=lambda at: mass(request.correction & found[at]))
    asked = coverage(request.correction, found[closest])
    stretch = max(stretches, key=lambda present: held_by(request, present)) | request.subject
    held = held_by(request, stretch)
    titled, told = (coverage(said - request.subject, request.everything) for said in (found[0], stretch))
    shared = mass(request.everything & stretch - request.plain)
    score = 0.5 * held + 0.3 * titled + 0.2 * told + _bonus(shared)
    if asked >= 0.85 and mass(request.correction - request.subject) >= 1.9:
        score = 1
    if score < 0.42 and held < 0.6 and asked < 0.7:
        return Likeness.DIFFERENT
    # Sharing a topic is not enough: the issue must hold much of the correction, or most of the fault.
    told_of = coverage(request.correction, stretch), coverage(request.fault, stretch)
    sure = score >= 0.58 and (told_of[0] >= 0.5 or (told_of[0] >= 0.35 and (told_of[1] >= 0.6 or shared >= 6)))
    # An issue often words the fault, with a "not", where an entry words the correction.
    both_ask = bool(_ORDER.search(parts[closest]) or _ORDER.search(request.expected))
    if sure and not _conflicts(request, parts[closest], request.subject.union(*found), denial_counts=both_ask):
        return Likeness.SAME
    return Likeness.DOUBTFUL


@lru_cache(maxsize=1024)
def _read_issue(title: str, text: str) -> tuple[list[str], list[Terms], list[Terms]]:
    """An issue's sentences, their terms, and those of each stretch. In a whole issue many words occur by chance."""
    parts = [title, *sentences(text)]
    found = [terms(part) for part in parts]
    return parts, found, [found[0].union(*found[start : start + 8]) for start in range(1, len(found) + 1, 4)]


def contradicts(expected: str, sentence: str, denial_counts: bool = True) -> bool:
    """Whether a sentence has a correction's words but the opposite sense."""
    ours, theirs = terms(expected), terms(sentence)
    alike = coverage(ours, theirs)
    if alike >= 0.5 and (opposed(ours, theirs) or _reversed(expected, sentence)):
        return True
    return denial_counts and alike >= 0.7 and coverage(ours & theirs, denied(expected) ^ denied(sentence)) >= 0.5


def _reversed(one: str, other: str) -> bool:
    """Whether two texts put the same things on opposite sides of one word, as in "A over B" and "B over A"."""
    ours, theirs = _PIVOT.split(one, maxsplit=1), _PIVOT.split(other, maxsplit=1)
    if len(ours) < 3 or len(theirs) < 3 or ours[1] != theirs[1]:
        return False
    our_left, our_right, their_left, their_right = map(terms, (ours[0], ours[2], theirs[0], theirs[2]))
    crossed = (our_left - our_right) & (their_right - their_left), (our_right - our_left) & (their_left - their_right)
    return min(map(mass, crossed)) >= 1


def held_by(request: Request, present: Terms) -> float:
    """The share of an entry that some terms hold."""
    return math.fsum(request.shares[term] for term in request.shares.keys() & present)


def _bonus(shared: float) -> float:
    """Long reports never share most of their words, but sharing many is telling in itself."""
    return min(max(shared - 6, 0) * 0.025, 0.2)


def _conflicts(request: Request, sentence: str, everything: Terms, denial_counts: bool = True) -> bool:
    """Whether two corrections are worded alike but for the very word that matters."""
    correction = terms(sentence)
    if contradicts(request.expected, sentence, denial_counts):
        return True
    if opposed(request.correction, correction) and opposed(request.everything, everything):
        return True
    common = request.correction & correction
    alike = min(coverage(request.correction, common), coverage(correction, common))
    only_ours = {term for term in request.correction - everything if not is_generic(term)}
    only_theirs = {term for term in correction - request.everything if not is_generic(term)}
    return bool(only_theirs and ((alike >= 0.6 and only_ours) or (alike >= 0.4 and only_ours & request.fault)))


class Index(Generic[T]):
    """Finds the few items that share a text's rarest terms, so that nothing is compared with everything."""

    def __init__(self) -> None:
        self._items: list[T] = []
        self._postings: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, item: T, found: Terms) -> None:
        """Make an item findable by these terms."""
        for term in found:
            self._postings[term].append(len(self._items))
        self._items.append(item)

    def near(self, wanted: Terms) -> list[T]:
        """The items most worth comparing, best first."""
        lists = sorted((len(self._postings[term]), term) for term in wanted if term in self._postings)
        scores: defaultdict[int, float] = defaultdict(float)
        left = _POSTINGS_READ
        for size, term in lists:
            if scores and size > left:
                break
            left -= size
            for position in self._postings[term][:_POSTINGS_READ]:
                scores[position] += weight(term) / math.sqrt(size)
        best = sorted(scores, key=lambda position: (-scores[position], position))
        return [self._items[position] for position in best[:_CANDIDATES]]
