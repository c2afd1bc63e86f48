"""Whether the tests check anything, and how many of the outputs."""

from gxsmith.phrases import counted, listed
from gxsmith.review.rules.base import Results, check, passed
from gxsmith.review.subject import ReviewSubject
from gxsmith.submission.tests.model import Case, TestFile
from gxsmith.submission.tests.vacuous import has_checks
from gxsmith.validation.finding import Finding

__all__: list[str] = []

_LEAST_SHARE_CHECKED = 0.5


@check("test-checks-nothing")
def test_checks_nothing(submission: ReviewSubject) -> Results:
    """Every test checks at least one output.

    A test without expectations passes whatever the workflow computes. So does an outline, a key that Planemo
    never reads, such as `ftype`, and an assertion that any file meets, such as `has_size: {min: 0}`. A test that
    expects a failure needs no output.

    Fails:
        tests > 0 > outputs: {Top species: {class: ""}}
    """
    tests = submission.test_file
    if tests is None or tests.faults:
        return
    for case in tests.cases:
        if not case.expect_failure and not _checked_outputs(case, tests) and not _has_misplaced_checks(case):
            message = f"{case.title} checks no output, so it passes whatever the workflow computes"
            yield Finding(message, case.place, hint="add assertions; `gxsmith test --record` writes them from a run")


@check("test-coverage")
def test_coverage(submission: ReviewSubject) -> Results:
    """The tests check at least half of the labelled outputs.

    Item 29 gives the count in any case.

    Fails:
        tests > 0 > outputs: {Top species: {asserts: {has_n_lines: {n: 3}}}}
    """
    workflow, tests = submission.workflow, submission.test_file
    if workflow is None or tests is None or tests.faults or not tests.cases:
        return
    labels = list(dict.fromkeys(output.label for output in workflow.outputs if output.label))
    checked = {name for case in tests.cases for name in _checked_outputs(case, tests)}
    if not checked or not labels or checked - set(labels):  # other checks report these
        return
    unchecked = [label for label in labels if label not in checked]
    text = f"the tests check {len(checked)} of {counted(len(labels), 'output')}"
    if unchecked:
        text += f", and leave out {listed(unchecked)}"
    yield passed(text, tests.cases[0].place)
    if len(checked) < len(labels) * _LEAST_SHARE_CHECKED:
        yield Finding(text, tests.cases[0].place, facts={"checked": len(checked), "outputs": len(labels)})


def _checked_outputs(case: Case, tests: TestFile) -> list[str]:
    return [output.name for output in case.outputs if has_checks(output, tests)]


def _has_misplaced_checks(case: Case) -> bool:
    """Whether a key that means nothing holds a mapping or list, which validation reports with its cause."""
    strays = [value for output in case.outputs for value in output.strays.values()]
    return any(isinstance(value, dict | list) and value for value in strays)
