"""The tools for a whole repository: find and merge."""

from typing import Annotated, Literal

from msgspec import Meta

from gxsmith.find import StepMatch, ToolUse, find_steps
from gxsmith.mcp.calls import Call, Paths, Result, Session, Written
from gxsmith.mcp.reading import Version
from gxsmith.merge import MergeConflict, merge_workflows

__all__ = ["FindTool", "MergeTool"]


class FindResult(Result, kw_only=True):
    count: int
    matches: list[StepMatch] = []
    tools: list[ToolUse] = []


class FindTool(Call, kw_only=True):
    """Find steps across workflows by tool, version, parameter, value or label. Each `step` is an anchor.

    A step must fit all that is given. Each text fits as a whole, and may hold * and ?.
    """

    name = "find"

    paths: Paths
    tool: str | None = None
    version: str | None = None
    parameter: str | None = None
    value: str | None = None
    label: str | None = None
    versions: Annotated[bool, Meta(description="Give each tool with its versions in use, and not the steps.")] = False

    def run(self, session: Session) -> FindResult:
        query = {name: getattr(self, name) for name in ("tool", "version", "parameter", "value", "label")}
        search = find_steps(map(session.path, self.paths), **query)
        result = FindResult(count=len(search.matches), notes=[str(error) for error in search.errors])
        if self.versions:
            result.tools = search.tools
        else:
            result.matches = search.matches
        return result


class MergeResult(Written, kw_only=True):
    complete: bool
    changes: list[str]
    conflicts: list[MergeConflict]


class MergeTool(Call, kw_only=True):
    """Merge their changes since the base into our workflow file, by meaning. A conflict keeps our side, and is listed.

    For a conflict in git, the three are :1:FILE, :2:FILE and :3:FILE. On a server that may not write, it is a dry run.
    """

    name = "merge"
    writes = True
    uses_tools = True

    base: Version
    ours: Version
    theirs: Version
    prefer: Annotated[Literal["ours", "theirs"] | None, Meta(description="The side that wins every conflict.")] = None
    dry_run: Annotated[bool, Meta(description="Only say what would happen.")] = False

    @property
    def wants_to_write(self) -> bool:
        return not self.dry_run

    def run(self, session: Session) -> MergeResult:
        base, ours, theirs = map(session.version, (self.base, self.ours, self.theirs))
        dry_run = self.dry_run or not session.allow_writes
        with session.toolbox() as toolbox:
            merge = merge_workflows(base, ours, theirs, toolbox, prefer=self.prefer, dry_run=dry_run)
        written = [str(path) for path in merge.written]
        return MergeResult(
            complete=merge.is_complete,
            changes=merge.changes,
            conflicts=merge.conflicts,
            notes=merge.notes,
            written=written,
        )
