"""One folder's upgrade as the title and the Markdown body of a pull request."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any

from msgspec import Struct

from gxsmith.document.markdown import cell, code, escape, fence
from gxsmith.errors import spelt_out
from gxsmith.phrases import counted
from gxsmith.upgrade import Choice, FolderUpgrade, ParameterChange, WorkflowUpgrade

__all__ = ["PullRequestText", "describe_pull_request"]

_LONGEST_TITLE = 256
_LONGEST_BODY = 65_536
"""GitHub's limits, in characters."""
_LONGEST_VALUE = 80
_MOST_STEPS_NAMED = 3
_CUT = "The rest does not fit in a pull request. `gxsmith upgrade --dry-run` on this folder prints all of it."
_NOTES_ON_PARAMETERS = ("new: ", "gone: ", "moved: ", "the default of ")
"""The starts of the notes that a step's ``parameters`` tell too."""

_Use = tuple[WorkflowUpgrade, Choice]


class PullRequestText(Struct, frozen=True):
    """A title in plain text, and a body in Markdown."""

    title: str
    body: str


def describe_pull_request(folder: FolderUpgrade) -> PullRequestText:
    """What to say in the pull request for one of an upgrade's folders."""
    return PullRequestText(_title(folder), _body(folder))


def _title(folder: FolderUpgrade) -> str:
    """One line, with the folder and its new release."""
    release = f" to {folder.release}" if folder.release else ""
    return spelt_out(f"Update {folder.folder.resolve().name}{release}").replace("\n", " ")[:_LONGEST_TITLE]


def _body(folder: FolderUpgrade) -> str:
    """What needs a person comes first, so that it is never what a long body loses."""
    uses = [(workflow, choice) for workflow in folder.workflows for choice in workflow.choices]
    name = _namer(folder)
    sections = {
        "Needs a person": _needs(folder, uses, name),
        "Versions": _versions(uses, name),
        "Parameters": _parameters(uses, name),
        "Left as they are": _left(uses, name),
        "Tests": (f"- {escape(note)}\n" for workflow in folder.workflows for note in workflow.notes),
    }
    blocks = [_summary(folder, uses) + "\n"]
    for title, section in sections.items():
        if parts := list(section):
            blocks += [f"\n## {title}\n\n", *parts]
    return _within_limit(blocks)


def _summary(folder: FolderUpgrade, uses: list[_Use]) -> str:
    place = code(folder.folder.resolve().name)
    if not folder.release:
        return f"Nothing in {place} has changed."
    moved = sum(choice.status == "upgraded" for _, choice in uses)
    repinned = sum(choice.status != "upgraded" and bool(choice.revision) for _, choice in uses)
    counts = ((moved, "moved to a new version"), (repinned, "repinned to today's revision"))
    done = " and ".join(f"{counted(count, 'step')} {what}" for count, what in counts if count)
    return f"Release {code(folder.release)} of {place} has {done}. Its tests have not been run."


def _needs(folder: FolderUpgrade, uses: list[_Use], name: Callable[[list[_Use]], str]) -> Iterator[str]:
    for group in _grouped(uses, lambda choice: choice.needs_person):
        choice = group[0][1]
        stays = f"stays at {code(choice.current or 'any version')}"
        state = {
            "by hand": f"{stays}, and cannot move to {code(str(choice.version))} by itself",
            "could not check": f"{stays}, and could not be checked",
            "upgraded": f"is now at {code(str(choice.version))}",
        }.get(choice.status, stays)
        reasons = choice.needs if choice.status == "upgraded" else [*choice.notes, *choice.needs]
        yield f"- [ ] {code(choice.tool.tool)} in {name(group)} {state}.\n"
        yield from (f"  - {escape(reason)}\n" for reason in reasons)
    yield from (f"- [ ] Tests: {escape(need)}\n" for workflow in folder.workflows for need in workflow.needs)
    for workflow in folder.workflows:
        if workflow.by_hand:
            changeset = workflow.by_hand.to_yaml()
            task = "check this change-set and replace each `TODO`" if "TODO" in changeset else "check this change-set"
            yield (
                f"\nTo finish {code(workflow.path.name)}, {task}. Save it, and give the workflow and that file to "
                f"`gxsmith update`.\n\n{fence(changeset, 'yaml')}\n"
            )


