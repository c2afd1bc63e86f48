"""Make a drafty step concrete from a tool definition. One clear match is taken, and nothing else."""

from collections.abc import Iterable
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from gxsmith.edit.anchors import Blocked, choices_for, listed
from gxsmith.edit.bench import Bench
from gxsmith.edit.references import rename_connections, rename_ports
from gxsmith.edit.request import TODO, Request
from gxsmith.errors import quoted
from gxsmith.tools.build import new_state, set_value
from gxsmith.tools.carried import carried
from gxsmith.tools.check import check_setting, check_state, port_names, unconnected
from gxsmith.tools.definition import Definition
from gxsmith.tools.feed import can_feed
from gxsmith.tools.migrate import Homeless, Migration, migrate
from gxsmith.tools.state import every_parameter, slots
from gxsmith.tools.toolbox import Toolbox
from gxsmith.workflow import Step, Tool
from gxsmith.workflow.drafts import is_sentinel
from gxsmith.workflow.mentions import when_inputs
from gxsmith.workflow.state import ABSENT, is_runtime, parameters, store
from gxsmith.workflow.tool_ids import ToolId

__all__ = ["prefetch", "resolve_step"]

_SOURCES = "name a source with --tool-shed, --galaxy-url or --tool-dir, or give the edit a full `pin`"


def prefetch(bench: Bench, steps: Iterable[Step]) -> None:
    """Ask for the definitions of all known tools at once, rather than step by step."""
    requests = [(step, Request.of(step)) for step in steps]
    pins = [(r.tool, r.version) for step, r in requests if r.tool and step.tool and not is_sentinel(step.tool.id)]
    pins += [(r.replaces["id"], r.replaces.get("version")) for _, r in requests if r.replaces and r.replaces.get("id")]
    if bench.toolbox:
        bench.toolbox.definitions(pins)


def resolve_step(bench: Bench, step: Step) -> str:
    """Pin the tool, map the ports, carry the settings over and drop the plan. Or raise, and change nothing."""
    request = Request.of(step)
    toolbox = bench.toolbox or Toolbox(offline=True)
    definition = _find_tool(toolbox, step, request)
    old = Tool(**{key: request.replaces.get(key) for key in ("id", "version")}) if request.replaces else None
    is_same_tool = old is not None and old.lineage == Tool(definition.id).lineage
    is_hint = is_sentinel if old is None or is_same_tool else lambda _: True
    inputs = _map_inputs(bench, step, definition, request, is_hint)
    used = bench.used_ports(step)
    outputs = {port: _map_output(step, definition, port) for port in used if is_hint(port) or not is_same_tool}
    connections = [inputs.get(name, name) for name in _tool_inputs(step)]
    full = step.keeps_whole_state or step.workflow.parent is not None  # inside a subworkflow, Galaxy fills in nothing
    if old and old.id:
        known = toolbox.definition(old.id, old.version).value
        migration = migrate(
            known, definition, request.settings, connections, [outputs.get(p, p) for p in used], full=full
        )
        _accept(bench, step, migration, request.values)
        inputs |= migration.ports
        connections = [migration.ports.get(name, name) for name in connections]
        state = _set_values(step, definition, migration.state, request.values, connections, full)
    else:
        outputs |= {port: _map_output(step, definition, port) for port in used}
        state = _new_state(step, definition, step.state | request.values, connections, full)
    _check_feeds(bench, step, definition, state, inputs, connections)
    rename_connections(step, inputs)
    rename_ports(step, outputs)
    _pin(bench, step, definition, state)
    return f"{definition.name or definition.id} {definition.version}"


