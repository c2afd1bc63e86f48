"""What the ports of a tool or a pick_value step carry, given how the step runs."""

from typing import TypeVar

from msgspec.structs import replace

from gxsmith.flow.carried import SOME_COLLECTION, Absence, Carried, nested
from gxsmith.flow.ports import tool_port, with_changed_datatype
from gxsmith.flow.runs import Feed, Run

__all__ = ["candidates", "pick_mode", "picked", "tool_output"]

T = TypeVar("T")

_DROPS_NULLS = "__FILTER_NULL__"
_MAKES_LIST_OF_SHEET = "__CONVERT_SAMPLE_SHEET__"


def tool_output(run: Run, port: str) -> Carried:
    """What one job gives, inside the levels that the step is mapped over."""
    carried = tool_port(run.signature, port)
    shaped_by = run.mapping_feeds[0] if run.mapping_feeds else None
    if output := run.signature.output(port):
        if carried.shape == SOME_COLLECTION and (model := _feed_for(run, output.collection_source)):
            carried = replace(carried, shape=_copied_shape(run, model))
            shaped_by = shaped_by or model
        if not output.format_varies and (model := _feed_for(run, output.format_source)):
            carried = _with_datatype_of(run, model, carried)
    if run.signature.is_collection_operation:
        carried = _rearranged(run, carried)
    if run.mapped_over != "" or run.skipping or shaped_by:
        shape = nested(run.mapped_over, carried.shape)
        carried = replace(
            carried, shape=shape, absence=_absence(run, carried), shaped_by=shaped_by and shaped_by.carried
        )
    return with_changed_datatype(carried, run.step, port)


def _with_datatype_of(run: Run, model: Feed, carried: Carried) -> Carried:
    if len(model.link.sources) != 1:
        return carried
    given = model.carried
    varies = given.format_varies or not run.signature.is_collection_operation  # Galaxy may convert it first
    return replace(carried, formats=given.formats, format_varies=varies, may_hold_values=not given.is_surely_data)


def pick_mode(run: Run) -> str:
    """How a pick_value step chooses."""
    return str(run.step.state.get("mode") or "first_non_null")


def candidates(run: Run) -> list[Feed]:
    """What a pick_value step chooses among. Once it is mapped over, Galaxy looks at its collections alone."""
    if run.mapped_over:
        return [feed for feed in run.feeds if feed.intake.mapped_over != "" and feed.link.name != "when"]
    return [feed for feed in run.feeds if feed.is_used and feed.link.name != "when"]


def picked(run: Run) -> Carried:
    """The output of a pick_value step. Mapped over any collection, it gives a flat list."""
    given = [feed.carried for feed in candidates(run)]
    mode = pick_mode(run)
    outer = "list" if run.mapped_over else run.mapped_over
    absence = None
    if mode == "first_or_skip" and given and all(carried.absence for carried in given):
        is_sure = all(carried.is_surely_absent for carried in given)
        absence = Absence(run.step, is_sure)
    carried = Carried(
        nested(outer, "list" if mode == "all_non_null" else ""),
        _common([carried.content for carried in given]),
        is_plain=bool(given) and all(carried.is_plain for carried in given),
        may_hold_values=any(carried.may_hold_values for carried in given),
        formats=_common([carried.formats for carried in given]) or (),
        format_varies=any(carried.format_varies for carried in given),
        absence=absence,
        step=run.step,
        shaped_by=run.mapping_feeds[0].carried if run.mapping_feeds else None,
    )
    return with_changed_datatype(carried, run.step, "output")


def _absence(run: Run, carried: Carried) -> Absence | None:
    """A collection operation that is skipped gives nulls in a collection, but a single dataset as it is."""
    if run.signature.is_collection_operation and carried.shape == "":
        return carried.absence
    if carried.is_surely_absent:
        return carried.absence
    return run.skipping or carried.absence


def _feed_for(run: Run, name: str | None) -> Feed | None:
    """The feed that a tool's output refers to. Older tools leave out the sections and conditionals around it."""
    if name is None:
        return None
    return run.feed_named(name) or next((feed for feed in run.feeds if feed.link.name.endswith(f"|{name}")), None)


def _copied_shape(run: Run, model: Feed) -> str:
    shape = model.intake.taken or SOME_COLLECTION
    if run.step.tool and run.step.tool.id == _MAKES_LIST_OF_SHEET:
        return shape.replace("sample_sheet", "list")
    return shape


def _rearranged(run: Run, carried: Carried) -> Carried:
    """A collection operation hands on the datasets that it is given, with any values and nulls among them."""
    data = [feed.carried for feed in run.feeds if feed.is_used and feed.parameter and feed.parameter.is_data]
    absence = None
    if len(data) == 1 and run.step.tool and run.step.tool.id != _DROPS_NULLS:
        absence = data[0].absence
    if absence and absence.cause.is_input:
        absence = None
    content = _common([given.content for given in data]) if data else "data"
    may_hold_values = any(given.may_hold_values for given in data)
    return replace(carried, content=content, may_hold_values=may_hold_values, absence=absence)


def _common(values: list[T]) -> T | None:
    return values[0] if len(set(values)) == 1 else None
