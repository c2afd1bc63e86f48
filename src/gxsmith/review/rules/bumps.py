"""What a change has lost in moving a tool to another version."""

from gxsmith.errors import quoted
from gxsmith.review.rules.base import Results, check
from gxsmith.review.subject import ReviewSubject
from gxsmith.validation.finding import Finding
from gxsmith.workflow import Workflow

__all__: list[str] = []


@check("bump-lost-value")
def bump_lost_value(submission: ReviewSubject) -> Results:
    """A step that moves to another version of its tool keeps the values that its author set. This needs `--base`.

    When a tool moves a parameter into a section, conditional or repeat, Galaxy's own upgrade puts it back to its
    default, and the workflow computes something else. That is a required fix, and needs no tool definition to be found.
    Definitions also show a value that was reset in its place, or whose parameter is gone. Those fixes are optional,
    since the author may have meant them.

    Fails:
        base:
          ga > steps > 2 > tool_version: "0.9"
          ga > steps > 2 > tool_state: '{"options": {"num_lines": "3"}}'
        ga > steps > 2 > tool_version: 1.0.0
        ga > steps > 2 > tool_state: '{"num_lines": "1"}'
    """
    old, new = submission.base.workflow if submission.base else None, submission.written
    if old is None or new is None or _tools(old) == _tools(new):
        return
    from gxsmith.diff import compare, find_damage  # only --base pays for this import

    for damage in find_damage(compare(old, new), submission.toolbox):
        hint = "check that the new version can do without it, and say so in the changelog"
        if damage.new_path:
            hint = f"set {quoted(damage.new_path)} to {quoted(damage.value)}, unless the change is meant"
        severity = None if damage.has_moved and damage.kind == "reset" else "optional"
        yield Finding(damage.sentence, damage.after.at("state"), damage.after, hint, severity)


def _tools(workflow: Workflow) -> list[tuple[str | None, str | None]]:
    return [(step.tool.id, step.tool.version) for step in workflow.all_steps() if step.tool]
