"""A plan's shape, labels and fixtures."""

from collections.abc import Iterator
from typing import Any

from gxsmith.audit.claims import passage
from gxsmith.audit.plan.jobs import carried_jobs
from gxsmith.audit.plan.planning import Planning
from gxsmith.audit.records import Verdicts, broken, holds, unknown
from gxsmith.document import Place, Route
from gxsmith.errors import Location, quoted
from gxsmith.foundry.files.conform import conform
from gxsmith.foundry.files.test_plan import Plan, PlannedInput, PlannedOutput
from gxsmith.patterns import lazy_regex
from gxsmith.submission.tests.statements import COMPARISON_KEYS, FIELDS, VALUE
from gxsmith.submission.tests.terms import ASSERTIONS
from gxsmith.workflow import Step

__all__ = ["boundary", "labels_and_fixtures", "schema"]

_TESTS_FORMAT = ("asserts", "that", "job", "outputs", "element_tests", "elements", "class")
_EMBEDDED = lazy_regex(
    r"(?m)^\s*(?:- )?(?:asserts|element_tests|that):|\basserts: *[\[{]|\{that:|\bclass: (?:File|Collection)"
)
_FAMILIES = {*ASSERTIONS, *FIELDS, *COMPARISON_KEYS, VALUE, "diff", "sim_size", "re_match", "re_match_multiline"}
_FAMILIES |= {"contains", "image_diff", "equals"}


def schema(planning: Planning) -> Verdicts:
    """The keys, types and closed values of the Foundry's schema."""
    for misfit in conform(Place(planning.document), Plan)[1]:
        yield broken(misfit.message, misfit.place.location)
    if planning.plan.source.derived_from == "mixed":
        message = 'the specification asks for "mixed" here, and the published schema rejects it'
        yield unknown(
            message, 'write "test-evidence" here and "mixed" on the cases', planning.at("source", "derived_from")
        )
    yield holds("every key, type and closed value is as the schema has it", planning.at())


def labels_and_fixtures(planning: Planning) -> Verdicts:
    """Old labels are resolved and new ones are not; old fixtures are kept, and new ones are not made up."""
    new_inputs = {step.label: step for step in planning.new_inputs}
    inputs = {step.label for step in planning.before.inputs} & {step.label for step in planning.after.inputs}
    outputs = {old for old, new in planning.labels.items() if old == new}
    for position, case in enumerate(planning.plan.test_cases):
        for index, output in enumerate(case.expected_outputs):
            at = planning.at("test_cases", position, "expected_outputs", index)
            written = planning.document.get(("test_cases", position, "expected_outputs", index, "workflow_label"))
            if written != output.workflow_label:
                yield unknown(f"{quoted(written)} is a label that the change-set replaces", "read the plan's notes", at)
            yield from _label(planning, output, output.workflow_label in planning.new_outputs, outputs, at)
        for index, given in enumerate(case.job_inputs):
            at, step = planning.at("test_cases", position, "job_inputs", index), new_inputs.get(given.workflow_label)
            yield from _label(planning, given, step is not None, inputs - {*new_inputs}, at)
            yield from _new_fixture(planning, given, step, at) if step else _old_fixture(planning, given, at)
    for index, entry in enumerate(planning.document.get(("unresolved",)) or ()):
        if not isinstance(entry, dict) or not isinstance(entry.get("blocking"), bool):
            yield broken("this unresolved entry has no blocking flag", planning.at("unresolved", index))
    yield from carried_jobs(planning)
    if planning.unclear:
        message = f"the labels that this entry adds or changes are not known: {passage(planning.unclear[0][1])}"
        yield unknown(message, "read the entry", planning.at("test_cases"))
    yield holds("old labels are resolved, new ones are not, and no fixture is made up", planning.at("test_cases"))


def _label(
    planning: Planning, part: PlannedInput | PlannedOutput, is_new: bool, old: set[Any], at: Location
) -> Verdicts:
    label, status = part.workflow_label, part.label_status
    present = planning.after.inputs if isinstance(part, PlannedInput) else planning.after.outputs
    if is_new and status == "resolved":
        yield broken(f"{quoted(label)} comes with the change-set, and is marked resolved", at)
    elif label and label in old and status != "resolved":
        yield broken(f"{quoted(label)} is a label of the workflow, and is marked {status}", at)
    elif label and status != "unresolved" and all(label not in (each.label, each.key) for each in present):
        is_stale = (
            any(label == each.name for case in planning.cases for each in case.outputs) and label not in planning.labels
        )
        is_unmade = any(entry.blocking and entry.kind == "other" for entry in planning.plan.unresolved)
        is_former = label in planning.expected.renamed.values()
        if not is_stale and (is_unmade or is_former or label in planning.prose):
            yield unknown(f"{quoted(label)} may be no label of the workflow after the change-set", "read the edits", at)
        elif not is_stale:
            yield broken(f"{quoted(label)} is no label of the workflow after the change-set", at)


