"""Stream a file from a server to the disk."""

from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from gxsmith.errors import quoted
from gxsmith.remote.connection import Connection, RemoteError

if TYPE_CHECKING:
    import httpx

__all__ = ["Downloader", "download"]

_TIMEOUT = 60  # seconds without a byte
_MOST_REDIRECTS = 5
_ATTEMPTS = 3


class Downloader(Connection):
    """A connection that can also stream. ``between_chunks`` may raise, to stop a download."""

    def __init__(self, name: str, headers: Mapping[str, str], between_chunks: Callable[[], object] = bool) -> None:
        super().__init__(name, headers, _TIMEOUT)
        self._between_chunks = between_chunks

    def save(self, url: str, path: Path, redirects: int = _MOST_REDIRECTS) -> None:
        """Write a reply's body to a path, whole or not at all. A redirect to another host gets none of the headers."""
        for attempt in range(_ATTEMPTS):
            pauses = self._pass_gate()
            reply = self._stream(url, path)
            wait = self._wait_after(reply, attempt)
            if wait is None or wait > _TIMEOUT:
                break
            self._pause(wait, pauses)
        if reply.is_success:
            return
        if not reply.next_request or not redirects:
            raise RemoteError(f"{self._name} answered {reply.status_code} to a download", reply.status_code)
        following = str(reply.next_request.url)
        if urlsplit(following)[:2] == urlsplit(url)[:2]:
            self.save(following, path, redirects - 1)
        else:
            download(following, path, redirects - 1, self._between_chunks)

    def _stream(self, url: str, path: Path) -> "httpx.Response":
        import httpx

        try:
            with self._open().stream("GET", url) as reply:
                if reply.is_success:
                    self._write(reply, path)
                return reply
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise RemoteError(f"a download from {self._name} failed: {error}") from None

    def _write(self, reply: "httpx.Response", path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as scratch:
            partial = Path(scratch, "download")
            with partial.open("wb") as file:
                for chunk in reply.iter_bytes():
                    self._between_chunks()
                    file.write(chunk)
            partial.replace(path)


def download(
    url: str, path: Path, redirects: int = _MOST_REDIRECTS, between_chunks: Callable[[], object] = bool
) -> None:
    """Fetch a public address. Raises RemoteError."""
    downloader = Downloader(quoted(url.partition("?")[0]), {}, between_chunks)
    try:
        downloader.save(url, path, redirects)
    finally:
        downloader.close()