def _versions(uses: list[_Use], name: Callable[[list[_Use]], str]) -> Iterator[str]:
    rows: dict[tuple[str | None, ...], list[_Use]] = {}
    for workflow, choice in uses:
        if choice.status == "upgraded" or choice.revision:
            new = choice.version if choice.status == "upgraded" else choice.current
            rows.setdefault((choice.tool.tool, choice.current, new, choice.revision), []).append((workflow, choice))
    if rows:
        yield "| Tool | From | To | Revision | In |\n|---|---|---|---|---|\n"
    for key, group in rows.items():
        yield f"| {' | '.join(cell(part) if part else '' for part in key)} | {name(group)} |\n"


def _parameters(uses: list[_Use], name: Callable[[list[_Use]], str]) -> Iterator[str]:
    groups = _grouped(uses, lambda choice: choice.status == "upgraded")
    unchanged = []
    for group in groups:
        choice = group[0][1]
        lines = [_parameter(*same) for _, same in groupby(choice.parameters, attrgetter("kind", "path"))]
        lines += [escape(note) for note in choice.notes if not note.startswith(_NOTES_ON_PARAMETERS)]
        if lines:
            yield f"- {code(choice.tool.tool)} {code(str(choice.version))} in {name(group)}\n"
            yield from (f"  - {line}\n" for line in lines)
        else:
            unchanged.append(code(choice.tool.tool))
    if unchanged:
        yield f"- Nothing is new, moved or has another default in the steps of {', '.join(dict.fromkeys(unchanged))}"
        yield " that are not listed above.\n" if len(unchanged) < len(groups) else ".\n"


def _parameter(change: ParameterChange, *copies: ParameterChange) -> str:
    path = code(change.path)
    match change.kind:
        case "new":
            return f"{path} is new" + (f", and is {_value(change.new)}" if change.new is not None else "")
        case "moved":
            return f"{path} has moved to {' and '.join(code(str(each.to)) for each in (change, *copies))}"
        case "gone":
            return f"{path} is gone"
    effect = "the step keeps its own value" if change.kept else "**the step follows it**"
    return f"the default of {path} went from {_value(change.old)} to {_value(change.new)}; {effect}"


def _value(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return code(text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}...")


def _left(uses: list[_Use], name: Callable[[list[_Use]], str]) -> Iterator[str]:
    def is_left(choice: Choice) -> bool:
        is_remarkable = choice.status in ("held", "not found") or (choice.status == "current" and bool(choice.notes))
        return is_remarkable and not choice.needs_person

    for group in _grouped(uses, is_left):
        choice = group[0][1]
        reason = f": {escape('; '.join(choice.notes))}" if choice.notes else ""
        version = code(choice.current or "any version")
        yield f"- {code(choice.tool.tool)} {version} in {name(group)} is {choice.status}{reason}\n"


def _grouped(uses: list[_Use], is_wanted: Callable[[Choice], bool]) -> list[list[_Use]]:
    """The wanted steps, with those together of which there is the same to say."""
    groups: dict[tuple[object, ...], list[_Use]] = {}
    for workflow, choice in uses:
        if is_wanted(choice):
            key = (choice.status, choice.tool, choice.version, repr(choice.parameters), *choice.notes, *choice.needs)
            groups.setdefault(key, []).append((workflow, choice))
    return list(groups.values())


def _namer(folder: FolderUpgrade) -> Callable[[list[_Use]], str]:
    """How to name some steps: with their files, where the folder has several."""

    def name(group: list[_Use]) -> str:
        titles = [
            escape(choice.step.full_title + (f" of {workflow.path.name}" if len(folder.workflows) > 1 else ""))
            for workflow, choice in group[:_MOST_STEPS_NAMED]
        ]
        others = len(group) - len(titles)
        return ", ".join(titles) + (f" and {counted(others, 'other')}" if others else "")

    return name


def _within_limit(blocks: Iterable[str]) -> str:
    """As many whole blocks as fit, so that no code block is left open."""
    ending = f"\n{_CUT}\n"
    kept: list[str] = []
    room = _LONGEST_BODY - len(ending)
    for block in blocks:
        room -= len(block)
        if room < 0:
            return "".join([*kept, ending])
        kept.append(block)
    return "".join(kept)
