"""Make the workflow edits that fixes carry, with the engine of ``update``. The tests and the README follow."""

import os
from pathlib import Path

from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.edit.engine.run import Edited, edit_workflow
from gxsmith.edit.kinds import Edit
from gxsmith.errors import GxsmithError, quoted
from gxsmith.phrases import listed
from gxsmith.review.assess import Assessment
from gxsmith.review.sources.imports import Imports
from gxsmith.submission.discovery import find_test_file
from gxsmith.submission.loader import Submission
from gxsmith.submission.readme import Readme
from gxsmith.submission.readme.editor import rename_labels
from gxsmith.testplan.interface import Interface
from gxsmith.update.run import add_edits
from gxsmith.validation.fix import Repair, RepairLog, WorkflowChange
from gxsmith.validation.test_keys import rename_test_keys
from gxsmith.workflow import Output, Step, Workflow
from gxsmith.workflow.revision import Revision

__all__ = ["edit_workflows", "proposed_changeset"]

_TITLE = "Fixes for the review's findings"


def edit_workflows(assessments: list[Assessment], imports: Imports, log: RepairLog) -> None:
    """Make the edits of each workflow of a folder."""
    for assessment in assessments:
        if edits := _edits(assessment, imports, log):
            _edit(assessment.submission, edits, log)
    if readme := assessments[0].submission.readme:
        _follow_in_readme(readme, log)


def proposed_changeset(assessment: Assessment, imports: Imports, log: RepairLog) -> ChangeSet:
    """The edits of the fixes, and those that findings suggest. Every edit in it can be made."""
    submission = assessment.submission
    if submission.workflow is None:
        raise submission.unreadable["workflow"]
    edits = _edits(assessment, imports, log)
    edits += [finding.suggested_edit.edit() for finding in assessment.findings if finding.suggested_edit]
    outcomes = _run_engine(submission.descriptor, edits, log).outcomes
    made = [one.edit for one in outcomes if isinstance(one.edit, Edit) and one.status != "blocked"]
    return ChangeSet.of(made, _TITLE)


def _edits(assessment: Assessment, imports: Imports, log: RepairLog) -> list[Edit]:
    """A label stays when a workflow that imports its file is not being fixed with it."""
    edits, own = [], os.path.realpath(assessment.submission.descriptor)
    for change in assessment.changes(WorkflowChange, log):
        view = change.relabels_in
        parents = imports.get(os.path.realpath(view.document.name), set()) if view else set()
        if view and parents - {own}:
            names = listed(sorted(Path(parent).name for parent in parents))
            log.warn(f"{view.document.name}: it is imported by {names}, so its labels are left as they are")
        else:
            edits.append(change.edit())
    return edits


def _run_engine(path: Path, edits: list[Edit], log: RepairLog) -> Edited:
    return edit_workflow(Revision(log.workspace.document(path), path.parent), ChangeSet.of(edits, _TITLE, str(path)))


def _edit(submission: Submission, edits: list[Edit], log: RepairLog) -> None:
    path = submission.descriptor
    try:
        edited = _run_engine(path, edits, log)
        add_edits(log.workspace, edited, path)
    except GxsmithError as error:
        log.warn(f"{error.at or path}: {error.message}, so {path.name} is left as it is")
        return
    for outcome in edited.outcomes:
        if outcome.status == "blocked":
            log.warn(f"{path}: {outcome.summary} is left as it is: {outcome.reason}")
        elif outcome.status != "unchanged":
            log.repairs.append(Repair(path, outcome.summary))
    log.new_labels[path] = _new_labels(edited.revision)
    try:
        for view in edited.revision.after.walk():
            if view.parent and view.document is not view.parent.workflow.document:
                _follow_in_own_tests(view, edited.revision, log)
    except GxsmithError as error:
        log.warn(f"{error.at or path}: these tests could not follow the new labels: {error.message}")
    entries = submission.changelog.entries if submission.changelog else []
    is_published = sum(not entry.is_unreleased for entry in entries) > 1
    if is_published and any(kind != "name" for kind, _ in log.new_labels[path]):
        log.warn(f"{path}: a new label breaks scripts that name the old one, so raise the release")


def _new_labels(revision: Revision) -> dict[tuple[str, str], str]:
    interface, labels = Interface(revision), {}
    for kind, side in (("input", interface.inputs), ("output", interface.outputs)):
        labels.update({(kind, old): new for old, new in side.moved.items() if new})
    if revision.before.name != revision.after.name:
        labels["name", revision.before.name] = revision.after.name
    return labels


def _follow_in_own_tests(imported: Workflow, revision: Revision, log: RepairLog) -> None:
    """Rename the keys in the tests of an imported file, which the engine does not see."""
    parts: list[Step | Output] = [*imported.inputs, *imported.outputs]
    moved = {
        ("input" if isinstance(part, Step) else "output", old.label): part.label
        for part in parts
        if (old := revision.original(part)) and old.label and part.label  # type: ignore[type-var]
    }
    if path := find_test_file(Path(imported.document.name)):
        rename_test_keys(log, path, moved)


def _follow_in_readme(readme: Readme, log: RepairLog) -> None:
    """Rename the mentions of old labels, unless workflows of the folder gave one label different new names."""
    new_names: dict[str, set[str]] = {}
    for labels in log.new_labels.values():
        for (_, old), new in labels.items():
            new_names.setdefault(old, set()).add(new)
    agreed = {old: new.pop() for old, new in new_names.items() if len(new) == 1}
    if not any("_" in old for old in agreed):  # any other label could be ordinary words, and stays
        return
    text, renamed = rename_labels(log.workspace.read(Path(readme.name)) or "", agreed)
    if renamed:
        log.put(Path(readme.name), text, *(f"{quoted(old)} is now {quoted(new)}" for old, new in renamed.items()))
