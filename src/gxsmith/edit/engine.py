"""Run a change-set over a workflow: make each edit whole or not at all, write the result, and check it."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from gxsmith.document import Document
from gxsmith.edit.anchors import Blocked, UnknownLabel
from gxsmith.edit.bench import Bench, Outcome
from gxsmith.edit.changeset import ChangeSet, Entry
from gxsmith.edit.request import describe_ports
from gxsmith.edit.settling import settle
from gxsmith.errors import GxsmithError
from gxsmith.validation import Diagnostic, check_workflow
from gxsmith.workflow import Step, Workflow
from gxsmith.workflow.graph import counterparts, feeders
from gxsmith.workflow.revision import Revision

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Edited", "edit_workflow"]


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
    warnings: list[Diagnostic]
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
    refused: dict[int, Blocked] = {}
    while True:
        bench = Bench(revision, toolbox, Path(changeset.name).parent, drafting)
        withheld: dict[str, int] = {}
        outcomes = [_attempt(bench, entry, n, refused, withheld) for n, entry in enumerate(changeset.entries, 1)]
        late = settle(bench) or dict(_finish_tools(bench))
        if not late:
            written = revision.write(inline_imports=drafting)
            warnings: list[Diagnostic] = []
            late = dict(_new_faults(bench, outcomes, written.workflow, warnings)) if written.texts else {}
            if not late:
                return Edited(changeset, revision, outcomes, written.texts, written.workflow, warnings)
        refused |= {outcome.number: blocked for outcome, blocked in late.items()}
        revision.restart()


def _attempt(bench: Bench, entry: Entry, number: int, refused: dict[int, Blocked], withheld: dict[str, int]) -> Outcome:
    """``withheld`` collects the labels that blocked edits would have given, with those edits' numbers."""
    target = entry.edit.target if entry.edit else entry.text
    outcome = bench.outcome = Outcome(number, entry.kind, entry.at, entry.edit, target)
    try:
        if entry.edit is None:
            raise Blocked(entry.problem, "write the entry with its names and value in backticks, or as a YAML edit")
        if number in refused:
            raise refused[number]
        outcome.summary = entry.edit.apply(bench)
    except Blocked as blocked:
        details = blocked.reason, _waits_for(blocked, withheld) or blocked.missing, blocked.proposal
        if label := getattr(entry.edit, "to" if entry.kind == "relabel" else "label", None):
            withheld.setdefault(label, number)
        return Outcome(number, entry.kind, entry.at, entry.edit, target, "blocked", *details)
    return outcome


def _waits_for(blocked: Blocked, withheld: dict[str, int]) -> str | None:
    """A label is no mistake of this edit when a blocked edit before it would have given it."""
    number = withheld.get(blocked.label) if isinstance(blocked, UnknownLabel) else None
    return f"edit {number} gives that label, so mend that one first" if number else None


def _finish_tools(bench: Bench) -> Iterator[tuple[Outcome, Blocked]]:
    if bench.drafting:
        bench.workflow.is_draft = True
        for step, outcome in bench.pending.items():
            outcome.status = "drafty"
            step.ports |= dict.fromkeys(bench.used_ports(step))
            describe_ports(step, bench.used_ports(step))
            for outer in step.path:
                outer.workflow.is_draft = True
    elif bench.pending:
        from gxsmith.edit.resolving import prefetch, resolve_step

        prefetch(bench, bench.pending)
        for step, outcome in bench.pending.items():
            bench.outcome = outcome
            try:
                bench.outcome.notes.insert(0, f"resolved to {resolve_step(bench, step)}")
            except Blocked as blocked:
                yield outcome, blocked


def _new_faults(
    bench: Bench, outcomes: list[Outcome], written: Workflow, warnings: list[Diagnostic]
) -> Iterator[tuple[Outcome, Blocked]]:
    """Blame each error that the workflow did not have before on the last edit that touched its step."""
    errors = _errors(written, bench)
    if not errors:
        return
    known = Counter((fault.check, fault.step) for fault in _errors(bench.revision.before, bench))
    edited = dict(counterparts(written, bench.workflow))
    last = {step: outcome for outcome in outcomes for step in outcome.touched}
    for fault in errors:
        step = edited[fault.step] if fault.step else None
        key = fault.check, step and (bench.revision.original(step) or step)
        known[key] -= 1
        if known[key] >= 0:
            continue
        near = [step, *feeders(step), *(step.subworkflow.inputs if step.subworkflow else ())] if step else []
        if _is_spelt_out(bench, fault, near):
            warnings.append(fault)
        elif culprit := next((last[other] for other in near if other in last), None):
            yield culprit, Blocked(f"it would bring in a fault: {fault.message}", fault.hint)
        else:
            raise GxsmithError(
                f"the edits would bring in a fault: {fault.message}", fault.location, "nothing was written"
            )


def _errors(workflow: Workflow, bench: Bench) -> list[Diagnostic]:
    errors = [fault for fault in check_workflow(workflow, toolbox=bench.at_hand) if fault.severity == "error"]
    is_unmarked = bench.drafting and workflow.format == "ga"  # a .ga file cannot say that it is a draft
    return [fault for fault in errors if not (is_unmarked and fault.check.startswith("draft"))]


def _is_spelt_out(bench: Bench, fault: Diagnostic, near: list[Step]) -> bool:
    if fault.check.startswith("report"):
        return any(isinstance(part, Workflow) for part in bench.spelt_out)
    return any(
        step in bench.spelt_out for step in (near if fault.check in ("port-unknown", "output-stale") else near[:1])
    )
