"""The Foundry's current source, in a folder or on GitHub, and where a subject is in it."""

import hashlib
import os
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from gxsmith.document.paths import inside
from gxsmith.errors import GxsmithError, Location
from gxsmith.feedback.locators import REPOSITORY, identity, is_foundry_package, package_of
from gxsmith.feedback.redaction import squeezed
from gxsmith.foundry.files.feedback_ledger import FeedbackEntry
from gxsmith.patterns import lazy_regex

if TYPE_CHECKING:
    from gxsmith.remote.github import GitHub

__all__ = ["Checkout", "FoundrySource", "MainOnGitHub", "SubjectFiles", "has_hash", "observed_hash"]

_NESTED_FOLDERS = 3
"""Below this many folders, as in content/cli/planemo/test.md, the last one helps to name the file."""
_FILES_OF_A_FOLDER = 12
_TEXT_FILE = lazy_regex(r"\.(?:md|prompt|txt|ya?ml|json|[mc]?[jt]s|py)$")
_NOT_SOURCE = {".git", "node_modules", "casts", "dist"}


class SubjectFiles(Struct, frozen=True):
    """Where a locator leads. ``files`` is empty when it is gone, or could be any of ``candidates``."""

    place: Literal["file", "folder", "moved", "gone", "outside"]
    files: dict[str, bytes] = {}
    candidates: tuple[str, ...] = ()


def observed_hash(entry: FeedbackEntry) -> str:
    """The subject's sha256, or its start, when the run saw it. A package's hash is of a copy, so it tells nothing."""
    own_mold = entry.mold_hash if identity(entry.mold_path) == identity(entry.locator) else ""
    written = re.fullmatch(r"(?:sha256:)?([0-9a-f]{7,64})[.…]*", (entry.subject_hash or own_mold).lower())
    return written[1] if written and not package_of(entry.locator) else ""


def has_hash(data: bytes, hashes: Collection[str]) -> bool:
    """Whether a file has one of the hashes, with the line ends of either kind of checkout."""
    unix = data.replace(b"\r\n", b"\n")
    spellings = {data, unix, unix.replace(b"\n", b"\r\n")}
    return any(hashlib.sha256(spelling).hexdigest().startswith(tuple(hashes)) for spelling in spellings)


