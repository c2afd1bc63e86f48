"""Infer whether an output is a dataset, a collection or a parameter. A test checks each of them differently."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from gxsmith.submission.tests.parser import Expectation
from gxsmith.workflow import Output, Source, Step
from gxsmith.workflow.graph import feeders, levels, upstream

if TYPE_CHECKING:
    from gxsmith.tools.definition import Definition
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Shape", "Shapes", "shape_of"]

Kind = Literal["dataset", "collection", "parameter"]

# Where no definition is at hand, a tool's name or a port's name is the only hint of a shape.
_GIVES_VALUES = ("param_value_from_file", "compose_text_param", "map_param_value", "calculate_numeric_param")
_GIVES_COLLECTIONS = re.compile(
    r"""
    __(?!EXTRACT_DATASET|UNZIP_COLLECTION)[A-Z_]+__  # Galaxy's collection operations, such as __FILTER_FAILED__
    | split_file.* | .*_to_collection  # split_file_to_collection
    """,
    re.VERBOSE,
)
_REDUCES_A_LIST = re.compile(  # collapse_dataset and multiqc make one dataset of a whole list
    r"EXTRACT_DATASET|UNZIP_COLLECTION|collapse|^collection_|multiqc|^tp_cat$|merge|concat|average|aggregate|krona"
)
_COLLECTION_PORT = re.compile(r"collection|^list_|_list$")  # output_collection, list_paired


class Shape(Struct, frozen=True):
    """``depth`` counts a collection's levels. Without a tool's definition, only some shapes are sure."""

    kind: Kind
    is_sure: bool
    depth: int = 0


def shape_of(expectation: Expectation) -> Shape:
    """The shape that an existing test relies on."""
    if expectation.kind == "value":
        return Shape("parameter", True)
    depth = max((len(found.path) for found in expectation.walk()), default=0)
    return Shape("collection", True, depth or 1) if expectation.kind == "collection" else Shape("dataset", True)


def _at_depth(depth: int, is_sure: bool) -> Shape:
    return Shape("collection", is_sure, depth) if depth > 0 else Shape("dataset", is_sure)


class Shapes:
    """Follows collections through a workflow: a tool that is given one usually runs once for each element."""

    def __init__(self, tested: Iterable[tuple[Output, Expectation]], toolbox: "Toolbox | None" = None) -> None:
        self._known: dict[Step | None, dict[str, Shape]] = {}
        for output, found in tested:
            self._known.setdefault(output.source.step, {})[output.source.port] = shape_of(found)
        self._toolbox = toolbox and toolbox.at_hand()
        self._map_overs: dict[Step, Shape] = {}
        self._definitions: dict[Step, Definition | None] = {}
        self._levels = cache(levels)

    def of(self, source: Source) -> Shape:
        """The shape of what a port gives."""
        step = source.step
        if known := self._known.get(step, {}).get(source.port):
            return known
        if step is None or step not in self._levels(step.workflow):
            return Shape("dataset", False)
        if step not in self._map_overs:
            needed = upstream([step])
            for earlier in [other for other in self._levels(step.workflow) if other in needed]:
                self._map_overs[earlier] = self._map_overs.get(earlier) or self._map_over(earlier)
        return self._port_shape(step, source.port, self._map_overs[step])

    def _port_shape(self, step: Step, port: str, map_over: Shape) -> Shape:
        if step.subworkflow and (inner := step.subworkflow.output_named(port)):
            found = self.of(inner.source)
            is_sure = found.is_sure and map_over.is_sure
            return (
                _at_depth(found.depth + map_over.depth, is_sure)
                if map_over.depth
                else Shape(found.kind, is_sure, found.depth)
            )
        definition = self._definitions.get(step)
        declared = definition.output(port) if definition else None
        if declared and declared.type == "collection":
            return _at_depth(map_over.depth + _depth(declared.collection_type), map_over.is_sure)
        is_value = declared.type != "data" if declared else step.tool and step.tool.name in _GIVES_VALUES
        if not map_over.depth and (is_value or step.ports.get(port) == "expression.json"):
            return Shape("parameter", map_over.is_sure)
        if declared or map_over.kind != "dataset":
            return map_over
        if _COLLECTION_PORT.search(port):
            return Shape("collection", False, 1)
        # A .ga file records "input" for a collection, and also for a dataset that has its input's format.
        return Shape("dataset", False) if step.ports.get(port) == "input" else map_over

    def _map_over(self, step: Step) -> Shape:
        """An input's shape, or else how deep a step is mapped over. With no definition, its usual output's shape."""
        if step.is_input:
            return _input_shape(step)
        if self._toolbox and self._toolbox.has_sources and step.tool and step.tool.id and not step.plan:
            self._definitions[step] = self._toolbox.definition(step.tool.id, step.tool.version).value
        given = list(self._mapped_inputs(step))
        depth, is_sure = max((shape.depth for shape in given), default=0), all(shape.is_sure for shape in given)
        if step.subworkflow or self._definitions.get(step):
            return _at_depth(depth, is_sure)
        return self._guess_from_name(step, depth, is_sure)

    def _guess_from_name(self, step: Step, depth: int, is_sure: bool) -> Shape:
        """The usual shape of the outputs of a tool without a definition, which is given ``depth`` levels."""
        name = step.tool.name if step.tool else ""
        if siblings := self._known.get(step):
            return _at_depth(min(shape.depth for shape in siblings.values()), False)
        if _GIVES_COLLECTIONS.fullmatch(name):
            return _at_depth(1 if name == "__FLATTEN__" else max(depth, 1), True)
        if depth and _REDUCES_A_LIST.search(name):
            return _at_depth(depth - 1, False)
        if depth == 1 and _takes_pairs(step):
            return _at_depth(0, False)
        return _at_depth(depth, is_sure and not depth)

    def _mapped_inputs(self, step: Step) -> Iterator[Shape]:
        """What each source gives, less the levels that the step takes in one piece."""
        for link in step.connections.values():
            for shape in map(self.of, link.sources):
                taken = (
                    _input_shape(link.inner).depth
                    if link.inner
                    else self._levels_consumed(step, link.name, shape.depth)
                )
                yield _at_depth(shape.depth - taken, shape.is_sure)

    def _levels_consumed(self, step: Step, name: str, depth: int) -> int:
        """How many levels of a collection a tool's parameter takes in one piece."""
        definition = self._definitions.get(step)
        if not (definition and depth):
            return 0
        from gxsmith.tools.state import find_parameter

        slot = find_parameter(definition, step.state, name, step.connections)
        if slot and slot.parameter.type == "data_collection":
            return max(
                (level for level in map(_depth, slot.parameter.collection_types) if level <= depth), default=depth
            )
        return int(bool(slot and slot.parameter.type == "data" and slot.parameter.multiple))


def _takes_pairs(step: Step) -> bool:
    """A tool that is given a pair of reads takes it as one sample."""
    return any(feeder.definition.get("collection_type") == "paired" for feeder in feeders(step))


def _depth(collection_type: object) -> int:
    return str(collection_type).count(":") + 1


def _input_shape(step: Step) -> Shape:
    if step.kind == "collection":
        return Shape("collection", True, _depth(step.definition.get("collection_type")))
    return Shape("dataset" if step.kind == "data" else "parameter", True)
