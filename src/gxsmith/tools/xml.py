"""Read tool XML with galaxy-tool-util, which is imported only here, and only on use."""

import ast
import re
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from gxsmith.errors import GxsmithError, Location
from gxsmith.phrases import cause_of
from gxsmith.tools.convert import from_model
from gxsmith.tools.definition import Definition
from gxsmith.workflow.tool_ids import ToolId

__all__ = ["from_xml", "load_file", "load_text", "reading"]

_one_at_a_time = threading.Lock()  # threads that import galaxy's modules side by side can deadlock


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Use the functions below inside this block. It turns any failure into a GxsmithError that names the file."""
    with _one_at_a_time:
        from galaxy.tool_util_models.untrusted import loading_untrusted_tools

        try:
            with loading_untrusted_tools():  # otherwise the Python in a validator would be run
                yield
        except Exception as error:  # galaxy-tool-util raises every kind
            cause = cause_of(error)
            raise GxsmithError(f"cannot read the tool: {cause}", Location(name)) from None


def load_file(path: str) -> Any:
    """galaxy-tool-util's source of the tool in a file, with its macros expanded."""
    from galaxy.tool_util.loader import load_tool_with_refereces
    from galaxy.tool_util.parser.xml import XmlToolSource

    tree, macros = load_tool_with_refereces(path)
    return XmlToolSource(tree, source_path=path, macro_paths=macros)


def load_text(xml: str) -> Any:
    """The same for XML from a server, whose macros are expanded already."""
    from galaxy.tool_util.parser.xml import XmlToolSource
    from galaxy.util import parse_xml_string_to_etree

    return XmlToolSource(parse_xml_string_to_etree(xml))


def from_xml(tool: ToolId, version: str, source: Any, revision: object = None) -> Definition:
    """Build a definition from loaded tool XML. ``revision`` is the Tool Shed's ``repository_revision``."""
    from galaxy.tool_util.parameters import input_models_for_tool_source
    from galaxy.tool_util.parser.output_objects import from_tool_source

    _drop_refused_validators(source.root)
    model = {
        "name": source.parse_name(),
        "description": source.parse_description(),
        "inputs": _plain(input_models_for_tool_source(source).parameters),
        "outputs": _plain(from_tool_source(source)),
        "repository_revision": revision,
    }
    _add_input_facts(model["inputs"], source.root.xpath("inputs/* | inputs/page/*"))
    elements = {element.get("name"): element for element in source.root.iterfind("outputs/*")}
    for output in model["outputs"]:
        output |= _output_facts(elements[output["name"]])
    return from_model(tool, version, model)


def _plain(models: Iterable[Any]) -> list[dict[str, Any]]:
    return [model.model_dump(mode="json", by_alias=True) for model in models]


def _drop_refused_validators(root: Any) -> None:
    """The model refuses a whole tool for a validator that this Python cannot compile, though gxsmith runs none."""
    for validator in root.xpath("inputs//validator[@type='regex' or @type='expression']"):
        parse = re.compile if validator.get("type") == "regex" else partial(ast.parse, mode="eval")
        try:
            with warnings.catch_warnings(action="ignore"):
                parse(validator.text or "")
        except (re.error, SyntaxError, ValueError, OverflowError):
            validator.getparent().remove(validator)


def _add_input_facts(models: Iterable[dict[str, Any]], elements: Iterable[Any]) -> None:
    """The model leaves out how many instances a repeat starts with, and which input a column belongs to."""
    named = {_name_of(element): element for element in elements}
    for model in models:
        element = named.get(model["name"])
        if element is None:
            continue
        model["data_ref"] = element.get("data_ref")
        if element.tag == "repeat":
            model["default"] = element.get("default")
        _add_input_facts(model.get("parameters", ()), element)
        for case, when in zip(model.get("whens", ()), element.iterfind("when"), strict=False):
            _add_input_facts(case["parameters"], when)


def _name_of(element: Any) -> str:
    """``--min-length`` as an ``argument`` gives the name ``min_length``."""
    return str(element.get("name") or (element.get("argument") or "").lstrip("-").replace("-", "_"))


def _output_facts(element: Any) -> dict[str, Any]:
    """What decides whether an output is made, and in which format."""
    whens = element.findall("change_format/when")
    varies_otherwise = bool(element.xpath(".//action[@type='format'] | data"))
    cases = [(when.get("input", ""), when.get("value", ""), when.get("format", "").lower()) for when in whens]
    return {
        "filters": tuple((each.text or "").strip() for each in element.iterfind("filter")),
        "format_cases": [] if varies_otherwise else [case for case in cases if case[-1]],
        "format_varies": varies_otherwise or bool(whens),
    }
