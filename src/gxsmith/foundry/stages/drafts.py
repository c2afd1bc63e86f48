"""Work through a draft: find the next unfinished step, resolve steps, and extract the finished workflow."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.arguments import StrPath, optional_path
from gxsmith.document import load
from gxsmith.document.backups import copies_of_replaced
from gxsmith.document.paths import is_same_file
from gxsmith.document.writing import write_files
from gxsmith.edit.blocked import Blocked
from gxsmith.edit.context import EditContext, Outcome
from gxsmith.edit.engine.finalize import finalize
from gxsmith.edit.kinds.steps import remove_step
from gxsmith.edit.tool_steps.request import described_settings
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.foundry.files import names
from gxsmith.foundry.files.requirements import DRAFT_RESOLVE, RequirementsLedger
from gxsmith.foundry.stages.apply import find_ledger
from gxsmith.foundry.stages.ledger import entry_id
from gxsmith.validation import ERROR, Finding, check_workflow
from gxsmith.workflow import Source, Step, Workflow, load_workflow
from gxsmith.workflow.drafts import is_drafty, is_sentinel, open_fields
from gxsmith.workflow.graph import downstream, levels
from gxsmith.workflow.revision import Revision

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Extracted", "NextStep", "extract_workflow", "next_step", "resolve_draft"]

_CHECK_SETTINGS = "a person's check of the step's parameters, and a change-parameter edit for each that differs"
_WORK = {
    "tool_id": "choose the tool",
    "tool_version": "choose its version",
    "in": "name the tool's real input",
    "out": "name the tool's real output",
}


class NextStep(Struct, frozen=True, omit_defaults=True):
    """``step`` is the labels that lead to the step, and ``work`` what is left to do there."""

    draft: bool
    step: list[str] = []
    work: list[str] = []


class Extracted(Struct, frozen=True):
    """The workflow's text, or None when it was refused for the ``unfinished`` steps or the ``faults``."""

    text: str | None
    unfinished: list[Step]
    faults: list[Finding] = []
    dropped: list[str] = []
    written: Path | None = None
    notes: list[str] = []


def next_step(draft: StrPath) -> NextStep:
    """The first step with work left, by topological level and then by label."""
    step = next(_unfinished(load_workflow(draft)), None)
    if step is None:
        return NextStep(False)
    work = []
    for field, text in open_fields(step):
        if is_sentinel(text):
            key = {"connections": "in", "ports": "out"}.get(field[0], field[0])
            work.append(f"TODO[{'.'.join((key, *field[1:]))}]: {_WORK[key]}")
    work += [f"{key}: {str(text).strip()}" for key, text in step.plan.items()]
    return NextStep(True, [outer.short_name for outer in step.path], work)


def resolve_draft(draft: StrPath, toolbox: "Toolbox | None" = None) -> list[Outcome]:
    """Make every drafty step concrete that can be, in place.

    The others get an open entry in the ledger beside the draft. Those that were resolved get a closed one.
    """
    from gxsmith.edit.tool_steps.resolving import prefetch, resolve_step

    draft = Path(draft)
    context = _context(draft, toolbox)
    ledger = find_ledger(draft.parent)
    has_ledger = Path(ledger.document.name).exists()
    steps = list(_unfinished(context.workflow))
    prefetch(context, steps)
    outcomes = []
    for number, step in enumerate(steps, 1):
        outcome = context.outcome = Outcome(number, "resolve", step.location, None, step.full_title)
        name, described = entry_id("unresolved", step.full_title), described_settings(step)
        try:
            outcome.summary += f" runs {resolve_step(context, step)}"
            if has_ledger:  # the closed entry is what later tells an audit that the step was drafty
                unmet = f"The {step.full_title} is drafty."
                ledger.record(
                    name, DRAFT_RESOLVE, reopen=True, kind="gap", blocking=False, step=step.short_name, unmet=unmet
                )
            ledger.resolve(name, DRAFT_RESOLVE, f"The {outcome.summary}.")
            if described:
                outcome.missing = _CHECK_SETTINGS
                _record_described(ledger, step, described)
        except Blocked as blocked:
            outcome.status, outcome.reason, outcome.missing = "blocked", blocked.reason, blocked.missing
            outcome.notes = []
            unmet = f"The {step.full_title} stays drafty: {blocked.reason}."
            ledger.record(
                name,
                DRAFT_RESOLVE,
                kind="gap",
                blocking=True,
                step=step.short_name,
                unmet=unmet,
                missing=blocked.missing,
            )
        outcomes.append(outcome)
    texts = context.revision.write().texts
    if ledger.text() != ledger.document.text:
        texts[ledger.document] = ledger.text()
    expected = {path: document.text for document in texts if (path := Path(document.name)).exists()}
    write_files({Path(document.name): text for document, text in texts.items()}, expected=expected)
    return outcomes


