"""The words that are known to be public, and how well each is known."""

import re
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from functools import cache, lru_cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import yaml

from gxsmith.feedback.redaction.text import parts_of

__all__ = ["Standing", "Vocabulary", "base_form", "is_english", "is_name", "listed", "unlisted_words", "word_list"]

_RUN = re.compile(r"[A-Za-z0-9]+")  # bowtie2
_HEXADECIMAL = re.compile(r"[0-9a-f]+")
_PREFIXES = (
    "un",
    "re",
    "mis",
    "non",
    "pre",
    "post",
    "de",
    "sub",
    "over",
    "under",
    "in",
    "im",
    "dis",
    "auto",
    "multi",
    "no",
)
# An ending, and what may replace it to give the word that it was made from: "validation" from "validate".
_ENDINGS = {
    **dict.fromkeys(("s", "es", "ly", "ally", "ness", "less", "ful", "ment", "ity", "al", "ic", "ive"), ("", "e")),
    **dict.fromkeys(("ed", "ing", "er", "or", "able", "ible", "ion", "ance", "ence", "ure", "en", "age"), ("", "e")),
    **dict.fromkeys(("ation", "ize", "ise"), ("", "e", "ate")),
    **dict.fromkeys(("ies", "ied", "ily", "ier", "iable", "ication"), ("y",)),
    **dict.fromkeys(("ability", "ably"), ("able",)),
    **dict.fromkeys(("ibility", "ibly"), ("ible",)),
    "ency": ("ent",),
}
_SHORTEST_STEM = 4
_SHORTEST_PUBLIC_WORD = 3
_LONGEST_COMPOUND = 30
# Public sources that are installed with gxsmith: the Tool Shed's tool ids, and Galaxy's formats.
_INSTALLED_SOURCES = {
    "galaxy": ("tool_util/ontologies/biotools_mappings.tsv", "tool_util/xsd/galaxy.xsd", "tool_util_models/*.py"),
    "gxformat2": ("schema/native.py", "schema/gxformat2.py"),
}


class Standing(IntEnum):
    """How well a word is known, from not at all to being a term of the field."""

    UNKNOWN = 0
    ENGLISH = 1
    """In the dictionary, but not a word of reports about software."""
    PUBLIC = 2
    """Found in a public source."""
    GENERAL = 3
    SOFTWARE = 4


@cache
def word_list(name: str) -> frozenset[str]:
    """The words of one of the lists in the data folder."""
    return frozenset(re.sub("#.*", "", _data(f"{name}.txt")).split())


@cache
def listed(name: str) -> frozenset[str]:
    """The words under one key of ``topics.yml``."""
    return frozenset(_topics()[name].split())


def _data(name: str) -> str:
    return files(__package__).joinpath("data", name).read_text(encoding="utf-8")


@cache
def _topics() -> dict[str, str]:
    return dict(yaml.safe_load(_data("topics.yml")))


@cache
def _dictionary() -> Mapping[str, str]:
    """The base form of each English word. That of a name has a capital."""
    from simplemma.strategies import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary("en")


@lru_cache(maxsize=65_536)
def base_form(word: str) -> str:
    """A word in lower case and without its inflection."""
    return _dictionary().get(word.lower(), word).lower()


def is_english(word: str) -> bool:
    """Whether the dictionary has a word."""
    return word.lower() in _dictionary()


def is_name(word: str) -> bool:
    """Whether the dictionary has a word as the name of a person or a place."""
    return _dictionary().get(word.title(), "").istitle()


@cache
def _installed_words() -> frozenset[str]:
    texts = []
    for package, patterns in _INSTALLED_SOURCES.items():
        spec = find_spec(package)
        for folder in (spec and spec.submodule_search_locations) or []:
            texts += [path.read_text(encoding="utf-8") for it in patterns for path in Path(folder).glob(it)]
    return frozenset(word for text in texts for word in _words_of(text))


def _words_of(text: str) -> Iterator[str]:
    for run in set(_RUN.findall(text)):
        yield run.lower()
        if not run.islower():
            yield from (part.lower() for part in parts_of(run))


