"""Keep a tool call inside the root folder, whichever code opens the file.

A workflow names other files in many ways, and any of them may be a link. So the check is not made by each reader: it
is made where Python itself opens a file, lists a folder or starts a program, through an audit hook.
"""

import errno
import os
import site
import subprocess
import sys
import sysconfig
import tempfile
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import Context, ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from gxsmith.errors import GxsmithError, Location

__all__ = ["OUTSIDE", "RootGuard"]

OUTSIDE = "it lies outside the server's root folder"

_LISTS = ("os.listdir", "os.scandir")
_WRITES = {
    **dict.fromkeys(("os.chmod", "os.mkdir", "os.remove", "os.rmdir", "os.truncate", "os.utime"), 1),
    **dict.fromkeys(("os.link", "os.rename", "os.symlink"), 2),
}
"""How many of each event's first arguments are paths."""
_WATCHED = frozenset(("open", "subprocess.Popen", "tempfile.mkdtemp", *_LISTS, *_WRITES))
_WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_TRUSTED_MODULES = ("importlib.", "gxsmith.tools.", "filelock.", "tempfile")
"""Modules whose files no caller chooses: imports, the tool cache and named tool folders, locks and scratch folders."""
_LIBRARIES = (
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
    str(Path(__file__).parents[1]),
)
_GIT_PLACES = ("--git-path", "objects", "--git-dir", "--git-common-dir", "--show-toplevel")

_current: ContextVar["RootGuard | None"] = ContextVar("guard", default=None)


class RootGuard:
    """The limits of one call. ``refused`` lists what it was kept from reading, since some readers just go on."""

    def __init__(self, root: Path, allow_writes: bool) -> None:
        self.refused: list[str] = []
        self._root = root
        self._allow_writes = allow_writes
        self._repositories: set[str] = set()
        self._scratch_folders: list[str] = []

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Check this thread's file access and child processes while the block runs."""
        _install()
        with tempfile.TemporaryFile("a+b", buffering=0) as self._refusals:  # a file, since forked workers add to it
            token = _current.set(self)
            try:
                yield
            finally:
                _current.reset(token)
                self._refusals.seek(0)
                self.refused = sorted(set(map(os.fsdecode, self._refusals.read().split(b"\0")[:-1])))

    def check(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Raise an error if what Python is about to do is past the limits."""
        if event == "subprocess.Popen":
            self._check_program(arguments[1])
        elif event == "tempfile.mkdtemp":
            self._scratch_folders.append(os.path.realpath(arguments[0]))
        elif event in _WRITES:
            for path in arguments[: _WRITES[event]]:
                self._check_path(path, is_write=True)
        else:
            is_write = event == "open" and bool(arguments[2] & _WRITING_FLAGS)
            self._check_path(arguments[0] or ".", is_write)

    def _check_path(self, path: Any, is_write: bool) -> None:
        if isinstance(path, int):
            return
        name = os.fsdecode(path)
        reason = self._reason_to_refuse(name, is_write)
        if reason is None or name == os.devnull or (not is_write and _is_installed(name)) or _has_trusted_caller():
            return
        if not is_write:
            self._refusals.write(os.fsencode(os.path.normpath(name)) + b"\0")
        raise PermissionError(errno.EACCES, reason, name)

    def _reason_to_refuse(self, name: str | Path, is_write: bool = False) -> str | None:
        real = os.path.realpath(name)
        if any(_is_under(real, folder) for folder in self._scratch_folders):
            return None
        if not _is_under(real, str(self._root)):
            return OUTSIDE
        if is_write and not self._allow_writes:
            return "the server was started without --allow-writes"
        if is_write and ".git" in map(str.lower, Path(real).relative_to(self._root).parts):
            return "it is one of git's own files"
        return None

    def _check_program(self, command: Sequence[str]) -> None:
        if command[0] != "git" or "-C" not in command:
            if not _has_trusted_caller():
                raise GxsmithError("the server runs no program but git")
            return
        folder = command[command.index("-C") + 1]
        if folder not in self._repositories:
            if self._reason_to_refuse(folder) or not Context().run(self._holds_repository, folder):
                hint = "a ref can be used only if the server's root holds the whole repository"
                raise GxsmithError("the git repository reaches outside the server's root folder", Location("."), hint)
            self._repositories.add(folder)

    def _holds_repository(self, folder: str) -> bool:
        """A worktree, a submodule or a shared clone keeps its history somewhere else."""
        command = ["git", "-C", folder, "rev-parse", *_GIT_PLACES]
        listed = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False).stdout
        places = [Path(folder, os.fsdecode(line)) for line in listed.splitlines()]
        return not any(self._reason_to_refuse(place) or (place / "info" / "alternates").exists() for place in places)


@cache
def _install() -> None:
    sys.addaudithook(_hook)


def _hook(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _WATCHED and (guard := _current.get()):
        guard.check(event, arguments)


def _is_under(path: str, folder: str) -> bool:
    """Like ``Path.is_relative_to``, which is too slow to ask of every file."""
    return os.path.normcase(path + os.sep).startswith(os.path.normcase(folder.rstrip(os.sep) + os.sep))


def _is_installed(name: str) -> bool:
    """Whether a library names a data file of its own. A link to such a file has another name, and does not count."""
    return ".." not in Path(name).parts and any(map(Path(name).is_relative_to, _LIBRARIES))


def _has_trusted_caller() -> bool:
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
    return any(module.startswith(_TRUSTED_MODULES) for module in modules)
