"""The plan's lists of unresolved questions, omissions and warnings."""

from collections.abc import Iterator
from itertools import takewhile

from gxsmith.document import Document, Place
from gxsmith.document.base import RepeatedKey
from gxsmith.edit.context import Outcome
from gxsmith.errors import quoted
from gxsmith.foundry.files.test_plan import Omission, PlanWarning, Unresolved
from gxsmith.submission.tests.parser import Case, Expectation, TestFile
from gxsmith.submission.tests.statements import COMPARISON_KEYS, checks_of
from gxsmith.testplan import messages
from gxsmith.testplan.changes import CaseChange, name_edits
from gxsmith.testplan.impact import Impact
from gxsmith.testplan.plan.inputs import describe_value
from gxsmith.testplan.plan.outputs import without_slot
from gxsmith.workflow import Output, Step

__all__ = ["omissions", "unresolved", "warnings"]

_RUN = "Run gxsmith test. If the output is meant to change, say so under `changes` or `expect` on the edit."
_SAY = "If a test should check this, give it under `expect` or `changes` on the edit."
_AGREE = "Say in both edits what holds after the whole change-set."
_MEASURE = "Pin a value under `expect` on the edit, or measure one with gxsmith test --record."


def unresolved(impact: Impact) -> Iterator[Unresolved]:
    """What a person has to settle."""
    for outcome in impact.edited.blocked:
        text = f"{name_edits([outcome])} could not be made, so nothing is planned for it: {outcome.reason}"
        if outcome.edit and outcome.edit.acceptance:
            text += f". Its acceptance note is still to be met: {' '.join(outcome.edit.acceptance.split())}"
        yield Unresolved("other", text, True, outcome.missing)
    for outcome in impact.edited.outcomes:
        yield from _unfinished(outcome)
    yield from (Unresolved("assertion", text, False, _SAY) for text in messages.unused_note_words(impact))
    yield from (Unresolved("assertion", text, False, _AGREE) for text in messages.conflicts(impact))
    yield from (Unresolved("output-label", text, True, hint) for text, hint in messages.unknown_outputs(impact))
    if not impact.carried:
        yield Unresolved("other", "the workflow has no tests, so there is no baseline", False, "Write a first test.")
    for step in impact.workflow.inputs:
        yield from _open_input(impact, step)
    for change in impact.cases:
        yield from _stale_keys(impact, change)
        yield from _open_checks(change)


def _unfinished(outcome: Outcome) -> Iterator[Unresolved]:
    """An edit that is made only as a draft, or that changes nothing although it speaks of results."""
    edit = outcome.edit
    if outcome.status == "drafty":
        text = f"{name_edits([outcome])} is drafty, so what is planned for it rests on a tool that is not resolved"
        hint = "Run gxsmith draft resolve, and compare the plan's labels with the draft."
        yield Unresolved("other", f"{text}: {outcome.summary}", False, hint)
    elif outcome.status == "unchanged" and edit and (edit.acceptance or edit.changes or edit.expect):
        text = f"{name_edits([outcome])} changes nothing, so what it says of the results is not planned"
        yield Unresolved("other", f"{text}: {outcome.summary}", False, "See whether the change was made before.")


def _open_input(impact: Impact, step: Step) -> Iterator[Unresolved]:
    hint = "Give `test_data` on the edit, or add the data to each job."
    if lacking := [change for change in impact.cases if step in change.lacking]:
        yield Unresolved("fixture" if step.label else "input-label", messages.missing_data(step, lacking), True, hint)
    elif step.label in impact.interface.inputs.new and any(step.label not in change.job for change in impact.cases):
        yield Unresolved(
            "fixture", f"no test data is known for the new {step.title}, which may stay unset", False, hint
        )


def _stale_keys(impact: Impact, change: CaseChange) -> Iterator[Unresolved]:
    hint = "Correct the key; gxsmith validate names the nearest label."
    for label in (label for label in change.job if label not in impact.interface.inputs.parts):
        yield Unresolved("input-label", f"{change.title} sets {quoted(label)}, which is no input's label", False, hint)
    for label in (label for label in change.outputs if label not in impact.interface.outputs.parts):
        yield Unresolved(
            "output-label", f"{change.title} checks {quoted(label)}, which is no output's label", True, hint
        )


