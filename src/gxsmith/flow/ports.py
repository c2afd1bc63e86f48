"""What one port gives by its own step's account, whatever feeds that step."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from gxsmith.flow.carried import SOME_COLLECTION, VALUE_DATATYPE, Absence, Carried
from gxsmith.flow.signatures import Signature
from gxsmith.flow.values import bounds, choices
from gxsmith.tools.definition import Definition
from gxsmith.workflow import Source, Step

if TYPE_CHECKING:
    from gxsmith.tools.feed import PortType

__all__ = ["DefinitionOf", "declared_type", "input_port", "producer", "tool_port", "with_changed_datatype"]

DefinitionOf = Callable[[Step], Definition | None]

_PAIR_RANKS = {"paired_identifier": "paired", "paired_or_unpaired_identifier": "paired_or_unpaired"}
_NO_DATATYPE = ("auto", "data", "_sniff_")


def producer(source: Source) -> Source:
    """The source itself or, for an output of a subworkflow, the inner port that gives it."""
    while source.step and source.step.subworkflow and (inner := source.step.subworkflow.output_named(source.port)):
        source = inner.source
    return source


def input_port(step: Step) -> Carried:
    """What a workflow input declares."""
    given = step.definition
    absence = Absence(step) if given.get("optional") and given.get("default") is None else None
    if step.kind == "parameter":
        low, high = bounds(given)
        content = str(given["type"])
        return Carried(
            "", content, is_plain=True, minimum=low, maximum=high, choices=choices(given), absence=absence, step=step
        )
    formats = tuple(map(str, given["format"])) if isinstance(given.get("format"), list) else ()
    shape = str(given["collection_type"]) if step.kind == "collection" else ""
    return Carried(shape, "data", formats=formats, absence=absence, step=step)


def tool_port(signature: Signature, port: str) -> Carried:
    """What one job of a tool gives."""
    step, output = signature.step, signature.output(port)
    # A .ga file records "input" for a collection, and also for a dataset that has its input's datatype.
    recorded = None if step.plan else (step.tool_ports or step.ports).get(port)
    is_dataset = recorded not in (None, "input", "input_collection", VALUE_DATATYPE)
    formats = (str(recorded),) if is_dataset and recorded not in _NO_DATATYPE else ()
    if output is None:
        shape = "" if is_dataset or recorded == VALUE_DATATYPE else None
        content = None if step.plan or recorded in (None, VALUE_DATATYPE) else "data"
        return Carried(
            shape, content, may_hold_values=not formats, formats=formats, format_varies=True, step=step, port=port
        )
    if output.type not in ("data", "collection"):
        return Carried("", output.type, step=step, port=port)
    shape = ""
    if output.type == "collection":
        shape = output.collection_type or _type_from_rules(step.state.get("rules")) or SOME_COLLECTION
    if signature.definition:
        formats = (output.format,) if output.format else ()
    varies = output.format_varies or not signature.definition
    return Carried(
        shape, "data", may_hold_values=not formats, formats=formats, format_varies=varies, step=step, port=port
    )


def with_changed_datatype(carried: Carried, step: Step, port: str) -> Carried:
    """What a port carries after its step's post-job actions."""
    if changed := step.actions.get(("ChangeDatatypeAction", port), {}).get("newtype"):
        return replace(carried, formats=(str(changed),), format_varies=False, may_hold_values=False)
    return carried


def declared_type(source: Source, definition_of: DefinitionOf) -> "PortType | None":
    """What a port gives whatever is upstream, or None when nothing is known.

    An edit asks this, because later edits may change what is upstream. ``Flow`` judges the result of them all.
    """
    end = producer(source)
    step = end.step
    if step is None or not (step.is_input or step.tool):
        return None
    if step.is_input:
        return replace(input_port(step).port_type(), may_be_mapped=step.workflow.parent is not None)
    given = with_changed_datatype(tool_port(Signature(step, definition_of(step)), end.port), step, end.port)
    if given.kind is None and not given.formats:
        return None
    return replace(given.port_type(), may_be_mapped=True)


def _type_from_rules(rules: Any) -> str:
    """The type that Apply Rules builds: a level of list for each column of identifiers, and then a pair."""
    mapping = rules.get("mapping") if isinstance(rules, dict) else None
    if not isinstance(mapping, list):
        return ""
    columns = {str(entry.get("type")): entry.get("columns") for entry in mapping if isinstance(entry, dict)}
    identifiers = columns.get("list_identifiers")
    ranks = ["list"] * len(identifiers) if isinstance(identifiers, list) else []
    return ":".join(ranks + [rank for name, rank in _PAIR_RANKS.items() if name in columns])
