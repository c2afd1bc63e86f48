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

__all__ = ["Quotation", "assertion", "checksum", "counts", "quote", "table_counts"]

_LONGEST_LINE = 200  # characters that are quoted of one line
_MOST_LINES = 20  # a text with no more lines than this is quoted whole
_EXCERPT_LINES = 3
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


def quote(common: CommonLines, datatype: str, volatile: VolatileParts, *, is_brief: bool) -> Quotation:
    """Quote a short text whole. Of a long one, or if ``is_brief``, quote the start, the middle and the end."""
    lines = common.lines
    if preamble := _PREAMBLES.get(_family(datatype)):
        lines = [line for line in lines if not line.startswith(preamble)] or lines
    excerpts = _excerpts(lines, 1 if is_brief else _EXCERPT_LINES, _EXCERPT_LINES if is_brief else _MOST_LINES)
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
        if not any(map(has_words, excerpt)):
            continue
        if len(excerpt) == 1:
            yield _line_check(excerpt[0])
        elif any(map(has_gap, excerpt)):
            yield assertion("has_line_matching", expression="\n".join(map(as_pattern, excerpt)))
        else:
            yield assertion("has_text", text="\n".join(excerpt))
    if has_words(last) and not any(map(has_gap, excerpts[-1])):
        yield _line_check(last)


def _line_check(masked: str) -> Statement:
    if has_gap(masked):
        return assertion("has_line_matching", expression=as_pattern(masked))
    return assertion("has_line", line=masked)
