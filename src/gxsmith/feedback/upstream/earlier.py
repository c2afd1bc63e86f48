"""Find what a file of the Foundry said when a run read it."""

import hashlib
from collections.abc import Sequence

from msgspec import Struct

from gxsmith.feedback.upstream.source import FoundrySource, has_hash, observed_hash
from gxsmith.foundry.files.feedback_ledger import FeedbackEntry
from gxsmith.patterns import lazy_regex

__all__ = ["Earlier", "History"]

_COMMIT = lazy_regex("[0-9a-f]{7,40}")
_COMMITS_TRIED = 3


class Earlier(Struct, frozen=True):
    """An earlier text. Unless it ``is_observed``, it may be older than what the run read."""

    text: str
    is_observed: bool


class History:
    """The earlier versions of the source's files, each fetched once."""

    def __init__(self, source: FoundrySource) -> None:
        self._source = source
        self._read: dict[tuple[str, str], bytes | None] = {}

    def before(self, path: str, present: bytes, entries: Sequence[FeedbackEntry]) -> Earlier | None:
        """The version with an observed hash, or else the one at a run's commit, which is no later than the run."""
        hashes = set(filter(None, map(observed_hash, entries)))
        if hashes and (start := _observed_start(present, hashes)) is not None:
            return Earlier(start.decode(errors="replace"), is_observed=True)
        commits = [entry.foundry_head for entry in entries if _COMMIT.fullmatch(entry.foundry_head)]
        versions = [self._at(path, commit) for commit in list(dict.fromkeys(commits))[:_COMMITS_TRIED]]
        found = [data for data in versions if data is not None]
        for data in found:
            if hashes and has_hash(data, hashes):
                return Earlier(data.decode(errors="replace"), is_observed=True)
        return Earlier(found[0].decode(errors="replace"), is_observed=False) if found else None

    def _at(self, path: str, commit: str) -> bytes | None:
        if (path, commit) not in self._read:
            self._read[path, commit] = self._source.read_at(path, commit)
        return self._read[path, commit]


def _observed_start(present: bytes, hashes: set[str]) -> bytes | None:
    """The file's first lines, if they have an observed hash. A file that only grew needs no history."""
    data = present.replace(b"\r\n", b"\n")
    digest, length = hashlib.sha256(), 0
    for line in data.splitlines(keepends=True):
        digest.update(line)
        length += len(line)
        if digest.hexdigest().startswith(tuple(hashes)):
            return data[:length]
    return None
