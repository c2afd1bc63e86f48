"""A stand-in for GitHub's API on loopback. It keeps one repository in memory and records every request."""

import base64
import json
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from msgspec import Struct

__all__ = ["GitHubStandIn", "Reply", "Request"]

_BODY_LIMIT = 65_536
_INLINE_LIMIT = 1024 * 1024
_SEARCH_LIMIT = 1000


class Request(Struct, frozen=True):
    """One request as it arrived. Header names are in lower case, and ``body`` is the parsed JSON."""

    method: str
    path: str
    query: dict[str, str]
    headers: dict[str, str]
    body: Any = None


class Reply(Struct, frozen=True):
    """An answer: bytes are sent as they are, anything else as JSON. With status 0, nothing is sent."""

    status: int
    body: Any = None
    headers: dict[str, str] = {}


Handler = Callable[..., Reply]


class GitHubStandIn:
    """Serves issues, comments, search and files at ``url`` while it is used as a context manager."""

    page_limit = 100
    """The most items that GitHub puts on one page."""

    def __init__(self, repository: str = "galaxyproject/foundry", login: str = "stand-in") -> None:
        self.repository = repository
        self.login = login
        self.url = ""
        self.requests: list[Request] = []
        self.issues: list[dict[str, Any]] = []
        self.comments: dict[int, list[dict[str, Any]]] = {}
        self.files: dict[str, dict[str, bytes]] = {"main": {}}
        """The files of each branch or commit."""
        self._lock = threading.RLock()
        base = f"/repos/{re.escape(repository)}"
        self._routes: list[tuple[str, str, Handler]] = [
            ("GET", "/user", self._user),
            ("GET", "/search/issues", self._search),
            ("GET", f"{base}/issues", self._list_issues),
            ("POST", f"{base}/issues", self._create_issue),
            ("GET", rf"{base}/issues/(\d+)", self._issue),
            ("GET", rf"{base}/issues/(\d+)/comments", self._list_comments),
            ("POST", rf"{base}/issues/(\d+)/comments", self._create_comment),
            ("GET", f"{base}/contents/(.+)", self._contents),
            ("GET", f"{base}/git/trees/(.+)", self._tree),
        ]

    def __enter__(self) -> Self:
        self._server = _Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *details: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def add_issue(self, title: str, body: str = "", state: str = "open", **fields: Any) -> dict[str, Any]:
        """Put an issue into the repository. With a ``pull_request`` field it is a pull request."""
        number = fields.get("number") or (self.issues[-1]["number"] + 1 if self.issues else 1)
        issue = {
            "number": number,
            "title": title,
            "body": body,
            "state": state,
            "state_reason": "completed" if state == "closed" else None,
            "comments": 0,
            "user": {"login": self.login},
            "html_url": f"https://github.com/{self.repository}/issues/{number}",
            **fields,
        }
        self.issues.append(issue)
        self.comments[number] = []
        return issue

    def add_comment(self, number: int, body: str) -> dict[str, Any]:
        """Put a comment under an issue."""
        issue = next(issue for issue in self.issues if issue["number"] == number)
        serial = sum(map(len, self.comments.values())) + 1
        comment = {"id": serial, "body": body, "html_url": f"{issue['html_url']}#issuecomment-{serial}"}
        self.comments[number].append(comment)
        issue["comments"] += 1
        return comment

    def page(self, request: Request, items: Sequence[Any]) -> Reply:
        """The page of a list that the request asks for, with its ``Link`` header."""
        size = max(1, min(int(request.query.get("per_page", 30)), self.page_limit))
        number = int(request.query.get("page", 1))
        link = f'<{self.url}{request.path}?{urlencode({**request.query, "page": number + 1})}>; rel="next"'
        more = number * size < len(items)
        return Reply(200, list(items[(number - 1) * size : number * size]), {"Link": link} if more else {})

    def answer(self, request: Request) -> Reply:
        """Record a request and reply to it."""
        with self._lock:
            self.requests.append(request)
            return self._dispatch(request)

    def _dispatch(self, request: Request) -> Reply:
        for method, pattern, handler in self._routes:
            if method == request.method and (match := re.fullmatch(pattern, request.path)):
                return handler(request, *match.groups())
        return _refused(404, "Not Found")

    def _user(self, request: Request) -> Reply:
        return _unauthenticated(request) or Reply(200, {"login": self.login})

    def _list_issues(self, request: Request) -> Reply:
        state = request.query.get("state", "open")
        issues = [issue for issue in self.issues if state in ("all", issue["state"])]
        return self.page(request, issues if request.query.get("direction") == "asc" else issues[::-1])

    def _issue(self, request: Request, number: str) -> Reply:
        found = [issue for issue in self.issues if issue["number"] == int(number)]
        return Reply(200, found[0]) if found else _refused(404, "Not Found")

    def _list_comments(self, request: Request, number: str) -> Reply:
        comments = self.comments.get(int(number))
        return _refused(404, "Not Found") if comments is None else self.page(request, comments)

    def _create_issue(self, request: Request) -> Reply:
        refusal = _unauthenticated(request) or _invalid(request, "title")
        return refusal or Reply(201, self.add_issue(request.body["title"], request.body.get("body") or ""))

    def _create_comment(self, request: Request, number: str) -> Reply:
        if int(number) not in self.comments:
            return _refused(404, "Not Found")
        refusal = _unauthenticated(request) or _invalid(request, "body")
        return refusal or Reply(201, self.add_comment(int(number), request.body["body"]))

    def _search(self, request: Request) -> Reply:
        query = request.query.get("q", "")
        qualifiers = re.findall(r"\b(?:repo|is|in|state|type):(\S+)", query)
        text = re.sub(r"\b(?:repo|is|in|state|type):\S+", "", query).strip()
        kinds = {"issue", "pull-request"} & set(qualifiers)
        if not kinds or self.repository not in qualifiers or len(text) > 256:
            return _refused(422, "Validation Failed")
        if len(re.findall(r"\b(?:AND|OR|NOT)\b", text)) > 5:
            return _refused(422, "Validation Failed")
        states = {"open", "closed"} & set(qualifiers) or {"open", "closed"}
        choices = [_words(choice) for choice in text.split(" OR ")]
        found = [
            issue
            for issue in self.issues
            if issue["state"] in states
            and ("pull-request" if "pull_request" in issue else "issue") in kinds
            and any(choice <= self._thread(issue) for choice in choices)
        ]
        page = self.page(request, found[:_SEARCH_LIMIT])
        body = {"total_count": len(found), "incomplete_results": False, "items": page.body}
        return Reply(200, body, page.headers)

    def _thread(self, issue: Mapping[str, Any]) -> set[str]:
        comments = (comment["body"] for comment in self.comments[issue["number"]])
        return _words(" ".join([issue["title"], issue["body"] or "", *comments]))

    def _contents(self, request: Request, path: str) -> Reply:
        files = self.files.get(request.query.get("ref", "main"), {})
        if path not in files:
            names = sorted({name[len(path) + 1 :].split("/")[0] for name in files if name.startswith(f"{path}/")})
            listing = [{"name": name, "path": f"{path}/{name}"} for name in names[:1000]]
            return Reply(200, listing) if names else _refused(404, "Not Found")
        data = files[path]
        if "raw" in request.headers.get("accept", ""):
            return Reply(200, data)
        inline = len(data) <= _INLINE_LIMIT
        content = base64.encodebytes(data).decode() if inline else ""
        encoding = "base64" if inline else "none"
        return Reply(200, {"type": "file", "path": path, "size": len(data), "encoding": encoding, "content": content})

    def _tree(self, request: Request, ref: str) -> Reply:
        if ref not in self.files:
            return _refused(404, "Not Found")
        tree = [
            {"path": path, "type": "blob", "size": len(data), "sha": sha1(data, usedforsecurity=False).hexdigest()}
            for path, data in self.files[ref].items()
        ]
        return Reply(200, {"truncated": False, "tree": tree})


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def _refused(status: int, message: str, *details: str) -> Reply:
    return Reply(status, {"message": message, "errors": [{"message": detail} for detail in details]})


