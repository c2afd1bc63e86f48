"""The tool that mends a review's findings."""

from typing import Annotated

from msgspec import Meta, Struct, convert

from gxsmith.fix import fix_submissions
from gxsmith.mcp.calls import Call, DryRun, Paths, Session, Written
from gxsmith.mcp.reviewing import Profile
from gxsmith.validation.fix import Safety

__all__ = ["FixTool"]


class Remaining(Struct):
    check: str
    message: str
    file: str
    line: int | None
    hint: str | None
    fix: Safety | None


class FixResult(Written, kw_only=True):
    repairs: list[str]
    warnings: list[str]
    remaining: Annotated[list[Remaining], Meta(description="The required findings that are left.")]
    patch: str


class FixTool(Call, kw_only=True):
    """Mend the findings of a review that need no person. It never changes what a workflow computes.

    A remaining finding whose `fix` is null needs a person. On a server that may not write, every call is a dry run.
    """

    name = "fix"
    writes = True

    paths: Paths
    unsafe: Annotated[bool, Meta(description="Also change labels, assertions and unpublished file names.")] = False
    base: Annotated[str, Meta(description="Mend only the findings that count against this git ref.")] = ""
    dry_run: DryRun = False
    profile: Profile = ""

    def run(self, session: Session) -> FixResult:
        dry_run = not self.will_write(session)
        paths = map(session.path, self.paths)
        fixes = fix_submissions(
            paths, base=self.base or None, unsafe=self.unsafe, dry_run=dry_run, profile=self.profile or None
        )
        return FixResult(
            repairs=[f"{repair.file}: {repair.text}" for folder in fixes.folders for repair in folder.repairs],
            warnings=[warning for folder in fixes.folders for warning in folder.warnings],
            remaining=convert(fixes.remaining, list[Remaining], from_attributes=True),
            patch=fixes.patch.unified(),
            written=[] if dry_run else [str(path) for path in fixes.patch.paths],
        )
