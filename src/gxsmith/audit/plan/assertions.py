"""What a plan keeps, what it adds, and what it says each rests on."""

from collections import Counter

from gxsmith.audit.claims import mentions, passage, pattern
from gxsmith.audit.plan.baseline import Carried, has_value
from gxsmith.audit.plan.numbers import gives
from gxsmith.audit.plan.planning import PlannedAssertion, Planning
from gxsmith.audit.records import Verdicts, broken, holds, unknown
from gxsmith.audit.values import alike
from gxsmith.errors import quoted
from gxsmith.foundry.files.test_plan import PlannedCase
from gxsmith.submission.tests.statements import Check
from gxsmith.workflow import Step

__all__ = ["baseline", "coverage", "provenance"]

_UNCHANGED = pattern(
    r"unchanged|unaffected|identical|the same|\bno (?:\w+ ){0,2}(?:change|effect)|not change|still|stay"
)
_OF_RESULTS = {"parameter", "tool", "when", "add-step"}


def baseline(planning: Planning) -> Verdicts:
    """Each test and check is there. One that an edit reaches may be replaced, with a reason under omissions."""
    for carried in planning.carried:
        case = carried.case
        if carried.position is None:
            is_retired = case.outputs and all(planning.labels.get(each.name, "") is None for each in case.outputs)
            if not (is_retired and planning.plan.omissions):
                yield broken(f"the existing {case.title} has no case in the plan", planning.at("test_cases"))
        elif planning.plan.test_cases[carried.position].derived_from == "intent":
            yield broken(f"the existing {case.title} is marked as intent", planning.at("test_cases", carried.position))
        else:
            yield from _lost(planning, carried, carried.position)
    kept = sum(len(carried.kept) for carried in planning.carried)
    yield holds(f"existing tests: {len(planning.cases)}; checks carried unchanged: {kept}", planning.at("test_cases"))


def _lost(planning: Planning, carried: Carried, position: int) -> Verdicts:
    """What an existing test has, and its case in the plan lacks."""
    at = planning.at("test_cases", position)
    for label in carried.absent:
        if planning.output(label) or not planning.remarks_on(label):
            if not mentions(planning.prose, label) and not any(
                kind.startswith("remove") for kind, _ in planning.unclear
            ):
                yield broken(f"{carried.case.title} checks {quoted(label)}, which its case does not list", at)
            else:
                yield unknown(f"{quoted(label)} is gone from {carried.case.title}", "read the edits", at)
    for label, check in carried.unbounded:
        yield unknown(f"the plan does not give the bounds of {check.statement} on {quoted(label)}", "read it", at)
    yield from _lost_checks(planning, carried, position)


def _lost_checks(planning: Planning, carried: Carried, position: int) -> Verdicts:
    """A check may go only if an edit reaches its output, another takes its place, and the plan gives the reason."""
    case, at = planning.plan.test_cases[position], planning.at("test_cases", position)
    successors = Counter(each.label for each in planning.new if each.case is case)
    losses = Counter(label for label, _ in carried.lost)
    for label, check in (each for each in carried.lost if each[0] not in carried.absent):
        what = f"{check.statement} of {quoted(label)} in {carried.case.title}"
        old = [name for name, new in planning.labels.items() if new == label]
        if label not in planning.may_change:
            yield broken(f"{what} is dropped or altered, and no edit reaches that output", at)
        elif not successors[label]:
            yield broken(f"{what} is deleted, and not updated or loosened", at)
        elif not any(planning.remarks_on(name, "omissions") for name in (label, *old)):
            yield broken(f"{what} is altered, and omissions gives no reason", at)
        elif _is_recounted(planning, case, label, check):
            continue
        elif losses[label] > successors[label] or (label not in planning.claimed):
            reasons = " ".join(
                text for text in planning.remarks("omissions") if label in text or any(n in text for n in old)
            )
            message = f"{what} is replaced for this reason: {passage(reasons)}"
            if label not in planning.claimed or check.statement.family not in reasons:
                yield unknown(message, "read whether an edit invalidates that check", at)


def _is_recounted(planning: Planning, case: PlannedCase, label: str, check: Check) -> bool:
    """Whether an acceptance note gives another number of lines than the check had, and the case has that number.

    With several tests, a note does not say which of them it means.
    """
    count = planning.written.line_count(label) if planning.written and len(planning.cases) == 1 else None
    statement = check.statement
    is_exact = statement.family == "has_n_lines" and statement.arguments.keys() == {"n"} and not check.expectation.path
    if count is None or not is_exact or alike(statement.value, count):
        return False
    new = [each.assertion for each in planning.new if each.case is case and each.label == label]
    return any(
        each.family == "has_n_lines" and alike(each.expected_value, count) and not each.tolerance for each in new
    )


