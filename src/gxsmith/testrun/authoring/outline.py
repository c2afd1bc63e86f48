"""Write a workflow's first test: a job, and no checks yet."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import Struct

from gxsmith.arguments import StrPath, several
from gxsmith.document import dump_yaml, parse
from gxsmith.document.paths import home_of
from gxsmith.document.workspace import Workspace
from gxsmith.errors import GxsmithError, Location, Mistakes, quoted
from gxsmith.phrases import counted
from gxsmith.submission.discovery import expected_test_file, find_test_file, find_workflows, near_test_files, the_only
from gxsmith.submission.tests.editor import TestEditor
from gxsmith.submission.tests.parser import TestFile, read_tests
from gxsmith.submission.tests.vacuous import has_checks
from gxsmith.testrun.authoring.data_files import DataFiles
from gxsmith.testrun.authoring.invocation import InvocationAddress, job_from_invocation
from gxsmith.testrun.authoring.job import job_from_options, remedy_for
from gxsmith.testrun.suite import load_with_tests
from gxsmith.validation import Finding, check_workflow
from gxsmith.workflow import Workflow

__all__ = ["MissingInput", "Outline", "init_tests"]

_JOB_CHECKS = ("test-input-value", "test-input-collection", "test-input-file")


class MissingInput(Struct, frozen=True):
    """A required input that the test does not set yet."""

    title: str
    remedy: str
    """The option that sets it, or what has to be done first."""


class Outline(Struct, frozen=True):
    """What ``init_tests`` wrote. The test can run once nothing is ``missing``."""

    workflow_path: str
    tests_path: str
    inputs: list[str]
    """The labels that the job sets."""
    missing: list[MissingInput]
    copied: list[str]
    """The files that are new in ``test-data``."""
    notes: list[str]
    version: int = 1


def init_tests(
    workflow: StrPath,
    inputs: str | Iterable[str] = (),
    *,
    invocation: str | None = None,
    galaxy_url: str | None = None,
    key: str | None = None,
    root: StrPath | None = None,
) -> Outline:
    """Write the first test of a workflow, which is named by its file or its folder.

    Each of ``inputs`` is ``LABEL=VALUE``, as for ``gxsmith test --init --input``. With ``invocation``, the other inputs
    are taken from that run on the server at ``galaxy_url``. No value is invented, and no test is overwritten: a file
    that is there only gets more inputs, and only while its one test has no checks.
    """
    found = find_workflows([Path(workflow)])
    path = the_only([one for one in found if not find_test_file(one)] or found, Path(workflow))
    home = Path(root) if root else home_of(path.parent)
    submission = load_with_tests(path, home)
    view, old = submission.workflow, submission.tests
    assert view is not None
    _refuse_existing_tests(path, old)
    files = DataFiles(path.parent)
    job = job_from_options(view, several(inputs), files)
    notes: list[str] = []
    with TemporaryDirectory(prefix="gxsmith-") as scratch:
        if invocation is not None:
            if not galaxy_url:
                raise GxsmithError("an invocation is on a server", hint="name that with --galaxy-url")
            given = [*job, *(value.name for case in (old.cases if old else []) for value in case.inputs)]
            taken, notes = job_from_invocation(
                InvocationAddress(galaxy_url, key, invocation), view, given, files, Path(scratch)
            )
            job |= taken
        job = {step.label: job[step.label] for step in view.inputs if step.label in job}
        tests_path = submission.tests_path or expected_test_file(path)
        text = _completed(old, job) if old and old.cases else _new_text(view, old, job)
        tests = read_tests(parse(text, str(tests_path)), home)
        _check_job(view, tests)
        _write(tests_path, text, old, files)
    labels = [value.name for value in tests.cases[0].inputs]
    unset = [step for step in view.inputs if step.is_required and step.label not in labels]
    missing = [MissingInput(step.title, remedy_for(step)) for step in unset]
    notes += _notes(view, labels)
    return Outline(str(path), str(tests_path), labels, missing, [*map(str, files.copies)], notes)


def _refuse_existing_tests(workflow: Path, tests: TestFile | None) -> None:
    if tests is None:
        if near := near_test_files(workflow):
            hint = f"rename it to {expected_test_file(workflow).name}; `gxsmith fix` does that"
            raise GxsmithError("this looks like the workflow's tests, under another name", Location(str(near[0])), hint)
    elif tests.document.data:
        case = tests.cases[0] if len(tests.cases) == 1 and not tests.faults else None
        if case is None or case.job_file or any(has_checks(output, tests) for output in case.outputs):
            hint = "`gxsmith test --record` adds checks to them"
            raise GxsmithError(
                "the workflow has tests, which --init never changes", Location(tests.document.name), hint
            )


def _new_text(workflow: Workflow, empty: TestFile | None, job: dict[str, Any]) -> str:
    """A file that has no test keeps its comments."""
    lines = empty.document.body.splitlines() if empty else []
    comments = "".join(f"{line}\n" for line in lines if line.lstrip().startswith("#"))
    name = workflow.name or Path(workflow.document.name).name
    return comments + dump_yaml([{"doc": f"Test of {name}", "job": job, "outputs": {}}])


def _completed(tests: TestFile, job: dict[str, Any]) -> str:
    case, editor = tests.cases[0], TestEditor(tests)
    for given in case.inputs:
        if job.pop(given.name, given.value) != given.value:
            message = f"the test already sets {quoted(given.name)}, and --init never changes a value"
            raise GxsmithError(message, given.place.location, "edit the file, or remove it to start again")
    for label, value in job.items():
        editor.set_input(case, label, value)
    return editor.text()


def _check_job(workflow: Workflow, tests: TestFile) -> None:
    findings = [finding for finding in check_workflow(workflow, tests) if finding.check in _JOB_CHECKS]
    if findings:
        raise Mistakes([_as_mistake(finding) for finding in findings])


def _as_mistake(finding: Finding) -> GxsmithError:
    """Without its line, since the test file is not written."""
    remedy = remedy_for(finding.step) if finding.step else None
    return GxsmithError(finding.message, hint=finding.hint or remedy)


def _write(path: Path, text: str, old: TestFile | None, files: DataFiles) -> None:
    workspace = Workspace()
    if old is None and workspace.exists(path):
        raise GxsmithError("the file appeared while gxsmith worked", Location(str(path)), "run again")
    workspace.put(path, text, was=old.document.text if old else None)
    with files.copied():
        workspace.write()


def _notes(workflow: Workflow, labels: list[str]) -> Iterator[str]:
    for step in workflow.inputs:
        if step.label in labels or step.is_required:
            continue
        if "default" in step.definition:
            yield f"{step.title} keeps its default, {quoted(step.definition['default'])}"
        else:
            yield f"{step.title} is optional, and is left out"
    if unlabelled := sum(not output.label for output in workflow.outputs):
        yield f"no test can check an output without a label, and there are {counted(unlabelled, 'such output')}"
    elif not workflow.outputs:
        yield "the workflow has no output for a test to check; `gxsmith edit WORKFLOW expose-output` adds one"
