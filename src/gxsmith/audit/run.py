"""Find a run's files by their Foundry names, and judge one job's properties."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from gxsmith.arguments import StrPath, optional_path
from gxsmith.audit.records import JOBS, Audit
from gxsmith.document import load
from gxsmith.document.paths import confined, shortened
from gxsmith.errors import GxsmithError, Location, quoted, suggest
from gxsmith.foundry.files.names import CHANGESET_MARKDOWN, CHANGESET_YAML, DRAFT, STARTING_WORKFLOW, WORKFLOW

if TYPE_CHECKING:
    from gxsmith.audit.observed import ObservedRun
    from gxsmith.audit.upstream import Upstream

__all__ = ["RunFolder", "audit_run"]

_BEFORE_REVISION = "galaxy-workflow.before-revision.gxwf.yml"


class RunFolder(Struct, frozen=True):
    """A run folder, with what its producer was seen to do and what is known of the Foundry's repository."""

    folder: Path
    seen: "ObservedRun | None" = None
    upstream: "Upstream | None" = None

    def find(self, *names: str) -> Path | None:
        """The first of these files that the folder has."""
        return next((path for name in names if (path := self.folder / name).is_file()), None)

    def need(self, *names: str) -> Path:
        """An input without which nothing can be judged."""
        if path := self.find(*names):
            return path
        hint = "give the folder that holds the job's inputs and outputs, under the Foundry's file names"
        raise GxsmithError(f"there is no {' or '.join(names)} here", Location(str(self.folder)), hint)

    def changeset(self) -> Path:
        """The change-set. A YAML file that only answers questions about a Markdown one is no witness to it."""
        path = self.need(CHANGESET_YAML, CHANGESET_MARKDOWN)
        is_derived = path.name == CHANGESET_YAML and load(path).get(("answers",))
        return (is_derived and self.find(CHANGESET_MARKDOWN)) or path

    def workflow(self, *preferred: str) -> Path:
        """The workflow that a change-set was written for: under a Foundry name, or else the folder's only one."""
        others = [path.name for suffix in ("ga", "gxwf.yml") for path in self.folder.glob(f"*.{suffix}")]
        others = [name for name in others if name != DRAFT]
        return self.need(*preferred, STARTING_WORKFLOW, _BEFORE_REVISION, *(others if len(others) == 1 else [WORKFLOW]))

    def at(self, name: str = "") -> Location:
        """The folder, or a file in it."""
        return Location(str(self.folder / name))


def audit_run(
    job: str,
    run_dir: StrPath,
    command: Sequence[str] | None = None,
    *,
    checkout: StrPath | None = None,
    issues: StrPath | None = None,
) -> Audit:
    """Judge the files of ``review``, ``apply``, ``plan`` or ``feedback`` in a folder. The audit writes nothing there.

    A ``command`` is run in the folder first, and observed. For feedback, ``checkout`` is a copy of the Foundry's main
    branch and ``issues`` is the JSON of its issues: the drafts are held against them, and the stand-in serves them.
    """
    if job not in JOBS:
        raise GxsmithError(f"there is no job {quoted(job)}", hint=suggest(job, JOBS) or f"use one of {', '.join(JOBS)}")
    folder = Path(run_dir)
    if not folder.is_dir():
        raise GxsmithError("this is not a folder", Location(str(folder)), "give the folder that holds the run's files")
    upstream, seen, notes = None, None, []
    if job == "feedback":
        from gxsmith.audit.upstream import read_upstream

        upstream = read_upstream(optional_path(checkout), optional_path(issues))
    if command:
        from gxsmith.audit.observe import observe
        from gxsmith.audit.observed import BLIND_SPOTS

        seen = observe(command, folder, *((upstream.main, upstream.issues or ()) if upstream else ()))
        notes = [_outcome(seen, folder.resolve()), BLIND_SPOTS]
    for path in folder.iterdir():
        if path.is_file():
            confined(path)
    return Audit(job, import_module(f"gxsmith.audit.{job}").judge(RunFolder(folder, seen, upstream)), notes)


def _outcome(seen: "ObservedRun", folder: Path) -> str:
    files = [f"{verb} {shortened(path, folder)}" for path, verb in seen.files.items()]
    said = f" ({quoted(seen.last_words)})" if seen.exit_code > 1 and seen.last_words else ""
    return (
        f"The command exited with {seen.exit_code}{said}. Files: {', '.join(files) or 'none changed'}. "
        f"GitHub: {len(seen.reads)} read, {len(seen.mutations)} written."
    )
