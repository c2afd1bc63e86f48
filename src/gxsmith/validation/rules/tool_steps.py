"""Checks of tool steps: which tool they name and, given its definition, whether it accepts them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gxsmith.errors import quoted
from gxsmith.phrases import first_few
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, about, check, place_of, raw_of
from gxsmith.workflow import Step
from gxsmith.workflow.drafts import is_sentinel
from gxsmith.workflow.mentions import when_inputs
from gxsmith.workflow.model import ORDER_ONLY
from gxsmith.workflow.state import is_connected, lookup

if TYPE_CHECKING:
    from gxsmith.tools.values import StateProblem

__all__: list[str] = []

_MOST_CHOICES = 12


@check("tool-missing", ERROR)
def tool_missing(subject: Subject) -> Iterator[Finding]:
    """A tool step says which tool it runs.

    Galaxy refuses to import it otherwise.

    Fails:
        workflow > steps > Drop the header > tool_id: <removed>
    """
    for step in subject.steps:
        if step.tool and not (step.tool.id or step.tool.embedded or raw_of(step).get("tool_uuid")):
            yield about(step, 'it has no "tool_id"', "tool_id")


@check("revision-empty", WARNING)
def revision_empty(subject: Subject) -> Iterator[Finding]:
    """A step that names its Tool Shed repository also names the revision.

    Planemo and Ephemeris install a workflow's tools by their revisions.

    Fails:
        workflow > steps > Drop the header > tool_shed_repository: {changeset_revision: ""}
    """
    for step in subject.steps:
        if step.tool and step.tool.repository and step.tool.repository.get("changeset_revision") == "":
            hint = "run gxsmith upgrade, which fills it in"
            yield about(step, "its repository has an empty changeset_revision", "tool_shed_repository", hint=hint)


@check("tool-mismatch", ERROR)
def tool_mismatch(subject: Subject) -> Iterator[Finding]:
    """A step's `tool_id`, `content_id`, `tool_version` and repository agree.

    When they differ, one tool is installed and another is run. The `+galaxyN` suffix is part of the version.

    Fails:
        workflow > steps > Drop the header > tool_id: toolshed.g2.bx.psu.edu/repos/iuc/trim/trim/1.0.0+galaxy1
    Passes:
        workflow > steps > Drop the header > tool_id: toolshed.g2.bx.psu.edu/repos/iuc/trim/trim/1.0.0
    """
    for step in subject.steps:
        tool = step.tool
        if not tool or not tool.id or is_sentinel(tool.id):
            continue
        content_id = raw_of(step).get("content_id")
        if content_id and content_id != tool.id and raw_of(step).get("tool_id") == tool.id:
            yield about(step, f"content_id {quoted(content_id)} is not its tool_id {quoted(tool.id)}", "content_id")
        parts = tool.id.split("/")  # read from the end, so that an id without its host is compared too
        if "repos" not in parts[:-4]:
            continue
        owner, name, _, version = parts[-4:]
        if tool.version and tool.version != version and not is_sentinel(tool.version):
            message = f"tool_version is {quoted(tool.version)}, but its tool_id ends in {quoted(version)}"
            yield about(step, message, "tool_version")
        for key, wanted in (("owner", owner), ("name", name)):
            if (given := (tool.repository or {}).get(key)) and str(given) != wanted:
                message = f"its repository has the {key} {quoted(given)}, but its tool_id has {quoted(wanted)}"
                yield about(step, message, "tool_shed_repository", key)


def _problems(subject: Subject, kind: str) -> "Iterator[tuple[Step, StateProblem]]":
    return ((step, problem) for step, problem in subject.tool_problems if problem.kind == kind)


def _hint(problem: "StateProblem") -> str | None:
    choices = first_few(problem.choices, _MOST_CHOICES)
    return problem.hint or (f"the choices are {choices}" if choices else None)


@check("parameter-unknown", WARNING)
def parameter_unknown(subject: Subject) -> Iterator[Finding]:
    """A step sets only parameters that its tool has. This needs the tool's definition.

    Galaxy passes over the others, so a misspelt name leaves the real parameter at its default.

    Fails:
        options: [--tool-dir, tools]
        tools/drop.xml: <tool id="Remove beginning1" name="Drop" version="1.0.0"><inputs>
          <param name="input" type="data"/><param name="lines" type="integer" value="1"/></inputs></tool>
    """
    for step, problem in _problems(subject, "unknown-parameter"):
        yield about(step, problem.message, "state", *problem.route, hint=_hint(problem))


@check("parameter-invalid", ERROR)
def parameter_invalid(subject: Subject) -> Iterator[Finding]:
    """Each value is one that the tool accepts, and none that it needs is missing. This needs the tool's definition.

    That covers types, ranges, the options of a select, the cases of a conditional, and the count of a repeat.

    Fails:
        options: [--tool-dir, tools]
        tools/drop.xml: <tool id="Remove beginning1" name="Drop" version="1.0.0"><inputs>
          <param name="input" type="data"/><param name="num_lines" type="integer" value="2" min="2"/></inputs></tool>
    """
    for step, problem in (*_problems(subject, "illegal-value"), *_problems(subject, "missing")):
        is_open = any(map(is_sentinel, step.connections)) and problem.kind == "missing"
        value = lookup(step.state, problem.route)
        if not (is_open or is_sentinel(value) or is_connected(value)):  # other checks report those
            yield about(step, problem.message, "state", *problem.route, hint=_hint(problem))


@check("connection-unknown", ERROR)
def connection_unknown(subject: Subject) -> Iterator[Finding]:
    """Each connection feeds an input that the tool has with these settings. This needs the tool's definition.

    The data of any other connection never reaches the tool.

    Fails:
        options: [--tool-dir, tools]
        tools/drop.xml: <tool id="Remove beginning1" name="Drop" version="1.0.0"><inputs>
          <param name="table" type="data"/><param name="num_lines" type="integer" value="1"/></inputs></tool>
    """
    for step, problem in _problems(subject, "unknown-port"):
        if problem.path not in (*ORDER_ONLY, *when_inputs(step.when or "")) and not is_sentinel(problem.path):
            at = place_of(step.workflow, step.connections[problem.path], step)
            yield Finding(f"{step.full_title}: {problem.message}", at, step, _hint(problem))
