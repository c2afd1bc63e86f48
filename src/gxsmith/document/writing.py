"""Write several files all or none, and keep two runs out of each other's way."""

import os
import stat
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from gxsmith.document.files import read_text
from gxsmith.document.leftovers import refuse_half_written, spare_paths
from gxsmith.document.paths import confined
from gxsmith.errors import GxsmithError, Location

__all__ = ["completed_writes", "locked", "wait_for_writers", "write_files"]

_FILES_WORTH_THREADS = 16
_WRITING_THREADS = 16
_FOLDERS_WITHIN_ANY_LIMIT = 100
"""Each locked folder is an open file, and macOS allows a process 256 of those at first."""

_held: set[tuple[int, Path]] = set()
_completed_writes = 0


def completed_writes() -> int:
    """How often this process has changed files."""
    return _completed_writes


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other gxsmith runs from changing this folder's files. A folder that a killed run half wrote is refused."""
    with _lock(folder):
        refuse_half_written(folder)
        yield


def wait_for_writers(folder: Path) -> None:
    """Return once no other gxsmith run is editing this folder's files."""
    with _lock(folder):
        pass


@contextmanager
def _lock(folder: Path) -> Iterator[None]:
    """Lock a folder. One thread may take the lock twice, and no file is left behind."""
    key = (threading.get_ident(), folder.resolve())
    if key in _held:
        yield
        return
    with ExitStack() as stack:
        if sys.platform == "win32":
            import hashlib
            import tempfile

            from filelock import FileLock

            name = hashlib.sha256(os.fsencode(key[1])).hexdigest()
            stack.enter_context(FileLock(Path(tempfile.gettempdir(), f"gxsmith-{name}.lock")))
        else:
            import fcntl  # importing filelock would take as long as a whole update

            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            with suppress(OSError):  # some network file systems have no locks
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        _held.add(key)
        stack.callback(_held.discard, key)
        yield


def write_files(texts: Mapping[Path, str | None], *, expected: Mapping[Path, str] | None = None) -> None:
    """Give each file its text, or remove it for None. After any failure, every file is as it was.

    ``expected`` holds the text that files had when they were read. If one has changed since, nothing is written.
    A link stays a link, and a file keeps its owner and permissions. A file that was not read is never written through a
    link that leads out of its home. A pipe or device, such as ``/dev/stdout``, just gets the text.
    """
    streams = {path: text or "" for path, text in texts.items() if _is_stream(path)}
    for path in texts:
        if path not in (expected or ()) and not (path in streams and path.is_relative_to("/dev")):
            confined(path)
    with ExitStack() as stack:
        folders = sorted({path.resolve().parent for path in expected or ()})
        if len(folders) > _FOLDERS_WITHIN_ANY_LIMIT:
            _allow_open_files(len(folders))
        for folder in folders:
            stack.enter_context(locked(folder))
        for path, text in (expected or {}).items():
            if read_text(path) != text:
                raise GxsmithError("the file changed while gxsmith worked on it", Location(str(path)), "run again")
        with _uninterrupted():
            _swap([_Replacement(path, text) for path, text in texts.items() if path not in streams])
    for path, text in streams.items():
        path.write_bytes(text.encode(errors="backslashreplace"))