def extract_workflow(draft: StrPath, folder: StrPath | None = None, *, finished_part: bool = False) -> Extracted:
    """The draft as a plain workflow. With ``finished_part``, unfinished steps and all that depends on them go."""
    draft, folder = Path(draft), optional_path(folder)
    context = _context(draft, None)
    unfinished = list(_unfinished(context.workflow))
    if unfinished and not finished_part:
        return Extracted(None, unfinished)
    outcome = context.outcome = Outcome(1, "remove-step", Location(str(draft)), None, "")
    _prune(context, context.workflow)
    finalize(context)
    written = context.revision.write(inline_imports=True)
    if faults := [fault for fault in check_workflow(written.workflow) if fault.severity == ERROR]:
        known = [fault for fault in check_workflow(context.revision.before) if fault.severity == ERROR]
        if any(fault.check.startswith(("draft", "cycle", "source")) for fault in faults):
            return Extracted(None, [], known or faults)
    text = written.text
    dropped = [part.title if isinstance(part, Step) else f"output {quoted(part.name)}" for part in outcome.removed]
    target = None if folder is None else folder / names.WORKFLOW
    if target is None:
        return Extracted(text, unfinished, faults, dropped)
    if is_same_file(target, draft) and dropped:
        raise GxsmithError("the finished part would replace the draft", Location(str(draft)), "choose a folder with -o")
    copies, notes = copies_of_replaced({target: text})
    write_files(copies | {target: text})
    return Extracted(text, unfinished, faults, dropped, target, notes)


def _record_described(ledger: RequirementsLedger, step: Step, described: str) -> None:
    """The plan goes when a step is resolved, but what it asked for in words is still owed."""
    ledger.record(
        entry_id("settings", step.full_title),
        DRAFT_RESOLVE,
        kind="gap",
        blocking=False,
        step=step.short_name,
        unmet=f"The plan of the {step.full_title} described its settings in words: {described}",
        missing=_CHECK_SETTINGS,
    )


def _context(draft: Path, toolbox: "Toolbox | None") -> EditContext:
    revision = Revision(load(draft), draft.parent)
    if revision.before.format == "ga":
        raise GxsmithError("a .ga file is never a draft", Location(str(draft)), "gxsmith apply makes one from it")
    return EditContext(revision, toolbox, draft.parent, drafting=True)


def _prune(context: EditContext, workflow: Workflow) -> None:
    """Remove the unfinished steps, all that needs them or an inner output of theirs, and the draft class."""
    workflow.is_draft = False
    for step in workflow.steps:
        if step.subworkflow:
            _prune(context, step.subworkflow)
    starts = (step for step in workflow.steps if is_drafty(step) or any(_is_lost(context, s) for s in step.sources()))
    lost = downstream(workflow, starts)
    for step in [step for step in workflow.steps if step in lost]:
        remove_step(context, step)


def _is_lost(context: EditContext, source: Source) -> bool:
    step = source.step
    inner = step.subworkflow.output_named(source.port) if step and step.subworkflow else None
    return step in context.removed_steps or (inner is not None and _is_lost(context, inner.source))


def _unfinished(workflow: Workflow) -> Iterator[Step]:
    depth = levels(replace(workflow, steps=[step for step in workflow.steps if not step.is_input]))
    for step in sorted(workflow.steps, key=lambda step: (depth.get(step, len(depth)), step.short_name)):
        if is_drafty(step):
            yield step
        if step.subworkflow:
            yield from _unfinished(step.subworkflow)
