"""Checks of the collections that a test's job builds."""

from collections.abc import Iterator

from gxsmith.errors import quoted
from gxsmith.submission.tests.model import Case, JobValue
from gxsmith.submission.tests.terms import PAIR_IDENTIFIERS
from gxsmith.tools.collection_types import accepts, split_for
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, check
from gxsmith.workflow import Step

__all__: list[str] = []

_RANKS = ("list", "paired", "paired_or_unpaired", "record", "sample_sheet")


@check("test-input-collection", ERROR)
def test_input_collection(subject: Subject) -> Iterator[Finding]:
    """A job's collection has a type, and elements that are nested and named as that type asks.

    Planemo or Galaxy refuses to build it otherwise. An element without `class: File` is uploaded as a piece of JSON,
    in the place of the file that it names.

    Fails:
        tests > 0 > job > Sighting table: {class: Collection, elements: []}
    Passes:
        tests > 0 > job > Sighting table: {class: Collection, collection_type: list, elements: []}
    """
    parameters = {step.label for step in subject.workflow.inputs if step.kind == "parameter"}
    for case in subject.cases:
        for given in case.inputs:
            if given.get("class") == "Collection":
                yield from _collection_faults(given)
            elif given.name not in parameters:
                yield from _classless_faults(given)


def _collection_faults(given: JobValue) -> Iterator[Finding]:
    ranks = str(given.get("collection_type")).split(":")
    if given.get("galaxy_id"):
        return
    if set(ranks) <= set(_RANKS):
        yield from _element_faults(given, ranks)
    else:
        message = f'the collection for {quoted(given.name)} needs a "collection_type", such as list:paired'
        yield Finding(message, given.place / "collection_type")


def _classless_faults(given: JobValue) -> Iterator[Finding]:
    """Planemo makes a list of any list, and a record of any mapping that has no class."""
    name = quoted(given.name)
    if isinstance(given.value, list):
        for index, item in enumerate(given.value):
            if isinstance(item, dict) and item.get("class") != "File":
                yield Finding(f'each item of the list for {name} must have "class: File"', given.place / index)
    elif given.kind == "value" and isinstance(given.value, dict):
        if "elements" in given.value or "collection_type" in given.value:
            yield Finding(f'the collection for {name} needs "class: Collection"', given.place / "class")
            return
        for key, field in given.value.items():
            if isinstance(field, dict) and field.get("class") == "File" and "location" not in field:
                yield Finding(f'a file in the record for {name} needs a "location"', given.place / key)


def _element_faults(collection: JobValue, ranks: list[str]) -> Iterator[Finding]:
    rank, *inner = ranks
    yield from _identifier_faults(collection, rank)
    for element in collection.elements:
        if inner and element.kind != "collection":
            yield Finding(f'{_title(element)} must be a {":".join(inner)} collection, with "elements"', element.place)
        elif inner:
            yield from _inner_type_faults(element, ":".join(inner))
            yield from _element_faults(element, inner)
        elif element.kind != "file":
            hint = 'look at the outer "collection_type"' if element.kind == "collection" else None
            yield Finding(f'{_title(element)} must be a file, with "class: File"', element.place, hint=hint)


def _title(element: JobValue) -> str:
    return f"the element {quoted('/'.join(element.path))}"


def _inner_type_faults(element: JobValue, real_type: str) -> Iterator[Finding]:
    for key in ("collection_type", "type"):
        if element.get(key) not in (None, real_type):
            message = f"Planemo does not read {quoted(key)} on an element, and makes this one a {real_type} collection"
            yield Finding(message, element.place / key, severity=WARNING)


def _identifier_faults(collection: JobValue, rank: str) -> Iterator[Finding]:
    seen: set[str] = set()
    for element in collection.elements:
        at = element.place / "identifier"
        if element.name in seen:
            yield Finding(f"two elements of {quoted(collection.name)} are called {quoted(element.name)}", at)
        elif not isinstance(element.get("identifier"), str | None):
            yield Finding(f"the identifier {quoted(element.name)} must be text", at, hint="put it in quotes")
        seen.add(element.name)
    is_single = rank == "paired_or_unpaired" and seen == {"unpaired"}
    if rank in PAIR_IDENTIFIERS and seen != set(PAIR_IDENTIFIERS["paired"]) and not is_single:
        single = ', or just "unpaired"' if rank == "paired_or_unpaired" else ""
        message = f'the elements of the pair {quoted(collection.name)} must be "forward" and "reverse"{single}'
        yield Finding(message, collection.place / "elements")


@check("test-input-shape", WARNING)
def test_input_shape(subject: Subject) -> Iterator[Finding]:
    """A job's collection has the type that its input declares.

    Galaxy lets a test give any type, so the test does not run the workflow as people will. It is an error where the
    collection flows on into a subworkflow that cannot take it.

    Fails:
        workflow > inputs > Sighting table: {type: collection, collection_type: paired}
        tests > 0 > job > Sighting table: {class: Collection, collection_type: list, elements: []}
    """
    inputs = {step.label: step for step in subject.workflow.inputs if step.kind == "collection"}
    for case in subject.cases:
        for given in case.inputs:
            step, shape = inputs.get(given.name), given.collection_type
            if step and shape and shape != _declared(step):
                yield from _shape_faults(case, given, step, shape)


def _shape_faults(case: Case, given: JobValue, step: Step, shape: str) -> Iterator[Finding]:
    gives = f"{case.title} gives a {shape} collection to {step.title}"
    at = given.place / "collection_type"
    if refusing := next(_refusing_inputs(step, shape), None):
        message = f"{gives}, and it flows on into {refusing.full_title}, which takes {_declared(refusing)}"
        yield Finding(message, at, step, severity=ERROR)
    elif not accepts(_declared(step), shape):
        yield Finding(f"{gives}, which takes {_declared(step)}", at, step)


def _declared(step: Step) -> str:
    return str(step.definition.get("collection_type") or "list")


def _refusing_inputs(source: Step, shape: str) -> Iterator[Step]:
    """The subworkflows' inputs that an input feeds, at any depth, and that can neither take a shape nor map over it."""
    for inner in _inner_inputs_fed_by(source):
        if accepts(_declared(inner), shape):
            yield from _refusing_inputs(inner, shape)
        elif split_for(shape, [_declared(inner)]) is None:
            yield inner


def _inner_inputs_fed_by(source: Step) -> Iterator[Step]:
    for step in source.workflow.steps:
        for link in step.connections.values():
            inner = link.inner
            if inner and inner.kind == "collection" and any(end.step is source for end in link.sources):
                yield inner
