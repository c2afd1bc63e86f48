"""Where Galaxy's collection operations fail on a collection. Other tools get whatever is connected, and may cope."""

from gxsmith.flow.carried import is_exact
from gxsmith.flow.runs import Feed, Run
from gxsmith.tools.collection_types import accepts, depth

__all__ = ["operation_fault"]

_TAKE_ONLY_DECLARED_TYPES = (
    "__UNZIP_COLLECTION__",
    "__FILTER_EMPTY_DATASETS__",
    "__FILTER_FAILED_DATASETS__",
    "__FILTER_NULL__",
    "__KEEP_SUCCESS_DATASETS__",
    "__SPLIT_PAIRED_AND_UNPAIRED__",
)
_TAKE_ONLY_FLAT_COLLECTIONS = ("__CROSS_PRODUCT_FLAT__", "__CROSS_PRODUCT_NESTED__")
"""Even when they are mapped over, these read the outer collection."""
_SORT = "__SORTLIST__"
_MERGE = "__MERGE_COLLECTION__"
"""Its output has the type of an input in a repeat, which Galaxy cannot find when it maps the step."""


def operation_fault(run: Run, feed: Feed) -> str | None:
    """Why the step cannot take the collection that a feed brings, or None."""
    tool_id = run.step.tool and run.step.tool.id
    parameter, taken = feed.parameter, feed.intake.taken
    if tool_id == _MERGE and run.mapped_over and feed is run.feeds[0]:
        return "it cannot be mapped over, as it would be here"
    if not (parameter and parameter.collection_types and taken and is_exact(taken)):
        return None
    wanted = parameter.collection_types
    if tool_id in _TAKE_ONLY_DECLARED_TYPES and not any(accepts(name, taken) for name in wanted):
        return f"it takes {' or '.join(wanted)}"
    if tool_id in _TAKE_ONLY_FLAT_COLLECTIONS and depth(str(feed.carried.shape)) > 1:
        return "it takes a flat list, and cannot be mapped over a nested one"
    if tool_id == _SORT and feed.intake.mapped_over and taken.endswith("paired"):
        return "it cannot be mapped over lists of pairs"
    return None
