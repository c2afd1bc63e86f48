import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gxsmith.document import parse
from gxsmith.flow import Flow
from gxsmith.flow.conditions import read_condition
from gxsmith.tools.collection_types import accepts, split_for
from gxsmith.tools.toolbox import Toolbox
from gxsmith.validation import check_workflow, validate_file
from gxsmith.workflow import read_workflow
from support.built_workflows import DUPLICATE, FLATTEN, HEAD, READ_VALUE, UNZIP, Builder
from support.check_examples import EXAMPLES
from support.flow_cases import CASES, applied, wrapped
from support.random_workflows import random_workflows

TOOLS = {
    "flatten": '<tool id="__FLATTEN__" name="F" version="1.0.0"><inputs><param name="input" type="data_collection"/>'
    '<param name="join_identifier" type="text" value="_"/></inputs>'
    '<outputs><collection name="output" type="list"/></outputs></tool>',
    "filter": '<tool id="__FILTER_FAILED_DATASETS__" name="F" version="1.1.0"><inputs>'
    '<param name="input" type="data_collection" collection_type="list,list:paired"/>'
    '<param name="replacement" type="data" optional="true"/></inputs>'
    '<outputs><collection name="output" type_source="input"/></outputs></tool>',
    "sort": '<tool id="__SORTLIST__" name="S" version="1.0.0"><inputs>'
    '<param name="input" type="data_collection" collection_type="list,list:paired"/><conditional name="sort_type">'
    '<param name="sort_type" type="select"><option value="alpha"/></param></conditional></inputs>'
    '<outputs><collection name="output" type_source="input"/></outputs></tool>',
    "copy": '<tool id="__DUPLICATE_FILE_TO_COLLECTION__" name="D" version="1.0.0"><inputs>'
    '<param name="input" type="data"/><param name="number" type="integer" value=""/>'
    '<param name="element_identifier" type="text"/></inputs>'
    '<outputs><collection name="output" type="list" format_source="input"/></outputs></tool>',
}


