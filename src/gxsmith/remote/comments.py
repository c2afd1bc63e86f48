"""Keep one comment on a pull request up to date."""

from typing import Literal

from msgspec import Struct

from gxsmith.errors import GxsmithError
from gxsmith.remote.github import GitHub, GitHubError
from gxsmith.remote.pulls import parse_address, typed

__all__ = ["MARKER", "keep_comment"]

MARKER = "<!-- gxsmith review -->"
_LONGEST_COMMENT = 65_536
_HOW_TO_WRITE = "write it with `gxsmith review --format comment`"


class _User(Struct):
    login: str = ""
    type: str = ""


class _Comment(Struct):
    id: int
    body: str | None = None
    user: _User | None = None


def keep_comment(github: GitHub, address: str, text: str) -> Literal["added", "updated", "unchanged"]:
    """Put the text into the token's earlier comment, or into a new one. Nobody else's comment is touched."""
    repository, number = parse_address(address, github.api_url)
    if not text.strip():  # as when the review failed and its output was redirected
        raise GxsmithError("the text is empty, and would wipe out the comment", hint=_HOW_TO_WRITE)
    body = f"{MARKER}\n\n{text}".rstrip()
    if len(body) > _LONGEST_COMMENT:
        raise GxsmithError(
            f"the text is longer than the {_LONGEST_COMMENT:,} characters of a comment", hint=_HOW_TO_WRITE
        )
    if not github.has_token:
        raise GxsmithError("a comment needs a token", hint="set GITHUB_TOKEN to one that may write to pull requests")
    issues = f"/repos/{repository}/issues"
    comments = typed(list(github.items(f"{issues}/{number}/comments")), list[_Comment])
    own = _own_comment(github, [comment for comment in comments if (comment.body or "").startswith(MARKER)])
    if own is None:
        github.post(f"{issues}/{number}/comments", {"body": body})
        return "added"
    if own.body == body:
        return "unchanged"
    github.request("PATCH", f"{issues}/comments/{own.id}", body={"body": body})
    return "updated"


def _own_comment(github: GitHub, marked: list[_Comment]) -> _Comment | None:
    """Anyone can copy the marker. A job's or an app's token may not ask who it is, and writes as a bot."""
    if not marked:
        return None
    try:
        login = typed(github.get("/user"), _User).login
    except GitHubError as error:
        if error.status not in (403, 404):
            raise
        return next((comment for comment in marked if comment.user and comment.user.type == "Bot"), None)
    return next((comment for comment in marked if comment.user and comment.user.login == login), None)
