"""Judge whether two reports ask for the same correction. When in doubt, the answer is never "same"."""

import math
import re
from collections import Counter, defaultdict
from enum import IntEnum
from functools import lru_cache
from typing import Generic, TypeVar

from msgspec import Struct

from gxsmith.artifacts.feedback_ledger import Entry
from gxsmith.feedback.locators import subject_name
from gxsmith.feedback.words import Terms, coverage, denied, is_generic, mass, opposed, terms, weight

__all__ = [
    "Index",
    "Likeness",
    "Request",
    "compare_entries",
    "compare_with_issue",
    "contradicts",
    "held_by",
    "request_of",
    "sentences",
]

_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|\n\s*\n|\n(?=\s*(?:[-*#>|]|\d+\.|```|~~~))|(?<=```text)\n"
)
_PIVOT = re.compile(r"\b(instead of|rather than|over|before|after|into|with|to)\b")
_ORDER = re.compile(r"(?i)^\W*(?:do not|don't|never|stop)\b|\b(?:should|must)(?: not|n't| never)\b")
_POSTINGS_READ = 300
_CANDIDATES = 8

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


def sentences(text: str) -> list[str]:
    """The sentences, headings and list items of some Markdown."""
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def request_of(entry: Entry, common: Terms = frozenset()) -> Request:
    """What an entry asks for. Terms that are ``common`` count for little."""
    subject = terms(subject_name(entry.locator))
    name, fault, correction, evidence = map(terms, (entry.id, entry.what, entry.expected, entry.evidence))
    said = fault | correction
    counts = Counter([*fault, *correction, *(name & said)])
    plain = subject | (common & (said | name | evidence))
    squares = {term: (weight(term) * count * (0.3 if term in plain else 1)) ** 2 for term, count in counts.items()}
    total = math.fsum(squares.values())
    shares = {term: square / total for term, square in squares.items()}
    return Request(entry.expected, subject, plain, fault, correction, said | name | evidence | subject, shares)


def compare_entries(one: Request, other: Request) -> Likeness:
    """Compare two entries about one subject."""
    held = (held_by(one, other.everything) + held_by(other, one.everything)) / 2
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
    conflict = _conflicts(one, other.expected, other.everything) or _conflicts(other, one.expected, one.everything)
    return Likeness.DOUBTFUL if conflict else Likeness.SAME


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
