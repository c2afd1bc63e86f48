"""Run a change-set over a workflow: make each edit whole or not at all, write the result, and check it."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from gxsmith.document import Document
from gxsmith.edit.anchors import Blocked
from gxsmith.edit.changeset.model import ChangeSet, ChangeSetEntry
from gxsmith.edit.context import EditContext, Outcome
from gxsmith.edit.engine.blocked_labels import Promises
from gxsmith.edit.engine.finalize import finalize
from gxsmith.edit.engine.new_faults import broken_connections, new_faults
from gxsmith.edit.tool_steps.request import describe_ports
from gxsmith.validation import Finding
from gxsmith.workflow import Workflow
from gxsmith.workflow.revision import Revision

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Edited", "edit_workflow"]

_LONGEST_SUMMARY = 200
_HOW_TO_ANSWER = "answer in the question file that `apply` writes, or reword the entry"


class Edited(Struct):
    """The result of a change-set, in memory.

    ``revision.before`` is the workflow as it was, and ``revision.after`` the edited view that the outcomes point
    into; ``revision.original`` leads from one to the other. ``written`` is read back from ``texts``, and has lines.
    """

    changeset: ChangeSet
    revision: Revision
    outcomes: list[Outcome]
    texts: dict[Document, str]
    written: Workflow
    warnings: list[Finding]
    """New faults that the change-set itself spells out."""

    @property
    def blocked(self) -> list[Outcome]:
        """The edits that were not made."""
        return [outcome for outcome in self.outcomes if outcome.status == "blocked"]

    @property
    def text(self) -> str:
        """The main file's new text."""
        return self.texts.get(self.revision.document, self.revision.document.text)


def edit_workflow(
    revision: Revision, changeset: ChangeSet, toolbox: "Toolbox | None" = None, *, drafting: bool = False
) -> Edited:
    """Make every edit that can be made whole. With ``drafting``, tool edits stay drafty and the result is a draft.

    An edit that turns out not to stand once all are counted is left out, and the others are made again without it.
    """
    changeset = changeset.for_workflow(revision)
    refused: dict[int, Blocked] = {}
    suspects: list[dict[int, Blocked]] = []  # for each pass that found new faults, the edits that it blamed
    while True:
        context = EditContext(revision, toolbox, Path(changeset.name).parent, drafting)
        outcomes = list(_attempts(context, changeset.entries, ChainMap(refused, *suspects)))
        if late := finalize(context) or dict(_finish_tools(context)):
            refused |= _by_number(late)
        else:
            edited, blamed = _write(context, changeset, outcomes)
            if edited is None:
                suspects.append(_by_number(blamed))
            elif len(suspects) > 1:
                # Only the last to be left out made a fault go away. The others may have been bystanders.
                refused |= suspects[-1]
                suspects = []
            else:
                return edited
        revision.restart()


def _by_number(late: dict[Outcome, Blocked]) -> dict[int, Blocked]:
    return {outcome.number: blocked for outcome, blocked in late.items()}


def _write(
    context: EditContext, changeset: ChangeSet, outcomes: list[Outcome]
) -> tuple[Edited | None, dict[Outcome, Blocked]]:
    """The result, or else the edits to blame for its new faults."""
    if blamed := dict(broken_connections(context, outcomes)):
        return None, blamed
    written = context.revision.write(inline_imports=context.drafting)
    warnings: list[Finding] = []
    if written.texts and (blamed := dict(new_faults(context, outcomes, written.workflow, warnings))):
        return None, blamed
    return Edited(changeset, context.revision, outcomes, written.texts, written.workflow, warnings), {}


def _attempts(context: EditContext, entries: list[ChangeSetEntry], refused: Mapping[int, Blocked]) -> Iterator[Outcome]:
    promises = Promises()
    for number, entry in enumerate(entries, 1):
        edit = entry.edit
        target = edit.target if edit else entry.text[:_LONGEST_SUMMARY]
        context.outcome = Outcome(number, entry.kind, entry.at, edit, target)
        try:
            if edit is None:
                raise Blocked(entry.problem, _HOW_TO_ANSWER)
            promises.check(edit)
            if number in refused:
                raise refused[number]
            context.outcome.summary = edit.apply(context)
            promises.kept_by(edit)
        except Blocked as blocked:
            details = blocked.reason, blocked.missing, blocked.proposal
            context.outcome = Outcome(number, entry.kind, entry.at, edit, target, "blocked", *details)
            if edit:
                promises.broken_by(edit, number)
                edit.forgo(context)
        yield context.outcome


def _finish_tools(context: EditContext) -> Iterator[tuple[Outcome, Blocked]]:
    if context.drafting:
        context.workflow.is_draft = True
        for step, outcome in context.unresolved.items():
            outcome.status = "drafty"
            used = context.used_ports(step)
            step.ports |= dict.fromkeys(used)
            describe_ports(step, used)
            for outer in step.path:
                outer.workflow.is_draft = True
    elif context.unresolved:
        from gxsmith.edit.tool_steps.resolving import prefetch, resolve_step

        prefetch(context, context.unresolved)
        for step, outcome in context.unresolved.items():
            context.outcome = outcome
            try:
                context.outcome.notes.insert(0, f"resolved to {resolve_step(context, step)}")
            except Blocked as blocked:
                yield context.planned_values.get((step, blocked.parameter), outcome), blocked
