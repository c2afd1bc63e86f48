"""Find the presence checks that gxsmith wrote, and put measured assertions in their place."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from msgspec import Struct

from gxsmith.document import Place, Route
from gxsmith.submission.tests.editor import TestEditor
from gxsmith.submission.tests.marks import MEASURED, WEAK, mark_at
from gxsmith.submission.tests.parser import Assertion, Expectation, TestFile
from gxsmith.submission.tests.statements import PRESENCE, Statement

__all__ = ["Measured", "WeakCheck", "tighten", "weak_checks"]

Measured: TypeAlias = "list[dict[str, Any]] | dict[str, Measured]"
"""A dataset's assertions, as in ``{"that": "has_n_lines", "n": 3}``. For a collection, all its elements by name."""


class WeakCheck(Struct, eq=False):
    """A marked ``has_size`` with ``min: 1`` on a dataset, or a marked, empty ``element_tests`` on a collection."""

    case: int
    """The test's position in the file, from 0."""
    output: str
    expectation: Expectation
    assertion: Assertion | None = None

    @property
    def element(self) -> tuple[str, ...]:
        """The identifiers that lead to an element. Empty for the output itself."""
        return self.expectation.path

    @property
    def is_collection(self) -> bool:
        """Whether a collection is to be measured."""
        return self.assertion is None

    @property
    def place(self) -> Place:
        """The line that has the mark."""
        return self.assertion.place if self.assertion else self.expectation.place / self.expectation.elements_key


def weak_checks(tests: TestFile) -> list[WeakCheck]:
    """The presence checks that have gxsmith's mark. One that an author wrote has none."""
    return [check for check in _presence_checks(tests) if mark_at(check.place) == WEAK]


def _presence_checks(tests: TestFile) -> Iterator[WeakCheck]:
    for case in tests.cases:
        for output in case.outputs:
            for found in output.walk():
                if found.elements_key and not found.elements:
                    yield WeakCheck(case.index, output.name, found)
                for assertion in found.assertions:
                    if Statement(assertion.name, assertion.arguments, True) == PRESENCE:
                        yield WeakCheck(case.index, output.name, found, assertion)


def tighten(tests: TestFile, measured: Mapping[WeakCheck, Measured]) -> str:
    """The test file's text with these checks replaced. One stays weak if nothing new was measured for it."""
    new = {check: found for check, value in measured.items() if (found := _not_yet_checked(check, value))}
    editor = TestEditor(tests, unmark=[check.place for check in new])
    editor.remove_assertions(check.assertion for check in new if check.assertion)
    for check, value in new.items():
        _write(editor, check.expectation.place.route, value, "element_count" not in check.expectation.attributes)
    return editor.text()


def _not_yet_checked(check: WeakCheck, value: Measured) -> Measured:
    """The measurements that the test's other assertions do not already cover."""
    if isinstance(value, dict) != check.is_collection:
        return []
    if isinstance(value, dict):
        return value
    others = [Statement(a.name, a.arguments, True) for a in check.expectation.assertions if a is not check.assertion]
    return [entry for entry in value if all(_statement(entry).subject != other.subject for other in others)]


def _statement(entry: dict[str, Any]) -> Statement:
    return Statement(entry["that"], {key: value for key, value in entry.items() if key != "that"}, True)


def _write(editor: TestEditor, route: Route, value: Measured, with_count: bool = False) -> None:
    if isinstance(value, list):
        for entry in value:
            editor.add_check(route, _statement(entry), MEASURED)
        return
    editor.ensure_collection(route)
    for identifier, inner in value.items():
        _write(editor, editor.ensure_expectation(route, (identifier,)), inner)
    if with_count:
        editor.add_check(route, Statement("element_count", {"element_count": len(value)}), MEASURED)
