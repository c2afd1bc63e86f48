"""JSON from one server, with timeouts, a few retries, and no request to any other host."""

import threading
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import msgspec

from gxsmith.errors import GxsmithError, quoted

if TYPE_CHECKING:
    import httpx

__all__ = ["RemoteError", "Server", "server_url"]

_BUSY = (429, 502, 503, 504)
_ATTEMPTS = 3
_LONGEST_WAIT = 10  # seconds
_CONNECT_TIMEOUT = 10  # seconds
_LONGEST_QUOTE = 300


class RemoteError(GxsmithError):
    """A server gave no usable answer. ``status`` is the HTTP status, or None when nothing came back."""

    def __init__(self, message: str, status: int | None = None, hint: str | None = None) -> None:
        super().__init__(message, None, hint)
        self.status = status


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
    """A client that threads can share. It imports httpx and connects only when it is first asked for something.

    Redirects are not followed, so the headers reach this server alone. Once it has failed to connect, later
    requests fail at once.
    """

    def __init__(self, url: str, headers: Mapping[str, str] | None = None, timeout: float = 60) -> None:
        self.url = server_url(url)
        self._headers = {"user-agent": "gxsmith", "accept": "application/json", **(headers or {})}
        self._timeout = timeout
        self._client: httpx.Client | None = None
        self._lock = threading.Lock()
        self._down: str | None = None

    def get(self, path: str, shape: Any = Any, **query: str | int) -> Any:
        """The JSON at a path, which must have the given type; for ``bytes``, the body. All else raises RemoteError."""
        reply = self._request_with_retries(path, query)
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

    def close(self) -> None:
        with self._lock:
            if self._client:
                self._client.close()
            self._client = None

    def _request_with_retries(self, path: str, query: Mapping[str, str | int]) -> "httpx.Response":
        for attempt in range(1, _ATTEMPTS):
            reply = self._request(path, query)
            asked = reply.headers.get("retry-after", "")
            wait = int(asked) if asked.isdecimal() else attempt / 2
            if reply.status_code not in _BUSY or wait > _LONGEST_WAIT:
                return reply
            time.sleep(wait)
        return self._request(path, query)

    def _request(self, path: str, query: Mapping[str, str | int]) -> "httpx.Response":
        with self._lock:
            import httpx

            if self._down:
                raise RemoteError(self._down)
            timeout = httpx.Timeout(self._timeout, connect=min(self._timeout, _CONNECT_TIMEOUT))
            client = self._client = self._client or httpx.Client(headers=self._headers, timeout=timeout)
        try:
            return client.get(self.url + path, params=query)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            self._down = f"cannot reach {self.url}: {error}"
            raise RemoteError(self._down, hint="check the address and the network") from None
        except httpx.TimeoutException:
            raise RemoteError(f"{self.url} did not answer within {self._timeout:g} seconds") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise RemoteError(f"the request to {self.url} failed: {error}") from None


def _cause(reply: "httpx.Response") -> str:
    """The server's own words, as Galaxy, the Tool Shed and its TRS routes each give them."""
    try:
        body = reply.json()
    except ValueError:
        body = None
    words = body.get("err_msg") or body.get("message") if isinstance(body, dict) else None
    return quoted(str(words)[:_LONGEST_QUOTE]) if words else reply.reason_phrase
