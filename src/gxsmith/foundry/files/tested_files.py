"""The hashes that tie a test result to the bytes that were tested."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from gxsmith.document.paths import path_from

__all__ = ["HashedFiles", "file_hash", "hash_files"]

_BOM = b"\xef\xbb\xbf"
_CHUNK = 1 << 20


class HashedFiles(Struct, frozen=True):
    """What a run read. The workflow and its tests go by content alone, so that renaming them changes nothing."""

    workflow_sha256: str | None
    tests_sha256: str | None = None
    others: dict[str, str | None] = {}
    """Imported subworkflows, job files and local test data, each by its path from the workflow's folder."""

    def changed(self, workflow: Path, tests: Path | None) -> list[Path]:
        """The files that are no longer what was tested. When both named files match, they name the same others."""
        if file_hash(workflow) != self.workflow_sha256:
            return [workflow]
        if (file_hash(tests) if tests else None) != self.tests_sha256:
            return [tests or workflow]
        others = {workflow.parent / name: digest for name, digest in self.others.items()}
        return [path for path, digest in others.items() if file_hash(path) != digest]


def hash_files(workflow: Path, tests: Path | None, others: Iterable[Path] = ()) -> HashedFiles:
    """Hash a workflow, its test file, and the files that those two name."""
    named = {path_from(workflow.parent, path): file_hash(path) for path in others}
    return HashedFiles(file_hash(workflow), file_hash(tests) if tests else None, dict(sorted(named.items())))


def file_hash(path: Path) -> str | None:
    """The sha256 of a file without its byte order mark and with LF for CRLF, or None if it cannot be read."""
    from hashlib import sha256  # slow to import

    digest = sha256()
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            chunk = file.read(_CHUNK).removeprefix(_BOM)
            while chunk:
                following = file.read(_CHUNK)
                if chunk.endswith(b"\r") and following.startswith(b"\n"):
                    chunk = chunk[:-1]
                digest.update(chunk.replace(b"\r\n", b"\n"))
                chunk = following
    except OSError:
        return None
    return digest.hexdigest()
