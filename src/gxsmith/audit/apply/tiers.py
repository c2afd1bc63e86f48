"""Whether each new or replaced tool is left as a planned, drafty step, and wired as the edit says."""

import json
from typing import Any

from msgspec import to_builtins

from gxsmith.audit.apply.application import Application
from gxsmith.audit.apply.later_work import tier_is_past
from gxsmith.audit.apply.settings import NUMBER_OR_TRUTH, fixed_values, unasked_settings, written_values
from gxsmith.audit.apply.versions import said_about_tool, versions_in
from gxsmith.audit.apply.whole import TOOL_KINDS, place_of
from gxsmith.audit.records import Verdicts, broken, unknown
from gxsmith.audit.values import alike, leaf_of
from gxsmith.errors import quoted
from gxsmith.workflow import Step, Tool
from gxsmith.workflow.drafts import PLAN_KEYS, is_drafty, is_sentinel
from gxsmith.workflow.state import ABSENT, parameters

__all__ = ["planned_step", "tool_settings", "tool_steps", "tool_wires"]


def tool_steps(application: Application) -> Verdicts:
    """The tier of each step that a tool edit names, and of each other step that the draft brings in."""
    for wanted, number in application.expected.tools.items():
        step, title = application.differences.drafted.get(wanted), application.request.title(number)
        edit = application.request.entries[number].edit
        if step is not None and wanted.kind == "tool":
            faults = list(_tier(title, edit, wanted, step, wanted in application.expected.added))
            yield from _resolved_tool(title, edit, step) if faults and step in application.resolved else faults
            yield from _given_values(title, application.expected.tool_values[wanted], step)
        if step is not None and _wires(application, wanted, step)[0]:
            yield broken(f"{title} is half applied: {step.title} lacks a connection that it should have", step.location)
    for change in application.differences.extra:
        step = change.after if isinstance(change.after, Step) and change.kind in ("add-step", "tool") else None
        meant = application.may_be_meant(change)
        if step and step.tool and meant and application.request.entries[meant].kind in TOOL_KINDS:
            is_bump = isinstance(change.before, Step) and (change.before.tool or step.tool).lineage == step.tool.lineage
            if step in application.resolved:
                yield tier_is_past(application.request.title(meant), step)
            elif not (is_bump and not is_drafty(step)):
                yield from planned_step(application.request.title(meant), step)


def tool_wires(application: Application) -> Verdicts:
    """Wires into a drafty step that nothing asked for. Its port names are open, so only their sources count."""
    for wanted, number in application.expected.tools.items():
        step, title = application.differences.drafted.get(wanted), application.request.title(number)
        if step is None:
            continue
        for source in _wires(application, wanted, step)[1]:
            message = f"{step.title} is wired to {source.title if source else 'nothing that exists'}"
            yield broken(f"{message}, and {title} does not ask for that", step.location)


def tool_settings(application: Application) -> Verdicts:
    """The settings and actions that a step with a new tool gains or loses, beyond what its edits say."""
    expected, entries = application.expected, application.request.entries
    for wanted, number in expected.tools.items():
        step = application.differences.drafted.get(wanted)
        if step is None or wanted.kind != "tool" or step in application.resolved:
            continue
        edits: list[Any] = [entries[each].edit for each in sorted({number, *expected.owners.get(wanted, {}).values()})]
        asked = json.dumps([to_builtins(edits), [*expected.tool_values[wanted]]], ensure_ascii=False)
        has_whole_state = any(getattr(edit, "pin", None) and edit.pin.state is not None for edit in edits)
        yield from unasked_settings(step, None if has_whole_state or wanted in expected.added else wanted, asked)
    for change in application.differences.doubtful:
        message = f"{change.sentence}; no edit asks for that"
        yield unknown(message, "read whether the new tool makes it necessary", place_of(change))


