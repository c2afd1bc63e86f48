"""What IWC's CI demands of a workflow and its tests, beyond what Galaxy and Planemo need to run them."""

from collections.abc import Iterator

from msgspec.structs import replace

from gxsmith.errors import quoted
from gxsmith.review.heuristics.lint_schema import schema_faults
from gxsmith.review.policy import POLICY
from gxsmith.review.rules.base import Results, check
from gxsmith.review.subject import ReviewSubject
from gxsmith.submission.tests.model import Case
from gxsmith.validation.finding import Finding
from gxsmith.validation.limits import may_need_26_1
from gxsmith.validation.report_syntax import lint_faults
from gxsmith.workflow import Workflow

__all__: list[str] = []

_NEWEST = "26.1"
"""The release whose rules validation applies."""


@check("ci-workflow")
def ci_workflow(submission: ReviewSubject) -> Results:
    """The workflow passes the parts of Planemo's lint that are stricter than Galaxy, at every depth.

    Tags are a list, a Tool Shed repository has all four fields, and each `galaxy` block of a report is exactly one
    line, with only the arguments that the lint knows. The lint also stops at an input of type `color` or
    `directory_uri`, and at an action that lacks its argument.

    Fails:
        ga > tags: birds,survey
    """
    if submission.written is None or not submission.profile.lint:
        return
    errors = [found for found in submission.diagnostics if found.severity == "error"]
    reported = {found.at for found in errors if found.check in POLICY.errors_that_fail_ci}
    for workflow in submission.written.walk():
        for finding in (*schema_faults(workflow), *_report_faults(workflow)):
            if finding.at not in reported:
                yield finding


def _report_faults(workflow: Workflow) -> Iterator[Finding]:
    report = f"the report of {workflow.parent.full_title}" if workflow.parent else "the report"
    for fault in lint_faults(str(workflow.metadata.get("report", ""))):
        yield Finding(f"{report} {fault}", workflow.at("report"), workflow.parent)


@check("ci-tests")
def ci_tests(submission: ReviewSubject) -> Results:
    """The tests are in a form that Planemo's lint and the script behind IWC's website can read.

    The lint stops at an empty `element_tests`, and at an expected value that is a list or a date. The script stops at a
    job that is in a file of its own, and at a file with neither an address nor a `filetype`.

    Fails:
        tests > 0 > job > Sighting table: {class: File, contents: "species\\tcount"}
    """
    if submission.profile.lint:
        for case in submission.written_cases:
            yield from _expectation_faults(case)
            yield from _job_faults(case)


def _expectation_faults(case: Case) -> Iterator[Finding]:
    for output in case.outputs:
        if not isinstance(output.value, dict | str | int | float | None):
            yield Finding(f"the lint stops at the value of {output.title}, which is no text or number", output.place)
        elif isinstance(output.value, dict) and isinstance(output.value.get("element_tests", {}), int | float | None):
            message = f'the lint stops at "element_tests" of {output.title}, which is no mapping'
            yield Finding(message, output.place / "element_tests", hint="with nothing to check, write {}")
        for element in output.elements:
            if isinstance(element.value, list):
                yield Finding(f"the lint stops at {element.title}, whose checks are no mapping", element.place)


def _job_faults(case: Case) -> Iterator[Finding]:
    if case.job_file:
        message = f"the job of {case.title} is in a file of its own, at which the script behind IWC's website stops"
        yield Finding(message, case.place / "job", hint='write its inputs under "job"')
    for given in case.job_values():
        if given.kind == "file" and {"filetype", "location", "path"}.isdisjoint(given.value):
            message = f'the script behind IWC\'s website needs a "filetype" on the file for {quoted(given.name)}'
            yield Finding(message, given.place)


@check("galaxy-release")
def galaxy_release(submission: ReviewSubject) -> Results:
    """The workflow has nothing that is newer than the Galaxy release that its repository tests on.

    IWC tests on 26.0. That release cannot import a `pick_value` step, though it runs the tool of the same name. Nor
    does it take a subworkflow given by its address, a user-defined tool, or a comment with no colour.

    Fails:
        ga > steps > 2 > type: pick_value
    """
    workflow, tested = submission.written, submission.profile.galaxy
    if workflow is None or tested is None or _numbers(tested) >= _numbers(_NEWEST) or not may_need_26_1(workflow):
        return
    from gxsmith.validation.older_galaxy import newer_features

    reason = f"which Galaxy takes only since {_NEWEST}, and {submission.profile.title} tests on {tested}"
    for found in newer_features(workflow):
        yield replace(found, message=f"{found.message}, {reason}", facts={"needs": _NEWEST, "tested_on": tested})


def _numbers(release: str) -> list[int]:
    return [int(number) for number in release.split(".")]
