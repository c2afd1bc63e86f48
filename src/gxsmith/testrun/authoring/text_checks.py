"""Checks for a text: its counts, its header, and its rows in their order."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from gxsmith.submission.tests.statements import Statement
from gxsmith.testrun.authoring.common_lines import CommonLines, lines_of
from gxsmith.testrun.authoring.volatile import REST, VolatileParts, as_pattern, has_gap, has_words

__all__ = ["BRIEF", "THOROUGH", "USUAL", "Quotation", "assertion", "checksum", "counts", "quote", "table_counts"]

_LONGEST_LINE = 200  # characters that are quoted of one line
_RECORDS = {
    "fasta": ">.*",
    "fastq": r"@.*\n.*\n\+.*\n.*",
    "genbank": "LOCUS .*",
    "maf": "a(?: .*)?",
    "sam": "[^@\\n].*",
    **dict.fromkeys(("vcf", "gff", "gtf"), "[^#\\n].*"),
}
"""For each family of datatypes, a pattern that matches once for each record."""
_PREAMBLES = {"vcf": "##", "sam": "@", "gff": "#", "gtf": "#"}
"""How the lines start in which a format names the programs, with their versions and command lines."""


class Extent(Struct, frozen=True):
    """How much of a text is quoted: all of it up to ``whole`` lines, or else three excerpts of ``excerpt`` lines."""

    whole: int
    excerpt: int


BRIEF = Extent(whole=3, excerpt=1)
USUAL = Extent(whole=20, excerpt=3)
THOROUGH = Extent(whole=100, excerpt=10)


class Quotation(Struct, frozen=True):
    """Checks that hold lines of a text."""

    checks: list[Statement]
    is_whole: bool
    """Whether every line is quoted, in full."""


def assertion(name: str, **arguments: Any) -> Statement:
    """One of Galaxy's assertions."""
    return Statement(name, arguments, is_assertion=True)


def checksum(path: Path) -> Statement:
    """A check that notices any changed byte."""
    with path.open("rb") as file:
        return Statement("checksum", {"checksum": f"sha1${hashlib.file_digest(file, 'sha1').hexdigest()}"})


def counts(text: str, datatype: str) -> list[Statement]:
    """The number of records of a sequence or variant file, or else that of lines and columns."""
    pattern = _RECORDS.get(_family(datatype))
    if pattern and (records := len(re.findall(f"^{pattern}$", text, re.MULTILINE))):
        return [assertion("has_line_matching", expression=pattern, n=records)]
    return table_counts(text, datatype)


def table_counts(text: str, datatype: str) -> list[Statement]:
    """The number of lines and, if all rows have the same, that of columns."""
    found = [assertion("has_n_lines", n=len(text.splitlines()))]
    separator = "," if datatype.startswith("csv") else "\t"
    lines = lines_of(text)
    rows = [line for line in lines if line and not line.startswith("#")]
    widths = {row.count(separator) + 1 for row in rows}
    if len(widths) == 1 and widths != {1}:
        settings = {"sep": separator} if separator != "\t" else {}
        if lines[0].count(separator) + 1 not in widths:
            settings["comment"] = "#"
        found.append(assertion("has_n_columns", n=widths.pop(), **settings))
    return found


def quote(common: CommonLines, datatype: str, volatile: VolatileParts, extent: Extent) -> Quotation:
    """Quote a short text whole. Of a long one, quote the start, the middle and the end."""
    lines = common.lines
    if preamble := _PREAMBLES.get(_family(datatype)):
        lines = [line for line in lines if not line.startswith(preamble)] or lines
    excerpts = _excerpts(lines, extent.excerpt, extent.whole)
    masked = [[_shortened(volatile.masked(line)) for line in excerpt] for excerpt in excerpts]
    quoted = [line for excerpt in masked for line in excerpt]
    if not common.is_ordered:
        return Quotation([_line_check(line) for line in dict.fromkeys(quoted) if has_words(line)], is_whole=False)
    is_whole = len(quoted) == len(lines) and not any(line.endswith(REST) for line in quoted)
    return Quotation(list(_ordered_checks(masked)), is_whole)


def _family(datatype: str) -> str:
    """``fastq`` for ``fastqsanger.gz``."""
    return next((family for family in _RECORDS if datatype.startswith(family)), datatype)


def _excerpts(lines: list[str], length: int, most: int) -> list[list[str]]:
    if len(lines) <= most:
        return [lines]
    middle = (len(lines) - length + 1) // 2
    return [lines[:length], lines[middle : middle + length], lines[-length:]]


def _shortened(masked: str) -> str:
    if len(masked) <= _LONGEST_LINE:
        return masked
    start = masked[: _LONGEST_LINE // 2]
    return (start[:-1] if has_gap(start[-1]) else start) + REST


def _ordered_checks(excerpts: Sequence[list[str]]) -> Iterator[Statement]:
    """The first and the last line are also checked alone, because a search for a text sees no start or end of line."""
    first, last = excerpts[0][0], excerpts[-1][-1]
    if has_words(first):
        yield _line_check(first)
    for excerpt in excerpts:
        # Only the lines up to the one after the last gap need a pattern, which is harder to read.
        plain_from = max((number + 1 for number, line in enumerate(excerpt) if has_gap(line)), default=0)
        if plain_from and any(map(has_words, patterned := excerpt[: plain_from + 1])):
            yield assertion("has_line_matching", expression="\n".join(map(as_pattern, patterned)))
        if any(map(has_words, plain := excerpt[plain_from:])):
            yield _line_check(plain[0]) if len(plain) == 1 else assertion("has_text", text="\n".join(plain))
    if has_words(last) and not has_gap(last):
        yield _line_check(last)


def _line_check(masked: str) -> Statement:
    if has_gap(masked):
        return assertion("has_line_matching", expression=as_pattern(masked))
    return assertion("has_line", line=masked)
