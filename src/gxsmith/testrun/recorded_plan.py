"""Bring a test plan up to date with the assertions that were measured."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from gxsmith.document import Document, WorkingCopy, load
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files.test_plan import AssertionIntent, Tolerance, read_plan
from gxsmith.submission.tests.marks import MEASURED, mark_at
from gxsmith.submission.tests.parser import TestFile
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
                _replace(copy, check, intents)
            if (text := copy.text()) != document.text:
                edits[document] = text
    return edits


def _replace(copy: WorkingCopy, check: WeakCheck, intents: list[AssertionIntent]) -> None:
    """Put the measurements where the plan has an intent without a value."""
    weak = {"evidence": "intent", "expected_value": None, "element_identifier": "/".join(check.element) or None}
    route = "test_cases", check.case, "expected_outputs"
    for index, output in _mappings(copy.document.get(route)):
        entries = copy.at((*route, index)).get("assertion_intent")
        stale = [number for number, entry in _mappings(entries) if all(entry.get(key) == weak[key] for key in weak)]
        if output.get("workflow_label") == check.output and stale and intents:
            entries[:] = [entry for n, entry in enumerate(entries) if n not in stale] + msgspec.to_builtins(intents)


def _mappings(value: Any) -> list[tuple[int, dict[str, Any]]]:
    return [(n, item) for n, item in enumerate(value if isinstance(value, list) else ()) if isinstance(item, dict)]


def measured_intents(check: WeakCheck, tests: TestFile) -> Iterator[AssertionIntent]:
    """What the tightened tests have in a weak check's place, in a plan's terms."""
    output = next(output for output in tests.cases[check.case].outputs if output.name == check.output)
    for found in output.walk():
        if found.path[: len(check.element)] == check.element:
            for assertion in found.assertions:
                if mark_at(assertion.place) == MEASURED:
                    given = assertion.arguments
                    leeway = Tolerance("delta", given["delta"], "Sizes vary a little.") if given.get("delta") else None
                    yield AssertionIntent(
                        family=assertion.name,
                        intent="The output stays as it was measured in a passing run.",
                        expected_value=given.get("n", given.get("size")),
                        tolerance=leeway,
                        element_identifier="/".join(found.path) or None,
                        evidence="fixture-derived",
                        confidence="medium",
                    )