def _find_tool(toolbox: Toolbox, step: Step, request: Request) -> Definition:
    if not request.tool:
        raise Blocked(f"{step.title} does not say which tool it needs", "set its `tool_id`")
    tool_id = request.tool
    if step.tool is None or is_sentinel(step.tool.id):
        found = toolbox.search(request.tool)
        if not found.value:
            raise Blocked(f"no tool is known as {quoted(request.tool)}: {found.reason}", _SOURCES)
        clear = [match for match in found.value if match.exact] or found.value
        if len(clear) > 1 or not (clear[0].exact or clear[0].mentions(request.tool)):
            candidates = listed(match.id for match in clear)
            raise Blocked(f"{quoted(request.tool)} does not single out a tool", f"choose the id of one: {candidates}")
        tool_id = clear[0].id
    answer = toolbox.definition(tool_id, request.version)
    if answer.value is None:
        versions = toolbox.versions(tool_id).value
        reason = f"there is no definition of {ToolId.parse(tool_id).tool} {request.version or ''}".rstrip()
        raise Blocked(f"{reason}: {answer.reason}", f"the known versions: {listed(versions)}" if versions else _SOURCES)
    return answer.value


def _tool_inputs(step: Step) -> list[str]:
    conditions = {"when", *when_inputs(step.when or "")} - set(Request.of(step).settings)
    return [name for name in step.connections if name not in conditions]


def _map_inputs(bench: Bench, step: Step, definition: Definition, request: Request, is_hint: Any) -> dict[str, str]:
    """A name that is only a hint goes to the port that it names, or to the only one that can take its source."""
    real = {path for path, _, _ in every_parameter(definition)}
    names = _tool_inputs(step)
    unknown = [name for name in names if is_hint(name) and name not in real]
    if not unknown:
        return {}
    certain = [name for name in names if name not in unknown]
    state = new_state(definition, step.state | request.values, certain)
    ports = port_names(definition, state, certain)
    places = slots(definition, state, [*certain, *ports])
    mapped: dict[str, str] = {}
    for name in sorted(unknown, key=lambda name: not _named_by(name, places)):
        free = [path for path in places if path not in certain and path not in mapped.values()]
        feeds = [found for source in step.connections[name].sources if (found := carried(source, bench.definition))]
        fitting = [
            path for path in free if all(can_feed(feed, places[path].parameter).verdict != "no" for feed in feeds)
        ]
        takes_data = all(feed.type in ("data", "collection") for feed in feeds)
        choices = _named_by(name, fitting) or [path for path in fitting if (path in ports) == takes_data]
        if len(choices) != 1:
            reason = (
                f"{quoted(name)} of {step.title} could be {'several inputs' if choices else 'no input'} of the tool"
            )
            raise Blocked(reason, f"name one of {listed(choices or ports)}")
        mapped[name] = choices[0]
    return mapped


def _named_by(hint: str, names: Iterable[str]) -> list[str]:
    wanted = hint.removeprefix(TODO + "_").casefold()
    return [name for name in names if wanted in (name.casefold().replace("|", "_"), name.casefold().split("|")[-1])]


def _map_output(step: Step, definition: Definition, port: str) -> str:
    names = [output.name for output in definition.outputs]
    if port in names:
        return port
    is_hint = is_sentinel(port) or bool(Request.of(step).replaces)
    choices = (_named_by(port, names) or names) if is_hint else []
    if len(choices) != 1:
        problem = "could be several outputs" if choices else "is no output"
        raise Blocked(f"{quoted(port)} of {step.title} {problem} of the tool", choices_for(port, names))
    return choices[0]


def _accept(bench: Bench, step: Step, migration: Migration, values: dict[str, Any]) -> None:
    """Refuse a migration that loses something of the author's. Otherwise say what it changes."""
    unmet = [problem for problem in migration.unmet if problem.path not in values]
    homeless = [item for item in migration.homeless if item.kind != "value" or item.path not in values]
    if homeless or unmet:
        candidates = [name for item in homeless for name in item.candidates]
        missing = "say what becomes of each with `state`, `drop`, `ports` or `outputs`"
        missing += f"; candidates: {listed(candidates)}" * bool(candidates)
        reason = "; ".join([*(item.message for item in homeless), *(problem.message for problem in unmet)])
        raise Blocked(f"{step.title}: {reason}", missing, _proposal(homeless))
    for what, names in (("new", migration.new), ("gone", migration.gone)):
        if names:
            bench.note(f"{what}: {listed(names)}")
    for old, new in migration.moved.items():
        bench.note(f"moved: {quoted(old)} to {quoted(new)}")
    for change in migration.default_changed:
        effect = "the step keeps its own value" if change.kept else "the step follows it"
        bench.note(
            f"the default of {quoted(change.path)} went from {quoted(change.old)} to {quoted(change.new)}; {effect}"
        )