def provenance(planning: Planning) -> Verdicts:
    """What is carried rests on test evidence, and what is new on intent unless the change-set pins its value."""
    plan, basis = planning.plan, planning.document.get(("source", "derived_from"))
    at = planning.at("source", "derived_from")
    has_intent = any(each.assertion.evidence == "intent" for each in planning.new)
    if planning.cases and basis not in ("mixed", "test-evidence"):
        yield broken(f"the plan's basis is {quoted(basis)}, and it carries existing tests", at)
    elif has_intent and basis == "test-evidence" and all(case.derived_from == basis for case in plan.test_cases):
        message = "the plan and all its cases claim test evidence, and some assertions rest on intent"
        yield unknown(message, 'mark the cases that gained one as "mixed"', at)
    continued = {carried.position for carried in planning.carried}
    for position, case in enumerate(plan.test_cases):
        own = [each for each in planning.new if each.case is case]
        if position in continued and case.derived_from == "intent":
            yield broken(
                f"{quoted(case.id)} continues an existing test, and claims intent", planning.at("test_cases", position)
            )
        elif (
            position not in continued
            and case.derived_from == "test-evidence"
            and not (own and all(_is_pinned(planning, each) for each in own))
        ):
            yield broken(f"{quoted(case.id)} is new, and claims test evidence", planning.at("test_cases", position))
    for each in planning.assertions:
        is_presence = each.assertion.expected_value is None and each.assertion.confidence == "low"
        if each.is_kept and each.assertion.evidence == "intent" and not is_presence:
            yield broken(f"{_title(each)} comes from an existing test, and claims intent", each.at)
    for each in planning.new:
        yield from _basis_of_new(planning, each)
    bases = ", ".join(f"{n} {name}" for name, n in Counter(case.derived_from for case in plan.test_cases).items())
    yield holds(f"the plan's basis is {quoted(basis)}; cases: {bases or 'none'}; each assertion names its own", at)


def _basis_of_new(planning: Planning, each: PlannedAssertion) -> Verdicts:
    assertion = each.assertion
    if assertion.evidence == "test-evidence" and not (_is_pinned(planning, each) or _is_loosened(planning, each)):
        message = f"{_title(each)} claims test evidence"
        if mentions(planning.prose, each.label):
            yield unknown(f"{message}, and an entry about that output is not understood", "read it", each.at)
        elif assertion.expected_value is not None and gives(planning.asked, assertion.expected_value):
            yield unknown(f"{message}; the change-set has its value, but not for that output", "read the edit", each.at)
        else:
            yield broken(f"{message}, and neither a test nor the change-set gives its value", each.at)
    if assertion.evidence == "fixture-derived":
        yield unknown(f"{_title(each)} claims a fixture: {passage(assertion.intent)}", "look at that fixture", each.at)
    pinned = [pin.value for label, pin in planning.pins if label == each.label and pin.value is not None]
    if assertion.evidence == "intent" and any(alike(value, assertion.expected_value) for value in pinned):
        yield broken(f"{_title(each)} is pinned by the change-set, and claims only intent", each.at)


def _is_loosened(planning: Planning, each: PlannedAssertion) -> bool:
    """Whether it can stand for a check of its output that the plan has not kept."""
    lost = (check for carried in planning.carried for label, check in carried.lost if label == each.label)
    assertion = each.assertion
    return any(assertion.expected_value is None or has_value(assertion, check.statement.value) for check in lost)


def _is_pinned(planning: Planning, each: PlannedAssertion) -> bool:
    value = each.assertion.expected_value
    for label, pin in planning.pins:
        if label == each.label and (has_value(each.assertion, pin.value) or (pin.value, value) == (None, None)):
            return True
    if planning.written:
        entries = (entry for entry in planning.written.entries if each.label in planning.written.outputs_in(entry))
        said = " ".join(entry.source for entry in entries)
    else:
        edits = planning.edits.values()
        said = " ".join(f"{edit.acceptance} {edit.intent} {getattr(edit, 'value', '')}" for edit in edits)
    return value is not None and gives(said, value)


