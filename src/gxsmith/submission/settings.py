"""``.gxsmith.yml``: the settings of a whole repository, and the waivers and holds of one folder.

Nothing in these files can name a host, so no submission can make gxsmith contact one.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, Literal, TypeVar

from msgspec import Struct

from gxsmith.document import Document, Place, load
from gxsmith.document.paths import confined, inside, is_repository
from gxsmith.document.remembering import once_per_job
from gxsmith.errors import GxsmithError, Location, Mistakes, quoted, suggest

__all__ = [
    "SETTINGS",
    "Hold",
    "Settings",
    "Waiver",
    "entries_for",
    "holds_for",
    "is_top",
    "read_settings",
    "tool_dirs_by_folder",
]

T = TypeVar("T")
Weight = Literal["required", "optional"]

SETTINGS = ".gxsmith.yml"

_FOLDER_KEYS = ("waive", "holds")
_REPOSITORY_KEYS = ("profile", "weights", "tool_dirs", *_FOLDER_KEYS)


class Waiver(Struct, frozen=True):
    """A check that is set aside. With ``matching``, only for the findings whose message holds that text."""

    check: str
    reason: str
    matching: str | None
    at: Location
    paths: tuple[str, ...] = ()
    """Patterns for the files or folders that it is for, from the folder of the settings. None of them means all."""

    @property
    def scope(self) -> tuple[str, str | None, tuple[str, ...]]:
        """What it sets aside, whatever its reason and its line."""
        return self.check, self.matching, self.paths

    def covers(self, check: str, message: str) -> bool:
        """Whether a finding is waived, wherever it is."""
        return check == self.check and (self.matching or "") in message

    def is_for(self, path: str) -> bool:
        """Whether it holds for a file, given by its path from the folder of the settings."""
        return _is_among(path, self.paths)


class Hold(Struct, frozen=True):
    """A tool that ``upgrade`` leaves at its version. ``paths`` are as in a waiver."""

    tool: str
    reason: str
    at: Location
    paths: tuple[str, ...] = ()


class Settings(Struct, frozen=True):
    """What one ``.gxsmith.yml`` says. ``Settings()`` stands for no file."""

    profile: str | None = None
    weights: dict[str, Weight] = {}
    waivers: list[Waiver] = []
    holds: list[Hold] = []
    tool_dir_lines: dict[Path, Location] = {}
    """Where each of ``tool_dirs`` is written."""

    @property
    def tool_dirs(self) -> list[Path]:
        """Folders of tool XML. Each lies inside the repository."""
        return list(self.tool_dir_lines)

    def existing_tool_dirs(self) -> list[Path]:
        """The folders of tool XML. Each that is not there is a mistake."""
        hint = 'correct the path, which starts at the top of the repository, or take it out of "tool_dirs"'
        errors = [
            GxsmithError(f'"tool_dirs" names {quoted(str(folder))}, which is not a folder', at, hint)
            for folder, at in self.tool_dir_lines.items()
            if not os.path.isdir(folder)  # noqa: PTH112 (no name is too long or odd for it)
        ]
        if errors:
            raise Mistakes(errors)
        return self.tool_dirs


def is_top(folder: Path) -> bool:
    """Whether a folder is the top of a repository. Settings beside a ``workflows`` folder show that too."""
    if is_repository(folder):
        return True
    return os.path.isfile(folder / SETTINGS) and os.path.isdir(folder / "workflows")  # noqa: PTH112, PTH113


@once_per_job
def _settings_in(folder: Path) -> Settings:
    """The settings that lie in this very folder. The names of checks and profiles are taken on trust."""
    path = folder / SETTINGS
    if not os.path.lexists(path):
        return Settings()
    return read_settings(load(confined(path)), folder, is_repository=is_top(folder))


@once_per_job
def _top_above(folder: Path) -> Path | None:
    return next(filter(is_top, (folder, *folder.parents)), None)


def _top_as_spelt(folder: Path) -> Path | None:
    """The top of the repository around a folder, as a relative path if the folder's is one."""
    top = _top_above(folder.resolve())
    return top if top is None or folder.is_absolute() else Path(os.path.relpath(top))


