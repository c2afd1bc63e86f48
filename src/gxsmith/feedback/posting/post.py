"""Post the drafts whose exact text was confirmed, and then record them in the ledger."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.arguments import Paths, StrPath, as_paths, optional_path, several
from gxsmith.document import load
from gxsmith.document.digests import digest_of
from gxsmith.document.files import read_plain
from gxsmith.document.writing import locked, write_files
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.feedback.decisions import read_decisions
from gxsmith.feedback.drafting.drafts import IssueDraft
from gxsmith.feedback.drafting.drafts_file import read_drafts
from gxsmith.feedback.drafting.rescreening import DraftScreen
from gxsmith.feedback.locators import REPOSITORY
from gxsmith.feedback.outbound import BODY_LIMIT, TITLE_LIMIT, defused, framed, unframed
from gxsmith.feedback.posting.failures import record_failures
from gxsmith.feedback.redaction import PLACEHOLDER
from gxsmith.feedback.screening import Screened, redacted_errors, screen
from gxsmith.foundry.files.feedback_reader import with_issue
from gxsmith.foundry.files.names import RUN_REVIEW

if TYPE_CHECKING:
    from gxsmith.feedback.posting.sending import Sender
    from gxsmith.remote.github import GitHub

__all__ = ["Post", "post_feedback"]

Outcome = Literal["unconfirmed", "posted", "found", "settled", "failed"]


class Post(Struct, frozen=True):
    """A draft as it would be sent, and what became of it.

    ``found`` means that an earlier run had posted it, and ``settled`` that its entries are no longer open.
    ``removed`` holds the kinds of private text that screening took out of an edit.
    """

    draft: IssueDraft
    digest: str
    removed: tuple[str, ...] = ()
    outcome: Outcome = "unconfirmed"
    url: str = ""
    problem: str = ""


def post_feedback(
    ledgers: Paths,
    drafts: StrPath,
    *,
    confirm: str | Collection[str] = (),
    ask: Callable[[Post], bool] | None = None,
    user: str | None = None,
    decisions: StrPath | None = None,
    redact: str | Sequence[str] = (),
    public: str | Sequence[str] = (),
    github: "GitHub | None" = None,
) -> list[Post]:
    """Post each draft whose digest is in ``confirm``, or for which ``ask`` returns true. With neither, send nothing.

    ``user`` is the name in the attribution line, by default the token's owner. A confirmed draft that fails is
    recorded in the run review beside the drafts.
    """
    from gxsmith.feedback.posting.sending import Sender
    from gxsmith.remote.github import GitHub

    drafts, decisions, confirm = Path(drafts), optional_path(decisions), several(confirm)
    paths, redact, public = as_paths(ledgers), several(redact), several(public)
    with redacted_errors(redact):
        screened = screen(paths, read_decisions(decisions, paths), redact, public)
    written = read_drafts(drafts)
    guard = DraftScreen(screened, read_plain(drafts))
    with ExitStack() as stack:
        github = github or stack.enter_context(GitHub())
        name = _attributed_name(github, user) if written else ""
        posts = [_with_ledger_state(_prepared(draft, name, guard), screened) for draft in written]
        if unknown := sorted(set(confirm) - {post.digest for post in posts}):
            hint = "if a draft was edited, its digest changed: run without --confirm to read it again"
            raise GxsmithError(
                f"no draft has the digest {quoted(unknown[0])}; nothing was sent", Location(str(drafts)), hint
            )
        waiting = [index for index, post in enumerate(posts) if post.outcome == "unconfirmed"]
        if waiting and (confirm or ask) and not github.has_token:
            raise GxsmithError("posting needs a GitHub token", hint="set GITHUB_TOKEN or GH_TOKEN")
        chosen = [index for index in waiting if posts[index].digest in confirm or (ask and ask(posts[index]))]
        # The lock also covers the look at GitHub, or two runs could both find nothing there and both post.
        if chosen:
            for folder in sorted({path.resolve().parent for path in paths}):
                stack.enter_context(locked(folder))
        sender = Sender(github)
        for index in chosen:
            posts[index] = _delivered(posts[index], paths, sender)
        tried = [index for index, post in enumerate(posts) if index in chosen or post.digest in confirm]
        problems = {posts[index].draft.number: screened.redact.for_log(posts[index].problem) for index in tried}
        with suppress(GxsmithError):  # the caller must still learn what was posted
            record_failures(drafts.with_name(RUN_REVIEW), problems)
    return posts


def _attributed_name(github: "GitHub", user: str | None) -> str:
    from gxsmith.remote.github import GitHubError

    if user is None:
        if not github.has_token:
            raise GxsmithError("the attribution line needs your name", hint="set GITHUB_TOKEN, or pass --user NAME")
        try:
            user = str(github.get("/user")["login"])
        except GitHubError as error:
            if error.status not in (403, 404) or "rate limit" in error.message:
                raise
            user = "the author"  # an app's token has no user
    name = user.strip().removeprefix("@")
    if not re.fullmatch(r"\w[\w .'-]{0,79}", name):
        raise GxsmithError("the user's name may hold only letters, digits, spaces and . ' - _")
    return name


def _prepared(draft: IssueDraft, user: str, guard: DraftScreen) -> Post:
    """Screen a draft again, since it may have been edited, and frame it."""
    fingerprints = [entry.fingerprint for entry in draft.entries]
    bare = unframed(draft.body)
    title, body = defused(guard(draft.title)), framed(guard(bare), user, fingerprints)
    removed = Counter(PLACEHOLDER.findall(title + body)) - Counter(PLACEHOLDER.findall(draft.title + bare))
    content = [REPOSITORY, draft.comment_on, "" if draft.comment_on else title, body]
    digest = digest_of(content, 16)
    entries = tuple(replace(entry, id=guard(entry.id)) for entry in draft.entries)
    post = Post(replace(draft, title=title, body=body, entries=entries), digest, tuple(removed))
    for part, text, limit in (("body", body, BODY_LIMIT), ("title", title, TITLE_LIMIT)):
        if len(text) > limit:
            return replace(post, outcome="failed", problem=f"its {part} is longer than {limit} characters; shorten it")
    return post


def _with_ledger_state(post: Post, screened: Screened) -> Post:
    entries = [screened.by_key.get(entry.key) for entry in post.draft.entries]
    known = [entry for entry in entries if entry]
    if len(known) < len(entries):
        problem = "an entry of it is not in the ledger, or has changed; give every ledger, or run report again"
        return replace(post, outcome="failed", problem=problem)
    if all(each.entry.status != "open" for each in known):
        return replace(post, outcome="settled", url=known[0].entry.issue)
    if any(each.entry.status == "wontfix" for each in known):
        return replace(post, outcome="failed", problem="an entry of it is now wontfix; run report again")
    return post


def _delivered(post: Post, paths: Sequence[Path], sender: "Sender") -> Post:
    draft = post.draft
    keys = {entry.key for entry in draft.entries}
    try:
        # Whatever would stop the record must show before the post, which cannot be taken back.
        rehearsed = _records(paths, keys, "filed", f"https://github.com/{REPOSITORY}/issues/0")[0]
        if not rehearsed:
            return replace(post, outcome="settled")
        for path in rehearsed:
            if not (
                os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK) and path.stat().st_mode & 0o200
            ):
                raise GxsmithError("the ledger or its folder is read-only", Location(str(path)), "make it writable")
        delivery = sender.deliver(draft.title, draft.body, draft.comment_on)
    except GxsmithError as error:
        return replace(post, outcome="failed", problem=str(error))
    try:
        texts, expected = _records(paths, keys, "duplicate" if delivery.is_comment else "filed", delivery.url)
        write_files(texts, expected=expected)
    except GxsmithError as error:
        problem = f"it is at {delivery.url}, but the ledger was not updated; run again to record it\n{error}"
        return replace(post, outcome="failed", url=delivery.url, problem=problem)
    return replace(post, outcome="posted" if delivery.sent else "found", url=delivery.url)


def _records(paths: Sequence[Path], keys: set[str], status: str, url: str) -> tuple[dict[Path, str], dict[Path, str]]:
    """The new and the present text of each ledger that would change."""
    texts, expected = {}, {}
    for path in paths:
        document = load(path)
        if (text := with_issue(document, keys, status, url)) != document.text:
            texts[path], expected[path] = text, document.text
    return texts, expected
