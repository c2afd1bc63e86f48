"""Run a change-set over a workflow, making each edit whole or not at all.

One pass has four phases: apply the edits in order, check them together, finish the tool steps, and write and validate
the text. The last three may find that an edit cannot stand. It is then left out, and a new pass starts from the
unedited workflow.
"""

from collections import ChainMap
from collections.abc import Mapping
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

from gxsmith.document import Document
from gxsmith.edit.anchors import Blocked
from gxsmith.edit.changeset.model import ChangeSet, ChangeSetEntry
from gxsmith.edit.context import EditContext, Outcome
from gxsmith.edit.engine.blocked_labels import BlockedLabels
from gxsmith.edit.engine.finalize import finalize, place_new_steps
from gxsmith.edit.engine.new_faults import broken_connections, new_faults
from gxsmith.edit.result import EditResult
from gxsmith.edit.tool_steps.request import describe_ports
from gxsmith.validation import Finding
from gxsmith.workflow.revision import Revision

if TYPE_CHECKING:
    from gxsmith.edit.engine.identities import Identities
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Edited", "edit_view", "edit_workflow"]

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
    changeset = changeset.for_workflow(revision)
    left_out = _LeftOut()
    while True:
        context = EditContext(revision, toolbox, Path(changeset.name).parent, drafting)
        if edited := _run_pass(context, changeset, left_out):
            return edited
        revision.restart()


def edit_view(revision: Revision, changeset: ChangeSet) -> bool:
    """Make the edits in ``revision.after`` only, with no text written or validated. Returns whether all were made."""
    context = EditContext(revision, None, Path(changeset.name).parent, drafting=False)
    outcomes = _apply_edits(context, changeset.entries, {})
    return all(outcome.status != "blocked" for outcome in outcomes) and not finalize(context)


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
        return ChainMap(self._refused, *self._suspects_by_pass)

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


def _run_pass(context: EditContext, changeset: ChangeSet, left_out: _LeftOut) -> Edited | None:
    """Run the four phases once. None means that ``left_out`` has changed, and another pass is needed."""
    outcomes = _apply_edits(context, changeset.entries, left_out.reasons())
    if not (rejected := finalize(context)):
        place_new_steps(context)
        rejected = _finish_tool_steps(context)
    if rejected:
        left_out.refuse(rejected)
        return None
    result = _write_and_validate(context, changeset, outcomes)
    if not isinstance(result, Edited):
        left_out.suspect(result)
        return None
    return None if left_out.readmit_earlier_suspects() else result


def _apply_edits(context: EditContext, entries: list[ChangeSetEntry], left_out: Mapping[int, Blocked]) -> list[Outcome]:
    """Apply each edit to the view in turn. A blocked edit changes nothing."""
    outcomes = []
    blocked_labels = BlockedLabels()
    identities = None
    for number, entry in enumerate(entries, 1):
        edit = entry.edit
        target = edit.target if edit else shorten(entry.text, _LONGEST_SUMMARY, placeholder=" ...")
        context.outcome = Outcome(number, entry.kind, entry.at, edit, target)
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
            context.outcome = Outcome(number, entry.kind, entry.at, edit, target, "blocked", *details)
            if edit:
                blocked_labels.record_blocked(edit, number)
                edit.on_blocked(context)
        outcomes.append(context.outcome)
    return outcomes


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
