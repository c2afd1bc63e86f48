"""Whether what a connection carries suits the parameter that it leads to."""

from typing import Literal

from msgspec import Struct

from gxsmith.tools.collection_types import accepts, split_for
from gxsmith.tools.datatypes import accepts_datatype
from gxsmith.tools.definition import DATA_TYPES, Parameter, ToolOutput

__all__ = ["Fit", "PortType", "can_feed"]

_TEXT_LIKE = ("text", "select", "genomebuild", "hidden", "color", "directory", "directory_uri", "group_tag")
_TAKEN_BY = {
    "boolean": ("boolean",),
    "color": ("color", "text"),
    "float": ("float",),
    "integer": ("integer", "float", "data_column"),
    "text": (*_TEXT_LIKE, "data_column", "drill_down"),
}


class PortType(Struct, frozen=True):
    """What a connection carries. ``type`` is data, collection, or a value's type: text, integer, float, boolean, color.

    ``formats`` are the datatypes that it may have; none means unknown, as does no ``collection_type``. With
    ``format_varies``, it may have others too. A step that is mapped over turns its outputs into collections, which a
    PortType made from the tool's output alone cannot know: ``may_be_mapped`` says so.
    """

    type: str = "data"
    formats: tuple[str, ...] = ()
    collection_type: str | None = None
    format_varies: bool = False
    may_be_mapped: bool = False

    @classmethod
    def of(cls, output: ToolOutput, mapped_over: str | None = None) -> "PortType":
        """A tool's output. ``mapped_over`` is the collection type that its step runs over, as in Fit."""
        formats = (output.format,) if output.format else ()
        if mapped_over and output.type in ("data", "collection"):
            inner = output.collection_type
            nested = mapped_over if output.type == "data" else inner and f"{mapped_over}:{inner}"
            return cls("collection", formats, nested, output.format_varies)
        return cls(output.type, formats, output.collection_type, output.format_varies, mapped_over is None)


class Fit(Struct, frozen=True):
    """Whether a source suits a parameter. Only "no" is a fault, and ``reason`` explains "no" or "unknown".

    ``maps_over`` is the collection type that this connection makes the step run over: "" if none, None if unknown.
    """

    verdict: Literal["yes", "no", "unknown"]
    reason: str = ""
    maps_over: str | None = ""


def can_feed(source: PortType, parameter: Parameter) -> Fit:
    """Whether the source can be connected to the parameter, directly or by mapping over a collection."""
    if parameter.is_group:
        return Fit("no", f"it is a {parameter.type}, which holds other parameters")
    if source.type not in ("data", "collection"):
        return _value_fit(source, parameter)
    if not parameter.is_data:
        # An expression tool such as pick_value hands a value on as a dataset of its own format.
        if not source.formats or "expression.json" in source.formats:
            return Fit("unknown", f"it takes a value of type {parameter.type}, and the source looks like data", None)
        return Fit("no", f"it takes a value of type {parameter.type}, not data")
    shape = _shape_fit(source, parameter)
    datatype = _datatype_fit(source, parameter)
    worse = min(shape, datatype, key=lambda fit: ("no", "unknown", "yes").index(fit.verdict))
    return Fit(worse.verdict, worse.reason, shape.maps_over)


def _value_fit(source: PortType, parameter: Parameter) -> Fit:
    if parameter.type in DATA_TYPES:
        if "expression.json" in parameter.formats or "json" in parameter.formats:
            return Fit("unknown", "it takes data, which only a value made by a tool can be")
        return Fit("no", f"it takes data, not a value of type {source.type}")
    if parameter.type in _TAKEN_BY.get(source.type, ()):
        return Fit("yes")
    reason = f"it takes a value of type {parameter.type}, not {source.type}"
    # Galaxy's editor refuses these, but a run turns one into the other when the value allows it.
    return Fit("unknown" if source.type not in _TAKEN_BY or parameter.type in _TEXT_LIKE else "no", reason)


def _datatype_fit(source: PortType, parameter: Parameter) -> Fit:
    if not parameter.formats:
        return Fit("yes")
    wanted = " or ".join(parameter.formats)
    fits = [accepts_datatype(parameter.formats, given.lower()) for given in source.formats]
    if any(fits):
        return Fit("yes")
    if not fits:
        return Fit("unknown", f"it takes {wanted}, and the source's datatype is not known")
    reason = f"it takes {wanted}, and the source is {' or '.join(source.formats)}"
    if source.format_varies:
        return Fit("unknown", f"{reason} unless its settings change that")
    return Fit("unknown" if None in fits else "no", reason)


def _shape_fit(source: PortType, parameter: Parameter) -> Fit:
    if source.type == "collection" and not source.collection_type:
        if parameter.type == "data" and not parameter.multiple:
            return Fit("yes", maps_over=None)
        return Fit("unknown", "the source's collection type is not known", None)
    given = str(source.collection_type) if source.type == "collection" else ""
    outer = _mapped_over(given, parameter)
    if outer is not None:
        return Fit("yes", maps_over=None if source.may_be_mapped else outer)
    wanted = " or ".join(parameter.collection_types)
    takes = f"a {wanted} collection" if wanted else "a collection"
    if parameter.type == "data":
        takes = "datasets or a list"
    reason = f"it takes {takes}, and the source is a {f'{source.collection_type} collection' if given else 'dataset'}"
    if source.may_be_mapped and parameter.type != "data":
        return Fit("unknown", f"{reason} unless its step is mapped over one", None)
    return Fit("no", reason)


def _mapped_over(given: str, parameter: Parameter) -> str | None:
    """The levels left to map over once the parameter has taken all the inner ones that it can. None for a misfit."""
    if parameter.type == "data" and not (parameter.multiple and given):
        return given
    wanted = ("list",) if parameter.type == "data" else parameter.collection_types
    if not given or not wanted:
        return "" if given else None
    if any(accepts(collection_type, given) for collection_type in wanted):
        return ""
    split = split_for(given, wanted)
    return split[0] if split else None
