"""Read any producer's ``workflow-test-result.json``, or Planemo's report, with the line of each field."""

from pathlib import Path
from typing import Any, get_args

import msgspec
from msgspec import Struct

from gxsmith.document import Document, Route, dotted
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.foundry.files.planemo_report import PlanemoReport, is_planemo_report
from gxsmith.foundry.files.test_result import Counts, Status, TestResult

__all__ = ["TestEvidence", "read_test_result"]

_IDS = ("invocation_id", "history_id", "workflow_id")
_OTHER_ROUTES: dict[str, Route] = {"workflow_path": ("workflow",), **{name: ("galaxy_ids", name) for name in _IDS}}
_SUMMARIES = (("planemo", "summary"), ("planemo_structured_result", "summary"), ("summary",), ("planemo_result",))


class TestEvidence(Struct, frozen=True):
    """A result and the file that states it."""

    __test__ = False  # pytest goes by the name

    result: TestResult
    document: Document
    routes: dict[str, Route] = {}
    """Where the file keeps a field of the result, if not under that field's name."""
    other_workflows: list[str] = []
    """What a report of Planemo's is about, when it has no test of the workflow that was asked for."""

    def locate(self, field: str) -> Location:
        """The line that states a field of the result, such as ``status`` or ``failure_detail``."""
        return self.document.locate(self.routes.get(field, (field,)))

    def key(self, field: str) -> str:
        """What the file calls a field, such as ``tests[0].data.status`` for ``status``."""
        return dotted(self.routes.get(field, (field,)))

    def mismatch(self, workflow: Path, tests: Path | None) -> str | None:
        """Why this is no evidence about these files, or None. A result without hashes is taken at its word."""
        if self.other_workflows:
            return f"it has no test of {quoted(workflow.name)}, only of {', '.join(map(quoted, self.other_workflows))}"
        changed = self.result.tested.changed(workflow, tests) if self.result.tested else []
        return f"it was made for other bytes than those of {quoted(changed[0].name)}" if changed else None


def read_test_result(document: Document, workflow_name: str | None = None) -> TestEvidence:
    """Read a result. Of a report of Planemo's, take the tests of the workflow file with this name, or else all.

    Only a missing or unknown status, or damaged hashes, is an error. Any other field of the wrong type is left out.
    """
    if is_planemo_report(document.data):
        report = PlanemoReport(document.data, workflow_name)
        result = report.result()
        return TestEvidence(result, document, report.routes, [] if result.cases else report.workflows)
    if (status := document.get(("status",))) not in get_args(Status):
        fault = 'this is no test result: it has no "status"' if status is None else f"unknown status {quoted(status)}"
        hint = f"give Planemo's JSON report, or a result whose status is one of {', '.join(get_args(Status))}"
        raise GxsmithError(fault, document.locate(("status",)), hint)
    routes = {name: route for name, route in _OTHER_ROUTES.items() if not document.get((name,)) and document.get(route)}
    values = {}
    for field in msgspec.structs.fields(TestResult):
        if (value := document.get(routes.get(field.name, (field.name,)))) is not None:
            try:
                values[field.name] = msgspec.convert(value, field.type)
            except msgspec.ValidationError as error:
                if field.name == "tested":
                    at = document.locate(("tested",))
                    raise GxsmithError(f"the hashes are damaged: {error}", at, "run the tests again") from None
    for route in _SUMMARIES:
        if "planemo_result" not in values and (counts := _counts(document.get(route))):
            values["planemo_result"], routes["planemo_result"] = counts, route
    return TestEvidence(TestResult(**values), document, routes)


def _counts(summary: Any) -> Counts | None:
    if not isinstance(summary, dict) or "num_tests" not in summary:
        return None
    numbers = [summary.get(f"num_{name}", 0) for name in ("tests", "failures", "errors", "skips")]
    if not all(isinstance(number, int) for number in numbers):
        return None
    tests, failed, errors, skipped = numbers
    return Counts(tests, tests - failed - errors - skipped, failed, errors)
