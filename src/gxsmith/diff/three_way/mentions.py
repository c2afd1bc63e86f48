"""Make the labels that reports and rename actions mention follow the labels of the merged workflow."""

from collections.abc import Mapping
from typing import Any

from gxsmith.workflow import Output, Step, Workflow
from gxsmith.workflow.mentions import report_mentions, with_placeholders_renamed
from gxsmith.workflow.model import ActionKey

__all__ = ["Renames", "actions_following", "renames_in", "report_following"]

Renames = dict[tuple[str, str], str]
"""The new label for each kind (``input``, ``step`` or ``output``) and old label."""


def renames_in(workflow: Workflow, labels: Mapping[Step | Output, str | None]) -> Renames:
    """How the labels at one level change, given the final label of each part."""
    renames: Renames = {}
    for part in workflow.labelled_parts():
        label = labels.get(part)
        if part.label and label and label != part.label:
            kinds = ("output",) if isinstance(part, Output) else ("input", "step")
            renames |= {(kind, part.label): label for kind in kinds}
    return renames


def report_following(report: str, renames: Renames) -> str:
    """A report whose directives name the new labels."""
    for mention in reversed(list(report_mentions(report))):
        if label := renames.get((mention.kind, mention.label)):
            mark = "'" if '"' in label else '"'
            report = f"{report[: mention.start]}{mark}{label}{mark}{report[mention.end :]}"
    return report


def actions_following(step: Step, renames: Renames) -> dict[ActionKey, dict[str, Any]]:
    """A step's post-job actions, with the new labels in their placeholders."""

    labels = {old: new for (kind, old), new in renames.items() if kind == "input"}
    actions = dict(step.actions)
    for key, arguments in step.actions.items():
        if isinstance(name := arguments.get("newname"), str):
            actions[key] = arguments | {"newname": with_placeholders_renamed(name, labels)}
    return actions
