"""Lay a step's state over its tool's parameters.

A state is the nested mapping of ``tool_state``. A path is flat, as a connection's name is: ``adv|min_len``,
``queries_0|input2``. What a state leaves out has its default, and a connection may imply an instance of a repeat.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from msgspec import UNSET, Struct

from gxsmith.document import Route
from gxsmith.patterns import lazy_regex
from gxsmith.tools.definition import GROUP_TYPES, Definition, Parameter
from gxsmith.tools.values import canonical_value, marker
from gxsmith.workflow.state import unwrapped

__all__ = [
    "Scope",
    "Slot",
    "State",
    "case_index",
    "every_parameter",
    "find_parameter",
    "instances",
    "is_left_by_galaxy",
    "scopes",
    "slots",
]

State = Mapping[str, Any]
_INSTANCE = lazy_regex(r"_([0-9]{1,3})\|")
"""The ``_2|`` of ``queries_2|input``. The number is short, because it makes all earlier instances exist too."""
_GALAXYS_OWN_KEY = lazy_regex(r"__job_resource.*|__(?:[^_]+_)*[^_]*_?")
"""``__page__`` or ``__input_ext``, and not a name of QIIME 2's tools such as ``__q2galaxy__GUI__select__``."""


class Slot(Struct, frozen=True):
    """A parameter in its place. ``stored`` is msgspec.UNSET when the state leaves it out.

    A ``selector`` chooses the case of its conditional.
    """

    path: str
    route: Route
    parameter: Parameter
    stored: Any = UNSET
    selector: bool = False

    @property
    def value(self) -> Any:
        """The stored value, or else the default."""
        return self.parameter.default if self.stored is UNSET else self.stored


class Scope(Struct, frozen=True):
    """One mapping of a state with the parameters that belong in it: the top, a section, a case or an instance.

    For a conditional, ``case`` is None when the selector's value has no case.
    """

    prefix: str
    route: Route
    stored: State
    parameters: tuple[Parameter, ...]
    conditional: Parameter | None = None
    case: int | None = None

    def slots(self) -> list[Slot]:
        """The parameters of this mapping. In a conditional, the first is the selector."""
        selector = self.parameters[0] if self.conditional else None
        prefix, route, get = self.prefix, self.route, self.stored.get
        return [
            Slot(prefix + each.name, (*route, each.name), each, unwrapped(get(each.name, UNSET)), each is selector)
            for each in self.parameters
        ]


def is_left_by_galaxy(key: object) -> bool:
    """Whether Galaxy put this key in a state for itself, or left it there from the job that the step was made from.

    This is wider than ``workflow.state.is_bookkeeping``, and only for keys that the tool is known not to have.
    """
    if not isinstance(key, str):
        return False
    return key in ("chromInfo", "dbkey") or bool(_GALAXYS_OWN_KEY.fullmatch(key.rpartition("|")[2]))


def case_index(conditional: Parameter, stored: State) -> int | None:
    """The case that a conditional's state selects. As in Galaxy, the selector counts, not ``__current_case__``."""
    selector = conditional.children[0]
    value = unwrapped(stored.get(selector.name))
    recorded = stored.get("__current_case__")
    if marker(value) and isinstance(recorded, int) and 0 <= recorded < len(conditional.cases):
        return recorded
    wanted = canonical_value(selector, selector.default if value is None or marker(value) else value)
    if wanted is None:
        wanted = False if selector.type == "boolean" else ""
    return next((index for index, case in enumerate(conditional.cases) if case.value == wanted), None)


def instances(path: str, stored: object, mentioned: Iterable[str]) -> int:
    """How many instances a repeat has, in the state or by the paths that lead into it."""
    count = len(stored) if isinstance(stored, list) else 0
    for name in mentioned:
        if name.startswith(path) and (match := _INSTANCE.match(name, len(path))):
            count = max(count, int(match[1]) + 1)
    return count


def scopes(definition: Definition, state: State, connections: Collection[str] = ()) -> list[Scope]:
    """Every mapping that the tool expects under these settings, parents first."""
    return _descend(Scope("", (), state, definition.parameters), connections, [])


def slots(definition: Definition, state: State, connections: Collection[str] = ()) -> dict[str, Slot]:
    """Every parameter and group that exists under these settings, by path."""
    return {slot.path: slot for scope in scopes(definition, state, connections) for slot in scope.slots()}


def find_parameter(definition: Definition, state: State, path: str, connections: Collection[str] = ()) -> Slot | None:
    """The parameter at a path under these settings. The path may lead into a repeat's instance that is yet to come."""
    return slots(definition, state, [*connections, path]).get(path)


def every_parameter(definition: Definition) -> Iterator[tuple[str, Parameter, dict[str, Any]]]:
    """Each parameter under any settings: its path, itself, and the selectors' values that make it exist.

    A repeat gives its first instance, and groups are left out. A path comes once for each case that has it.
    """
    return _every(definition.parameters, "", {})


def _every(
    parameters: Iterable[Parameter], prefix: str, needs: dict[str, Any]
) -> Iterator[tuple[str, Parameter, dict[str, Any]]]:
    for parameter in parameters:
        path = prefix + parameter.name
        if not parameter.is_group:
            yield path, parameter, needs
        inner = f"{path}_0|" if parameter.type == "repeat" else f"{path}|"
        yield from _every(parameter.children, inner, needs)
        for case in parameter.cases:
            yield from _every(case.parameters, inner, needs | {inner + parameter.children[0].name: case.value})


def _descend(scope: Scope, connections: Collection[str], found: list[Scope]) -> list[Scope]:
    found.append(scope)
    for group in scope.parameters:
        if group.type in GROUP_TYPES:
            name = group.name
            slot = Slot(scope.prefix + name, (*scope.route, name), group, scope.stored.get(name, UNSET))
            for inner in _inner_scopes(slot, connections):
                _descend(inner, connections, found)
    return found


def _inner_scopes(slot: Slot, connections: Collection[str]) -> Iterator[Scope]:
    group, stored = slot.parameter, _mapping(slot.stored)
    if group.type == "section":
        yield Scope(f"{slot.path}|", slot.route, stored, group.children)
    elif group.type == "conditional":
        case = case_index(group, stored)
        chosen = () if case is None else group.cases[case].parameters
        yield Scope(f"{slot.path}|", slot.route, stored, group.children + chosen, group, case)
    else:
        listed = slot.stored if isinstance(slot.stored, list) else []
        count = instances(slot.path, listed, connections)
        if slot.stored is UNSET:
            count = max(count, group.default or 0)
        for index in range(count):
            item = _mapping(listed[index]) if index < len(listed) else {}
            yield Scope(f"{slot.path}_{index}|", (*slot.route, index), item, group.children)


def _mapping(stored: object) -> State:
    return stored if isinstance(stored, dict) and not marker(stored) else {}
