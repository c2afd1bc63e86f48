"""Checks that need only the starting workflow and the draft, whatever the change-set's format."""

from collections import Counter
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Protocol

from gxsmith.audit.records import Verdicts, broken, holds, unknown
from gxsmith.diff import Change, Comparison
from gxsmith.errors import Location, quoted
from gxsmith.validation import ERROR, check_workflow
from gxsmith.workflow import Output, Step, Workflow, read_workflow
from gxsmith.workflow.drafts import is_drafty
from gxsmith.workflow.mentions import report_mentions
from gxsmith.workflow.state import ABSENT

__all__ = [
    "TOOL_KINDS",
    "contract",
    "displaced_steps",
    "hidden_outputs",
    "may_be_from_conversion",
    "new_drafty_steps",
    "place_of",
    "reread",
    "stale_directives",
]

TOOL_KINDS = frozenset(("add-step", "insert-step", "replace-tool"))
"""The kinds of edit that may leave a step drafty."""
_SPELT_OTHERWISE_IN_GA = ("parameter", "input-definition", "tool", "action")


class _Drafted(Protocol):
    input: Workflow
    draft: Workflow


def reread(view: Workflow) -> Workflow:
    """A fresh view of the same text, free of the identities that a comparison gives to steps."""
    return read_workflow(view.document, Path(view.document.name).parent)


def place_of(change: Change) -> Location:
    """Where a difference stands in the draft."""
    return change.after.location if change.after and change.after.place else change.views[1].location


def may_be_from_conversion(change: Change, source: Workflow) -> bool:
    """Whether a difference is a field that the conversion of a .ga file may have added or left out."""
    return source.format == "ga" and change.kind in _SPELT_OTHERWISE_IN_GA and ABSENT in (change.old, change.new)


def contract(files: _Drafted) -> Verdicts:
    """The class, the validator's draft checks, and any error that the input did not have."""
    draft, source = reread(files.draft), reread(files.input)
    if not draft.is_draft:
        message = f'the class is {quoted(draft.document.get(("class",)))}, and a draft\'s is "GalaxyWorkflowDraft"'
        yield broken(message, draft.document.locate(("class",)))
    errors = [
        found for found in check_workflow(draft) if found.severity == ERROR and not found.check.startswith("report-")
    ]
    earlier = Counter(found.check for found in check_workflow(source)) if errors else Counter()
    now = Counter(found.check for found in errors)
    for found in errors:
        if found.check.startswith("draft-") or now[found.check] > earlier[found.check]:
            yield broken(f"{found.message} ({found.check})", found.location)
    yield holds("the class, sentinels, plans and topology are in order, and the draft has no new error", draft.location)


def new_drafty_steps(comparison: Comparison) -> Iterator[Step]:
    """The draft's steps that are drafty, and were not before."""
    for step in filter(is_drafty, comparison.new.all_steps()):
        earlier = comparison.pairs.get(step)
        if not (earlier and is_drafty(earlier)):
            yield step


def displaced_steps(comparison: Comparison) -> Verdicts:
    """No kind of edit moves a step on the canvas."""
    for step, old in comparison.pairs.items():
        is_comparable = old.workflow.format == "gxformat2" and old.position and step.position and old.uuid == step.uuid
        if is_comparable and old.position != step.position:
            message = f"{step.full_title} has moved on the canvas; no edit asks for that"
            yield broken(message, step.at("position").location)


def hidden_outputs(comparison: Comparison, meant: Container[Step] = ()) -> Verdicts:
    """A port that becomes an output is no longer hidden. ``meant`` has the steps where an edit asks for the hiding."""
    for change in comparison.changes:
        output = change.after
        is_first_label = change.kind == "relabel" and change.before is not None and not change.before.label
        is_shown = is_first_label or change.kind in ("add-output", "output-source")
        if not (isinstance(output, Output) and is_shown):
            continue
        step = output.source.step
        if step and step not in meant and ("HideDatasetAction", output.source.port) in step.actions:
            message = f"{output.source.title} is now an output, and is still hidden"
            yield unknown(message, "read whether it is meant to stay hidden", step.location)


def stale_directives(comparison: Comparison) -> Verdicts:
    """A report's directives follow each new label."""
    for change in comparison.changes:
        view = change.views[1]
        if change.kind != "relabel" or any(part.label == change.old for part in view.labelled_parts()):
            continue
        if any(mention.label == change.old for mention in report_mentions(str(view.metadata.get("report", "")))):
            message = f"a relabel is half applied: the report still names {quoted(change.old)}"
            yield broken(message, view.at("report").location)
