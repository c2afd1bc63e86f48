"""The value that an edit expects to find, under its key ``from``.

``diff`` writes such values and the edits check them, both with the functions here.
"""

from typing import Any

from gxsmith.edit.parts_index import PartsIndex
from gxsmith.workflow import Connection, Output, Source, Step
from gxsmith.workflow.outline import settings
from gxsmith.workflow.state import (
    ABSENT,
    is_bookkeeping,
    is_connected,
    is_runtime,
    lookup,
    meaning,
    means_same,
    route_of,
    spelt_like,
)

__all__ = [
    "feed_of",
    "fingerprint",
    "is_same_value",
    "replaced_values",
    "short_name",
    "source_text",
    "stated",
    "values_of",
]

_FINGERPRINT_LENGTH = 10


def stated(value: Any) -> Any:
    """A value in the form that ``from`` uses: without Galaxy's bookkeeping, and null if it is absent."""
    if isinstance(value, list):
        return [stated(item) for item in value]
    if isinstance(value, dict):
        return {key: stated(item) for key, item in value.items() if not is_bookkeeping(key)}
    return None if value is ABSENT else value


def is_same_value(expected: Any, found: Any) -> bool:
    """Whether two values mean the same. Null, empty text and an absent value are all equal."""
    if isinstance(expected, str) and isinstance(found, str):
        return expected == found
    return means_same(_essence(spelt_like(found, expected)), _essence(found))


def short_name(step: Step) -> str:
    """A step's label. A step with no label goes by its tool, as its number does not last."""
    return step.label or f"({step.tool.name if step.tool else step.kind})"


def source_text(source: Source) -> str:
    """A source as ``label/port``."""
    step = source.step
    if step is None:
        return str(source.written)
    name = short_name(step)
    if step.is_input:
        return name
    inner = step.subworkflow.output_named(source.port) if step.subworkflow else None
    return f"{name}/{(inner.label or inner.source.port) if inner else source.port}"


def feed_of(step: Step, link: Connection | None, name: str) -> Any:
    """What a parameter gets: one source, a list of them, a fixed value as ``{value: 5}``, or None."""
    if link and link.sources:
        texts = [source_text(source) for source in link.sources]
        return texts[0] if len(texts) == 1 else texts
    value = link.default if link else lookup(step.state, route_of(step.state, name))
    return None if _essence(value) is None else {"value": stated(value)}


def replaced_values(old: Step, new: Step) -> dict[str, Any]:
    """The old value of each parameter that differs between two steps."""
    was, now = settings(old), settings(new)
    names = (name for name in was | now if not is_same_value(was.get(name), now.get(name)))
    return {name: stated(was.get(name)) for name in names}


def values_of(step: Step) -> dict[str, Any]:
    """A step's parameters or an input's settings, without empty values and differences of spelling."""
    from gxsmith.diff import noise

    values = noise.input_settings(step) if step.is_input else settings(step)
    return dict(meaning(_essence(values) or {}))


def fingerprint(step: Step, outputs: list[Output]) -> str:
    """A short digest of all that would be lost with a step and its outputs. Layout and format play no part."""
    from gxsmith.document.digests import digest_of

    return digest_of(_content(step, outputs), _FINGERPRINT_LENGTH)


def _content(step: Step, outputs: list[Output]) -> str:
    """The text that a step's fingerprint is made from."""
    tool = (step.tool.lineage, step.tool.version) if step.tool else None
    labels = sorted(output.label for output in outputs if output.label and not _is_number(output.label))
    inside = []
    if step.subworkflow:
        index = PartsIndex(step.subworkflow)
        inside = sorted(_content(inner, index.outputs_of(inner)) for inner in step.subworkflow.steps)
    feeders = sorted(map(source_text, step.sources()))
    actions = sorted((kind, repr(_essence(arguments))) for (kind, _), arguments in step.actions.items())
    values = sorted(values_of(step).items())
    return repr((tool, feeders, values, actions, step.when, step.annotation.strip(), labels, inside))


def _is_number(label: str) -> bool:
    """Whether a label such as ``3:out_file1`` only stands in for none."""
    return label.partition(":")[0].isdecimal()


def _essence(value: Any) -> Any:
    """Normalise a value for comparison: every empty value becomes None, and keys with None are dropped."""
    if value is ABSENT or is_connected(value) or is_runtime(value):
        return None
    if isinstance(value, dict):
        items = {key: _essence(item) for key, item in value.items() if not is_bookkeeping(key)}
        return {key: items[key] for key in sorted(items, key=str) if items[key] is not None} or None
    if isinstance(value, list):
        return [_essence(item) for item in value] or None
    return None if value == "" else value
