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
from gxsmith.document.paths import home_of
from gxsmith.errors import GxsmithError, Location
from gxsmith.foundry.files.tested_files import HashedFiles, hash_files
from gxsmith.submission.discovery import expected_test_file
from gxsmith.submission.loader import Submission, load_submission
from gxsmith.submission.tests.fixtures import all_fixtures, input_fixtures, local_files
from gxsmith.submission.tests.model import Case, Fixture, TestFile
from gxsmith.workflow import Workflow

__all__ = ["NoTests", "Suite", "load_suite", "load_with_tests"]


class NoTests(GxsmithError):
    """A workflow has no test file, or an empty one. ``at`` names the file."""


class Suite(Struct, frozen=True):
    """What is run. The test file lies beside the workflow."""

    workflow: Workflow
    tests: TestFile
    selected: tuple[int, ...] = ()
    """The numbers of the tests to run, from 1. Empty for all."""
    keep_in: Path | None = None
    """The folder for the outputs, if not the user's cache."""
    keeps_all: bool = False
    """Whether to download the datasets that no test checks, however large they are."""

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

    @property
    def labels(self) -> list[str]:
        """The labels of the workflow's outputs."""
        return [output.label for output in self.workflow.outputs if output.label]

    def hashes(self) -> HashedFiles:
        """The hashes of the files as they are on disk now."""
        return hash_files(self.path, self.tests_path, self.other_files())

    def other_files(self) -> list[Path]:
        """Imported subworkflows, job files and local test data."""
        return [*self._documents(), *self._files(all_fixtures(self.tests))]

    def named_paths(self) -> list[Path]:
        """The workflow, its tests, and every file and folder that they name, whether it exists or not."""
        importing = [step for step in self.workflow.all_steps() if step.reference]
        imports = [Path(step.location.file).parent / str(step.reference) for step in importing]
        jobs = [self.tests_path.parent / case.job_file for case in self.tests.cases if case.job_file]
        data = [fixture.path for fixture in all_fixtures(self.tests) if fixture.path]
        return [self.path, self.tests_path, *self._documents(), *imports, *jobs, *data]

    def input_files(self, case: Case) -> list[Path]:
        """The local files that a test uploads."""
        return list(self._files(input_fixtures(case)))

    def native_workflow(self) -> dict[str, Any]:
        """The workflow as Planemo sends it to Galaxy. gxformat2 may raise an error of any kind."""
        if self.workflow.format == "ga":
            return dict(self.workflow.document.data)
        from gxformat2 import python_to_workflow

        values = _inlined(self.workflow) if self._has_imports() else deepcopy(self.workflow.document.data)
        return dict(python_to_workflow(values, workflow_directory=str(self.path.parent.absolute())))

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
        texts = {mirrored(Path(job.name)): job.body for job in self.tests.documents[1:]}
        texts[workflow] = dump_yaml(_inlined(self.workflow)) if self._has_imports() else self.workflow.document.body
        texts[expected_test_file(workflow)] = self.tests.document.body
        for target, text in texts.items():
            target.write_bytes(text.encode())
        for path in self._files(all_fixtures(self.tests)):
            if not os.path.lexists(link := mirrored(path)):
                link.symlink_to(path.resolve())
        return workflow

    def _has_imports(self) -> bool:
        return any(step.reference and step.subworkflow for step in self.workflow.all_steps())

    def _documents(self) -> list[Path]:
        imported = dict.fromkeys(level.document for level in self.workflow.walk())
        return [Path(document.name) for document in [*list(imported)[1:], *self.tests.documents[1:]]]

    def _files(self, fixtures: Iterable[Fixture]) -> Iterator[Path]:
        hint = "if Galaxy may have this file, name a folder that holds it with --root"
        return local_files(self.tests, fixtures, hint)


def load_suite(workflow: Path, root: Path | None = None) -> Suite:
    """Read a workflow file and its tests. What they name must lie under ``root``, by default the repository.

    Raises NoTests if there are none, and GxsmithError if a file cannot be read.
    """
    submission = load_with_tests(workflow, root or home_of(workflow.parent))
    assert submission.workflow is not None
    if submission.tests is None or not submission.tests.document.data:
        searched = Location(str(submission.tests_path or expected_test_file(workflow)))
        raise NoTests(f"{workflow} has no tests", searched, f"`gxsmith test {workflow} --init` writes a first test")
    return Suite(submission.workflow, submission.tests)


def load_with_tests(workflow: Path, root: Path) -> Submission:
    """Read a workflow, and its tests if it has any. Raises if either file cannot be read."""
    submission = load_submission(workflow, parts=("workflow", "tests"), root=root, follow_link=True)
    if submission.unreadable:
        raise next(iter(submission.unreadable.values()))
    return submission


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
