"""One difference between two workflows, and its wording for the terminal, a review or a changelog."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from gxsmith.document.alignment import changed_parts
from gxsmith.errors import quoted
from gxsmith.workflow import Comment, Output, Step, Tool, Workflow
from gxsmith.workflow.format2.terms import action_shorthand
from gxsmith.workflow.state import ABSENT, is_runtime

__all__ = ["Change", "Part", "describe"]

_LONGEST = 160
_LONGEST_COMMENT = 40
_CONTEXT = 30
"""How many characters of a long text are shown before its first difference."""
_NO_BEHAVIOUR = ("metadata", "relabel", "annotate", "add-comment", "remove-comment", "comment", "move")

Part = Step | Output | Comment


class Change(Struct, eq=False):
    """One difference. ``before`` and ``after`` are the step, output or comment concerned, in each workflow.

    The kinds: metadata, add-input, add-step, add-output, add-comment and the same four with remove, relabel, annotate,
    input-definition, tool, parameter, rewire, when, action, output-source and comment. ``key`` names the field,
    parameter or port. ``old`` and ``new`` are plain values, or ``ABSENT``. Only ``with_moves`` gives the kind move,
    whose ``new`` lists a parameter's new paths.

    Changes on the canvas are listed apart: restyle, add-drawing, remove-drawing, and enter-frame and leave-frame, whose
    ``new`` or ``old`` is the step or comment.
    """

    kind: str
    views: tuple[Workflow, Workflow]
    """The old and new workflow or subworkflow that it is in."""
    before: Part | None = None
    after: Part | None = None
    key: str = ""
    old: Any = ABSENT
    new: Any = ABSENT

    @property
    def part(self) -> Part | None:
        """The part as it is now, or as it last was. None for the workflow's own fields."""
        return self.after or self.before

    @property
    def changes_behaviour(self) -> bool:
        """Whether a run can differ in more than names and descriptions."""
        return self.kind not in _NO_BEHAVIOUR

    @property
    def is_report(self) -> bool:
        """Whether it is a change of a workflow's report."""
        return (self.kind, self.key) == ("metadata", "report")

    @property
    def sentence(self) -> str:
        """The change in words, with what it concerns."""
        return ": ".join(describe(self))


def describe(change: Change) -> tuple[str, str]:
    """What a change concerns, and what happened to it."""
    parent = change.views[1].parent
    where = f" in {parent.full_title}" if parent else ""
    part = change.part
    if part is not None:
        subject = _title(part) + where
    else:
        subject = f"subworkflow of {parent.full_title}" if parent else "workflow"
    return subject, _PHRASES.get(change.kind, _field)(change)


def _title(part: Step | Output | Comment) -> str:
    if isinstance(part, Comment) and part.kind == "freehand":
        return "a drawing"
    if isinstance(part, Comment):
        return f"{'frame' if part.kind == 'frame' else 'comment'} {quoted(_short(part.text, _LONGEST_COMMENT))}"
    if isinstance(part, Output):
        return f"output {quoted(part.label)}" if part.label else f"unlabelled output of {part.source.title}"
    return part.title


def _short(text: str, most: int = _LONGEST) -> str:
    return text if len(text) <= most else text[: most - len("...")] + "..."


def _value(value: Any) -> str:
    return "a value asked for at run time" if is_runtime(value) else _short(quoted(value))


def _from_to(name: str, old: Any, new: Any, show: Callable[[Any], str] = _value) -> str:
    if new is ABSENT:
        return f"{name} removed (was {show(old)})"
    if old is ABSENT:
        return f"{name} set to {show(new)}"
    if isinstance(old, str) and isinstance(new, str) and max(len(old), len(new)) > _LONGEST:
        start = max(0, next(changed_parts(old, new), (0,))[0] - _CONTEXT)  # begin near the first difference
        if start:
            old, new = f"...{old[start:]}", f"...{new[start:]}"
    return f"{name} changed from {show(old)} to {show(new)}"


def _field(change: Change) -> str:
    return _from_to(quoted(change.key) if change.kind == "parameter" else change.key, change.old, change.new)


def _added(change: Change) -> str:
    part = change.after
    if isinstance(part, Output):
        return f"added, from {part.source.title}"
    if not isinstance(part, Step):
        return "added"
    if part.is_input:
        default = f", default {_value(part.definition['default'])}" if "default" in part.definition else ""
        optional = "optional " if part.definition.get("optional") else ""
        return f"added ({optional}{part.definition['type']}{default})"
    what = f"{part.tool.name} {part.tool.version or ''}".rstrip() if part.tool else part.kind
    sources = ", ".join(dict.fromkeys(source.title for source in part.sources()))
    return f"added ({what}), fed by {_short(sources)}" if sources else f"added ({what})"


def _tool(change: Change) -> str:
    old, new = (dict(() if side is ABSENT else side) for side in (change.old, change.new))
    tools = Tool(old.get("id")), Tool(new.get("id"))
    if tools[0].lineage != tools[1].lineage:
        names = [tool.lineage if tools[0].name == tools[1].name else tool.name for tool in tools]
        return f"{names[0]} {old.get('version', '')} replaced by {names[1]} {new.get('version', '')}".rstrip()
    facts = ("version", "revision", "id", "embedded", "plan", "repository")
    name = next(name for name in facts if old.get(name) != new.get(name))
    return _from_to(f"{tools[1].name} {name}".strip(), old.get(name, ABSENT), new.get(name, ABSENT))


def _rewire(change: Change) -> str:
    old, new = (side is not ABSENT and " and ".join(side) for side in (change.old, change.new))
    if not new:
        return f"{quoted(change.key)} disconnected from {old}"
    return f"{quoted(change.key)} now takes {new}" + (f" instead of {old}" if old else "")


def _action(change: Change) -> str:
    kind, _, port = change.key.partition(":")
    shorts = [
        None if side is ABSENT else action_shorthand(kind, side) or (kind, side) for side in (change.old, change.new)
    ]
    name = next(short[0] for short in shorts if short)
    if name == "hide":
        return f"port {quoted(port)} is {'now' if shorts[1] else 'no longer'} hidden"
    return _from_to(f"{name} on port {quoted(port)}", *(short[1] if short else ABSENT for short in shorts))


_PHRASES: dict[str, Callable[[Change], str]] = {
    **{f"add-{noun}": _added for noun in ("input", "step", "output", "comment", "drawing")},
    **{f"remove-{noun}": lambda _: "removed" for noun in ("input", "step", "output", "comment", "drawing")},
    "tool": _tool,
    "rewire": _rewire,
    "action": _action,
    "move": lambda change: f"{quoted(change.key)} moved to {' and '.join(map(quoted, change.new))}",
    "enter-frame": lambda change: f"now holds {_title(change.new)}",
    "leave-frame": lambda change: f"no longer holds {_title(change.old)}",
    "output-source": lambda change: f"now shows {change.new} instead of {change.old}",
}
