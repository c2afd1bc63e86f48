"""The files of one commit, whether GitHub or a local checkout has them."""

import posixpath
import re
from collections.abc import Iterable

from msgspec import Struct

__all__ = ["Blob", "Snapshot", "stays_inside"]


class Blob(Struct, frozen=True):
    """One entry of a commit's tree."""

    path: str
    type: str
    sha: str | None = None
    size: int = 0
    mode: str = ""

    @property
    def is_link(self) -> bool:
        """Whether it is a symbolic link."""
        return self.mode == "120000"


class Snapshot:
    """All files are listed, by their path from the top of the repository. Each is fetched when it is read."""

    def __init__(self, commit: str, tree: Iterable[Blob]) -> None:
        blobs = [blob for blob in tree if blob.type == "blob"]
        self.commit = commit
        self.files = {blob.path: blob for blob in blobs if stays_inside(blob.path)}
        self.refused = [blob.path for blob in blobs if blob.path not in self.files]
        """The paths that could lead out of a folder. They are neither read nor written."""

    def read(self, path: str) -> bytes | None:
        """A file's bytes. None when it is not there, or is a link to anything but a file of the repository."""
        raise NotImplementedError

    def stored(self, blob: Blob) -> bytes:
        """The bytes that git keeps for an entry. For a link, they say where it leads."""
        raise NotImplementedError

    def link_target(self, link: Blob) -> str | None:
        """Where a link leads, as a path from the top of the repository, or None when it leads out of it."""
        written = self.stored(link).decode(errors="replace")
        target = posixpath.normpath(posixpath.join(posixpath.dirname(link.path), written))
        return target if stays_inside(target) else None

    def names_under(self, folder: str) -> frozenset[str]:
        """The files under a folder, by their path from it. The top is ``.``."""
        prefix = "" if folder == "." else f"{folder}/"
        return frozenset(path.removeprefix(prefix) for path in self.files if path.startswith(prefix))


def stays_inside(path: str) -> bool:
    """Whether a path can be written below a folder, on any system."""
    parts = re.split(r"[/\\]", path.lower())
    has_drive = re.match(r"\w:", path)  # as in C:/Users
    return not ({"", ".", "..", ".git"} & set(parts) or "\0" in path or has_drive)
