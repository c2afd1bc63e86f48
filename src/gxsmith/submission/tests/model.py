"""The read-only view of a workflow's tests. Every part has its place, so that it can be pointed at and edited."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from msgspec import Struct

from gxsmith.document import Document, Place
from gxsmith.document.paths import home_of, inside
from gxsmith.errors import quoted
from gxsmith.submission.tests.terms import DIGEST_KEYS
from gxsmith.workflow.model import Fault

if TYPE_CHECKING:
    from gxsmith.submission.tests.ignored import IgnoredChecks

__all__ = ["Assertion", "AssertionForm", "Case", "Expectation", "Fixture", "JobValue", "TestFile"]

AssertionForm = Literal["mapping", "that", "one-key", "summary"]
"""``has_text: {text: x}``, ``- {that: has_text, text: x}``, ``- has_text: {text: x}``, or a summary's sentence."""


class Fixture(Struct, frozen=True):
    """A file that a test reads: input data, or an expected output."""

    written: str
    place: Place

    @property
    def is_remote(self) -> bool:
        """Whether it is an address and not a path."""
        return "://" in self.written and not self.written.startswith("file://")

    @property
    def path(self) -> Path | None:
        """Where a local file should be. It may lie anywhere: ask ``may_read`` before reading it."""
        if self.is_remote:
            return None
        return Path(os.path.dirname(self.place.document.name), self.written.removeprefix("file://"))  # noqa: PTH120 (it is quicker)


class JobValue(Struct, eq=False):
    """What a job gives to one input, or one element of that."""

    name: str
    """The job's key, or the element's identifier."""
    place: Place
    kind: Literal["value", "file", "directory", "collection"]
    value: Any
    """As it is written. For a file, the mapping with ``filetype``, ``hashes``, ``contents`` and so on."""
    fixtures: list[Fixture] = []
    """Its ``location`` or ``path``, and any ``composite_data``."""
    elements: "list[JobValue]" = []
    path: tuple[str, ...] = ()
    """The identifiers that lead to an element, outermost first and its own last. Empty for a job's key."""

    def get(self, key: str) -> Any:
        """A setting of a file or collection, or None."""
        return self.value.get(key) if isinstance(self.value, dict) else None

    @property
    def collection_type(self) -> str | None:
        """The type of the collection that Planemo builds for a job's key, if it builds one and the type is given."""
        if isinstance(self.value, list):
            return "list"
        written = self.get("collection_type")
        return written if self.kind == "collection" and isinstance(written, str) else None

    @property
    def hashes(self) -> list[tuple[str, str]]:
        """Each hash function, such as ``SHA-1``, with its digest as it is spelt."""
        listed = self.get("hashes")
        if not isinstance(listed, list):
            return []
        found = []
        for index, entry in enumerate(listed):
            if isinstance(entry, dict):
                digest = self.place.document.written((*self.place.route, "hashes", index, "hash_value"))
                found.append((str(entry.get("hash_function")), digest or ""))
        return found

    def walk(self) -> "Iterator[JobValue]":
        """This value, then its elements to any depth."""
        return iter(_flattened([self]))


class Assertion(Struct, eq=False):
    """One check under ``asserts``. Its name need not be one that exists."""

    name: str
    arguments: dict[str, Any]
    """Without ``that`` and the nested assertions."""
    place: Place
    """The mapping that holds the arguments."""
    form: AssertionForm
    children: "list[Assertion]" = []
    is_hidden: bool = False
    """Whether Planemo drops it, because another name follows in the same list item."""

    @property
    def whole_arguments(self) -> dict[str, Any]:
        """The arguments, with the nested assertions in list form under ``asserts``."""
        children = [{"that": child.name} | child.whole_arguments for child in self.children]
        return self.arguments | ({"asserts": children} if children else {})

    def walk(self) -> "Iterator[Assertion]":
        """This assertion, then those inside it."""
        return iter(_flattened([self]))