def _new_fixture(planning: Planning, given: PlannedInput, step: Step, at: Location) -> Verdicts:
    fixture = given.fixture
    edit = planning.edits.get(planning.expected.added[step])
    is_given = "test_data" in getattr(edit, "given", ())
    is_in_tests = f"{step.label}:" in (planning.test_text or "")
    if (
        fixture.location
        and fixture.location not in planning.asked + (planning.test_text or "")
        and fixture.location != str(step.definition.get("default"))
    ):
        message = f"the location {quoted(fixture.location)} for the new {step.title} is made up"
        is_value = step.kind == "parameter" and "/" not in fixture.location
        yield unknown(message, "read whether it is a test value", at) if is_value else broken(message, at)
    elif fixture.location and fixture.location not in planning.asked and not is_in_tests:
        yield broken(f"the new {step.title} borrows {quoted(fixture.location)} from another input", at)
    elif fixture.checksum and fixture.checksum.rpartition(":")[2] not in planning.asked + (planning.test_text or ""):
        yield broken(f"the checksum for the new {step.title} is made up", at)
    elif step.kind != "parameter" and not fixture.location and not is_given and not is_in_tests:
        if fixture.storage != "unresolved":
            yield broken(f"no data is known for the new {step.title}, and its storage is {quoted(fixture.storage)}", at)
        if not planning.remarks_on(str(step.label), "unresolved") and all(
            e.kind != "fixture" for e in planning.plan.unresolved
        ):
            yield broken(f"no data is known for the new {step.title}, and unresolved does not list it", at)
    if not fixture.provenance.strip():
        yield broken(f"the fixture of the new {step.title} has no provenance", at)


def _old_fixture(planning: Planning, given: PlannedInput, at: Location) -> Verdicts:
    location, name = given.fixture.location, quoted(given.workflow_label)
    if not given.fixture.provenance.strip():
        yield broken(f"the fixture of {name} has lost its provenance", at)
    digest = (given.fixture.checksum or "").lower().replace("$", ":").rpartition(":")[2].strip()
    if digest not in f"{planning.asked} {planning.test_text or ''}".lower():
        yield unknown(f"no test at hand has the checksum of {name}", "add the test file, or compute it", at)
    if not location or location in planning.asked or any(location == case.job_file for case in planning.cases):
        return
    if planning.test_text is None:
        yield unknown(f"the summary cannot confirm the location of {name}", "add the test file", at)
    elif location not in planning.test_text and "".join(location.split()) not in "".join(planning.test_text.split()):
        yield broken(f"the location {quoted(location)} of {name} is not that of any existing test", at)


def boundary(planning: Planning) -> Verdicts:
    """Assertions are named by family, all has its provenance, and nothing is written in the tests' own format."""
    for route, value in _walk(planning.document.data, ()):
        is_own_text = "expected_value" not in route and route[0] == "test_cases" and isinstance(value, str)
        if route[-1] in _TESTS_FORMAT or route[-1] in ASSERTIONS or (is_own_text and _EMBEDDED.search(value)):
            yield broken(f"{quoted(route[-1])} is written as in a test file, not as a plan", planning.at(*route))
    yield from _ill_formed_assertions(planning)
    for position, case in enumerate(planning.plan.test_cases):
        for index, given in enumerate(case.job_inputs):
            if not given.fixture.provenance.strip():
                at = planning.at("test_cases", position, "job_inputs", index)
                yield broken(f"the input {quoted(given.workflow_label)} has no provenance", at)
    for index, omission in enumerate(planning.plan.omissions):
        if not omission.reason.strip():
            yield broken(f"the omission of {quoted(omission.target)} has no reason", planning.at("omissions", index))
    yield holds("it names assertion families, gives provenance, and holds no test file's syntax", planning.at())


def _ill_formed_assertions(planning: Planning) -> Verdicts:
    """Each assertion has a known family and a purpose, and a new tolerance has a rationale."""
    for each in planning.assertions:
        assertion, name = each.assertion, f"an assertion on {quoted(each.label)}"
        if assertion.family.partition(":")[0] not in _FAMILIES and not each.is_kept:
            yield broken(f"{name} has the family {quoted(assertion.family)}, which tests do not have", each.at)
        if not assertion.intent.strip():
            yield broken(f"{name} does not say what it is for", each.at)
        if (
            assertion.tolerance
            and assertion.tolerance.kind != "none"
            and not (assertion.tolerance.rationale or each.is_kept)
        ):
            yield broken(f"{name} has a tolerance with no rationale", each.at)


def _walk(value: Any, route: Route) -> Iterator[tuple[Route, Any]]:
    if not isinstance(value, dict | list):
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield (*route, key), item
        yield from _walk(item, (*route, key))
