"""Read a pull request, and the files of a commit, through GitHub's API. Only reads are sent."""

import re
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

import msgspec
from msgspec import Struct

from gxsmith.errors import GxsmithError, quoted
from gxsmith.foundry.files.pr_context import ChangedFile, CiCheck, Commit, PullRequest, RequestContext
from gxsmith.patterns import lazy_regex
from gxsmith.remote.github import LOOPBACK, GitHub, GitHubError
from gxsmith.remote.snapshot import Blob, Snapshot, stays_inside

__all__ = ["Pull", "fetch_pull", "parse_address", "typed"]

T = TypeVar("T")

_REPOSITORY = r"(?P<repository>[\w-]+/(?!\.\.?[/#])[\w.-]+)"
_ADDRESS = lazy_regex(
    rf"(?:https?://)?(?:www\.)?(?P<host>[\w.-]+)(?::\d+)?/{_REPOSITORY}/pull/(?P<number>\d{{1,9}})(?:[/?#].*)?",
    re.ASCII,
)
"""``https://github.com/owner/name/pull/12/files``."""
_SHORT = lazy_regex(rf"(?P<host>){_REPOSITORY}#(?P<number>\d{{1,9}})", re.ASCII)
"""``owner/name#12``."""
_OWN_CHECKS = ("gxsmith", "gxsmith review")
"""Code scanning names its check after the tool in the SARIF. The other is the manual's name for the Action's job."""


class _Tree(Struct):
    tree: list[Blob]
    truncated: bool = False


class _End(Struct):
    sha: str
    ref: str | None = None


class _Pull(Struct):
    head: _End
    base: _End
    title: str | None = None
    state: str | None = None
    draft: bool | None = None
    changed_files: int = 0


class _File(Struct):
    filename: str
    status: str
    previous_filename: str | None = None


class _Compared(Struct):
    merge_base_commit: _End


class _Suite(Struct):
    id: int = 0


class _Run(Struct):
    name: str
    id: int = 0
    status: str | None = None
    conclusion: str | None = None
    check_suite: _Suite | None = None

    @property
    def is_ours(self) -> bool:
        """Whether it only repeats an earlier review by gxsmith."""
        return self.name.rpartition(" / ")[2].lower() in _OWN_CHECKS


class _Status(Struct):
    context: str
    state: str
    description: str | None = None


class _Checks(Struct):
    check_runs: list[_Run] = []
    statuses: list[_Status] = []


class _GitHubSnapshot(Snapshot):
    """The files of a commit on GitHub. ``known`` holds what was downloaded, for this commit or another."""

    def __init__(self, github: GitHub, repository: str, commit: str, known: dict[str, bytes | None]) -> None:
        self._github, self._repository, self._known = github, repository, known
        address = f"/repos/{repository}/git/trees/{quote(commit, safe='')}"
        found = typed(github.get(address, {"recursive": 1}), _Tree)
        if found.truncated:
            raise GitHubError(f"GitHub lists only some files of {repository}", hint="review a checkout with --base")
        super().__init__(commit, found.tree)

    def read(self, path: str) -> bytes | None:
        """A file's bytes. None when it is not there, or is a link to anything but a file of the repository."""
        if (blob := self.files.get(path)) is None:
            return None
        key = blob.sha if blob.sha and not blob.is_link else f"{self.commit}:{path}"
        if key not in self._known:
            self._known[key] = self._github.file(self._repository, path, self.commit)
        if self._known[key] is None and not blob.is_link:
            raise GitHubError(f"GitHub lists {quoted(path)}, and does not serve it", hint="try again")
        return self._known[key]

    def stored(self, blob: Blob) -> bytes:
        address = f"/repos/{self._repository}/git/blobs/{quote(blob.sha or '', safe='')}"
        return self._github.request("GET", address, accept="application/vnd.github.raw+json").content


class Pull(Struct, frozen=True):
    """A pull request. ``base`` is the commit that its branch starts from, and not the base branch's tip."""

    name: str
    context: RequestContext
    head: Snapshot
    base: Snapshot
    renamed: dict[str, str]
    """The earlier path of each file that was moved."""
    unknown: list[str]
    """What GitHub would not tell."""
    read_newest: Callable[[str], bytes | None]
    """Reads a file as the base branch has it now."""


