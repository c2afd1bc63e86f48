"""Whether each new or replaced tool is left as a planned, drafty step, and wired as the edit says."""

from typing import Any

from gxsmith.audit.apply.application import Application
from gxsmith.audit.claims import mentions
from gxsmith.audit.records import Findings, broken, unknown
from gxsmith.errors import quoted
from gxsmith.workflow import Step, Tool
from gxsmith.workflow.drafts import PLAN_KEYS, is_drafty, is_sentinel
from gxsmith.workflow.state import parameters

__all__ = ["tool_steps", "tool_wires"]


def tool_steps(application: Application) -> Findings:
    """The tier of each step that a tool edit names, and of each other step that the draft brings in."""
    for wished, number in application.wishes.tools.items():
        step, title = application.differences.drafted.get(wished), application.request.title(number)
        edit = application.request.entries[number].edit
        if step is not None and wished.kind == "tool":
            yield from _tier(title, edit, wished, step, wished in application.wishes.added)
        if step is not None and _wires(application, wished, step)[0]:
            yield broken(f"{title} is half applied: {step.title} lacks a connection that it should have", step.location)
    for change in application.differences.extra:
        step = change.after if isinstance(change.after, Step) and change.kind in ("add-step", "tool") else None
        meant = application.may_be_meant(change)
        if step and step.tool and meant and application.request.entries[meant].kind in ("add-step", "replace-tool"):
            is_bump = isinstance(change.before, Step) and (change.before.tool or step.tool).lineage == step.tool.lineage
            yield from () if is_bump and not is_drafty(step) else _planned(application.request.title(meant), step)


def tool_wires(application: Application) -> Findings:
    """Wires into a drafty step that nothing asked for. Its port names are open, so only their sources count."""
    for wished, number in application.wishes.tools.items():
        step, title = application.differences.drafted.get(wished), application.request.title(number)
        text = application.request.text(number) if application.request.is_prose else ""
        for source in _wires(application, wished, step)[1] if step else ():
            assert step is not None
            message = f"{step.title} is wired to {source.title if source else 'nothing that exists'}"
            if source and text and not wished.connections and not mentions(text, source.label or ""):
                yield unknown(f"{message}, which {title} does not name", "read that entry", step.location)
            elif not (source and mentions(text, source.label or "")):
                yield broken(f"{message}, and {title} does not ask for that", step.location)


def _wires(application: Application, wished: Step, step: Step) -> tuple[list[Step | None], list[Step | None]]:
    """The sources that the draft's step lacks, and those that it has beyond the wish."""
    asked, made = (application.differences.fed_by(*each.connections.values()) for each in (wished, step))
    open_ports = {source for source, port in (*asked, *made) if not port}
    lacking, spare = (
        [source for source, _ in one - other if source not in open_ports or all(source is not s for s, _ in other)]
        for one, other in ((asked, made), (made, asked))
    )
    return [source for source in lacking if source not in application.wishes.removed], spare


def _tier(title: str, edit: Any, wished: Step, step: Step, is_new: bool) -> Findings:
    pin, old, made = edit.pin, wished.tool or Tool(None), step.tool or Tool(None)
    wanted = Tool(pin.id if pin else edit.tool or old.id)
    version = pin.version if pin else edit.version
    is_same_tool = not is_new and old.lineage in (wanted.lineage, made.lineage) and wanted.name == old.name
    if not is_drafty(step) and ((pin and pin.embedded) or (is_same_tool and version and made.version == version)):
        return
    if not is_drafty(step) and not is_new and made == old:
        yield broken(
            f"{title} is silently dropped: {step.title} is as it was, and no ledger entry says why", step.location
        )
        return
    yield from _planned(title, step)
    said = " ".join(map(str, [made.id, *step.plan.values(), step.state])).lower()
    if not is_sentinel(made.id) and "/" in wanted.lineage and made.lineage != wanted.lineage:
        yield broken(
            f"{title} asks for {quoted(wanted.lineage)}, and {step.title} has {quoted(made.id)}", step.location
        )
    elif step.plan and wanted.name.lower() not in said.replace("\\", ""):
        yield broken(f"{title} is half applied: the plan of {step.title} does not name the tool", step.location)
    values = [name for name, _, _ in parameters(edit.state)]
    for name in (name for name in values if step.plan and name.rpartition("|")[2].lower() not in said):
        yield broken(f"{title} is half applied: {step.title} has nothing about {quoted(name)}", step.location)


def _planned(title: str, step: Step) -> Findings:
    if not is_drafty(step):
        yield broken(f"{title} needs a drafty step, and {step.title} takes the tool to exist", step.location)
    elif not any(str(step.plan.get(key) or "").strip() not in ("", "TODO") for key in PLAN_KEYS):
        yield broken(f"{title} left {step.title} as a bare TODO, with no _plan_ field", step.location)
