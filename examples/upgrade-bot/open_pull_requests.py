"""Keep one branch and one pull request for each folder in the JSON of ``gxsmith upgrade --dry-run``.

Run it at the top of a checkout of the base branch, with git and gh signed in. The checkout is not changed. It prints a
summary in Markdown, and exits with 1 when a folder could not be upgraded or published.

- A branch that a person has added to is left alone.
- A proposal that is the same as the last one is not pushed again, and not reopened if it was closed.
"""

import hashlib
import html
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path, PurePosixPath

AUTHOR = {"NAME": "github-actions[bot]", "EMAIL": "41898282+github-actions[bot]@users.noreply.github.com"}
TRAILER = "Gxsmith-Upgrade"
UNSAFE_IN_BRANCH = re.compile(r"[^A-Za-z0-9_-]+")
"""The slash and the dot of ``workflows/qc.v2``."""


def run(*command, text="", **variables):
    """What a command prints. Bytes go in and out, so that a patch keeps its line ends."""
    done = subprocess.run(command, input=text.encode(), env=os.environ | variables, capture_output=True, check=True)
    return done.stdout.decode(errors="replace").strip()


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


def branch_of(folder):
    """The digest keeps apart the folders whose names differ only in punctuation."""
    return f"upgrade/{UNSAFE_IN_BRANCH.sub('-', folder).strip('-')}-{digest(folder)[:6]}"


def commit(folder):
    """A commit on top of HEAD with one folder's patch, and a digest of its files but the dated changelog."""
    with tempfile.TemporaryDirectory() as scratch:
        index = {"GIT_INDEX_FILE": str(Path(scratch, "index"))}
        run("git", "read-tree", "HEAD", **index)
        run("git", "apply", "--cached", "--whitespace=nowarn", text=folder["patch"], **index)
        tree = run("git", "write-tree", **index)
    undated = [path for path in folder["files"] if PurePosixPath(path).name.upper() != "CHANGELOG.MD"]
    proposal = digest(run("git", "--literal-pathspecs", "ls-tree", tree, "--", *undated))
    identity = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in AUTHOR.items()}
    message = f"{folder['title']}\n\n{TRAILER}: {proposal}\n"
    return run("git", "commit-tree", tree, "-p", "HEAD", text=message, **identity), proposal


def last_proposal(branch):
    """The tip of the remote branch, or "" without one, and its digest, or None if a person made that commit."""
    if not run("git", "ls-remote", "origin", f"refs/heads/{branch}"):
        return "", None
    run("git", "fetch", "--quiet", "origin", f"refs/heads/{branch}")
    shown = run("git", "log", "-1", f"--format=%H %ce %(trailers:key={TRAILER},valueonly)", "FETCH_HEAD")
    tip, committer, *proposal = shown.split()
    return tip, proposal[0] if proposal and committer == AUTHOR["EMAIL"] else None


def publish(folder):
    """Bring a folder's branch and pull request up to date, and say what was done."""
    branch = branch_of(folder["folder"])
    fields = "number,state,headRefOid,isCrossRepository"
    listed = json.loads(run("gh", "pr", "list", "--head", branch, "--state", "all", "--json", fields))
    pulls = [pull for pull in listed if not pull["isCrossRepository"]]
    opened = next((pull for pull in pulls if pull["state"] == "OPEN"), None)
    tip, before = last_proposal(branch)
    is_finished = not opened and any(pull["headRefOid"] == tip for pull in pulls)
    if tip and before is None and not is_finished:
        return "left alone, as a person has worked on its branch"
    new, proposal = commit(folder)
    if proposal == before and is_finished:
        return "not proposed again, as its pull request was closed"
    if proposal != before:
        run("git", "push", "--quiet", f"--force-with-lease={branch}:{tip}", "origin", f"{new}:refs/heads/{branch}")
    details = ("--title", folder["title"], "--body-file", "-")
    if opened:
        run("gh", "pr", "edit", str(opened["number"]), *details, text=folder["body"])
        return "unchanged" if proposal == before else "updated"
    run(
        "gh",
        "pr",
        "create",
        "--head",
        branch,
        "--base",
        run("git", "branch", "--show-current"),
        *details,
        text=folder["body"],
    )
    return "opened"


def shown(text):
    return f"<pre>{html.escape(text)}</pre>\n"


def main(report):
    upgrade = json.loads(Path(report).read_bytes())
    failures = list(upgrade["errors"])
    for folder in upgrade["folders"]:
        if folder["patch"]:
            try:
                print(shown(f"{folder['folder']}: {publish(folder)}"))
            except subprocess.CalledProcessError as error:
                failures.append(f"{folder['folder']}: {error.stderr.decode(errors='replace')}")
        elif folder["needs_person"]:  # there is nothing to commit, so no pull request can say it
            print(folder["body"])
    for failure in failures:
        print(shown(f"failed: {failure}"))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
