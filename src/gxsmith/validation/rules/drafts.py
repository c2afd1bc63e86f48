"""Checks of the draft contract. Only tools and ports may be left open; labels, types and edges are always concrete."""

import re
from collections.abc import Iterator

from gxsmith.document.values import as_list
from gxsmith.errors import quoted, suggest
from gxsmith.patterns import lazy_regex
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, about, check, place_of, raw_of
from gxsmith.workflow import Step
from gxsmith.workflow.drafts import PLAN_KEYS, is_open, is_sentinel, open_fields
from gxsmith.workflow.state import parameters

__all__: list[str] = []

_ALMOST_SENTINEL = lazy_regex(r"TODO(?:[-_: ].*)?", re.DOTALL)  # TODO-reads, "TODO: pick a tool"
_LIKE_PLAN_KEY = lazy_regex(r"_.*|plan[-_].*", re.IGNORECASE)  # _plan_sate, plan_state


def _draft_steps(subject: Subject) -> Iterator[Step]:
    return (step for workflow in subject.workflows if workflow.is_draft for step in workflow.steps)


@check("draft-unfinished", ERROR)
def draft_unfinished(subject: Subject) -> Iterator[Finding]:
    """Only a draft has `TODO` sentinels or `_plan_*` keys.

    Galaxy cannot run such a step. A workflow with work left has the class `GalaxyWorkflowDraft`.

    Fails:
        workflow > steps > Drop the header > tool_id: TODO
    Passes:
        workflow > class: GalaxyWorkflowDraft
        workflow > steps > Drop the header > tool_id: TODO
    """
    hint = "finish the step, or use class: GalaxyWorkflowDraft"
    for workflow in subject.workflows:
        if workflow.is_draft and workflow.parent and not workflow.parent.workflow.is_draft:
            yield about(workflow.parent, "it runs a draft, in a workflow that is not one", hint=hint)
        if workflow.is_draft:
            continue
        for step in workflow.steps:
            left = [(field, text) for field, text in open_fields(step) if is_sentinel(text)]
            left += [((key,), key) for key in step.plan]
            if left:
                field, text = left[0]
                yield about(step, f"it has {quoted(text)}, and the workflow is not a draft", *field, hint=hint)


@check("draft-sentinel", ERROR)
def draft_sentinel(subject: Subject) -> Iterator[Finding]:
    """A sentinel is `TODO` or `TODO_<hint>`, and stands only for a tool, its version or a port.

    Whoever resolves the draft looks nowhere else, so a `TODO` in a label, a type or `state` would reach Galaxy.
    A port that is a bare `TODO` is a warning.

    Fails:
        workflow > class: GalaxyWorkflowDraft
        workflow > steps > Drop the header > state > num_lines: TODO
    Passes:
        workflow > class: GalaxyWorkflowDraft
        workflow > steps > Drop the header > tool_version: TODO
        workflow > steps > Drop the header > _plan_state: Drop one line.
    """
    for step in _draft_steps(subject):
        yield from _misplaced(step)
        for field, text in open_fields(step):
            if not is_sentinel(text) and _ALMOST_SENTINEL.fullmatch(text):
                hint = "write TODO, or TODO_ followed by letters, digits and underscores"
                yield about(step, f"{quoted(text)} is not a sentinel", *field, hint=hint)
            elif text == "TODO" and len(field) > 1:
                hint = "say what it carries, as in TODO_reads"
                yield about(step, 'a port is a bare "TODO"', *field, hint=hint, severity=WARNING)
    for workflow in subject.workflows:
        if not workflow.is_draft:
            continue
        for output in workflow.outputs:
            for name in filter(is_sentinel, dict.fromkeys((output.label, output.key))):
                yield Finding(f"an output's label cannot be {quoted(name)}", place_of(workflow, output))


def _misplaced(step: Step) -> Iterator[Finding]:
    for name in filter(is_sentinel, dict.fromkeys((step.label, step.key))):
        yield about(step, f"a label cannot be {quoted(name)}", "label")
    for key in ("collection_type", "format"):  # the reader itself reports a type that it does not know
        value = step.definition.get(key)
        for text in filter(is_sentinel, as_list(value)):
            yield about(step, f"{quoted(key)} cannot be {quoted(text)}", "definition", key)
    hint = "leave the parameter out, and describe it in _plan_state"
    for name, route, value in parameters(step.state):
        for text in filter(is_sentinel, (*route, *as_list(value))):
            yield about(step, f"the parameter {quoted(name)} holds {quoted(text)}", "state", *route, hint=hint)


@check("draft-port", ERROR)
def draft_port(subject: Subject) -> Iterator[Finding]:
    """An unfinished step declares under `out:` every port that is used, and so does a step with a `TODO_` port.

    Those declarations are what gets mapped to the real tool. A resolved step may leave its ports out.

    Fails:
        workflow > class: GalaxyWorkflowDraft
        workflow > steps > Drop empty counts > in > input: Drop the header/TODO_rows
    Passes:
        workflow > class: GalaxyWorkflowDraft
        workflow > steps > Drop empty counts > in > input: Drop the header/TODO_rows
        workflow > steps > Drop the header > out: [TODO_rows]
    """
    for workflow in subject.workflows:
        if not workflow.is_draft:
            continue
        unfinished = {step for step in workflow.steps if step.tool and is_open(step)}
        for source in workflow.sources():
            step = source.step
            if (
                step
                and source.port not in step.ports
                and (step in unfinished or _ALMOST_SENTINEL.fullmatch(source.port))
            ):
                message = f'{step.full_title} does not declare the port {quoted(source.port)} under "out"'
                yield Finding(message, place_of(workflow, source), step, suggest(source.port, step.ports))


@check("draft-plan", ERROR)
def draft_plan(subject: Subject) -> Iterator[Finding]:
    """Plans are `_plan_state`, `_plan_context`, `_plan_in` and `_plan_out`, and stand on unfinished steps.

    A misspelt plan is never read, and one on a resolved tool step keeps it on the list of work. A plan at the root of
    the workflow is a warning.

    Fails:
        workflow > class: GalaxyWorkflowDraft
        workflow > steps > Drop the header > _plan_state: Drop one line.
    Passes:
        workflow > class: GalaxyWorkflowDraft
    """
    for workflow in subject.workflows:
        for key in raw_of(workflow):
            if workflow.is_draft and str(key).startswith("_plan"):
                yield Finding(f"{quoted(key)} belongs on a step", workflow.at() / key, severity=WARNING)
    for step in _draft_steps(subject):
        for key in map(str, raw_of(step)):
            if key not in PLAN_KEYS and _LIKE_PLAN_KEY.fullmatch(key):
                hint = suggest(key, PLAN_KEYS)
                if hint or "plan" in key.lower():
                    yield about(step, f"{quoted(key)} is not a plan key", key, hint=hint)
        plan = next((key for key in step.plan if key in PLAN_KEYS), None)
        if plan and step.tool and not is_open(step):
            yield about(step, f"it is resolved, and still has {quoted(plan)}", plan, hint="remove the _plan_ keys")
