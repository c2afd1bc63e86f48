"""An upgrade for the terminal, as JSON, and as the files of its pull requests."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from gxsmith.document.markdown import escape
from gxsmith.phrases import counted
from gxsmith.render.pull_request import describe_pull_request
from gxsmith.render.terminal import coloured, shown
from gxsmith.upgrade import Choice, FolderUpgrade, Upgrade, WorkflowUpgrade

__all__ = ["upgrade_files", "upgrade_lines", "upgrade_markdown", "upgrade_values"]

_INDENT = " " * 18


def upgrade_lines(upgrade: Upgrade) -> Iterator[str]:
    """Each step that moved, stayed for a reason, or needs a person. Then the totals and the files."""
    for workflow in upgrade.workflows:
        groups: dict[tuple[object, ...], list[Choice]] = {}
        for choice in workflow.choices:
            if choice.status != "current" or choice.notes or choice.needs:
                key = (choice.status, choice.tool, *choice.notes, *choice.needs)
                groups.setdefault(key, []).append(choice)
        if groups:
            yield shown(workflow.path)
        for first, *others in groups.values():
            moved = f" to {first.version}" if first.status in ("upgraded", "by hand") else ""
            where = first.step.full_title
            if others:
                where += f" and {counted(len(others), 'other')}"
            yield f"  {coloured(first.status.ljust(15))} " + shown(
                f"{first.tool.tool} {first.current or '(no version)'}{moved}: {where}"
            )
            yield from (_INDENT + shown(note) for note in first.notes)
            yield from (f"{_INDENT}needs a person: {shown(need)}" for need in first.needs)
        yield from (f"  tests: {shown(note)}" for note in workflow.notes)
        yield from (f"  tests need: {shown(need)}" for need in workflow.needs)
        if workflow.by_hand:
            yield "  To finish, check this change-set, save it, and give it to gxsmith update:"
            yield from ("    " + shown(line) for line in workflow.by_hand.to_yaml().splitlines())
    yield from (f"{coloured('warning')}: {shown(warning)}" for warning in upgrade.warnings)
    yield from (f"{coloured('error')}: {shown(line)}" for error in upgrade.errors for line in str(error).splitlines())
    yield from (f"release: {release} in {shown(folder)}" for folder, release in upgrade.releases.items())
    yield from (f"wrote {shown(path)}" for path in upgrade.written)
    totals = Counter(choice.status for workflow in upgrade.workflows for choice in workflow.choices)
    yield f"{counted(totals.total(), 'tool step')}: " + (
        ", ".join(f"{n} {name}" for name, n in totals.items()) or "none"
    )


def upgrade_markdown(upgrade: Upgrade) -> str:
    """The pull request of each folder that has changed or needs a person, under its title."""
    texts = map(describe_pull_request, _notable(upgrade))
    return "\n".join(f"# {escape(text.title)}\n\n{text.body}" for text in texts)


def upgrade_values(upgrade: Upgrade) -> dict[str, Any]:
    """Plain values. Each folder has all that its pull request is made of."""
    return {
        "version": 1,
        "complete": upgrade.is_complete,
        "folders": [_folder_values(folder) for folder in upgrade.folders],
        "errors": list(map(str, upgrade.errors)),
        "warnings": upgrade.warnings,
        "written": list(map(str, upgrade.written)),
    }


def upgrade_files(upgrade: Upgrade, target: Path) -> dict[Path, str]:
    """A pull request's body and the change-sets to finish, in a subfolder of ``target`` for each folder."""
    files = {}
    folders = _notable(upgrade)
    top = Path(os.path.commonpath([each.folder.resolve().parent for each in folders])) if folders else target
    for each in folders:
        home = target / each.folder.resolve().relative_to(top)
        files[home / "pull-request.md"] = describe_pull_request(each).body
        for workflow in each.workflows:
            if workflow.by_hand:
                files[home / f"finish-{workflow.path.name}.changes.yml"] = workflow.by_hand.to_yaml()
    return files


def _notable(upgrade: Upgrade) -> list[FolderUpgrade]:
    return [folder for folder in upgrade.folders if folder.release or folder.needs_person]


def _folder_values(folder: FolderUpgrade) -> dict[str, Any]:
    return {
        "folder": folder.folder.as_posix(),
        "release": folder.release,
        "changelog": folder.changelog,
        "needs_person": folder.needs_person,
        **to_builtins(describe_pull_request(folder)),
        "files": [path.as_posix() for path in folder.patch.paths],
        "patch": folder.patch.unified(),
        "workflows": [_workflow_values(workflow) for workflow in folder.workflows],
    }


def _workflow_values(workflow: WorkflowUpgrade) -> dict[str, Any]:
    return {
        "path": workflow.path.as_posix(),
        "steps": [_choice_values(choice) for choice in workflow.choices],
        "changeset": workflow.by_hand.to_yaml() if workflow.by_hand else None,
        "tests": workflow.notes,
        "tests_need": workflow.needs,
    }


def _choice_values(choice: Choice) -> dict[str, Any]:
    """One step as plain values. ``to`` is the newest version, whether or not the step has moved to it."""
    return {
        "step": choice.step.full_title,
        "tool": choice.tool.unversioned,
        "status": choice.status,
        "from": choice.current,
        "to": choice.version,
        "revision": choice.revision,
        "parameters": to_builtins(choice.parameters),
        "notes": choice.notes,
        "needs": choice.needs,
    }
