"""Read the word lists in the data folder, and find the listed word behind an inflected or derived one."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

import yaml

from gxsmith.patterns import lazy_regex

__all__ = ["base_form", "is_grammar", "is_inflected", "is_memorable", "listed", "one_of", "stems_of", "word_list"]

_DATA = Path(__file__).with_name("data")
# An ending, and what may replace it to give the base form: "carried" from "carry".
_INFLECTIONS = {"s": ("",), "es": ("",), "ies": ("y",), "ied": ("y",), "ed": ("e", ""), "ing": ("e", "")}
# An ending, and what may replace it to give the word that it was made from: "validation" from "validate".
_DERIVATIONS = {
    **dict.fromkeys(("s", "es", "ly", "ally", "ness", "less", "ful", "ment", "ity", "al", "ic", "ive"), ("", "e")),
    **dict.fromkeys(("ed", "ing", "er", "est", "or", "able", "ible", "ion", "ance", "ence", "ure", "en"), ("", "e")),
    **dict.fromkeys(("ation", "ize", "ise"), ("", "e", "ate")),
    **dict.fromkeys(("ies", "ied", "ily", "ier", "iest", "iable", "ication"), ("y",)),
    **dict.fromkeys(("ability", "ably"), ("able",)),
    **dict.fromkeys(("ibility", "ibly"), ("ible",)),
    "ency": ("ent",),
}
_ABSTRACT = lazy_regex(r"\w{9}|\w{3}(?:ion|ic|al|ive|ity|ment|[ae]n[ct]e?|[ai]ble|ary|ous|ate|i[sz]e|ify)$")  # native
_SHORTEST_BASE = 3


@cache
def word_list(name: str) -> frozenset[str]:
    """The words of one of the lists in the data folder."""
    return frozenset(re.sub("#.*", "", (_DATA / f"{name}.txt").read_text(encoding="utf-8")).split())


@cache
def listed(name: str) -> frozenset[str]:
    """The words under one key of ``topics.yml``."""
    return frozenset(_topics()[name].split())


def one_of(name: str) -> str:
    """A pattern for any word under one key of ``topics.yml``. Its ``_`` also stands for a space or a hyphen."""
    words = sorted(listed(name), key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(words).replace('_', '[ _-]')})"


@lru_cache(maxsize=65_536)
def base_form(word: str) -> str:
    """A word in lower case, and without its inflection if that gives a listed word."""
    word = word.lower()
    if word in _irregular_forms():
        return _irregular_forms()[word]
    if word in listed("uninflected"):
        return word
    bases = [base for base in _without_ending(word, _INFLECTIONS) if len(base) >= _SHORTEST_BASE]
    lists = (word_list("software"), word_list("general"), _topic_words())
    return next((base for words in lists for base in bases if base in words), word)


def is_inflected(word: str) -> bool:
    """Whether a word is a plural, or a form of a verb other than the base form."""
    return base_form(word) != word.lower()


@lru_cache(maxsize=65_536)
def is_grammar(word: str) -> bool:
    """Whether a word shows that a sentence is built around it: a function word, an adverb or an inflected word."""
    is_listed = any(word in listed(name) for name in ("function words", "determiners", "small words"))
    return is_listed or word.endswith("ly") or is_inflected(word)


@lru_cache(maxsize=65_536)
def is_memorable(word: str) -> bool:
    """Whether a word is of the short, concrete kind of which people make passphrases and the names of projects."""
    return not _ABSTRACT.search(word) and word not in listed("parts of software")


def stems_of(word: str) -> Iterator[str]:
    """The words from which this one could be made with one prefix or one ending."""
    yield from map(word.removeprefix, filter(word.startswith, listed("prefixes")))
    yield from _without_ending(word, _DERIVATIONS)


def _without_ending(word: str, endings: dict[str, tuple[str, ...]]) -> Iterator[str]:
    for ending in filter(word.endswith, endings):
        if not (ending == "s" and word.endswith("ss")):
            stem = word.removesuffix(ending)
            yield from (stem + replacement for replacement in endings[ending])
            if stem[-2:-1] == stem[-1:]:
                yield stem[:-1]  # "stopped"


@cache
def _topics() -> dict[str, str]:
    return dict(yaml.load((_DATA / "topics.yml").read_bytes(), yaml.CBaseLoader))


@cache
def _irregular_forms() -> dict[str, str]:
    groups = (group.split(":") for group in word_list("irregular"))
    return {form: base for base, forms in groups for form in forms.split(",")}


@cache
def _topic_words() -> frozenset[str]:
    return frozenset(" ".join(_topics().values()).replace("_", " ").split())
