"""Which workflows a change reaches through files outside their folders, such as shared test data."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from gxsmith.document.limits import MAX_BYTES
from gxsmith.remote.snapshot import Blob
from gxsmith.review.sources.history import History
from gxsmith.submission.loader import load_submission

__all__ = ["SharedUse"]

_MAY_NAME_FILES = (".yml", ".yaml", "test.json", "tests.json", "job.json", ".gxwf.json")


class SharedUse:
    """Looks at the folders that a change has left as they were. Only one with a link or a ``../`` is parsed."""

    def __init__(self, history: History, touched: Iterable[Path]) -> None:
        self._history = history
        self._touched = {path.as_posix() for path in touched}

    def is_reached(self, descriptor: Path) -> bool:
        """Whether a workflow or its tests use a file that the change touches."""
        history = self._history
        if not self._touched:
            return False
        prefix = f"{history.path_of(descriptor).parent.as_posix()}/"
        if not any(blob.is_link or self._names_outward(blob) for blob in self._blobs if blob.path.startswith(prefix)):
            return False
        used = load_submission(descriptor, parts=("workflow", "tests")).used_files
        linked = [Path(os.path.realpath(path)) for path in (*used, *descriptor.parent.glob("*"))]
        return not self._touched.isdisjoint(history.paths_of([*used, *linked]))

    @cached_property
    def _blobs(self) -> list[Blob]:
        """The files through which a folder can use what lies outside it."""
        blobs = self._history.start.files.values()
        return [blob for blob in blobs if blob.is_link or blob.path.lower().endswith(_MAY_NAME_FILES)]

    def _names_outward(self, blob: Blob) -> bool:
        try:
            return blob.size <= MAX_BYTES and b"../" in (self._history.root / blob.path).read_bytes()
        except OSError:
            return False
