"""The defaults that a README gives in its lists and tables of inputs."""

import re
from collections.abc import Iterator

from msgspec import Struct

from gxsmith.patterns import lazy_regex
from gxsmith.submission.readme.mentions import entries
from gxsmith.submission.readme.parser import Readme

__all__ = ["StatedDefault", "stated_defaults"]

_VALUE = r"""
    (?: (?P<ticks>`++) (?P<code>.+?) (?P=ticks)                             # `3`
    | (?P<word> (?: -?\d++ (?:\.\d++)?+ (?:e-?\d++)?+ | true | false | yes | no ) )
      (?! [\w%/^-] | [.,]\d | \s*+ (?: % | (?:[kmg]b?p?|x|thousand|million|to|or)\b ) )  # 3, but not 3 kb or 3,000
    )"""
_STATEMENT = lazy_regex(  # "default `3`", "The default is 3", "(Default = 3)", "defaults to 3"
    rf"\bdefaults? (?:[ ]value)? \** (?: [ ]?[:=] | [ ](?:is|to|of) )? [ *]++ {_VALUE}", re.VERBOSE | re.IGNORECASE
)
_CELL = lazy_regex(rf"[ *]*+ {_VALUE} [ *]*+", re.VERBOSE | re.IGNORECASE)
_CELL_TEXT = lazy_regex(r"(?<=\|)(?:\\.|[^|\\])*+")
_NEW_BLOCK = lazy_regex(r"\s*+(?:$|[|#]|[-*+]\s|\d{1,3}[.)]\s|\*\*)")  # a line that does not continue an item
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


class StatedDefault(Struct, frozen=True):
    """A default under the ``name`` of an entry. ``start`` and ``end`` are its columns, with any backticks."""

    name: str
    line: int
    start: int
    end: int
    value: str
    is_code: bool

    def agrees_with(self, default: object) -> bool | None:
        """None if the two cannot be compared, as "no" and a text cannot."""
        if isinstance(default, bool):
            truth = _TRUTH.get(self.value.lower())
            return None if truth is None else truth == default
        if not isinstance(default, str | int | float):
            return None
        if self.value == " ".join(str(default).split()) or self.value == default:
            return True
        try:
            return float(self.value) == float(default)
        except (ValueError, OverflowError):
            return False if self.is_code and isinstance(default, str) else None


def stated_defaults(readme: Readme) -> Iterator[StatedDefault]:
    """The default of each entry that gives just one: as code, a number, or true or false."""
    listed = entries(readme, "input")
    starts = {entry.line for entry in listed}
    column = None
    for entry in listed:
        if readme.lines[entry.line - 1].lstrip().startswith("|"):
            if entry.line - 1 not in starts:
                column = _default_column(readme, entry.line)
            found = _in_row(readme.lines[entry.line - 1], entry.line, column)
        else:
            found = _in_item(readme, entry.line, starts)
        if len(found) == 1:
            number, match = found[0]
            start = match.start("ticks" if match["code"] else "word")
            end = match.end("code") + len(match["ticks"]) if match["code"] else match.end("word")
            value = (match["code"] or match["word"]).strip().replace("\\|", "|")
            yield StatedDefault(entry.name, number, start, end, value, is_code=bool(match["code"]))


def _default_column(readme: Readme, row: int) -> int | None:
    while row > 1 and readme.lines[row - 2].lstrip().startswith("|"):
        row -= 1
    titles = [title.strip(" *").lower() for title in _CELL_TEXT.findall(readme.lines[row - 1])]
    return next((index for index, title in enumerate(titles) if title in ("default", "default value")), None)


def _in_row(line: str, number: int, column: int | None) -> list[tuple[int, re.Match[str]]]:
    """The first cell that gives a default counts, since a description may speak of a tool's."""
    cells = list(_CELL_TEXT.finditer(line))
    if column is not None:
        return [
            (number, match) for cell in cells[column : column + 1] if (match := _CELL.fullmatch(line, *cell.span()))
        ]
    by_cell = ([(number, match) for match in _STATEMENT.finditer(line, *cell.span())] for cell in cells[1:])
    return next(filter(None, by_cell), [])


def _in_item(readme: Readme, first: int, starts: set[int]) -> list[tuple[int, re.Match[str]]]:
    last = first
    while last < len(readme.lines) and last + 1 not in starts and not _NEW_BLOCK.match(readme.lines[last]):
        last += 1
    return [(n, match) for n in range(first, last + 1) for match in _STATEMENT.finditer(readme.lines[n - 1])]
