"""Make a Definition from galaxy-tool-util's model of a tool, or from Galaxy's description of a tool's form."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from gxsmith.tools.definition import (
    EDITION,
    ConditionalCase,
    Definition,
    FormatCase,
    Parameter,
    ShedRepository,
    ToolOutput,
)
from gxsmith.tools.values import as_boolean, as_number
from gxsmith.workflow.tool_ids import ToolId

__all__ = ["from_form", "from_model"]

Json = Mapping[str, Any]
_ANY_FORMAT = (None, "", "auto", "data", "input", "_sniff_", "expression.json")


def from_model(tool: ToolId, version: str, model: Json) -> Definition:
    """From a parsed tool as JSON, which is also what the Tool Shed serves.

    The model leaves out what decides an output. ``xml.py`` adds that to each one as ``filters``, ``format_cases`` and
    ``format_varies``. Without it any format may vary, unless the tool offers no choice that could do it.
    """
    parameters = _parameters(model["inputs"])
    offers_choice = any(parameter.type in ("select", "boolean") for parameter in _descendants(parameters))
    revision = (model.get("repository_revision") or {}).get("changeset_revision")
    return Definition(
        id=tool.at(version),
        version=version,
        name=model.get("name") or tool.tool,
        description=model.get("description") or "",
        parameters=parameters,
        outputs=tuple(_output(output, offers_choice) for output in model["outputs"]),
        repository=ShedRepository(revision, tool.repository, tool.owner, tool.shed) if tool.shed else None,
        edition=EDITION,
    )


def from_form(tool: ToolId, version: str, form: Json) -> Definition:
    """Build a definition from Galaxy's ``/api/tools/ID?io_details=true``, which needs no special rights."""
    outputs = [
        {
            **output,
            **(output.get("structure") or {}),
            "type": output.get("output_type"),
            "format": output.get("format") or output.get("default_format"),
            "format_source": output.get("format_source") or output.get("default_format_source"),
        }
        for output in form["outputs"]
    ]
    model = {**form, "inputs": list(map(_field, form["inputs"])), "outputs": outputs}
    return from_model(tool, version, model | {"repository_revision": form.get("tool_shed_repository")})


def _field(field: Json) -> Json:
    """A field of the form, under the names that the model uses."""
    model = {**field, "label": field.get("label") or field.get("title"), "options": None}
    model["parameters"] = list(map(_field, field.get("inputs", ())))
    model["collection_type"] = ",".join(field.get("collection_types") or ())
    if field["type"] == "conditional":
        model["test_parameter"] = _field(field["test_param"])
        model["whens"] = [
            {"discriminator": case["value"], "parameters": list(map(_field, case["inputs"]))} for case in field["cases"]
        ]
    elif field["type"] == "select" and not field.get("is_dynamic"):
        model["options"] = [{"value": option[1], "selected": option[2]} for option in field["options"]]
    elif field.get("is_dynamic") and field["type"] != "data_column":
        model["value"] = None  # one server's first choice is not the tool's default
    return model


def _parameters(models: Iterable[Json]) -> tuple[Parameter, ...]:
    """As in Galaxy, the last of two parameters with one name takes the place of the first."""
    return tuple({parameter.name: parameter for parameter in map(_parameter, models)}.values())


def _parameter(model: Json) -> Parameter:
    kind = model.get("type") or model["parameter_type"].removeprefix("gx_")
    if kind == "conditional":
        return _conditional(model)
    low, high = _bounds(model)
    options = tuple(str(option["value"]) for option in model.get("options") or ()) if kind == "select" else ()
    spellings = (model.get("falsevalue"), model.get("truevalue"))
    formats = [name.strip().lower() for name in model.get("extensions") or ()]
    return Parameter(
        name=model["name"],
        type="data" if kind == "hidden_data" else kind,
        label=model.get("label") or "",
        default=_default(kind, model, low),
        optional=_is_optional(kind, model),
        multiple=bool(model.get("multiple")),
        options=options or None,
        min=low,
        max=high,
        spellings=tuple(map(str, spellings)) if None not in spellings else (),
        formats=() if "data" in formats else tuple(formats),
        collection_types=tuple(filter(None, map(str.strip, (model.get("collection_type") or "").split(",")))),
        children=_parameters(model.get("parameters") or ()),
        data_ref=model.get("data_ref") or None,
    )


