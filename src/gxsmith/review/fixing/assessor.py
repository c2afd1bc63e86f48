"""Assess a workflow for ``fix``, and after a repair read and check only what that can have changed."""

from pathlib import Path
from typing import TYPE_CHECKING

from gxsmith.document.workspace import Workspace
from gxsmith.review.assess import Assessment
from gxsmith.review.fixing.needed_checks import (
    checks_after_repair,
    checks_for_fixing,
    checks_for_trial,
    rule_modules_after_repair,
)
from gxsmith.review.sources.plain import gather
from gxsmith.review.sources.repository import Repository
from gxsmith.review.subject import Target
from gxsmith.workflow import Workflow

if TYPE_CHECKING:
    from gxsmith.review.local_change import LocalChange
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Assessor"]


class Assessor:
    """Assesses the workflows of one folder. It keeps only the findings that are required or offer a change."""

    def __init__(
        self, repository: Repository | None, toolbox: "Toolbox | None", change: "LocalChange | None", *, is_trial: bool
    ) -> None:
        self._repository, self._toolbox, self._change = repository, toolbox, change
        self._checks_for = checks_for_trial if is_trial else checks_for_fixing
        self.edited: dict[Path, Workflow] = {}
        """For each workflow file, the last view that the edit engine has written and validated."""

    def assess(self, target: Target, workspace: Workspace) -> Assessment:
        """Read and check everything."""
        submission = gather(target, self._repository, workspace, self._toolbox)
        if self._change:
            self._change.add_to(submission)
        return Assessment(submission, self._checks_for(submission), for_fixing=True)

    def reassess(self, earlier: Assessment, target: Target, workspace: Workspace) -> Assessment:
        """The same result as ``assess``, for a workspace that has more repairs than that of ``earlier``."""
        before = earlier.submission
        if self._change or target.descriptor != before.descriptor:
            return self.assess(target, workspace)
        views = before.workflow, self.edited.get(target.descriptor)
        current = [view for view in views if view and workspace.holds(level.document for level in view.walk())]
        if not current:
            return self.assess(target, workspace)
        modules = rule_modules_after_repair(before, current[0], workspace)
        after = gather(target, self._repository, workspace, self._toolbox, workflow=current[0], rule_modules=modules)
        return Assessment(after, checks_after_repair(self._checks_for(after), earlier, after), for_fixing=True)
