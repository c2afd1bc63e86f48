"""The words that are known to be public, and how well each is known."""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import filterfalse
from pathlib import Path

from gxsmith.feedback.redaction.lists import base_form, listed, stems_of, word_list
from gxsmith.feedback.redaction.text import parts_of
from gxsmith.patterns import lazy_regex

__all__ = ["Standing", "Vocabulary", "is_english", "is_name", "may_be_surname", "unlisted_words"]

_RUN = lazy_regex(r"[A-Za-z0-9]+")  # bowtie2
_HEXADECIMAL = lazy_regex(r"[0-9a-f]+")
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
    PUBLIC = 1
    """Found in a public source."""
    GENERAL = 2
    SOFTWARE = 3


@cache
def _dictionary() -> Mapping[str, str]:
    """The base form of each English word; that of a name has a capital. It is slow to load, so the lists come first."""
    from simplemma.strategies.dictionaries import StreamDictionaryFactory

    return StreamDictionaryFactory().get_dictionary("en")


@lru_cache(maxsize=65_536)
def is_english(word: str) -> bool:
    """Whether the dictionary has a word, and not as a name."""
    return word.lower() in _dictionary() and not is_name(word)


@lru_cache(maxsize=65_536)
def is_name(word: str) -> bool:
    """Whether the dictionary has a word as the name of a person or a place."""
    return _dictionary().get(word.title(), "").istitle()


def may_be_surname(word: str) -> bool:
    """Whether a word that the lists explain is also a name, as "Field" is, or is made like one, as "Turner" is."""
    word = word.lower()
    if word in listed("names"):
        return word != "mold"
    return word.endswith(("er", "or")) and not _own_standing(word) and bool(_listed_standing(word))


@cache
def _installed_words() -> frozenset[str]:
    texts = []
    for package, patterns in _INSTALLED_SOURCES.items():
        spec = find_spec(package)
        for folder in (spec and spec.submodule_search_locations) or []:
            texts += [path.read_text(encoding="utf-8") for it in patterns for path in Path(folder).glob(it)]
    return frozenset(_public_words(" ".join(texts)))


def _public_words(text: str) -> set[str]:
    """The words of a public text. One that is always written as a name says nothing about that name in a ledger."""
    runs = set(_RUN.findall(" ".join(set(text.split()))))
    return _words_of([run for run in runs if not (run.istitle() and run.isalpha())])


def _words_of(runs: list[str]) -> set[str]:
    """Runs of letters and digits in lower case, and the parts of those that are written otherwise, as getName is."""
    parts = parts_of(" ".join(filterfalse(str.islower, runs)))
    return set(map(str.lower, runs + parts))


def _own_standing(word: str) -> Standing:
    if word in word_list("software") or word in word_list("proper"):
        return Standing.SOFTWARE
    return Standing.GENERAL if word in word_list("general") else Standing.UNKNOWN


@lru_cache(maxsize=65_536)
def _listed_standing(word: str) -> Standing:
    """The standing of a word by the lists: as it is, inflected, or made from a listed word."""
    if standing := _own_standing(word) or _own_standing(base_form(word)):
        return standing
    if len(word) >= _SHORTEST_STEM and (standing := _own_standing(word.removesuffix("s"))):
        return standing  # "VCFs"
    stems = {stem for form in {word, base_form(word)} for stem in stems_of(form)}
    stems |= {shorter for stem in stems for shorter in (*stems_of(stem), base_form(stem))}
    return max((_own_standing(stem) for stem in stems if len(stem) >= _SHORTEST_STEM), default=Standing.UNKNOWN)


@lru_cache(maxsize=65_536)
def _is_compound(word: str) -> bool:
    """Whether listed words are run together, as in "configfile". One must be a term of software."""
    if len(word) > _LONGEST_COMPOUND:
        return False
    best = {0: Standing.GENERAL}  # for each start of the word that splits into listed words, the best among them
    for end in range(1, len(word) + 1):
        for start in [start for start in best if end - start >= _SHORTEST_PUBLIC_WORD]:
            part = word[start:end]
            if standing := _own_standing(part):
                standing = Standing.GENERAL if part in listed("names") else standing
                best[end] = max(best.get(end, standing), best[start], standing)
    return best.get(len(word)) == Standing.SOFTWARE


def unlisted_words(text: str) -> set[str]:
    """The words of a text that the built-in lists lack."""
    return set().union(*map(_unlisted_in_chunk, set(text.split())))


@lru_cache(maxsize=65_536)
def _unlisted_in_chunk(chunk: str) -> list[str]:
    words = [run.lower() for run in _RUN.findall(chunk) if not _HEXADECIMAL.fullmatch(run)]
    return [word for word in words if not _listed_standing(word)]


class Vocabulary:
    """The built-in words, with those of the public texts that a run has and those that the user calls public."""

    def __init__(self) -> None:
        self._unread: list[str] = []
        self._found: set[str] = set()
        self._declared: set[str] = set()

    def read(self, public_text: str) -> None:
        """Count the words of a text as public."""
        self._unread.append(public_text)

    def declare(self, names: Iterable[str]) -> None:
        """Count some names as those of public software."""
        self._declared.update(_words_of(_RUN.findall(" ".join(names))))

    def is_proper(self, word: str) -> bool:
        """Whether a word is a public name, which may be written in any case."""
        return word.lower() in word_list("proper") or word.lower() in self._declared

    def is_software_term(self, word: str) -> bool:
        """Whether a word has the best standing. No public text need be read for that."""
        return word.lower() in self._declared or _listed_standing(word.lower()) == Standing.SOFTWARE

    def standing(self, word: str) -> Standing:
        """How well a run of letters and digits is known."""
        word = word.lower()
        if word in self._declared:
            return Standing.SOFTWARE
        if standing := _listed_standing(word):
            return standing
        # A number in a public text says nothing about the same number in a ledger.
        if len(word) < _SHORTEST_PUBLIC_WORD or word[0].isdigit() or word in listed("names"):
            return Standing.UNKNOWN
        if self._is_found(word) or self._is_found(word.removesuffix("s")) or _is_compound(word):
            return Standing.PUBLIC
        return Standing.UNKNOWN

    def _is_found(self, word: str) -> bool:
        if self._unread:
            self._found.update(_public_words(" ".join(self._unread)))
            self._unread.clear()
        return word in self._found or word in _installed_words()
