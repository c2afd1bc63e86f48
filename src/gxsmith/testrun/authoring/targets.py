"""Find the outputs that a recording is to write checks for, and put the chosen checks into the test file."""

from collections.abc import Collection as Labels
from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Literal

from msgspec import Struct

from gxsmith.document import Place, Route, parse
from gxsmith.submission.tests.editor import TestEditor
from gxsmith.submission.tests.marks import MEASURED, WEAK, mark_at
from gxsmith.submission.tests.model import Case, Expectation, TestFile
from gxsmith.submission.tests.parser import read_tests
from gxsmith.submission.tests.statements import PRESENCE, VALUE, Check, Statement, checks_of
from gxsmith.submission.tests.vacuous import always_holds, has_checks
from gxsmith.testrun.authoring.choose import DECOMPRESS, Choice, as_expected
from gxsmith.testrun.checks import failed_checks
from gxsmith.testrun.outputs import Collection, Dataset, Output, walk
from gxsmith.workflow import Workflow

__all__ = ["CheckChange", "Target", "changed_text", "find_targets", "outdated_checks"]


class Target(Struct, eq=False):
    """An output or element of one test that is to get checks."""

    case: Case
    label: str
    reason: Literal["unchecked", "weak", "renewed"]
    expectation: Expectation | None = None
    """What the test says of it now."""

    @property
    def element(self) -> tuple[str, ...]:
        """The identifiers that lead to an element. Empty for the output itself."""
        return self.expectation.path if self.expectation else ()

    @property
    def checks(self) -> list[Check]:
        """The checks that it has now."""
        return list(checks_of(self.expectation)) if self.expectation else []


class CheckChange(Struct, frozen=True):
    """What a recording does to one target."""

    choice: Choice
    removed: list[Check]

    def added(self, target: Target) -> Iterator[tuple[tuple[str, ...], Statement]]:
        """The chosen checks with their elements, but for those whose subject a check that stays already covers."""
        removed = {check.place for check in self.removed}
        staying = [check for check in target.checks if check.place not in removed and not _always_holds(check)]
        covered = {(check.expectation.path, check.statement.subject) for check in staying}
        for element, statements in self.choice.checks.items():
            for statement in statements:
                if (element, statement.subject) not in covered:
                    yield element, statement

    def applies_to(self, target: Target) -> bool:
        """Whether there is anything to write. Old checks stay if no new ones could be chosen."""
        return any(self.added(target)) or bool(target.reason == "renewed" and self.choice.checks and self.removed)


def find_targets(workflow: Workflow, tests: TestFile, case: Case, renewed: Labels[str]) -> Iterator[Target]:
    """The outputs that are to be renewed, and the outputs and elements that have no check or only a weak one."""
    written = {output.name: output for output in case.outputs}
    for label in dict.fromkeys(output.label for output in workflow.outputs if output.label):
        output = written.get(label)
        if output and has_checks(output, tests) and label in renewed:
            yield Target(case, label, "renewed", output)
        elif output is None:
            yield Target(case, label, "unchecked")
        else:
            for part in output.walk():
                if _weak_place(part):
                    yield Target(case, label, "weak", part)
                elif not has_checks(part, tests):
                    yield Target(case, label, "unchecked", part)


def outdated_checks(target: Target, output: Output, folder: Path) -> list[Check]:
    """The checks that give way: a weak one or, in a renewal, those that were recorded and those that now fail."""
    if target.reason != "renewed":
        return [check for check in target.checks if _is_weak(check)]
    parts = dict(walk(output))
    return [
        check
        for check in target.checks
        if mark_at(check.place) or not _holds(check, parts.get(check.expectation.path), folder)
    ]


def changed_text(tests: TestFile, changes: Mapping[Target, CheckChange]) -> str:
    """The test file with the changes made. An outline of an output that gets no check is removed, as it may fail."""
    made = {target: change for target, change in changes.items() if change.applies_to(target)}
    places = [check.place for change in made.values() for check in change.removed]
    for target in made:
        parts = target.expectation.walk() if target.expectation else ()
        places += filter(None, map(_weak_place, parts))
    editor = TestEditor(tests, unmark=places)
    editor.remove_assertions(check.assertion for one in made.values() for check in one.removed if check.assertion)
    # In one pass, a new item of a list could be taken for an old one that has changed, and get its comment.
    editor = TestEditor(read_tests(parse(editor.text(), tests.document.name), tests.root))
    for target, change in changes.items():
        if target in made:
            _write(editor, target, change)
        elif target.reason == "unchecked" and target.expectation and not target.element:
            editor.remove(target.expectation.place.route)
    return editor.text()


def _write(editor: TestEditor, target: Target, change: CheckChange) -> None:
    for check in change.removed:
        if not check.assertion and check.statement.family != VALUE:
            editor.replace_check(check, None)
    if target.expectation:
        _remove_misfits(editor, target.expectation, change.choice)
    output = editor.output_route(target.case.index, target.label)
    for element, added in groupby(change.added(target), key=itemgetter(0)):
        statements = [statement for _, statement in added]
        if statements[0].family == VALUE:
            editor.set_value(output, statements[0].value)
            editor.mark(output, MEASURED)
            continue
        route = editor.ensure_expectation(output, element)
        if element in change.choice.collections:
            editor.ensure_collection(route)
        if statements[0] == DECOMPRESS:
            editor.add_check(route, statements.pop(0))
        editor.add_checks(route, statements, MEASURED)


def _remove_misfits(editor: TestEditor, old: Expectation, choice: Choice) -> None:
    """Remove the keys that no longer fit: Planemo's ``class: ''``, and in a renewal the elements that get no check."""
    if old.kind == "value":
        return
    route: Route = old.place.route
    is_collection = old.path in choice.collections
    misfits: list[str] = []
    if old.attributes.get("class") not in (("Collection",) if is_collection else ("File", "Directory")):
        misfits.append("class")
    if is_collection:
        misfits += ["asserts", "decompress"]
    elif old.elements_key:
        misfits.append(old.elements_key)
    elif not old.fixture and all(mark_at(assertion.place) for assertion in old.assertions):
        misfits.append("decompress")  # it is added again if the new checks need it
    for key in misfits:
        editor.remove((*route, key))
    if is_collection:
        for element in old.elements:
            if element.path in choice.checks or element.path in choice.collections:
                _remove_misfits(editor, element, choice)
            else:
                editor.remove(element.place.route)


def _holds(check: Check, output: Output | None, folder: Path) -> bool:
    statement = check.statement
    if isinstance(output, Collection):
        is_about_elements = statement.family in ("attributes", "element_count") and not check.expectation.path
        return is_about_elements and not failed_checks({"element_tests": {}, **statement.arguments}, output, folder)
    if not isinstance(output, Dataset) or check.expectation.kind != "file":
        return False
    settings = [DECOMPRESS] if check.expectation.attributes.get("decompress") else []
    return not failed_checks(as_expected([*settings, statement]), output, folder)


def _weak_place(expected: Expectation) -> Place | None:
    """The line with gxsmith's mark on ``has_size`` with ``min: 1``, or on an empty ``element_tests``."""
    places = [one.place for one in expected.assertions if Statement(one.name, one.arguments, True) == PRESENCE]
    if expected.elements_key and not expected.elements:
        places.append(expected.place / expected.elements_key)
    return next((place for place in places if mark_at(place) == WEAK), None)


def _is_weak(check: Check) -> bool:
    return check.statement == PRESENCE and mark_at(check.place) == WEAK


def _always_holds(check: Check) -> bool:
    return check.assertion is not None and always_holds(check.assertion)
