"""The checks of a draft whose change-set is YAML."""

from gxsmith.audit.apply.application import Application
from gxsmith.audit.apply.keys import unknown_keys
from gxsmith.audit.apply.layout import moved_bytes
from gxsmith.audit.apply.ledger import WIRING_KINDS, ledger_faults
from gxsmith.audit.apply.tiers import tool_settings, tool_steps, tool_wires
from gxsmith.audit.apply.whole import (
    TOOL_KINDS,
    displaced_steps,
    hidden_outputs,
    may_be_from_conversion,
    new_drafty_steps,
    place_of,
    stale_directives,
)
from gxsmith.audit.records import AuditEvidence, Verdicts, broken, holds, unknown
from gxsmith.diff import Change
from gxsmith.edit.kinds.parameters import ChangeParameter
from gxsmith.errors import Location
from gxsmith.workflow import Step
from gxsmith.workflow.graph import feeders
from gxsmith.workflow.state import ABSENT

__all__ = ["byte_stability", "concreteness", "ledger", "no_extras", "realisation"]


def byte_stability(application: Application) -> Verdicts:
    """What no edit names has the same meaning, the same text and the same order."""
    expected = application.expected
    for change in application.differences.extra:
        if change.before is None or not {change.before} & {*expected.owners, *expected.tools}:
            yield _unasked(application, change)
    if application.input.format == "ga":
        yield unknown(
            "the input is a .ga file, so only meanings were compared", "add the starting workflow", _top(application)
        )
        return
    places = {part.place.route for part in (*expected.owners, *expected.tools, *expected.removed) if part.place}
    parts = [part for view in application.input.walk() for part in (*view.labelled_parts(), *view.comments)]
    yield from moved_bytes(
        application.comparison, {part for part in parts if part.place and part.place.route in places}
    )
    yield holds("every part that no edit names has the same text, in the same order", _top(application))


def realisation(application: Application) -> Verdicts:
    """Each entry is in the draft, whole and at its tier, or in the ledger."""
    request, expected = application.request, application.expected
    for number, change in application.differences.unmet:
        yield broken(f"{request.title(number)} is not realised: {_unmet(change)}", place_of(change))
    for number, reason in expected.impossible.items():
        yield broken(f"{request.title(number)} is silently dropped: {reason}", request.entries[number].at)
    meant = {application.may_be_meant(change) for change in application.differences.extra}
    for number, problem in expected.unclear.items():
        title, at = request.title(number), request.entries[number].at
        if number in meant:
            yield unknown(f"{title} may be applied, but {problem}", request.how_to_settle(number), at)
        else:
            yield broken(f"{title} is silently dropped: nothing that it names has changed", at)
    yield from tool_steps(application)
    yield from stale_directives(application.comparison)
    yield from hidden_outputs(application.comparison, _hidden_on_request(application))
    edits = [entry.edit for entry in request.entries.values()]
    declared = {edit.parameter for edit in edits if isinstance(edit, ChangeParameter) and edit.new and edit.parameter}
    yield from unknown_keys(application.comparison, declared)
    for number in application.excused.keys() - application.impossible.keys():
        message = f"{request.title(number)} is left to the ledger, though all that it names exists"
        yield unknown(message, "read whether it could have been made", application.excused[number].at)
    made = len(request.entries) - len(application.excused)
    message = f"entries in the draft at their tier: {made}; in the ledger: {len(application.excused)}"
    yield holds(message, Location(str(request.path)))


def no_extras(application: Application) -> Verdicts:
    """Every difference in meaning is an edit's, or follows from one."""
    yield from (_unasked(application, change) for change in application.differences.extra)
    yield from tool_wires(application)
    yield from tool_settings(application)
    yield from _orphans(application)
    yield from displaced_steps(application.comparison)
    count = len(application.comparison.changes)
    yield holds(f"differences from the input: {count}; each is called for, or follows from an edit", _top(application))


