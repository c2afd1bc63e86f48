"""A small GitHub client: one request at a time, rate limits obeyed, and no write sent twice."""

import base64
import os
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self
from urllib.parse import quote

import httpx

from gxsmith.remote.connection import BUSY, Connection, RemoteError, Unanswered, asked_wait

__all__ = ["LOOPBACK", "GitHub", "GitHubError", "UncertainWrite"]

LOOPBACK = {"127.0.0.1", "::1", "localhost"}
_REDIRECTS = 5
_PAGE_SIZE = 100
_LONGEST_QUOTE = 200
# Times in seconds. A wait doubles with each attempt.
_FIRST_RATE_LIMIT_WAIT = 60.0
_WRITE_GAP = 1.0
_HINTS = {
    401: "set GITHUB_TOKEN to a valid token",
    403: "check that the token may use this repository",
    410: "the repository has turned this feature off",
}

Query = Mapping[str, str | int]


class GitHubError(RemoteError):
    """GitHub refused a request, or gave no answer, in which case ``status`` is None."""


class UncertainWrite(GitHubError):
    """A write may or may not have happened. Look for its result before sending it again."""


class GitHub:
    """GitHub's REST API at ``api_url``, by default ``GITHUB_API_URL``. No other host is ever contacted."""

    def __init__(
        self,
        api_url: str | None = None,
        token: str | None = None,
        *,
        timeout: float = 30,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.api_url = (api_url or os.environ.get("GITHUB_API_URL") or "https://api.github.com").rstrip("/")
        self.sleep = sleep
        if token is None:
            token = os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN") or ""
        token = token.strip()
        self.has_token = bool(token)
        self._base = _checked_address(self.api_url, token)
        headers = {"Accept": "application/vnd.github+json"}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        self._connection = _GitHubConnection("GitHub", headers, timeout, sleep)
        self._next_write = 0.0
        self._given_up: GitHubError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self._connection.close()

    def get(self, path: str, query: Query | None = None) -> Any:
        """The JSON of one resource."""
        return _json(self.request("GET", path, query))

    def pages(self, path: str, query: Query | None = None) -> Iterator[Any]:
        """The JSON of each page, following the ``Link`` header."""
        response = self.request("GET", path, {"per_page": _PAGE_SIZE, **(query or {})})
        seen = set()
        while True:
            yield _json(response)
            following = response.links.get("next", {}).get("url")
            if following is None:
                return
            if following in seen:
                raise GitHubError("GitHub's pages run in a circle")
            seen.add(following)
            response = self.request("GET", str(response.url.join(following)))

    def items(self, path: str, query: Query | None = None) -> Iterator[Any]:
        """Every item of a paged list."""
        for page in self.pages(path, query):
            if not isinstance(page, list):
                raise GitHubError(f"GitHub's answer for {path} is not a list")
            yield from page

    def search_issues(self, query: str) -> tuple[list[Any], bool]:
        """The issues that a query finds, and whether those are all. Pull requests are left out."""
        found: list[Any] = []
        complete, total = True, 0
        for page in self.pages("/search/issues", {"q": f"{query} is:issue"}):
            found += page["items"]
            total = page["total_count"]
            complete = complete and not page.get("incomplete_results")
        return found, complete and len(found) >= total

    def file(self, repository: str, path: str, ref: str) -> bytes | None:
        """A file's bytes at a branch or commit, or None where there is no such file."""
        address = f"/repos/{repository}/contents/{quote(path)}"
        try:
            found = self.get(address, {"ref": ref})
        except GitHubError as error:
            if error.status == 404:
                return None
            raise
        if not isinstance(found, dict) or found.get("type", "file") != "file":
            return None
        if found.get("encoding") == "base64":
            return base64.b64decode(found["content"])
        return self.request("GET", address, {"ref": ref}, accept="application/vnd.github.raw+json").content

    def tree(self, repository: str, ref: str) -> list[str]:
        """The path of every file at a branch or commit."""
        found = self.get(f"/repos/{repository}/git/trees/{quote(ref, safe='')}", {"recursive": 1})
        if found.get("truncated"):
            raise GitHubError(f"GitHub lists only some of the files of {repository}")
        return [item["path"] for item in found["tree"] if item["type"] == "blob"]

    def post(self, path: str, body: Mapping[str, Any]) -> Any:
        """Create something, a second after the last write at the earliest."""
        if (pause := self._next_write - time.monotonic()) > 0:
            self.sleep(pause)
        try:
            response = self.request("POST", path, body=body)
        finally:
            self._next_write = time.monotonic() + _WRITE_GAP
        return _json(response, UncertainWrite)

    def request(
        self,
        method: str,
        path: str,
        query: Query | None = None,
        *,
        body: Mapping[str, Any] | None = None,
        accept: str | None = None,
    ) -> httpx.Response:
        """A successful answer. Only a read is repeated after a 5xx; a rate limit means that nothing was done."""
        if self._given_up:
            raise self._given_up
        url = httpx.URL(self.api_url + path if path.startswith("/") else path)
        if query:
            url = url.copy_merge_params(dict(query))
        response = self._follow(method, url, body, {"Accept": accept} if accept else {})
        if response.is_success:
            return response
        refusal = _refusal(response)
        if response.is_server_error and method == "GET":  # it was asked several times, and GitHub is down
            self._given_up = refusal
        raise refusal

    def _follow(self, method: str, url: httpx.URL, body: object, headers: dict[str, str]) -> httpx.Response:
        for _ in range(_REDIRECTS):
            if (url.scheme, url.host, url.port) != (self._base.scheme, self._base.host, self._base.port):
                raise GitHubError("GitHub's answer leads to another host, which was not contacted")
            try:
                response = self._connection.send(method, url, json=body, headers=headers)
            except RemoteError as error:
                kind = UncertainWrite if isinstance(error, Unanswered) and method != "GET" else GitHubError
                raise kind(error.message, error.status, error.hint) from None
            if not response.has_redirect_location or (
                method != "GET" and response.status_code < httpx.codes.TEMPORARY_REDIRECT
            ):
                return response
            url = url.join(response.headers["location"])
        raise GitHubError("GitHub redirects too many times")


class _GitHubConnection(Connection):
    """GitHub tells of a rate limit with a 403 too, and asks for a minute's wait when it names no time."""

    busy = (500, *BUSY)
    unreachable_hint = "check the network and GITHUB_API_URL"

    def rate_limit_wait(self, reply: httpx.Response, attempt: int) -> float | None:
        if reply.status_code not in (403, 429):
            return None
        if (asked := asked_wait(reply)) is not None:
            return asked
        reset = reply.headers.get("x-ratelimit-reset", "")
        if reply.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
            return max(float(reset) - time.time(), 0) + 1
        if reply.status_code == 429 or "rate limit" in reply.text.lower():
            return _FIRST_RATE_LIMIT_WAIT * 2.0**attempt
        return None

    def limit_error(self, reply: httpx.Response, wait: float) -> RemoteError:
        error = super().limit_error(reply, wait)
        if reply.is_server_error:
            return error
        or_sign_in = "" if "authorization" in reply.request.headers else ", or set GITHUB_TOKEN"
        return RemoteError("GitHub's rate limit is used up", reply.status_code, f"{error.hint}{or_sign_in}")


def _checked_address(api_url: str, token: str) -> httpx.URL:
    try:
        url = httpx.URL(api_url)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise GitHubError("GITHUB_API_URL is not a web address", hint="write it as https://HOST/api/v3")
    if token and url.scheme == "http" and url.host not in LOOPBACK:
        raise GitHubError("the GitHub token is not sent over plain http", hint="use https in GITHUB_API_URL")
    if not (token.isascii() and token.isprintable()):
        raise GitHubError("the GitHub token holds characters that no token has", hint="copy it again")
    return url


def _refusal(response: httpx.Response) -> GitHubError:
    try:
        answer = response.json()
        details = [item.get("message") or item.get("code") for item in answer.get("errors", [])]
        reason = "; ".join(filter(None, [answer["message"], *details]))
    except (ValueError, KeyError, AttributeError, TypeError):
        reason = response.reason_phrase
    status = response.status_code
    kind = UncertainWrite if response.is_server_error and response.request.method != "GET" else GitHubError
    return kind(f"GitHub answered {status}: {' '.join(reason.split())[:_LONGEST_QUOTE]}", status, _HINTS.get(status))


def _json(response: httpx.Response, failure: type[GitHubError] = GitHubError) -> Any:
    try:
        return response.json()
    except ValueError:
        raise failure("GitHub's answer is not JSON", response.status_code, "check GITHUB_API_URL") from None