def _own_standing(word: str) -> Standing:
    if word in word_list("software") or word in word_list("proper"):
        return Standing.SOFTWARE
    return Standing.GENERAL if word in word_list("general") else Standing.UNKNOWN


def _stems(word: str) -> Iterator[str]:
    """The words from which this one could be made with one prefix or one ending."""
    yield from (word.removeprefix(prefix) for prefix in _PREFIXES if word.startswith(prefix))
    for ending, replacements in _ENDINGS.items():
        if word.endswith(ending):
            stem = word.removesuffix(ending)
            yield from (stem + replacement for replacement in replacements)
            if stem[-2:-1] == stem[-1:]:
                yield stem[:-1]


@lru_cache(maxsize=65_536)
def _listed_standing(word: str) -> Standing:
    """The standing of a word by the lists: as it is, inflected, or made from a listed word."""
    if standing := _own_standing(word) or _own_standing(base_form(word)):
        return standing
    if len(word) >= _SHORTEST_STEM and (standing := _own_standing(re.sub("(?<=[xsh])e[sd]$|s$", "", word))):
        return standing
    if is_name(word):
        return Standing.UNKNOWN  # "Porter" is not made from "port"
    stems = {stem for form in (word, base_form(word)) for stem in _stems(form)}
    stems |= {shorter for stem in stems for shorter in (*_stems(stem), base_form(stem))}
    standings = [_own_standing(stem) for stem in stems if len(stem) >= _SHORTEST_STEM]
    return max(standings, default=Standing.UNKNOWN) or _compound_standing(word)


def _compound_standing(word: str) -> Standing:
    """The standing of listed words that are run together, as in "configfile". One must be a term of software."""
    if word in _dictionary() or len(word) > _LONGEST_COMPOUND:
        return Standing.UNKNOWN
    best = {0: Standing.GENERAL}  # for each start of the word that splits into listed words, the best among them
    for end in range(1, len(word) + 1):
        for start in [start for start in best if end - start >= _SHORTEST_PUBLIC_WORD]:
            part = word[start:end]
            if standing := _own_standing(part):
                standing = Standing.GENERAL if part in listed("names") else standing
                best[end] = max(best.get(end, standing), best[start], standing)
    return Standing.PUBLIC if best.get(len(word)) == Standing.SOFTWARE else Standing.UNKNOWN


def unlisted_words(text: str) -> set[str]:
    """The words of a text that the built-in lists lack."""
    words = {word.lower() for word in set(_RUN.findall(text)) if not _HEXADECIMAL.fullmatch(word)}
    return {word for word in words if not _listed_standing(word)}


class Vocabulary:
    """The built-in words, with those of the public texts that a run has and those that the user calls public."""

    def __init__(self) -> None:
        self._found: set[str] = set()
        self._declared: set[str] = set()

    def read(self, public_text: str) -> None:
        """Count the words of a text as public."""
        self._found.update(_words_of(public_text))

    def declare(self, names: Iterable[str]) -> None:
        """Count some names as those of public software."""
        self._declared.update(word for name in names for word in _words_of(name))

    def is_proper(self, word: str) -> bool:
        """Whether a word is a public name, which may be written in any case."""
        return word.lower() in word_list("proper") or word.lower() in self._declared

    def standing(self, word: str) -> Standing:
        """How well a run of letters and digits is known."""
        word = word.lower()
        if word in self._declared:
            return Standing.SOFTWARE
        if standing := _listed_standing(word):
            return standing
        if word in listed("mentioned"):
            return Standing.GENERAL
        # A name or a number in a public text says nothing about the same name or number in a ledger.
        telling = len(word) >= _SHORTEST_PUBLIC_WORD and not word[0].isdigit() and not is_name(word)
        if telling and any(form in self._found or form in _installed_words() for form in (word, base_form(word))):
            return Standing.PUBLIC
        return Standing.ENGLISH if word in _dictionary() and not is_name(word) else Standing.UNKNOWN
