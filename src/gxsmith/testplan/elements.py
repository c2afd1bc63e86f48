"""The elements that a collection output has in one test."""

from gxsmith.submission.tests.parser import Expectation
from gxsmith.testplan.changes import CaseChange
from gxsmith.testplan.shapes import Shape
from gxsmith.workflow import Output
from gxsmith.workflow.graph import upstream

__all__ = ["element_paths", "leaf_paths"]


def element_paths(change: CaseChange, output: Output, shape: Shape) -> list[tuple[str, ...]]:
    """The identifiers of each dataset. Empty if they are not known.

    They come from the output's own checks, or else from those of another output of its step, or else from the one
    collection of the job that the step is mapped over.
    """
    step = output.source.step
    if own := change.outputs.get(str(output.label)):
        return leaf_paths(own)
    if step is None:
        return []
    for sibling in step.workflow.outputs:
        found = change.outputs.get(str(sibling.label))
        if found is None or sibling.source.step is not step:
            continue
        if paths := [path for path in leaf_paths(found) if len(path) == shape.depth]:
            return paths
    feeders = {feeder.label for feeder in upstream([step]) if feeder.is_input}
    given = [value for value in change.case.inputs if value.name in feeders] if change.case else []
    collections = [value for value in given if value.kind == "collection"]
    if len(collections) != 1:
        return []
    return [value.path for value in collections[0].walk() if value.path and len(value.path) == shape.depth]


def leaf_paths(expectation: Expectation) -> list[tuple[str, ...]]:
    """The identifiers of the innermost elements that a test checks."""
    return [found.path for found in expectation.walk() if found.path and not found.elements]
