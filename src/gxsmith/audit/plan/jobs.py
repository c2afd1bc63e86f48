"""Whether a carried case keeps the job of its existing test: each input, with its own data or value."""

from collections.abc import Container
from pathlib import Path, PurePosixPath

from gxsmith.audit.claims import mentions, passage
from gxsmith.audit.plan.planning import Planning
from gxsmith.audit.records import AuditEvidence, Verdicts, broken, unknown
from gxsmith.document.paths import inside
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.foundry.files.test_plan import PlannedInput
from gxsmith.submission.tests.parser import Case, JobValue, load_tests

__all__ = ["carried_jobs"]


def carried_jobs(planning: Planning) -> Verdicts:
    """What a carried case has lost or altered of its test's job, where that job is at hand."""
    labels = {old.label: new.label for old, new in planning.inputs.items()}
    jobs = _jobs(planning)
    for carried in planning.carried:
        if carried.position is None:
            continue
        planned = {each.workflow_label: each for each in planning.plan.test_cases[carried.position].job_inputs}
        at = planning.at("test_cases", carried.position, "job_inputs")
        if carried.case not in jobs:
            yield from _required_inputs(planning, carried.case, planned, at)
        for given in jobs.get(carried.case, ()):
            label = labels.get(given.name)
            if label is None or mentions(planning.prose, given.name):
                continue
            if label in planned or given.name in planned:
                yield from _same_data(planning, given, planned.get(label) or planned[given.name], at)
            elif planning.remarks_on(label):
                yield unknown(
                    f"{quoted(label)} is gone from the job of {carried.case.title}", "read the plan's reason", at
                )
            else:
                yield broken(f"{carried.case.title} sets {quoted(label)}, and its case does not", at)


def _jobs(planning: Planning) -> dict[Case, list[JobValue]]:
    """The job of each test, where it is at hand. A summary has no jobs, but names the file that does."""
    jobs = {case: case.inputs for case in planning.cases if case.inputs or case.job}
    if len(jobs) == len(planning.cases):
        return jobs
    folder = planning.run.folder
    written = [case.job_file for case in planning.cases if case.job_file]
    named = [inside(folder, name) for name in (*written, *(PurePosixPath(name).name for name in written))]
    for path in dict.fromkeys([*named, *sorted(folder.glob("*-test*.y*ml"))]):
        cases = _cases_in(path) if path and path.is_file() and str(path) != planning.document.name else []
        if len(cases) == len(planning.cases) and (path in named or all(map(_is_same_test, cases, planning.cases))):
            return {case: twin.inputs for case, twin in zip(planning.cases, cases, strict=True) if twin.job} | jobs
    return jobs


def _cases_in(path: Path) -> list[Case]:
    try:
        return load_tests(path).cases
    except GxsmithError:
        return []


def _is_same_test(one: Case, other: Case) -> bool:
    """Whether a test in a file of another name is the one that the summary tells of."""
    checked, also_checked = ({output.name for output in case.outputs} for case in (one, other))
    return one.doc.strip() == other.doc.strip() and checked == also_checked


def _required_inputs(planning: Planning, case: Case, planned: Container[str | None], at: Location) -> Verdicts:
    """Without its job, all that is known of a test is that it gives each required input."""
    for old, new in planning.inputs.items():
        if old.is_required and old.label and old.label not in planned and new.label not in planned:
            message = f"the case for {case.title} does not set the required {new.title}"
            yield unknown(message, "add the test file", at)


def _same_data(planning: Planning, given: JobValue, planned: PlannedInput, at: Location) -> Verdicts:
    name, fixture = quoted(planned.workflow_label), planned.fixture
    said = f"{planned.description} {fixture.provenance} {fixture.location or ''}"
    if given.kind == "value":
        is_plain = isinstance(given.value, str | int | float) and str(given.value).strip()
        if is_plain and not any(each.lower() in said.lower() for each in (str(given.value), quoted(given.value))):
            yield unknown(
                f"the test sets {name} to {quoted(given.value)}, and the plan says {passage(said)}", "read it", at
            )
        return
    locations = [each.written for value in given.walk() for each in value.fixtures]
    digests = [digest.lower() for value in given.walk() for _, digest in value.hashes]
    types = {str(kind) for value in given.walk() if (kind := value.get("filetype") or value.get("ftype"))}
    is_changed = planning.remarks_on(str(planned.workflow_label)) or any(
        step.label == planned.workflow_label for step in planning.causes
    )
    is_changed = is_changed or bool(fixture.location and fixture.location in planning.asked)

    def verdict(message: str) -> AuditEvidence:
        return unknown(message, "read the edit of that input", at) if is_changed else broken(message, at)

    planned_at = fixture.location
    if locations and planned_at and not any(planned_at in each or each in planned_at for each in locations):
        yield verdict(f"the test reads {name} from {quoted(locations[0])}, and the plan from {quoted(planned_at)}")
    if locations and fixture.storage == "unresolved":
        yield verdict(f"the test has data for {name}, and the plan calls it unresolved")
    if fixture.checksum and digests and not any(each in fixture.checksum.lower() for each in digests):
        yield verdict(f"the checksum of {name} is not the one in the test")
    elif fixture.checksum and not digests and fixture.checksum.rpartition(":")[2] not in planning.asked:
        yield unknown(f"the test gives no checksum for {name}, and the plan does", "compute it", at)
    if planned.datatype and len(types) == 1 and planned.datatype not in types:
        yield unknown(f"the test gives {name} as {quoted(min(types))}, not {quoted(planned.datatype)}", "read both", at)
