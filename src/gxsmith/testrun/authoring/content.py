"""Read a dataset as Galaxy's assertions see it."""

import bz2
import gzip
import zlib
from pathlib import Path

from msgspec import Struct

from gxsmith.patterns import lazy_regex

__all__ = ["Content", "read_content"]

_LARGEST_TEXT = 200_000_000  # bytes, after decompression; a longer text is treated as binary
_COMPRESSIONS = {b"\x1f\x8b": gzip, b"BZh": bz2}
_NOT_TEXT = lazy_regex(rb"[\x00-\x06]|\A%PDF-")  # a control character that no text has, or the start of a PDF


class Content(Struct, frozen=True):
    """A dataset's text, or None if it is binary."""

    text: str | None
    is_compressed: bool = False


def read_content(path: Path) -> Content:
    """The text of a file, which may be compressed with gzip or bzip2."""
    with path.open("rb") as file:
        start = file.read(3)
    compression = next((module for magic, module in _COMPRESSIONS.items() if start.startswith(magic)), None)
    try:
        with compression.open(path) if compression else path.open("rb") as file:
            data = file.read(_LARGEST_TEXT + 1)
    except (OSError, EOFError, zlib.error):
        return Content(None)
    if len(data) > _LARGEST_TEXT or _NOT_TEXT.search(data):
        return Content(None)
    return Content(data.decode(errors="replace"), compression is not None)
