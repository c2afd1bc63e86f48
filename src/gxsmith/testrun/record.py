"""Replace the presence checks that gxsmith wrote with what a run measured, once another run has confirmed it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from gxsmith.document import Document, parse
from gxsmith.document.writing import write_files
from gxsmith.errors import quoted
from gxsmith.foundry.files.test_plan import AssertionIntent
from gxsmith.submission.tests.parser import read_tests
from gxsmith.testplan.weak import Measured, WeakCheck, tighten, weak_checks
from gxsmith.testrun.bench import Attempt, Bench
from gxsmith.testrun.datasets import Datasets
from gxsmith.testrun.measure import measure
from gxsmith.testrun.recorded_plan import measured_intents, plan_edits
from gxsmith.testrun.suite import Suite

__all__ = ["Recording", "record"]

_NOTHING_NEW = "stays weak: the test already checks all that was measured"


class Recording(Struct, frozen=True):
    """The run of the tests as they now are on disk, and what became of each weak check."""

    attempt: Attempt
    notes: list[str]
    written: list[Path] = []


def record(bench: Bench, suite: Suite, plans: Iterable[Path]) -> Recording:
    """Run, measure, and run again with the new assertions. An output that differs between the runs stays weak."""
    checks = weak_checks(suite.tests)
    with bench.attempt(suite) as first:
        if not checks:
            return Recording(first, ["nothing to record: the tests have no weak check that gxsmith wrote"])
        if first.result.status != "pass":
            return Recording(first, ["nothing was recorded, because only a passing run is measured"])
        measured = {check: found for check in checks if (found := _measured(check, first.datasets))}
    notes = [_note(check, "stays weak: there was no dataset to measure") for check in checks if check not in measured]
    while (text := tighten(suite.tests, measured)) != suite.tests.document.text:
        tests = read_tests(parse(text, suite.tests.document.name), Path(suite.path.absolute().anchor))
        with bench.attempt(msgspec.structs.replace(suite, tests=tests), "the measured assertions") as second:
            result = second.result
        if result.status == "pass":
            added = {check: list(measured_intents(check, tests)) for check in measured}
            notes += [_note(check, _told(intents)) for check, intents in added.items()]
            edits = {suite.tests.document: text, **plan_edits(plans, suite, added)}
            return Recording(second, notes, _write(edits))
        failed = {(problem.test, problem.output) for problem in result.problems}
        unsteady = [check for check in measured if (check.case + 1, check.output) in failed]
        cause = "a second run gave another result" if unsteady else result.failure_detail or result.not_run_reason
        for check in unsteady or list(measured):
            notes.append(_note(check, f"stays weak: {cause}"))
            del measured[check]
    notes += [_note(check, _NOTHING_NEW) for check in measured]
    return Recording(first, notes)


def _measured(check: WeakCheck, datasets: Datasets) -> "Measured | None":
    test, names = check.case + 1, (check.output, *check.element)
    if not check.is_collection:
        path = datasets.file(test, names)
        return measure(path) if path else None
    elements: dict[str, Any] = {}
    for whole in datasets.uuids(test):
        if len(whole) > len(names) and whole[: len(names)] == names:
            if (path := datasets.file(test, whole)) is None:
                return None
            holder = elements
            for identifier in whole[len(names) : -1]:
                holder = holder.setdefault(identifier, {})
            holder[whole[-1]] = measure(path)
    return elements


def _write(edits: dict[Document, str]) -> list[Path]:
    texts = {Path(document.name): text for document, text in edits.items()}
    write_files(texts, expected={Path(document.name): document.text for document in edits})
    return list(texts)


def _note(check: WeakCheck, news: str) -> str:
    element = f"{check.expectation.title} of " if check.element else ""
    return f"test {check.case + 1}: {element}output {quoted(check.output)} {news}"


def _told(intents: list[AssertionIntent]) -> str:
    if not intents:
        return _NOTHING_NEW
    elements = len({intent.element_identifier for intent in intents} - {None})
    values = ", ".join(f"{intent.family} {intent.expected_value}" for intent in intents)
    return f"is now fixture-derived: {f'{elements} elements' if elements > 1 else values}"
