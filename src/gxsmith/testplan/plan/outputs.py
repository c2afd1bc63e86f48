"""A test's checks, as the plan lists them."""

from collections.abc import Iterator
from typing import Any

from gxsmith.errors import quoted
from gxsmith.foundry.files.test_plan import TOLERANCES, AssertionIntent, PlannedOutput, Tolerance
from gxsmith.submission.tests.marks import MEASURED, WEAK, mark_at
from gxsmith.submission.tests.parser import Expectation
from gxsmith.submission.tests.statements import Check, Statement
from gxsmith.testplan.changes import Addition, CaseChange, name_edits
from gxsmith.testplan.elements import leaf_paths
from gxsmith.testplan.interface import Labels
from gxsmith.testplan.plan.inputs import label_status
from gxsmith.testplan.shapes import shape_of
from gxsmith.workflow import Output

__all__ = ["planned_outputs", "without_slot"]

_PRESENCE = {"dataset": "has_size", "collection": "element_count", "parameter": "value"}
_CAUSES = {"new": "It is new with", "changes": "It is meant to change with", "reached": "It may change with"}


def planned_outputs(change: CaseChange, labels: Labels[Output]) -> Iterator[PlannedOutput]:
    """The outputs that the test checked and that remain, and then those that get their first check."""
    added: dict[str, list[Addition]] = {}
    for addition in change.additions:
        added.setdefault(addition.label, []).append(addition)
    for label in dict.fromkeys([*change.outputs, *added]):
        found = change.outputs.get(label)
        intents = [_carried(change, check) for check in change.checks.get(label, ())]
        intents += map(_added, added.get(label, ()))
        shape = shape_of(found) if found else added[label][0].shape
        kind = shape.kind if shape.kind != "parameter" and shape.is_sure else None
        text = _description(found, label) if found else f"First checked for {name_edits(added[label][0].outcomes)}."
        nesting = _collection_type(found) if found else None
        yield PlannedOutput(label, label_status(label, labels), text, kind, nesting, intents)


def without_slot(statement: Statement) -> list[str]:
    """The arguments that the plan can hold only in an assertion's text."""
    main = next((key for key, value in statement.arguments.items() if value is statement.value), None)
    tolerance = _tolerance(statement)
    return [key for key in statement.arguments if key not in (main, "compare", tolerance and tolerance.kind)]


def _description(found: Expectation, label: str) -> str:
    text = "Checked by the existing test" + (f", as {quoted(found.name)}." if found.name != label else ".")
    if elements := [quoted("/".join(path)) for path in leaf_paths(found)]:
        text += f" It must have the elements {', '.join(elements)}."
    for item in found.walk():
        if item.path and (kind := _collection_type(item)):
            text += f" The {item.title} is of type {quoted(kind)}."
    return text


def _collection_type(found: Expectation) -> str | None:
    inner = found.attributes.get("attributes")
    settings = (inner if isinstance(inner, dict) else {}) | found.attributes
    kind = settings.get("collection_type") or settings.get("type")
    return str(kind) if kind else None


def _carried(change: CaseChange, check: Check) -> AssertionIntent:
    old, path = check.statement, check.expectation.path
    element = "/".join(path) or None
    if new := change.revised.get(check):
        edit = name_edits([new.outcome])
        if new.statement:
            return _known(new.statement, f"Pinned by {edit}: {new.statement}. It was {old}.", element)
        text = f"Loosened, since {edit} changes this output: the new value is not known. It was {old}."
        return _unknown(old.family, text, element)
    if check in change.newly_pinned:
        return _known(old, f"Pinned by {name_edits([change.pinned[check]])}: {old}. The test had that value.", element)
    mark = mark_at(check.place)
    if mark == WEAK:
        return _unknown(old.family, f"A weak check from an earlier update: {old}.", element)
    return _known(old, f"Carried forward: {old}.", element, is_measured=mark == MEASURED)


def _added(addition: Addition) -> AssertionIntent:
    edits, element = name_edits(addition.claiming), "/".join(addition.element) or None
    if addition.statement:
        return _known(
            addition.statement, f"Pinned by {name_edits(addition.outcomes[:1])}: {addition.statement}.", element
        )
    notes = (outcome.edit.acceptance or outcome.edit.intent for outcome in addition.outcomes if outcome.edit)
    intentions = " ".join(dict.fromkeys(" ".join(text.split()) for text in notes if text))
    why = f"{_CAUSES[addition.cause]} {edits}."
    if others := [outcome for outcome in addition.outcomes if outcome not in addition.claiming]:
        why += f" {_CAUSES['reached']} {name_edits(others)}."
    text = f"The output is there and is not empty; no value is known. {why} {intentions}"
    return _unknown(_PRESENCE[addition.shape.kind], text.strip(), element)


def _unknown(family: str, text: str, element: str | None) -> AssertionIntent:
    return AssertionIntent(family, text, None, None, element, "intent", "low")


def _known(statement: Statement, text: str, element: str | None, is_measured: bool = False) -> AssertionIntent:
    value, tolerance = _plain(statement.value), _tolerance(statement)
    return AssertionIntent(
        statement.family, text, value, tolerance, element, "fixture-derived" if is_measured else "test-evidence", "high"
    )


def _tolerance(statement: Statement) -> Tolerance | None:
    kind = next((kind for kind in TOLERANCES if statement.arguments.get(kind) is not None), None)
    if kind is None:
        return None
    magnitude = _plain(statement.arguments[kind])
    return Tolerance(kind, quoted(magnitude) if isinstance(magnitude, bool) else magnitude, "As its author wrote it.")


def _plain(value: Any) -> str | int | float | bool | None:
    return value if isinstance(value, str | int | float | None) else quoted(value)
