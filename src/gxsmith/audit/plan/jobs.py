"""Whether a carried case keeps the job of its existing test: each input, with its own data or value."""

from gxsmith.audit.claims import mentions, passage
from gxsmith.audit.plan.planning import Planning
from gxsmith.audit.records import AuditEvidence, Verdicts, broken, unknown
from gxsmith.document import load
from gxsmith.document.paths import inside
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.foundry.files.test_plan import PlannedInput
from gxsmith.submission.tests.parser import Case, JobValue, read_tests

__all__ = ["carried_jobs"]


def carried_jobs(planning: Planning) -> Verdicts:
    """What a carried case has lost or altered of its test's job, where that job is at hand."""
    labels = {old.label: new.label for old, new in planning.inputs.items()}
    for carried in planning.carried:
        if carried.position is None:
            continue
        planned = {each.workflow_label: each for each in planning.plan.test_cases[carried.position].job_inputs}
        at = planning.at("test_cases", carried.position, "job_inputs")
        for given in _job_of(planning, carried.case):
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


def _job_of(planning: Planning, case: Case) -> list[JobValue]:
    """A summary has no jobs, but names the file that does."""
    path = inside(planning.run.folder, case.job_file) if case.job_file and not case.inputs else None
    try:
        cases = read_tests(load(path)).cases if path and path.is_file() else []
    except GxsmithError:
        cases = []
    return cases[case.index].inputs if len(cases) == len(planning.cases) else case.inputs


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
