"""Mend one folder: apply the fixes that its findings carry, and review it again, until none is left."""

from collections import Counter
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from gxsmith.document.paths import leads_out
from gxsmith.document.workspace import Workspace
from gxsmith.errors import GxsmithError
from gxsmith.review.assess import Assessment
from gxsmith.review.fixing.assessor import Assessor
from gxsmith.review.fixing.selection import Selection
from gxsmith.review.record import ReviewFinding
from gxsmith.review.subject import Target
from gxsmith.submission.readme import README, is_same_text
from gxsmith.validation.fix import FileChange, Phase, Repair, RepairLog, WorkflowChange

if TYPE_CHECKING:
    from gxsmith.review.local_change import LocalChange
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["FolderRepair"]


class FolderRepair:
    """A folder's pending changes, and the assessment of its workflows as they would be with them.

    A repair that ``is_trial`` makes the same changes, and leaves out findings that have no fix.
    """

    def __init__(
        self,
        targets: list[Target],
        selection: Selection,
        workspace: Workspace,
        *,
        unsafe: bool,
        toolbox: "Toolbox | None",
        change: "LocalChange | None" = None,
        is_trial: bool = False,
    ) -> None:
        self.folder = targets[0].descriptor.parent
        self.log = RepairLog(workspace, [target.descriptor for target in targets], unsafe=unsafe)
        self._targets, self._selection = targets, selection
        self._was_refused = False
        self._assessor = Assessor(selection.repositories.around(self.folder), toolbox, change, is_trial=is_trial)
        self.assessments = [self._assessor.assess(target, self.log.workspace) for target in targets]
        self.before_renaming = self.log.workspace
        """The changes up to the last, which gives workflow files new names."""

    @property
    def required(self) -> list[ReviewFinding]:
        """The findings that a reviewer would insist on."""
        return [finding for one in self.assessments for finding in one.reported if finding.blocks]

    def run(self) -> None:
        """Edit the workflows, change the other files, and last give the workflow files new names."""
        first_log, first_assessments = self.log.copy(), self.assessments
        self._attempt_changes(WorkflowChange, self._edit_workflows, must_help=False)
        if self._was_refused:  # most often for a job file that others use too, which only the inputs' labels reach
            self._attempt_changes(WorkflowChange, partial(self._edit_workflows, keeps_inputs=True), must_help=False)
        self.change_files([phase for phase in Phase if phase is not Phase.WORKFLOW_FILE_NAME])
        self._attempt(partial(_refresh_embedded_readmes, first_assessments), must_help=False)
        self.before_renaming = self.log.workspace
        self._run_round([Phase.WORKFLOW_FILE_NAME])
        if outside := [path for path in self.log.workspace.paths if leads_out(path)]:
            self.log, self.assessments = first_log, first_assessments
            self.before_renaming = self.log.workspace
            reason = "the file is a link that leads out of the submission, so nothing here is changed"
            self.log.warn(f"{outside[0]}: {reason}")

    def change_files(self, phases: Collection[Phase]) -> None:
        """Make the changes of these phases in rounds, since one fix can lay bare another finding."""
        while self._run_round(phases):
            self.before_renaming = self.log.workspace

    def _run_round(self, phases: Collection[Phase]) -> bool:
        """Try each class of change once, in the order of their phases. Returns whether any was kept."""
        tried: set[type[FileChange]] = set()
        is_changed = False
        while True:
            waiting = [change for one in self.assessments for change in one.changes(FileChange, self.log)]
            kinds = [type(change) for change in waiting if type(change) not in tried and change.phase in phases]
            if not kinds:
                return is_changed
            kind = min(kinds, key=lambda kind: kind.phase)
            tried.add(kind)
            is_changed |= self._attempt_changes(kind, partial(_change_files, kind))

    def _edit_workflows(self, assessments: list[Assessment], log: RepairLog, *, keeps_inputs: bool = False) -> None:
        from gxsmith.review.fixing.edits import edit_workflows

        self._assessor.edited |= edit_workflows(assessments, self._selection, log, keeps_inputs=keeps_inputs)

    def _attempt_changes(
        self, kind: type, apply: Callable[[list[Assessment], RepairLog], None], *, must_help: bool = True
    ) -> bool:
        """Make one kind of change for all workflows at once or, if that fails, for each one alone."""
        numbers = [number for number, one in enumerate(self.assessments) if one.changes(kind, self.log)]
        if not numbers:
            return False
        if self._attempt(partial(apply, [self.assessments[number] for number in numbers]), must_help=must_help):
            return True
        if len(numbers) == 1:
            return False
        kept = [self._attempt(partial(apply, [self.assessments[number]]), must_help=must_help) for number in numbers]
        return any(kept)

    def _attempt(self, apply: Callable[[RepairLog], None], *, must_help: bool = True) -> bool:
        """Make changes, and say whether they were kept.

        They are dropped if they would reach a workflow that was not named or, with ``must_help``, settle no finding.
        """
        log = self.log.copy()
        try:
            apply(log)
            if log.repairs == self.log.repairs:
                self.log.warnings = log.warnings
                return False
            reach = self._selection.shared_files.reach_of(log.workspace)
            if reach.objections:
                raise reach.objections[0]
            assessments = self._reassess(log)
        except GxsmithError as error:
            self._was_refused = True
            self.log.warn(f"{error.at or self.folder}: left as it is: {error.message}")
            return False
        if must_help and not _count_fixable(self.assessments) - _count_fixable(assessments):
            self.log.warn(f"{log.repairs[-1].file}: left as it is, because the repair would not settle the finding")
            return False
        for note in reach.notes:
            log.warn(note)
        self.log, self.assessments = log, assessments
        return True

    def _reassess(self, log: RepairLog) -> list[Assessment]:
        targets = [replace(one, descriptor=log.new_paths.get(one.descriptor, one.descriptor)) for one in self._targets]
        pairs = zip(self.assessments, targets, strict=True)
        return [self._assessor.reassess(earlier, target, log.workspace) for earlier, target in pairs]


def _change_files(kind: type[FileChange], assessments: list[Assessment], log: RepairLog) -> None:
    if changes := [change for one in assessments for change in one.changes(kind, log) if type(change) is kind]:
        kind.apply(changes, log)


def _refresh_embedded_readmes(originals: list[Assessment], log: RepairLog) -> None:
    """A workflow that held the README's text goes on holding it, after other fixes have changed that."""
    for assessment in originals:
        submission = assessment.submission
        if not (submission.readme and submission.workflow and submission.workflow.metadata.get("readme")):
            continue
        before = submission.readme.written
        after = log.workspace.read(Path(submission.readme.name)) or log.workspace.read(submission.folder / README)
        if after and not is_same_text(before, after):
            from gxsmith.update.readme import refresh_embedded_readme

            if refresh_embedded_readme(log.workspace, submission.descriptor, before, after):
                log.repairs.append(Repair(submission.descriptor, 'its "readme" follows README.md'))


def _count_fixable(assessments: list[Assessment]) -> Counter[str]:
    return Counter(finding.check for one in assessments for finding in one.findings if finding.fix)
