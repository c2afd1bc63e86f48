"""Read a workflow's tests, in every form that Planemo or Galaxy's schema accepts."""

from pathlib import Path
from typing import Any

from gxsmith.document import Document, Place, load
from gxsmith.document.paths import confined, inside
from gxsmith.document.values import weight
from gxsmith.document.workspace import Workspace
from gxsmith.errors import GxsmithError, quoted
from gxsmith.submission.discovery import find_test_file
from gxsmith.submission.tests.model import Assertion, AssertionForm, Case, Expectation, Fixture, JobValue, TestFile
from gxsmith.submission.tests.terms import (
    CASE_KEYS,
    COLLECTION_KEYS,
    ELEMENT_KEYS,
    EXPECTED_FILE_KEYS,
    FILE_KEYS,
    NESTING_KEYS,
)
from gxsmith.workflow.model import Fault
from gxsmith.workflow.reading import Loader

__all__ = [
    "Assertion",
    "Case",
    "Expectation",
    "Fixture",
    "JobValue",
    "TestFile",
    "load_tests",
    "read_tests",
    "tests_of",
]

_MOST_JOB_VALUES = 250_000
"""The limit on the values that job files bring in. A file counts once for each test that names it."""


def tests_of(workflow: Path, workspace: Workspace | None = None) -> TestFile | None:
    """The tests of a workflow file as a workspace has them, by default the disk. None when it has none."""
    files = Workspace() if workspace is None else workspace
    path = find_test_file(workflow, files.exists)
    return read_tests(files.document(confined(path)), path.parent, files.document) if path else None


def load_tests(path: Path) -> TestFile:
    """Read a test file. It may name job files under its own folder."""
    return read_tests(load(confined(path)), path.parent)


def read_tests(document: Document, root: Path | None = None, loader: Loader = load) -> TestFile:
    """The view of a document. Job files are read with ``loader``, and only if they are under ``root``."""
    return _Reader(document, root, loader).read()


def _text(value: Any, place: Place) -> str:
    """A scalar as text, as it is written: ``0.10`` where YAML reads the number 0.1."""
    return value if type(value) is str else place.document.written(place.route) or str(value)


def _fixture(raw: dict[Any, Any], place: Place, *keys: str) -> Fixture | None:
    for key in keys:
        if raw.get(key):
            return Fixture(_text(raw[key], place / key), place / key)
    return None


