"""A comparison as text, Markdown or JSON."""

import json
from typing import Any

import click

from gxsmith.diff import Change, Comparison
from gxsmith.diff.change import describe
from gxsmith.diff.comparison import Damage
from gxsmith.diff.moves import with_moves
from gxsmith.document.markdown import code, escape
from gxsmith.phrases import counted
from gxsmith.render.terminal import shown
from gxsmith.workflow import Step
from gxsmith.workflow.state import ABSENT

__all__ = ["diff_json", "diff_markdown", "diff_text", "diff_values", "verdict"]

_MARKS = {"add": ("+", "green"), "remove": ("-", "red")}


def verdict(comparison: Comparison) -> str:
    """One sentence that counts the changes, and one for what was set apart."""
    changes = with_moves(comparison.changes)
    behaviour = sum(change.changes_behaviour for change in changes)
    count = f"{counted(len(changes), 'change')}, {behaviour or 'none'} in behaviour." if changes else "No changes."
    apart = ", ".join(f"{name} ({number})" for name, number in comparison.presentation.items())
    return f"{count} Presentation only: {apart}." if apart else count


def diff_text(comparison: Comparison) -> str:
    """Each input, step or output that changed, with its changes below it."""
    lines = []
    for subject, changes in _by_subject(comparison).items():
        mark, colour = _MARKS.get(changes[0][0].kind.partition("-")[0], ("~", "yellow"))
        lines.append(click.style(f"{mark} {shown(subject)}", fg=colour, bold=True))
        lines += [f"    {shown(phrase)}" for _, phrase in changes if phrase != "removed"]
    lines += [click.style(f"! {shown(damage.sentence)}", fg="red", bold=True) for damage in comparison.damage]
    return "\n".join([*lines, verdict(comparison)])


def diff_markdown(comparison: Comparison) -> str:
    """A graph and a table of the changes."""
    from gxsmith.render.mermaid import changes_graph

    names = (code(view.document.name) for view in (comparison.old, comparison.new))
    lines = [f"# Changes from {' to '.join(names)}", "", escape(verdict(comparison))]
    if comparison.damage:
        lines += ["", "**Settings lost with a new version of a tool:**", ""]
        lines += [f"- {escape(damage.sentence)}" for damage in comparison.damage]
    if graph := changes_graph(comparison):
        lines += ["", graph]
    if comparison.changes:
        lines += ["", "| Where | Change | Behaviour |", "|---|---|---|"]
    for subject, changes in _by_subject(comparison).items():
        for change, phrase in changes:
            lines.append(f"| {escape(subject)} | {escape(phrase)} | {'yes' if change.changes_behaviour else 'no'} |")
    return "\n".join(lines)


def diff_values(comparison: Comparison) -> dict[str, Any]:
    """The comparison as plain values."""
    return {
        "version": 1,
        "old": comparison.old.document.name,
        "new": comparison.new.document.name,
        "changes": [_values(change) for change in comparison.changes],
        "moves": [_values(change) for change in with_moves(comparison.changes) if change.kind == "move"],
        "presentation": dict(comparison.presentation),
        "damage": [_damage_values(damage) for damage in comparison.damage],
    }


def diff_json(comparison: Comparison) -> str:
    """The comparison for scripts."""
    return json.dumps(diff_values(comparison), indent=2)


def _by_subject(comparison: Comparison) -> dict[str, list[tuple[Change, str]]]:
    grouped: dict[str, list[tuple[Change, str]]] = {}
    for change in with_moves(comparison.changes):
        subject, phrase = describe(change)
        # A removed part may have the name of an added one. The space keeps their changes apart.
        heading = f"{subject} " if change.kind.startswith("remove") else subject
        grouped.setdefault(heading, []).append((change, phrase))
    return grouped


def _damage_values(damage: Damage) -> dict[str, Any]:
    step = damage.after
    at = step.at("state").location
    now = {} if damage.new_path is None else {"new_key": damage.new_path, "new": damage.new_value}
    return {
        "kind": damage.kind,
        "scope": [outer.label or outer.index for outer in step.path[:-1]],
        "subject": step.full_title,
        "label": step.label,
        "key": damage.path,
        "old": damage.value,
        **now,
        "message": damage.sentence,
        "file": at.file,
        "line": at.line,
    }


def _values(change: Change) -> dict[str, Any]:
    subject, phrase = describe(change)
    part, parent = change.part, change.views[1].parent
    place = part.at() if part else change.views[1].at(change.key)
    if isinstance(change.after, Step) and change.kind == "parameter":
        place = change.after.at("state")
    return {
        "kind": change.kind,
        "scope": [step.label or step.index for step in parent.path] if parent else [],
        "subject": subject,
        "label": part.label if part else None,
        "key": change.key or None,
        **{side: value for side, value in (("old", change.old), ("new", change.new)) if value is not ABSENT},
        "behaviour": change.changes_behaviour,
        "message": phrase,
        "file": place.location.file,
        "line": place.location.line,
    }
