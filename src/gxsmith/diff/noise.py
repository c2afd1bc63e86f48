"""Read values without what Galaxy, its editor and its converters add, so that none of it is seen as a change."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from gxsmith.workflow import Connection, Output, Source, Step, Workflow
from gxsmith.workflow.model import ORDER_ONLY
from gxsmith.workflow.outline import settings
from gxsmith.workflow.state import is_runtime, meaning

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = [
    "connections",
    "input_settings",
    "is_default_name",
    "metadata",
    "output_label",
    "outputs",
    "parameters",
    "spelt_out_defaults",
]

_RULE_BUILDER = re.compile(r"rules\|\w+\|(?:collapsible_value|connectable|editing|is_workflow|error|warn)")
"""``rules|mapping_0|editing``: what the editor's rule builder keeps about its own form."""
_DEFAULT_REPORT = (
    "Workflow Execution Report Workflow Inputs galaxy invocation_inputs Workflow Outputs galaxy invocation_outputs "
    "Workflow galaxy workflow_display"
)


def metadata(workflow: Workflow) -> dict[str, Any]:
    """The workflow's own fields, without the report that the editor fills in and without a creator's empty fields."""
    fields = dict(workflow.metadata)
    if " ".join(re.findall(r"\w+", fields.get("report", ""))) == _DEFAULT_REPORT:
        del fields["report"]
    if "creator" in fields:
        fields["creator"] = [_filled(creator) for creator in fields["creator"]]
    return fields


def is_default_name(one: Workflow, other: Workflow) -> bool:
    """Whether one workflow has no name, and the other has the name that Galaxy gives it then."""
    return {one.name, other.name} == {"", "Workflow"}


def connections(step: Step) -> dict[str, Connection]:
    """A step's connections. One that only orders two steps has the same key and port in both formats."""
    if step.connections.keys().isdisjoint(ORDER_ONLY):
        return step.connections
    links = {name: link for name, link in step.connections.items() if name not in ORDER_ONLY}
    for name in step.connections.keys() - links.keys():
        sources = [Source(source.step, "output", source.written) for source in step.connections[name].sources]
        links[ORDER_ONLY[0]] = Connection(name, sources)
    return links


def input_settings(step: Step) -> dict[str, Any]:
    """An input's definition, without spelling and without the empty fields of its validators."""
    definition = dict(step.definition)
    definition["validators"] = [*map(_filled, definition.get("validators", ()))]
    if definition.get("type") == "float" and "default" in definition:
        with suppress(TypeError, ValueError, OverflowError):
            definition["default"] = float(definition["default"])
    return dict(meaning(definition))


def parameters(step: Step, state: dict[str, Any] | None = None) -> dict[str, Any]:
    """The values of a step or of a part of its state, without what the rule builder keeps about its own form."""
    defaults = {"mode": "first_non_null"} if step.kind == "pick_value" else {}
    values = settings(step, state)
    return defaults | {name: value for name, value in values.items() if not _RULE_BUILDER.fullmatch(name)}


def outputs(workflow: Workflow) -> list[Output]:
    """The outputs, without the unlabelled one that the editor gives each input."""
    return [o for o in workflow.outputs if output_label(o) or not (o.source.step and o.source.step.is_input)]


def output_label(output: Output) -> str | None:
    """The label, unless it only repeats the name that Galaxy gives an unlabelled output."""
    number, _, port = (output.label or "").partition(":")
    return None if number.isdecimal() and port == output.source.port else output.label


def spelt_out_defaults(step: Step, values: dict[str, Any], toolbox: "Toolbox | None") -> set[str]:
    """The names of a step's values that are empty or equal to the tool's default."""
    found = {name for name, value in values.items() if value in (None, []) or is_runtime(value)}
    definition = toolbox and step.tool and step.tool.id and toolbox.definition(step.tool.id, step.tool.version).value
    if not definition:
        return found
    from gxsmith.tools.state import slots
    from gxsmith.tools.values import canonical_value

    for name, slot in slots(definition, step.state, step.connections).items():
        default = canonical_value(slot.parameter, slot.parameter.default)
        if name in values and canonical_value(slot.parameter, values[name]) == default:
            found.add(name)
    return found


def _filled(value: Any) -> Any:
    """A mapping without its empty fields. Anything else stays as it is."""
    if not isinstance(value, dict):
        return value
    return {key: item for key, item in value.items() if item is not None and item is not False and item != ""}
