"""Split a note into words, with output labels, quoted text and numbers each as one token."""

import re
from collections.abc import Iterator

from msgspec import Struct

from gxsmith.patterns import lazy_regex
from gxsmith.submission.tests.terms import ASSERTIONS
from gxsmith.testplan.acceptance.grammar import grammar
from gxsmith.testplan.interface import Labels
from gxsmith.workflow import Output

__all__ = ["Token", "tokenize"]

_TOKEN = r"""
    (?P<ticks>`+)(?P<code>.+?)(?P=ticks)                        # `fastp report`
  | "(?P<straight>[^"]+)" | \u201c(?P<curly>[^\u201d]+)\u201d   # "fastp report"
  | (?<!\w)['\u2018](?!s\b)(?P<single>[^'\u2018\u2019]+)['\u2019](?!\w)
  | (?<![\w-])(?P<label>{labels})(?![\w/-])                     # Top rows
  | (?P<stop>\n\s*(?:[-*+]\s|\n)|[.;!](?=[\s*_]|\Z))            # the end of a sentence or of a list item
  | (?P<range>(?<=[\dkKM])[\u2013-](?=\d))                      # the dash of 30k-50k
  | (?P<number>\d+(?:,\d\d\d)*(?:\.\d+)?[kKMG]?)(?![\w%])       # 1,200 or 30k
  | (?P<word>\w+(?:[-./|]\w+)*(?:(?<=n)['\u2019]t)?|['\u2019]s\b|->|--|==|[^\s*_])
"""
# has_n_lines: 2, or has_text: {text: "wren"}
_ASSERTION = lazy_regex(r"(\w+)[:\s]\s*\{?\s*(?:(?:n|text|line|value|size)\s*[:=]\s*)?[\"']?([^{}:=\"']+?)[\"']?\s*\}?")
# 1,200
_WHOLE_NUMBER = lazy_regex(r"\d+(?:,\d\d\d)*")
_OTHER_PARTS = ("step", "input", "key", "parameter", "port", "tool")
_CONTRACTED = {"wo": "will", "ca": "can", "sha": "shall"}


class Token(Struct):
    """A word in lower case, or a value: O an output, Q quoted text, N a number and A an assertion's name."""

    kind: str
    text: str
    start: int
    end: int
    output: Output | None = None

    @property
    def is_value(self) -> bool:
        """Whether it stands for something other than a word or a full stop."""
        return self.kind in ("O", "Q", "N", "A")

    @property
    def count(self) -> int | None:
        """The whole number that it spells."""
        return int(self.text.replace(",", "")) if _WHOLE_NUMBER.fullmatch(self.text) else None


def tokenize(note: str, outputs: Labels[Output]) -> list[Token]:
    """A label of one lower-case word counts only in quotes, and no label counts right beside "step" or "input"."""
    labels = [label for label in {*outputs.parts, *outputs.keys} if label in note]
    bare = [re.escape(label) for label in labels if not (label.isalpha() and label.islower())]
    pattern = _TOKEN.replace("{labels}", "|".join(sorted(bare, key=len, reverse=True)) or "(?!)")
    tokens = []
    for found in re.finditer(pattern, note, re.VERBOSE | re.DOTALL):
        for kind, text in _read(found, outputs):
            tokens.append(Token(kind, text, found.start(), found.end(), outputs.find(text) if kind == "O" else None))
    for index, token in enumerate(tokens):
        neighbours = tokens[max(index - 1, 0) : index + 2]
        if token.output and any(other.kind == "word" and other.text in _OTHER_PARTS for other in neighbours):
            token.kind, token.output = "Q", None
    return tokens


def _read(found: re.Match[str], outputs: Labels[Output]) -> Iterator[tuple[str, str]]:
    group = found.lastgroup or "word"
    text = found[group]
    if group == "stop":
        yield "stop", text
    elif group == "range":
        yield "word", "to"
    elif group == "number":
        yield "N", text
    elif group == "word":
        yield from _words(text.lower().replace("\u2019", "'"))
    else:
        yield from _quoted(re.sub(r"\s*\n\s*", " ", text), outputs)


def _quoted(text: str, outputs: Labels[Output]) -> Iterator[tuple[str, str]]:
    assertion = _ASSERTION.fullmatch(text)
    if outputs.find(text):
        yield "O", text
    elif text in ASSERTIONS:
        yield "A", text
    elif assertion and assertion[1] in ASSERTIONS:
        yield "A", assertion[1]
        yield "Q", assertion[2]
    else:
        yield "Q", text


def _words(word: str) -> Iterator[tuple[str, str]]:
    words = grammar().words
    if word in ASSERTIONS:
        yield "A", word
    elif word in words.numbers:
        yield "N", str(words.numbers.index(word))
    elif word.endswith("n't"):
        verb = word.removesuffix("n't")
        yield from _words(_CONTRACTED.get(verb, verb))
        yield "word", "not"
    else:
        for part in words.spellings.get(word, word).split():
            yield "word", part
