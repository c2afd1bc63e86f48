"""Run every check on one submission, and give each item its one status."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from gxsmith.document import Place, dotted
from gxsmith.errors import Location
from gxsmith.phrases import counted
from gxsmith.review.causes import Causes, requirement_of
from gxsmith.review.policy import POLICY, Rule, Severity
from gxsmith.review.record import Evidence, Item, Origin, Part, Recommendation, Review, ReviewFinding, Status, Waived
from gxsmith.review.rules.base import Note, skipped
from gxsmith.review.subject import ReviewSubject
from gxsmith.validation import CHECKS, Check, Finding
from gxsmith.validation.fix import RepairLog

__all__ = ["Assessment", "recommend"]

CHECKS.discover("gxsmith.review.rules")

C = TypeVar("C")

_REPEAT_WINDOW = 3
"""A note is dropped when it equals one of an item's last few."""
_PRECEDENCE: tuple[Status, ...] = ("unverified", "pass", "not applicable")


class Assessment:
    """The results of the review's checks on one submission. Each of ``findings`` has its plain record in ``reported``.

    With ``for_fixing``, it keeps only the findings that are required or offer a change, and gathers no evidence.
    """

    def __init__(
        self, submission: ReviewSubject, checks: Iterable[Check] | None = None, *, for_fixing: bool = False
    ) -> None:
        self.submission = submission
        self.checks_with_findings: set[str] = set()
        """The checks that found something, even if it is waived or not kept."""
        self._for_fixing = for_fixing
        self._notes: dict[int, list[tuple[Status, Evidence]]] = defaultdict(list)
        self._faults: dict[int, list[Evidence]] = defaultdict(list)
        self._waivers: dict[int, list[Evidence]] = defaultdict(list)
        self._pairs: list[tuple[Finding, ReviewFinding]] = []
        self._waived: list[Waived] = []
        self._missing: list[Evidence] = []
        if submission.out_of_scope:
            self._add_note(skipped(submission.out_of_scope, submission.request_at), list(POLICY.items))
        else:
            for check in CHECKS.taking(ReviewSubject) if checks is None else checks:
                self._run(check)
        self.unmerged = [finding for finding, _ in self._pairs]
        """The findings, before those with one cause become one."""
        marked = self._compared_with_base(self._pairs)
        causes = Causes(record for _, record in marked)
        self._pairs = [(finding, record) for finding, record in marked if finding.fix or not causes.explain(record)]
        self._pairs.sort(key=lambda pair: (pair[1].severity != "required", pair[1].item or 0))
        self.findings = [finding for finding, _ in self._pairs]
        self.reported = [record for _, record in self._pairs]

    def changes(self, kind: type[C], log: RepairLog) -> list[C]:
        """The changes of one kind in the fixes that a run allows. A finding that is waived or excused has none."""
        offered = [finding.fix for finding, record in self._pairs if finding.fix and record.counts]
        fixes = [fix for fix in offered if log.allows(fix.safety)]
        return [change for fix in fixes for change in fix.changes if isinstance(change, kind)]

    def review(self) -> Review:
        """The finished review."""
        submission, target = self.submission, self.submission.target
        items = [self._item(number) for number in POLICY.items]
        recommendation, reason = recommend(submission, items, self.reported)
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
            findings=self.reported,
            waived=self._waived,
            missing=submission.missing + self._missing + submission.questions,
            foundry=submission.foundry,
            recommendation=recommendation,
            reason=reason,
            questions=submission.questions,
            diff=submission.change.diff if submission.change else None,
            out_of_scope=submission.out_of_scope,
        )

    def _compared_with_base(self, pairs: list[tuple[Finding, ReviewFinding]]) -> list[tuple[Finding, ReviewFinding]]:
        """Mark each finding as new or not. One that is not new counts only if it fails CI, or if all are to count."""
        base = self.submission.base
        if base is None or not (base.are_new or base.is_new):
            return pairs
        are_new = base.are_new([finding for finding, _ in pairs]) if base.are_new else [True] * len(pairs)
        marked = []
        for (finding, record), is_new in zip(pairs, are_new, strict=True):
            counts = is_new or self.submission.counts_all or self._fails_ci(record)
            marked.append((finding, replace(record, new=is_new, counts=counts)))
        return marked

    def _fails_ci(self, finding: ReviewFinding) -> bool:
        rule = POLICY.checks.get(finding.check)
        is_flagged = rule.fails_ci if rule else finding.check in POLICY.errors_that_fail_ci
        return finding.severity == "required" and is_flagged

    def _run(self, check: Check) -> None:
        rule = POLICY.checks[check.id]
        for result in check.run(self.submission):
            if isinstance(result, Finding):
                self.checks_with_findings.add(check.id)
                severity = self._weight(check, result)
                if not self._for_fixing or severity == "required" or result.fix or result.suggested_edit:
                    self._add_finding(result, rule, severity)
            elif not self._for_fixing:
                self._add_note(result, list(result.items) or rule.items[:1])

    def _weight(self, check: Check, finding: Finding) -> Severity:
        """The repository's settings outweigh the profile, and the profile outweighs the check."""
        if weight := self.submission.settings.weights.get(finding.check):
            return weight
        is_optional = check.id in self.submission.profile.optional or finding.severity == "optional"
        return "optional" if is_optional else "required"

    def _add_note(self, note: Note, items: list[int]) -> None:
        evidence = Evidence(note.text, _location(note.at) if note.at else None)
        for number in items:
            if (note.status, evidence) not in self._notes[number][-_REPEAT_WINDOW:]:
                self._notes[number].append((note.status, evidence))
        if not items:
            self._missing.append(evidence)

    def _add_finding(self, finding: Finding, rule: Rule, severity: Severity) -> None:
        record = self._record(finding, rule, severity)
        waiver = self.submission.waiver_of(record.check, record.message, record.file)
        if waiver:
            self._waived.append(Waived(record, waiver.reason, waiver.at))
            by_item, evidence = self._waivers, Evidence(f"waived: {record.message}. Reason: {waiver.reason}", waiver.at)
        else:
            self._pairs.append((finding, record))
            by_item, evidence = self._faults, Evidence(record.message, record.location)
        if not rule.advice:
            for number in rule.items:
                by_item[number].append(evidence)

    def _record(self, finding: Finding, rule: Rule, severity: Severity) -> ReviewFinding:
        submission, at = self.submission, finding.location
        message, field = finding.message, None
        if isinstance(finding.at, Place) and finding.at.document is submission.summary:
            field = dotted(finding.at.route)
        if field:
            message += f" ({submission.descriptor.name}, summary field {field})"
        return ReviewFinding(
            check=finding.check,
            item=rule.items[0] if rule.items else None,
            severity=severity,
            message=message,
            file=at.file,
            line=at.line,
            hint=finding.hint,
            field=field,
            subject=_part(finding),
            facts=finding.facts,
            cause=requirement_of(finding.check),
            fix=finding.fix.safety if finding.fix and not submission.is_run else None,
        )

    def _item(self, number: int) -> Item:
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
    path = step.path if step else []
    indexes, labels = [outer.index for outer in path], [outer.label for outer in path]
    if output:
        return Part("output", output.label, indexes, labels, output.source.port)
    if step:
        return Part("input" if step.is_input else "step", step.label, indexes, labels)
    return None


