"""Find words that are one slip away from a word of the field, as "refrence" is from "reference".

Real words, such as "stain" beside "strain", are cleared by a list. An English dictionary takes longer to load than a
whole review, so ``scripts/write_near_words.py`` works that list out beforehand.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from gxsmith.patterns import lazy_regex

__all__ = ["NEAR_WORDS", "suspects", "typos"]

_VOCABULARY = Path(__file__).parents[1] / "data" / "vocabulary.txt"
NEAR_WORDS = _VOCABULARY.with_name("near_words.txt")
_WORD = lazy_regex(r"(?<![^\W_])(?<!\.)[A-Za-z][a-z]{4,24}(?![^\W_])")  # "Refrence", but not "FastQC" or "bowtie2"
_ENDINGS = ("s", "es", "d", "ed", "ing", "er", "r", "ly")
_VOWELS = "aeiouy"
_SHORTEST_WITH_ANY_SLIP = 7
"""Many names are one letter away from a shorter word, so there only swapped or doubled letters count."""


def typos(text: str) -> list[tuple[str, str]]:
    """Each likely typo in a text, with the word that was meant, in the same case."""
    return [(word, meant) for word, meant in suspects(text) if word.lower() not in _words_in(NEAR_WORDS)]


def suspects(text: str) -> list[tuple[str, str]]:
    """Like ``typos``, but with the real words that only look like slips."""
    found = []
    for word in dict.fromkeys(_WORD.findall(text)):
        if meant := _meant_word(word.lower()):
            found.append((word, meant.capitalize() if word[0].isupper() else meant))
    return found


@lru_cache(maxsize=4096)
def _meant_word(word: str) -> str | None:
    vocabulary = _words_in(_VOCABULARY)
    if word in vocabulary or any(word.removesuffix(ending) in vocabulary for ending in _ENDINGS):
        return None
    meant = _nearby_word(word)
    if meant is None and word.endswith("s") and (singular := _nearby_word(word[:-1])):
        meant = singular if singular.endswith("s") else singular + "s"
    return meant


def _nearby_word(word: str) -> str | None:
    vocabulary = _words_in(_VOCABULARY)
    if meant := next((other for other in _swaps_and_doublings(word) if other in vocabulary), None):
        return meant
    rivals = _long_words().get((word[0], word[-1]), ())
    return next((other for other in rivals if abs(len(other) - len(word)) <= 1 and _is_one_slip(word, other)), None)


def _swaps_and_doublings(word: str) -> Iterator[str]:
    """The word with two neighbours swapped, a letter doubled, or a double letter made single."""
    for index in range(1, len(word)):
        head, letter, tail = word[:index], word[index], word[index + 1 :]
        yield head + tail[:1] + letter + tail[1:]
        yield head + letter + letter + tail
        if letter == head[-1]:
            yield head + tail


def _is_one_slip(word: str, other: str) -> bool:
    """Whether a letter is missing or extra, or one vowel stands for another."""
    start = next((index for index, (a, b) in enumerate(zip(word, other, strict=False)) if a != b), None)
    if start is None:
        return False
    if len(word) == len(other):
        return word[start + 1 :] == other[start + 1 :] and word[start] in _VOWELS and other[start] in _VOWELS
    shorter, longer = sorted((word, other), key=len)
    return shorter[start:] == longer[start + 1 :]


@cache
def _words_in(path: Path) -> frozenset[str]:
    lines = path.read_text(encoding="utf-8").split("\n")
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


@cache
def _long_words() -> dict[tuple[str, str], list[str]]:
    """The words in which any slip counts, by their first and last letter. Another ending is another word."""
    by_letter: dict[tuple[str, str], list[str]] = {}
    for word in sorted(_words_in(_VOCABULARY)):
        if len(word) >= _SHORTEST_WITH_ANY_SLIP:
            by_letter.setdefault((word[0], word[-1]), []).append(word)
    return by_letter