def ledger(application: Application) -> Verdicts:
    """What could not be done is an open, blocking entry that says what is missing, and no wire stands in for it."""
    request = application.request
    for number, reason in application.expected.impossible.items():
        message = f"{request.title(number)} cannot be done ({reason}), and the ledger has no entry that names it"
        yield broken(message, request.entries[number].at)
    for number, entry in application.excused.items():
        yield from ledger_faults(request.title(number), entry, number in application.sourceless)
        is_possible = number not in application.impossible
        if is_possible and request.entries[number].kind in WIRING_KINDS and entry.is_open and not entry.blocks:
            message = f"{request.title(number)} is in the ledger, and does not block"
            yield unknown(message, "read whether a source is lacking", entry.at)
    for change in application.differences.extra:
        is_new = isinstance(change.after, Step) and change.before is None and any(change.after.sources())
        if is_new or (change.kind in ("rewire", "output-source") and change.new is not ABSENT):
            yield _unasked(application, change)
    for number, change in application.differences.unmet:
        if change.kind == "rewire" and change.new is not ABSENT and _is_rewired(application, change):
            yield broken(f"{request.title(number)} got another wire: {_unmet(change)}", place_of(change))
    yield from tool_wires(application)
    yield from _orphans(application)
    yield from _unfed(application)
    message = f"no wire was invented; edits left undone, each with an open entry: {len(application.excused)}"
    yield holds(message, _top(application))


def concreteness(application: Application) -> Verdicts:
    """Without a tool edit, no step becomes drafty."""
    request = application.request
    if tool_edits := [entry for entry in request.entries.values() if entry.kind in TOOL_KINDS]:
        yield holds("the change-set has a tool edit, so drafty steps are allowed", tool_edits[0].at)
        return
    for step in new_drafty_steps(application.comparison):
        yield broken(f"{step.full_title} is drafty, and the change-set has no tool edit", step.location)
    yield holds("the change-set has no tool edit, and no step became drafty", _top(application))


def _top(application: Application) -> Location:
    return Location(application.draft.document.name)


def _hidden_on_request(application: Application) -> set[Step]:
    """The draft's steps where an edit sets the action that hides a port."""
    return {
        step
        for wanted, step in application.differences.drafted.items()
        for action, port in wanted.actions
        if action == "HideDatasetAction"
        and ("action", f"{action}:{port}") in application.expected.owners.get(wanted, ())
    }


def _unmet(change: Change) -> str:
    if change.kind.startswith(("add-", "remove-")):
        what = change.sentence.partition(": ")[0]
        return f"the draft still has {what}" if change.after else f"the draft has no {what}"
    return f"from what it asks for to the draft, {change.sentence}"


def _unasked(application: Application, change: Change) -> AuditEvidence:
    at = place_of(change)
    if number := application.may_be_meant(change):
        return unknown(
            f"{change.sentence}; edit {number} may ask for it", application.request.how_to_settle(number), at
        )
    if may_be_from_conversion(change, application.input):
        return unknown(f"{change.sentence}; the conversion may have done that", "add the starting workflow", at)
    return broken(f"{change.sentence}; no edit asks for that", at)


def _is_rewired(application: Application, change: Change) -> bool:
    changes = application.comparison.changes
    return any((other.kind, other.after, other.key) == ("rewire", change.after, change.key) for other in changes)


def _orphans(application: Application) -> Verdicts:
    """A removed step's consumer may take its replacement. Whether it can do without the step, no file tells."""
    expected, differences = application.expected, application.differences
    for number, change in differences.orphaned:
        assert isinstance(change.before, Step) and isinstance(change.after, Step)
        was, now = (differences.fed_by(step.connections.get(change.key)) for step in (change.before, change.after))
        new = {step for step, _ in now - was}
        bypass = {feeder for step, _ in was if step in expected.removed for feeder in feeders(step)}
        message = f"{change.sentence}, after {application.request.title(number)}"
        if new - bypass - {*expected.added}:
            yield broken(f"{message}; no edit asks for that wire", change.after.location)
        elif (not new or new & bypass) and not application.ledger_entry(number):
            yield unknown(message, "add a rewire edit, or a ledger entry", change.after.location)


def _unfed(application: Application) -> Verdicts:
    for wanted, number in application.expected.tools.items():
        step = application.differences.drafted.get(wanted)
        if (
            step
            and wanted in application.expected.added
            and not any(step.sources())
            and not application.ledger_entry(number)
        ):
            message = f"nothing feeds the new {step.title}, and the ledger does not say so"
            yield unknown(message, "check that its tool needs no input", step.location)
