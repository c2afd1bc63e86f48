"""Say how much a workflow's tests notice: damage each real output, and try the checks on that."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import Struct

from gxsmith.arguments import StrPath, several
from gxsmith.errors import GxsmithError
from gxsmith.submission.discovery import the_only
from gxsmith.submission.tests.model import Case, Expectation
from gxsmith.testrun.authoring.content import read_content
from gxsmith.testrun.authoring.damage import damaged_collections, damaged_files, damaged_values
from gxsmith.testrun.authoring.volatile import VolatileParts
from gxsmith.testrun.checks import failed_checks
from gxsmith.testrun.failed_check import NOT_KEPT
from gxsmith.testrun.kept import KeptRun, OutputStore
from gxsmith.testrun.outputs import Absent, Collection, Dataset, Output, Parameter, walk
from gxsmith.testrun.selection import choose_tests, find_tested
from gxsmith.testrun.suite import Suite, load_suite

__all__ = ["OutputStrength", "Strength", "Trial", "measure_strength", "strength_of", "volatile_parts_of"]


class Trial(Struct, frozen=True):
    """One kind of damage to an output, or to the element that these identifiers lead to."""

    damage: str
    element: tuple[str, ...]
    noticed: bool


class OutputStrength(Struct, frozen=True):
    """What one test notices of the damage to one output."""

    test: int
    output: str
    line: int | None
    trials: list[Trial]
    not_tried: str | None = None
    """Why there are no trials."""

    @property
    def noticed(self) -> int:
        """How many trials failed a check."""
        return sum(trial.noticed for trial in self.trials)


class Strength(Struct, frozen=True):
    """How much the tests of one workflow notice."""

    tests_path: str
    outputs: list[OutputStrength]
    unguarded: list[str]
    """The outputs that were damaged, and of which no test noticed anything."""
    tried: int
    noticed: int
    version: int = 1


def measure_strength(
    workflow: StrPath,
    *,
    tests: int | str | Sequence[int | str] = (),
    keep_in: StrPath | None = None,
    root: StrPath | None = None,
) -> Strength:
    """Say how much a workflow's tests notice, from the outputs that were kept of their last run. No server is needed.

    The arguments are those of ``run_tests``. Raises if no outputs are kept, if the workflow or its inputs have changed
    since, or if a test fails.
    """
    path = the_only(find_tested([Path(workflow)]).workflows, Path(workflow))
    suite = choose_tests(load_suite(path, Path(root) if root else None), several(tests))
    if suite.tests.faults:
        fault = suite.tests.faults[0]
        raise GxsmithError(fault.message, fault.place.location)
    store = OutputStore(Path(keep_in) if keep_in else None)
    return strength_of(suite, [(case, store.load(suite, case)) for case in suite.cases])


def strength_of(suite: Suite, runs: Sequence[tuple[Case, KeptRun]]) -> Strength:
    """Try each test on its own run. Raises if one fails on the real outputs, as any damage would then look noticed."""
    with TemporaryDirectory(prefix="gxsmith-") as scratch:
        outputs = [
            output
            for case, run in runs
            for output in _Trials(case, run, suite.tests_path.parent, Path(scratch, "damaged")).of_outputs()
        ]
    guarded = {output.output for output in outputs if output.noticed}
    unguarded = dict.fromkeys(output.output for output in outputs if output.trials and output.output not in guarded)
    tried, noticed = sum(len(output.trials) for output in outputs), sum(output.noticed for output in outputs)
    return Strength(str(suite.tests_path), outputs, list(unguarded), tried, noticed)


def volatile_parts_of(case: Case) -> VolatileParts:
    """Finds what comes from the run of a test, and not from its local input files."""
    fixtures = (fixture for value in case.job_values() for fixture in value.fixtures)
    return VolatileParts(fixture.path for fixture in fixtures if fixture.path)


class _Trials:
    def __init__(self, case: Case, run: KeptRun, folder: Path, scratch: Path) -> None:
        self._case = case
        self._run = run
        self._folder = folder
        self._scratch = scratch
        self._volatile = volatile_parts_of(case)
        self._datasets = list(run.datasets())

    def of_outputs(self) -> Iterator[OutputStrength]:
        title = self._case.title
        if self._run.problems:
            raise GxsmithError(f"the last run of {title} failed: {self._run.problems[0].message}")
        written = {output.name: output for output in self._case.outputs}
        for label, output in self._run.outputs.items():
            expected = written.get(label)
            at = (expected or self._case).place.location
            if expected and self._fails(expected.value, output):
                message = f"{title} fails on the real {expected.title}, so its strength cannot be measured"
                raise GxsmithError(message, at, "make the test pass first")
            trials = list(self._of_output(expected, output))
            yield OutputStrength(self._case.index + 1, label, at.line, trials, None if trials else _why_not(output))

    def _of_output(self, expected: Expectation | None, output: Output) -> Iterator[Trial]:
        """A part is tried against its own checks alone, so the time grows with the number of elements and no faster."""
        expectations = {part.path: part.value for part in expected.walk()} if expected else {}
        for element, part in walk(output):
            for damage, damaged in self._damaged(part, element):
                noticed = element in expectations and self._notices(expectations[element], damaged, element)
                yield Trial(damage, element, noticed)

    def _damaged(self, part: Output, element: tuple[str, ...]) -> Iterator[tuple[str, Output | Path]]:
        if isinstance(part, Collection) and part.elements:
            yield from damaged_collections(part)
        elif isinstance(part, Parameter) and part.is_dataset and part.value and not element:
            yield from damaged_values(part)
        elif isinstance(part, Dataset) and part.path and read_content(part.path).text != "":
            yield from damaged_files(part, self._datasets, self._volatile, self._scratch)

    def _notices(self, expected: Any, damaged: Output | Path, element: tuple[str, ...]) -> bool:
        if element and isinstance(damaged, Collection):  # Planemo reads other keys on an element than on an output
            return self._fails({"element_tests": {"inner": expected}}, Collection("list", {"inner": damaged}))
        return self._fails(expected, damaged)

    def _fails(self, expected: Any, output: Output | Path) -> bool:
        failed = failed_checks(expected, output, self._folder, self._run.downloads)
        return any(check.modality != NOT_KEPT for check in failed)


def _why_not(output: Output) -> str:
    if isinstance(output, Absent):
        return f"it was {output.reason}"
    if isinstance(output, Parameter):
        return "Planemo cannot check its value"
    return "it was not kept" if isinstance(output, Dataset) and not output.path else "it is really empty"