def fetch_pull(github: GitHub, address: str) -> Pull:
    """The request at a web address, or at ``owner/name#number``. The address never chooses the host that is asked."""
    repository, number = parse_address(address, github.api_url)
    top, name = f"/repos/{repository}", f"{repository}#{number}"
    try:
        pull = typed(github.get(f"{top}/pulls/{number}"), _Pull)
    except GitHubError as error:
        if error.status != 404:
            raise
        hint = "check the address; a private repository needs GITHUB_TOKEN"
        raise GitHubError(f"GitHub knows no pull request {name}", 404, hint) from None
    unknown: list[str] = []
    known: dict[str, bytes | None] = {}
    listed = typed(list(github.items(f"{top}/pulls/{number}/files")), list[_File])
    head = _GitHubSnapshot(github, repository, pull.head.sha, known)
    base = _GitHubSnapshot(github, repository, _merge_base(github, top, pull, unknown), known)
    renamed = {file.filename: file.previous_filename for file in listed if file.previous_filename}
    changed = {file.filename: file.status for file in listed}
    if len(listed) < pull.changed_files:  # GitHub lists 3,000 at most
        changed = _differences(base, head) | changed
    context = RequestContext(
        repository=repository,
        pull_request=PullRequest(number, pull.title, state=pull.state, draft=pull.draft),
        base=Commit(pull.base.ref, pull.base.sha),
        head=Commit(pull.head.ref, pull.head.sha),
        changed_files=[ChangedFile(path, status) for path, status in changed.items() if stays_inside(path)],
        checks=_checks(github, f"{top}/commits/{quote(pull.head.sha, safe='')}", unknown),
    )

    def read_newest(path: str) -> bytes | None:
        return base.read(path) if base.commit == pull.base.sha else github.file(repository, path, pull.base.sha)

    return Pull(name, context, head, base, renamed, unknown, read_newest)


def parse_address(address: str, api_url: str) -> tuple[str, int]:
    """The repository and number in a pull request's address, which must be on the host of ``api_url``."""
    match = _ADDRESS.fullmatch(address.strip()) or _SHORT.fullmatch(address.strip())
    if match is None:  # it is not repeated, since it may hold a password
        hint = "write https://github.com/OWNER/NAME/pull/NUMBER, or OWNER/NAME#NUMBER"
        raise GxsmithError("--pr is not the address of a pull request", hint=hint)
    host, api = match["host"].lower(), urlsplit(api_url).hostname
    if host and api not in (host, f"api.{host}") and not (api in LOOPBACK and host == "github.com"):
        hint = "set GITHUB_API_URL to that host's API, and GITHUB_TOKEN to a token for it"
        raise GxsmithError(f"the pull request is on {host}, and GitHub's API is set to {api}", hint=hint)
    return match["repository"], int(match["number"])


def _merge_base(github: GitHub, top: str, pull: _Pull, unknown: list[str]) -> str:
    span = quote(f"{pull.base.sha}...{pull.head.sha}", safe="")
    try:
        return typed(github.get(f"{top}/compare/{span}", {"per_page": 1}), _Compared).merge_base_commit.sha
    except GitHubError as error:
        if error.status not in (404, 422):
            raise
    unknown.append("GitHub did not say where the branch starts, so the changes may include those of the base branch")
    return pull.base.sha


def _differences(base: Snapshot, head: Snapshot) -> dict[str, str]:
    """GitHub's status for each file that differs between two commits."""
    statuses = {}
    for path in sorted(base.files.keys() | head.files.keys()):
        if path not in base.files:
            statuses[path] = "added"
        elif path not in head.files:
            statuses[path] = "removed"
        elif base.files[path] != head.files[path]:
            statuses[path] = "modified"
    return statuses


def _checks(github: GitHub, commit: str, unknown: list[str]) -> list[CiCheck]:
    """The newest run of each check, and the commit's statuses. A token may lack the right to read either.

    Jobs of different suites may share a name, so only a run in the same suite takes the place of another.
    """
    pages = []
    for kind in ("check-runs", "status"):
        try:
            pages += [typed(page, _Checks) for page in github.pages(f"{commit}/{kind}")]
        except GitHubError as error:
            if error.status not in (403, 404):
                raise
            unknown.append(f"CI's {kind} could not be read: {error.message}")
    runs = sorted((run for page in pages for run in page.check_runs if not run.is_ours), key=lambda run: run.id)
    newest = {(run.check_suite.id if run.check_suite else run.id, run.name): run for run in runs}
    checks = [CiCheck(run.name, run.status, run.conclusion) for run in newest.values()]
    for status in (status for page in pages for status in page.statuses):
        conclusion = {"pending": None, "error": "failure"}.get(status.state, status.state)
        checks.append(CiCheck(status.context, status.state, conclusion, status.description))
    return list(dict.fromkeys(checks))


def typed(answer: Any, shape: type[T]) -> T:
    """One of GitHub's answers as a record."""
    try:
        return msgspec.convert(answer, shape)
    except msgspec.ValidationError as error:
        raise GitHubError(f"GitHub's answer has an unexpected form: {error}", hint="check GITHUB_API_URL") from None
