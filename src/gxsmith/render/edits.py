"""What became of each edit, for the terminal and as plain values."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from gxsmith.phrases import counted
from gxsmith.render.terminal import coloured, shown

if TYPE_CHECKING:
    from gxsmith.edit.context import Outcome
    from gxsmith.update import Update
    from gxsmith.update.many import Updates

__all__ = ["outcome_lines", "outcome_values", "update_lines", "updates_lines"]


def outcome_lines(outcomes: Sequence["Outcome"]) -> Iterator[str]:
    """One line for each edit, followed by its notes, or by the reason and the next move."""
    for outcome in outcomes:
        number = f"{outcome.number}. " if outcome.is_edit else ""
        yield f"{coloured(outcome.status.ljust(9))} {number}{outcome.kind}: {shown(outcome.summary)}"
        details = list(outcome.notes)
        if outcome.status == "blocked":
            details = [f"{outcome.at}: {outcome.reason}", *([f"hint: {outcome.missing}"] if outcome.missing else [])]
        yield from (" " * 12 + shown(detail) for detail in dict.fromkeys(details))


def outcome_values(outcomes: Sequence["Outcome"]) -> list[dict[str, Any]]:
    """The same facts for a program."""
    return [
        {"number": outcome.number, "kind": outcome.kind, "status": outcome.status, "summary": outcome.summary}
        | {"file": outcome.at.file, "line": outcome.at.line, "notes": outcome.notes}
        | ({"reason": outcome.reason, "hint": outcome.missing} if outcome.status == "blocked" else {})
        for outcome in outcomes
    ]


def update_lines(update: "Update") -> Iterator[str]:
    """The edits, then the warnings, the tests, the release and the files."""
    edited = update.edited
    if edited.blocked:
        yield from outcome_lines(edited.blocked)
        edits = [outcome for outcome in edited.outcomes if outcome.is_edit]
        blocked = sum(outcome.status == "blocked" for outcome in edits)
        count = f": {blocked} of {counted(len(edits), 'edit')} blocked" if blocked else ""
        yield f"The workflow was not changed{count}."
    else:
        yield from outcome_lines(edited.outcomes)
        for fault in edited.warnings:
            yield f"{coloured('warning')}: {shown(fault.location)}: {shown(fault.message)} [{fault.check}]"
            if fault.hint:
                yield f"  hint: {shown(fault.hint)}"
    if update.tests:
        yield from (f"tests: {shown(note)}" for note in update.tests.notes)
        yield from (f"{coloured('error')}: {shown(need)}" for need in update.tests.needs)
    yield from map(shown, [*edited.changeset.notes, *update.notes])
    if update.release:
        yield f"release: {update.release}"
    yield from (f"wrote {shown(path)}" for path in update.written)
    if not update.patch and not edited.blocked:
        yield "Nothing to change."


def updates_lines(result: "Updates") -> Iterator[str]:
    """Each workflow that changes or, if any is blocked, only those. Then the releases and the counts."""
    blocked = [update for update in result.updates if update.edited.blocked]
    changed = [update for update in result.updates if update.patch]
    for update in blocked or changed:
        yield shown(update.path)
        yield from (f"  {line}" for line in update_lines(update))
    yield from (f"release: {shown(folder)} {version}" for folder, version in result.releases.items())
    passed_over = f"{len(result.passed_over)} passed over, as nothing in them fits"
    if blocked:
        total = counted(len(result.updates), "workflow")
        yield f"No file was changed: {len(blocked)} of {total} blocked; {passed_over}."
    else:
        already = len(result.updates) - len(changed)
        yield f"{counted(len(changed), 'workflow')} changed, {already} already so, {passed_over}."
