"""A workflow with its tests and every file that they name, and a copy of them for Planemo to work in."""

import os
from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from msgspec import Struct

from gxsmith.document import dump_yaml
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.foundry.files.tested_files import HashedFiles, hash_files
from gxsmith.submission.discovery import expected_test_file
from gxsmith.submission.tests.model import Case, Fixture, TestFile
from gxsmith.workflow import Workflow

__all__ = ["Suite"]


class Suite(Struct, frozen=True):
    """What is run. The test file lies beside the workflow."""

    workflow: Workflow
    tests: TestFile
    selected: tuple[int, ...] = ()
    """The numbers of the tests to run, from 1. Empty for all."""
    keep_in: Path | None = None
    """The folder for the outputs, if not the user's cache."""

    @property
    def cases(self) -> list[Case]:
        """The tests to run."""
        return [case for case in self.tests.cases if not self.selected or case.index + 1 in self.selected]

    @property
    def path(self) -> Path:
        """The workflow's file."""
        return Path(self.workflow.document.name)

    @property
    def tests_path(self) -> Path:
        """The test file."""
        return Path(self.tests.document.name)

    def hashes(self) -> HashedFiles:
        """The hashes of the files as they are on disk now."""
        return hash_files(self.path, self.tests_path, self.other_files())

    def other_files(self) -> list[Path]:
        """Imported subworkflows, job files and local test data."""
        imported = dict.fromkeys(level.document for level in self.workflow.walk())
        documents = [*list(imported)[1:], *self.tests.documents[1:]]
        return [*(Path(document.name) for document in documents), *self._data()]

    def input_files(self, case: Case) -> list[Path]:
        """The local files that a test uploads."""
        return list(self._files(fixture for value in case.job_values() for fixture in value.fixtures))

    def stage(self, folder: Path) -> Path:
        """Lay the files out under a folder, and give the workflow's path there.

        Planemo writes beside the tests, tells the formats apart by name, cannot read a byte order mark, and does not
        follow imports. So it gets copies, under names that it knows. Data is linked, as it may be large.
        """

        def mirrored(path: Path) -> Path:
            whole = Path(os.path.normpath(path.absolute()))
            target = folder / whole.relative_to(whole.anchor)
            target.parent.mkdir(parents=True, exist_ok=True)
            return target

        is_native = self.workflow.format == "ga"
        well_named = self.path.suffix in ((".ga",) if is_native else (".yml", ".yaml"))
        workflow = mirrored(self.path if well_named else self.path.with_suffix(".ga" if is_native else ".yml"))
        has_imports = any(step.reference and step.subworkflow for step in self.workflow.all_steps())
        texts = {mirrored(Path(job.name)): job.body for job in self.tests.documents[1:]}
        texts[workflow] = dump_yaml(_inlined(self.workflow)) if has_imports else self.workflow.document.body
        texts[expected_test_file(workflow)] = self.tests.document.body
        for target, text in texts.items():
            target.write_bytes(text.encode())
        for path in self._data():
            if not os.path.lexists(link := mirrored(path)):
                link.symlink_to(path.resolve())
        return workflow

    def _data(self) -> Iterator[Path]:
        return self._files(fixture for case in self.tests.cases for fixture in case.fixtures())

    def _files(self, fixtures: Iterable[Fixture]) -> Iterator[Path]:
        """The local files among fixtures, with those in the folders that they name."""
        paths = dict.fromkeys(fixture.path for fixture in fixtures)
        for path in filter(None, paths):
            self._check_may_read(path)
            contents = sorted(path.rglob("*")) if os.path.isdir(path) else [path]  # noqa: PTH112
            for file in contents:
                self._check_may_read(file)
                if os.path.isfile(file):  # noqa: PTH113 (no name is too long or odd for it)
                    yield file

    def _check_may_read(self, path: Path) -> None:
        if not self.tests.may_read(path):
            hint = "if Galaxy may have this file, name a folder that holds it with --root"
            message = f"the test data {quoted(str(path))} lies outside the submission"
            raise GxsmithError(message, Location(str(self.tests_path)), hint)


def _inlined(workflow: Workflow) -> dict[str, Any]:
    """A workflow's values as gxformat2, with each subworkflow written where it is run."""
    route = workflow.at().route
    values: dict[str, Any] = deepcopy(workflow.document.get(route))
    if workflow.format == "ga":
        from gxformat2.export import from_galaxy_native

        return dict(from_galaxy_native(values))
    for step in workflow.steps:
        if step.subworkflow:
            reduce(getitem, step.at().route[len(route) :], values)["run"] = _inlined(step.subworkflow)
    return {"class": "GalaxyWorkflow", **values}
