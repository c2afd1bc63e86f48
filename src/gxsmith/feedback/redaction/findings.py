"""What is withheld from a text, and the placeholder that stands in for it."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct

from gxsmith.patterns import lazy_regex

__all__ = ["OWN_PLACEHOLDER", "PLACEHOLDER", "PLACES", "Kind", "Span", "Withheld", "joined", "with_placeholders"]


class Kind(StrEnum):
    """Why a piece of text is withheld."""

    CREDENTIAL = "credential"
    PERSONAL = "personal detail"
    CONFIDENTIAL = "confidential"
    EMAIL = "e-mail address"
    URL = "private URL"
    HOST = "private host"
    PATH = "local path"
    NAME = "name"
    WORD = "word"
    PHRASE = "phrase"
    CODE = "code"
    NUMBER = "number"
    DATA = "data"
    SENTENCE = "sentence"
    QUOTATION = "quotation"
    TERM = "listed term"


PLACES = (Kind.URL, Kind.HOST, Kind.PATH, Kind.EMAIL)
PLACEHOLDER = lazy_regex(r"\[redacted: ([a-zA-Z -]{1,30})\]")
# Text that only looks like a placeholder, such as "[redacted: Ann Lee]", is screened like any other.
OWN_PLACEHOLDER = lazy_regex(rf"\[redacted: (?:{'|'.join(Kind)}|participant|account name|query)\]")


class Span(Struct, frozen=True):
    """A stretch of a text to withhold. ``sure`` means that it is shown to be private, and not merely unknown."""

    start: int
    end: int
    kind: Kind
    sure: bool = False


class Withheld(Struct, frozen=True):
    """A piece of text that was withheld. ``sure`` means that it is shown to be private, and not merely unknown."""

    kind: Kind
    text: str
    sure: bool = False


def joined(spans: Iterable[Span]) -> list[Span]:
    """The spans in order, with those that overlap made one."""
    result: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if result and span.start < result[-1].end:
            last = result[-1]
            result[-1] = Span(last.start, max(last.end, span.end), last.kind, last.sure or span.sure)
        else:
            result.append(span)
    return result


def with_placeholders(text: str, spans: Iterable[Span]) -> str:
    """The text with a placeholder for each of some ordered spans."""
    pieces, end = [], 0
    for span in spans:
        pieces += [text[end : span.start], f"[redacted: {span.kind}]"]
        end = span.end
    return "".join([*pieces, text[end:]])
