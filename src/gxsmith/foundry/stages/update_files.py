"""The files that the Foundry's stages would have written for an update."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from gxsmith.document import Document, parse
from gxsmith.foundry.files import names
from gxsmith.foundry.files.summary import summary_json
from gxsmith.foundry.stages.apply import apply_changeset, copies_of_replaced, find_ledger
from gxsmith.foundry.stages.ledger import enter_outcomes
from gxsmith.summary import starting_workflow, summarize_workflow
from gxsmith.workflow import Workflow, read_workflow

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox
    from gxsmith.update.run import Update

__all__ = ["stage_files"]


def stage_files(update: "Update", folder: Path, toolbox: "Toolbox | None") -> dict[Path, str]:
    """The summary and starting workflow of the old version, the change-set, draft, ledger and plan, and the result.

    After a blocked edit, there is only the ledger, and it has nothing of the edits that could have been made.
    """
    edited, tests, workflow = update.edited, update.tests, update.path
    ledger = find_ledger(folder, workflow.parent, Path(edited.changeset.name).parent)
    enter_outcomes(ledger, edited.blocked or edited.outcomes, edited)
    texts = {names.REQUIREMENTS_LEDGER: ledger.text()}
    if tests is not None:
        applied = apply_changeset(workflow, edited.changeset, toolbox=toolbox)
        summarized = summarize_workflow(workflow)
        texts |= {names.SUMMARY: summary_json(summarized.summary), names.DRAFT: applied.draft}
        texts |= {names.STARTING_WORKFLOW: summarized.starting or "", names.CHANGESET_YAML: edited.changeset.to_yaml()}
        texts |= {names.TEST_PLAN: tests.plan.to_yaml(), names.WORKFLOW: starting_workflow(_result(update)).text}
    inputs = {os.path.realpath(path) for path in (workflow, edited.changeset.name)}
    files = {folder / name: text for name, text in texts.items() if os.path.realpath(folder / name) not in inputs}
    copies, notes = copies_of_replaced({path: text for path, text in files.items() if path.name == names.DRAFT})
    update.notes += notes
    return copies | files


def _result(update: "Update") -> Workflow:
    """The workflow as it is about to be written, with its new release."""

    def read(path: Path) -> Document:
        return parse(update.patch.read(path) or "", str(path))

    return read_workflow(read(update.path), update.path.parent, read)
