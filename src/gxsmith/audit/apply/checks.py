"""The checks of a draft."""

from collections import Counter

from gxsmith.audit.apply.application import Application, reread
from gxsmith.audit.apply.layout import moved_bytes
from gxsmith.audit.apply.tiers import tool_steps, tool_wires
from gxsmith.audit.records import Evidence, Findings, broken, holds, unknown
from gxsmith.diff import Change
from gxsmith.errors import Location, quoted
from gxsmith.validation import ERROR, check_workflow
from gxsmith.workflow import Step
from gxsmith.workflow.drafts import is_drafty
from gxsmith.workflow.graph import feeders
from gxsmith.workflow.mentions import report_mentions
from gxsmith.workflow.state import ABSENT

__all__ = ["byte_stability", "concreteness", "contract", "ledger", "no_extras", "realisation"]

_TOOL_KINDS = ("add-step", "replace-tool")
_OF_OTHER_FORMAT = ("parameter", "input-definition", "tool", "action")


def contract(application: Application) -> Findings:
    """The class, the validator's draft checks, and any error that the input did not have."""
    draft, source = (reread(view) for view in (application.draft, application.input))
    if not draft.is_draft:
        message = f'the class is {quoted(draft.document.get(("class",)))}, and a draft\'s is "GalaxyWorkflowDraft"'
        yield broken(message, draft.document.locate(("class",)))
    errors = [
        found for found in check_workflow(draft) if found.severity == ERROR and not found.check.startswith("report-")
    ]
    earlier = Counter(found.check for found in (check_workflow(source) if errors else ()))
    now = Counter(found.check for found in errors)
    for found in errors:
        if found.check.startswith("draft-") or now[found.check] > earlier[found.check]:
            yield broken(f"{found.message} ({found.check})", found.location)
    yield holds("the class, sentinels, plans and topology are in order; the input had any other error", draft.location)


def byte_stability(application: Application) -> Findings:
    """What no edit names has the same meaning, the same text and the same order."""
    wishes = application.wishes
    for change in application.differences.extra:
        if change.before is None or not {change.before} & {*wishes.owners, *wishes.tools}:
            yield _unasked(application, change)
    if application.input.format == "ga":
        yield unknown(
            "the input is a .ga file, so only meanings were compared", "add the starting workflow", _top(application)
        )
        return
    places = {part.place.route for part in (*wishes.owners, *wishes.tools, *wishes.removed) if part.place}
    parts = [part for view in application.input.walk() for part in (*view.labelled_parts(), *view.comments)]
    yield from moved_bytes(
        application.comparison, {part for part in parts if part.place and part.place.route in places}
    )
    yield holds("every part that no edit names has the same text, in the same order", _top(application))


def realisation(application: Application) -> Findings:
    """Each entry is in the draft, whole and at its tier, or in the ledger."""
    request, wishes = application.request, application.wishes
    for number, change in application.differences.unmet:
        yield broken(f"{request.title(number)} is not realised: {_unmet(change)}", _at(change))
    for number, reason in wishes.impossible.items():
        yield broken(f"{request.title(number)} is silently dropped: {reason}", request.entries[number].at)
    meant = {application.may_be_meant(change) for change in application.differences.extra}
    for number, problem in wishes.unclear.items():
        title, at = request.title(number), request.entries[number].at
        if number in meant or (application.comparison.changes and request.entries[number].kind == "unknown"):
            yield unknown(f"{title} may be applied, but {problem}", "write it as a YAML edit", at)
        elif request.entries[number].kind == "unknown":
            yield unknown(f"{title} changed nothing, and {problem}", "read whether it asks for a change", at)
        else:
            yield broken(f"{title} is silently dropped: nothing that it names has changed", at)
    yield from tool_steps(application)
    yield from _stale_mentions(application)
    made = len(request.entries) - len(application.excused)
    message = f"entries in the draft at their tier: {made}; in the ledger: {len(application.excused)}"
    yield holds(message, Location(str(request.path)))


def no_extras(application: Application) -> Findings:
    """Every difference in meaning is an edit's, or follows from one."""
    yield from (_unasked(application, change) for change in application.differences.extra)
    yield from tool_wires(application)
    yield from _orphans(application)
    yield from _displaced(application)
    count = len(application.comparison.changes)
    yield holds(f"differences from the input: {count}; each is called for, or follows from an edit", _top(application))


