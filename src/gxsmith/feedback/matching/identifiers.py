"""The rare identifiers in a text: names from code, options and literals, which two texts seldom share by chance."""

from functools import lru_cache

from gxsmith.feedback.redaction import PLACEHOLDER
from gxsmith.patterns import lazy_regex

__all__ = ["Identifiers", "identifiers"]

Identifiers = frozenset[str]

_LONGEST = 80
_FILE = lazy_regex(r"(?i)\.(?:md|json|ya?ml|nf|py|[jt]s|config|csv|tsv|txt|log|ga|xml|test|com|org|edu|io)$")
_TOKEN = lazy_regex(
    r"""(?x)
    (?<![\w-]) --[a-z][\w-]*                  # --strict-state
    | (?<![\w.)\]>*]) \.[a-z]{2,}\b           # .crai
    | \w+ (?:\.\w+)* (?:\(\))?                # workflow.edges, step_id()
    """
)
_FROM_CODE = lazy_regex(
    r"""(?x)
    ^[-.]                                     # --concrete, .bai
    | [^\W_]_+[^\W_] | ^_+[^\W_]              # element_count, _plan
    | [a-z][A-Z]                              # getGenomeAttribute
    | [^\W\d]{2}\.[^\W\d]{2}                  # meta.index
    | \(\)$                                   # int()
    """
)
_QUOTED_SYMBOLS = lazy_regex(r"""['"`]([^\w\s'"`,]{3,20})['"`]""")  # '[[:]'
_WORDS_OF_THE_FIELD = frozenset(("github", "multiqc", "fastqc", "toolshed", "javascript", "typescript", "macos"))


@lru_cache(maxsize=4096)
def identifiers(text: str) -> Identifiers:
    """A text's identifiers in lower case. A file's name is none: unrelated reports cite the same files."""
    chunks = PLACEHOLDER.sub(" ", text).split()
    return frozenset().union(*(_in_chunk(chunk) for chunk in chunks if not (chunk.isalpha() and chunk.islower())))


@lru_cache(maxsize=65_536)
def _in_chunk(text: str) -> Identifiers:
    found = set(_QUOTED_SYMBOLS.findall(text))
    for token in _TOKEN.findall(text):
        if len(token) > _LONGEST or _FILE.search(token):
            continue
        names = [token] if token.startswith(".") else [token, *token.split(".")]
        found.update(name.lower().removesuffix("()") for name in names if _FROM_CODE.search(name))
    return frozenset(found - _WORDS_OF_THE_FIELD)
