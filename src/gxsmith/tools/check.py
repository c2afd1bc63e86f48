"""Check a step's state and the names of its connections against its tool."""

from collections.abc import Collection, Iterator
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from gxsmith.document.values import as_list
from gxsmith.errors import quoted, suggest
from gxsmith.tools.definition import Definition
from gxsmith.tools.state import Scope, Slot, State, every_parameter, instances, is_left_by_galaxy, scopes, slots
from gxsmith.tools.values import ProblemKind, StateProblem, check_value, marker

__all__ = ["check_setting", "check_state", "port_names", "unconnected"]


def check_state(definition: Definition, state: State, connections: Collection[str] = ()) -> list[StateProblem]:
    """Everything that the tool does not accept. ``connections`` are the flat names of the connected inputs.

    Leave out of ``connections`` any name other than ``when`` that only the step's ``when`` expression reads.
    """
    problems: list[StateProblem] = []
    ports: list[str] = []
    undecided: list[str] = []  # a conditional with an illegal selector has that one fault, not one for each child
    for scope in scopes(definition, state, connections):
        if scope.conditional and scope.case is None:
            undecided.append(scope.prefix)
        else:
            problems += _unknown_keys(definition, scope)
        for slot in scope.slots():
            if problem := _slot_problem(slot, connections):
                problems.append(replace(problem, route=slot.route))
            if not slot.parameter.is_group:
                ports.append(slot.path)
    for name in sorted(set(connections).difference(ports, ["when"])):
        if not name.startswith(tuple(undecided)):
            problems.append(_unknown(definition, "unknown-port", name, ports))
    return problems


def check_setting(
    definition: Definition, state: State, path: str, value: Any, connections: Collection[str] = ()
) -> StateProblem | None:
    """What is wrong with setting the parameter at a path, under the step's present settings, or None."""
    known = slots(definition, state, [*connections, path])
    if path not in known:
        names = [name for name, slot in known.items() if not slot.parameter.is_group and not slot.parameter.is_data]
        return _unknown(definition, "unknown-parameter", path, names)
    problem = check_value(known[path].parameter, value, path)
    return replace(problem, route=known[path].route) if problem else None


def port_names(definition: Definition, state: State, connections: Collection[str] = ()) -> list[str]:
    """The inputs that take data under these settings, with those of each repeat's next instance if it has room."""
    upcoming = []
    for path, slot in slots(definition, state, connections).items():
        if slot.parameter.type == "repeat":
            count = instances(path, slot.stored, connections)
            if slot.parameter.max is None or count < slot.parameter.max:
                upcoming.append(f"{path}_{count}|")
    return [
        path for path, slot in slots(definition, state, [*connections, *upcoming]).items() if slot.parameter.is_data
    ]


def unconnected(path: str) -> StateProblem:
    """The problem of a required input that nothing feeds."""
    return StateProblem("missing", path, f"{quoted(path)} is required, and nothing is connected to it")


def _unknown(definition: Definition, kind: ProblemKind, path: str, choices: list[str]) -> StateProblem:
    what = "input" if kind == "unknown-port" else "parameter"
    message = f"the tool has no {what} {quoted(path)}"
    needs = next((needs for name, _, needs in every_parameter(definition) if name == path and needs), None)
    if needs:
        settings = " and ".join(f"{quoted(name)} is {quoted(value)}" for name, value in needs.items())
        return StateProblem(kind, path, f"{message} with these settings", tuple(choices), f"it exists when {settings}")
    return StateProblem(kind, path, message, tuple(choices), suggest(path, choices))


def _unknown_keys(definition: Definition, scope: Scope) -> Iterator[StateProblem]:
    names = [parameter.name for parameter in scope.parameters]
    for key in scope.stored:
        if key not in names and not is_left_by_galaxy(key) and not (key == "when" and not scope.prefix):
            choices = [scope.prefix + name for name in names]
            problem = _unknown(definition, "unknown-parameter", f"{scope.prefix}{key}", choices)
            yield replace(problem, route=(*scope.route, key))


def _slot_problem(slot: Slot, connections: Collection[str]) -> StateProblem | None:
    parameter, path = slot.parameter, slot.path
    if parameter.is_group:
        return _group_problem(slot, connections)
    if path in connections or (isinstance(slot.stored, dict) and "$link" in slot.stored):
        return None
    stand_in = marker(slot.stored)
    if parameter.is_data or stand_in:
        if parameter.optional or stand_in == "RuntimeValue":
            return None
        return unconnected(path)
    if slot.stored is UNSET and parameter.options is None and parameter.type in ("select", "data_column"):
        return None  # the server picks the default
    return check_value(parameter, slot.value, path)


def _group_problem(slot: Slot, connections: Collection[str]) -> StateProblem | None:
    group, path, stored = slot.parameter, slot.path, slot.stored
    if stored is not UNSET and stored is not None:
        items = as_list(stored)
        if isinstance(stored, list) != (group.type == "repeat") or not all(isinstance(i, dict) for i in items):
            shape = "a list of mappings" if group.type == "repeat" else "a mapping"
            message = f"{quoted(path)} cannot be {quoted(stored)}: it is a {group.type}, which takes {shape}"
            return StateProblem("illegal-value", path, message, tuple(child.name for child in group.children))
    if group.type == "repeat":
        count = instances(path, stored, connections)
        if group.max is not None and count > group.max:
            return StateProblem(
                "illegal-value", path, f"{quoted(path)} is repeated {count} times; the most is {group.max:g}"
            )
        if group.min is not None and count < group.min and stored is not UNSET:
            return StateProblem(
                "missing", path, f"{quoted(path)} is repeated {count} times; the least is {group.min:g}"
            )
    return None
