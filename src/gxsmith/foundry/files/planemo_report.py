"""Planemo's JSON report, turned into a test result that names the output or step and the cause of each failure."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from msgspec import Struct

from gxsmith.document import Route
from gxsmith.errors import quoted
from gxsmith.foundry.files.test_result import CaseResult, Counts, Problem, TestResult, summed_up
from gxsmith.patterns import lazy_regex

__all__ = [
    "FAILED_JOB_STATES",
    "Lookups",
    "PlanemoReport",
    "Product",
    "galaxy_complaint",
    "invocation_problems",
    "is_planemo_report",
    "shortened",
]

_LONGEST_CAUSE = 400
_ABSENT = lazy_regex(r"Expected output \[(.*)\] not found in results", re.DOTALL)
_DOWNLOAD = lazy_regex(r"Output with path .*?__([0-9a-f]{8}-[0-9a-f-]{27})\.\S+\s*", re.DOTALL)
_COMPARED_PATHS = lazy_regex(r"^\( .* v\. .* \)$", re.MULTILINE)
_NAMED = lazy_regex(r"Output \[(.*?)\] value|[Oo]utput collection '(.*?)'|for output \[(.*)\]")
FAILED_JOB_STATES = ("error", "failed", "deleted", "stopped")
_SERVERS_OWN_NOTES = ("Job failed", "Unable to finish job")
"""What Galaxy notes on a job when an error of its own has ended it."""


class Product(Struct, frozen=True):
    """What a top-level step of an invocation has on a port."""

    label: str | None
    index: int | None
    port: str
    kind: Literal["dataset", "collection", "job output"]
    id: str
    """The uuid of a dataset or of a job's output, which may be an element; the id of a collection."""


class Lookups:
    """What a report leaves out. One who has the workflow and the server at hand can know better."""

    def names(self, test: int, uuid: str) -> Sequence[str]:
        """The label of the output that a dataset of this test is, followed by any element identifiers."""
        return ()

    def note(self, dataset: str) -> str | None:
        """Galaxy's note on the dataset with this id. It is the only trace of a job that never started."""
        return None


def is_planemo_report(data: Any) -> bool:
    """Whether a document's values are Planemo's report, and not a ``workflow-test-result.json``."""
    return isinstance(data, dict) and "status" not in data and isinstance(data.get("tests"), list)


