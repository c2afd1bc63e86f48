"""What ``fix`` did, for a terminal, and its change-sets."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from click import style

from gxsmith.fix import Fixes, FolderFix
from gxsmith.phrases import counted
from gxsmith.render.terminal import coloured, shown, with_hints

if TYPE_CHECKING:
    from gxsmith.edit.changeset.model import ChangeSet

__all__ = ["changesets_yaml", "fix_lines"]


def fix_lines(fixes: Fixes) -> Iterator[str]:
    """For each folder what changed, what to look at and what is left. The totals come last."""
    for folder in fixes.folders:
        if lines := dict(_folder_lines(folder, "fixed" if fixes.is_written else "would fix")):
            yield style(shown(folder.folder), bold=True)
            yield from with_hints((f"  {line}", hint) for line, hint in lines.items())
    files, left = counted(len(fixes.patch.paths), "file"), fixes.remaining
    before, unsafe = sum(len(folder.before) for folder in fixes.folders), sum(bool(one.fix) for one in left)
    changed = f"Changed {files}" if fixes.is_written else f"Would change {files}"
    rest = " for a person" if left else ""
    if unsafe:
        rest = f" ({unsafe} for --unsafe, {len(left) - unsafe} for a person)"
    yield f"{changed}. Required findings: {before} before, {len(left)} left{rest}."


def changesets_yaml(changesets: "Mapping[Path, ChangeSet]") -> str:
    """One YAML document for each workflow."""
    return "---\n".join(f"# For gxsmith update, on {shown(path)}\n{one.to_yaml()}" for path, one in changesets.items())


def _folder_lines(folder: FolderFix, verb: str) -> Iterator[tuple[str, str | None]]:
    """Each line, with a hint where a person has to act."""
    prefix = f"{shown(folder.folder)}/"

    def short(text: object) -> str:
        return shown(text).removeprefix(prefix)

    yield from ((f"{style(verb, fg='green')} {short(one.file)}: {shown(one.text)}", None) for one in folder.repairs)
    yield from ((f"{coloured('warning')} {short(warning)}", None) for warning in folder.warnings)
    for one in sorted(folder.remaining, key=lambda finding: not finding.fix):
        need = style("needs --unsafe", fg="yellow") if one.fix else style("needs a person", fg="red")
        line = f"{need} {short(one.location)}: {shown(one.message)} {style(f'[{one.check}]', dim=True)}"
        yield line, None if one.fix else one.hint
