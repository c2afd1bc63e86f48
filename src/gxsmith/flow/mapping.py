"""What one connection makes its step run over. This follows ``_find_collections_to_match`` in Galaxy's scheduler."""

from msgspec import Struct

from gxsmith.flow.carried import Carried, is_exact
from gxsmith.tools.collection_types import accepts, split_for
from gxsmith.tools.definition import Parameter

__all__ = ["Intake", "intake"]


class Intake(Struct, frozen=True):
    """How a step takes what a connection brings. Both are shapes, as in ``Carried``."""

    mapped_over: str | None
    """The levels that the step runs over, with one job for each element."""
    taken: str | None
    """What each job gets."""
    is_refused: bool = False
    """Whether Galaxy cannot line it up with the collection that the subworkflow around the step runs over."""


def intake(given: Carried, parameter: Parameter | None, enclosing: str | None, *, is_inner_input: bool) -> Intake:
    """``enclosing`` is the shape that the subworkflow around the step is mapped over.

    Galaxy does not cut a collection up for a subworkflow. It hands all of it in, and each inner step maps over it.
    A collection that suits a parameter in no way is handed on whole, too.
    """
    shape = given.shape
    if shape in ("", "record"):
        return Intake("", shape)
    if parameter is None:
        return Intake(None, None)
    if parameter.type != "data_collection" and not (parameter.type == "data" and parameter.multiple):
        return Intake(shape, "")
    wanted = parameter.collection_types if parameter.type == "data_collection" else ("list",)
    if enclosing == "" and not wanted:
        return Intake("", shape)
    if shape is None or enclosing is None or not (is_exact(shape) and is_exact(enclosing)):
        return Intake(None, None)
    if enclosing:
        wanted = (enclosing,) if is_inner_input or not wanted else wanted
        return _intake_inside(shape, wanted, enclosing, takes_datasets=parameter.type == "data")
    if any(accepts(collection_type, shape) for collection_type in wanted):
        return Intake("", shape)
    return Intake(*split_for(shape, wanted) or ("", shape))


def _intake_inside(shape: str, wanted: tuple[str, ...], enclosing: str, *, takes_datasets: bool) -> Intake:
    """In a subworkflow that is mapped over, a step maps wherever it can, so as not to merge the outer elements."""
    split = split_for(shape, wanted)
    if split is None:
        return Intake(shape, "") if takes_datasets else Intake("", shape)
    # Galaxy holds the levels that a job takes, innermost first, against those below the top of the outer collection.
    below_top = enclosing.split(":")[1:]
    taken = split[1].split(":")[::-1]
    if any(rank != other for rank, other in zip(taken, below_top, strict=False)):
        return Intake(None, None, is_refused=True)
    if left := below_top[len(taken) :]:
        split = split_for(shape, [":".join(left)])
    return Intake(*split) if split else Intake(None, None, is_refused=True)