class PlanemoReport:
    """The tests of one workflow. A report may cover several; ``name`` is the file name of the one that is meant."""

    def __init__(self, data: dict[str, Any], name: str | None = None, lookups: Lookups | None = None) -> None:
        every = {index: _mapping(test) for index, test in enumerate(data["tests"])}
        self.workflows = list(dict.fromkeys(_identity(test)[0] for test in every.values()))
        """The file name of each workflow that has a test in the report."""
        self._tests = {index: test for index, test in every.items() if name in (None, _identity(test)[0])}
        self._lookups = lookups or Lookups()
        self.routes: dict[str, Route] = {}
        """Where the report says what ``result`` gives as its status and failure."""

    def result(self) -> TestResult:
        """``pass`` only if there are tests and each one is a success."""
        cases = {index: _case(test, index) for index, test in self._tests.items()}
        if not cases:
            self.routes = {"status": ("tests",)}
            if self.workflows:
                return TestResult(status="not-run", not_run_reason="Planemo's report has no test of this workflow")
            return TestResult(status="test-definition-missing")
        statuses = [case.status for case in cases.values()]
        shown = next((index for index in cases if cases[index].status != "success"), next(iter(cases)))
        self.routes = {"status": ("tests", shown, "data", "status"), "planemo_result": ("summary",)}
        problems = []
        for index, case in cases.items():
            if case.status in ("failure", "error"):
                for route, problem in self._problems(_mapping(self._tests[index].get("data")), case.test):
                    problems.append(problem)
                    for field in ("failure_modality", "failure_detail"):
                        self.routes.setdefault(field, ("tests", index, "data", *route))
        unfinished = len(statuses) - statuses.count("success")
        result = TestResult(
            status="not-run" if unfinished else "pass",
            not_run_reason=f"Planemo did not run {unfinished} of the tests" if unfinished and not problems else None,
            planemo_result=Counts(len(statuses), *map(statuses.count, ("success", "failure", "error"))),
            invocation_id=cases[shown].invocation_id,
            history_id=cases[shown].history_id,
            workflow_id=cases[shown].workflow_id,
            cases=list(cases.values()),
        )
        return summed_up(result, problems)

    def products(self, test: int) -> Iterator[Product]:
        """What the test with this number made."""
        for index, raw in self._tests.items():
            if _case(raw, index).test == test:
                invocation = _mapping(_mapping(raw.get("data")).get("invocation_details"))
                for step in _mapping(invocation.get("steps")).values():
                    yield from _products(_mapping(step))

    def _problems(self, data: dict[str, Any], test: int) -> list[tuple[Route, Problem]]:
        invocation = _mapping(data.get("invocation_details"))
        found = list(_invocation_problems(invocation, ("invocation_details",), "", test, self._lookups))
        for index, text in enumerate(_sequence(data.get("output_problems"))):
            found.append((("output_problems", index), self._output_problem(str(text), test)))
        if text := data.get("execution_problem"):
            found = found or [(("execution_problem",), _execution_problem(str(text), test))]
        return found or [(("status",), Problem("execution-error", "Planemo gives no cause for the failure", test))]

    def _output_problem(self, text: str, test: int) -> Problem:
        if absent := _ABSENT.search(text):
            return Problem("unaddressable-output", f"the run has no output {quoted(absent[1])}", test, absent[1])
        names: Sequence[str] = ()
        what = "an output"
        if download := _DOWNLOAD.search(text):
            text = text[download.end() :].removeprefix("different than expected").lstrip(",: \n")
            text = _COMPARED_PATHS.sub("", text, 1)
            names = self._lookups.names(test, download[1])
            if made := next((product for product in self.products(test) if product.id == download[1]), None):
                what = f"port {quoted(made.port)} of step {quoted(made.label or made.index)}"
        elif named := _NAMED.search(text):
            names = [named[named.lastindex or 0]]
        if names:
            what = f"output {quoted(names[0])}"
        if elements := names[1:]:
            what = f"element {quoted('/'.join(elements))} of {what}"
        message = f"{what} is not as expected: {shortened(text)}"
        return Problem("assertion-failure", message, test, names[0] if names else None)


def shortened(text: str, *, keep_end: bool = False) -> str:
    """Someone else's words on one printable line of a bearable length."""
    line = "".join(
        each if each.isprintable() else repr(each)[1:-1] for each in re.sub(r"(?<!\s)[^\S\n]*+\n\s*", " ", text.strip())
    )
    if len(line) <= _LONGEST_CAUSE:
        return line
    return "..." + line[-_LONGEST_CAUSE:] if keep_end else line[:_LONGEST_CAUSE] + "..."


def galaxy_complaint(text: str) -> str:
    """Galaxy's own words out of an HTTP error as Planemo prints it, or else the whole text."""
    try:
        body = _mapping(json.JSONDecoder().raw_decode(text, text.index("{"))[0])
        data = body.get("err_data")
        return shortened(str(body["err_msg"]) + (f": {quoted(data)}" if data else ""))
    except (ValueError, KeyError, RecursionError):
        return shortened(text)


def _execution_problem(text: str, test: int) -> Problem:
    cause = galaxy_complaint(text)
    if "tools are not installed" in text:
        return Problem("tool-missing", cause, test)
    if text.startswith("Upload job"):
        return Problem("input-staging-failure", f"an input could not be uploaded: {cause}", test)
    if "err_msg" in text:
        return Problem("invocation-failure", f"Galaxy refused to run the test: {cause}", test)
    return Problem("execution-error", cause, test)


def invocation_problems(invocation: dict[str, Any], test: int, lookups: Lookups) -> list[Problem]:
    """The failed jobs and Galaxy's own messages in an invocation, given as a report's ``invocation_details``."""
    return [problem for _, problem in _invocation_problems(invocation, (), "", test, lookups)]


