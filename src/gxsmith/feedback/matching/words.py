"""Reduce prose to the terms that say what it is about, each with a weight.

The weights are fixed, so that they serve a ledger of two entries. Only a large body of text teaches more.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from gxsmith.feedback.redaction import PLACEHOLDER

__all__ = ["Terms", "Vocabulary", "coverage", "denied", "is_generic", "is_name", "mass", "opposed", "terms", "weight"]

Terms = frozenset[str]

_TOKEN = re.compile(r"--[a-z][\w-]*|\w+(?:\.\w+)*")
_PART = re.compile(r"[A-Z]?[a-z]+\d*|[A-Z]+\d*(?![a-z])|[^\W_]+")
_NAME = re.compile(r"--.|[^\W_]_+[^\W_]|^__|[a-z][A-Z]|[^\W\d]{2}\.[^\W\d]{2}")
_ENDING = re.compile(
    r"(?:i[sz]ation|ations?|ated|ates?|ating|ions?|ments?|ings?|i[sz]e[sd]?|ie[sd]|ly|e[sd]?|y|(?<!s)s)$"
)
_DENIAL = re.compile(r"(?i)(?:\b(?:not|never|no|stop|cannot|without)|n't)\b([^,;:.()]*)")

_STOP = """
    a about again all already also although always an and another any are as at be because been being both but by can
    cannot could did do does doesn don e each eg either etc even ever every for from g had has have how however i ie if
    in instead into is isn it its itself just like may might more most much must my neither never no nor not nothing of
    on once one only onto or other our out over own per please rather s same shall should since so some still such t
    than that the their them then there these they this those though through thus to too until up us very via was
    we were what when whenever where whether which while who whose why will with within without would yet
    you your
"""
# Words that any report about any Foundry asset may use.
_GENERIC = """
    add agent asset case change clear clarify correct cover currently define describe detail doc document documentation
    example expect explain explicit file fix foundry galaxy gap get give guidance happen include index instruction issue
    keep know lack leave list make manual md mention missing mold name need new note omit page paragraph phase possible
    problem procedure provide put reader reference report run say section see sentence set show silent skill specify
    spell state take tell text thing time undocumented unclear use user way work workflow write
    flag value
"""
_SYNONYMS = """
    remove delete drop strip discard | fail failure crash die abort | flag option switch | parameter param argument arg
    folder directory dir | repository repo | reuse cache memoize | absent unset | check verify validate validator
    warn warning | link url | stale outdated obsolete | identifier id | config configuration | emit produce print
    large big huge | duplicate repeat twice identical | choose select pick | reject refuse | allow permit accept
    begin start | max maximum | min minimum | require mandatory | overwrite clobber | bundle package ship
"""
_OPPOSITES = """
    input output | add remove | keep remove | include exclude | optional require | before after | first last | min max
    enable disable | allow reject | upper lower | increase decrease | raise lower | true false | single paired
    stdout stderr | import export | forward reverse | warn fail | open closed | shorten lengthen | relative absolute
"""


def _stem(word: str) -> str:
    stem = _ENDING.sub("", word)
    if len(stem) < 3:
        stem = word.removesuffix("s") if len(word) > 2 else word
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] and stem[-1].isalpha() else stem


def _groups(text: str) -> list[list[str]]:
    return [group.split() for group in re.split(r"[|\n]", text) if group.strip()]


_STOP_WORDS = frozenset(_STOP.split())
_MEANING = {_stem(word): _stem(group[0]) for group in _groups(_SYNONYMS) for word in group}


def _term(word: str) -> str:
    stem = _stem(word)
    return _MEANING.get(stem, stem)


_GENERIC_TERMS = frozenset(map(_term, _GENERIC.split()))
_OPPOSITE_TERMS = [(_term(one), _term(other)) for one, other in _groups(_OPPOSITES)]


@lru_cache(maxsize=65_536)
def _token_terms(token: str) -> tuple[str, ...]:
    if len(token) > 80 or re.fullmatch(r"(?=.*\d)[0-9a-f]{7,}", token):
        return ()
    if token[0].isdigit():
        return (token.lower(),)
    words = (part.lower() for part in _PART.findall(token))
    found = [_term(word) for word in words if word not in _STOP_WORDS]
    return (*found, f"={token.lower()}") if _NAME.search(token) else tuple(found)


def terms(text: str) -> Terms:
    """The stems of a text's words. A name from code, such as ``element_count``, also counts whole."""
    return frozenset(term for token in _TOKEN.findall(PLACEHOLDER.sub(" ", text)) for term in _token_terms(token))


def is_name(term: str) -> bool:
    """Whether a term is a whole name from code."""
    return term[0] == "="


def is_generic(term: str) -> bool:
    """Whether a term says next to nothing about what a report is about."""
    return term in _GENERIC_TERMS


def weight(term: str) -> float:
    """How much it means that two texts share this term."""
    return 0.2 if term in _GENERIC_TERMS else 1.0


def mass(found: Iterable[str]) -> float:
    """The summed weight of some terms."""
    found = frozenset(found)
    return len(found) - 0.8 * len(found & _GENERIC_TERMS)


def coverage(wanted: Terms, present: Terms) -> float:
    """The share of the wanted terms' weight that is present."""
    return mass(wanted & present) / mass(wanted) if wanted else 0.0


def denied(text: str) -> Terms:
    """The terms of each clause that has a word of denial, from that word on."""
    return terms(" ".join(_DENIAL.findall(text)))


class Vocabulary:
    """Learns from many reports which terms a good part of them use, and any two share by chance."""

    def __init__(self) -> None:
        self._texts = 0
        self._counts: Counter[str] = Counter()

    def add(self, found: Terms) -> None:
        """Count one report's terms."""
        self._texts += 1
        self._counts.update(found)

    def common(self) -> Terms:
        """The terms of a tenth of the reports, and of twenty at least."""
        least = max(self._texts / 10, 20)
        return frozenset(term for term, count in self._counts.items() if count >= least)


def opposed(one: Terms, other: Terms) -> bool:
    """Whether one text has only a word, such as "input", and the other only its opposite."""
    ours, theirs = one - other, other - one
    return any((a in ours and b in theirs) or (b in ours and a in theirs) for a, b in _OPPOSITE_TERMS)
