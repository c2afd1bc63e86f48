"""Pull requests on the GitHub stand-in."""

import pytest

from gxsmith.audit.github_standin import Reply
from support.github import ScriptedGitHub

__all__ = [
    "ADDRESS",
    "HEAD",
    "HOME",
    "WORKFLOW",
    "edited",
    "files_under",
    "iwc_on_github",
    "open_pull",
    "published",
    "serve_comments",
]

ADDRESS = "https://github.com/galaxyproject/iwc/pull/7"
HEAD, START, TIP = "a" * 40, "b" * 40, "c" * 40
HOME = "workflows/ecology/top-species"
WORKFLOW = f"{HOME}/top-species.ga"


@pytest.fixture(name="hub")
def iwc_on_github(monkeypatch):
    with ScriptedGitHub("galaxyproject/iwc") as github:
        monkeypatch.setenv("GITHUB_API_URL", github.url)
        yield github


def files_under(folder, prefix):
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {f"{prefix}/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in found}


def published(examples):
    """A repository with one clean workflow, and a flawed one that no test's request touches."""
    owners = {".github/CODEOWNERS": b"/workflows/ecology/ @maintainers\n", "README.md": b"Workflows.\n"}
    flawed = files_under(examples / "flawed", "workflows/ecology/flawed")
    return owners | files_under(examples / "top-species", HOME) | flawed


def edited(files, path, old, new):
    assert old.encode() in files[path]
    return files | {path: files[path].replace(old.encode(), new.encode())}


def open_pull(github, base, head, *, renamed=None, runs=(), statuses=(), tip=None, most_listed=3000, title="A change"):
    """Serve request 7, which turns the files ``base`` into ``head``. ``tip`` is the base branch by now."""
    renamed = renamed or {}
    github.files |= {HEAD: head, START: base, TIP: tip or base}
    files = [{"filename": new, "status": "renamed", "previous_filename": old} for new, old in renamed.items()]
    for path in sorted((base.keys() | head.keys()) - {*renamed, *renamed.values()}):
        if base.get(path) != head.get(path):
            status = "added" if path not in base else "modified" if path in head else "removed"
            files.append({"filename": path, "status": status})
    ends = {"head": {"sha": HEAD, "ref": "change"}, "base": {"sha": TIP, "ref": "main"}}
    answers = {
        "pulls/7": {"number": 7, "title": title, "state": "open", "changed_files": len(files), **ends},
        f"compare/{TIP}...{HEAD}": {"merge_base_commit": {"sha": START}},
        f"commits/{HEAD}/check-runs": {"check_runs": list(runs)},
        f"commits/{HEAD}/status": {"statuses": list(statuses)},
    }
    top = f"/repos/{github.repository}"
    for path, body in answers.items():
        github.route("GET", f"{top}/{path}", lambda request, body=body: Reply(200, body))
    github.route("GET", f"{top}/pulls/7/files", lambda request: github.page(request, files[:most_listed]))


def serve_comments(github, *, may_write=True):
    """The comments of request 7, as a list that the stand-in keeps. The token is a job's, which writes as a bot."""
    comments, top = [], f"/repos/{github.repository}/issues"
    refusal = Reply(403, {"message": "Resource not accessible by integration"})

    def add(request):
        number = len(comments) + 1
        comments.append({"id": number, "user": {"login": "github-actions[bot]", "type": "Bot"}, **request.body})
        github.route("PATCH", f"{top}/comments/{number}", lambda request: edit(comments[number - 1], request))
        return Reply(201, comments[-1])

    def edit(comment, request):
        comment.update(request.body)
        return Reply(200, comment)

    github.route("GET", "/user", lambda request: refusal)
    github.route("GET", f"{top}/7/comments", lambda request: github.page(request, comments))
    github.route("POST", f"{top}/7/comments", add if may_write else lambda request: refusal)
    return comments