def _invocation_problems(
    invocation: dict[str, Any], route: Route, within: str, test: int, lookups: Lookups
) -> Iterator[tuple[Route, Problem]]:
    steps = {key: _mapping(step) for key, step in _mapping(invocation.get("steps")).items()}
    for key, step in steps.items():
        title = _step_title(step) + within
        jobs = [_mapping(job) for job in _sequence(step.get("jobs"))]
        if failed := [index for index, job in enumerate(jobs) if job.get("state") in FAILED_JOB_STATES]:
            share = f" in {len(failed)} of its {len(jobs)} jobs" if len(jobs) > 1 else ""
            text = f"{title} failed{share}: {_job_cause(jobs[failed[0]], lookups)}"
            problem = Problem("job-failure", text, test, step=step.get("workflow_step_label"))
            yield (*route, "steps", key, "jobs", failed[0], "state"), problem
        if inner := _mapping(step.get("subworkflow")):
            yield from _invocation_problems(inner, (*route, "steps", key, "subworkflow"), f" in {title}", test, lookups)
    for index, message in enumerate(map(_mapping, _sequence(_mapping(invocation.get("details")).get("messages")))):
        if message.get("reason") != "workflow_output_not_found":  # only a warning
            step = next(
                (one for one in steps.values() if one.get("order_index") == message.get("workflow_step_id")), {}
            )
            words = [str(message.get("reason")).replace("_", " "), message.get("details")]
            text = f"Galaxy stopped{f' at {_step_title(step)}' if step else ''}{within}: "
            text += shortened(": ".join(str(word) for word in words if word))
            problem = Problem("invocation-failure", text, test, step=step.get("workflow_step_label"))
            yield (*route, "details", "messages", index), problem


def _job_cause(job: dict[str, Any], lookups: Lookups) -> str:
    messages = [_mapping(message).get("desc") for message in _sequence(job.get("job_messages"))]
    said = next(filter(None, [job.get("stderr"), job.get("job_stderr"), job.get("stdout"), *messages]), None)
    if not said and (datasets := list(_mapping(job.get("outputs")).values())):
        said = lookups.note(str(_mapping(datasets[0]).get("id")))
    if job.get("exit_code"):
        ending = f"exit code {job['exit_code']}"
    else:
        ending = f"state {quoted(job.get('state'))}"
        if job.get("state") == "error" and str(said or "").strip() in ("", *_SERVERS_OWN_NOTES):
            said = "the tool left no error output, so the server is the likely cause; try again"
    return f"{job.get('tool_id')} ended with {ending}" + (f": {shortened(str(said), keep_end=True)}" if said else "")


def _products(step: dict[str, Any]) -> Iterator[Product]:
    label, index = step.get("workflow_step_label"), step.get("order_index")
    for port, dataset in _mapping(step.get("outputs")).items():
        yield Product(label, index, port, "dataset", str(_mapping(dataset).get("uuid")))
    for port, collection in _mapping(step.get("output_collections")).items():
        yield Product(label, index, port, "collection", str(_mapping(collection).get("id")))
    for job in _sequence(step.get("jobs")):
        for name, dataset in _mapping(_mapping(job).get("outputs")).items():
            port = str(name).removeprefix("__new_primary_file_").partition("|")[0]
            yield Product(label, index, port, "job output", str(_mapping(dataset).get("uuid")))


def _step_title(step: dict[str, Any]) -> str:
    return f"step {quoted(step.get('workflow_step_label') or step.get('order_index'))}"


def _case(test: dict[str, Any], index: int) -> CaseResult:
    data = _mapping(test.get("data"))
    details = _mapping(_mapping(data.get("invocation_details")).get("details"))
    number = _identity(test)[1]
    texts = [test.get("doc"), *map(details.get, ("invocation_id", "history_id", "workflow_id"))]
    doc, invocation, history, workflow = (text if isinstance(text, str) else None for text in texts)
    test_number = (index if number is None else number) + 1
    return CaseResult(test_number, str(data.get("status")), doc, invocation, history, workflow)


def _identity(test: dict[str, Any]) -> tuple[str, int | None]:
    """A test's id is its workflow's file name and its index."""
    name, _, number = str(test.get("id")).rpartition("_")
    return (name, int(number)) if number.isdecimal() and len(number) < 9 else (str(test.get("id")), None)


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _sequence(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