class Expectation(Struct, eq=False):
    """What a test expects of one output, or of one element of it."""

    name: str
    """The output's key, or the element's identifier."""
    place: Place
    kind: Literal["value", "file", "collection"]
    value: Any
    """As it is written: the expected value of a parameter, or else the whole mapping."""
    attributes: dict[str, Any] = {}
    """The known keys besides assertions and elements: file, compare, delta, checksum, ftype, count, class ..."""
    strays: dict[Any, Any] = {}
    """The keys that mean nothing here, such as a misspelt ``assert``."""
    assertions: list[Assertion] = []
    elements: "list[Expectation]" = []
    elements_key: str | None = None
    """``element_tests`` or ``elements``."""
    fixture: Fixture | None = None
    """The file to compare with, from ``file``, ``path`` or ``location``."""
    path: tuple[str, ...] = ()
    """The identifiers that lead to an element, outermost first and its own last. Empty for an output."""

    @property
    def title(self) -> str:
        """How messages name it."""
        return f"element {quoted('/'.join(self.path))}" if self.path else f"output {quoted(self.name)}"

    @property
    def checks_content(self) -> bool:
        """Whether it says what a parameter or dataset holds, apart from what it says of elements."""
        if self.kind == "value":
            return self.value is not None
        return bool(self.assertions or self.fixture) or any(key in self.attributes for key in DIGEST_KEYS)

    def walk(self) -> "Iterator[Expectation]":
        """This expectation, then those of its elements to any depth."""
        return iter(_flattened([self]))


_Nested = TypeVar("_Nested", JobValue, Expectation, Assertion)


def _flattened(parts: list[_Nested]) -> list[_Nested]:
    """Each part, followed by its elements or inner assertions to any depth."""
    found = []
    for part in parts:
        found.append(part)
        if inner := part.children if isinstance(part, Assertion) else part.elements:
            found += _flattened(inner)
    return found


class Case(Struct, eq=False):
    """One test: a job, and what is expected of its outputs."""

    index: int
    """Its position in the file, from 0."""
    place: Place
    doc: str = ""
    job: Place | None = None
    """The mapping of inputs, here or in a job file. None when the job is not known."""
    job_file: str | None = None
    """The job file as it is written, when the job is not inline."""
    inputs: list[JobValue] = []
    outputs: list[Expectation] = []
    expect_failure: bool = False
    strays: dict[Any, Any] = {}
    """The keys that mean nothing in a test."""

    @property
    def title(self) -> str:
        """How messages name it."""
        return f"test {self.index + 1}"

    def job_values(self) -> Iterator[JobValue]:
        """Its inputs and all their elements."""
        return iter(_flattened(self.inputs))

    def expectations(self) -> Iterator[Expectation]:
        """Its outputs and all their elements."""
        return iter(_flattened(self.outputs))

    def assertions(self) -> Iterator[Assertion]:
        """The assertions of its outputs and elements, and those inside them."""
        return iter(_flattened([outer for found in self.expectations() for outer in found.assertions]))

    def fixtures(self) -> Iterator[Fixture]:
        """Every file that it reads."""
        yield from (fixture for value in self.job_values() for fixture in value.fixtures)
        yield from (expectation.fixture for expectation in self.expectations() if expectation.fixture)


class TestFile(Struct, eq=False, dict=True):
    """A test file."""

    document: Document
    cases: list[Case] = []
    faults: list[Fault] = []
    """What has the wrong shape, and is left out of the view."""
    root: Path | None = None
    """The folder that job files may lie under."""

    @cached_property
    def ignored(self) -> "list[IgnoredChecks]":
        """The checks that Planemo does not run as they are written, where it is clear what the author meant."""
        from gxsmith.submission.tests.ignored import find_ignored

        return find_ignored(self.document)

    def ignored_at(self, place: Place) -> "list[IgnoredChecks]":
        """Those of ``ignored`` that a value is part of. Once they are enabled, the value is read as it was meant."""
        from gxsmith.submission.tests.ignored import containing

        return containing(place, self.ignored) if place.document is self.document else []

    def may_read(self, path: Path) -> bool:
        """Whether test data lies under ``root``, or in the repository of the test file."""
        folder, name = os.path.split(path)
        is_plain_file = os.path.isfile(path) and not os.path.islink(path) and "\\" not in name and name != ".git"  # noqa: PTH113, PTH114 (any name)
        if is_plain_file and folder not in self._readable_folders and self._is_inside(path.parent):
            self._readable_folders.add(folder)
        return (is_plain_file and folder in self._readable_folders) or self._is_inside(path)

    @cached_property
    def _readable_folders(self) -> set[str]:
        """Following the links of a path is slow, and most test data shares one folder."""
        return set()

    def _is_inside(self, path: Path) -> bool:
        whole, folder = str(path.absolute()), Path(self.document.name).parent
        return bool(inside(self.root or folder, whole) or inside(home_of(folder), whole))

    @property
    def documents(self) -> list[Document]:
        """The test file, and its job files."""
        return list(dict.fromkeys([self.document, *(case.job.document for case in self.cases if case.job)]))
