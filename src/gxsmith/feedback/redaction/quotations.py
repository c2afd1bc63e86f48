"""Find long quotations. Pasted text can be proprietary in plain words, so only public text is quoted at length."""

from collections.abc import Callable, Iterator

from gxsmith.feedback.redaction.findings import Kind, Span
from gxsmith.patterns import lazy_regex

__all__ = ["long_quotations"]

_LONG_CHARACTERS = 160
_LONG_WORDS = 25
_LONG_LINES = 4
_LONGEST_FIELD = 1500
_QUOTATIONS = [
    lazy_regex(pattern)
    for pattern in (
        r"(?s)(?P<ticks>`{3,}+|~{3,}+)(?:[\w-]*\n)?(?P<it>.*?)(?:(?P=ticks)|\Z)",  # a fence
        r'(?s)"""(?P<it>.*?)(?:"""|\Z)',
        r"(?m)(?P<it>(?:^[ \t]*>.*\n?)+)",  # > a block quote
        r'"(?P<it>[^"]*)(?:"|\Z)',
        r"[\u201c\u201e\xab](?P<it>[^\u201d\xbb]*)(?:[\u201d\xbb]|\Z)",  # typographic quotation marks
        r"`(?P<it>[^`]*)`",
        r"(?<![^\s(:=\[])['\u2018](?P<it>(?:[^'\u2018\u2019]|(?<=\w)['\u2019](?=\w))*+)['\u2019]",  # 'it's so'
    )
]
# Lines of code or of a table, pasted without any mark.
_PASTED_LINES = lazy_regex(
    r"(?m)(?P<it>(?:^(?:[ \t]+\S.*|(?>.*?[;{}\t|]).*+|(?>.*? = ).*+|[^\s,]*(?:,[^\s,]*){2,})(?:\n+|\Z)){3,})"
)
_FIRST_SENTENCE = lazy_regex(r".{0,300}?[.:]\s")


def long_quotations(text: str, is_public: Callable[[str], bool]) -> Iterator[Span]:
    """Each long quotation in a text that is not public."""
    if not _is_long(text):
        return
    patterns = [*_QUOTATIONS, _PASTED_LINES] if "\n" in text else _QUOTATIONS
    for pattern in patterns:
        for match in pattern.finditer(text):
            if _is_long(match["it"]) and not is_public(match["it"]):
                yield Span(match.start("it"), match.start("it") + len(match["it"].rstrip()), Kind.QUOTATION)
    if len(text) > _LONGEST_FIELD and not is_public(text):
        # Nobody writes one observation at this length, so all after its first sentence counts as pasted.
        opening = _FIRST_SENTENCE.match(text)
        yield Span(opening.end() if opening else 0, len(text), Kind.QUOTATION)


def _is_long(text: str) -> bool:
    lines = text.strip().count("\n") + 1
    return len(text) >= _LONG_CHARACTERS or len(text.split()) >= _LONG_WORDS or lines >= _LONG_LINES
