"""Bring a test plan up to date with the assertions that were measured."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from gxsmith.document import Document, WorkingCopy, load
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files.test_plan import AssertionIntent, Tolerance, read_plan
from gxsmith.submission.tests.marks import MEASURED, mark_at
from gxsmith.submission.tests.parser import Assertion, TestFile
from gxsmith.testplan.weak import WeakCheck
from gxsmith.testrun.suite import Suite

__all__ = ["measured_intents", "plan_edits"]


def plan_edits(
    paths: Iterable[Path], suite: Suite, added: dict[WeakCheck, list[AssertionIntent]]
) -> dict[Document, str]:
    """The new text of each plan that is about this workflow. Any other file, or none, is left alone."""
    edits = {}
    for path in {path.resolve(): path for path in paths}.values():
        try:
            document = load(path)
            plan = read_plan(document)
        except GxsmithError:
            continue
        is_ours = suite.workflow.name in (plan.workflow.title, plan.source.name)
        if is_ours and len(plan.test_cases) == len(suite.tests.cases):
            copy = document.edit()
            for check, intents in added.items():
                _replace_weak_intents(copy, check, intents)
            if (text := copy.text()) != document.text:
                edits[document] = text
    return edits


def _replace_weak_intents(copy: WorkingCopy, check: WeakCheck, intents: list[AssertionIntent]) -> None:
    """Put the measurements where the plan has an intent without a value."""
    route = "test_cases", check.case, "expected_outputs"
    outputs = copy.document.get(route)
    if not intents or not isinstance(outputs, list):
        return
    for output in copy.at(route):
        if not isinstance(output, dict) or output.get("workflow_label") != check.output:
            continue
        entries = output.get("assertion_intent")
        if isinstance(entries, list) and any(_is_weak_intent(entry, check) for entry in entries):
            kept = [entry for entry in entries if not _is_weak_intent(entry, check)]
            entries[:] = kept + msgspec.to_builtins(intents)


def _is_weak_intent(entry: Any, check: WeakCheck) -> bool:
    weak = {"evidence": "intent", "expected_value": None, "element_identifier": "/".join(check.element) or None}
    return isinstance(entry, dict) and all(entry.get(key) == value for key, value in weak.items())


def measured_intents(check: WeakCheck, tests: TestFile) -> Iterator[AssertionIntent]:
    """The measured assertions that have replaced a weak check, in a plan's terms."""
    output = next(output for output in tests.cases[check.case].outputs if output.name == check.output)
    for expectation in output.walk():
        if expectation.path[: len(check.element)] == check.element:
            for assertion in expectation.assertions:
                if mark_at(assertion.place) == MEASURED:
                    yield _intent(assertion, expectation.path)


def _intent(assertion: Assertion, element: tuple[str, ...]) -> AssertionIntent:
    arguments = assertion.arguments
    return AssertionIntent(
        family=assertion.name,
        intent="The output stays as it was measured in a passing run.",
        expected_value=arguments.get("n", arguments.get("size")),
        tolerance=Tolerance("delta", arguments["delta"], "Sizes vary a little.") if arguments.get("delta") else None,
        element_identifier="/".join(element) or None,
        evidence="fixture-derived",
        confidence="medium",
    )
