"""Check an output against what a test expects of it, with no server.

The verdict is Planemo's. Planemo stops at an output's first failed check, and here each one is tried by itself.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from gxsmith.document import Route
from gxsmith.errors import quoted
from gxsmith.phrases import counted, listed
from gxsmith.testrun.dataset_checks import ExpectedFiles, check_dataset
from gxsmith.testrun.failed_check import INVALID, MISSING, NOT_KEPT, FailedCheck
from gxsmith.testrun.outputs import Absent, Collection, Dataset, Output, Parameter

__all__ = ["failed_checks"]

_ELEMENTS = "element_tests"
_ORDER = "expected_sort_order"
_BOUNDS = {"count": "", "min": "at least ", "max": "at most "}
_ABSENCES = {
    "skipped": "it has no content, because its step was skipped",
    "not made": "the run did not make it",
    "not kept": "it was not kept",
}


def failed_checks(
    expected: Any, output: Output | Path, folder: Path, downloads: Path | None = None
) -> list[FailedCheck]:
    """Every check that an output fails. ``expected`` is the value under the output's label in a test file.

    The files that ``expected`` names are looked for in ``folder``. One that is named by an address is downloaded,
    unless the folder ``downloads`` has it from an earlier call.
    """
    if isinstance(output, Path):
        output = Dataset(output, output.suffix.removeprefix("."))
    return list(_check_output(expected, output, ExpectedFiles(folder, downloads)))


def _check_output(expected: Any, output: Output, files: ExpectedFiles) -> Iterator[FailedCheck]:
    if isinstance(output, Absent):
        yield _absent(output)
    elif isinstance(output, Parameter):
        yield from _check_parameter(expected, output)
    elif not isinstance(expected, dict):
        yield FailedCheck((), "the test expects a value", expected=quoted(expected), found=_kind(output))
    elif isinstance(output, Dataset):
        if _ELEMENTS in expected:
            yield FailedCheck((_ELEMENTS,), "it has no elements", expected="a collection", found=_kind(output))
        else:
            yield from _check_file(expected, output, files)
    elif _ELEMENTS in expected:
        yield from _check_collection(expected, output, files)
    else:
        message = f"Planemo checks a collection only if the test has {quoted(_ELEMENTS)}"
        yield FailedCheck((), message, expected="a dataset", found=_kind(output))


def _check_parameter(expected: Any, output: Parameter) -> Iterator[FailedCheck]:
    found = quoted(output.value)
    if not output.is_dataset:
        yield FailedCheck((), "Planemo cannot check a value that no tool made", MISSING, quoted(expected), found)
    elif not output.value:
        message = "Planemo takes 0, false and an empty value for a missing output"
        yield FailedCheck((), message, MISSING, quoted(expected), found)
    elif isinstance(expected, dict):
        message = "it is a value, and the test expects a dataset or a collection"
        yield FailedCheck((), message, found=found)
    elif expected != output.value:
        yield FailedCheck((), "it has another value", expected=quoted(expected), found=found)


def _check_file(expected: dict[Any, Any], dataset: Dataset, files: ExpectedFiles) -> Iterator[FailedCheck]:
    if dataset.datatype == "directory":
        yield FailedCheck((), "Planemo cannot check a directory", MISSING)
    elif dataset.path is None:
        yield FailedCheck((), f"its {counted(dataset.size, 'byte')} were not kept", NOT_KEPT)
    else:
        yield from check_dataset(expected, dataset.path, files)


def _check_collection(expected: dict[Any, Any], output: Collection, files: ExpectedFiles) -> Iterator[FailedCheck]:
    """Of the output itself, Planemo reads only ``element_count`` and ``attributes``, and takes 0 for no bound."""
    attributes = expected.get("attributes", {})
    if not isinstance(attributes, dict):
        yield FailedCheck(("attributes",), '"attributes" must be a mapping', INVALID)
        return
    if attributes.get("type") and attributes["type"] != output.collection_type:
        message = "it is another type of collection"
        yield FailedCheck(
            ("attributes", "type"), message, expected=str(attributes["type"]), found=output.collection_type
        )
    for kind in _BOUNDS:
        route: Route = ("attributes", kind)
        bound = attributes.get(kind)
        if kind == "count" and expected.get("element_count") is not None:
            route, bound = ("element_count",), expected["element_count"]
        if isinstance(bound, str) and bound.strip().isdecimal():
            bound = int(bound)
        if bound is not None and bound != 0:
            yield from _check_count(route, kind, bound, output)
    yield from _check_elements(_ELEMENTS, expected[_ELEMENTS] or {}, output, files)


def _check_count(route: Route, kind: str, bound: Any, output: Output) -> Iterator[FailedCheck]:
    count = len(output.elements) if isinstance(output, Collection) else 1
    if not isinstance(bound, int | float):
        yield FailedCheck(route, f"{quoted(route[-1])} must be a number", INVALID)
    elif not {"count": count == bound, "min": count >= bound, "max": count <= bound}[kind]:
        found = f"{count}: {listed(output.elements)}" if count and isinstance(output, Collection) else str(count)
        yield FailedCheck(route, "it has another number of elements", expected=f"{_BOUNDS[kind]}{bound}", found=found)


def _check_elements(key: str, tests: Any, output: Collection, files: ExpectedFiles) -> Iterator[FailedCheck]:
    if not isinstance(tests, dict):
        yield FailedCheck((key,), f"{quoted(key)} must be a mapping", INVALID)
        return
    places = {}
    for identifier, expected in tests.items():
        route = (key, identifier)
        if not isinstance(expected, dict):
            yield FailedCheck(route, f"element {quoted(identifier)} must hold a mapping of checks", INVALID)
        elif identifier not in output.elements:
            yield _no_such_element(route, output)
        else:
            if _ORDER in expected:
                places[expected[_ORDER]] = identifier
            for failed in _check_element(expected, output, identifier, files):
                yield replace(failed, route=(*route, *failed.route), element=(identifier, *failed.element))
    yield from _check_order(key, places, list(output.elements))


def _no_such_element(route: Route, output: Collection) -> FailedCheck:
    identifier = route[-1]
    message = f"it has no element {quoted(identifier)}"
    if str(identifier) in output.elements:
        message += "; put the identifier in quotes, so that it is read as text"
    return FailedCheck(route, message, expected=quoted(identifier), found=listed(output.elements) or "no elements")


def _check_element(
    expected: dict[Any, Any], parent: Collection, identifier: str, files: ExpectedFiles
) -> Iterator[FailedCheck]:
    element = parent.elements[identifier]
    if isinstance(element, Absent):
        yield _absent(element)
    elif isinstance(element, Parameter):
        yield FailedCheck((), "Planemo cannot check a value inside a collection", INVALID, found=quoted(element.value))
    elif isinstance(element, Collection):
        key = _ELEMENTS if expected.get(_ELEMENTS) is not None else "elements"
        yield from _check_elements(key, expected.get(key, {}), element, files)
    elif parent.collection_type.partition(":")[0] == "record":
        yield FailedCheck((), "Planemo cannot check the fields of a record", INVALID)
    else:
        yield from _check_file(expected, element, files)
    for kind in _BOUNDS:
        if expected.get(kind) is not None:
            yield from _check_count((kind,), kind, expected[kind], element)


def _check_order(key: str, places: dict[Any, str], identifiers: list[str]) -> Iterator[FailedCheck]:
    """Check ``expected_sort_order``. Galaxy counts each position from the previous one, so it lets some orders pass."""
    try:
        wanted = [places[place] for place in sorted(places)]
    except TypeError:
        yield FailedCheck((key,), f"each {quoted(_ORDER)} must be a number", INVALID)
        return
    start = 0
    for identifier in wanted:
        if identifier not in identifiers[start:]:
            message = f"element {quoted(identifier)} is out of order"
            yield FailedCheck((key, identifier, _ORDER), message, expected=listed(wanted), found=listed(identifiers))
            return
        start = identifiers.index(identifier) - start + 1


def _absent(output: Absent) -> FailedCheck:
    return FailedCheck((), _ABSENCES[output.reason], NOT_KEPT if output.reason == "not kept" else MISSING)


def _kind(output: Dataset | Collection) -> str:
    if isinstance(output, Dataset):
        return f"a dataset of type {output.datatype}"
    return f"a {output.collection_type} collection of {counted(len(output.elements), 'element')}"
