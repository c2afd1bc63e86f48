"""Lay out some folders of a commit on disk. What the review reads is downloaded; any other file only has its size."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gxsmith.document.limits import MAX_BYTES
from gxsmith.document.paths import inside
from gxsmith.errors import GxsmithError, Location
from gxsmith.patterns import lazy_regex
from gxsmith.remote.snapshot import Blob, Snapshot
from gxsmith.review.policy import POLICY
from gxsmith.submission.discovery import NAMED_WORKFLOW
from gxsmith.submission.loader import LFS_POINTER_SIZES

__all__ = ["Download"]

_READ = (*NAMED_WORKFLOW, ".yml", ".yaml", "readme.md", "changelog.md", "test.json", "tests.json")
_REFERENCE = lazy_regex(rb"""\b(?:job|run|import|primaryDescriptorPath)["']?\s*:\s*["']?([^\r\n"'#,{}]{1,500})""")
"""A key that can name a file, and the name: ``job: job.yml`` or ``"@import": "steps/trim.gxwf.yml"``."""
_OUTWARD_PATH = lazy_regex(rb"""\.\./[^\r\n"'#,{}\]]{1,500}""")
"""``../test-data/reads.fastq``."""


class Download:
    """Every file is made under ``root``, none can be executed, and no link leads out of there."""

    def __init__(self, snapshot: Snapshot, root: Path) -> None:
        self._snapshot, self._root = snapshot, root
        self._fetched: set[str] = set()
        self.links: list[str] = []
        """The links that lead out of the repository, and were left out."""

    def folder(self, folder: Path) -> None:
        """Lay out one folder, given by its path from the top of the repository."""
        prefix = f"{folder.as_posix()}/" if folder.parts else ""
        blobs = [blob for path, blob in self._snapshot.files.items() if path.startswith(prefix)]
        for blob in blobs:
            self._place(blob)
        for blob in blobs:
            name = blob.path.removeprefix(prefix).lower()
            is_small_json = name.endswith(".json") and blob.size <= POLICY.largest_file
            if "/" not in name and (name.endswith(_READ) or is_small_json):
                self.file(blob.path)

    def tool_definitions(self, folder: Path) -> None:
        """Download the XML files under a folder of tools, without their test data."""
        for name in sorted(self._snapshot.names_under(folder.as_posix())):
            if name.lower().endswith(".xml") and "test-data" not in name.split("/"):
                self.file((folder / name).as_posix())

    def file(self, path: str) -> None:
        """Download a file if the commit has it, with the job files and subworkflows that it names."""
        waiting = [path]
        while waiting:
            blob = self._snapshot.files.get(waiting.pop())
            if blob is None or blob.path in self._fetched or blob.size > MAX_BYTES:  # its size is reported
                continue
            self._fetched.add(blob.path)
            if (data := self._snapshot.read(blob.path)) is not None:
                self._write(blob, data, len(data))
                waiting += _named(blob.path, data, _REFERENCE)
                for shared in self._snapshot.files.keys() & _named(blob.path, data, _OUTWARD_PATH):
                    self._place(self._snapshot.files[shared])

    def _place(self, blob: Blob) -> None:
        """Give a file its size. One that may be a pointer of Git LFS is read, since it states the real size."""
        if os.path.lexists(self._root / blob.path) or blob.path in self.links:
            return
        self._write(blob, self._snapshot.stored(blob) if self._may_be_pointer(blob) else b"", blob.size)
        if blob.is_link:
            self._link(blob)

    def _may_be_pointer(self, blob: Blob) -> bool:
        """Git LFS is turned on by a ``.gitattributes`` in one of the folders around a file."""
        if blob.size not in LFS_POINTER_SIZES or blob.is_link:
            return False
        return any((folder / ".gitattributes").as_posix() in self._snapshot.files for folder in Path(blob.path).parents)

    def _link(self, blob: Blob) -> None:
        path = self._root / blob.path
        path.unlink()
        if target := self._snapshot.link_target(blob):
            with suppress(OSError):  # Windows may not allow it
                path.symlink_to(self._root / target)
        if not path.is_symlink():
            self.links.append(blob.path)

    def _write(self, blob: Blob, data: bytes, size: int) -> None:
        path = blob.path
        if (target := inside(self._root, path)) is None:
            raise GxsmithError("this path leads out of the repository", Location(path))
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.unlink(missing_ok=True)  # a link gives way to the content that it leads to
            with target.open("wb") as file:
                file.write(data)
                file.truncate(size)
        except OSError as error:
            raise GxsmithError(f"cannot make a temporary copy: {error.strerror}", Location(path)) from None


def _named(path: str, data: bytes, pattern: re.Pattern[bytes]) -> Iterator[str]:
    for written in pattern.findall(data):
        name = written.decode(errors="replace").strip().replace("\\", "/").lstrip("/")
        yield posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
