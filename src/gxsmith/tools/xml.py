"""Read tool XML with galaxy-tool-util, which is imported only here, and only on use."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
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

    model = {
        "name": source.parse_name(),
        "description": source.parse_description(),
        "inputs": _plain(input_models_for_tool_source(source).parameters),
        "outputs": _plain(from_tool_source(source)),
        "repository_revision": revision,
    }
    repeats = source.root.iterfind("inputs//repeat")
    _add_repeat_defaults(model["inputs"], {repeat.get("name"): repeat.get("default") for repeat in repeats})
    varying = source.root.xpath("outputs/*[.//change_format or .//action[@type='format'] or data]/@name")
    return from_model(tool, version, model, varying)


def _plain(models: Iterable[Any]) -> list[dict[str, Any]]:
    return [model.model_dump(mode="json", by_alias=True) for model in models]


def _add_repeat_defaults(models: Iterable[dict[str, Any]], counts: dict[str, str | None]) -> None:
    """The model leaves out how many instances a repeat starts with."""
    for model in models:
        if model.get("type") == "repeat":
            model["default"] = counts.get(model["name"])
        _add_repeat_defaults([*model.get("parameters", ()), *model.get("whens", ())], counts)
