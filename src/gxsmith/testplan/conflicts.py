"""Where two edits of one change-set say things of an output that may not both hold."""

from collections.abc import Iterator
from itertools import combinations

from gxsmith.edit.context import Outcome
from gxsmith.errors import quoted
from gxsmith.submission.tests.statements import Statement
from gxsmith.testplan.acceptance.matching import contradicts, implies
from gxsmith.testplan.changes import CaseChange, Stated, name_edits
from gxsmith.testplan.impact import Impact

__all__ = ["conflicts_between_edits"]


def conflicts_between_edits(impact: Impact) -> Iterator[str]:
    """Each disagreement between two edits, with what became of the check."""
    for change in impact.cases:
        by_label: dict[str, list[Stated]] = {}
        for stated in change.stated:
            by_label.setdefault(stated.label, []).append(stated)
        found = [text for group in by_label.values() for text in _other_values(change, group)]
        yield from dict.fromkeys([*found, *_kept_and_changed(impact, change, by_label)])


def _other_values(change: CaseChange, group: list[Stated]) -> Iterator[str]:
    for one, other in combinations(sorted(group, key=lambda stated: stated.outcome.number), 2):
        first, second = one.statement, other.statement
        if one.outcome is other.outcome or one.element != other.element or implies(first, second):
            continue
        if first != second and (contradicts(first, second) or contradicts(second, first)):
            edits = name_edits([one.outcome]), name_edits([other.outcome])
            has = " and ".join(str(each) for each in (first, second) if each in _checks_now(change, one)) or "neither"
            yield (
                f"{edits[0]} expects {first} of {quoted(one.label)}, but {edits[1]} expects {second}; "
                f"{change.title} has {has}"
            )


def _checks_now(change: CaseChange, stated: Stated) -> list[Statement | None]:
    checks = [check for check in change.checks.get(stated.label, ()) if check.expectation.path == stated.element]
    added = [new for new in change.additions if (new.label, new.element) == (stated.label, stated.element)]
    return [*(change.revised.get(check, check).statement for check in checks), *(new.statement for new in added)]


def _kept_and_changed(impact: Impact, change: CaseChange, by_label: dict[str, list[Stated]]) -> Iterator[str]:
    """An edit that says that an output is unchanged speaks for itself, so it counts only if it reaches that output."""
    notes = [(outcome, claims.note) for outcome, claims in impact.claims.items()]
    keeping = [(outcome, {output.label for output in note.same}) for outcome, note in notes if note.same]
    confirmed = {(check.expectation.path, str(check.statement)) for check in change.confirmed - set(change.revised)}
    declared = [(outcome, str(output.label)) for outcome, claims in impact.claims.items() for output in claims.changed]
    declared = [(outcome, label) for outcome, label in declared if change.reached.is_by(outcome, label)]
    for outcome, label in declared:
        for stated in by_label.get(label, ()):
            is_kept = stated.statement.is_measurement and (stated.element, str(stated.statement)) in confirmed
            if is_kept and stated.outcome is not outcome:
                holds = f"{name_edits([stated.outcome])} says that {stated.statement} still holds"
                yield f"{_says_changes(outcome, label)}, but {holds}; {change.title} keeps that check"
    for outcome, label in [*declared, *((new.outcome, new.label) for new in change.revised.values())]:
        for keeper, same in keeping:
            if keeper is not outcome and label in same and change.reached.is_by(keeper, label):
                stays = f"{name_edits([keeper])} says that it stays the same"
                yield f"{_says_changes(outcome, label)}, but {stays}; {change.title} allows the change"


def _says_changes(outcome: Outcome, label: str) -> str:
    return f"{name_edits([outcome])} says that {quoted(label)} changes"
