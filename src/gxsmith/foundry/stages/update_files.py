"""The files that the Foundry's stages would have written for an update."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from gxsmith.document import Document, parse
from gxsmith.document.backups import copies_of_replaced
from gxsmith.document.workspace import Workspace
from gxsmith.edit.engine.run import Edited
from gxsmith.foundry.files import names
from gxsmith.foundry.files.summary import summary_json
from gxsmith.foundry.files.test_plan import Plan
from gxsmith.foundry.stages.apply import apply_changeset, find_ledger
from gxsmith.foundry.stages.ledger import enter_outcomes
from gxsmith.summary import starting_workflow, summarize_workflow
from gxsmith.workflow import Workflow, read_workflow

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["stage_files"]


def stage_files(
    workflow: Path, edited: Edited, plan: Plan | None, patch: Workspace, folder: Path, toolbox: "Toolbox | None"
) -> tuple[dict[Path, str], list[str]]:
    """The text of each file to write into ``folder``, and a note for each hand-edited draft of which a copy is kept.

    The files are the summary and starting workflow of the old version, the change-set, draft, ledger and plan, and the
    result as ``patch`` has it. After a blocked edit there is no plan, and only the ledger is written.
    """
    ledger = find_ledger(folder, workflow.parent, Path(edited.changeset.name).parent)
    enter_outcomes(ledger, edited.blocked or edited.outcomes, edited)
    texts = {names.REQUIREMENTS_LEDGER: ledger.text()}
    if plan is not None:
        applied = apply_changeset(workflow, edited.changeset, toolbox=toolbox)
        summarized = summarize_workflow(workflow)
        texts |= {names.SUMMARY: summary_json(summarized.summary), names.DRAFT: applied.draft}
        texts |= {names.STARTING_WORKFLOW: summarized.starting or "", names.CHANGESET_YAML: edited.changeset.to_yaml()}
        texts |= {names.TEST_PLAN: plan.to_yaml(), names.WORKFLOW: starting_workflow(_result(workflow, patch)).text}
    inputs = {os.path.realpath(path) for path in (workflow, edited.changeset.name)}
    files = {folder / name: text for name, text in texts.items() if os.path.realpath(folder / name) not in inputs}
    copies, notes = copies_of_replaced({path: text for path, text in files.items() if path.name == names.DRAFT})
    return copies | files, notes


def _result(workflow: Path, patch: Workspace) -> Workflow:
    """The workflow as it is about to be written, with its new release."""

    def read(path: Path) -> Document:
        return parse(patch.read(path) or "", str(path))

    return read_workflow(read(workflow), workflow.parent, read)
