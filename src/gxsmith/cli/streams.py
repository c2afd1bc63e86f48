"""Standard output and error, guarded. All that any command prints passes through here.

Control characters are spelt out, so that text from a user's file cannot steer the terminal. Once files have changed,
a failure to print no longer stops the command.
"""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from gxsmith.errors import CONTROLS, spelt_out
from gxsmith.patterns import lazy_regex

__all__ = ["Printing", "guard", "guarded_streams"]

_OWN_STYLE = r"\x1b\[(?:[012]|3[1-6])m"  # reset, bold, dim and six colours; none of them can hide text
_UNSAFE = lazy_regex(rf"(?P<kept>{_OWN_STYLE}|\r\n|[\n\t])|[{CONTROLS}]")


class Printing:
    """Records whether printing a command's output has failed."""

    def __init__(self) -> None:
        self.failure: OSError | None = None
        """The first failure to print after files had changed."""
        self._earlier_writes = _writes()

    def attempt(self, action: Callable[[], object]) -> None:
        """Write or flush. A closed pipe always ends the command, as its exit code says nothing about files."""
        try:
            action()
        except OSError as error:
            if isinstance(error, BrokenPipeError) or _writes() == self._earlier_writes:
                raise
            self.failure = self.failure or error


@contextmanager
def guarded_streams() -> Iterator[Printing]:
    """Guard both streams while a command runs."""
    printing, out, err = Printing(), sys.stdout, sys.stderr
    sys.stdout, sys.stderr = (stream and _Text(stream, printing) for stream in (out, err))
    try:
        yield printing
    finally:
        sys.stdout, sys.stderr = out, err


def guard(stream: TextIO) -> Any:
    """Wrap a stream so that it spells out control characters."""
    return _Text(stream, Printing())


def _writes() -> int:
    """How often this process has changed files. A command that never imports the writer has changed none."""
    writing = sys.modules.get("gxsmith.document.writing")
    return writing.completed_writes() if writing else 0


def _harmless(text: str) -> str:
    if text.replace("\n", "").isprintable():
        return text
    return _UNSAFE.sub(lambda match: match["kept"] or spelt_out(match[0], as_json=True), text)


class _Text(io.TextIOBase):
    """A text stream. It has no file number, so that click does not write past it to a Windows console."""

    encoding = "utf-8"  # told of ASCII, click would write to the buffer instead

    def __init__(self, stream: TextIO, printing: Printing) -> None:
        self._stream, self._printing = stream, printing

    @property
    def buffer(self) -> "_Bytes":
        return _Bytes(self._stream.buffer, self._printing)

    def isatty(self) -> bool:
        return self._stream.isatty()

    def write(self, text: str) -> int:
        harmless = _harmless(text)
        self._printing.attempt(lambda: self._stream.write(harmless))
        return len(text)

    def flush(self) -> None:
        self._printing.attempt(self._stream.flush)

    def close(self) -> None:
        """The stream stays open for its owner."""


class _Bytes:
    """The bytes of a patch or another file. They stay exact unless they go to a terminal."""

    def __init__(self, stream: Any, printing: Printing) -> None:
        self._stream, self._printing = stream, printing

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, data: bytes) -> int:
        shown = data
        if self._stream.isatty():
            shown = _harmless(data.decode(errors="backslashreplace").replace("\x1b", spelt_out("\x1b"))).encode()
        self._printing.attempt(lambda: self._stream.write(shown))
        return len(data)

    def flush(self) -> None:
        self._printing.attempt(self._stream.flush)
