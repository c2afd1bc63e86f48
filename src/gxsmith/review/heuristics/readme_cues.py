"""Whether a README with no section or sentence on its inputs or outputs may describe them all the same."""

import re

from gxsmith.patterns import lazy_regex
from gxsmith.review.words import any_of, words
from gxsmith.submission.readme import Readme

__all__ = ["line_that_may_describe"]

_CUES = {topic: lazy_regex(rf"\b(?:{any_of(f'{topic}_cues')})\b") for topic in ("input", "output")}
_FORMAT = lazy_regex(rf"\b(?!(?:{any_of('words_like_formats')})s?\b)(?:{any_of('format_names')})s?\b")  # tsv, bams
_STEPS = lazy_regex(rf"\b(?:{any_of('headings_on_steps')})")  # "Processing"
_OTHER_SUBJECT = lazy_regex(rf"\b(?:{any_of('other_headings')}|{any_of('headings_on_steps')})")  # "Citation"
_ADDRESS = lazy_regex(r"\w{2,5}://\S+")  # https://example.org/notes.html
_SENTENCE_END = lazy_regex(r"[.;!?]\s")
_FEWEST_WORDS_TO_TELL_LANGUAGE = 12


def line_that_may_describe(readme: Readme, topic: str) -> int | None:
    """The first line that a reader may take for a description of the ``input`` or ``output``, in words of its own.

    It has a verb such as "upload" or "obtain", names a format outside the list of steps, stands under a heading that
    is not understood, or is not in English.
    """
    other = "output" if topic == "input" else "input"
    ignored = readme.lines_on(other) - readme.closing_lines
    prose = {number: _ADDRESS.sub("", line.lower()) for number, line in readme.prose if number not in ignored}
    on_steps = [range(one.line, one.end + 1) for one in readme.sections[1:] if _STEPS.search(one.title.lower())]
    for number, line in prose.items():
        if _CUES[topic].search(line):
            return number
        if _names_format(line, other) and not any(number in lines for lines in on_steps):
            return number
    if not prose or not _is_english(readme):
        return min(prose, default=None)
    return _line_under_unknown_heading(readme, set(prose) - readme.lines_on(other))


def _names_format(line: str, other: str) -> bool:
    """Whether a sentence that is not about the other topic names a format."""
    return any(_FORMAT.search(one) and not _CUES[other].search(one) for one in _SENTENCE_END.split(line))


def _is_english(readme: Readme) -> bool:
    found = re.findall(r"[^\W\d_]+", " ".join(line for _, line in readme.prose).lower())
    return len(found) < _FEWEST_WORDS_TO_TELL_LANGUAGE or not set(words("english_words")).isdisjoint(found)


def _line_under_unknown_heading(readme: Readme, lines: set[int]) -> int | None:
    understood_until = 0
    for section in readme.sections:
        if section.line <= understood_until or _is_title(readme, section.line):
            continue
        line = next((number for number in range(section.line, section.end + 1) if number in lines), None)
        if line and not _OTHER_SUBJECT.search(section.title.lower()):
            return line
        understood_until = section.end
    return None


def _is_title(readme: Readme, line: int) -> bool:
    """The first heading is the title even below badges, as long as no text stands above it."""
    return line == readme.title_line or (line == readme.sections[0].line and line < readme.prose[0][0])
