"""Cut text into sentences, chunks and words."""

import re
import string
import unicodedata
from collections.abc import Iterator

from msgspec import Struct

from gxsmith.patterns import lazy_regex

__all__ = ["Chunk", "chunks_of", "parts_of", "runs_of", "sentence_spans", "squeezed", "visible"]

_COLOUR_CODE = lazy_regex(r"\x1b\[[0-9;]*[A-Za-z]")  # ESC[31m
_INVISIBLE = lazy_regex(  # control characters, and those of no width
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff\U000e0000-\U000e007f]"
)
# "It failed. The log" ends a sentence; "Dr. Lee", "J. Lee" and "e.g. this" do not.
_SENTENCE_END = lazy_regex(
    r"""(?=[.!?\s])   # spares most characters the tests below
        (?: (?=\S)(?<!\b[A-Za-z])(?<!\b(?:Dr|Mr|Ms|St|No|vs|cf|al))(?<!\bMrs)(?<!\bProf)(?<!\.\.)
            (?<!\s)[.!?]["')\]]?(?P<gap>\s+)
          | (?<![:\s])(?P<blank>[ \t]*\n[ \t]*\n\s*) )""",
    re.VERBOSE,
)
# "getHTTPStatus2" has the parts get, HTTP, Status and 2; "URLs" is one part.
_PART = lazy_regex(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W_]")
_RUN = lazy_regex(r"[^\W_]+")
_CHUNK = lazy_regex(r"[^\s\u2013\u2014\u2192]+")  # dashes and arrows part words as spaces do
_OPENING = "\"'`([{*\u201c\u2018\xab"
_CLOSING = "\"'`)]}*.,;:!?\u201d\u2019\xbb\u2026"


class Chunk(Struct, frozen=True):
    """What stands between two spaces, without the punctuation ``before`` and ``after`` it."""

    start: int
    end: int
    text: str
    before: str
    after: str
    opens_line: bool


def visible(text: str) -> str:
    """The text without colour codes, control characters and characters of no width, which could hide a secret."""
    lines = text if text.isprintable() else _without_controls(text)
    return unicodedata.normalize("NFC", lines)


def _without_controls(text: str) -> str:
    lines = re.sub("\r\n?|[\u2028\u2029]", "\n", text)
    return _INVISIBLE.sub("", _COLOUR_CODE.sub("", lines))


def squeezed(text: str) -> str:
    """Only the words of a text, so that wrapping and Markdown marks do not hide a quotation's source."""
    return " ".join(runs_of(text.lower()))


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends. A line break ends none, so pasted lines stay with what introduces them."""
    start = 0
    for match in _SENTENCE_END.finditer(text):
        yield start, match.start("gap" if match["gap"] else "blank")
        start = match.end()
    if start < len(text):
        yield start, len(text)


def chunks_of(text: str, start: int, end: int) -> list[Chunk]:
    """The chunks in a stretch of a text. Punctuation that stands alone is none."""
    chunks: list[Chunk] = []
    for match in _CHUNK.finditer(text, start, end):
        opened = match[0].lstrip(_OPENING)
        core = opened.rstrip(_CLOSING)
        first = match.end() - len(opened)
        if core.strip(string.punctuation):
            opens_line = not chunks or text.find("\n", chunks[-1].end, first) >= 0
            before, after = text[match.start() : first], opened[len(core) :]
            chunks.append(Chunk(first, first + len(core), core, before, after, opens_line))
    return chunks


def runs_of(text: str) -> list[str]:
    """The runs of letters and digits in a text."""
    return _RUN.findall(text)


def parts_of(text: str) -> list[str]:
    """The words and numbers of a text, with names from code taken apart."""
    return _PART.findall(text)