def tool_dirs_by_folder(folders: Iterable[Path]) -> dict[Path, tuple[Path, ...]]:
    """The folders of tool XML that the repository around each folder names. Each repository's file is read once."""
    tops = {folder: _top_as_spelt(folder) for folder in folders}
    named = {top: tuple(_settings_in(top).existing_tool_dirs()) for top in dict.fromkeys(tops.values()) if top}
    return {folder: named[top] if top else () for folder, top in tops.items()}


def holds_for(workflow: Path) -> list[Hold]:
    """The holds that apply to a workflow file."""
    return [entry for entry in entries_for(workflow) if isinstance(entry, Hold)]


def entries_for(file: Path) -> list[Waiver | Hold]:
    """The waivers and holds whose paths cover a file: those of its folder, and those of the repository around it."""
    folder = file.parent.resolve()
    top = _top_above(folder) or folder
    found: list[Waiver | Hold] = []
    for home in dict.fromkeys([folder, top]):
        path, settings = (folder / file.name).relative_to(home).as_posix(), _settings_in(home)
        found += [waiver for waiver in settings.waivers if waiver.is_for(path)]
        found += [hold for hold in settings.holds if _is_among(path, hold.paths)]
    return found


def read_settings(
    document: Document,
    folder: Path,
    *,
    is_repository: bool,
    checks: Collection[str] | None = None,
    profiles: Collection[str] | None = None,
) -> Settings:
    """Read the file of a ``folder``, or raise all its mistakes.

    ``checks`` are the ids that may be waived or weighed, and ``profiles`` the names that may be chosen.
    """
    top = Place(document)
    if not isinstance(top.value or {}, dict):
        raise GxsmithError('the file must hold a mapping, with keys such as "waive"', top.location)
    reader = _Reader(folder, checks, profiles)
    reader.note_unknown_keys(top, is_at_top=is_repository)
    reader.note_repeated_keys(document)
    tool_dirs = dict(reader.each(reader.tool_dir, top / "tool_dirs", list))
    settings = Settings(
        profile=reader.attempt(reader.profile, top / "profile"),
        weights=dict(reader.each(reader.weight, top / "weights", dict)),
        waivers=list(reader.each(reader.waiver, top / "waive", list)),
        holds=list(reader.each(_hold, top / "holds", list)),
        tool_dir_lines=tool_dirs,
    )
    if reader.errors:
        raise Mistakes(reader.errors)
    return settings