def _allow_open_files(count: int) -> None:
    """Raise this process's limit, if it leaves too little room beside so many open files."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count + 2 * _FOLDERS_WITHIN_ANY_LIMIT
        if 0 <= allowed < wanted:
            with suppress(OSError, ValueError):  # the lock that fails will say why
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def _is_stream(path: Path) -> bool:
    try:
        return stat.S_IFMT(path.stat().st_mode) in (stat.S_IFIFO, stat.S_IFCHR)
    except OSError:
        return False


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Make Ctrl-C, a closed terminal and a cancelled job wait, as they could leave only some of the files changed."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import signal

            before = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP))
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


class _Replacement:
    """One file's new text and a way back to its old one, both kept beside it until all files are in place."""

    def __init__(self, path: Path, text: str | None) -> None:
        self.path = path
        self.text = text
        self.target = Path(os.path.realpath(path)) if text is not None else path
        self.new, self.old = spare_paths(self.target)
        self.existed = os.path.lexists(self.target)

    @property
    def is_done(self) -> bool:
        """Whether the file has this text already."""
        if self.text is None or not os.path.isfile(self.target):  # noqa: PTH113 (it never raises)
            return False
        try:
            return read_text(self.target) == self.text
        except GxsmithError:
            return False

    def prepare(self) -> None:
        """Write both copies. The new one comes first, so an old one alone shows that its file was replaced."""
        if self.existed and not (self.target.stat().st_mode & stat.S_IWUSR and os.access(self.target, os.W_OK)):
            raise GxsmithError("the file is read-only", Location(str(self.path)), "make it writable and run again")
        if self.text is not None:
            self._write_new(self.text)
        if self.existed:
            self._keep_old()

    def _keep_old(self) -> None:
        """A second name for the old file costs the disk nothing. Not every file system has those."""
        try:
            os.link(self.target, self.old, follow_symlinks=False)
        except (OSError, NotImplementedError):
            import shutil

            shutil.copy2(self.target, self.old, follow_symlinks=False)
            _copy_owner(self.target.lstat(), self.old)

    def _write_new(self, text: str) -> None:
        self.target.parent.mkdir(parents=True, exist_ok=True)
        with self.new.open("wb") as file:
            if self.existed:
                import shutil

                _copy_owner(self.target.stat(), self.new)
                shutil.copystat(self.target, self.new)  # with access lists; the write below renews the time
            elif sys.platform != "win32" and os.geteuid() == 0:  # as in a container, on a user's checkout
                _copy_owner(self.target.parent.stat(), self.new)
            file.write(text.encode(errors="backslashreplace"))
            if self.existed:
                file.flush()
                os.fsync(file.fileno())

    def commit(self) -> None:
        if self.text is None:
            self.target.unlink(missing_ok=True)
        else:
            self.new.replace(self.target)

    def undo(self) -> None:
        if self.existed:
            self.old.replace(self.target)
        else:
            self.target.unlink(missing_ok=True)

    def clean(self) -> None:
        for path in (self.new, self.old):
            if os.path.lexists(path):
                path.unlink()


def _copy_owner(source: os.stat_result, path: Path) -> None:
    """Give a file an owner and a group, as far as this user may. Only root may give a file away."""
    if sys.platform != "win32":
        for owner, group in ((-1, source.st_gid), (source.st_uid, -1)):
            with suppress(OSError):
                os.chown(path, owner, group, follow_symlinks=False)


def _swap(replacements: list[_Replacement]) -> None:
    """Prepare every file, then put each in place. On any failure, undo those already changed."""
    global _completed_writes
    replacements = [replacement for replacement in replacements if not replacement.is_done]
    begun: list[_Replacement] = []
    try:
        _prepare_all(replacements)
        for replacement in replacements:
            begun.append(replacement)
            with _explained(replacement):
                replacement.commit()
    except BaseException:
        for replacement in reversed(begun):
            replacement.undo()
        _clean(replacements)
        raise
    _completed_writes += bool(replacements)
    _clean(replacements)


def _prepare_all(replacements: list[_Replacement]) -> None:
    """Each new text of an existing file waits for the disk. Many such waits are shorter side by side."""

    def prepare(replacement: _Replacement) -> None:
        with _explained(replacement):
            replacement.prepare()

    if sum(replacement.existed for replacement in replacements) < _FILES_WORTH_THREADS:
        for replacement in replacements:
            prepare(replacement)
        return
    from concurrent.futures import ThreadPoolExecutor
    from contextvars import copy_context  # the MCP server keeps its limits on file access in the context

    with ThreadPoolExecutor(_WRITING_THREADS) as threads:
        for job in [threads.submit(copy_context().run, prepare, replacement) for replacement in replacements]:
            job.result()


@contextmanager
def _explained(replacement: _Replacement) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"cannot write the file: {error.strerror}"
        raise GxsmithError(message, Location(str(replacement.path)), "no file was changed") from None


def _clean(replacements: list[_Replacement]) -> None:
    for replacement in replacements:
        replacement.clean()