class _Reader:
    def __init__(self, document: Document, root: Path | None, loader: Loader) -> None:
        self._tests = TestFile(document, root=root)
        self._root = root
        self._loader = loader
        self._job_files: dict[Path, Document] = {}
        self._job_values = 0

    def read(self) -> TestFile:
        document = self._tests.document
        if not isinstance(document.data, list):
            self._fault('a test file must hold a list of tests, each beginning with "- "', Place(document))
            return self._tests
        for index, raw in enumerate(document.data):
            if isinstance(raw, dict):
                self._tests.cases.append(self._case(index, raw, Place(document, (index,))))
            else:
                self._fault(f"test {index + 1} must be a mapping", Place(document, (index,)))
        return self._tests

    def _fault(self, message: str, place: Place) -> None:
        self._tests.faults.append(Fault(message, place))

    def _mapping(self, raw: dict[Any, Any], key: str, place: Place) -> dict[Any, Any]:
        value = raw.get(key)
        if value and not isinstance(value, dict):
            self._fault(f"{quoted(key)} must be a mapping", place / key)
        return value if isinstance(value, dict) else {}

    def _case(self, index: int, raw: dict[Any, Any], place: Place) -> Case:
        case = Case(index, place, str(raw.get("doc") or ""), expect_failure=bool(raw.get("expect_failure")))
        case.strays = {key: value for key, value in raw.items() if key not in CASE_KEYS}
        job = raw.get("job")
        if isinstance(job, dict):
            case.job = place / "job"
        elif isinstance(job, str):
            case.job_file, case.job = job, self._job_file(job, place / "job")
        else:
            self._fault(f'{case.title} needs a "job": a mapping of inputs, or the name of a job file', place / "job")
        if case.job:
            given = case.job.value
            case.inputs = [self._job_value(str(key), value, case.job / key, ()) for key, value in given.items()]
        if raw.get("outputs", {}) is None:
            self._fault(f'"outputs" is empty in {case.title}; with nothing to check, write {{}}', place / "outputs")
        for key, value in self._mapping(raw, "outputs", place).items():
            case.outputs.append(self._expectation(str(key), value, place.join("outputs", key), ()))
        return case

    def _job_file(self, written: str, place: Place) -> Place | None:
        path = inside(self._root, written, Path(place.document.name).parent) if self._root else None
        if path is None:
            return None
        try:
            document = self._job_files[path] = self._job_files.get(path) or self._loader(path)
        except GxsmithError as error:
            self._tests.faults.append(Fault.caused_by(error, f"the job file {quoted(written)} cannot be used", place))
            return None
        if not isinstance(document.data, dict):
            self._fault(f"the job file {quoted(written)} must hold a mapping of inputs", place)
            return None
        self._job_values += weight(document.data)
        if self._job_values > _MOST_JOB_VALUES:
            raise GxsmithError(f"job files bring in more than the limit of {_MOST_JOB_VALUES:,} values", place.location)
        return Place(document)

    def _job_value(self, name: str, raw: Any, place: Place, path: tuple[str, ...]) -> JobValue:
        value = JobValue(name, place, "value", raw, path=path)
        class_name = value.get("class")
        if class_name in ("File", "Directory"):
            value.kind = "file" if class_name == "File" else "directory"
            value.fixtures = self._job_fixtures(raw, place)
        elif class_name == "Collection" or (path and value.get("elements") is not None):
            value.kind = "collection"
            value.elements = self._job_elements(value)
        elif isinstance(raw, list) and any(isinstance(item, dict) and item.get("class") == "File" for item in raw):
            value.kind = "collection"  # Planemo makes a list of these, with their positions as identifiers
            value.elements = [self._job_value(str(n), item, place / n, (*path, str(n))) for n, item in enumerate(raw)]
        return value

    def _job_fixtures(self, raw: dict[Any, Any], place: Place) -> list[Fixture]:
        fixtures = [_fixture(raw, place, "location", "path")]
        for key in ("composite_data", "secondaryFiles"):
            if not isinstance(raw.get(key), list):
                continue
            for index, part in enumerate(raw[key]):
                at = place.join(key, index)
                fixtures.append(
                    _fixture(part, at, "location", "path") if type(part) is dict else Fixture(str(part), at)
                )
        return [fixture for fixture in fixtures if fixture]

    def _job_elements(self, value: JobValue) -> list[JobValue]:
        listed = value.get("elements")
        if not isinstance(listed, list):
            if not value.get("galaxy_id"):
                self._fault(f'the collection {quoted(value.name)} needs a list "elements"', value.place / "elements")
            return []
        elements = []
        for index, raw in enumerate(listed):
            at = value.place.join("elements", index)
            if isinstance(raw, dict) and raw.get("identifier") is not None:
                name = _text(raw["identifier"], at / "identifier")
            else:
                name = str(index)
                self._fault(f'an element of {quoted(value.name)} has no "identifier"', at)
            elements.append(self._job_value(name, raw, at, (*value.path, name)))
        return elements

    def _expectation(self, name: str, raw: Any, place: Place, path: tuple[str, ...]) -> Expectation:
        if not isinstance(raw, dict):
            if raw is None:
                self._fault(f"{quoted(name)} expects nothing; to check only that it exists, write {{}}", place)
            return Expectation(name, place, "value", raw, path=path)
        found = Expectation(name, place, "file", raw, path=path)
        element_keys = [key for key in ELEMENT_KEYS if key in raw]
        if element_keys:
            found.elements_key = next((key for key in element_keys if raw[key] is not None), element_keys[0])
        if element_keys or raw.get("class") == "Collection" or "element_count" in raw:
            found.kind = "collection"
        for key, value in raw.items():
            if key not in FILE_KEYS and key not in COLLECTION_KEYS:
                found.strays[key] = value
            elif key not in ("asserts", found.elements_key):
                found.attributes[key] = value
        found.fixture = _fixture(raw, place, *EXPECTED_FILE_KEYS)
        if "asserts" in raw:
            found.assertions = self._assertions(raw["asserts"], place / "asserts")
        if holder := found.elements_key:
            for key, item in self._mapping(raw, holder, place).items():
                found.elements.append(self._expectation(str(key), item, place.join(holder, key), (*path, str(key))))
        return found

    def _assertions(self, raw: Any, place: Place) -> list[Assertion]:
        if isinstance(raw, dict):
            return [self._assertion(name, arguments, place / name, "mapping") for name, arguments in raw.items()]
        if isinstance(raw, list):
            return [assertion for index, item in enumerate(raw) for assertion in self._list_item(item, place / index)]
        if raw:
            self._fault('"asserts" must be a mapping or a list', place)
        return []

    def _list_item(self, item: Any, place: Place) -> list[Assertion]:
        if not isinstance(item, dict) or not item:
            self._fault('an assertion must be a mapping, such as "has_text: {text: wren}"', place)
            return []
        if "that" in item:
            return [self._assertion(item["that"], item, place, "that")]
        found = [self._assertion(name, arguments, place / name, "one-key") for name, arguments in item.items()]
        for assertion in found[:-1]:
            assertion.is_hidden = True
        return found

    def _assertion(self, name: Any, raw: Any, place: Place, form: AssertionForm) -> Assertion:
        if not isinstance(raw, dict):
            self._fault(f"{quoted(name)} must hold a mapping of arguments; look at the indentation here", place)
            raw = {}
        arguments = {str(key): value for key, value in raw.items() if key != "that" and key not in NESTING_KEYS}
        nested = next((key for key in NESTING_KEYS if key in raw), None)
        if name == "has_archive_member" and nested and raw[nested] in (None, 0):
            self._fault(f'{quoted(nested)} is empty in "has_archive_member"; leave it out', place / nested)
        children = self._assertions(raw[nested], place / nested) if nested else []
        return Assertion(str(name), arguments, place, form, children)
