"""Work out what the runs of a test agree on, line by line."""

from collections.abc import Sequence

from msgspec import Struct

from gxsmith.patterns import lazy_regex
from gxsmith.testrun.authoring.volatile import DELIMITERS, WORD, VolatileParts

__all__ = ["CommonLines", "common_lines", "lines_of"]

_DELIMITER = lazy_regex(f"([{DELIMITERS}]+)")  # ", " in "wren, 2"
_DIGIT = lazy_regex(r"\d")
_LEAST_SHARE_ALIKE = 0.9
"""If runs share fewer of their lines, the output may be random, and those that they share may be chance."""


class CommonLines(Struct, frozen=True):
    """The lines that every run has, with a gap for each number that differs."""

    lines: list[str]
    is_ordered: bool
    """Whether these are all the lines, in the order that every run has."""


def lines_of(text: str) -> list[str]:
    """A text's lines as Galaxy's ``has_line`` sees them: a carriage return belongs to its line."""
    return text.removesuffix("\n").split("\n")


def common_lines(texts: Sequence[str], volatile: VolatileParts) -> CommonLines:
    """Compare the texts that several runs gave for one output."""
    if len(set(texts)) == 1:
        return CommonLines(lines_of(texts[0]), is_ordered=True)
    runs = [[volatile.masked(line) for line in lines_of(text)] for text in texts]
    first = runs[0]
    if all(run == first for run in runs):
        return CommonLines(first, is_ordered=True)
    is_shuffled = all(sorted(run) == sorted(first) for run in runs)
    if not is_shuffled and (merged := _without_changing_numbers(runs)):
        return CommonLines(merged, is_ordered=True)
    shared = set(first).intersection(*runs)
    lines = [line for line in first if line in shared]
    if len(lines) < _LEAST_SHARE_ALIKE * len(first):
        lines = [line for line in lines if line.startswith("#")]
    return CommonLines(lines, is_ordered=False)


def _without_changing_numbers(runs: list[list[str]]) -> list[str] | None:
    """The lines with gaps, if the runs differ only in words that have digits, such as timings and counters.

    Another number may have been the same by chance. So a table loses the whole column, and a line of prose all numbers.
    """
    if len({len(run) for run in runs}) > 1:
        return None
    merged, columns = [], set()
    for versions in zip(*runs, strict=True):
        if len(set(versions)) == 1:
            merged.append(versions[0])
        elif len({_without_numbers(version) for version in versions}) > 1:
            return None
        elif "\t" in versions[0]:
            cells = zip(*(version.split("\t") for version in versions), strict=True)
            columns |= {number for number, cell in enumerate(cells) if len(set(cell)) > 1}
            merged.append(versions[0])
        else:
            merged.append(_without_numbers(versions[0]))
    return [_without_columns(line, columns) for line in merged]


def _without_numbers(text: str) -> str:
    return "".join(WORD if _DIGIT.search(word) else word for word in _DELIMITER.split(text))


def _without_columns(line: str, columns: set[int]) -> str:
    if "\t" not in line:
        return line
    return "\t".join(_without_numbers(cell) if n in columns else cell for n, cell in enumerate(line.split("\t")))
