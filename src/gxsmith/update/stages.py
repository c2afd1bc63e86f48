"""The files that the Foundry's stages would have written for an update."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from gxsmith.artifacts import names
from gxsmith.artifacts.summary import summary_json
from gxsmith.edit.apply import apply_changeset, find_ledger
from gxsmith.edit.engine import Edited
from gxsmith.edit.ledger import enter_outcomes
from gxsmith.summary import starting_workflow, summarize_workflow
from gxsmith.testplan import CarriedTests

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["stage_files"]


def stage_files(
    edited: Edited, tests: CarriedTests | None, workflow: Path, folder: Path, toolbox: "Toolbox | None"
) -> dict[Path, str]:
    """The summary and starting workflow of the old version, the change-set, draft, ledger and plan, and the result.

    After a blocked edit, there is only the ledger.
    """
    ledger = find_ledger(folder)
    enter_outcomes(ledger, edited.outcomes)
    texts = {names.REQUIREMENTS_LEDGER: ledger.text()}
    if tests is not None:
        applied = apply_changeset(workflow, edited.changeset, toolbox=toolbox)
        summarized = summarize_workflow(workflow)
        texts |= {names.SUMMARY: summary_json(summarized.summary), names.DRAFT: applied.draft}
        texts |= {names.STARTING_WORKFLOW: summarized.starting or "", names.CHANGESET_YAML: edited.changeset.to_yaml()}
        texts |= {names.TEST_PLAN: tests.plan.to_yaml(), names.WORKFLOW: starting_workflow(edited.written).text}
    inputs = {os.path.realpath(path) for path in (workflow, edited.changeset.name)}
    return {folder / name: text for name, text in texts.items() if os.path.realpath(folder / name) not in inputs}
