"""Withhold long quotations. No pattern can tell proprietary text, so only the public source may be quoted at length."""

import re

from gxsmith.feedback.redaction.redactor import placeholder

__all__ = ["squeezed", "withhold_quotations"]

_LONG = 160
_LONG_WORDS = 25
_LONGEST_FIELD = 1500
_CUES = "proprietary|confidential|unpublished|verbatim|excerpt|copied|pasted|internal|in-house|private|our"
_QUOTATIONS = [
    re.compile(pattern)
    for pattern in (
        r"(?s)(?P<ticks>`{3,}+|~{3,}+)(?:[\w-]*\n)?(?P<it>.*?)(?:(?P=ticks)|\Z)",
        r'(?s)"""(?P<it>.*?)(?:"""|\Z)',
        r"(?m)(?P<it>(?:^[ \t]*>.*\n?)+)",
        r'"(?P<it>[^"]*)(?:"|\Z)',
        r"[\u201c\u201e\xab](?P<it>[^\u201d\xbb]*)(?:[\u201d\xbb]|\Z)",
        r"`(?P<it>[^`]*)`",
        r"(?<![^\s(:=\[])['\u2018](?P<it>(?:[^'\u2018\u2019]|(?<=\w)['\u2019](?=\w))*+)['\u2019]",
        # Lines of code or of a table, pasted without any mark.
        r"(?m)(?P<it>(?:^(?:[ \t]+\S.*|(?>.*?[;{}\t|]).*+|(?>.*? = ).*+"
        r"|[^\s,]*(?:,[^\s,]*){2,}|[ACGTUN]{30,})(?:\n+|\Z)){3,})",
        rf"(?is)\b(?:{_CUES})\b[^.:\n]{{0,60}}:\s(?P<it>.+)",
    )
]


def squeezed(text: str) -> str:
    """Only the words of a text, so that wrapping and Markdown marks do not hide a quotation's source."""
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


def withhold_quotations(text: str, source: str) -> str:
    """The text without its long quotations, except those found in ``source``, which is already squeezed."""

    def replace(match: re.Match[str]) -> str:
        quotation = match["it"]
        if not _is_long(quotation) or squeezed(quotation) in source:
            return match[0]
        start, end = (position - match.start() for position in match.span("it"))
        return match[0][:start] + placeholder("quotation") + "\n" * quotation.endswith("\n") + match[0][end:]

    if not _is_long(text):
        return text
    for pattern in _QUOTATIONS:
        text = pattern.sub(replace, text)
    if len(text) > _LONGEST_FIELD and squeezed(text) not in source:
        # Nobody writes one observation at this length, so all after its first sentence counts as pasted.
        opening = re.match(r".{0,300}?[.:](?=\s)", text)
        return f"{opening[0] if opening else ''} {placeholder('quotation')}".strip()
    return text


def _is_long(text: str) -> bool:
    return len(text) >= _LONG or len(text.split()) >= _LONG_WORDS or text.strip().count("\n") >= 3
