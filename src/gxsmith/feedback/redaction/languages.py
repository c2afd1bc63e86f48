"""Recognise a sentence about software in German, Spanish, French, Portuguese, Italian, Dutch, Polish or Russian.

Their word lists have no word for a person, a secret or a finding. A sentence counts only if nearly every word of it is
listed or is a term of software. The few others are withheld, and must not look like names.
"""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from gxsmith.feedback.redaction.findings import Kind
from gxsmith.feedback.redaction.lists import word_list
from gxsmith.feedback.redaction.text import Chunk
from gxsmith.feedback.redaction.vocabulary import Standing
from gxsmith.feedback.redaction.words import Verdict
from gxsmith.patterns import lazy_regex

__all__ = ["foreign_words", "without_accents"]

# What may follow a stem of each language's list. A stem is written with a hyphen: "declar-".
_ENDINGS = {
    "german": "e en er es em n s t et st te ten ter tes ete eten eter etes ung ungen bar bare end ende enden",
    "spanish": "a o e as os es s an en ar er ir ado ada ados adas ido ida idos idas aba aban io aron ando iendo acion "
    "aciones ia ian ieron ara aran aria arse erse irse arlo arla amente",
    "french": "e s es ent er ee ees ait aient ant ation ations era erait ement ons",
    "portuguese": "a o e as os es s am em ar er ir ado ada ados adas ido ida idos idas ava ou eu iu aram ando acao "
    "acoes avam ia iam eram iram endo ei asse aria amente",
    "italian": "a o e i ano ono are ere ire ato ata ati ate ito ita iti ite uto uta ando endo ava eva azione",
    "dutch": "e en s t d de den te ten ing ingen",
    "polish": "a e i o u y em om ow ach ami ie ia iu ego ej ym ych ymi aja uje uja ac ic yc al ala alo il ila any ane",
    "russian": "а я у ю е и ы о ом ем ои еи ов ам ах ях ами ыи ии ая ое ые ие ого ую ых их ым ет ют ит ат ят "  # noqa: RUF001
    "ть л ла ло ли лся лась лись ется ются ится ться ь ью ия ию ии ием ому ыми ими их им ее яя",  # noqa: RUF001
}
_ELISION = lazy_regex(r"(?i)^(?:[ldnscj]|(?:lors|puis|jus)?qu|(?:de|ne|da|su|a)ll|un)['\u2019]")  # l'outil
_GERMAN_NOUN = lazy_regex(r"[A-ZÄÖÜ]\w+(?:ung|heit|keit|ion|schaft|nis|ität)(?:en|se)?")  # Abweichung
_FEWEST_WORDS = 3
_MOST_UNKNOWN = 2
_WORDS_FOR_EACH_UNKNOWN = 6
_LONGEST_WORD = 40
_SHORTEST_PART = 4


def without_accents(text: str) -> str:
    """The text with plain letters for those that have accents."""
    if text.isascii():
        return text
    signs = unicodedata.normalize("NFD", text.replace("ł", "l"))
    return "".join(sign for sign in signs if not unicodedata.combining(sign))


def foreign_words(chunks: Sequence[Chunk], verdicts: Sequence[Verdict]) -> dict[int, Verdict]:
    """If a sentence is in one of these languages, a new verdict for each of its words, by its place."""
    if sum(verdict.standing < Standing.GENERAL for verdict in verdicts) < 2:
        return {}
    readings = (_read_in(language, chunks, verdicts) for language in _ENDINGS)
    return max(readings, key=lambda reading: sum(not verdict.withheld for verdict in reading.values()))


def _read_in(language: str, chunks: Sequence[Chunk], verdicts: Sequence[Verdict]) -> dict[int, Verdict]:
    """The verdicts on a sentence's words, or none if it is not recognised in this language."""
    known, unknown = list[int](), list[int]()
    for index, (chunk, verdict) in enumerate(zip(chunks, verdicts, strict=True)):
        if _is_word(chunk.text, language, opens=index == 0 or chunks[index - 1].after == ":"):
            known.append(index)
        elif verdict.withheld or (verdict.standing < Standing.SOFTWARE and chunk.text.isalpha()):
            is_beside_another = unknown[-1:] == [index - 1]
            if is_beside_another or len(unknown) == _MOST_UNKNOWN or not _is_common_word(chunks, index, language):
                return {}
            unknown.append(index)
    if len(known) < _FEWEST_WORDS or len(unknown) * _WORDS_FOR_EACH_UNKNOWN > len(chunks):
        return {}
    recognised, withheld = Verdict(Standing.SOFTWARE), Verdict(Standing.UNKNOWN, Kind.WORD)
    return dict.fromkeys(known, recognised) | dict.fromkeys(unknown, withheld)


def _is_common_word(chunks: Sequence[Chunk], index: int, language: str) -> bool:
    """Whether an unknown chunk is written as a common word is, and not as a name, a code or a quotation."""
    word = _ELISION.sub("", chunks[index].text)
    if not word.isalpha() or chunks[index].before:
        return False
    is_german_noun = language == "german" and bool(_GERMAN_NOUN.fullmatch(word))
    return word.islower() or is_german_noun


@lru_cache(maxsize=65_536)
def _is_word(text: str, language: str, *, opens: bool) -> bool:
    """Whether a language's list has a word. Inside a sentence, only a noun that is listed so may have a capital."""
    if len(text) > _LONGEST_WORD:
        return False
    word = without_accents(_ELISION.sub("", text))
    if _is_listed(word, language) or (opens and _is_listed(word[:1].lower() + word[1:], language)):
        return True
    return language in ("german", "dutch") and _is_compound(word, language)


def _is_listed(word: str, language: str) -> bool:
    words = word_list(language)
    if word in words or f"{word}-" in words:
        return True
    return any(f"{word.removesuffix(ending)}-" in words for ending in _ENDINGS[language].split())


def _is_compound(word: str, language: str) -> bool:
    """Whether a noun is made of two that are known, as "Werkzeugversion" and "Galaxy-Server" are."""
    for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
        first, second = word[:cut].removesuffix("-"), word[cut:]
        if _is_part(first, language) and _is_part(second, language):
            return True
    return False


def _is_part(part: str, language: str) -> bool:
    is_term = part.lower() in word_list("proper") or part.lower() in word_list("software")
    forms = (part.capitalize(), part.capitalize().removesuffix("s")) if language == "german" else (part,)
    return is_term or any(_is_listed(form, language) for form in forms)
