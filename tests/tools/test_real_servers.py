"""Our definitions and the logic on them, held against a real Galaxy and a real Tool Shed."""

import json
import subprocess
from importlib.resources import files
from pathlib import Path

import pytest

from gxsmith.tools.build import new_state
from gxsmith.tools.check import check_state
from gxsmith.tools.feed import PortType, can_feed
from gxsmith.tools.migrate import migrate
from gxsmith.tools.state import slots
from gxsmith.tools.toolbox import Toolbox
from gxsmith.tools.values import canonical_value
from support.server_start import api
from support.shed_tools import OWNER, TOOLS, shed_id

pytestmark = pytest.mark.servers


def test_the_shed_gives_versions_definitions_and_revisions(filled_shed, own_tools):
    toolbox = Toolbox([filled_shed.url])
    versions = toolbox.versions(shed_id(filled_shed, "sieve_order", "1.2.0")).value
    assert versions == ["1.2.0", "1.9.0", "1.10.0+galaxy2", "1.10.0+galaxy10"]
    pins = [(shed_id(filled_shed, tool, v), v) for tool in ("sieve_order", "sieve_moved") for v in TOOLS[tool]]
    found = toolbox.definitions(pins)
    for pin, lookup in found.items():
        from_xml = Toolbox(tool_dirs=[own_tools]).definition(*pin).value
        assert (lookup.value.id, lookup.value.parameters) == (pin[0], from_xml.parameters)
    [repository] = api("GET", f"{filled_shed.url}/api/repositories?owner={OWNER}&name=sieve_moved", "")
    revisions = api("GET", f"{filled_shed.url}/api/repositories/{repository['id']}/metadata", "").values()
    assert {found[pin].value.repository.changeset_revision for pin in pins[-2:]} == {
        revision["changeset_revision"] for revision in revisions
    }


def test_a_text_default_survives_the_sheds_own_cache(filled_shed, tmp_path):
    for run in ("first", "second"):
        found = Toolbox([filled_shed.url], cache=tmp_path / run).definition(shed_id(filled_shed, "sieve_added", "1.0"))
        assert slots(found.value, {})["pattern"].value == "."
        assert found.value.repository.changeset_revision


def test_the_sheds_odd_errors_mean_not_found(filled_shed):
    toolbox = Toolbox([filled_shed.url])
    no_tool = shed_id(filled_shed, "sieve_added") + "_more"
    for tool in (shed_id(filled_shed, "no_repository"), no_tool, "no_stock_tool"):
        assert toolbox.versions(tool).status == toolbox.definition(tool, "1.0").status == "not found"
    assert toolbox.definition(shed_id(filled_shed, "sieve_added", "9")).status == "not found"
    assert toolbox.definition("sort1", "1.1.0").status == "not found"  # the shed offers 1.2.0 in its place


def test_search_on_both_servers(filled_shed, galaxy):
    def exact(toolbox, text):
        return sorted(match.id for match in toolbox.search(text).value if match.exact)

    shed, server = Toolbox([filled_shed.url]), Toolbox(galaxy_url=galaxy.url)
    assert exact(shed, "Sieve moved") == exact(shed, "sieve_moved") == [shed_id(filled_shed, "sieve_moved")]
    assert exact(shed, "Twin strainer") == [shed_id(filled_shed, tool) for tool in ("twin_one", "twin_two")]
    assert exact(shed, "twin_two") == [shed_id(filled_shed, "twin_two")]
    assert exact(shed, "Show beginning1") == exact(server, "Select first") == ["Show beginning1"]
    assert shed.search('colander" OR (name:*').status == server.search("colander").status == "not found"


@pytest.fixture(params=["folder", "galaxy", "shed"])
def stock(request):
    """A toolbox of the stock tools, from each kind of source."""
    if request.param == "folder":
        folder = request.getfixturevalue("stock_tools")
        return Toolbox(tool_dirs=[folder, folder.parent / "datatypes" / "converters"])
    if request.param == "galaxy":
        return Toolbox(galaxy_url=request.getfixturevalue("galaxy").url)
    return Toolbox([request.getfixturevalue("tool_shed").url])


