"""Workflows that run the tools of ``shed_tools``."""

import json

from gxsmith.document import dump_yaml
from support.editing import as_native

USUAL = {"pattern": ".", "min_length": 0, "mode": "keep"}


def sieve_workflow(form, *steps):
    """Each step is its label, its tool's id at version 1.0, and the settings that differ from the defaults."""
    workflow = {"class": "GalaxyWorkflow", "label": "Sieves", "release": "0.9"}
    workflow |= {"inputs": {"Lines": {"type": "data", "format": ["txt"]}, "Words": "data", "Run": "boolean"}}
    workflow["outputs"] = {f"{label} result": {"outputSource": f"{label}/kept"} for label, _, _ in steps}
    workflow["steps"] = {
        label: {"tool_id": tool, "tool_version": "1.0", "when": "$(inputs.when)"}
        | {"in": {"input": "Lines", "stop_words": "Words", "when": "Run"}, "state": USUAL | settings}
        for label, tool, settings in steps
    }
    if form == "gxformat2":
        return dump_yaml(workflow)
    native = json.loads(as_native(dump_yaml(workflow)))
    for step in native["steps"].values():
        step["content_id"] = step.get("tool_id")
    return json.dumps(native, indent=4)


def write_sieves(folder, form, *steps):
    path = folder / ("sieves.ga" if form == "ga" else "sieves.gxwf.yml")
    path.write_text(sieve_workflow(form, *steps))
    return path
