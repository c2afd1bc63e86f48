"""JSON from one server, with no request to any other host."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import msgspec

from gxsmith.errors import GxsmithError, quoted
from gxsmith.remote.connection import Connection, RemoteError

if TYPE_CHECKING:
    import httpx

__all__ = ["RemoteError", "Server", "server_url"]

_LONGEST_QUOTE = 300


def server_url(written: str) -> str:
    """A server's address without a final slash. A bare host name means https."""
    url = (written if "://" in written else f"https://{written}").strip().rstrip("/")
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        sound = False
    if "@" in url or "?" in url:  # the address is shown in messages, so it may hold no secret
        raise GxsmithError("a server's address may not hold a user name, password or query", hint="leave that part out")
    if not sound or not url.isprintable() or " " in url:
        raise GxsmithError(f"{quoted(written)} is not a server's address", hint="write it like https://example.org")
    return url


class Server:
    """A client that threads can share. Redirects are not followed, so the headers reach this server alone."""

    def __init__(self, url: str, headers: Mapping[str, str] | None = None, timeout: float = 60) -> None:
        self.url = server_url(url)
        self._connection = Connection(self.url, {"accept": "application/json", **(headers or {})}, timeout)

    def get(self, path: str, shape: Any = Any, **query: str | int) -> Any:
        """The JSON at a path, which must have the given type; for ``bytes``, the body. All else raises RemoteError."""
        reply = self._connection.send("GET", self.url + path, params=query)
        if reply.is_redirect:
            message = f"{self.url} redirects to {quoted(reply.headers.get('location', ''))}"
            raise RemoteError(message, reply.status_code, "name the server by the address that it redirects to")
        if not reply.is_success:
            raise RemoteError(f"{self.url} answered {reply.status_code}: {_cause(reply)}", reply.status_code)
        try:
            return reply.content if shape is bytes else msgspec.json.decode(reply.content, type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            message = f"{self.url} gave an answer that is not the expected JSON ({error})"
            raise RemoteError(message, reply.status_code, "check the address") from None

    def find(self, path: str, shape: Any = Any, **query: str | int) -> Any:
        """Like ``get``, but None when the server says that there is no such thing."""
        try:
            return self.get(path, shape, **query)
        except RemoteError as error:
            if error.status == 404:
                return None
            raise

    def delete(self, path: str, timeout: float) -> bool:
        """Ask the server to delete or cancel something. Returns whether it agreed."""
        return self._connection.send("DELETE", self.url + path, timeout=timeout).is_success

    def close(self) -> None:
        """Close the sockets, and end any wait."""
        self._connection.close()


def _cause(reply: "httpx.Response") -> str:
    """The server's own words, as Galaxy, the Tool Shed and its TRS routes each give them."""
    try:
        body = reply.json()
    except ValueError:
        body = None
    words = body.get("err_msg") or body.get("message") if isinstance(body, dict) else None
    return quoted(str(words)[:_LONGEST_QUOTE]) if words else reply.reason_phrase
