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
    "why_doubtful",
    "without_layout",
    "without_underscores",
]


_PREFIXES = frozenset(words("dash_prefixes"))
_SUFFIXES = frozenset(words("dash_suffixes"))
_LINKS = frozenset(words("dash_links"))
_TERMS = frozenset(words("terms"))
_FILE_WORDS = frozenset(words("file_words"))
_CLIPPED = frozenset(words("clipped_words"))
_FILLERS = frozenset(words("filler_words"))
_STOPS = frozenset(words("words_after_a_noun"))
_WORD = lazy_regex(r"\w+")
_WHOLE_WORD = lazy_regex(r"(?<![\w.-])[A-Z]?[a-z]+(?![\w.-])")  # "qual", but not that of "min.qual"
_ACCESSION = lazy_regex(r"((?<![A-Za-z0-9])(?:GC[AF]|[NX][A-Z])_[A-Z]*\d{6,})")  # GCF_000001405, NC_045512
_DASHED_RUN = r"(?<![^\W_])[^\W_]++(?:-[^\W_]+)+"  # count-table, RNA-seq
_EMPTY_NAME = lazy_regex(  # "out1", "Output 2", "x" or "3"
    r"(?:(?:in|out)(?:put)?(?: ?file)?|file|data|dataset|result|label|untitled|tmp) ?\d*|[a-z]|\d+",
    re.IGNORECASE,
)
_HISTORY_NAME = lazy_regex(r" on (?:data|dataset|collection) \d")  # "Filter on data 1"
_RUN_TOGETHER = lazy_regex(  # cleanedTable, molWtTbl, cleaned.table
    r"[a-z]{3}[A-Z][a-z]{2}|[a-z][A-Z][a-z]+[A-Z][a-z]|[A-Za-z]{2}\.[A-Za-z]{2}"
)
_PLURAL_TERMS = [term.split("-") for term in words("plural_terms")]
_PLURAL = lazy_regex(  # "long-reads assembly"
    rf"(?<![a-z])(?P<term>{any_of('plural_terms').replace('-', '[-_ ]')})(?P<joint>[-_ ])(?P<noun>[a-z]+)",
    re.IGNORECASE,
)
_NOUN = lazy_regex(
    r"(?!collection)\w+(?:tion|ment|sis|ses|ncing|tance|mbly|mblies|ology|omics?)s?"
    r"|data|datasets?|qc|quality|rna|atac|amr|wgs|amplicon|screen(?:ing)?|workflows?|pipelines?"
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
_LAYOUT = lazy_regex(
    r"""
    (?P<kept> (?<=\d) \W+ (?=\d) | (?<!\w) \. (?=\d) )  # within a number or between two: 1.5, 1-5, .5
    | (?<=\w) - (?=\w) | [ ]-[ ]                        # a dash between words, unlike that of "CD4- cells"
    | [ .,:;?/|()\[\]{}'"`]
    """,
    re.VERBOSE,
)


_SHORTEST_PLAIN_WORD = 3
_MOST_PARTS_OF_COMPOUND = 4
_MOST_SURNAMES = 3
_SHORTEST_PLURAL = 4
_STEM_LENGTH = 6
"""A word of so many letters or more loses its ending, and is cut to this length."""


def needless_dashes(name: str) -> list[str]:
    """The dashed runs that surely stand in for spaces. Dashes that spelling may call for are left alone."""
    if "-" not in name:
        return []
    return [run for run in re.findall(_DASHED_RUN, name) if _has_file_word(run) or _is_dashed_phrase(run, name)]


def _open_joints(run: str) -> Iterator[tuple[str, str]]:
    """The parts on either side of each dash that no prefix or suffix accounts for, as they do in RNA-seq."""
    for left, right in pairwise(run.split("-")):
        is_bound = left.lower() in _PREFIXES or right.lower() in _SUFFIXES or right.lower().endswith(("ed", "ing"))
        if _is_word(right) and not is_bound:
            yield left, right


def _is_word(part: str) -> bool:
    return part.isalpha() and len(part) >= _SHORTEST_PLAIN_WORD and (part.islower() or part.istitle())


def _has_file_word(run: str) -> bool:
    """As in "count-table"."""
    return any(right.lower() in _FILE_WORDS and len(left) >= _SHORTEST_PLAIN_WORD for left, right in _open_joints(run))


def _is_dashed_name(run: str, name: str) -> bool:
    """Whether a whole name is plain words with dashes between them, as "raw-variants" and "Kruskal-Wallis" are."""
    return run == name.strip() and any(_is_word(left) or run.count("-") > 1 for left, _ in _open_joints(run))


def _is_dashed_phrase(run: str, name: str) -> bool:
    """Whether such a name has no form of a compound: two words, surnames, "Signal-to-noise" or "Log-fold-change"."""
    if not _is_dashed_name(run, name):
        return False
    parts = run.split("-")
    if len(parts) > _MOST_PARTS_OF_COMPOUND:
        return True
    is_linked = not _LINKS.isdisjoint(part.lower() for part in parts[1:-1])
    may_be_surnames = len(parts) <= _MOST_SURNAMES and all(part.isalpha() and part.istitle() for part in parts)
    return not (len(parts) == 2 or is_linked or may_be_surnames or parts[0].lower() in _PREFIXES)


def why_doubtful(name: str) -> str | None:
    """Why only a reader can tell whether a name reads as plain words. It may be a program's name, or a known term."""
    name = name.strip()
    if _EMPTY_NAME.fullmatch(name):
        return "may not say what it holds"
    if " on " in name and _HISTORY_NAME.search(name):
        return "looks like Galaxy's name for an item of a history"
    if " " in name or "_" in name or name in _TERMS:
        return None
    if _RUN_TOGETHER.search(name):
        return "may be words that are run together"
    if _is_dashed_name(name, name) and not needless_dashes(name):
        return "has dashes, which its spelling may or may not call for"
    return None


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


@lru_cache(maxsize=8192)  # each unknown key of a test is compared with every label
def without_layout(name: str) -> str:
    """A name without its case, spaces and punctuation. Signs such as ``+`` and ``<`` and decimal points stay."""
    return _LAYOUT.sub(r"\g<kept>", " ".join(name.replace("_", " ").split())).casefold()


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