def coverage(planning: Planning) -> Verdicts:
    """What an edit makes observable is checked, and nothing else gains a check."""
    at = planning.at("test_cases")
    checked = {each.label for each in planning.new}
    exposed = {label for label in planning.new_outputs if planning.output(label) in planning.expected.added}
    for label in sorted((exposed | planning.claimed) - checked):
        if planning.output(label) and not any(name == label for name, _ in planning.pins):
            message = f"the change-set adds or alters {quoted(label)}, which has no new or updated assertion"
            yield from _missed(planning, label, message)
    for label, pin in planning.pins:
        found = (each for each in planning.assertions if each.label == label)
        is_planned = any(pin.value is None or has_value(each.assertion, pin.value) for each in found)
        if planning.output(label) and not is_planned:
            message = f"the pinned {pin} of {quoted(label)} is not planned"
            if planning.written and label in checked:
                yield unknown(message, "read the acceptance note", at)
            else:
                yield from _missed(planning, label, message)
    given = {each.workflow_label for case in planning.plan.test_cases for each in case.job_inputs}
    for step in planning.new_inputs:
        if step.label and step.label not in given:
            yield from _missed(planning, step.label, f"no case has the new {step.title}")
    for _, text in planning.unclear:
        yield unknown(f"what this entry makes observable is not known: {passage(text)}", "read the entry", at)
    for step in planning.causes:
        yield from _covered(planning, step, checked)
    yield from _overreach(planning)
    yield holds(
        f"new assertions: {len(planning.new)}; each is on an output that an edit reaches, and no edit is missed", at
    )


def _missed(planning: Planning, label: str, message: str) -> Verdicts:
    """Something that the plan lacks. If the plan says why, or that an edit cannot be made, a judge must weigh that."""
    unmade = [entry.description for entry in planning.plan.unresolved if entry.kind == "other"]
    unmade = unmade if len(unmade) > len(planning.expected.impossible) else []
    obstacles = [each.description for each in planning.plan.unresolved if each.blocking and each.kind != "fixture"]
    reasons = [remark for remark in (*planning.remarks("omissions"), *obstacles) if label in remark] or unmade
    is_unchecked = label in planning.labels.values() and all(each.label != label for each in planning.assertions)
    at = planning.at("test_cases")
    if reasons:
        yield unknown(f"{message}; the plan says {passage(reasons[0])}", "weigh that reason", at)
    elif planning.written and is_unchecked:
        yield unknown(message, "read the acceptance note", at)
    else:
        yield broken(message, at)


def _covered(planning: Planning, step: Step, checked: set[str]) -> Verdicts:
    reached, kinds = planning.reach(step), planning.causes[step]
    is_default = (
        step.is_input
        and kinds == {"input-definition"}
        and ("input-definition", "default") in planning.expected.owners.get(step, ())
    )
    if not reached or reached & checked or not (kinds & _OF_RESULTS or is_default):
        return
    numbers = {*planning.expected.owners.get(step, {}).values(), planning.expected.tools.get(step)}
    edits = [planning.edits.get(number) for number in numbers if number]
    if any(edit and _UNCHANGED.search(f"{edit.acceptance} {edit.intent}") for edit in edits):
        return
    names = [*reached, *filter(None, [step.label]), *(f"edit {number}" for number in numbers if number)]
    if len(planning.plan.test_cases) <= len(planning.cases) and not any(map(planning.remarks_on, names)):
        message = f"the edit of {step.title} reaches {quoted(min(reached))}, and no assertion, case or remark follows"
        yield unknown(message, "judge whether the edit changes what a test can see", planning.at("test_cases"))


def _overreach(planning: Planning) -> Verdicts:
    by_wiring = planning.may_change - planning.claimed - {*planning.new_outputs}
    by_wiring -= planning.reach(*(step for step, kinds in planning.causes.items() if kinds != {"rewire"}))
    is_internal = any(
        edit.kind == "rewire" and _UNCHANGED.search(f"{edit.acceptance}") for edit in planning.edits.values()
    )
    for each in planning.new:
        if planning.written and each.assertion.expected_value is not None and _is_pinned(planning, each):
            continue  # an acceptance note asks for it
        if each.label not in planning.may_change and not mentions(planning.prose, each.label):
            if each.label != "None" or not planning.unclear:
                yield broken(f"{_title(each)} is new, and no edit alters that output", each.at)
        elif each.label in by_wiring and is_internal:
            yield broken(f"{_title(each)} is new, and only a rewire that changes no output reaches it", each.at)
        elif each.label in by_wiring and not mentions(planning.prose, each.label):
            yield unknown(f"{_title(each)} follows only a rewire", "judge whether the output changes", each.at)


def _title(planned: PlannedAssertion) -> str:
    return f"{planned.assertion.family} on {quoted(planned.label)}"