def workflows_in(workflow):
    yield workflow
    for step in workflow["steps"].values():
        if step.get("subworkflow"):
            yield from workflows_in(step["subworkflow"])


def test_every_stock_step_of_the_corpus_is_accepted(corpus, stock):
    checked, unavailable, faults = 0, 0, []
    for workflow in (inner for path in corpus for inner in workflows_in(json.loads(path.read_text()))):
        for step in workflow["steps"].values():
            if step["type"] != "tool" or "/" in step["tool_id"]:
                continue
            tool = stock.definition(step["tool_id"], step["tool_version"]).value
            if not tool:
                unavailable += 1
                continue
            checked += 1
            state, connections = json.loads(step["tool_state"]), step["input_connections"]
            faults += check_state(tool, state, connections)
            faults += refused_connections(stock, workflow, step, slots(tool, state, connections))
            newest = stock.definition(step["tool_id"]).value
            moved = migrate(tool, newest, state, connections)
            faults += [*moved.losses, *moved.unmet, *check_state(newest, moved.state, connections)]
    assert faults == []
    assert checked > 50 * unavailable


def refused_connections(toolbox, workflow, step, known):
    for port, links in step["input_connections"].items():
        for link in links if isinstance(links, list) else [links]:
            origin = workflow["steps"][str(link["id"])]
            if port == "when" or origin["type"] != "tool" or "/" in origin["tool_id"]:
                continue
            if tool := toolbox.definition(origin["tool_id"], origin["tool_version"]).value:
                fit = can_feed(PortType.of(tool.output(link["output_name"])), known[port].parameter)
                if fit.verdict == "no":
                    yield origin["tool_id"], step["tool_id"], port, fit.reason


def test_a_new_state_is_what_galaxy_exports(galaxy, stock_tools):
    """For each stock tool, the editor starts a step with our values, and an import and export changes nothing."""
    toolbox = Toolbox(tool_dirs=[stock_tools])
    listed = [tool for tool in galaxy.api("GET", "tools?in_panel=false") if tool["is_workflow_compatible"]]
    tools = [found for tool in listed if (found := toolbox.definition(tool["id"], tool["version"]).value)]
    assert len(tools) > 80
    for tool, state in zip(tools, exported(galaxy, tools), strict=True):
        step = {"type": "tool", "tool_id": tool.id, "tool_version": tool.version, "content_id": tool.id}
        editors = galaxy.api("POST", "workflows/build_module", json=step)["tool_state"]
        ours = values_in(tool, new_state(tool))
        assert values_in(tool, state) == ours, tool.id
        assert values_in(tool, editors, canonical_value) == values_in(tool, new_state(tool), canonical_value), tool.id


def values_in(tool, state, spell=lambda parameter, value: value):
    """The values by path, but for those whose default is up to the server or the data."""
    return {
        path: spell(slot.parameter, slot.stored)
        for path, slot in slots(tool, state).items()
        if slot.parameter.options
        or slot.parameter.type in ("text", "integer", "float", "boolean", "data", "hidden", "data_column")
    }


def exported(galaxy, tools):
    steps = {
        str(n): {"id": n, "type": "tool", "label": str(n), "tool_id": tool.id, "tool_version": tool.version}
        | {"tool_state": json.dumps(new_state(tool)), "input_connections": {}}
        for n, tool in enumerate(tools)
    }
    workflow = {"a_galaxy_workflow": "true", "format-version": "0.1", "name": "Stock", "annotation": "", "steps": steps}
    stored = galaxy.api("POST", "workflows", json={"workflow": workflow, "fill_defaults": True})
    steps = galaxy.api("GET", f"workflows/{stored['id']}/download")["steps"].values()
    return [json.loads(step["tool_state"]) for step in sorted(steps, key=lambda step: int(step["label"]))]


def test_the_table_of_datatypes_is_galaxys(stock_tools):
    python = next(folder / "bin" / "python" for folder in stock_tools.parents if (folder / "pyvenv.cfg").exists())
    script = Path(__file__).parents[2] / "scripts" / "write_datatypes.py"
    written = subprocess.run([python, script], capture_output=True, text=True, check=True).stdout
    assert written == (files("gxsmith.tools") / "datatypes.txt").read_text()