def _origin(submission: ReviewSubject) -> Origin:
    request, repository = submission.request, submission.repository
    folder, base = submission.home or str(submission.folder), submission.base.name if submission.base else None
    if request is None:
        return Origin(folder, repository.origin if repository else None, base=base)
    pull = request.pull_request
    head = request.head.sha if request.head else None
    return Origin(folder, request.repository, pull.number if pull else None, pull.title if pull else None, head, base)


def recommend(
    submission: ReviewSubject, items: list[Item], findings: list[ReviewFinding]
) -> tuple[Recommendation, str]:
    """The recommendation, and the reason for it."""
    if any(finding.blocks for finding in findings):
        return "request changes", _count_of_fixes(findings)
    outcomes = {"validation": submission.validation.status, "test": submission.test_run.status}
    doubts = [f"the {name} status is {status}" for name, status in outcomes.items() if status != "pass"]
    if unverified := sum(item.status == "unverified" for item in items):
        doubts.append(f"{counted(unverified, 'item')} unverified")
    if submission.questions:
        doubts.append(f"{counted(len(submission.questions), 'question')} for a person")
    if submission.out_of_scope:
        return "needs discussion", submission.out_of_scope
    no_fix = "no new required fix" if any(one.severity == "required" for one in findings) else "no required fix"
    if doubts:
        return "needs discussion", f"{no_fix}, but " + ", ".join(doubts)
    return "approve", f"{no_fix}, validation and tests pass, and no item is unverified"


def _count_of_fixes(findings: list[ReviewFinding]) -> str:
    fixes = [finding for finding in findings if finding.blocks]
    text = f"{len(fixes)} required {'fix' if len(fixes) == 1 else 'fixes'}"
    older = sum(finding.new is False for finding in fixes)
    return f"{text}, of which {older} {'was' if older == 1 else 'were'} there before" if older else text
