"""Run a change-set over a workflow, making each edit whole or not at all.

One pass has four phases: apply the edits in order, check them together, finish the tool steps, and write and validate
the text. The last three may find that an edit cannot stand. It is then left out, and a new pass starts from the
unedited workflow.
"""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gxsmith.document import Document
from gxsmith.edit.blocked import Blocked
from gxsmith.edit.changeset.model import ChangeSet, ChangeSetEntry
from gxsmith.edit.context import EditContext, Outcome
from gxsmith.edit.engine.blocked_labels import BlockedLabels
from gxsmith.edit.engine.finalize import finalize, place_new_parts
from gxsmith.edit.engine.new_faults import broken_connections, new_faults
from gxsmith.edit.result import EditResult
from gxsmith.edit.tool_steps.request import describe_ports
from gxsmith.validation import Finding
from gxsmith.workflow.revision import Revision

if TYPE_CHECKING:
    from gxsmith.edit.engine.identities import Identities
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["EditPass", "Edited", "edit_workflow"]

_LONGEST_SUMMARY = 200
_HOW_TO_ANSWER = "answer in the question file that `apply` writes, or reword the entry"
_Rejected = dict[Outcome, Blocked]
"""The edits that a phase finds cannot stand, each with the reason."""


class Edited(EditResult, frozen=True):
    """The result of a change-set, in memory.

    ``revision.after`` is the edited view that the outcomes point into, and ``revision.original`` leads from it to
    ``before``. ``written`` is read back from ``texts``, and has lines.
    """

    revision: Revision
    texts: dict[Document, str]

    def result(self) -> EditResult:
        """The part that callers of the library see."""
        return EditResult(self.changeset, self.outcomes, self.before, self.written, self.text, self.warnings)


def edit_workflow(
    revision: Revision, changeset: ChangeSet, toolbox: "Toolbox | None" = None, *, drafting: bool = False
) -> Edited:
    """Make every edit that can be made whole. With ``drafting``, tool edits stay drafty and the result is a draft."""
    return EditPass(revision, changeset.for_workflow(revision), toolbox, drafting=drafting).complete()


class EditPass:
    """One pass over a change-set. Creating it runs the first two phases, so ``revision.after`` then shows the edits."""

    def __init__(
        self, revision: Revision, changeset: ChangeSet, toolbox: "Toolbox | None" = None, *, drafting: bool = False
    ) -> None:
        self.changeset = changeset
        self._new_context = partial(EditContext, revision, toolbox, Path(changeset.name).parent, drafting)
        self._left_out = _LeftOut()
        self._begin()

    @property
    def is_whole(self) -> bool:
        """Whether every edit has been made so far."""
        return not self._rejected and all(outcome.status != "blocked" for outcome in self._outcomes)

    def complete(self) -> Edited:
        """Run the other phases, and as many more passes as it takes to leave out the edits that cannot stand."""
        while (edited := self._finish()) is None:
            self._context.revision.restart()
            self._begin()
        return edited

    def _begin(self) -> None:
        self._context = self._new_context()
        self._outcomes = _apply_edits(self._context, self.changeset.entries, self._left_out.reasons())
        self._rejected = finalize(self._context)

    def _finish(self) -> Edited | None:
        """None means that other edits are left out now, and another pass is needed."""
        if not (rejected := self._rejected):
            place_new_parts(self._context)
            rejected = _finish_tool_steps(self._context)
        if rejected:
            self._left_out.refuse(rejected)
            return None
        result = _write_and_validate(self._context, self.changeset, self._outcomes)
        if not isinstance(result, Edited):
            self._left_out.suspect(result)
            return None
        return None if self._left_out.readmit_earlier_suspects() else result


