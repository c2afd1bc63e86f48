"""Workflows that run the tools of ``shed_tools``."""

import json

import yaml

from gxsmith.document import dump_yaml
from support.editing import as_native, view

MAIN = "toolshed.g2.bx.psu.edu"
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


def pinned_sieves(folder, form="ga", settings=None, **revisions):
    """A workflow with a step for each named tool of the main Tool Shed, at version 1.0 and the given revision."""
    folder.mkdir(parents=True, exist_ok=True)
    steps = [(name, f"{MAIN}/repos/sieves/{name}/{name}/1.0", settings or {}) for name in revisions]
    path = write_sieves(folder, form, *steps)
    workflow = yaml.safe_load(path.read_text())
    for key, step in workflow["steps"].items():
        if (name := step.get("label", key)) in revisions:
            place = {"name": name, "owner": "sieves", "tool_shed": MAIN}
            step["tool_shed_repository"] = {"changeset_revision": revisions[name], **place}
    path.write_text(json.dumps(workflow, indent=4) if form == "ga" else dump_yaml(workflow))
    return path


def pins(path):
    """The version and revision of each tool step."""
    steps = [step for step in view(path.read_text()).all_steps() if step.tool]
    return {step.label: (step.tool.version, step.tool.repository["changeset_revision"]) for step in steps}
