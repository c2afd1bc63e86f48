"""Whether an output is a dataset, a collection or a parameter. A test has no one spelling that suits two of them."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from gxsmith.workflow import Output, Source, Step, Workflow
from gxsmith.workflow.graph import levels
from gxsmith.workflow.testfile import Expectation

__all__ = ["Shape", "Shapes", "shape_of"]

Kind = Literal["dataset", "collection", "parameter"]

_GIVES_VALUES = re.compile(r"param_value_from_file|compose_text_param|map_param_value|calculate_numeric_param")
_GIVES_COLLECTIONS = re.compile(r"__(?!EXTRACT_DATASET|UNZIP_COLLECTION)[A-Z_]+__|split_file.*|.*_to_collection")
_TAKES_COLLECTIONS = re.compile(
    r"__(?:EXTRACT_DATASET|UNZIP_COLLECTION)__|collapse_dataset|collection_(?:column_join|element_identifiers)|multiqc"
)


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

    def __init__(self, workflow: Workflow, tested: Iterable[tuple[Output, Expectation]]) -> None:
        self._known = {(output.source.step, output.source.port): shape_of(found) for output, found in tested}
        self._steps: dict[Step, Shape] = {}
        self._follow(workflow)

    def of(self, source: Source) -> Shape:
        """The shape of what a port gives."""
        step = source.step
        if known := self._known.get((step, source.port)):
            return known
        if step is None or step not in self._steps:
            return Shape("dataset", False)
        shape = self._steps[step]
        if step.subworkflow and (inner := step.subworkflow.output_named(source.port)):
            found = self.of(inner.source)
            return _at_depth(found.depth + shape.depth, False) if shape.depth else found
        is_value = step.tool and _GIVES_VALUES.fullmatch(step.tool.name)
        if not shape.depth and (is_value or step.ports.get(source.port) == "expression.json"):
            return Shape("parameter", shape.is_sure)
        if re.search("collection|^list_|_list$", source.port) and shape.kind == "dataset":
            return Shape("collection", False, 1)
        return shape

    def _follow(self, workflow: Workflow) -> None:
        for step in levels(workflow):
            self._steps[step] = self._input(step) if step.is_input else self._run(step)
            if step.subworkflow:
                self._follow(step.subworkflow)

    def _input(self, step: Step) -> Shape:
        if step.kind == "collection":
            return Shape("collection", True, str(step.definition.get("collection_type")).count(":") + 1)
        return Shape("dataset" if step.kind == "data" else "parameter", True)

    def _run(self, step: Step) -> Shape:
        """For a tool, the shape of its usual output. For a subworkflow, how deep it is mapped over."""
        given = list(self._given(step))
        depth = max((shape.depth for shape in given), default=0)
        name = step.tool.name if step.tool else ""
        siblings = [shape for (giver, _), shape in self._known.items() if giver is step and not step.subworkflow]
        if siblings:
            return _at_depth(min(shape.depth for shape in siblings), False)
        if _GIVES_COLLECTIONS.fullmatch(name):
            return _at_depth(1 if name == "__FLATTEN__" else max(depth, 1), True)
        if _TAKES_COLLECTIONS.fullmatch(name) and depth:
            return _at_depth(depth - 1, False)
        return _at_depth(depth, not depth and all(shape.is_sure for shape in given))

    def _given(self, step: Step) -> Iterator[Shape]:
        for link in step.connections.values():
            taken = self._input(link.inner).depth if link.inner else 0
            for source in link.sources:
                shape = self.of(source)
                yield _at_depth(shape.depth - taken, shape.is_sure)