class FoundrySource(ABC):
    """The files of the Foundry's main branch."""

    @abstractmethod
    def read(self, path: str) -> bytes | None:
        """A file's bytes, or None where there is no such file."""

    @abstractmethod
    def read_at(self, path: str, commit: str) -> bytes | None:
        """A file's bytes at an earlier commit, or None if they cannot be had."""

    @abstractmethod
    def _list(self) -> list[str]: ...

    def _with_hash(self, hashes: Collection[str]) -> list[str]:
        """Every file with one of the hashes, where they can all be read at little cost."""
        return []

    def find(self, entry: FeedbackEntry, hashes: Collection[str]) -> SubjectFiles:
        """Follow an entry's locator. If nothing is there, look for its successor by hash, name and label."""
        path = identity(entry.locator)
        if package := package_of(entry.locator):
            return self._package(*package, is_own=is_foundry_package(entry.locator))
        if ".." in path.split("/") or "://" in path:
            return SubjectFiles("gone")
        spellings = [path] if _TEXT_FILE.search(path) else [f"{path}/index.md", path]
        for spelling in spellings:
            if (data := self.read(spelling)) is not None:
                return SubjectFiles("file", {spelling: data})
        if beneath := self._folders.get(path):
            return self._folder(beneath)
        if path.startswith("packages/"):
            self._require_packages()
        names = {_name(path), squeezed(entry.label)}
        return self._successor(sorted({file for name in names for file in self._named.get(name, ())}), hashes)

    def _successor(self, namesakes: list[str], hashes: Collection[str]) -> SubjectFiles:
        files = self._read_all(namesakes)
        exact = [path for path, data in files.items() if has_hash(data, hashes)] or self._with_hash(hashes)
        if exact or len(namesakes) == 1:
            return SubjectFiles("moved", self._read_all((exact or namesakes)[:1]))
        return SubjectFiles("gone", candidates=tuple(files))

    def _require_packages(self) -> None:
        if "packages" not in self._folders:
            raise GxsmithError("the source has no folder packages/, where this subject would be")

    def _package(self, name: str, export: str, is_own: bool) -> SubjectFiles:
        self._require_packages()
        paths = self._package_files(name, export)
        return self._folder(paths) if paths or is_own else SubjectFiles("outside")

    def _package_files(self, name: str, export: str) -> list[str]:
        beneath = self._folders.get(f"packages/{name}", [])
        if not export:
            return beneath
        stem = squeezed(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", export)).removesuffix(" schema")
        own = self._folders.get(f"packages/{export}", [])
        return [path for path in beneath if stem in squeezed(path)] + own or beneath

    def _folder(self, paths: list[str]) -> SubjectFiles:
        ranked = sorted(filter(_TEXT_FILE.search, paths), key=lambda path: ("test" in path, path.count("/"), path))
        return SubjectFiles("folder", self._read_all(ranked)) if paths else SubjectFiles("gone")

    def _read_all(self, paths: list[str]) -> dict[str, bytes]:
        return {path: data for path in paths[:_FILES_OF_A_FOLDER] if (data := self.read(path)) is not None}

    @cached_property
    def paths(self) -> list[str]:
        """The path of each source file."""
        return sorted(path for path in self._list() if _NOT_SOURCE.isdisjoint(path.split("/")))

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        folders = defaultdict(list)
        for path in self.paths:
            for separator in re.finditer("/", path):
                folders[path[: separator.start()]].append(path)
        return folders

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        named = defaultdict(list)
        for path in filter(_TEXT_FILE.search, self.paths):
            named[_name(identity(path))].append(path)
        return named


def _name(path: str) -> str:
    """A name of one word, such as test.md, says too little without its folder's."""
    *folders, name = _TEXT_FILE.sub("", path).split("/")
    return squeezed(name if "-" in name or len(folders) < _NESTED_FOLDERS else f"{folders[-1]} {name}")


class Checkout(FoundrySource):
    """A folder that the user says holds the main branch. If it is a git repository, its history is used too."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise GxsmithError("there is no such folder", Location(str(folder)), "give a checkout of the Foundry")
        self._root = folder

    def read(self, path: str) -> bytes | None:
        file = inside(self._root, path)
        if file is None or not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises for an overlong name
            return None
        try:
            return file.read_bytes()
        except OSError as error:
            raise GxsmithError(f"the checkout's file cannot be read: {error.strerror}") from None

    def read_at(self, path: str, commit: str) -> bytes | None:
        if not (self._root / ".git").exists():
            return None
        import subprocess

        command = ["git", "-C", str(self._root), "cat-file", "blob", f"{commit}:{path}"]
        try:  # a partial clone would fetch what it lacks
            done = subprocess.run(command, capture_output=True, env={**os.environ, "GIT_NO_LAZY_FETCH": "1"})
        except FileNotFoundError:
            return None
        return None if done.returncode else done.stdout

    def _list(self) -> list[str]:
        paths = []
        for folder, folders, names in os.walk(self._root):
            folders[:] = [name for name in folders if name not in _NOT_SOURCE]
            paths += [Path(folder, name).relative_to(self._root).as_posix() for name in names]
        return paths

    def _with_hash(self, hashes: Collection[str]) -> list[str]:
        return [
            path
            for wanted in sorted(hashes)
            for path in self._by_hash.get(wanted[:7], ())
            if has_hash(self.read(path) or b"", [wanted])
        ]

    @cached_property
    def _by_hash(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in filter(_TEXT_FILE.search, self.paths):
            found[hashlib.sha256((self.read(path) or b"").replace(b"\r\n", b"\n")).hexdigest()[:7]].append(path)
        return found


class MainOnGitHub(FoundrySource):
    """The main branch through GitHub's API."""

    def __init__(self, github: "GitHub") -> None:
        self._github = github
        self._fetched: dict[tuple[str, str], bytes | None] = {}

    def read(self, path: str) -> bytes | None:
        return self.read_at(path, "main")

    def read_at(self, path: str, commit: str) -> bytes | None:
        if (path, commit) not in self._fetched:
            self._fetched[path, commit] = self._github.file(REPOSITORY, path, commit)
        return self._fetched[path, commit]

    def _list(self) -> list[str]:
        return self._github.tree(REPOSITORY, "main")
