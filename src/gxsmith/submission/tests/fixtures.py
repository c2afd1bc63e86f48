"""The files that tests name: input data and expected outputs."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.submission.tests.model import Case, Fixture, TestFile

__all__ = ["all_fixtures", "input_fixtures", "local_files"]


def all_fixtures(tests: TestFile) -> Iterator[Fixture]:
    """The inputs and expected outputs of every test."""
    for case in tests.cases:
        yield from input_fixtures(case)
        yield from (expected.fixture for expected in case.expectations() if expected.fixture)


def input_fixtures(case: Case) -> Iterator[Fixture]:
    """The files of a job. Those of a record stand under its fields' names."""
    for given in case.job_values():
        yield from given.fixtures
        if given.kind == "value" and isinstance(given.value, dict):
            for name, field in given.value.items():
                if isinstance(field, dict) and field.get("class") == "File" and field.get("location"):
                    yield Fixture(str(field["location"]), given.place.join(name, "location"))


def local_files(tests: TestFile, fixtures: Iterable[Fixture], hint: str) -> Iterator[Path]:
    """The local files among fixtures, with those in the folders that they name.

    One that lies outside the submission is an error with this ``hint``.
    """

    def check_may_read(path: Path) -> None:
        if not tests.may_read(path):
            message = f"the test data {quoted(str(path))} lies outside the submission"
            raise GxsmithError(message, Location(tests.document.name), hint)

    paths = dict.fromkeys(fixture.path for fixture in fixtures)
    for path in filter(None, paths):
        check_may_read(path)
        contents = sorted(path.rglob("*")) if os.path.isdir(path) else [path]  # noqa: PTH112
        for file in contents:
            check_may_read(file)
            if os.path.isfile(file):  # noqa: PTH113 (no name is too long or odd for it)
                yield file
