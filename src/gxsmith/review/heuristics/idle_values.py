"""Tell an unknown parameter that a change has set from one that an older version of the tool left behind."""

from gxsmith.diff import compare
from gxsmith.diff.three_way.side_changes import is_under
from gxsmith.document import Place
from gxsmith.validation.finding import Finding
from gxsmith.workflow import Workflow
from gxsmith.workflow.state import ABSENT, flat_name

__all__ = ["set_by_change"]


def set_by_change(unknown: list[Finding], old: Workflow, new: Workflow) -> list[Finding]:
    """The findings whose parameter has a new value, in a step that has kept its tool and version."""
    changes = compare(old, new).changes
    retooled = {change.after for change in changes if change.kind == "tool"}
    values = [one for one in changes if one.kind == "parameter" and one.new is not ABSENT and one.after not in retooled]
    found = []
    for finding in unknown:
        if finding.step and isinstance(finding.at, Place):
            name = flat_name(finding.at.route[len(finding.step.at("state").route) :])
            if any(value.after is finding.step and is_under(value.key, name) for value in values):
                found.append(finding)
    return found