def _open_checks(change: CaseChange) -> Iterator[Unresolved]:
    for label, outcomes in change.reached.items():
        if kept := change.at_risk(label):
            families = ", ".join(dict.fromkeys(check.statement.family for check in kept))
            text = f"{quoted(label)} is downstream of {name_edits(outcomes)}; its assertions in {change.title}"
            yield Unresolved("assertion", f"{text} ({families}) are kept, and are at risk", False, _RUN)
    weak = [new.label for new in change.revised.values() if not new.statement]
    for addition in change.additions:
        if addition.obstacle:
            yield Unresolved("assertion", messages.unwritten(change, addition), bool(addition.statement), _MEASURE)
        elif not addition.statement and addition.label not in change.outputs:
            weak.append(addition.label)
    for label in dict.fromkeys(weak):
        text = f"no value is known for {quoted(label)} in {change.title}, so its presence check is weak"
        yield Unresolved("assertion", text, False, _MEASURE)
    if change.switched:
        text = f"{change.title} runs steps that every existing test skips, and they may need data of their own"
        yield Unresolved("fixture", text, False, "Look over its job, and add it to the test file.")


def omissions(impact: Impact) -> Iterator[Omission]:
    """Every existing check or input that is updated, loosened or retired, and each edit that no check can see."""
    for change in impact.carried:
        for check, new in change.revised.items():
            where = f"{check.statement}{_on(check.expectation)} in {change.title}"
            edit = name_edits([new.outcome])
            note = f". Its acceptance note says: {new.words}" if new.words else ""
            if new.statement:
                yield Omission(new.label, f"{where} is updated to {new.statement}, which {edit} pins{note}", "other")
            else:
                reason = f"{where} is loosened, since {edit} says that the output changes and gives no value{note}"
                yield Omission(new.label, reason, "weak-output")
        for addition in (item for item in change.additions if item.cause == "changes" and change.at_risk(item.label)):
            edits = addition.claiming
            says, gives = ("says", "gives") if len(edits) == 1 else ("say", "give")
            reason = f"{name_edits(edits)} {says} that the output changes and {gives} no value, so none is added"
            yield Omission(addition.label, f"{reason} in {change.title}; its assertions may still hold", "weak-output")
        assert change.case is not None
        yield from _retired(impact, change, change.case)
    for outcome in impact.unobservable:
        yield Omission(
            name_edits([outcome]), f"{outcome.summary}, which reaches no labelled output", "no-stable-checkpoint"
        )
    for outcome in impact.outcomes:
        for part in outcome.added:
            if isinstance(part, Output) and not part.label and part in impact.workflow.outputs:
                yield Omission(part.source.title, "a test cannot name an output that has no label", "other")


def _retired(impact: Impact, change: CaseChange, case: Case) -> Iterator[Omission]:
    for found in case.outputs:
        if impact.interface.outputs.key(found.name) is None:
            checks = "; ".join(f"{check.statement}{_on(check.expectation)}" for check in checks_of(found))
            reason = f"the output {_why_gone(impact, found.name, Output)}, so its checks in {case.title} are retired"
            yield Omission(found.name, f"{reason}: {checks or 'that it exists'}", "out-of-scope")
    for given in case.inputs:
        if impact.interface.inputs.key(given.name) is None:
            reason = f"the input {_why_gone(impact, given.name, Step)}, so it leaves the job of {case.title}"
            facts = [f"{reason}: {describe_value(given)}", *messages.fixed_values(impact, change, given.name)]
            yield Omission(given.name, "; ".join(facts), "out-of-scope")


def _why_gone(impact: Impact, label: str, kind: type[Step] | type[Output]) -> str:
    for outcome in impact.outcomes:
        for part in (part for part in outcome.removed if isinstance(part, kind)):
            if (impact.edited.revision.original(part) or part).label == label:  # type: ignore[type-var]
                return f"is removed by {name_edits([outcome])}"
    return "loses its label"


def _on(found: Expectation) -> str:
    return f" on the {found.title}" if found.path else ""


