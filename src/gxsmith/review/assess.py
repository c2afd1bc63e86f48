"""Run every check on one submission, and give each item its one status."""

from typing import Any

from gxsmith.document import Place, dotted
from gxsmith.errors import Location
from gxsmith.phrases import counted
from gxsmith.review.policy import POLICY, Severity
from gxsmith.review.record import Evidence, Item, Origin, Part, Recommendation, Review, ReviewFinding, Status, Waived
from gxsmith.review.rules.base import Note, skipped
from gxsmith.review.submission import Submission
from gxsmith.validation import CHECKS, Check, Finding

__all__ = ["assess", "recommend"]

CHECKS.discover("gxsmith.review.rules")

_PRECEDENCE: tuple[Status, ...] = ("unverified", "pass", "not applicable")


def assess(submission: Submission) -> Review:
    """The review of one evidence record."""
    tally = _Tally(submission)
    if submission.out_of_scope:
        tally.note(skipped(submission.out_of_scope, submission.request_at), list(POLICY.items))
    else:
        for check in CHECKS.taking(Submission):
            tally.run(check)
    items = [tally.item(number) for number in POLICY.items]
    findings = sorted(tally.findings, key=lambda found: (found.severity != "required", found.item or 0))
    missing = submission.missing + tally.missing
    recommendation, reason = recommend(submission, items, findings)
    target = submission.target
    return Review(
        descriptor=str(target.descriptor),
        name=submission.workflow.name if submission.workflow else "",
        profile=target.profile,
        profile_reason=target.profile_reason,
        descriptor_reason=target.descriptor_reason,
        is_primary=target.is_primary,
        origin=_origin(submission),
        policy=POLICY.provenance,
        notes=submission.notes,
        validation=submission.validation,
        tests=submission.test_run,
        items=items,
        findings=findings,
        waived=tally.waived,
        missing=missing + submission.questions,
        foundry=submission.foundry,
        recommendation=recommendation,
        reason=reason,
        diff=submission.change.diff if submission.change else None,
        out_of_scope=submission.out_of_scope,
    )


class _Tally:
    def __init__(self, submission: Submission) -> None:
        self._submission = submission
        self._notes: dict[int, list[tuple[Status, Evidence]]] = {number: [] for number in POLICY.items}
        self._faults: dict[int, list[Evidence]] = {number: [] for number in POLICY.items}
        self._waivers: dict[int, list[Evidence]] = {number: [] for number in POLICY.items}
        self.findings: list[ReviewFinding] = []
        self.waived: list[Waived] = []
        self.missing: list[Evidence] = []

    def run(self, check: Check) -> None:
        for result in check.function(self._submission):
            if isinstance(result, Note):
                self.note(result, list(result.items) or POLICY.checks[check.id].items[:1])
            else:
                self._found(check, result)

    def note(self, note: Note, items: list[int]) -> None:
        evidence = Evidence(note.text, _location(note.at) if note.at else None)
        for number in items:
            if (note.status, evidence) not in self._notes[number][-3:]:
                self._notes[number].append((note.status, evidence))
        if not items:
            self.missing.append(evidence)

    def _found(self, check: Check, found: Finding) -> None:
        rule, submission = POLICY.checks[check.id], self._submission
        is_optional = check.id in submission.profile.optional or (found.severity or rule.severity) == "optional"
        severity: Severity = "optional" if is_optional else "required"
        at, item = _location(found.at), rule.items[0] if rule.items else None
        in_summary = isinstance(found.at, Place) and found.at.document is submission.summary
        field = dotted(found.at.route) if isinstance(found.at, Place) and in_summary else None
        message = f"{found.message} ({submission.descriptor.name}, summary field {field})" if field else found.message
        finding = ReviewFinding(
            found.check or check.id,
            item,
            severity,
            message,
            at.file,
            at.line,
            found.hint,
            field,
            _part(found),
            found.facts,
            None if submission.is_run else found.fix,
        )
        if waiver := next((one for one in submission.waivers if one.covers(finding.check, message)), None):
            self.waived.append(Waived(finding, waiver.reason, waiver.at))
            for number in () if rule.advice else rule.items:
                self._waivers[number].append(Evidence(f"waived: {message}. Reason: {waiver.reason}", waiver.at))
        else:
            self.findings.append(finding)
            for number in () if rule.advice else rule.items:
                self._faults[number].append(Evidence(message, at))

    def item(self, number: int) -> Item:
        """A finding outweighs all notes, and what is unknown outweighs what passed. No evidence is unverified."""
        notes, faults, waivers = self._notes[number], self._faults[number], self._waivers[number]
        stated = {status for status, _ in notes}
        status: Status = next((status for status in _PRECEDENCE if status in stated), _PRECEDENCE[0])
        if faults:
            status = "needs attention"
        elif waivers and "unverified" not in stated:
            status = "not applicable"
        shown = "unverified" if faults or waivers else status
        evidence = [*faults, *waivers, *(note for kind, note in notes if kind == shown)]
        return Item(number, *POLICY.items[number], status, evidence or [Evidence("nothing at hand bears on this")])


def _location(at: Place | Location) -> Location:
    return at.location if isinstance(at, Place) else at


def _part(found: Finding) -> Part | None:
    step, output = found.step, found.output
    path: Any = ([part.index for part in step.path], [part.label for part in step.path]) if step else ([], [])
    if output:
        return Part("output", output.label, path[0], path[1], output.source.port)
    return Part("input" if step.is_input else "step", step.label, path[0], path[1]) if step else None


def _origin(submission: Submission) -> Origin:
    request, repository = submission.request, submission.repository
    folder, base = submission.home or str(submission.folder), submission.base.name if submission.base else None
    if request is None:
        return Origin(folder, repository.origin if repository else None, base=base)
    pull = request.pull_request
    head = request.head.sha if request.head else None
    return Origin(folder, request.repository, pull.number if pull else None, pull.title if pull else None, head, base)


def recommend(submission: Submission, items: list[Item], findings: list[ReviewFinding]) -> tuple[Recommendation, str]:
    """The recommendation, and the reason for it."""
    if required := sum(finding.severity == "required" for finding in findings):
        return "request changes", f"{required} required {'fix' if required == 1 else 'fixes'}"
    outcomes = {"validation": submission.validation.status, "test": submission.test_run.status}
    doubts = [f"the {name} status is {status}" for name, status in outcomes.items() if status != "pass"]
    if unverified := sum(item.status == "unverified" for item in items):
        doubts.append(f"{counted(unverified, 'item')} unverified")
    if submission.questions:
        doubts.append(f"{counted(len(submission.questions), 'question')} for a person")
    if submission.out_of_scope:
        return "needs discussion", submission.out_of_scope
    if doubts:
        return "needs discussion", "no required fix, but " + ", ".join(doubts)
    return "approve", "no required fix, validation and tests pass, and no item is unverified"
