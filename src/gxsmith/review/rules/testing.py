"""Items 15, 16 and 29: the workflow has tests, and their keys are its labels."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import ClassVar, Self

from gxsmith.document import Place
from gxsmith.errors import Location, quoted
from gxsmith.phrases import counted, listed
from gxsmith.review.heuristics.wording import without_layout
from gxsmith.review.rules.base import Note, Results, check, lacking, passed, skipped, unknown
from gxsmith.review.subject import ReviewSubject
from gxsmith.submission.discovery import expected_test_file, near_test_files
from gxsmith.submission.tests.parser import TestFile
from gxsmith.validation import CHECKS
from gxsmith.validation.finding import Finding
from gxsmith.validation.fix import FileChange, Fix, Phase, RepairLog
from gxsmith.validation.rules.file_names import misnamed_tests_fix
from gxsmith.validation.subject import Subject
from gxsmith.validation.test_keys import rename_test_keys
from gxsmith.workflow import Workflow

__all__: list[str] = []

_MOST_LABELS_OFFERED = 3


@check("tests-missing")
def tests_missing(submission: ReviewSubject) -> Results:
    """The workflow has at least one test.

    Fails:
        tests: <removed>
    """
    path = submission.tests_path or submission.expected_tests or expected_test_file(submission.descriptor)
    hint = "`gxsmith test --init` writes a first test, and `--record` its checks"
    if submission.test_run.status == "test-definition-missing":
        stated = submission.test_run.evidence[0].at
        yield Finding(f'the test status is "test-definition-missing" ({stated})', Location(str(path)), hint=hint)
    elif submission.tests_path is None and not submission.is_run:
        near = near_test_files(submission.descriptor)
        fix = misnamed_tests_fix(submission)
        hint = f"rename {quoted(near[0].name)}, which Planemo does not find" if len(near) == 1 else hint
        yield Finding(f"the workflow has no test file {quoted(path.name)}", Location(str(path)), hint=hint, fix=fix)
    elif submission.tests and not submission.tests.cases and not submission.tests.faults:
        yield Finding("the workflow has no test", Location(str(path)), hint=hint)


def _without_tests(submission: ReviewSubject) -> Note:
    if submission.workflow is None:
        return lacking(submission, "workflow", (15, 16, 29))
    if submission.tests is None and "tests" in submission.unreadable:
        return lacking(submission, "tests", (15, 16, 29))
    return unknown("there is no test whose keys could be compared with the labels", None, (15, 16, 29))


def _unknown_keys(kind: str, workflow: Workflow, tests: TestFile) -> Iterator[tuple[str, Place, str | None]]:
    """The key, place and hint of each ``input`` or ``output`` key that validation does not know."""
    labels: set[str | None]
    if kind == "input":
        keys = {given.place: given.name for case in tests.cases for given in case.inputs}
        labels = {step.label for step in workflow.inputs}
    else:
        keys = {output.place: output.name for case in tests.cases for output in case.outputs}
        labels = {output.label for output in workflow.outputs}
    if labels.issuperset(keys.values()):
        return
    for found in CHECKS[f"test-{kind}-unknown"].function(Subject(workflow, tests)):
        yield keys[found.at], found.at, found.hint


class RespellKey(FileChange, frozen=True):
    """Give an ``input`` or ``output`` key of the tests the spelling of its label."""

    phase: ClassVar[Phase] = Phase.TEST_KEYS

    tests: Path
    kind: str
    key: str
    label: str

    @classmethod
    def apply(cls, changes: Sequence[Self], log: RepairLog) -> None:
        """Rewrite each test file once."""
        for path in dict.fromkeys(change.tests for change in changes):
            rename_test_keys(log, path, {(one.kind, one.key): one.label for one in changes if one.tests == path})


def _unknown_key(
    submission: ReviewSubject, kind: str, message: str, at: Place, hint: str | None, key: str, labels: Iterable[str]
) -> Finding:
    """A key can be mended when just one label differs from it only in case and punctuation, and is no key yet."""
    alike = [label for label in labels if without_layout(label) == without_layout(key)]
    if len(alike) != 1 or alike[0] in at.document.get(at.route[:-1], ()):
        return Finding(message, at, hint=hint, facts={"key": key})
    fix = Fix("unsafe", (RespellKey(submission.tests_path, kind, key, alike[0]),)) if submission.tests_path else None
    return Finding(message, at, hint=hint, facts={"key": key, "label": alike[0]}, fix=fix)


@check("test-output-key")
def test_output_key(submission: ReviewSubject) -> Results:
    """Each key under a test's `outputs` is the label of an output, character for character.

    This is validation's `test-output-unknown`, filed under its items.

    Fails:
        tests > 0 > outputs > top_species: {asserts: {has_n_lines: {n: 3}}}
    """
    workflow, tests = submission.workflow, submission.tests
    if workflow is None or tests is None or not tests.cases:
        yield _without_tests(submission)
        return
    keys = {output.name: output.place for case in tests.cases for output in case.outputs}
    labels = [output.label for output in workflow.outputs if output.label]
    written = {out.name: out.place for case in (submission.test_file or tests).cases for out in case.outputs}
    spare = [label for label in labels if label not in keys] or labels
    offer = (
        f"the workflow has {listed(spare, _MOST_LABELS_OFFERED)}" if spare else "the workflow has no labelled output"
    )
    renamed = {one.old: one for one in submission.renamed if one.kind == "output"}
    for key, place, hint in _unknown_keys("output", workflow, tests):
        cause = renamed.get(key, offer)
        message = f"the test key {quoted(key)} is not an output label, so the test does not fit the interface: {cause}"
        at = written.get(key, place) if submission.summary else place
        yield _unknown_key(submission, "output", message, at, hint, key, labels)
    if keys:
        text = f"compared {counted(len(keys), 'output key')} with {counted(len(labels), 'label')}: {listed(list(keys))}"
        yield passed(text, next(iter(keys.values())), (15, 29))
    else:
        yield unknown("the tests check no output", tests.cases[0].place, (15, 29))


@check("test-input-key")
def test_input_key(submission: ReviewSubject) -> Results:
    """The tests follow the labels: each key of a job is the label of an input, and no key is a label's old name.

    This is validation's `test-input-unknown`, with what `--base` shows about renamed labels.

    Fails:
        tests > 0 > job > Number of Species: 2
    """
    workflow, tests, jobs = submission.workflow, submission.tests, submission.test_file
    if workflow is None or tests is None or not tests.cases:
        return
    renamed = {(one.kind, one.old): one for one in submission.renamed}
    if jobs:
        inputs = [step.label for step in workflow.inputs if step.label]
        for key, place, hint in _unknown_keys("input", workflow, jobs):
            cause = renamed.get(("input", key)) or "no input has that label"
            message = f"the test's job sets {quoted(key)}, but {cause}"
            yield _unknown_key(submission, "input", message, place, hint, key, inputs)
    labels = {output.label for output in workflow.outputs}
    stale = [output for case in tests.cases for output in case.outputs if output.name not in labels]
    for output in stale:
        if rename := renamed.get(("output", output.name)):
            yield Finding(f"{rename}, and the test still has the old label", output.place, facts={"key": output.name})
    yield _note_on_renames(submission, jobs or tests, has_stale_keys=bool(stale))


def _note_on_renames(submission: ReviewSubject, tests: TestFile, *, has_stale_keys: bool) -> Note:
    """What is known of labels that were renamed, and of whether the tests follow them."""
    at = tests.cases[0].place if tests.cases else None
    if submission.is_first_release:
        return skipped("this is a first release, so no label was renamed", at)
    if submission.base and submission.change and not submission.renamed:
        return skipped(f"no label was renamed since {submission.base.name}", at)
    if submission.test_file is None:
        return lacking(submission, "tests")
    if has_stale_keys and not submission.change:
        return unknown("an output key names no label; only the earlier version could tell if it was renamed", at)
    changes = "".join(f"; {one}" for one in dict.fromkeys(submission.renamed))
    return passed(f"every key in the tests is a present label{changes}", at)
