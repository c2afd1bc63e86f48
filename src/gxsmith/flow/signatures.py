"""What a step takes and gives: by its tool's definition, by the table of Galaxy's own tools, or by its inner inputs."""

from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from gxsmith.document import Route
from gxsmith.flow.carried import Carried
from gxsmith.patterns import lazy_regex
from gxsmith.tools.definition import Definition, Parameter, ToolOutput
from gxsmith.workflow import Connection, Step
from gxsmith.workflow.state import ABSENT, lookup, route_of

if TYPE_CHECKING:
    from gxsmith.tools.state import Slot

__all__ = ["STOCK_PORTS", "Signature", "StockPorts", "as_parameter", "needs_value"]

STOCK_PORTS = Path(__file__).parent / "data" / "stock_ports.json"
"""Written by scripts/write_stock_ports.py from the tools that ship with Galaxy."""

# The index in "queries_1|input2"
_REPEAT_INDEX = lazy_regex(r"_\d+(?=\|)")
# As in "boolean_param" and "output_param_text", which is how Galaxy's and the IUC's expression tools name their outputs
_TYPES_IN_PORTS = ("data", "text", "integer", "float", "boolean")
_EXPRESSION_TOOLS = ("pick_value", "map_param_value", "compose_text_param", "calculate_numeric_param")
_ANY_DATASET = Parameter("", "data", optional=True)
_ANY_VALUE = Parameter("", "value", optional=True)


class StockPorts(Struct, frozen=True):
    """The inputs of a stock tool that take data, each under its flat name, and its outputs. Datatypes are left out."""

    inputs: tuple[Parameter, ...]
    outputs: tuple[ToolOutput, ...]


def needs_value(parameter: Parameter) -> bool:
    """Whether a job fails when a connection brings nothing. A number takes the tool's default; a select does not."""
    if parameter.optional:
        return False
    if parameter.type in ("integer", "float"):
        return parameter.default is None
    return parameter.is_data or parameter.type == "select"


def as_parameter(inner: Step) -> Parameter:
    """A subworkflow's input, as if it were a tool's parameter."""
    given = inner.definition
    formats = given.get("format")
    return Parameter(
        inner.connection_name,
        "data_collection" if inner.kind == "collection" else str(given["type"]),
        optional=not inner.is_required,
        multiple=bool(given.get("multiple")),
        formats=tuple(str(name).lower() for name in formats) if isinstance(formats, list) else (),
        collection_types=(str(given["collection_type"]),) if inner.kind == "collection" else (),
    )