def warnings(impact: Impact) -> Iterator[PlanWarning]:
    """What the schema has no slot for, what never runs, and the claims that need a second look."""
    yield from (PlanWarning("entry-skipped", text, None) for text in impact.edited.changeset.notes)
    yield from (PlanWarning("change-out-of-reach", text, None) for text in messages.unreached(impact))
    yield from (PlanWarning("pin-in-several-tests", text, None) for text in messages.pins_in_several(impact))
    if impact.tests:
        yield from _unreadable_entries(impact.tests)
    for index, change in enumerate(impact.cases):
        path = f"test_cases[{index}]"
        yield from (PlanWarning(code, f"{change.title}: {text}", path) for code, text in _without_field(change))
    if impact.tests:
        for case in impact.tests.cases:
            for text, place in _never_run(case):
                yield PlanWarning("check-never-runs", f"{case.title}: {text}", str(place.location))


def _without_field(change: CaseChange) -> Iterator[tuple[str, str]]:
    """A code and a message for each part of a test that the plan's schema has no field for."""
    case = change.case
    if case and not change.has_job:
        rule = "only files in the run's folder or its repository are"
        text = f"its job in {case.job_file or 'the tests file'} was not read ({rule}); every edit may reach it"
        yield "job-not-at-hand", text
    if case and case.expect_failure:
        yield "no-slot", "it expects the run to fail"
    for label, value in change.job.items():
        if not isinstance(value, dict):
            yield "no-slot", f"the value of {quoted(label)} is {quoted(value)}"
        elif keys := [key for key in value if key not in ("class", "path", "location", "filetype", "hashes")]:
            yield "no-slot", f"{', '.join(map(str, keys))} of {quoted(label)}: see its fixture's provenance"
    stated = [(label, c.statement) for label in change.checks for c in change.at_risk(label)]
    stated += [(new.label, new.statement) for new in change.revised.values() if new.statement]
    stated += [(new.label, new.statement) for new in change.additions if new.statement]
    extra: dict[str, dict[str, None]] = {}
    for label, statement in stated:
        extra.setdefault(label, {}).update((f"{key} of {statement.family}", None) for key in without_slot(statement))
    for label in (label for label in extra if extra[label]):
        yield "no-slot", f"for {quoted(label)}, only the assertions' text has {', '.join(extra[label])}"


def _unreadable_entries(tests: TestFile) -> Iterator[PlanWarning]:
    for fault in tests.faults:
        text = f"{fault.message}; it holds {quoted(fault.place.value)}"
        yield PlanWarning("test-malformed", text, str(fault.place.location))
    for document in tests.documents:
        for key in document.repeated_keys():
            written = _text_of_hidden(document, key)
            text = f"{quoted(written)} is overridden by the same key on line {key.overridden_at.line}"
            yield PlanWarning("check-never-runs", text, str(key.at))


def _text_of_hidden(document: Document, key: RepeatedKey) -> str:
    """An overridden entry on one line: its first line, and those below that are indented further."""
    first, *rest = document.body.split(document.newline[-1])[(key.at.line or 1) - 1 : key.overridden_at.line]
    indent = len(first) - len(first.lstrip(" -"))
    inside = takewhile(lambda line: not line[: indent + 1].strip(), rest)
    return " ".join(" ".join([first, *inside]).split())


def _never_run(case: Case) -> Iterator[tuple[str, Place]]:
    """What an author wrote and Planemo passes over. Reviving it could fail the test, so it is not planned."""
    for key, value in case.strays.items():
        yield f"{quoted(key)} means nothing in a test: {quoted(value)}", case.place / key
    for found in case.expectations():
        unused = {} if found.fixture else {k: v for k, v in found.attributes.items() if k in COMPARISON_KEYS}
        for key, value in (found.strays | unused).items():
            yield f"{quoted(key)} checks nothing in {found.title}: {quoted(value)}", found.place / key
        for hidden in (assertion for assertion in found.assertions if assertion.is_hidden):
            yield f"{quoted(hidden.name)} shares a list item with another: {quoted(hidden.arguments)}", hidden.place
