"""What a validation could not check, and what would settle it."""

from collections.abc import Iterator

from gxsmith.errors import quoted
from gxsmith.foundry.files.validation_result import Risk
from gxsmith.phrases import counted, listed
from gxsmith.tools.cache import NOT_CACHED
from gxsmith.validation.subject import Subject
from gxsmith.workflow import Workflow

__all__ = ["NO_DEFINITIONS", "may_need_26_1", "not_checked"]

NO_DEFINITIONS = "whose definitions are missing"
"""The words that mark the risk of tool steps that were not checked."""
_GIVE_TOOLS = "gxsmith tools fetch, or validate with --tool-dir, --tool-shed or --galaxy-url"
_RUN = "gxsmith test"
_MOST_TOOLS_NAMED = 6


def not_checked(subject: Subject) -> list[Risk]:
    """Everything on which a clean result says nothing."""
    return [
        *_missing_definitions(subject),
        *_failed_lookups(subject),
        *_unfinished_steps(subject),
        *_unread(subject),
        *_scripts(subject),
        *_older_galaxy(subject),
        *_tests(subject),
    ]


def may_need_26_1(workflow: Workflow) -> bool:
    """Whether ``older_galaxy.newer_features`` can find anything. Few workflows need that module to be imported."""
    for level in workflow.walk():
        if any(not comment.style.get("color") for comment in level.comments):
            return True
        if any(
            step.reference or step.kind == "pick_value" or (step.tool and step.tool.embedded) for step in level.steps
        ):
            return True
    return False


def _scripts(subject: Subject) -> Iterator[Risk]:
    """JavaScript is never parsed, apart from the few forms that ``read_condition`` knows."""
    conditions = {step: step.when for step in subject.steps if step.when and step.when != "$(inputs.when)"}
    if conditions:
        from gxsmith.flow.conditions import Condition, read_condition

        if steps := [step for step, when in conditions.items() if read_condition(when) == Condition()]:
            others = f" and of {counted(len(steps) - 1, 'other')}" if steps[1:] else ""
            yield Risk(f'the JavaScript in the "when" of {steps[0].full_title}{others}', "gxsmith test")


def _missing_definitions(subject: Subject) -> Iterator[Risk]:
    unknown = [
        tool
        for step, tool in subject.tools.items()
        if step not in subject.definitions and step not in subject.open_steps
    ]
    if unknown:
        what = f"the parameters and ports of {counted(len(unknown), 'tool step')}, {NO_DEFINITIONS}"
        names = dict.fromkeys(f"{tool.name} {tool.version or ''}".strip() for tool in unknown)
        yield Risk(f"{what}: {listed(list(names), _MOST_TOOLS_NAMED)}", _GIVE_TOOLS)


def _failed_lookups(subject: Subject) -> Iterator[Risk]:
    """Offline and with no definition at all, only a source that could not be read is worth a line of its own."""
    if subject.toolbox is None:
        return
    names_all = subject.definitions or not subject.toolbox.offline
    for (tool, version), answer in subject.lookups.items():
        name = tool if not version or tool.endswith(f"/{version}") else f"{tool} {version}"
        has_failed = answer.status == "could not check" and answer.reason != NOT_CACHED
        if answer.value and answer.reason:
            yield Risk(f"part of the tool {quoted(name)}: {answer.reason}", "gxsmith tools fetch")
        elif not answer.value and (names_all or has_failed):
            yield Risk(f"the tool {quoted(name)} ({answer.status}: {answer.reason})", "a source that has it")


def _unfinished_steps(subject: Subject) -> Iterator[Risk]:
    if count := sum(step.workflow.is_draft for step in subject.open_steps):
        yield Risk(f"the draft's {counted(count, 'unfinished step')}", "gxsmith draft resolve")


def _unread(subject: Subject) -> Iterator[Risk]:
    for step in subject.steps:
        if step.reference and not step.subworkflow:
            yield Risk(f"the subworkflow {quoted(step.reference)} of {step.full_title}", "validate it by itself")
    for case in subject.cases:
        if case.job_file and not case.job:
            yield Risk(f"the job {quoted(case.job_file)} of {case.title}", "keep the job file beside the tests")


def _older_galaxy(subject: Subject) -> Iterator[Risk]:
    """The checks are those of Galaxy 26.1. This names the first thing that 26.0 refuses."""
    workflow = subject.workflow
    if workflow.is_draft or not (workflow.format == "gxformat2" or may_need_26_1(workflow)):
        return
    from gxsmith.validation.older_galaxy import newer_features, newer_spellings

    if found := next(newer_features(workflow), None):
        risk = f"whether the server has Galaxy 26.1, since 26.0 refuses the workflow: {found.message}"
        yield Risk(risk, "use Galaxy 26.1 or later")
    elif found := next(newer_spellings(workflow), None):
        risk = f"whether the server has Galaxy 26.1, since 26.0 refuses an upload of this file: {found.message}"
        yield Risk(risk, "use Galaxy 26.1 or later, or Planemo, which converts the file first")


def _tests(subject: Subject) -> Iterator[Risk]:
    if not subject.cases:
        yield Risk("tests, since none were read", "write a test, and run gxsmith test")
        return
    remote = {fixture.written for case in subject.cases for fixture in case.fixtures() if fixture.is_remote}
    if remote:
        yield Risk(f"whether {counted(len(remote), 'remote test file')} can be fetched", _RUN)
    yield Risk("whether the tests pass", _RUN)
