"""Recognise a sentence about software in German, Spanish, French, Portuguese, Italian or Russian.

Their word lists are short, and have no word for a person, a secret or a finding. So a sentence counts only if every
word of it is known.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from gxsmith.feedback.redaction.text import Chunk
from gxsmith.feedback.redaction.vocabulary import Standing, word_list
from gxsmith.feedback.redaction.words import Verdict

__all__ = ["foreign_words", "without_accents"]

# What may follow a stem of each language's list. A stem is written with a hyphen: "declar-".
_ENDINGS = {
    "german": "e en er es em n s t et st te ten ter tes ete eten ung ungen",
    "spanish": "a o e as os es s an en ar er ir ado ada ados adas ido ida idos idas aba aban io aron ando iendo acion",
    "french": "e s es ent er ee ees ait aient ant ation ations",
    "portuguese": "a o e as os es s am em ar er ir ado ada ados adas ido ida idos idas ava ou eu iu aram ando acao",
    "italian": "a o e i ano ono are ere ire ato ata ati ate ito ita iti ite",
    "russian": "а я у ю е и ы о ом ем ои еи ов ам ах ях ами ыи ии ая ое ые ие ого ую ых их ым ет ют ит ат ят "  # noqa: RUF001
    "ть л ла ли ется ются ится",
}
_ELISION = re.compile(r"^(?:[ldnsc]|qu)['\u2019]", re.IGNORECASE)  # l'outil
_FEWEST_WORDS = 3
_LONGEST_WORD = 40
_SHORTEST_PART = 4


def without_accents(text: str) -> str:
    """The text with plain letters for those that have accents."""
    return "".join(sign for sign in unicodedata.normalize("NFD", text) if not unicodedata.combining(sign))


def foreign_words(chunks: Sequence[Chunk], verdicts: Sequence[Verdict]) -> set[int]:
    """The places of a sentence's words in one of these languages, if all its other chunks are terms of software."""
    if sum(verdict.standing < Standing.GENERAL for verdict in verdicts) < 2:
        return set()
    for language in _ENDINGS:
        places = set()
        for index, (chunk, verdict) in enumerate(zip(chunks, verdicts, strict=True)):
            if _is_word(chunk.text, language, opens=index == 0):
                places.add(index)
            elif verdict.withheld or (verdict.standing < Standing.SOFTWARE and chunk.text.isalpha()):
                break
        else:
            if len(places) >= _FEWEST_WORDS:
                return places
    return set()


@lru_cache(maxsize=65_536)
def _is_word(text: str, language: str, *, opens: bool) -> bool:
    """Whether a language's list has a word. Inside a sentence, only a noun that is listed so may have a capital."""
    if len(text) > _LONGEST_WORD:
        return False
    word = without_accents(_ELISION.sub("", text))
    if _is_listed(word, language) or (opens and _is_listed(word[:1].lower() + word[1:], language)):
        return True
    return language == "german" and word[:1].isupper() and _is_compound(word)


def _is_listed(word: str, language: str) -> bool:
    words = word_list(language)
    endings = ["", *_ENDINGS[language].split()]
    return word in words or any(f"{word.removesuffix(ending)}-" in words for ending in endings)


def _is_compound(word: str) -> bool:
    """Whether a German noun is made of two that are listed, as "Werkzeugversion" and "Galaxy-Server" are."""
    for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
        first, second = word[:cut].removesuffix("-"), word[cut:]
        is_known = _is_listed(first, "german") or first.lower() in word_list("proper")
        if is_known and _is_listed(second[:1].upper() + second[1:], "german"):
            return True
    return False
