"""The copies that a write keeps beside each file, and what they show when a run was killed before it removed them."""

import os
from pathlib import Path

from gxsmith.errors import GxsmithError, Location
from gxsmith.patterns import lazy_regex

__all__ = ["describe_leftovers", "leftovers_in", "refuse_half_written", "spare_paths"]

_SPARE = lazy_regex(r"\.(?:(?P<name>.+)\.)?gxsmith-[0-9a-f]{12}\.(?:old|new)")  # .w.ga.gxsmith-0123456789ab.old
_LONGEST_NAME = 220  # bytes, so that a copy's name stays within the usual 255
_HINT = "to undo that run, move each .old file over the file that it names; then delete the copies that remain"
_RANDOM_BYTES = 6  # the 12 digits in _SPARE


def spare_paths(target: Path) -> tuple[Path, Path]:
    """Where a file's new text waits, and where its old text is kept."""
    name = os.fsencode(target.name)[:_LONGEST_NAME].decode(errors="ignore")
    stem = f".{name}.gxsmith-{os.urandom(_RANDOM_BYTES).hex()}"
    return target.with_name(f"{stem}.new"), target.with_name(f"{stem}.old")


def leftovers_in(folder: Path) -> list[Path]:
    """The copies in a folder. While the folder is locked, they are those of a run that was killed."""
    try:
        return sorted(path for path in folder.iterdir() if "gxsmith-" in path.name and _SPARE.fullmatch(path.name))
    except OSError:
        return []


def describe_leftovers(leftovers: list[Path]) -> str:
    """A warning that names the copies of one folder."""
    names = ", ".join(path.name for path in leftovers)
    return f"warning: {leftovers[0].parent}: a run was killed while it wrote here, and left {names}\n  hint: {_HINT}"


def refuse_half_written(folder: Path) -> None:
    """Raise if a killed run changed some of a folder's files and not others. Further edits would build on that."""
    leftovers = leftovers_in(folder)
    waiting = [path for path in leftovers if path.suffix == ".new"]
    replaced = [path for path in leftovers if path.with_suffix(".new") not in waiting and _differs_from_file(path)]
    if waiting and replaced:
        message = f"a run was killed after it changed {_file_of(replaced[0]).name} and before it changed "
        raise GxsmithError(message + _file_of(waiting[0]).name, Location(str(replaced[0])), _HINT)


def _file_of(spare: Path) -> Path:
    match = _SPARE.fullmatch(spare.name)
    return spare.parent / match["name"] if match and match["name"] else spare


def _differs_from_file(old: Path) -> bool:
    import filecmp

    try:
        return not filecmp.cmp(old, _file_of(old), shallow=False)
    except OSError:
        return True
