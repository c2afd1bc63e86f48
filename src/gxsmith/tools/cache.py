"""What the sources of tools have answered, on disk: a folder for each source and a JSON file for each answer."""

import os
import sys
import threading
from pathlib import Path
from typing import Any

import msgspec
from msgspec import UNSET

__all__ = ["NOT_CACHED", "AnswerCache", "cache_folder"]

NOT_CACHED = "it is not in the cache, which gxsmith tools fetch fills"
_LAYOUT = "tools-2"
_DIGEST_BYTES = 16


def cache_folder() -> Path:
    """Where this user's cache of tools is. It need not exist."""
    if base := os.environ.get("XDG_CACHE_HOME"):  # honoured on every system
        return Path(base, "gxsmith", _LAYOUT)
    if sys.platform == "linux":  # the same answer as below, without a slow import
        return Path.home() / ".cache" / "gxsmith" / _LAYOUT
    from platformdirs import user_cache_path

    return user_cache_path("gxsmith", appauthor=False) / _LAYOUT


class AnswerCache:
    """One source's answers. A file is replaced whole, so runs side by side need no lock."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.failure: OSError | None = None
        """Why the last answer that could not be kept was not."""

    @classmethod
    def of(cls, cache: Path, kind: str, source: str) -> "AnswerCache":
        return cls(cache / f"{kind}-{_digest(source)}")

    def get(self, key: tuple[str, ...], shape: Any) -> Any:
        """The answer, or msgspec.UNSET when there is none or its file is damaged."""
        try:
            return msgspec.json.decode(self._path(key).read_bytes(), type=shape)
        except (OSError, ValueError, RecursionError):
            return UNSET

    def put(self, key: tuple[str, ...], answer: object) -> None:
        """Keep an answer if the disk allows. A cache that cannot be written only makes the next run slower."""
        path = self._path(key)
        scratch = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            scratch.write_bytes(msgspec.json.encode(answer))
            scratch.replace(path)
        except OSError as error:
            self.failure = error

    def _path(self, key: tuple[str, ...]) -> Path:
        return self.folder / f"{key[0]}-{_digest(repr(key))}.json"


def _digest(text: str) -> str:
    from hashlib import blake2b

    return blake2b(text.encode(errors="backslashreplace"), digest_size=_DIGEST_BYTES).hexdigest()
