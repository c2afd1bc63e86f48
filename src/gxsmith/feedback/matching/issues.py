"""The Foundry's issues, from GitHub or from the JSON of ``gh issue list``."""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.document import load
from gxsmith.errors import GxsmithError
from gxsmith.feedback.locators import REPOSITORY
from gxsmith.feedback.redaction import PLACEHOLDER, squeezed

if TYPE_CHECKING:
    from gxsmith.remote.github import GitHub

__all__ = ["Issue", "Issues", "fetch_issues", "list_issues", "read_issues"]

EXPORT_COMMAND = (
    f"gh issue list -R {REPOSITORY} --state all --limit 10000 --json number,title,body,state,stateReason,url,comments"
)
_GH_DEFAULT_LIMIT = 30
_THREADS_READ = 10


class Issue(Struct, frozen=True):
    """An issue. ``state`` and ``reason`` are in lower case, and empty where they are not known."""

    number: int
    title: str
    body: str
    state: str
    reason: str
    url: str
    comments: tuple[str, ...] = ()


class Issues(Struct, frozen=True):
    """The issues to compare with. ``failure`` or ``unsearched`` tells why they may not be all, or all on a subject."""

    issues: tuple[Issue, ...] = ()
    failure: str = ""
    unsearched: dict[str, str] = {}
    cautions: tuple[str, ...] = ()


def read_issues(path: Path) -> Issues:
    """Read an export of issues."""
    document = load(path)
    hint = f"make the file with: {EXPORT_COMMAND}"
    if not isinstance(document.data, list):
        raise GxsmithError("expected a list of issues", document.locate(()), hint)
    for index, item in enumerate(document.data):
        if not isinstance(item, dict) or not isinstance(item.get("number"), int) or "title" not in item:
            raise GxsmithError("an issue needs a number and a title", document.locate((index,)), hint)
        home = re.match(r"https://github\.com/([^/]+/[^/]+)/", str(item.get("url")))
        if home and home[1].lower() != REPOSITORY:
            raise GxsmithError(f"this is not an issue of {REPOSITORY}", document.locate((index, "url")), hint)
    issues = _issues(document.data)
    cautions = {
        "it has exactly 30 issues, which is where gh stops without --limit": len(issues) == _GH_DEFAULT_LIMIT,
        "it has no closed issue; gh leaves them out without --state all": {it.state for it in issues} == {"open"},
        "it has titles only, without bodies": issues and not any("body" in item for item in document.data),
    }
    return Issues(tuple(issues), cautions=tuple(text for text, applies in cautions.items() if applies))


def list_issues(github: "GitHub") -> list[Issue]:
    """Every issue, open and closed. Oldest first, so that an issue opened meanwhile moves none between pages."""
    return _issues(github.items(f"/repos/{REPOSITORY}/issues", {"state": "all", "sort": "created", "direction": "asc"}))


def fetch_issues(github: "GitHub", subjects: Collection[str]) -> Issues:
    """List the issues, then search for each subject's name, which also finds threads that name it in a comment."""
    try:
        issues = {issue.number: issue for issue in list_issues(github)}
    except GxsmithError as error:
        return Issues(failure=error.message)
    unsearched = {}
    for subject in subjects:
        try:
            if not _search(github, subject, issues):
                unsearched[subject] = "GitHub's search was incomplete"
        except GxsmithError as error:
            unsearched[subject] = error.message
    return Issues(tuple(issues.values()), unsearched=unsearched)


def _search(github: "GitHub", subject: str, issues: dict[int, Issue]) -> bool:
    # Lower-case words alone hold no quote, qualifier or operator.
    words = squeezed(PLACEHOLDER.sub(" ", subject))[:200]
    if not words:
        return True
    items, complete = github.search_issues(f'"{words}" repo:{REPOSITORY}')
    for issue in _issues(items):
        issues.setdefault(issue.number, issue)
    discussed = [issues[item["number"]] for item in items if item.get("comments") and item["number"] in issues]
    # A thread that names the subject only in a comment can be found in no other way, so it comes first.
    discussed.sort(key=lambda issue: words in squeezed(f"{issue.title} {issue.body}"))
    for issue in discussed[:_THREADS_READ]:
        if not issue.comments:
            comments = github.items(f"/repos/{REPOSITORY}/issues/{issue.number}/comments")
            issues[issue.number] = replace(issue, comments=_bodies(comments))
    return complete


def _issues(items: Iterable[Mapping[str, Any]]) -> list[Issue]:
    return [
        Issue(
            number=item["number"],
            title=str(item["title"]),
            body=str(item.get("body") or ""),
            state=str(item.get("state") or "").lower(),
            reason=str(item.get("stateReason") or item.get("state_reason") or "").lower(),
            url=item.get("html_url") or f"https://github.com/{REPOSITORY}/issues/{item['number']}",
            comments=_bodies(item["comments"]) if isinstance(item.get("comments"), list) else (),
        )
        for item in items
        if "pull_request" not in item
    ]


def _bodies(comments: Iterable[Any]) -> tuple[str, ...]:
    return tuple(str(comment.get("body") or "") for comment in comments if isinstance(comment, dict))
