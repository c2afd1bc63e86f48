"""Read text as it is stored."""

import os
from pathlib import Path

from gxsmith.document.limits import MAX_BYTES
from gxsmith.document.lines import plain
from gxsmith.errors import GxsmithError, Location

__all__ = ["decode", "read_plain", "read_text"]


def decode(data: bytes, name: str) -> str:
    """UTF-8 bytes as text, with any byte order mark and line ends kept."""
    if len(data) > MAX_BYTES:
        raise GxsmithError(f"the file is larger than the limit of {MAX_BYTES >> 20} MB", Location(name))
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        at = Location(name, data.count(b"\n", 0, error.start) + 1)
        raise GxsmithError("the file is not UTF-8 text", at, "save it with the encoding UTF-8") from None


def read_text(path: Path) -> str:
    """A file's exact text, for editing."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size or MAX_BYTES  # a pipe has no size
            return decode(file.read(min(size, MAX_BYTES) + 1), str(path))
    except OSError as error:
        raise GxsmithError(f"cannot read the file: {error.strerror}", Location(str(path)), "check the path") from None
    except ValueError:
        raise GxsmithError("no file can have this name", Location(ascii(str(path)))) from None


def read_plain(path: Path) -> str:
    """A file's text for reading only: no byte order mark, and every line ends in a line feed."""
    return plain(read_text(path))