def _given_values(title: str, given: dict[str, Any], step: Step) -> Verdicts:
    """Each value that the edits give to a new tool is in the step's state or in its plan."""
    made = fixed_values(step)
    for name, value in given.items():
        if value is ABSENT or isinstance(value, dict) or name in step.connections:
            continue
        ending = "|" + name.replace(".", "|")
        listed = [made[name]] if name in made else [each for key, each in made.items() if f"|{key}".endswith(ending)]
        if any(alike(value, each) for each in listed or written_values(step, leaf_of(name))):
            continue
        message = f"{title} sets {quoted(name)} to {quoted(value)}"
        if len(listed) == 1 and all(NUMBER_OR_TRUTH.fullmatch(str(each)) for each in (value, listed[0])):
            yield broken(f"{message}, and {step.title} has {quoted(listed[0])}", step.location)
        else:
            yield unknown(f"{message}, and {step.title} does not plainly have that", "read the step", step.location)


def _wires(application: Application, wanted: Step, step: Step) -> tuple[list[Step | None], list[Step | None]]:
    """The sources that the draft's step lacks, and those that it has beyond those asked for."""
    asked, made = (application.differences.fed_by(*each.connections.values()) for each in (wanted, step))
    open_ports = {source for source, port in (*asked, *made) if not port}
    lacking, spare = (
        [source for source, _ in one - other if source not in open_ports or all(source is not s for s, _ in other)]
        for one, other in ((asked, made), (made, asked))
    )
    return [source for source in lacking if source not in application.expected.removed], spare


def _tier(title: str, edit: Any, wanted: Step, step: Step, is_new: bool) -> Verdicts:
    pin, old, made = edit.pin, wanted.tool or Tool(None), step.tool or Tool(None)
    asked_tool = Tool(pin.id if pin else edit.tool or old.id)
    version = pin.version if pin else edit.version
    is_same_tool = not is_new and old.lineage in (asked_tool.lineage, made.lineage) and asked_tool.name == old.name
    if not is_drafty(step) and ((pin and pin.embedded) or (is_same_tool and version and made.version == version)):
        return
    if not is_drafty(step) and not is_new and made == old:
        yield broken(
            f"{title} is silently dropped: {step.title} is as it was, and no ledger entry says why", step.location
        )
        return
    yield from planned_step(title, step)
    said = " ".join(map(str, [made.id, *step.plan.values(), step.state])).lower()
    if not is_sentinel(made.id) and "/" in asked_tool.lineage and made.lineage != asked_tool.lineage:
        yield broken(
            f"{title} asks for {quoted(asked_tool.lineage)}, and {step.title} has {quoted(made.id)}", step.location
        )
    elif step.plan and asked_tool.name.lower() not in said.replace("\\", ""):
        yield broken(f"{title} is half applied: the plan of {step.title} does not name the tool", step.location)
    if version and step.plan and version.lower() not in f"{said} {made.version}".lower():
        given = versions_in(said_about_tool(step)) - {old.version}
        fault = f"has {quoted(min(given))}" if given else "does not give it"
        yield broken(f"{title} asks for version {quoted(version)}, and {step.title} {fault}", step.location)
    values = [name for name, _, _ in parameters(edit.state)]
    for name in (name for name in values if step.plan and name.rpartition("|")[2].lower() not in said):
        yield broken(f"{title} is half applied: {step.title} has nothing about {quoted(name)}", step.location)


def _resolved_tool(title: str, edit: Any, step: Step) -> Verdicts:
    """A resolved step has no plan any more. Its tool and version must still be those that the edit gives."""
    made = step.tool or Tool(None)
    asked = Tool(edit.pin.id if edit.pin else edit.tool)
    version = edit.pin.version if edit.pin else edit.version
    if "/" in asked.lineage and made.lineage != asked.lineage:
        yield broken(f"{title} asks for {quoted(asked.lineage)}, and {step.title} has {quoted(made.id)}", step.location)
    if version and not (made.version or "").startswith(version):
        message = f"{title} asks for version {quoted(version)}, and {step.title} has {quoted(made.version)}"
        yield broken(message, step.location)
    yield tier_is_past(title, step)


def planned_step(title: str, step: Step) -> Verdicts:
    """A step with a new tool is drafty, and has a plan."""
    if not is_drafty(step):
        yield broken(f"{title} needs a drafty step, and {step.title} takes the tool to exist", step.location)
    elif not any(str(step.plan.get(key) or "").strip() not in ("", "TODO") for key in PLAN_KEYS):
        yield broken(f"{title} left {step.title} as a bare TODO, with no _plan_ field", step.location)