def _conditional(model: Json) -> Parameter:
    selector = _parameter(model["test_parameter"])
    boolean = selector.type == "boolean"
    cases = [
        ConditionalCase(
            bool(as_boolean(selector, when["discriminator"])) if boolean else str(when["discriminator"]),
            _parameters(when["parameters"]),
        )
        for when in model["whens"]
    ]
    # Galaxy adds an empty case for each value that the tool gives no <when>.
    values: Iterable[str | bool] = (True, False) if boolean else selector.options or ()
    written = {case.value for case in cases}
    cases += [ConditionalCase(value) for value in values if value not in written]
    return Parameter(model["name"], "conditional", children=(selector,), cases=tuple(cases))


def _is_optional(kind: str, model: Json) -> bool:
    validators = {validator["type"] for validator in model.get("validators") or ()}
    # Galaxy lets a multiple select be empty unless the tool objects. The model calls it required all the same.
    lenient = kind == "select" and bool(model.get("multiple")) and "no_options" not in validators
    return bool(model.get("optional")) or lenient or kind == "hidden_data" or bool(model.get("url_default"))


def _bounds(model: Json) -> tuple[float | None, float | None]:
    ranges = [model] + [
        validator
        for validator in model.get("validators") or ()
        if validator["type"] == "in_range" and not validator.get("negate")
    ]
    lows, highs = ([n for each in ranges if (n := as_number(each.get(end))) is not None] for end in ("min", "max"))
    return max(lows, default=None), min(highs, default=None)


def _default(kind: str, model: Json, low: float | None) -> Any:
    value = model.get("value", model.get("default_value"))
    match kind:
        case "repeat":
            return int(max(as_number(model.get("default")) or 0, low or 0))
        case "select":
            options = model.get("options") or ()
            chosen = [str(option["value"]) for option in options if option.get("selected")]
            if model.get("multiple"):
                return chosen or None
            if chosen:
                return chosen[0]
            return str(options[0]["value"]) if options and not model.get("optional") else None
        case "integer" | "float":
            return as_number(value)
        case "data_column" if value in (0, [0]):  # the model's stand-in for Galaxy's own default, the first column
            return [1] if value else 1
        case "data" | "data_collection" | "hidden_data":
            return None
    return value


def _output(model: Json, offers_choice: bool) -> ToolOutput:
    declared, is_discovered = _declared_format(model)
    follows_input = model.get("format_source") or declared in _ANY_FORMAT
    cases = () if is_discovered else model.get("format_cases", ())
    return ToolOutput(
        name=model["name"],
        type=model.get("type") or "data",
        label=model.get("label") or "",
        format=None if follows_input else str(declared).lower(),
        format_varies=model.get("format_varies", offers_choice) or is_discovered,
        collection_type=model.get("collection_type"),
        format_source=model.get("format_source") or None,
        collection_source=model.get("collection_type_source") or model.get("structured_like") or None,
        format_cases=tuple(FormatCase(*case) for case in cases),
        filters=model.get("filters"),
        listed_as=_listed_type(model),
    )


def _declared_format(model: Json) -> tuple[str | None, bool]:
    """An output's format, and whether the files that a job leaves behind may give it another."""
    searches = model.get("discover_datasets") or ()
    if model.get("type") != "collection":  # other files that are found become datasets beside this one
        return model.get("format"), any(search.get("assign_primary_output") for search in searches)
    formats = {search.get("format") for search in searches}
    is_fixed = all(search.get("pattern") and "<ext>" not in search["pattern"] for search in searches)
    if is_fixed and len(formats) == 1 and None not in formats:
        return formats.pop(), False
    return model.get("format"), bool(searches)


def _listed_type(model: Json) -> str:
    """What Galaxy writes as an output's ``type`` in a .ga file. It takes no notice of ``change_format`` there."""
    if model.get("type") == "collection" or model.get("format_source"):
        return "input"
    if model.get("type") in ("data", None):
        return str(model.get("format") or "data")
    return "expression.json"


def _descendants(parameters: Iterable[Parameter]) -> Iterator[Parameter]:
    for parameter in parameters:
        yield parameter
        yield from _descendants(parameter.children)