class _Reader:
    """Reads the parts of one file, and collects their mistakes."""

    def __init__(self, folder: Path, checks: Collection[str] | None, profiles: Collection[str] | None) -> None:
        self._folder, self._checks, self._profiles = folder, checks, profiles
        self.errors: list[GxsmithError] = []

    def note_unknown_keys(self, top: Place, *, is_at_top: bool) -> None:
        for key in top.value or {}:
            if key not in _REPOSITORY_KEYS:
                hint = suggest(str(key), _REPOSITORY_KEYS) or f"the settings are {', '.join(_REPOSITORY_KEYS)}"
                self.errors.append(GxsmithError(f"there is no setting {quoted(key)}", (top / key).location, hint))
            elif key not in _FOLDER_KEYS and not is_at_top:
                hint = f"move it to the {SETTINGS} at the top of the repository"
                self.errors.append(GxsmithError(f"a folder cannot set {quoted(key)}", (top / key).location, hint))

    def note_repeated_keys(self, document: Document) -> None:
        for key in document.repeated_keys():
            message = f"{quoted(key.route[-1])} is overridden by the same key on line {key.overridden_at.line}"
            self.errors.append(GxsmithError(message, key.at, "merge the two entries"))

    def attempt(self, read: Callable[[Place], T], place: Place) -> T | None:
        try:
            return read(place)
        except GxsmithError as error:
            self.errors.append(error)
            return None

    def each(self, read: Callable[[Place], T], place: Place, kind: type) -> Iterator[T]:
        """What ``read`` makes of each entry of a list or a mapping."""
        entries = kind() if place.value is None else place.value
        if not isinstance(entries, kind):
            wanted = "a list" if kind is list else "a mapping"
            self.errors.append(GxsmithError(f"{quoted(place.route[-1])} must be {wanted}", place.location))
            return
        keys: Any = entries if isinstance(entries, dict) else range(len(place.value or ()))
        for key in keys:
            if (entry := self.attempt(read, place / key)) is not None:
                yield entry

    def profile(self, place: Place) -> str | None:
        if place.value is None:
            return None
        name = str(place.value).lower()
        if self._profiles is not None and name not in self._profiles:
            hint = f"use {' or '.join(self._profiles)}"
            raise GxsmithError(f"there is no profile {quoted(place.value)}", place.location, hint)
        return name

    def weight(self, place: Place) -> tuple[str, Weight]:
        check = self._known_check(str(place.route[-1]), "weighed", place)
        if place.value not in ("required", "optional"):
            hint = 'write "required" or "optional"; to set a check aside, waive it with a reason'
            raise GxsmithError(f"{quoted(place.value)} is no weight", place.location, hint)
        return check, place.value

    def waiver(self, place: Place) -> Waiver:
        _check_entry(place, "waiver", ("check", "reason", "matching", "paths"))
        check = self._known_check(_text(place / "check"), "waived", place)
        reason = _reason(place, f"the waiver of {quoted(check)}")
        return Waiver(check, reason, _text(place / "matching") or None, place.location, _patterns(place / "paths"))

    def tool_dir(self, place: Place) -> tuple[Path, Location]:
        written = _text(place)
        path = inside(self._folder, written) if written and ":" not in written else None
        if path is None or PureWindowsPath(written).root:
            hint = "settings never name a server; give one with --tool-shed or --galaxy-url"
            raise GxsmithError(f"{quoted(written)} is no folder inside the repository", place.location, hint)
        return path, place.location

    def _known_check(self, check: str, verb: str, place: Place) -> str:
        if self._checks is not None and check not in self._checks:
            hint = suggest(check, self._checks)
            raise GxsmithError(f"{quoted(check)} is not a check that can be {verb}", place.location, hint)
        return check


def _hold(place: Place) -> Hold:
    _check_entry(place, "hold", ("tool", "reason", "paths"))
    if not (tool := _text(place / "tool")):
        raise GxsmithError("this hold names no tool", place.location, 'add "tool"')
    return Hold(tool, _reason(place, f"the hold of {quoted(tool)}"), place.location, _patterns(place / "paths"))


def _check_entry(place: Place, noun: str, keys: tuple[str, ...]) -> None:
    if not isinstance(place.value, dict):
        raise GxsmithError(f'a {noun} must be a mapping with "{keys[0]}" and "reason"', place.location)
    for key in place.value:
        if key not in keys:
            raise GxsmithError(f"a {noun} has no key {quoted(key)}", place.location, suggest(str(key), keys))


def _text(place: Place) -> str:
    if isinstance(place.value, list | dict):
        raise GxsmithError(f"one text is expected here, and not {quoted(place.value)}", place.location)
    return "" if place.value is None else str(place.value).strip()


def _reason(entry: Place, title: str) -> str:
    if not (reason := _text(entry / "reason")):
        raise GxsmithError(f"{title} gives no reason", entry.location, 'add "reason"')
    return reason


def _patterns(place: Place) -> tuple[str, ...]:
    """One pattern or a list of them. An empty list is refused, since it would read as "everywhere"."""
    if place.route[-1] not in place.document.get(place.route[:-1]):
        return ()
    places = [place / index for index in range(len(place.value))] if isinstance(place.value, list) else [place]
    patterns = tuple(PurePosixPath(_text(one)).as_posix().strip("/") for one in places if _text(one))
    if not patterns:
        raise GxsmithError('"paths" names no path', place.location, "leave it out to mean every path")
    return patterns


def _is_among(path: str, patterns: tuple[str, ...]) -> bool:
    """Whether a pattern matches the file or a folder around it. A ``*`` matches across slashes too."""
    if not patterns:
        return True
    names = [path, *map(str, PurePosixPath(path).parents)]
    return any(fnmatchcase(name, pattern) for name in names for pattern in patterns)
