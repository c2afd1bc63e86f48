"""Recognise the parts of an output that another run would change: dates, times, paths and ids.

Two runs on one day and one server agree on many of them, so comparing runs is not enough. A line is *masked* by putting
a gap, which is one of three control characters, in the place of each such part.
"""

import re
import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path

from gxsmith.patterns import lazy_regex
from gxsmith.testrun.authoring.content import read_content

__all__ = ["DELIMITERS", "REST", "WORD", "VolatileParts", "as_pattern", "has_gap", "has_words"]

WORD, PHRASE, REST = "\x00", "\x01", "\x02"
"""The gaps: to the end of the word, to the end of the field, and to the end of the line."""
DELIMITERS = r"\s,;\"'<>()\[\]=|"
"""For a character class: what ends a word."""

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    r"|(?:Nov|Dec)(?:ember)?)\.?"
)
_WEEKDAY = r"(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?,?\ {1,2})?"
_CLOCK = r"[0-2]?\d:[0-5]\d(?::[0-6]\d(?:[.,]\d+)?)?(?:\ ?[AP]M)?(?:Z|[-+]\d\d:?\d\d|\ [A-Z]{3,4}\b)?"
_VOLATILE = lazy_regex(
    rf"""
    (?<![^\W_])(?:
        (?P<date>{_WEEKDAY}(?:
            (?:19|20)\d\d(?P<dash>[-/._])\d\d?(?P=dash)\d\d?(?!\d)         # 2027-01-02
          | \d\d?[-/.]\d\d?[-/.](?:19|20)\d\d(?!\d) | \d\d/\d\d/\d\d(?![\d/])  # 2.1.2027, 01/02/27
          | \d\d?[-\ ]{_MONTH}(?:[-\ ]\d{{2,4}})?\b                         # 02-JAN-2027, 2 Jan
          | {_MONTH}[-\ ]{{1,2}}\d\d?(?:st|nd|rd|th)?\b(?:,?\ {_CLOCK})?(?:,?[-\ ]\d{{4}})?  # Jan 2 16:11:14 UTC 2027
          | (?:{_MONTH}|Copyright(?:\ \(c\)|\ ©)?)\ 20\d\d\b                # January 2027, Copyright 2027
        )(?:[T_,\ ]{{1,2}}{_CLOCK})?)
      | (?<![:.])(?P<digits>20\d{{6}}(?:[T_-]?\d{{4,6}})?|[12]\d{{9}}(?:\d{{3}}|\.\d+)?)(?!\d)  # 20270102, 1798906274
      | (?<![:./]){_CLOCK}(?![\d:])                                         # 16:11:14
      | [\da-f]{{8}}(?:-[\da-f]{{4}}){{3}}-[\da-f]{{12}}                    # a UUID
      | (?=\d*[a-f])(?=[a-f]*\d)[\da-f]{{16}}(?![^\W_])                     # Galaxy's id f2db41e1fa331b3e
      | dataset_[\da-f-]+ | tmp\w{{6,10}}\b                                 # dataset_12.dat, tmpk2_x9qwe
      | (?<=on\ )(?:data|dataset|collection)\ \d+                           # Sort on dataset 3
      | https?://(?:localhost|127\.0\.0\.1)[^{DELIMITERS}]*                 # http://localhost:8080/
      | \d{{1,9}}(?:\.\d+)?\ ?(?:ms|secs?|(?:milli)?seconds?|minutes?)\b | \d{{1,9}}\.\d+\ ?(?-i:s)\b   # 0.03 s
    )
    | (?:(?<![^{DELIMITERS}:])|(?<=file://))/[\w.@+-]+/[\w.@+/-]+           # /data/jobs/000/12
    | (?<=\.\d{{6}})(?!0+\b)\d{{6,}}                                         # the last digits of 0.333333333333
    """,
    re.VERBOSE | re.IGNORECASE,
)
_YEAR = lazy_regex(r"(?<![\d.,+])(?:19|20)\d\d(?!\d)|(?<=\.)(?:19|20)\d\d$")  # 2019 in 2019-05-01 and 1.5.2019
_WORD_TAIL = lazy_regex(rf"{WORD}[^{DELIMITERS}{PHRASE}]*")  # a gap and ".dat"
_PHRASE_TAIL = lazy_regex(rf"{WORD}?{PHRASE}[^\t\r\"<]*")  # a gap and " by the server"
_GAP = lazy_regex(f"[{WORD}{PHRASE}{REST}]")
_SPECIAL = lazy_regex(r"[\\.^$*+?{}\[\]|()]")  # what needs a backslash in a pattern; re.escape also takes spaces
_SPELT = {"\t": r"\t", "\r": r"\r"}
_NEAR = timedelta(days=2)  # how far a server's clock and time zone may be from ours
_LARGEST_INPUT = 5_000_000  # bytes of one input file that are searched


class VolatileParts:
    """Finds what looks as if it came from the run. What the test's input files hold is data, and so is an old date."""

    def __init__(self, inputs: Iterable[Path] = ()) -> None:
        self._inputs = list(inputs)
        now = datetime.now(UTC)
        self._first_year = (now - _NEAR).year
        self._days = {(now + timedelta(days=n)).strftime("%Y%m%d") for n in range(-_NEAR.days, _NEAR.days + 1)}

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where each volatile part of a text starts and ends."""
        for match in _VOLATILE.finditer(text):
            if self._may_be_from_run(match) and match[0] not in self._in_inputs:
                yield match.span()

    def occur_in(self, text: str) -> bool:
        """Whether a text has a volatile part."""
        return next(self.spans(text), None) is not None

    def masked(self, line: str) -> str:
        """A line with a gap for each volatile part."""
        pieces, position = [], 0
        for start, end in self.spans(line):
            pieces += [line[position:start], PHRASE if " " in line[start:end] else WORD]
            position = end
        if not pieces:
            return line
        return _PHRASE_TAIL.sub(PHRASE, _WORD_TAIL.sub(WORD, "".join([*pieces, line[position:]])))

    def _may_be_from_run(self, match: re.Match[str]) -> bool:
        if digits := match["digits"]:
            is_now = digits[:10].isdecimal() and abs(int(digits[:10]) - time.time()) < _NEAR.total_seconds()
            return is_now or digits[:8] in self._days
        year = _YEAR.search(match["date"] or "")
        return year is None or int(year[0]) >= self._first_year

    @cached_property
    def _in_inputs(self) -> set[str]:
        small = [path for path in self._inputs if path.is_file() and path.stat().st_size <= _LARGEST_INPUT]
        return {match[0] for path in small for match in _VOLATILE.finditer(read_content(path).text or "")}


def has_gap(masked: str) -> bool:
    """Whether something was left out of a line."""
    return _GAP.search(masked) is not None


def has_words(masked: str) -> bool:
    """Whether a masked line still says anything."""
    return any(character.isalnum() for character in masked)


def as_pattern(masked: str) -> str:
    """A regular expression for a masked line. A gap stops at the character after it, so matching never backtracks."""
    pieces = []
    for character, following in zip(masked, [*masked[1:], ""], strict=False):
        if not has_gap(character):
            pieces.append(_escaped(character))
        elif character == WORD and following in ("", " ", "\t", "\r"):
            pieces.append(r"\S+")
        else:
            pieces.append(rf"[^{_escaped(following)}\n]+" if following and not has_gap(following) else ".+")
    return "".join(pieces)


def _escaped(character: str) -> str:
    return _SPELT.get(character) or _SPECIAL.sub(r"\\\g<0>", character)
