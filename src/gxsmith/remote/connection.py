"""The one policy for all servers: whom to trust, when to wait, what to send again, and when to give up."""

import os
import threading
import time
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any

from gxsmith.errors import GxsmithError

if TYPE_CHECKING:
    import ssl

    import httpx

__all__ = ["BUSY", "Connection", "RemoteError", "Unanswered", "asked_wait", "trusted_certificates"]

BUSY = (502, 503, 504)
"""The statuses with which a server, or the proxy before it, says that a later request may succeed."""
_ATTEMPTS = 4
_MOST_FAILURES_IN_A_ROW = 4
# Times in seconds. A wait of our own choice doubles with each attempt.
_FIRST_WAIT = 0.5
_LONGEST_WAIT = 130
_SHORTEST_ANNOUNCED_WAIT = 5
_CONNECT_TIMEOUT = 10
_A_YEAR = 365 * 24 * 3600
_CERTIFICATE_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR")
"""In order of precedence. Planemo reads the first two."""


class RemoteError(GxsmithError):
    """A server gave no usable answer. ``status`` is the HTTP status, or None when nothing came back."""

    def __init__(self, message: str, status: int | None = None, hint: str | None = None) -> None:
        super().__init__(message, None, hint)
        self.status = status


class Unanswered(RemoteError):
    """A request went out and no answer came back, so the server may have acted on it."""


def asked_wait(reply: "httpx.Response") -> float | None:
    """The seconds that a reply's ``Retry-After`` asks for, as a number or as a date."""
    from email.utils import parsedate_to_datetime

    written = reply.headers.get("retry-after", "").strip()
    if written.isdecimal():
        return min(float(written), _A_YEAR)
    try:
        return max(parsedate_to_datetime(written).timestamp() - time.time(), 0)
    except (ValueError, OverflowError):
        return None


def trusted_certificates() -> tuple[str, str] | None:
    """The variable that names the user's own certificate authorities, and its file or folder."""
    return next(((name, os.environ[name]) for name in _CERTIFICATE_VARIABLES if os.environ.get(name)), None)


