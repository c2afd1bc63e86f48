"""Compare a local test file with the hash that a test gives for it."""

import hashlib
from pathlib import Path

__all__ = ["other_digest"]

_LARGEST_FILE = 50_000_000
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
        data = path.read_bytes()
    except (OSError, ValueError):
        return None
    actual = _digest(data, function)
    if actual == expected or data.startswith(_POINTERS) or (data and not data.strip(b"\0")):
        return None
    return None if _digest(data.replace(b"\r\n", b"\n"), function) == expected else actual


def _digest(data: bytes, function: str) -> str:
    return hashlib.new(function, data, usedforsecurity=False).hexdigest()
