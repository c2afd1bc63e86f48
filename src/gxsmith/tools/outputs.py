"""Which outputs a tool makes under a step's settings, and of which datatype."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from gxsmith.patterns import lazy_regex
from gxsmith.tools.build import put
from gxsmith.tools.definition import Definition, FormatCase, ToolOutput
from gxsmith.tools.expressions import UNKNOWN, ExpressionFailed, truth_of
from gxsmith.tools.state import Slot, State, scopes, slots
from gxsmith.tools.values import canonical_value, marker

__all__ = ["listed_outputs", "output_exists", "settled_output"]

_PLAIN_REFERENCE = lazy_regex(r"\$?\{?([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*)\}?")
"""``out_format``, ``$mode.format`` or ``${mode.format}``."""
_PLACEHOLDER = object()
"""What a filter sees in Galaxy's editor in the place of a connected or run-time value."""


def output_exists(definition: Definition, name: str, state: State, connections: Collection[str] = ()) -> bool | None:
    """Whether a run makes this output.

    None if that depends on a connected value or on the data, or if the definition does not tell its filters.
    """
    output = definition.output(name)
    if output is None:
        return False
    if not output.filters:
        return None if output.filters is None else True
    return _passes(output.filters, _names(definition, state, connections, _value_in_run))


def listed_outputs(definition: Definition, state: State, connections: Collection[str] = ()) -> dict[str, bool | None]:
    """For each output, whether Galaxy lists it on the step when it exports the workflow. None if that is not known."""
    has_filters = any(output.filters for output in definition.outputs)
    names = _names(definition, state, connections, _value_in_editor) if has_filters else {}
    return {
        output.name: None if output.filters is None else _passes(output.filters, names) for output in definition.outputs
    }


def settled_output(
    definition: Definition, name: str, state: State, connections: Collection[str] = ()
) -> ToolOutput | None:
    """An output with the datatype that ``change_format`` gives it. ``format_varies`` stays where that is not known."""
    output = definition.output(name)
    if output is None or not output.format_cases:
        return output
    known = slots(definition, state, connections)
    for case in output.format_cases:
        applies = _applies(case, known, connections)
        if applies is None:
            return output
        if applies:
            return replace(output, format=case.format, format_source=None, format_varies=False, format_cases=())
    return replace(output, format_varies=False, format_cases=())


def _passes(filters: Collection[str], names: Mapping[str, Any]) -> bool | None:
    verdicts = set()
    for expression in filters:
        try:
            verdicts.add(truth_of(expression, names))
        except ExpressionFailed:
            verdicts.add(True)  # Galaxy passes over a filter that fails
    if False in verdicts:
        return False
    return None if None in verdicts else True


def _names(
    definition: Definition, state: State, connections: Collection[str], value_of: Callable[[Slot, bool], Any]
) -> dict[str, Any]:
    """The step's settings as a filter sees them: nested, typed, and with every default."""
    names: dict[str, Any] = {}
    for scope in scopes(definition, state, connections):
        if scope.case is not None:
            put(names, (*scope.route, "__current_case__"), scope.case)
        for slot in scope.slots():
            if slot.parameter.is_group:
                put(names, slot.route, [] if slot.parameter.type == "repeat" else {})
            else:
                put(names, slot.route, value_of(slot, slot.path in connections))
    return names


def _value_in_run(slot: Slot, is_connected: bool) -> Any:
    if is_connected:
        return UNKNOWN
    if slot.parameter.is_data:
        return None if slot.parameter.optional else UNKNOWN
    is_filled_in_later = isinstance(slot.stored, str) and "${" in slot.stored
    return UNKNOWN if marker(slot.stored) or is_filled_in_later else _typed(slot)


def _value_in_editor(slot: Slot, is_connected: bool) -> Any:
    if is_connected or marker(slot.stored):
        return _PLACEHOLDER
    if slot.parameter.is_data:
        return None if slot.stored is None else _PLACEHOLDER
    return _typed(slot)


def _typed(slot: Slot) -> Any:
    parameter = slot.parameter
    if slot.stored is UNSET and parameter.type in ("select", "data_column") and parameter.options is None:
        return UNKNOWN  # the server picks the default
    if parameter.type == "boolean" and slot.value is None and not parameter.optional:
        return False
    if parameter.type in ("text", "hidden", "select") and slot.value == "":
        return ""
    return canonical_value(parameter, slot.value)


def _applies(case: FormatCase, known: Mapping[str, Slot], connections: Collection[str]) -> bool | None:
    """Whether the parameter that a ``<when>`` names is written as its value on the command line."""
    reference = _PLAIN_REFERENCE.fullmatch(case.input.strip())
    if reference is None:
        return None
    path = reference[1].replace(".", "|")
    slot = known.get(path)
    if slot is None:
        is_attribute = any(path.startswith(f"{name}|") for name, other in known.items() if not other.parameter.is_group)
        is_in_other_case = path.partition("|")[0] in known
        return False if is_in_other_case and not is_attribute else None
    value = _value_in_run(slot, path in connections)
    if isinstance(value, bool):
        return (slot.parameter.spellings or ("false", "true"))[value] == case.value
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value == case.value if isinstance(value, str) else None
