"""Compare a local test file with the hash that a test gives for it."""

import hashlib
from pathlib import Path

__all__ = ["other_digest"]

_LARGEST_FILE = 50_000_000
_TELLING_BYTES = 4096
_POINTERS = (b"version https://git-lfs", b"/annex/objects/")
"""How the files start that git leaves in the place of content which it keeps elsewhere."""


def other_digest(path: Path, function: str, expected: str) -> str | None:
    """A file's digest, if that is surely not the expected one.

    Nothing is sure of a stand-in: a pointer, or the zeros that replace test data in the copy of a pull request. Nor
    does a difference in line ends count, since git may have converted them in this checkout alone.
    """
    try:
        if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
            return None
        with path.open("rb") as file:
            start = file.read(_TELLING_BYTES)
            if start.startswith(_POINTERS) or (start and not start.strip(b"\0")):
                return None
            data = start + file.read()
    except (OSError, ValueError):
        return None
    actual = _digest(data, function)
    return None if actual == expected or _digest(data.replace(b"\r\n", b"\n"), function) == expected else actual


def _digest(data: bytes, function: str) -> str:
    return hashlib.new(function, data, usedforsecurity=False).hexdigest()
