"""The files of one application of a change-set, and which edits its ledger excuses."""

from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from gxsmith.audit.apply.differences import Differences, tie_unlabelled
from gxsmith.audit.apply.later_work import resolved_steps
from gxsmith.audit.apply.ledger import LedgerEntry, read_ledger
from gxsmith.audit.apply.whole import reread
from gxsmith.audit.claims import mentions
from gxsmith.audit.expected import ExpectedWorkflow
from gxsmith.audit.requested import RequestedEdits
from gxsmith.audit.run import RunFolder
from gxsmith.diff import Change, Comparison, compare
from gxsmith.workflow import Output, Step, Workflow, load_workflow
from gxsmith.workflow.drafts import is_drafty

__all__ = ["Application"]

_NAMING = ("step", "input", "output", "name", "label", "comment", "field", "tool")
_DETAILS = ("parameter", "port", "to", "source")


class Application:
    """A draft beside the workflow that its YAML change-set should give.

    An edit is ``excused`` when the draft does not have it and the ledger names it.
    """

    def __init__(self, run: RunFolder, source: Path, request: RequestedEdits, draft: Workflow) -> None:
        self.run, self.request, self.draft = run, request, draft
        self.input = load_workflow(source)
        tie_unlabelled(self.input, draft)
        self.resolved = resolved_steps(run, source, draft)
        self._ledger_entries = read_ledger(run)
        self.excused: dict[int, LedgerEntry] = {}
        whole = request.expected(self._view())
        self.impossible, self.sourceless = whole.impossible, whole.sourceless
        while True:
            self.expected: ExpectedWorkflow = request.expected(self._view(), self.excused)
            self.differences = Differences(self.expected, draft, self.resolved)
            found = {number: entry for number in self._undone() if (entry := self.ledger_entry(number))}
            if not found:
                break
            self.excused |= found

    @cached_property
    def comparison(self) -> Comparison:
        """From the input to the draft."""
        return compare(self.input, self.draft)

    @cached_property
    def vague(self) -> dict[int, str]:
        """The text of each entry that a program cannot follow to the letter, and that the ledger does not excuse."""
        return {number: self.request.text(number) for number in self.expected.unclear}

    def may_be_meant(self, change: Change) -> int | None:
        """The vague entry that may call for a difference, because it names the part or adds one of that kind."""
        parts = [part for part in (change.before, change.after) if part]
        labels = [label for part in parts for label in (part.label, getattr(part, "key", None)) if label]
        if isinstance(change.after, Step) and change.kind == "rewire":
            link = change.after.connections.get(change.key)
            sources = link.sources if link else []
            labels += [source.step.label or "" for source in sources if source.step and is_drafty(source.step)]
        for number, text in self.vague.items():
            if self._may_follow(number, change):
                return number
            kind = self.request.entries[number].kind.replace("expose", "add").replace("insert", "add")
            is_unnamed = not labels and (kind in ("annotate", "unknown") or mentions(text, change.key))
            is_new = kind == change.kind and kind.startswith("add-")
            if is_new or is_unnamed or any(mentions(text, it) for it in labels):
                return number
        return None

    def _may_follow(self, number: int, change: Change) -> bool:
        """Whether a difference is in the subworkflow that an entry replaces, or in the bypass that it adds."""
        entry, part, parent = self.request.entries[number], change.after, change.views[1].parent
        if entry.kind == "replace-subworkflow":
            named = _texts(getattr(entry.edit, "step", None))
            return parent is not None and (not named or any(named[-1] in (s.label, s.key) for s in parent.path))
        if not getattr(entry.edit, "bypass", None):
            return False
        if isinstance(part, Output):
            steps = [part.source.step]
        elif isinstance(part, Step) and change.kind == "rewire" and change.key in part.connections:
            steps = [source.step for source in part.connections[change.key].sources]
        else:
            steps = [part] if isinstance(part, Step) and change.kind == "add-step" else []
        return any(step and step.kind == "pick_value" and step not in self.comparison.pairs for step in steps)

    def ledger_entry(self, number: int) -> LedgerEntry | None:
        """The ledger's entry about an edit: by its number, or else the one that shares most of its names."""
        entry = self.request.entries[number]
        wanted, details = (_texts([getattr(entry.edit, key, None) for key in keys]) for keys in (_NAMING, _DETAILS))
        scored = []
        for each in self._ledger_entries:
            text, numbers = each.text, each.numbers
            named = sum(mentions(text, name) for name in wanted)
            detailed = sum(mentions(text, name) for name in [*details, entry.kind])
            is_other = numbers and number not in numbers
            is_earlier = not detailed and "changeset" not in str(each.fields.get("raised_by", "changeset"))
            if number in numbers or (named and not is_other and not is_earlier):
                scored.append(((number in numbers, each.blocks, named + detailed), each))
        return max(scored, key=lambda pair: pair[0])[1] if scored else None

    def _view(self) -> Workflow:
        view = reread(self.input)
        tie_unlabelled(view, self.draft)
        return view

    def _undone(self) -> set[int]:
        expected, differences = self.expected, self.differences
        undone = {*expected.impossible, *expected.unclear, *(number for number, _ in differences.unmet)}
        for wanted, number in expected.tools.items():
            step = differences.drafted.get(wanted)
            if step is None or (wanted not in expected.added and step.tool == wanted.tool and not is_drafty(step)):
                undone.add(number)
        return undone


def _texts(value: Any) -> list[str]:
    value = to_builtins(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    return [value] if isinstance(value, str) else []