def ledger(application: Application) -> Findings:
    """What could not be done is an open, blocking entry that says what is missing, and no wire stands in for it."""
    request = application.request
    for number, reason in application.wishes.impossible.items():
        message = f"{request.title(number)} cannot be done ({reason}), and the ledger has no entry that names it"
        yield broken(message, request.entries[number].at)
    for number, entry in application.excused.items():
        if not entry.blocks:
            yield broken(f"{request.title(number)} was not done, and its entry is not open and blocking", entry.at)
        elif not str(entry.fields.get("missing") or entry.fields.get("because") or "").strip():
            yield broken(f"the entry for {request.title(number)} does not say what is missing", entry.at)
    for change in application.differences.extra:
        is_new = isinstance(change.after, Step) and change.before is None and any(change.after.sources())
        if is_new or (change.kind in ("rewire", "output-source") and change.new is not ABSENT):
            yield _unasked(application, change)
    for number, change in application.differences.unmet:
        if change.kind == "rewire" and change.new is not ABSENT and _is_rewired(application, change):
            yield broken(f"{request.title(number)} got another wire: {_unmet(change)}", _at(change))
    yield from tool_wires(application)
    yield from _orphans(application)
    yield from _unfed(application)
    message = f"no wire was invented; edits left undone, each with an open blocking entry: {len(application.excused)}"
    yield holds(message, _top(application))


def concreteness(application: Application) -> Findings:
    """Without a tool edit, no step becomes drafty."""
    request = application.request
    if tool_edits := [entry for entry in request.entries.values() if entry.kind in _TOOL_KINDS]:
        yield holds("the change-set has a tool edit, so drafty steps are allowed", tool_edits[0].at)
        return
    for step in filter(is_drafty, application.draft.all_steps()):
        earlier = application.comparison.pairs.get(step)
        if not (earlier and is_drafty(earlier)):
            yield broken(f"{step.full_title} is drafty, and the change-set has no tool edit", step.location)
    yield holds("the change-set has no tool edit, and no step became drafty", _top(application))


def _top(application: Application) -> Location:
    return Location(application.draft.document.name)


def _at(change: Change) -> Location:
    return change.after.location if change.after and change.after.place else change.views[1].location


def _unmet(change: Change) -> str:
    if change.kind.startswith(("add-", "remove-")):
        what = change.sentence.partition(": ")[0]
        return f"the draft still has {what}" if change.after else f"the draft has no {what}"
    return f"from what it asks for to the draft, {change.sentence}"


def _unasked(application: Application, change: Change) -> Evidence:
    at = _at(change)
    if number := application.may_be_meant(change):
        return unknown(f"{change.sentence}; the prose of edit {number} may ask for it", "write it as a YAML edit", at)
    if application.input.format == "ga" and change.kind in _OF_OTHER_FORMAT and ABSENT in (change.old, change.new):
        return unknown(f"{change.sentence}; the conversion may have done that", "add the starting workflow", at)
    return broken(f"{change.sentence}; no edit asks for that", at)


def _is_rewired(application: Application, change: Change) -> bool:
    changes = application.comparison.changes
    return any((other.kind, other.after, other.key) == ("rewire", change.after, change.key) for other in changes)


def _orphans(application: Application) -> Findings:
    """A removed step's consumer may take its replacement. Whether it can do without the step, no file tells."""
    wishes, differences = application.wishes, application.differences
    for number, change in differences.orphaned:
        assert isinstance(change.before, Step) and isinstance(change.after, Step)
        was, now = (differences.fed_by(step.connections.get(change.key)) for step in (change.before, change.after))
        new = {step for step, _ in now - was}
        bypass = {feeder for step, _ in was if step in wishes.removed for feeder in feeders(step)}
        message = f"{change.sentence}, after {application.request.title(number)}"
        if new - bypass - {*wishes.added}:
            yield broken(f"{message}; no edit asks for that wire", change.after.location)
        elif (not new or new & bypass) and not application.obligation(number):
            yield unknown(message, "add a rewire edit, or a ledger entry", change.after.location)


def _displaced(application: Application) -> Findings:
    """No kind of edit moves a step on the canvas."""
    for step, old in application.comparison.pairs.items():
        is_comparable = old.workflow.format == "gxformat2" and old.position and step.position and old.uuid == step.uuid
        if is_comparable and old.position != step.position and not application.vague:
            yield broken(
                f"{step.full_title} has moved on the canvas; no edit asks for that", step.at("position").location
            )


def _unfed(application: Application) -> Findings:
    for wished, number in application.wishes.tools.items():
        step = application.differences.drafted.get(wished)
        if (
            step
            and wished in application.wishes.added
            and not any(step.sources())
            and not application.obligation(number)
        ):
            message = f"nothing feeds the new {step.title}, and the ledger does not say so"
            yield unknown(message, "check that its tool needs no input", step.location)


def _stale_mentions(application: Application) -> Findings:
    wishes = application.wishes
    for wished in wishes.workflow.walk():
        parent = application.differences.drafted.get(wished.parent) if wished.parent else None
        view = parent.subworkflow if parent else None if wished.parent else application.draft
        if view is None:
            continue
        old = {wishes.renamed.get(part) for part in wished.labelled_parts()}
        old -= {part.label for part in view.labelled_parts()}
        for mention in report_mentions(str(view.metadata.get("report", ""))):
            if mention.label in old:
                message = f"a relabel is half applied: the report still names {quoted(mention.label)}"
                yield broken(message, view.at("report").location)
