"""Send a post at most once, even across runs that time out or are killed."""

import hashlib
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from gxsmith.errors import GxsmithError
from gxsmith.feedback.locators import REPOSITORY
from gxsmith.feedback.matching.issues import Issue, list_issues
from gxsmith.feedback.outbound import fingerprints_in
from gxsmith.remote.github import GitHub, GitHubError, UncertainWrite

__all__ = ["Delivery", "Sender"]

_ISSUES = f"/repos/{REPOSITORY}/issues"
_SETTLING = 12
"""GitHub ends a request after 10 seconds, so by then an unanswered write has happened or never will."""
_AGAIN = "run gxsmith feedback report again"


class Delivery(Struct, frozen=True):
    """Where a post is, and whether this run put it there."""

    url: str
    is_comment: bool
    sent: bool


class Sender:
    """Looks for a post's fingerprints before each write. It reads the issue list, because search lags behind."""

    def __init__(self, github: GitHub) -> None:
        self._github = github
        self._issues: list[Issue] | None = None

    def deliver(self, title: str, body: str, comment_on: int | None) -> Delivery:
        """Post the text, unless it is there already."""
        fingerprints = fingerprints_in(body)
        notes = [self._note_path(fingerprint) for fingerprint in fingerprints]
        found = self._find(fingerprints, comment_on)
        if not found and (wait := _unsettled(notes)) is not None:
            self._github.sleep(wait)
            self._issues = None
            found = self._find(fingerprints, comment_on)
        if not found:
            self._check_target(comment_on)
            _mark(notes)
            try:
                found = self._send(title, body, comment_on)
            except UncertainWrite as error:
                found = self._recover(error, fingerprints, comment_on)
            except GitHubError:
                _unmark(notes)
                raise
        _unmark(notes)
        return found

    def _send(self, title: str, body: str, comment_on: int | None) -> Delivery:
        if comment_on:
            made = self._github.post(f"{_ISSUES}/{comment_on}/comments", {"body": body})
        else:
            made = self._github.post(_ISSUES, {"title": title, "body": body})
        if not isinstance(made, dict) or not made.get("html_url"):
            raise UncertainWrite("GitHub's answer does not say where the post is")
        if not comment_on:
            self._listed().append(Issue(made.get("number", 0), title, body, "open", "", made["html_url"]))
        return Delivery(made["html_url"], bool(comment_on), sent=True)

    def _recover(self, error: UncertainWrite, fingerprints: set[str], comment_on: int | None) -> Delivery:
        self._issues = None
        with suppress(GitHubError):
            if found := self._find(fingerprints, comment_on):
                return Delivery(found.url, found.is_comment, sent=True)
        hint = "run the same command again: it looks for the post first, and sends nothing twice"
        raise GxsmithError(f"{error.message}; the post may or may not have been made", hint=hint)

    def _listed(self) -> list[Issue]:
        if self._issues is None:
            self._issues = list_issues(self._github)
        return self._issues

    def _find(self, fingerprints: set[str], comment_on: int | None) -> Delivery | None:
        posts = [(issue.url, issue.body, False) for issue in self._listed()]
        if comment_on:
            comments = self._github.items(f"{_ISSUES}/{comment_on}/comments")
            posts += [(comment["html_url"], comment.get("body") or "", True) for comment in comments]
        overlapping = [
            (url, fingerprints_in(body), kind) for url, body, kind in posts if fingerprints & fingerprints_in(body)
        ]
        if not overlapping:
            return None
        url, _, is_comment = overlapping[-1]
        if fingerprints <= set().union(*(carried for _, carried, _ in overlapping)):
            return Delivery(url, is_comment, sent=False)
        if not comment_on:
            raise GxsmithError(f"some of its entries are already reported in {url}", hint=_AGAIN)
        return None

    def _check_target(self, comment_on: int | None) -> None:
        if comment_on and not any(issue.number == comment_on and issue.state == "open" for issue in self._listed()):
            raise GxsmithError(f"{REPOSITORY} has no open issue {comment_on}", hint=_AGAIN)

    def _note_path(self, fingerprint: str) -> Path:
        from platformdirs import user_cache_path

        host = hashlib.sha256(self._github.api_url.encode()).hexdigest()[:8]
        return user_cache_path("gxsmith", appauthor=False) / "unanswered-posts" / f"{host}-{fingerprint}"


def _unsettled(notes: Collection[Path]) -> float | None:
    """How long an earlier run's write may still be under way, or None if no run left one unanswered."""
    times = [note.stat().st_mtime for note in notes if note.exists()]
    return min(max(max(times) + _SETTLING - time.time(), 0), _SETTLING) if times else None


def _mark(notes: Collection[Path]) -> None:
    try:
        for note in notes:
            note.parent.mkdir(parents=True, exist_ok=True)
            note.touch()
    except OSError as error:
        message = f"cannot note the attempt in the cache folder: {error.strerror}"
        raise GxsmithError(message, hint="set XDG_CACHE_HOME to a folder that you can write") from None


def _unmark(notes: Collection[Path]) -> None:
    for note in notes:
        note.unlink(missing_ok=True)