@pytest.fixture(scope="module")
def toolbox(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tools")
    for name, xml in TOOLS.items():
        (folder / f"{name}.xml").write_text(xml)
    return Toolbox(tool_dirs=[folder], offline=True, cache=tmp_path_factory.mktemp("cache"))


def view(builder):
    return read_workflow(parse(json.dumps(builder.document()), "built.ga"))


def named(findings):
    """The findings about the flow of data, without those about tests or unused parts."""
    kept = [found for found in findings if not found.check.startswith("test-") and not found.check.endswith("-unused")]
    return sorted(found.check + (":warning" if found.severity == "warning" else "") for found in kept)


def last_output(workflow):
    return Flow().of(workflow.outputs[-1].source)


@pytest.mark.parametrize("name", CASES)
def test_a_written_case_gets_its_findings_and_its_shape(name, toolbox, tmp_path):
    builder, findings, shape = CASES[name]
    result = validate_file(builder.write(tmp_path), toolbox)
    assert named(result.diagnostics) == findings
    if shape:
        assert last_output(result.workflow).collection_type == shape


def test_a_misfit_names_the_steps_that_lead_to_it():
    w = Builder()
    w.tool(UNZIP, {"input": w.tool(HEAD, {"input": applied(w, HEAD, "list")})})
    [finding] = check_workflow(view(w))
    chain = 'input "in0" -> step "s1" -> step "s2"'
    assert finding.message == f'step "s3": "input" gets a list collection (from {chain}), but it takes paired'


@pytest.mark.parametrize(
    ("given_kind", "recorded", "kind"),
    [("data", "bam", "dataset"), ("data", "input", None), ("list", "bam", None)],
)
def test_a_tool_with_no_definition_is_never_guessed(given_kind, recorded, kind):
    w = Builder()
    applied(w, "merge_to_collection", given_kind, outputs=[{"name": "output", "type": recorded}])
    assert last_output(view(w)).kind == kind


def test_values_from_a_mapped_step_are_a_collection_and_map_the_step_that_reads_them():
    w = Builder()
    applied(w, HEAD, "data", when=w.tool(READ_VALUE, {"input1": w.input("list")}))
    workflow = view(w)
    values, rows = (Flow().of(output.source) for output in workflow.outputs)
    assert (values.kind, values.content, rows.collection_type) == ("collection", "boolean", "list")
    assert rows.absence.cause is workflow.steps[-1]
    assert check_workflow(workflow) == []


def test_range_datatype_and_value_pass_into_a_subworkflow():
    inner = Builder()
    inner.tool(DUPLICATE, {"input": inner.input("data"), "number": inner.input("integer")})
    w = Builder()
    limits = [{"type": "in_range", "min": 1, "max": 4}]
    w.subworkflow(inner, w.input("data", format=["bed"]), w.input("integer", default=3, validators=limits))
    workflow = view(w)
    number = Flow(job={}).of_input(workflow.steps[-1].subworkflow.inputs[1])
    assert (number.minimum, number.maximum, number.value) == (1, 4, 3)
    assert last_output(workflow).formats == ("bed",)


def test_a_skipped_result_is_reported_unless_its_user_has_a_condition_too():
    for is_guarded, findings in ((False, ["skipped-required:warning"]), (True, [])):
        w = Builder()
        switch = w.input("boolean", default=True)
        inner_rows = w.subworkflow(wrapped(HEAD, "data"), w.input("data"), when=switch)
        w.tool(HEAD, {"input": inner_rows}, when=switch if is_guarded else None)
        assert named(check_workflow(view(w))) == findings


def test_apply_rules_has_the_type_that_its_rules_build_and_its_marks_are_no_parameters():
    mark = {"collapsible_value": {"__class__": "RuntimeValue"}}
    mapping = [{"type": "list_identifiers", "columns": [0, 1], **mark}, {"type": "paired_identifier", "columns": [2]}]
    w = Builder()
    applied(w, "__APPLY_RULES__", "list", state={"rules": {"rules": [], "mapping": mapping}})
    assert last_output(view(w)).collection_type == "list:list:paired"
    assert check_workflow(view(w)) == []


@pytest.mark.parametrize(("tool", "severity"), [("trim", ":warning"), (FLATTEN, "")])
def test_a_leftover_mark_or_a_stale_list_is_an_error_only_where_the_tool_is_known(tool, severity):
    w = Builder()
    state = {"input": {"__class__": "ConnectedValue"}}
    w.tool(tool, {}, state=state, ports=("gone",), outputs=[{"name": "output", "type": "input"}])
    assert named(check_workflow(view(w))) == [f"connection-missing{severity}", f"output-stale{severity}"]


@pytest.mark.parametrize(
    ("name", "is_known"),
    [("input", True), ("input|basename", True), ("queries_0.input2", True), ("input2", True), ("input ", False)],
)
def test_a_rename_names_an_input_as_galaxy_finds_it(name, is_known):
    w = Builder()
    rename = {"action_type": "RenameDatasetAction", "output_name": "output"}
    actions = {"R": rename | {"action_arguments": {"newname": f"#{{{name}}} pooled"}}}
    sources = dict.fromkeys(("input", "queries_0|input2"), w.input("data"))
    w.tool("pool", sources, state={"queries": [{}]}, post_job_actions=actions)
    assert named(check_workflow(view(w))) == ([] if is_known else ["rename-unknown:warning"])


@pytest.mark.parametrize("suffix", [".ga", ".gxwf.yml"])
def test_a_connection_into_a_repeat_gets_its_item(gxsmith, tmp_path, suffix):
    w = Builder()
    w.tool("cat1", {"input1": w.input("data")}, state={"input1": {"__class__": "ConnectedValue"}, "queries": []})
    w.steps["1"]["workflow_outputs"] = []
    by_hand = "class: GalaxyWorkflow\ninputs: {in0: data}\nsteps:\n  s1: {tool_id: cat1, in: {input1: in0}}\n"
    path = tmp_path / f"pool{suffix}"
    path.write_text(json.dumps(w.document(), indent=4) if suffix == ".ga" else by_hand)
    rewire = "{kind: rewire, step: s1, port: queries_0|input2, source: {input: in0}, new: true}"
    (tmp_path / "c.yml").write_text(f"edits: [{rewire}]")
    assert gxsmith("update", path, tmp_path / "c.yml", "--offline").exit_code == 0
    result = validate_file(path)
    assert len(result.workflow.steps[1].state["queries"]) == 1
    assert result.diagnostics == []


def test_a_long_chain_needs_no_deep_stack():
    w = Builder()
    port = w.input("list")
    for _ in range(2000):
        port = w.tool(HEAD, {"input": port})
    assert last_output(view(w)).collection_type == "list"


RANKS = st.lists(st.sampled_from(["list", "paired", "paired_or_unpaired"]), min_size=1, max_size=3).map(":".join)


@given(RANKS, RANKS)
def test_a_split_loses_no_level_and_gives_each_job_what_it_accepts(given_type, wanted):
    if split := split_for(given_type, [wanted]):
        assert ":".join(filter(None, split)) == given_type
        assert accepts(wanted, split[1])
    assert split_for(f"list:{wanted}", [wanted]) == ("list", wanted)


@given(st.text("$(){}'\"\\! inputs.when", max_size=20))
def test_no_text_without_an_expression_passes_for_a_condition(text):
    assert read_condition(text).fault or text.strip().startswith(("$(", "${"))


@settings(max_examples=30)
@given(st.integers(0, 10**6))
def test_the_order_of_the_questions_does_not_matter(seed):
    workflow = view(random_workflows(seed, 1)[0])
    one = Flow()
    backwards = [one.of(output.source).shape for output in reversed(workflow.outputs)]
    assert backwards[::-1] == [Flow().of(output.source).shape for output in workflow.outputs]


SHARED_FAULTS = {
    "optional-into-required": ["optional-required"],
    "subworkflow-missing-value": ["subworkflow-value-missing"],
    "when-not-boolean": ["when-not-boolean"],
    "rename-unknown-input": ["rename-unknown:warning"],
    "legacy-placeholder": ["placeholder-unfilled:warning"],
    "rules-marks": [],
    "subworkflow-action": ["action-ignored:warning"],
    "subworkflow-shape": ["connection-impossible", "subworkflow-shape:warning"],
    "selector-connected": ["selector-connected:warning"],
}


@pytest.mark.parametrize("name", SHARED_FAULTS)
def test_shared_faults(shared, name, tmp_path):
    folder = shared / "faults" / "galaxy" / name
    tools = Toolbox(tool_dirs=list(folder.glob("tools")), offline=True, cache=tmp_path)
    [path] = [*folder.glob("w.ga"), *folder.glob("w.gxwf.yml")]
    assert named(validate_file(path, tools).diagnostics) == SHARED_FAULTS[name]


@pytest.mark.parametrize("name", ["when-bare", "when-optional", "when-pause", "action-sub", "action-typo"])
def test_an_edit_that_galaxy_would_fail_on_or_ignore_is_blocked(shared, gxsmith, name, tmp_path):
    path = shutil.copytree(EXAMPLES / "top-species", tmp_path / "top-species") / "top-species.ga"
    result = gxsmith("update", path, shared / "faults/edits/refused-by-galaxy" / f"{name}.yml", "--offline")
    assert result.exit_code == 1
    assert name.partition("-")[0] in result.output.lower().replace(name, "")