def _unauthenticated(request: Request) -> Reply | None:
    return None if "authorization" in request.headers else _refused(401, "Requires authentication")


def _invalid(request: Request, required: str) -> Reply | None:
    if not isinstance(request.body, dict) or not request.body.get(required):
        return _refused(422, "Validation Failed", f"{required} is missing")
    for name, limit in (("title", 256), ("body", _BODY_LIMIT)):
        if len(request.body.get(name) or "") > limit:
            return _refused(422, "Validation Failed", f"{name} is too long (maximum is {limit} characters)")
    return None


class _Server(ThreadingHTTPServer):
    def __init__(self, stand_in: GitHubStandIn) -> None:
        super().__init__(("127.0.0.1", 0), _Connection)
        self.stand_in = stand_in


class _Connection(BaseHTTPRequestHandler):
    server: _Server

    def _serve(self) -> None:
        url = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("content-length") or 0)).decode(errors="replace")
        body: Any = sent or None
        with suppress(ValueError):
            body = json.loads(sent)
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, unquote(url.path), dict(parse_qsl(url.query)), headers, body)
        reply = self.server.stand_in.answer(request)
        if reply.status:
            with suppress(ConnectionError):  # the client may have gone
                self._send(reply)

    def _send(self, reply: Reply) -> None:
        raw = isinstance(reply.body, bytes)
        data = reply.body if raw else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        kind = "application/octet-stream" if raw else "application/json"
        for name, value in {"Content-Type": kind, "Content-Length": str(len(data)), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are recorded, not printed."""
