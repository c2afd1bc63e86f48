"""The ways in which a test plan can pass the Foundry's schema and still contradict itself."""

from collections.abc import Iterator

from gxsmith.document import Document, Place
from gxsmith.errors import quoted
from gxsmith.foundry.files.test_plan import PlannedCase, PlannedInput, PlannedOutput, read_plan
from gxsmith.validation.finding import Finding

__all__ = ["contradictions"]

_NO_FAMILIES = {"collection_type": "collection_shape", "element_tests": "element_identifier"}
"""Keys of a test file that are mistaken for families of assertions, and the family that is meant."""


def contradictions(document: Document) -> Iterator[Finding]:
    """A finding for each contradiction in a test plan."""
    plan, seen = read_plan(document), set()
    listed = {item.kind for item in plan.unresolved}
    for index, case in enumerate(plan.test_cases):
        place = Place(document, ("test_cases", index))
        if case.id in seen:
            yield Finding(f"two cases have the id {quoted(case.id)}", place / "id")
        seen.add(case.id)
        yield from _assertions(case, place)
        for number, given in enumerate(case.job_inputs):
            at = place.join("job_inputs", number)
            yield from _label(given, at, bool(listed & {"input-label", "other"}))
            if given.fixture.storage == "unresolved" and not listed:
                yield Finding(f'{quoted(given.workflow_label)} has no data yet, and "unresolved" is empty', at)
        for number, output in enumerate(case.expected_outputs):
            yield from _label(output, place.join("expected_outputs", number), bool(listed & {"output-label", "other"}))


def _label(part: PlannedInput | PlannedOutput, place: Place, is_listed: bool) -> Iterator[Finding]:
    if part.workflow_label is None and part.label_status != "unresolved":
        yield Finding(f"a label that is null cannot be {quoted(part.label_status)}", place / "label_status")
    elif part.label_status == "unresolved" and not is_listed:
        yield Finding(f'the label {quoted(part.workflow_label)} is open, and "unresolved" has no such entry', place)


def _assertions(case: PlannedCase, place: Place) -> Iterator[Finding]:
    for number, output in enumerate(case.expected_outputs):
        for position, assertion in enumerate(output.assertion_intent):
            at = place.join("expected_outputs", number, "assertion_intent", position)
            if slot := _NO_FAMILIES.get(assertion.family):
                yield Finding(f"{quoted(assertion.family)} is no family", at / "family", hint=f"use {quoted(slot)}")
            if assertion.evidence == "intent" and case.derived_from == "test-evidence":
                message = f'the case {quoted(case.id)} is "test-evidence", but this assertion is "intent"'
                yield Finding(message, at / "evidence", hint='make the case "mixed"')