class _LeftOut:
    """The edits that earlier passes have taken out, by number.

    An edit is *refused* when it certainly cannot stand. It is a *suspect* when a new fault was blamed on it only
    because it was the last to touch that step.
    """

    def __init__(self) -> None:
        self._refused: dict[int, Blocked] = {}
        self._suspects_by_pass: list[dict[int, Blocked]] = []

    def reasons(self) -> Mapping[int, Blocked]:
        """Why each edit is left out."""
        suspects = {number: blocked for found in self._suspects_by_pass for number, blocked in found.items()}
        return suspects | self._refused

    def refuse(self, rejected: _Rejected) -> None:
        """Leave edits out for good."""
        self._refused |= {outcome.number: blocked for outcome, blocked in rejected.items()}

    def suspect(self, rejected: _Rejected) -> None:
        """Leave edits out, to see whether the new faults go with them."""
        self._suspects_by_pass.append({outcome.number: blocked for outcome, blocked in rejected.items()})

    def readmit_earlier_suspects(self) -> bool:
        """After a pass with no new fault, refuse the last suspects and let the earlier ones try again.

        Only leaving out the last ones is known to have helped. Returns whether there were earlier ones.
        """
        if len(self._suspects_by_pass) <= 1:
            return False
        self._refused |= self._suspects_by_pass[-1]
        self._suspects_by_pass = []
        return True


def _apply_edits(context: EditContext, entries: list[ChangeSetEntry], left_out: Mapping[int, Blocked]) -> list[Outcome]:
    """Apply each edit to the view in turn. A blocked edit changes nothing."""
    outcomes = []
    blocked_labels = BlockedLabels()
    identities = None
    for number, entry in enumerate(entries, 1):
        edit = entry.edit
        context.outcome = Outcome(number, entry.kind, entry.at, edit, summary="")
        try:
            if edit is None:
                raise Blocked(entry.problem, entry.next_move or _HOW_TO_ANSWER)
            blocked_labels.check(edit)
            if edit.written_for:
                identities = identities or _identities(context.revision)
                identities.check(edit)
            if number in left_out:
                raise left_out[number]
            context.outcome.summary = edit.apply(context)
            blocked_labels.record_applied(edit)
        except Blocked as blocked:
            details = blocked.reason, blocked.missing, blocked.proposal
            context.outcome = Outcome(number, entry.kind, entry.at, edit, _target_of(entry), "blocked", *details)
            if edit:
                blocked_labels.record_blocked(edit, number)
                edit.on_blocked(context)
        outcomes.append(context.outcome)
    return outcomes


def _target_of(entry: ChangeSetEntry) -> str:
    """What a blocked entry is about. One that is only prose is quoted."""
    from textwrap import shorten

    return entry.edit.target if entry.edit else shorten(entry.text, _LONGEST_SUMMARY, placeholder=" ...")


def _identities(revision: Revision) -> "Identities":
    from gxsmith.edit.engine.identities import Identities  # only a change-set from diff needs it

    return Identities(revision)


def _finish_tool_steps(context: EditContext) -> _Rejected:
    """Resolve the steps that still lack a pinned tool or, in a draft, complete their plans."""
    if context.drafting:
        _mark_as_draft(context)
        return {}
    if context.local_toolbox:
        from gxsmith.edit.tool_steps.output_lists import relist_outputs

        relist_outputs(context)
    return _resolve_tools(context) if context.unresolved else {}


def _mark_as_draft(context: EditContext) -> None:
    context.workflow.is_draft = True
    for step, outcome in context.unresolved.items():
        outcome.status = "drafty"
        used = context.used_ports(step)
        step.ports |= dict.fromkeys(used)
        describe_ports(step, used)
        for outer in step.path:
            outer.workflow.is_draft = True


def _resolve_tools(context: EditContext) -> _Rejected:
    """If a tool refuses a value that a later edit set, that edit is rejected, and not the one that chose the tool."""
    from gxsmith.edit.tool_steps.resolving import prefetch, resolve_step

    prefetch(context, context.unresolved)
    rejected = {}
    for step, outcome in context.unresolved.items():
        context.outcome = outcome
        try:
            outcome.notes.insert(0, f"resolved to {resolve_step(context, step)}")
        except Blocked as blocked:
            culprit = context.planned_values.get((step, blocked.parameter), outcome)
            rejected[culprit] = blocked
    return rejected


def _write_and_validate(context: EditContext, changeset: ChangeSet, outcomes: list[Outcome]) -> Edited | _Rejected:
    """Write the new text in memory. If it has faults that the old one lacked, return the edits to blame instead."""
    if blamed := dict(broken_connections(context, outcomes)):
        return blamed
    written = context.revision.write(inline_imports=context.drafting)
    warnings: list[Finding] = []
    if written.texts and (blamed := dict(new_faults(context, outcomes, written.workflow, warnings))):
        return blamed
    revision = context.revision
    return Edited(
        changeset, outcomes, revision.before, written.workflow, written.text, warnings, revision, written.texts
    )
