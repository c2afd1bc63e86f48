"""Convert a ``.ga`` workflow with gxformat2, and put back what that drops."""

import json
from typing import Any

from gxsmith.errors import GxsmithError
from gxsmith.phrases import cause_of
from gxsmith.summary.keys import Keys
from gxsmith.workflow import Step, Workflow
from gxsmith.workflow.model import ORDER_ONLY
from gxsmith.workflow.state import decode_state

__all__ = ["converted"]

Raw = dict[str, Any]
_ORDER = (
    *("class", "label", "doc", "license", "release", "creator", "tags", "doi", "logo_url", "uuid", "readme", "help"),
    *("inputs", "outputs", "steps", "comments", "report"),
)
_REFUSED_TYPES = ("color", "directory_uri")
_CARRIED = ("release", "creator", "tags", "doi", "logo_url", "readme", "help")


def converted(workflow: Workflow) -> Raw:
    """The values of the workflow in gxformat2, with every consumed port declared."""
    from gxformat2.export import from_galaxy_native

    try:
        raw: Raw = json.loads(json.dumps(from_galaxy_native(_native(workflow)), default=str))
    except Exception as error:  # it has no error type of its own
        cause = cause_of(error)
        raise GxsmithError(f"gxformat2 cannot convert this workflow: {cause}", workflow.location) from None
    return _mend(workflow, raw)


def _native(workflow: Workflow) -> Raw:
    """The file's values with each state decoded, as the converter cannot read every encoding."""
    raw: Raw = workflow.document.get(workflow.at().route)
    keys = Keys(workflow)
    steps = {}
    for step in sorted(workflow.steps, key=lambda step: step.index):
        item = dict(workflow.document.get(step.at().route))
        if step.subworkflow:
            item |= {"subworkflow": _native(step.subworkflow), "content_id": None}
        elif step.is_input:
            item |= {"label": keys.step(step), "tool_state": _input_state(step)}
        else:
            item["tool_state"] = step.state
        if step.tool:
            item["tool_id"] = step.tool.id
        steps[str(step.index)] = item
    return raw | {"steps": steps, "subworkflows": None, "release": workflow.metadata.get("release")}


def _input_state(step: Step) -> Raw:
    """An input's settings as the view has them. A type that the converter refuses goes in as text, and is put back."""
    state = dict(step.definition)
    type_name = state.pop("type")
    if step.kind == "parameter":
        state["parameter_type"] = "text" if type_name in _REFUSED_TYPES else type_name
    stored = decode_state(step.at("state").value) or {}
    return {"optional": False} | state if "optional" in stored else state


def _items(section: Any) -> list[Raw]:
    return list(section.values()) if isinstance(section, dict) else section or []


def _mend(workflow: Workflow, raw: Raw) -> Raw:
    keys = Keys(workflow)
    items = [*_items(raw.get("inputs")), *_items(raw.get("steps"))]
    if len(items) != len(workflow.steps):
        raise GxsmithError("gxformat2 names steps by their labels, and two here have the same", workflow.location)
    by_step = dict(zip(keys.ordered, items, strict=True))
    for step, item in by_step.items():
        (_mend_input if step.is_input else _mend_step)(step, item, keys)
    for source in workflow.sources():
        if source.step and not source.step.is_input and source.port not in ORDER_ONLY:
            by_step[source.step]["out"].setdefault(keys.port(source), {})
    for item in items:
        for section in ("in", "out"):
            if item.get(section) == {}:
                del item[section]
    raw |= {name: workflow.metadata[name] for name in _CARRIED if name in workflow.metadata}
    raw["outputs"] = {key: {"outputSource": keys.reference(output.source)} for output, key in keys.outputs.items()}
    if len(raw["outputs"]) != len(workflow.outputs):
        raise GxsmithError("gxformat2 names outputs by their labels, and two here have the same", workflow.location)
    raw = {"class": "GalaxyWorkflow", "inputs": {}, "steps": {}} | raw
    return {key: raw[key] for key in _ORDER if key in raw} | raw


def _mend_input(step: Step, item: Raw, _: Keys) -> None:
    if (type_name := step.definition["type"]) in _REFUSED_TYPES:
        item["type"] = [type_name] if step.definition.get("multiple") else type_name
    for name in ("default", "tag"):
        if name in step.definition:
            item[name] = step.definition[name]


def _mend_step(step: Step, item: Raw, keys: Keys) -> None:
    links: Raw = {}
    for link in step.connections.values():
        is_order = link.name in ORDER_ONLY
        sources = [keys.step(s.step) if is_order and s.step else keys.reference(s) for s in link.sources]
        entry = {"source": sources[0] if len(sources) == 1 else sources or None, "default": link.default}
        if entry := {key: value for key, value in entry.items() if value is not None}:
            links["$step" if is_order else keys.connection(link)] = entry
    item["in"] = links
    ports = item.get("out") or {}
    item["out"] = {port.pop("id", ""): port for port in ports} if isinstance(ports, list) else ports
    item |= {key: value for key, value in (("when", step.when), ("uuid", step.uuid)) if value and value != "None"}
    if step.subworkflow:
        item["run"] = _mend(step.subworkflow, item["run"])
