"""Choose the checks for one output from what several runs gave for it.

Checks are proposed from the first run. One is kept only if Galaxy's own code passes it on every run, and fails it on an
empty file.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from gxsmith.errors import quoted
from gxsmith.submission.tests.statements import VALUE, Statement
from gxsmith.testrun.authoring.common_lines import common_lines
from gxsmith.testrun.authoring.content import Content, read_content
from gxsmith.testrun.authoring.format_checks import binary_checks, json_checks
from gxsmith.testrun.authoring.text_checks import (
    BRIEF,
    THOROUGH,
    USUAL,
    assertion,
    checksum,
    counts,
    quote,
    table_counts,
)
from gxsmith.testrun.authoring.volatile import VolatileParts
from gxsmith.testrun.checks import failed_checks
from gxsmith.testrun.outputs import Absent, Collection, Dataset, Output, Parameter, walk

__all__ = ["DECOMPRESS", "Choice", "Chooser", "as_expected"]

Element = tuple[str, ...]
"""The identifiers that lead to an element. Empty for the output itself."""

DECOMPRESS = Statement("decompress", {"decompress": True})
_SIZE_LEEWAY = 10  # a size may be off by one part in this many: dates, paths and compression vary between servers
_MOST_QUOTED_DATASETS = 8  # in a larger collection, the checks of each are brief
_LARGEST_SEARCHED = 20_000_000  # characters; a longer text is not searched for volatile parts, and gets no checksum
_ABSENCES = {
    "skipped": "its step is skipped in this test",
    "not made": "this test does not make it",
    "not kept": "it could not be fetched; that needs --galaxy-url",
}
_DIFFERS = "a second run gave another result"


class Choice(Struct, frozen=True):
    """The checks for an output and its elements."""

    checks: dict[Element, list[Statement]] = {}
    left_out: dict[Element, str] = {}
    """Why an output or element gets no check."""
    collections: set[Element] = set()


class _Uncheckable(Exception):
    """The message says why no check can be written."""


class Chooser(Struct, frozen=True):
    """Chooses the checks for the outputs of one test."""

    volatile: VolatileParts
    replaces_weak_check: bool = False
    """A weak check always gives way to the size and the number of lines. It stays if the runs differ in those."""
    may_decompress: bool = True
    """False where the author has assertions, whose meaning ``decompress`` would change."""

    def choose(self, runs: Sequence[Output], element: Element = ()) -> Choice:
        """``runs`` holds what each run gave for the output, or for the element that ``element`` leads to."""
        choice = Choice()
        is_brief = sum(isinstance(part, Dataset) for _, part in walk(runs[0])) > _MOST_QUOTED_DATASETS
        self._add(choice, runs, element, is_brief)
        return choice

    def _add(self, choice: Choice, runs: Sequence[Any], element: Element, is_brief: bool) -> None:
        first = runs[0]
        try:
            if any(type(run) is not type(first) for run in runs):
                raise _Uncheckable(_DIFFERS)
            if isinstance(first, Absent):
                raise _Uncheckable(_ABSENCES[first.reason])
            if isinstance(first, Collection):
                self._add_collection(choice, runs, element, is_brief)
            elif isinstance(first, Parameter):
                choice.checks[element] = [self._value_check(runs, element)]
            else:
                choice.checks[element] = self._dataset_checks(runs, is_brief)
        except _Uncheckable as reason:
            choice.left_out[element] = str(reason)

    def _add_collection(self, choice: Choice, runs: Sequence[Collection], element: Element, is_brief: bool) -> None:
        first = runs[0]
        if not first.elements:
            raise _Uncheckable("the collection is really empty")
        choice.collections.add(element)
        if all(len(run.elements) == len(first.elements) for run in runs):
            key = "count" if element else "element_count"
            choice.checks[element] = [Statement(key, {key: len(first.elements)})]
        for identifier in first.elements:
            inner = (*element, identifier)
            if first.collection_type.startswith("record"):
                choice.left_out[inner] = "Planemo cannot check the fields of a record"
            elif self.volatile.occur_in(identifier) or any(identifier not in run.elements for run in runs):
                choice.left_out[inner] = "its identifier may be another in the next run"
            else:
                self._add(choice, [run.elements[identifier] for run in runs], inner, is_brief)

    def _value_check(self, runs: Sequence[Parameter], element: Element) -> Statement:
        value = runs[0].value
        check = Statement(VALUE, {VALUE: value})
        if element or not isinstance(value, str | int | float) or failed_checks(value, runs[0], Path()):
            raise _Uncheckable(f"Planemo cannot check its value, {quoted(value)}")
        if any(run.value != value for run in runs) or self.volatile.occur_in(str(value)):
            raise _Uncheckable(f"its value, {quoted(value)}, may be another in the next run")
        return check

    def _dataset_checks(self, runs: Sequence[Dataset], is_brief: bool) -> list[Statement]:
        paths = [run.path for run in runs if run.path]
        datatype = runs[0].datatype
        if datatype == "directory":
            raise _Uncheckable("Planemo cannot check a directory")
        if len(paths) < len(runs):
            raise _Uncheckable("it was not downloaded")
        contents = [read_content(path) for path in paths]
        if any(content.text == "" for content in contents):
            raise _Uncheckable("it is really empty" if contents[0].text == "" else _DIFFERS)
        is_text = all(content.text and (self.may_decompress or not content.is_compressed) for content in contents)
        if is_text:
            proposed = self._text_checks(paths, contents, datatype, is_brief)
        else:
            proposed = binary_checks(paths[0], self.volatile)
        settings = [DECOMPRESS] if is_text and contents[0].is_compressed else []
        if self.replaces_weak_check:
            return self._in_place_of_weak_check(proposed, settings, paths, contents[0], datatype)
        if checks := _sound(proposed, settings, paths):
            return [*settings, *checks]
        return [_size_range(paths)]

    def _text_checks(
        self, paths: list[Path], contents: list[Content], datatype: str, is_brief: bool
    ) -> list[Statement]:
        texts = [content.text or "" for content in contents]
        text = texts[0]
        checks = json_checks(text, self.volatile)
        may_have_checksum = self._is_same_in_any_run(contents)
        is_whole = False
        if not checks:
            extents = (BRIEF, USUAL) if is_brief else (USUAL, THOROUGH)
            extent = extents[0] if may_have_checksum else extents[1]
            quotation = quote(common_lines(texts, self.volatile), datatype, self.volatile, extent)
            checks, is_whole = [*counts(text, datatype), *quotation.checks], quotation.is_whole
        if may_have_checksum and not is_whole:
            checks.append(checksum(paths[0]))
        return checks

    def _is_same_in_any_run(self, contents: list[Content]) -> bool:
        """A compressed file holds the time when it was made, and its bytes depend on the library."""
        first = contents[0]
        if first.text is None or first.is_compressed or len(first.text) > _LARGEST_SEARCHED:
            return False
        return all(content == first for content in contents) and not self.volatile.occur_in(first.text)

    def _in_place_of_weak_check(
        self, proposed: list[Statement], settings: list[Statement], paths: list[Path], content: Content, datatype: str
    ) -> list[Statement]:
        size = len((content.text or "").encode()) if settings else paths[0].stat().st_size
        required = [assertion("has_size", size=size, delta=size // _SIZE_LEEWAY)]
        columns = []
        if content.text and (settings or not content.is_compressed):
            lines, *columns = table_counts(content.text, datatype)
            required.append(lines)
        if _sound(required, settings, paths) != required:
            raise _Uncheckable(_DIFFERS)
        return [*settings, *_sound([*required, *columns, *proposed], settings, paths)]


def as_expected(checks: Sequence[Statement]) -> dict[str, Any]:
    """Checks of one dataset, as a test file holds them."""
    expected = {key: value for check in checks if not check.is_assertion for key, value in check.arguments.items()}
    asserts = [{"that": check.family, **check.arguments} for check in checks if check.is_assertion]
    return expected | {"asserts": asserts} if asserts else expected


def _sound(proposed: list[Statement], settings: list[Statement], paths: list[Path]) -> list[Statement]:
    """The distinct checks that every run passes, and that an empty file fails."""
    sound: list[Statement] = []
    for check in proposed:
        expected = as_expected([*settings, check])
        holds = check not in sound and not any(failed_checks(expected, path, Path()) for path in paths)
        if holds and failed_checks(expected, Path(os.devnull), Path()):
            sound.append(check)
    return sound


def _size_range(paths: list[Path]) -> Statement:
    """The last resort. The more the runs differ, the wider the range is."""
    sizes = [path.stat().st_size for path in paths]
    leeway = max(max(sizes) // _SIZE_LEEWAY, max(sizes) - min(sizes))
    return assertion("has_size", min=max(min(sizes) - leeway, 1), max=max(sizes) + leeway)
