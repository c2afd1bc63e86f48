"""Checks that a test expects of each output the kind of thing that the workflow gives there."""

from collections.abc import Iterator

from gxsmith.errors import quoted
from gxsmith.flow.carried import VALUE_DATATYPE, Carried
from gxsmith.submission.tests.model import Case, Expectation
from gxsmith.submission.tests.terms import PAIR_IDENTIFIERS
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, check
from gxsmith.workflow import Source

__all__: list[str] = []

_EXPECTS = {"value": "a value", "file": "a dataset", "collection": "a collection"}


@check("test-output-shape", ERROR)
def test_output_shape(subject: Subject) -> Iterator[Finding]:
    """A test checks a dataset as a dataset, a collection as a collection of that type, and a parameter as a value.

    The test fails otherwise, after the whole workflow has run. Checks at the wrong depth of a collection are passed
    over, and get a warning. Nothing is said of an output whose shape is not known.

    Fails:
        tests > 0 > outputs > Top species: {class: Collection, element_tests: {east: {asserts: {has_n_lines: {n: 3}}}}}
    """
    outputs = {output.label: output for output in subject.workflow.outputs}
    for case in subject.cases:
        if case not in subject.test_flows or not _has_declared_shapes(subject, case):
            continue
        for found in case.outputs:
            if found.name in outputs and found.value is not None:
                yield from _misfits(case, found, _carried(subject, case, outputs[found.name].source))


def _carried(subject: Subject, case: Case, source: Source) -> Carried:
    """What a port carries in a test. The test's own run is followed only where its job can make a difference."""
    carried = subject.flow.of(source)
    return subject.test_flows[case].of(source) if carried.absence or subject.has_optional_collection else carried


def _has_declared_shapes(subject: Subject, case: Case) -> bool:
    """Whether the job gives each input the shape that it declares. The shapes of the outputs follow from those."""
    inputs = {step.label: step for step in subject.workflow.inputs}
    for given in case.inputs:
        step = inputs.get(given.name)
        if step is None or given.value is None:
            continue
        declared = step.definition.get("collection_type", "list") if step.kind == "collection" else None
        if given.collection_type != declared:
            return False
    return True


def _misfits(case: Case, found: Expectation, carried: Carried) -> Iterator[Finding]:
    if carried.absence and carried.absence.is_sure and (carried.shape == "" or _needs_text(found)):
        cause = carried.absence.cause.full_title
        message = f"{case.title} checks {found.title}, which {cause} leaves empty in this test"
        yield Finding(message, found.place, hint="leave the output out of this test")
    elif _is_other_kind(found, carried):
        message = f"{case.title} checks {found.title} as {_EXPECTS[found.kind]}, and it is {carried.description}"
        may_be_value = found.kind == "value" and carried.kind == "dataset" and not carried.formats
        yield Finding(message, found.place, hint=_origin(carried), severity=WARNING if may_be_value else None)
    elif carried.shape and found.elements_key is None:  # collection-spelling speaks of "elements"
        message = f'{case.title} fails at {found.title}: Planemo checks a collection only if it has "element_tests"'
        yield Finding(message, found.place, hint="add element_tests: {}")
    elif found.kind == "collection" and carried.collection_type:
        yield from _type_misfits(found, carried)
        yield from _element_misfits(found, carried.collection_type.split(":"), carried)


def _needs_text(found: Expectation) -> bool:
    """Whether an element must hold some text. A step that is mapped over and skipped gives elements that hold null."""
    checks = (check for element in found.walk() for check in element.assertions if check.name == "has_text")
    return any(check.arguments.keys() == {"text"} and str(check.arguments["text"]) not in "null" for check in checks)


def _is_other_kind(found: Expectation, carried: Carried) -> bool:
    if carried.shape:
        return found.kind != "collection"
    if found.kind == "collection":
        return carried.shape == ""
    if carried.kind == "dataset":
        return found.kind == "value" and VALUE_DATATYPE not in carried.formats
    return carried.kind == "parameter" and found.kind == "file"


def _origin(carried: Carried) -> str | None:
    steps = carried.chain()
    return f"it has that shape from {', then '.join(step.title for step in steps)}" if steps else None


def _type_misfits(found: Expectation, carried: Carried) -> Iterator[Finding]:
    """Planemo compares the type under ``attributes``, and passes over ``collection_type``."""
    for at, severity in ((found.place.join("attributes", "type"), ERROR), (found.place / "collection_type", WARNING)):
        if at.value and at.value != carried.collection_type:
            message = f"{found.title} is {carried.description}, and the test expects {quoted(at.value)}"
            yield Finding(message, at, hint=_origin(carried), severity=severity)


def _element_misfits(found: Expectation, ranks: list[str], carried: Carried) -> Iterator[Finding]:
    """``ranks`` are the levels of the collection that ``found`` stands for, outermost first."""
    rank, *inner = ranks
    within = f"in {carried.description}"
    for element in found.elements:
        if rank in PAIR_IDENTIFIERS and element.name not in PAIR_IDENTIFIERS[rank]:
            hint = f"the elements of a pair are {' and '.join(PAIR_IDENTIFIERS['paired'])}"
            yield Finding(f"there is no {element.title} {within}", element.place, hint=hint)
        elif not inner and element.elements:
            message = f"{element.title} is a dataset {within}, so the checks of its elements never run"
            yield Finding(message, element.place, hint=_origin(carried), severity=WARNING)
        elif inner and element.kind == "file" and element.checks_content:
            message = f"{element.title} is a collection {within}, so the checks of its content never run"
            yield Finding(message, element.place, hint='move them under "element_tests"', severity=WARNING)
        elif inner:
            yield from _element_misfits(element, inner, carried)
