"""Replace the presence checks that gxsmith wrote with what a run measured, once another run has confirmed it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from gxsmith.document import Document, parse
from gxsmith.document.workspace import Workspace
from gxsmith.errors import quoted
from gxsmith.foundry.files.test_plan import AssertionIntent
from gxsmith.submission.tests.parser import read_tests
from gxsmith.testplan.weak import Measured, WeakCheck, tighten, weak_checks
from gxsmith.testrun.datasets import Datasets
from gxsmith.testrun.measure import measure
from gxsmith.testrun.recorded_plan import measured_intents, plan_edits
from gxsmith.testrun.runner import Attempt, Runner
from gxsmith.testrun.suite import Suite

__all__ = ["Recording", "record"]

_NOTHING_NEW = "stays weak: the test already checks all that was measured"


class Recording(Struct, frozen=True):
    """The run of the tests as they now are on disk, and what became of each weak check."""

    attempt: Attempt
    notes: list[str]
    written: list[Path] = []


def record(runner: Runner, suite: Suite, plans: Iterable[Path]) -> Recording:
    """Run, measure, and run again with the new assertions. An output that differs between the runs stays weak."""
    checks = weak_checks(suite.tests)
    with runner.attempt(suite) as first:
        if not checks:
            return Recording(first, ["nothing to record: the tests have no weak check that gxsmith wrote"])
        if first.result.status != "pass":
            return Recording(first, ["nothing was recorded, because only a passing run is measured"])
        measured = {check: found for check in checks if (found := _measure_output(check, first.datasets))}
    notes = [_note(check, "stays weak: there was no dataset to measure") for check in checks if check not in measured]
    while (text := tighten(suite.tests, measured)) != suite.tests.document.text:
        tests = read_tests(parse(text, suite.tests.document.name), Path(suite.path.absolute().anchor))
        with runner.attempt(msgspec.structs.replace(suite, tests=tests), "the measured assertions") as second:
            result = second.result
        if result.status == "pass":
            added = {check: list(measured_intents(check, tests)) for check in measured}
            notes += [_note(check, _describe_measured(intents)) for check, intents in added.items()]
            edits = {suite.tests.document: text, **plan_edits(plans, suite, added)}
            return Recording(second, notes, _write(edits))
        failed = {(problem.test, problem.output) for problem in result.problems}
        unstable = [check for check in measured if (check.case + 1, check.output) in failed]
        cause = "a second run gave another result" if unstable else result.failure_detail or result.not_run_reason
        for check in unstable or list(measured):
            notes.append(_note(check, f"stays weak: {cause}"))
            del measured[check]
    notes += [_note(check, _NOTHING_NEW) for check in measured]
    return Recording(first, notes)


def _measure_output(check: WeakCheck, datasets: Datasets) -> "Measured | None":
    """Assertions for a dataset, or for all elements of a collection. None if a dataset was not downloaded."""
    test, names = check.case + 1, (check.output, *check.element)
    if not check.is_collection:
        path = datasets.file(test, names)
        return measure(path) if path else None
    elements: dict[str, Any] = {}
    for path_of_element in datasets.uuids(test):
        if len(path_of_element) > len(names) and path_of_element[: len(names)] == names:
            if (path := datasets.file(test, path_of_element)) is None:
                return None
            parent = elements
            for identifier in path_of_element[len(names) : -1]:
                parent = parent.setdefault(identifier, {})
            parent[path_of_element[-1]] = measure(path)
    return elements


def _write(edits: dict[Document, str]) -> list[Path]:
    workspace = Workspace()
    for document, text in edits.items():
        workspace.put(Path(document.name), text, was=document.text)
    workspace.write()
    return workspace.paths


def _note(check: WeakCheck, news: str) -> str:
    element = f"{check.expectation.title} of " if check.element else ""
    return f"test {check.case + 1}: {element}output {quoted(check.output)} {news}"


def _describe_measured(intents: list[AssertionIntent]) -> str:
    if not intents:
        return _NOTHING_NEW
    elements = len({intent.element_identifier for intent in intents} - {None})
    values = ", ".join(f"{intent.family} {intent.expected_value}" for intent in intents)
    summary = f"{elements} elements" if elements > 1 else values
    return f"is now fixture-derived: {summary}"