class Signature:
    """The inputs and outputs of one step, as far as they are known."""

    def __init__(self, step: Step, definition: Definition | None) -> None:
        self.step = step
        self.definition = definition
        tool_id = (step.tool and step.tool.id) or ""
        self.is_collection_operation = tool_id.startswith("__") and tool_id.endswith("__")
        """Whether Galaxy does the step's work itself, by rearranging datasets, as it does for ``__FLATTEN__``."""
        self._stock = _stock_ports(tool_id) if tool_id and not definition and not step.plan else None
        self._is_expression_tool = step.tool is not None and step.tool.name in _EXPRESSION_TOOLS
        known = definition or self._stock
        self.port_names = [output.name for output in known.outputs] if known else None
        """The outputs of the tool under any settings, or None when they are not known."""
        self.markers = _markers(step.state, "", (), {})
        """The route of each stand-in in the state, such as ``{"__class__": "ConnectedValue"}``, by its flat name."""
        self._outputs: dict[str, ToolOutput | None] = {}

    def parameter(self, link: Connection, given: Carried) -> Parameter | None:
        """What a connection feeds. Where only data inputs are known, values are taken to feed something else."""
        step = self.step
        if link.inner:
            return as_parameter(link.inner)
        if step.kind in ("pick_value", "pause"):
            return _ANY_DATASET
        if self.port_names is not None and (found := self.named(link.name)):
            return found
        if step.when and (link.name == "when" or self.definition or step.subworkflow):
            return _ANY_VALUE  # only the condition reads it
        if self.definition is None and (self._is_expression_tool or (self._stock and given.holds_values)):
            return _ANY_VALUE
        return None

    def output(self, port: str) -> ToolOutput | None:
        """What one job gives at a port."""
        if port not in self._outputs:
            self._outputs[port] = self._find_output(port)
        return self._outputs[port]

    def _find_output(self, port: str) -> ToolOutput | None:
        if self.definition:
            from gxsmith.tools.outputs import settled_output

            return settled_output(self.definition, port, self.step.state, self.step.connections)
        if self._stock:
            return next((output for output in self._stock.outputs if output.name == port), None)
        if self._is_expression_tool:
            return ToolOutput(port, _type_by_port_name(port))
        return None

    def named(self, name: str) -> Parameter | None:
        """The tool's parameter of a flat name. Of a stock tool without its definition, only data inputs are known."""
        if self.definition:
            return self.slots[name].parameter if name in self.slots else None
        if self._stock is None:
            return None
        first_item = _REPEAT_INDEX.sub("_0", name) if "|" in name else name
        return next((parameter for parameter in self._stock.inputs if parameter.name == first_item), None)

    def lacks_item_for(self, name: str) -> bool:
        """Whether a connection leads into an item of a repeat that the state lacks. Galaxy then passes it over."""
        step = self.step
        if name in self.markers or step.kind != "tool" or step.plan:
            return False
        items = [*_REPEAT_INDEX.finditer(name)]
        return bool(items) and lookup(step.state, route_of(step.state, name[: items[-1].end()])) is ABSENT

    def stored_slots(self) -> "list[Slot]":
        """The parameters that Galaxy goes through: all but those in items of a repeat that the state lacks."""
        state = self.step.state
        return [slot for slot in self.slots.values() if lookup(state, _last_item(slot.route)) is not ABSENT]

    @cached_property
    def slots(self) -> "dict[str, Slot]":
        """Each parameter under the step's settings, with its stored value. There are none without a definition."""
        if self.definition is None:
            return {}
        from gxsmith.tools.state import slots

        return slots(self.definition, self.step.state, self.step.connections)


def _type_by_port_name(port: str) -> str:
    """What an expression tool gives at a port. ``out1`` is the port of compose_text_param."""
    if port == "out1":
        return "text"
    named = port.removeprefix("output_param_").removesuffix("_param")
    return named if named in _TYPES_IN_PORTS else "value"


def _last_item(route: Route) -> Route:
    """The part of a route that leads to its innermost item of a repeat."""
    ends = [position + 1 for position, part in enumerate(route) if isinstance(part, int)]
    return route[: max(ends, default=0)]


@lru_cache(maxsize=1024)
def _stock_ports(tool_id: str) -> StockPorts | None:
    """The records are filled by hand, since msgspec takes longer to prepare for their types than a validation takes."""
    if "/" in tool_id or tool_id not in _stock_table():
        return None
    entry = msgspec.json.decode(_stock_table()[tool_id])
    inputs = tuple(Parameter(**_with_tuples(fields)) for fields in entry["inputs"])
    return StockPorts(inputs, tuple(ToolOutput(**_with_tuples(fields)) for fields in entry["outputs"]))


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()}


@cache
def _stock_table() -> dict[str, msgspec.Raw]:
    return msgspec.json.decode(STOCK_PORTS.read_bytes(), type=dict[str, msgspec.Raw])


def _markers(group: dict[str, Any], prefix: str, route: Route, found: dict[str, Route]) -> dict[str, Route]:
    """Add a group's stand-ins to ``found``. It passes over plain values, and so is quicker than ``parameters``."""
    for key, value in group.items():
        if type(value) is dict:
            if "__class__" in value:
                found[f"{prefix}{key}"] = (*route, key)
            else:
                _markers(value, f"{prefix}{key}|", (*route, key), found)
        elif type(value) is list:
            for index, item in enumerate(value):
                if type(item) is dict and "__class__" not in item:
                    _markers(item, f"{prefix}{key}_{index}|", (*route, key, index), found)
    return found
