"""An upgrade, for the terminal."""

from collections import Counter
from collections.abc import Iterator

from gxsmith.phrases import counted
from gxsmith.render.terminal import coloured, shown
from gxsmith.upgrade import Choice, Upgrade

__all__ = ["upgrade_lines"]

_INDENT = " " * 18


def upgrade_lines(upgrade: Upgrade) -> Iterator[str]:
    """Each step that moved, stayed for a reason, or needs a person. Then the totals and the files."""
    for workflow in upgrade.workflows:
        groups: dict[tuple[object, ...], list[Choice]] = {}
        for choice in workflow.choices:
            if choice.status != "current" or choice.notes:
                groups.setdefault((choice.status, choice.tool.tool, choice.current, *choice.notes), []).append(choice)
        if groups:
            yield shown(workflow.path)
        for first, *others in groups.values():
            moved = f" to {first.version}" if first.status in ("upgraded", "by hand") else ""
            where = first.step.full_title
            if others:
                where += f" and {counted(len(others), 'other')}"
            yield f"  {coloured(first.status.ljust(15))} " + shown(f"{first.tool.tool} {first.current}{moved}: {where}")
            yield from (_INDENT + shown(note) for note in first.notes)
        yield from (f"  tests: {shown(note)}" for note in workflow.notes)
        if workflow.by_hand:
            yield "  To finish, check this change-set, save it, and give it to gxsmith update:"
            yield from ("    " + shown(line) for line in workflow.by_hand.to_yaml().splitlines())
    yield from (f"{coloured('error')}: {shown(line)}" for error in upgrade.errors for line in str(error).splitlines())
    yield from (f"release: {release} in {shown(folder)}" for folder, release in upgrade.releases.items())
    yield from (f"wrote {shown(path)}" for path in upgrade.written)
    totals = Counter(choice.status for workflow in upgrade.workflows for choice in workflow.choices)
    yield f"{counted(totals.total(), 'tool step')}: " + (
        ", ".join(f"{n} {name}" for name, n in totals.items()) or "none"
    )
