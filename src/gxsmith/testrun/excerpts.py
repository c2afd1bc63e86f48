"""A few printable lines that show what a dataset holds, or how it differs from the expected file."""

from pathlib import Path

from gxsmith.errors import spelt_out
from gxsmith.phrases import counted

__all__ = ["diff_in", "first_lines"]

_FIRST_LINES = 5
_DIFF_LINES = 20
_WIDTH = 160
_BYTES_READ = 1 << 16
_GZIP_MARK = b"\x1f\x8b"


def first_lines(path: Path, *, decompress: bool = False) -> list[str]:
    """The start of a text. Of an empty or binary file, one line that says so."""
    from galaxy.util.compression_utils import get_fileobj

    size = counted(path.stat().st_size, "byte")
    try:
        with get_fileobj(str(path), "rb", compressed_formats=None if decompress else []) as file:
            start: bytes = file.read(_BYTES_READ)
    except Exception:  # each kind of compression has errors of its own
        return [f"(cannot be decompressed, {size})"]
    if start.startswith(_GZIP_MARK):
        return [f'(compressed, {size}; checks see what is inside only with "decompress: true")']
    if not start:
        return ["(empty)"]
    if b"\0" in start:
        return [f"(binary, {size})"]
    return _cut(start.decode(errors="replace").removesuffix("\n").split("\n"), _FIRST_LINES)


def diff_in(complaint: str) -> list[str]:
    """The start of the diff that Galaxy gives for a failed comparison. Empty if it gives none."""
    if not complaint.startswith("--- local_file"):
        return []
    changes = complaint.removesuffix("\n").split("\n")[2:]
    return ["--- expected", "+++ output", *_cut(changes, _DIFF_LINES)]


def _cut(lines: list[str], most: int) -> list[str]:
    shown = [_printable(line) for line in lines[:most]]
    return [*shown, "..."] if len(lines) > most else shown


def _printable(line: str) -> str:
    start = spelt_out(line[:_WIDTH])
    return f"{start}..." if len(line) > _WIDTH else start
