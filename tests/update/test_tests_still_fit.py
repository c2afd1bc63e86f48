"""An update that exits with 0 leaves tests and conditions that fit the workflow."""

import pytest
import yaml

from gxsmith import update_workflow
from gxsmith.tools.toolbox import Toolbox
from gxsmith.validation import check_workflow
from gxsmith.validation.run import validate_file
from support.editing import edit, made, step, view, write_changeset

WORKFLOW = """class: GalaxyWorkflow
inputs:
  table: data
  tables: {type: collection, collection_type: list}
  spare: {type: data, optional: true}
  rows: {type: int, default: 3}
  wanted: {type: boolean, default: false}
outputs:
  pooled: {outputSource: pool/out}
steps:
  pool:
    tool_id: pool
    in: {first: table, rows: rows}
  gated:
    tool_id: pool
    state: {more: [{}, {}]}
    in: {first: table, more_0|table: table, more_1|table: spare}
    when: $(inputs.more[1].table !== null)
"""
TOOL = """<tool id="pool" name="Pool" version="1.0"><inputs><param name="first" type="data"/>
<param name="rows" type="integer" value="1"/><param name="header" type="boolean"/>
<repeat name="more"><param name="table" type="data" optional="true"/></repeat></inputs>
<outputs><data name="out" format="tabular"/></outputs></tool>"""
FILE = {"class": "File", "path": "a.txt"}
JOB = {"table": FILE, "rows": 2}
JOB["tables"] = {"class": "Collection", "collection_type": "list", "elements": [FILE | {"identifier": "a"}]}
CHECKS = {"pooled": {"asserts": {"has_n_lines": {"n": 1}}}}


@pytest.fixture
def update(tmp_path):
    def run(*edits, workflow=WORKFLOW, jobs=(JOB,)):
        tests = tmp_path / "pool.gxwf-tests.yml"
        tests.write_text(yaml.safe_dump([{"job": dict(job), "outputs": yaml.safe_load(str(CHECKS))} for job in jobs]))
        for name, text in {"pool.gxwf.yml": workflow, "pool.xml": TOOL, "a.txt": "a\n"}.items():
            (tmp_path / name).write_text(text)
        toolbox = Toolbox(tool_dirs=[tmp_path], offline=True)
        done = update_workflow(tmp_path / "pool.gxwf.yml", write_changeset(tmp_path, *edits), toolbox=toolbox)
        assert not done.edited.blocked, done.edited.blocked[0].reason
        return done, yaml.safe_load(tests.read_text())

    return run


@pytest.mark.parametrize(
    ("change", "check"),
    [
        ("kind: set-input, input: rows, validators: [{type: in_range, min: 3, max: 9}]", "test-input-value"),
        ("kind: add-input, label: depth, type: integer, test_data: deep", "test-input-value"),
        ("kind: add-input, label: mask, test_data: absent.txt", "test-data-missing"),
        ("kind: rewire, step: pool, port: first, source: tables", "test-output-shape"),
        ("kind: set-when, step: pool, source: wanted", "test-output-shape"),
    ],
)
def test_an_error_that_an_edit_brings_to_the_tests_is_a_need(update, change, check):
    done, _ = update(change)
    assert not done.is_complete and [need.rpartition(" ")[2] for need in done.tests.needs] == [f"[{check}]"]


def test_an_older_error_is_none_even_under_a_new_label(update):
    edits = (
        "kind: relabel, input: rows, to: lines",
        "kind: change-parameter, step: pool, parameter: header, value: true",
    )
    assert update(*edits, jobs=[JOB | {"rows": "many"}])[0].is_complete


@pytest.mark.parametrize(
    ("when", "checked"),
    [
        ("$(inputs.more[1].table !== null)", [False, True]),
        ("$(inputs.more[1].table == null)", [True, False]),
        ("$(inputs.go)", [False, True]),
        ("$(!inputs.go)", [True, False]),
        ("$(inputs.go && inputs.rows > 1)", [False, False]),
    ],
)
def test_a_new_output_is_checked_only_where_its_step_runs(update, when, checked):
    workflow = WORKFLOW.replace("$(inputs.more[1].table !== null)", when)
    if "go" in when:
        workflow = workflow.replace("spare}", "spare, go: wanted}")
    jobs = JOB, JOB | {"spare": FILE, "wanted": True}
    done, tests = update("kind: expose-output, step: gated, port: out, label: extra", workflow=workflow, jobs=jobs)
    assert (done.is_complete, ["extra" in test["outputs"] for test in tests]) == (True, checked)


def test_a_gate_of_another_name_goes_with_its_condition(update):
    workflow = WORKFLOW.replace("$(inputs.more[1].table !== null)", "$(inputs.go)").replace(
        "spare}", "spare, go: wanted}"
    )
    done, _ = update("kind: set-when, step: gated, when: null", workflow=workflow)
    assert "go" not in step(done.edited.written, "gated").connections


def test_a_condition_follows_the_items_of_a_repeat():
    edited = made(WORKFLOW, "kind: change-parameter, step: gated, parameter: more_0, unset: true")
    assert step(edited.written, "gated").when == "$(inputs.more[0].table !== null)"


def test_the_item_that_a_condition_reads_stays():
    edited = edit(WORKFLOW, "kind: change-parameter, step: gated, parameter: more_1, unset: true")
    assert "condition" in edited.blocked[0].reason and edited.text == WORKFLOW


@pytest.mark.parametrize(
    ("read", "is_error"),
    [("more[2].table", True), ("more[2]?.table", False), ("more[2]", False), ("more[0].table", False)],
)
def test_a_condition_that_reads_past_a_repeat_is_an_error(read, is_error):
    findings = check_workflow(view(WORKFLOW.replace("more[1].table", read)))
    assert any(found.check == "when-unconnected" and found.severity == "error" for found in findings) == is_error


@pytest.mark.parametrize(("test", "is_listed"), [("!== null", False), ("!== && null", True)])
def test_javascript_that_is_not_read_is_listed_as_not_checked(tmp_path, test, is_listed):
    (tmp_path / "pool.gxwf.yml").write_text(WORKFLOW.replace("!== null", test))
    assert any("JavaScript" in one.risk for one in validate_file(tmp_path / "pool.gxwf.yml").not_checked) == is_listed


def test_a_listed_step_with_only_a_label_gets_no_id():
    text = "class: GalaxyWorkflow\nsteps:\n  - tool_id: pool\n    label: first\n"
    relabelled = made(text, "kind: relabel, step: first, to: Join").text
    assert relabelled == text.replace("first", "Join")


def test_a_skipped_step_that_is_mapped_over_leaves_no_text_to_check(tmp_path):
    workflow = WORKFLOW.replace(
        "in: {first: table, rows: rows}", "in: {first: tables, when: wanted}\n    when: $(inputs.when)"
    )
    checks = {"pooled": {"element_tests": {"a": {"asserts": {"has_text": {"text": "wren"}}}}}}
    (tmp_path / "pool.gxwf.yml").write_text(workflow)
    for wanted in (False, True):
        tests = [{"job": JOB | {"wanted": wanted}, "outputs": checks}]
        (tmp_path / "pool.gxwf-tests.yml").write_text(yaml.safe_dump(tests))
        checks_found = [found.check for found in validate_file(tmp_path / "pool.gxwf.yml").diagnostics]
        assert ("test-output-shape" in checks_found) != wanted
