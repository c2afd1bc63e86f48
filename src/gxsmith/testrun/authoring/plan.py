"""Bring a test plan up to date with the checks that were recorded."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from gxsmith.document import Document, WorkingCopy, load
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files.test_plan import AssertionIntent, Tolerance, read_plan
from gxsmith.submission.tests.statements import Statement
from gxsmith.testrun.authoring.choose import DECOMPRESS
from gxsmith.testrun.authoring.targets import CheckChange, Target
from gxsmith.testrun.suite import Suite

__all__ = ["plan_edits"]


def plan_edits(paths: Iterable[Path], suite: Suite, changes: Mapping[Target, CheckChange]) -> dict[Document, str]:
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
            for target, change in changes.items():
                _replace_intents(copy, target, change)
            if (text := copy.text()) != document.text:
                edits[document] = text
    return edits


def _replace_intents(copy: WorkingCopy, target: Target, change: CheckChange) -> None:
    """Put the new checks where the plan has an intent without a value, or one for a check that was removed."""
    route = "test_cases", target.case.index, "expected_outputs"
    intents = [_intent(statement, element) for element, statement in change.added(target) if statement != DECOMPRESS]
    if not intents or not isinstance(copy.document.get(route), list):
        return
    for output in copy.at(route):
        if not isinstance(output, dict) or output.get("workflow_label") != target.label:
            continue
        entries = output.get("assertion_intent")
        if isinstance(entries, list):
            kept = [entry for entry in entries if not _is_outdated(entry, target, change)]
            if len(kept) < len(entries):
                entries[:] = kept + msgspec.to_builtins(intents)


def _is_outdated(entry: Any, target: Target, change: CheckChange) -> bool:
    outdated = [{"evidence": "intent", "expected_value": None, "element_identifier": "/".join(target.element) or None}]
    for check in change.removed:
        element = "/".join(check.expectation.path) or None
        statement = check.statement
        outdated.append({"family": statement.family, "expected_value": statement.value, "element_identifier": element})
    return isinstance(entry, dict) and any(all(entry.get(key) == one[key] for key in one) for one in outdated)


def _intent(statement: Statement, element: tuple[str, ...]) -> AssertionIntent:
    delta = statement.arguments.get("delta")
    return AssertionIntent(
        family=statement.family,
        intent=f"The output stays as it was measured in a passing run: {statement}.",
        expected_value=statement.arguments.get("n", statement.value),
        tolerance=Tolerance("delta", delta, "Sizes vary a little.") if delta else None,
        element_identifier="/".join(element) or None,
        evidence="fixture-derived",
        confidence="medium",
    )