class Connection:
    """Requests to one server, from any number of threads. httpx is imported when the first one is sent.

    A read is sent again after a dropped connection or a ``busy`` status. Any request is sent again after a rate limit,
    which means that nothing was done. While one thread waits for the server, all do. Once the server is given up,
    later requests fail at once. Redirects are never followed. A subclass holds the rules of one kind of server.
    """

    busy: Collection[int] = BUSY
    unreachable_hint = "check the address and the network"

    def __init__(
        self, name: str, headers: Mapping[str, str], timeout: float, sleep: Callable[[float], object] | None = None
    ) -> None:
        self._name = name
        self._headers = {"user-agent": "gxsmith", **headers}
        self._timeout = timeout
        self._sleep = sleep or self._sleep_until_closed
        self._client: httpx.Client | None = None
        self._closed = threading.Event()
        self._lock = threading.Lock()
        self._gate = threading.Lock()
        """Held for the length of a pause."""
        self._pauses = 0
        self._failures_in_a_row = 0
        self._has_answered = False
        self._given_up: RemoteError | None = None

    def send(self, method: str, url: "str | httpx.URL", **options: Any) -> "httpx.Response":
        """The server's last reply, whatever its status. The options are those of httpx."""
        import httpx

        for attempt in range(_ATTEMPTS):
            is_last = attempt == _ATTEMPTS - 1
            pauses = self._pass_gate()
            try:
                reply = self._open().request(method, url, **options)
            except httpx.InvalidURL as error:
                raise RemoteError(f"the request to {self._name} failed: {error}") from None
            except _transport_errors() as error:
                if is_last or not self._may_repeat(method, error):
                    raise self._failure(error) from None
                self._pause(_FIRST_WAIT * 2**attempt, pauses)
                continue
            self._has_answered = True
            wait = self._wait_after(reply, attempt)
            if wait is None:
                self._failures_in_a_row = 0
                break
            if wait > _LONGEST_WAIT or (is_last and reply.status_code not in self.busy):
                self._given_up = self.limit_error(reply, wait)
                raise self._given_up
            if is_last:
                self._count_failure(RemoteError(f"{self._name} keeps answering {reply.status_code}", reply.status_code))
            else:
                self._pause(wait, pauses)
        return reply

    def close(self) -> None:
        """Close the sockets, and end any wait. A later request opens new ones."""
        with self._lock:
            self._closed.set()
            self._closed = threading.Event()
            if self._client:
                self._client.close()
            self._client = None

    def rate_limit_wait(self, reply: "httpx.Response", attempt: int) -> float | None:
        """How long to wait, or None when the reply is not a rate limit."""
        return _asked_or_usual_wait(reply, attempt) if reply.status_code == 429 else None

    def limit_error(self, reply: "httpx.Response", wait: float) -> RemoteError:
        """What to say of a server that asks for more patience than we have."""
        message = f"{self._name} takes no more requests for now ({reply.status_code})"
        return RemoteError(message, reply.status_code, f"try again in {wait // 60 + 1:.0f} min")

    def _wait_after(self, reply: "httpx.Response", attempt: int) -> float | None:
        """None when the reply is final."""
        if reply.request.method == "GET" and reply.status_code in self.busy:
            return _asked_or_usual_wait(reply, attempt)
        return self.rate_limit_wait(reply, attempt)

    def _may_repeat(self, method: str, error: Exception) -> bool:
        import httpx

        if isinstance(error, httpx.ConnectError):  # nothing was sent, but a wrong address is not worth a wait
            return self._has_answered
        return method == "GET" and isinstance(error, httpx.NetworkError | httpx.RemoteProtocolError)

    def _failure(self, error: Exception) -> RemoteError:
        import httpx

        if _never_connected(error):
            self._given_up = RemoteError(f"cannot reach {self._name}: {error}", hint=self._hint_for(error))
            return self._given_up
        if isinstance(error, httpx.TimeoutException):
            failure = Unanswered(f"{self._name} did not answer within {self._timeout:g} seconds")
        else:
            failure = Unanswered(f"no answer from {self._name}: {error}")
        self._count_failure(RemoteError(failure.message))
        return failure

    def _hint_for(self, error: Exception) -> str:
        from urllib.request import getproxies

        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            if trusted := trusted_certificates():
                return f"its certificate was refused; check it, and the authorities in {trusted[0]}"
            return "its certificate was refused; name your institute's certificate authority in REQUESTS_CA_BUNDLE"
        if proxies := [f"{scheme.upper()}_PROXY" for scheme in ("https", "http", "all") if scheme in getproxies()]:
            return f"{self.unreachable_hint}, and the proxy in {' or '.join(proxies)}"
        return self.unreachable_hint

    def _count_failure(self, failure: RemoteError) -> None:
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            self._given_up = failure

    def _pass_gate(self) -> int:
        """Wait for the end of any pause. Returns how many there have been."""
        with self._gate:
            if self._given_up:
                raise self._given_up
            return self._pauses

    def _pause(self, seconds: float, pauses_before: int) -> None:
        """Stop all threads for a while, unless another has done so since this one's request went out."""
        with self._gate:
            if self._pauses == pauses_before and not self._given_up:
                if seconds >= _SHORTEST_ANNOUNCED_WAIT:
                    import logging

                    logging.getLogger(__name__).warning("Waiting %d s for the rate limit of %s.", seconds, self._name)
                self._sleep(seconds)
                self._pauses += 1

    def _sleep_until_closed(self, seconds: float) -> None:
        if self._closed.wait(seconds):
            self._given_up = RemoteError(f"the wait for {self._name} was interrupted")

    def _open(self) -> "httpx.Client":
        import httpx

        with self._lock:
            if self._client is None:
                timeout = httpx.Timeout(self._timeout, connect=min(self._timeout, _CONNECT_TIMEOUT))
                trust = _trust_store()
                try:
                    self._client = httpx.Client(headers=self._headers, timeout=timeout, verify=trust)
                except (ValueError, httpx.InvalidURL):  # its words would show the proxy's password
                    message = "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY or NO_PROXY holds an address that cannot be used"
                    raise RemoteError(message, hint="a proxy starts with http://, https:// or socks5://") from None
            return self._client


def _asked_or_usual_wait(reply: "httpx.Response", attempt: int) -> float:
    asked = asked_wait(reply)
    return _FIRST_WAIT * 2.0**attempt if asked is None else asked


def _transport_errors() -> tuple[type[Exception], ...]:
    import httpx
    import socksio

    return httpx.HTTPError, socksio.SOCKSError  # httpx lets the latter through


def _never_connected(error: Exception) -> bool:
    import httpx

    if not isinstance(error, httpx.HTTPError):
        return True
    return isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError)


def _trust_store() -> "ssl.SSLContext | bool":
    import ssl

    trusted = trusted_certificates()
    if trusted is None:
        return True
    variable, path = trusted
    try:
        if variable == "SSL_CERT_DIR" or os.path.isdir(path):  # noqa: PTH112
            return ssl.create_default_context(capath=path)
        return ssl.create_default_context(cafile=path)
    except OSError as error:
        message = f"cannot read the certificates in {path}, which {variable} names: {error.strerror}"
        raise RemoteError(message, hint="name a PEM file, or unset the variable") from None
