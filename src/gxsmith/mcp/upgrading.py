"""The tools that move workflows to newer tool versions, and fetch the definitions for that."""

from typing import Annotated, Any

from msgspec import Meta

from gxsmith.mcp.calls import Call, DryRun, Paths, Result, Session, Written
from gxsmith.render.fetch import fetched_values
from gxsmith.render.upgrade import upgrade_values
from gxsmith.tools.fetch import fetch_tools
from gxsmith.upgrade import upgrade_workflows

__all__ = ["FetchTool", "UpgradeTool"]

_FOLDER_KEYS = ("folder", "release", "needs_person", "title", "body")


class UpgradeResult(Written, kw_only=True):
    complete: Annotated[bool, Meta(description="Nothing needs a person, and nothing is unchecked.")]
    dry_run: bool
    folders: Annotated[list[dict[str, Any]], Meta(description="Each with the Markdown of its pull request.")]
    errors: list[str] = []
    warnings: list[str] = []
    patch: str


class UpgradeTool(Call, kw_only=True):
    """Move tool steps to their newest versions and today's revisions, with a release and a changelog entry.

    A step that would lose something stays, and its folder's `body` has a change-set to check and give to `update`.
    On a server that may not write, every call is a dry run.
    """

    name = "upgrade"
    writes = True
    uses_tools = True

    paths: Paths
    holds: Annotated[list[str], Meta(description="Tools to leave as they are, beyond those in .gxsmith.yml.")] = []
    release: Annotated[str, Meta(description="A version, or next. By default an unmerged release is joined.")] = ""
    dry_run: DryRun = False

    def run(self, session: Session) -> UpgradeResult:
        dry_run = not self.will_write(session)
        with session.toolbox() as toolbox:
            done = upgrade_workflows(
                map(session.path, self.paths), toolbox, holds=self.holds, release=self.release or True, dry_run=dry_run
            )
        values = upgrade_values(done)
        return UpgradeResult(
            complete=done.is_complete,
            dry_run=dry_run,
            folders=[{key: folder[key] for key in _FOLDER_KEYS} for folder in values["folders"]],
            errors=values["errors"],
            warnings=values["warnings"],
            patch=done.patch.unified(),
            written=values["written"],
        )


class FetchResult(Result, kw_only=True):
    complete: bool
    found: int
    missing: list[dict[str, Any]]
    errors: list[str] = []


class FetchTool(Call, kw_only=True):
    """Cache the tool definitions that workflows need, from the sources of this server, and list those it lacks."""

    name = "fetch_tools"
    uses_tools = True

    paths: Paths

    def run(self, session: Session) -> FetchResult:
        with session.toolbox() as toolbox:
            values = fetched_values(fetch_tools(map(session.path, self.paths), toolbox))
        missing = [tool for tool in values["tools"] if tool["status"] != "found"]
        found = len(values["tools"]) - len(missing)
        return FetchResult(complete=values["complete"], found=found, missing=missing, errors=values["errors"])
