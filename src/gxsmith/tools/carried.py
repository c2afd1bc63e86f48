"""What a port of a workflow carries, as far as the file and the definitions at hand can tell."""

from collections.abc import Callable

from msgspec.structs import replace

from gxsmith.tools import feed
from gxsmith.tools.definition import Definition
from gxsmith.workflow import Source, Step

__all__ = ["carried"]


def carried(source: Source, definition_of: Callable[[Step], Definition | None]) -> feed.PortType | None:
    """The type, datatypes and collection type that a source carries, or None when nothing is known."""
    step = source.step
    if step is None:
        return None
    if step.is_input:
        given = step.definition
        formats = tuple(map(str, given["format"])) if isinstance(given.get("format"), list) else ()
        shape = str(given["collection_type"]) if step.kind == "collection" else None
        return feed.PortType(given["type"], formats, shape, may_be_mapped=step.workflow.parent is not None)
    found = None
    datatype = (step.tool_ports or step.ports).get(source.port)
    if step.subworkflow:
        inner = step.subworkflow.output_named(source.port)
        found = carried(inner.source, definition_of) if inner else None
        found = replace(found, may_be_mapped=True) if found else None
    elif (definition := definition_of(step)) and (output := definition.output(source.port)):
        found = feed.PortType.of(output)
    elif datatype not in (None, "input", "expression.json") and not step.plan:
        found = feed.PortType("data", (str(datatype),), format_varies=True, may_be_mapped=True)
    changed = step.actions.get(("ChangeDatatypeAction", source.port), {}).get("newtype")
    return replace(found, formats=(str(changed),), format_varies=False) if found and changed else found