def _proposal(homeless: list[Homeless]) -> dict[str, Any]:
    """The fields of replace-tool that would settle each case, with the first candidate where there is one."""
    values = [item for item in homeless if item.kind == "value"]
    renames = {
        field: {item.path: (*item.candidates, TODO)[0] for item in homeless if item.kind == kind}
        for kind, field in (("connection", "ports"), ("output", "outputs"))
    }
    moved = {item.candidates[0]: item.value for item in values if item.candidates}
    return {"drop": [item.path for item in values], "state": moved} | renames


def _set_values(
    step: Step, definition: Definition, state: Any, values: dict[str, Any], connections: list[str], full: bool
) -> dict[str, Any]:
    for name, _, value in parameters(values):
        if problem := check_setting(definition, state, name, value, connections):
            raise Blocked.by(step, problem)
        state, _ = set_value(definition, state, name, value, connections, full=full)
    return dict(state)


def _new_state(
    step: Step, definition: Definition, values: dict[str, Any], connections: list[str], full: bool
) -> dict[str, Any]:
    state = new_state(definition, values, connections)
    if problems := check_state(definition, state, connections):
        raise Blocked.by(step, problems[0])
    for slot in slots(definition, state, connections).values():
        if slot.parameter.is_data and is_runtime(slot.stored):
            if not slot.parameter.optional:
                hint = f"give it a source, as in `in: {{{slot.path}: STEP/PORT}}`"
                raise Blocked.by(step, replace(unconnected(slot.path), hint=hint))
            if not full:  # gxformat2 says "not connected" by saying nothing
                state = store(state, slot.route, ABSENT)
    return state


def _check_feeds(
    bench: Bench, step: Step, definition: Definition, state: Any, inputs: dict[str, str], connections: list[str]
) -> None:
    places = slots(definition, state, connections)
    for name, link in step.connections.items():
        slot = places.get(inputs.get(name, name))
        for source in link.sources if slot and link.place is None else ():
            if (
                slot
                and (feed := carried(source, bench.definition))
                and (fit := can_feed(feed, slot.parameter)).verdict == "no"
            ):
                reason = f"{source.title} cannot feed {quoted(slot.path)} of {step.title}: {fit.reason}"
                raise Blocked(
                    reason, f"a source that fits, or one of {listed(port_names(definition, state, connections))}"
                )


def _pin(bench: Bench, step: Step, definition: Definition, state: dict[str, Any]) -> None:
    repository = definition.repository
    if repository and not repository.changeset_revision:
        bench.note("the Tool Shed revision is unknown, so the step names none")
    pinned = to_builtins(repository) if repository and repository.changeset_revision else None
    step.tool = Tool(definition.id, definition.version, pinned)
    step.name, step.state, step.plan = definition.name or None, state, {}
    ports: dict[str, str | None] = {
        output.name: output.format or "input" if output.type in ("data", "collection") else "expression.json"
        for output in definition.outputs
    }
    if step.workflow.format == "ga":
        step.ports = {name: step.ports.get(name) or datatype for name, datatype in ports.items()}
        step.lists_all_ports = True
    else:
        step.ports = {name: None for name in step.ports if name in ports}
    if stale := [key for key in step.actions if key[1] and key[1] not in ports]:
        bench.note(f"actions went with the outputs {listed(dict.fromkeys(port for _, port in stale))}")
        step.actions = {key: arguments for key, arguments in step.actions.items() if key not in stale}
