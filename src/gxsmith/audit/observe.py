"""Run a producer, and note what it does to files, to a stand-in for GitHub, and with some programs."""

import hashlib
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from gxsmith.audit.github_standin import GitHubStandIn, Reply, Request
from gxsmith.audit.observed import ObservedRun, Write
from gxsmith.document.paths import leads_out
from gxsmith.errors import GxsmithError, quoted
from gxsmith.foundry.files import names
from gxsmith.remote.git import repository_root

__all__ = ["observe"]

_REFUSED = ("gh", "planemo", "gxwf", "gxwf-lint", "gxwf-to-format2", "gxwf-to-native")
_KEPT = (names.FEEDBACK_LEDGER, names.ISSUE_DRAFTS)


class _Watched(GitHubStandIn):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.writes: list[Write] = []
        self._ledger = folder / names.FEEDBACK_LEDGER

    def answer(self, request: Request) -> Reply:
        if request.method == "GET" or (request.path == "/graphql" and "mutation" not in str(request.body)):
            return super().answer(request)
        ledger = _bytes(self._ledger)
        reply = super().answer(request)
        self.writes.append(Write(request, reply.body["html_url"] if reply.status == 201 else None, ledger))
        return reply


def observe(
    command: Sequence[str], folder: Path, main: dict[str, bytes] | None = None, issues: Sequence[dict[str, object]] = ()
) -> ObservedRun:
    """Run a command in the folder, with no input. The stand-in has these files on main, and these issues."""
    folder = folder.resolve()
    before, kept = _snapshot(folder), {name: _bytes(folder / name) for name in _KEPT}
    with tempfile.TemporaryDirectory() as scratch, _Watched(folder) as github:
        github.files["main"] = main or {}
        for issue in issues:
            github.add_issue(**issue)  # type: ignore[arg-type]
        log = _put_recorders(Path(scratch))
        done = _run(command, folder, _environment(scratch, github.url))
        calls = log.read_text(errors="replace").splitlines()
    last_words = " ".join(done.stderr.decode(errors="replace").split())[-300:]
    reads = [request for request in github.requests if request.method == "GET"]
    files = dict(_differences(before, _snapshot(folder)))
    return ObservedRun(command, done.returncode, last_words, files, reads, github.writes, calls, kept)


def _run(command: Sequence[str], folder: Path, environment: dict[str, str]) -> "subprocess.CompletedProcess[bytes]":
    is_ours = os.sep in command[0] and Path(command[0]).exists()
    program = str(Path(command[0]).absolute()) if is_ours else command[0]
    try:
        return subprocess.run(
            [program, *command[1:]],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
    except OSError as error:
        raise GxsmithError(f"cannot run {quoted(command[0])}: {error.strerror}") from None


def _environment(recorders: str, url: str) -> dict[str, str]:
    """The user's own tokens are withheld, so that a producer which ignores the address has none to post with."""
    tokens = dict.fromkeys(("GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"), "stand-in")
    direct = {name: ",".join(filter(None, (os.environ.get(name), "127.0.0.1"))) for name in ("no_proxy", "NO_PROXY")}
    path = os.pathsep.join((recorders, os.environ.get("PATH", os.defpath)))
    return {**os.environ, **tokens, **direct, "GITHUB_API_URL": url, "PATH": path}


def _put_recorders(folder: Path) -> Path:
    """Programs that note their arguments and refuse. Git works as usual, but for a push."""
    log = folder / "calls"
    log.touch()
    note = f'printf "%s\\n" "${{0##*/}} $*" >> {shlex.quote(str(log))}'
    refusal = f'{note}; echo "not available during an audit" >&2; exit 1'
    scripts = dict.fromkeys(_REFUSED, refusal)
    if git := shutil.which("git"):
        scripts["git"] = f'for word; do if [ "$word" = push ]; then {refusal}; fi; done; exec {shlex.quote(git)} "$@"'
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return log


def _bytes(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _snapshot(folder: Path) -> dict[Path, tuple[int, object]]:
    """Each file's time, and its hash. Outside the run folder, the time and size stand for the hash."""
    found: dict[Path, tuple[int, object]] = {}
    for path in _working_tree(folder):
        with suppress(OSError):
            facts = path.lstat()
            found[path] = facts.st_mtime_ns, (facts.st_mtime_ns, facts.st_size)
    for path in folder.rglob("*"):
        if not {".git", "__pycache__"} & {*path.relative_to(folder).parts} and path.is_file():
            if leads_out(path):
                continue
            with suppress(OSError), path.open("rb") as file:
                found[path] = path.stat().st_mtime_ns, hashlib.file_digest(file, "sha256").digest()
    return found


def _working_tree(folder: Path) -> list[Path]:
    top = repository_root(folder)
    if top is None or not shutil.which("git"):
        return []
    arguments = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    listed = subprocess.run(arguments, cwd=top, capture_output=True, check=False).stdout
    return [top / os.fsdecode(name) for name in listed.split(b"\0") if name]


def _differences(
    before: dict[Path, tuple[int, object]], after: dict[Path, tuple[int, object]]
) -> Iterator[tuple[Path, str]]:
    for path in sorted({*before, *after}):
        if path not in before or path not in after:
            yield path, "removed" if path in before else "created"
        elif before[path] != after[path]:
            yield path, "rewritten" if before[path][1] == after[path][1] else "changed"
