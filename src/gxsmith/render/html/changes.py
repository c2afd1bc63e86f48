"""The table of changes: what happened to each input, output and step, and a headline over it all."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.diff import Change, Comparison
from gxsmith.diff.change import Part, describe
from gxsmith.diff.moves import with_moves
from gxsmith.phrases import counted
from gxsmith.render.picture import Status
from gxsmith.workflow import Comment, Output, Step

__all__ = ["ChangedPart", "changed_parts", "headline", "worded"]

_SECTIONS = ("Inputs", "Outputs", "Steps", "Descriptions")
_STATUSES: dict[str, Status] = {"add": "added", "remove": "removed"}
_BY_NUMBER = re.compile(r"^(unlabelled output of )?(?=(?:step|input) \d)")  # the start of `step 7 (Cut1)`


class ChangedPart(Struct, frozen=True):
    """One input, output, step or comment, or the workflow's own fields, with all its changes."""

    subject: str
    changes: list[Change]

    @property
    def status(self) -> Status:
        """Whether it came, went or changed."""
        return _STATUSES.get(self.changes[0].kind.partition("-")[0], "changed")

    @property
    def changes_behaviour(self) -> bool:
        """Whether any of its changes can alter a run."""
        return any(change.changes_behaviour for change in self.changes)


def changed_parts(comparison: Comparison) -> dict[str, list[ChangedPart]]:
    """The parts under each heading. What users of the workflow see comes first, and behaviour before wording."""
    by_part: dict[object, list[Change]] = {}
    for change in with_moves(comparison.changes):
        by_part.setdefault(change.part or change.views[1], []).append(change)
    sections: dict[str, list[ChangedPart]] = {name: [] for name in _SECTIONS}
    for changes in by_part.values():
        sections[_section(changes[0])].append(ChangedPart(worded(changes[0])[0], changes))
    return {
        name: sorted(parts, key=lambda part: not part.changes_behaviour) for name, parts in sections.items() if parts
    }


def headline(sections: dict[str, list[ChangedPart]]) -> str:
    """As in "Inputs: 1 added. Steps: 2 removed, 3 changed (2 tool changes, 1 parameter change)."."""
    sentences = []
    for name, parts in sections.items():
        statuses = Counter[str](part.status for part in parts)
        counts = [f"{statuses[status]} {status}" for status in ("added", "removed", "changed") if statuses[status]]
        sentences.append(f"{name}: {', '.join(counts)}{_main_kinds(parts)}.")
    return " ".join(sentences)


def worded(change: Change) -> tuple[str, str]:
    """What a change concerns and what happened. A step's number in the earlier version is called old."""
    if change.kind in ("rewire", "output-source"):
        change = replace(change, old=_called_old(change.old))
    subject, phrase = describe(replace(change, before=_on_one_line(change.before), after=_on_one_line(change.after)))
    return subject if change.after else _called_old(subject), phrase


def _called_old(titles: Any) -> Any:
    if isinstance(titles, list):
        return [_called_old(title) for title in titles]
    return _BY_NUMBER.sub(r"\1old ", titles) if isinstance(titles, str) else titles


def _on_one_line(part: Part | None) -> Part | None:
    return replace(part, text=" ".join(part.text.split())) if isinstance(part, Comment) else part


def _section(change: Change) -> str:
    """The inputs and outputs of a subworkflow are inner workings, so they stand with the steps."""
    part = change.part
    if not isinstance(part, Step | Output):
        return "Descriptions"
    if change.views[1].parent:
        return "Steps"
    if isinstance(part, Output):
        return "Outputs"
    return "Inputs" if part.is_input else "Steps"


def _main_kinds(parts: Sequence[ChangedPart]) -> str:
    kinds = Counter(change.kind for part in parts for change in part.changes)
    nouns = {"tool": "tool change", "parameter": "parameter change", "rewire": "connection change", "relabel": "rename"}
    counts = [counted(kinds[kind], noun) for kind, noun in nouns.items() if kinds[kind]]
    return f" ({', '.join(counts)})" if counts else ""
