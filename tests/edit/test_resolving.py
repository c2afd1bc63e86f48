"""Edits that consult tool definitions, and drafty steps made concrete from them."""

import json

import pytest
import yaml

from gxsmith.foundry.files.names import DRAFT, REQUIREMENTS_LEDGER
from gxsmith.tools.toolbox import Toolbox
from support.editing import WORKFLOWS, edit, made, step, view, wiring, write_changeset
from support.shed_tools import shed_id, tool_xml
from support.sieves import sieve_workflow, write_sieves

FORMS = ["ga", "gxformat2"]


@pytest.fixture
def toolbox(own_tools):
    return Toolbox(tool_dirs=[own_tools])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("kind: change-parameter, step: A, parameter: patern, value: x", 'did you mean "pattern"'),
        ("kind: change-parameter, step: A, parameter: mode, value: skip", '"keep", "drop"'),
        ("kind: change-parameter, step: A, parameter: min_length, value: 5000", "1000"),
        ("kind: rewire, step: A, port: stop_words, source: Run", "it takes data"),
        ("kind: rewire, step: A, port: words, source: Lines", '"stop_words"'),
        ("kind: expose-output, step: A, port: dropped, label: X", '"kept"'),
        ("kind: add-step, label: B, tool: Twin strainer, in: {input: Lines}", '"twin_one", "twin_two"'),
        ("kind: add-step, label: B, tool: sieve_added, in: {TODO_table: Words}", '"input", "stop_words"'),
        ("kind: add-step, label: B, tool: sieve_added", "`in: {input: STEP/PORT}`"),
        ("kind: replace-tool, step: A, version: '9.9'", '"1.0", "2.0"'),
    ],
)
def test_what_the_tool_does_not_accept_is_refused_with_the_choices(toolbox, form, change, words):
    [outcome] = edit(sieve_workflow(form, ("A", "sieve_added", {})), change, toolbox=toolbox).blocked
    assert words in f"{outcome.reason} {outcome.missing}"


def test_a_new_native_step_looks_as_galaxy_exports_it(toolbox):
    add = "kind: add-step, label: B, tool: Sieve added, in: {TODO_lines: Lines}, state: {min_length: 3}"
    edited = made(sieve_workflow("ga"), add, "kind: add-output, step: B, label: Kept", toolbox=toolbox)
    raw = json.loads(edited.text)["steps"]["3"]
    assert (raw["tool_id"], raw["content_id"], raw["tool_version"]) == ("sieve_added", "sieve_added", "2.0")
    assert (raw["name"], raw["outputs"]) == ("Sieve added", [{"name": "kept", "type": "txt"}])
    assert raw["input_connections"] == {"input": {"id": 0, "output_name": "output"}}
    assert raw["workflow_outputs"][0]["output_name"] == "kept"
    assert edited.outcomes[1].summary == 'the result of step "B" is the output "Kept"'
    assert json.loads(raw["tool_state"]) == {
        "input": {"__class__": "ConnectedValue"},
        "stop_words": {"__class__": "RuntimeValue"},
        "max_lines": "100",
        "min_length": "3",
        "mode": "keep",
        "pattern": ".",
        "__page__": None,
        "__rerun_remap_job_id__": None,
    }


@pytest.mark.parametrize("form", FORMS)
def test_another_tool_takes_over_the_settings_and_the_only_fitting_ports(tmp_path, own_tools, form):
    inputs = '<param name="text" type="data" format="txt"/><param name="pattern" type="text" value=""/>'
    (tmp_path / "other.xml").write_text(tool_xml("other", "3.0", inputs, '<data name="hits" format="txt"/>'))
    toolbox, workflow = (
        Toolbox(tool_dirs=[own_tools, tmp_path]),
        sieve_workflow(form, ("A", "sieve_added", {"pattern": "x"})),
    )
    unplug, swap = "kind: rewire, step: A, port: stop_words, source: null", "kind: replace-tool, step: A, tool: other"
    assert "stop_words" in edit(workflow, swap, toolbox=toolbox).blocked[0].reason
    written = made(workflow, unplug, swap, toolbox=toolbox).written
    assert wiring(written, "A") == {"text": ["Lines/output"], "when": ["Run/output"]}
    assert (step(written, "A").state["pattern"], written.outputs[0].source.port) == ("x", "hits")


def test_resolve_finishes_what_is_clear_and_leaves_the_rest_to_the_ledger(gxsmith, tmp_path, own_tools):
    workflow = write_sieves(tmp_path, "gxformat2", ("A", "sieve_moved", {"min_length": 7}))
    twin = "kind: add-step, label: B, tool: Twin strainer, in: {input: Lines}"
    gxsmith("apply", workflow, write_changeset(tmp_path, "kind: replace-tool, step: A, version: '2.0'", twin))
    assert gxsmith("draft", "resolve", DRAFT, "--tool-dir", own_tools).exit_code == 1
    draft = view((tmp_path / DRAFT).read_text())
    assert (step(draft, "A").plan, step(draft, "A").state["adv"]) == ({}, {"min_length": 7})
    assert "adv|stop_words" in step(draft, "A").connections
    done, entry = yaml.safe_load((tmp_path / REQUIREMENTS_LEDGER).read_text())["entries"]
    assert (done["step"], done["status"]) == ("A", "resolved")
    assert (entry["step"], entry["status"], "twin_two" in entry["missing"]) == ("B", "open", True)
    (tmp_path / DRAFT).write_text((tmp_path / DRAFT).read_text().replace("tool_id: TODO", "tool_id: twin_two"))
    assert gxsmith("draft", "resolve", DRAFT, "--tool-dir", own_tools).exit_code == 0
    assert yaml.safe_load((tmp_path / REQUIREMENTS_LEDGER).read_text())["entries"][1]["status"] == "resolved"
    assert gxsmith("draft", "extract", DRAFT).exit_code == 0


@pytest.mark.servers
@pytest.mark.parametrize("form", FORMS)
def test_a_tool_is_found_by_name_on_a_real_tool_shed(gxsmith, tmp_path, filled_shed, form):
    workflow = write_sieves(tmp_path, form)
    changes = write_changeset(tmp_path, "kind: add-step, label: B, tool: Sieve default, in: {input: Lines}")
    assert gxsmith("update", workflow, changes, "--tool-shed", filled_shed.url).exit_code == 0
    tool = step(view(workflow.read_text()), "B").tool
    assert (tool.id, tool.version) == (shed_id(filled_shed, "sieve_default", "2.0"), "2.0")
    assert len(tool.repository["changeset_revision"]) == 12


@pytest.mark.servers
def test_the_stock_tools_that_we_list_are_galaxys(stock_tools):
    from gxsmith.edit.tool_steps.stock_tools import stock_tools as listed

    toolbox = Toolbox(tool_dirs=[stock_tools])
    assert [name for name in sorted(listed()) if toolbox.versions(name).status != "found"] == []
    assert {each.tool.id for each in view(WORKFLOWS["ga"].read_text()).all_steps() if each.tool} <= listed()
