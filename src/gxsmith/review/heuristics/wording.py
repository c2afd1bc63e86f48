"""Judge names and short texts: needless dashes, obscure abbreviations, plural modifiers, and what a summary says."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from gxsmith.patterns import lazy_regex
from gxsmith.review.words import any_of, words

__all__ = [
    "abbreviations",
    "content_words",
    "needless_dashes",
    "opens_in_style",
    "phrase_of",
    "plural_modifiers",
    "stated_product",
    "without_underscores",
]


_PREFIXES = frozenset(words("dash_prefixes"))
_SUFFIXES = frozenset(words("dash_suffixes"))
_FILE_WORDS = frozenset(words("file_words"))
_CLIPPED = frozenset(words("clipped_words"))
_FILLERS = frozenset(words("filler_words"))
_STOPS = frozenset(words("words_after_a_noun"))
_WORD = lazy_regex(r"\w+")
_WHOLE_WORD = lazy_regex(r"(?<![\w.-])[A-Z]?[a-z]+(?![\w.-])")  # "qual", but not that of "min.qual"
_ACCESSION = lazy_regex(r"((?<![A-Za-z0-9])(?:GC[AF]|[NX][A-Z])_[A-Z]*\d{6,})")  # GCF_000001405, NC_045512
_DASHED_RUN = r"(?<![^\W_])[^\W_]++(?:-[^\W_]+)+"  # count-table, RNA-seq
_PLURAL_TERMS = [term.split("-") for term in words("plural_terms")]
_PLURAL = lazy_regex(  # "long-reads assembly"
    rf"(?<![a-z])(?P<term>{any_of('plural_terms').replace('-', '[-_ ]')})(?P<joint>[-_ ])(?P<noun>[a-z]+)",
    re.IGNORECASE,
)
_NOUN = lazy_regex(
    r"(?!collection)\w+(?:tion|ment|sis|ses|ncing|mbly|mblies|ology|omics?)s?|data|datasets?|qc|quality|rna|atac|workflows?|pipelines?"
    r"|librar(?:y|ies)|mapping|polishing|trimming|processing|preprocessing|binning|variant|fastq|mapper|assembler",
    re.IGNORECASE,
)
"""A word that is surely a noun, so that a term before it modifies it: ``annotation``, ``data`` or ``mapping``."""
_OPENING = lazy_regex(  # "This workflow runs", "This short sub-workflow quickly trims"
    r"\W*this\s+(?:[\w-]+\s+){0,3}?(?:sub-?)?workflow\s+(?:\w+ly\s+)?(?:\w+s|will|can)\b", re.IGNORECASE
)
_PRODUCT = lazy_regex(  # "... to generate a ranked list", "... and produces count tables"
    rf"\w.*?\b(?:{any_of('result_verbs')})\s+(?P<product>[^.]+)", re.IGNORECASE | re.DOTALL
)


_SHORTEST_PLAIN_WORD = 3
_SHORTEST_PLURAL = 4
_STEM_LENGTH = 6
"""A word of so many letters or more loses its ending, and is cut to this length."""


def needless_dashes(name: str) -> list[str]:
    """The dashed runs that stand in for spaces. Dashes that spelling calls for, as in RNA-seq, are left alone."""
    if "-" not in name:
        return []
    runs = re.findall(_DASHED_RUN, name)
    return [run for run in runs if _joins_plain_words(run.split("-"), is_whole=run == name.strip())]


def _joins_plain_words(parts: list[str], is_whole: bool) -> bool:
    """Whether a dash between two of these parts stands for a space. ``is_whole`` says that they are the whole name."""

    def is_word(part: str) -> bool:
        return part.isalpha() and len(part) >= _SHORTEST_PLAIN_WORD and (part.islower() or part.istitle())

    for left, right in pairwise(parts):
        first, second = left.lower(), right.lower()
        if first in _PREFIXES or second in _SUFFIXES or second.endswith(("ed", "ing")) or not is_word(right):
            continue
        if second in _FILE_WORDS and len(left) >= _SHORTEST_PLAIN_WORD:  # count-table
            return True
        if is_whole and (is_word(left) or len(parts) > 2):  # raw-reads, 16S-raw-reads
            return True
    return False


def abbreviations(name: str) -> list[str]:
    """Words that are clipped as in a program's variable. Acronyms and format names are generally understood."""
    return [word for word in _WHOLE_WORD.findall(name) if word.lower() in _CLIPPED]


def plural_modifiers(text: str) -> list[tuple[str, str]]:
    """Each phrase such as "long-reads assembly", with its singular form. As a noun the plural is right."""
    lower = text.lower()
    if not any(first in lower and plural in lower for first, plural in _PLURAL_TERMS):
        return []
    found = []
    for match in _PLURAL.finditer(text):
        noun = match["noun"]
        if noun.lower() not in _STOPS and _NOUN.fullmatch(noun):
            term = match["term"]
            singular = term[:-1] + "us" if term.lower().endswith("nuclei") else term[:-1]
            found.append((match[0], singular + match["joint"] + noun))
    return found


def without_underscores(name: str) -> str:
    """A name with spaces for its underscores, but for those of an accession."""
    return "".join(part if index % 2 else part.replace("_", " ") for index, part in enumerate(_ACCESSION.split(name)))


def opens_in_style(annotation: str) -> bool:
    """Whether a text opens with "This workflow" and a verb."""
    return bool(_OPENING.match(annotation))


def stated_product(annotation: str) -> str | None:
    """The words with which a text says what comes out, if it has the form "... to generate ..." or a like one."""
    match = _PRODUCT.match(annotation.lstrip("*_#\"' "))
    return match["product"] if match else None


@lru_cache(maxsize=1024)
def phrase_of(text: str) -> str:
    """The stems of the words that carry meaning, in their order. A space on each side lets only whole words match."""
    stems = _stems(text)
    return " " + " ".join(stem for stem in stems if stem not in _FILLERS) + " "


@lru_cache(maxsize=1024)
def content_words(text: str) -> frozenset[str]:
    """The words that carry meaning, in lower case and cut to a stem, so that "Trimmed reads" meets "read trimming"."""
    return frozenset(_stems(text)).difference(_FILLERS)


def _stems(text: str) -> Iterator[str]:
    return map(_stem, _WORD.findall(text.casefold().replace("_", " ")))


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    if word in _FILLERS:
        return word
    if len(word) >= _SHORTEST_PLURAL:
        word = word.removesuffix("s")
    if len(word) >= _STEM_LENGTH and word not in _FILLERS:
        word = word.removesuffix("ing").removesuffix("ed").rstrip("eiy")[:_STEM_LENGTH]
    return word
