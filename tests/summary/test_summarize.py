import json

import jsonschema
import pytest
from gxformat2 import python_to_workflow
from hypothesis import given
from hypothesis import strategies as st
from msgspec import json as typed_json

from gxsmith.document import load, parse
from gxsmith.foundry.files import names
from gxsmith.foundry.files.summary import Summary, read_summary, summary_json
from gxsmith.submission.tests.parser import read_tests
from gxsmith.summary import starting_workflow, summarize_workflow, summary_of, workflow_from_summary
from gxsmith.validation import check_workflow, validate_file
from gxsmith.workflow import load_workflow, read_workflow
from gxsmith.workflow.outline import outline
from support.check_examples import build_example

POND = """\
class: GalaxyWorkflow  # kept
inputs:
  Counts: data
outputs:
  Sort: {outputSource: Sort/out_file1}
steps:
  Sort:
    tool_id: sort1
    in: {input: Counts}
"""


def native(steps, **top):
    return {"a_galaxy_workflow": "true", "format-version": "0.1", "name": "Pond", **top} | {
        "steps": {str(step["id"]): step for step in steps}
    }


def view(data):
    return read_workflow(parse(json.dumps(data), "w.ga"))


def assert_faithful(workflow):
    """The starting workflow means the same, declares its ports, and goes back to Galaxy's format with its wiring."""
    starting = starting_workflow(workflow)
    document = parse(starting.text, "s.yml")
    result = read_workflow(document)
    assert [warning.code for warning in starting.warnings] == ["conversion-bookkeeping"]
    for level in result.walk():
        assert all(source.step.is_input or source.port in source.step.ports for source in level.sources())
    ours, back = outline(workflow), view(python_to_workflow(document.edit().data, None, None))
    assert outline(result)["metadata"] == ours["metadata"]
    assert [step["connections"] for step in outline(back)["steps"]] == [step["connections"] for step in ours["steps"]]
    draft = read_workflow(parse(starting.text.replace("GalaxyWorkflow", "GalaxyWorkflowDraft", 1), "d.yml"))
    before = {found.check for found in check_workflow(workflow)}
    assert {found.check for found in check_workflow(draft)} <= before | {"setting-dropped"}  # such as the readme
    return result


def test_a_ga_file_gives_both_files(gxsmith, examples, tmp_path):
    done = gxsmith("summarize", examples / "top-species", "-o", "run")
    assert (done.exit_code, done.stderr) == (0, "")
    summary = typed_json.decode((tmp_path / "run" / names.SUMMARY).read_bytes(), type=Summary)
    assert (summary.source.slug, summary.documents.converted_path) == ("top-species", names.STARTING_WORKFLOW)
    assert summary.documents.validation.status == "valid"
    assert 'has_n_lines: {"n": 3}' in summary.tests[0].expected_outputs[-1].assertions
    starting = load_workflow(tmp_path / "run" / names.STARTING_WORKFLOW)
    assert [step.key for step in starting.steps] == [part.id for part in (*summary.workflow_inputs, *summary.steps)]
    assert gxsmith("validate", tmp_path / "run" / names.SUMMARY, "run").exit_code == 0


def test_gxformat2_keeps_its_bytes_and_gains_its_ports():
    text = POND.replace("\n", "\r\n")
    starting = starting_workflow(read_workflow(parse(text, "w.yml"))).text
    assert starting.startswith(text)
    assert list(read_workflow(parse(starting, "s.yml")).steps[1].ports) == ["out_file1"]
    assert starting_workflow(read_workflow(parse(starting, "s.yml"))).text == starting


def test_imports_are_written_in(tmp_path):
    (tmp_path / "inner.yml").write_text(POND)
    (tmp_path / "w.yml").write_text(
        "class: GalaxyWorkflow\ninputs: {A: data}\nsteps:\n  B: {run: inner.yml, in: {Counts: A}}"
    )
    done = summarize_workflow(tmp_path / "w.yml", tmp_path / "run")
    assert validate_file(done.written[1]).diagnostics == []
    assert done.summary.warnings[0].code == "import-inlined"


def test_references_by_number_follow_their_steps():
    cut = {"type": "tool", "tool_id": "Cut1", "tool_state": "{}", "workflow_outputs": [{"output_name": "out_file1"}]}
    feed = {"input_connections": {"input": {"id": 7, "output_name": "output"}}}
    inner = native(
        [{"id": 2, **cut, **feed}, {"id": 4, **cut, **feed}, {"id": 7, "type": "data_input", "tool_state": "{}"}]
    )
    link = {"7:Input dataset": {"id": 3, "output_name": "output", "input_subworkflow_step_id": 7}}
    steps = [
        {"id": 0, "type": "subworkflow", "subworkflow": inner, "input_connections": link},
        {"id": 1, **cut, "input_connections": {"input": {"id": 0, "output_name": "2:out_file1"}}},
        {"id": 3, "type": "data_input", "label": "1", "tool_state": "{}"},
    ]
    result = assert_faithful(view(native(steps, readme="Read me", help="1e3", release="0.10")))
    [source] = result.steps[2].sources()
    assert source.step.subworkflow.output_named(source.port).source.step.key == "_unlabeled_step_2"


def test_what_is_lost_is_listed():
    state = {"parameter_type": "text", "validators": [{"type": "length", "max": 3}]}
    workflow = view(native([{"id": 0, "type": "parameter_input", "label": "Code", "tool_state": json.dumps(state)}]))
    assert [warning.path for warning in starting_workflow(workflow).warnings] == [None, "inputs.Code.validators"]


def test_a_workflow_that_cannot_be_converted_still_has_a_summary(gxsmith, tmp_path):
    [path] = build_example("ga > steps > 1 > label: Sighting table", tmp_path / "case")
    done = gxsmith("summarize", path)
    assert (done.exit_code, done.stdout.split()) == (1, [names.SUMMARY])
    assert read_summary(load(tmp_path / names.SUMMARY)).documents.validation.status == "invalid"


def test_the_input_is_never_replaced(gxsmith, tmp_path):
    (tmp_path / names.STARTING_WORKFLOW).write_text(POND)
    assert gxsmith("summarize", names.STARTING_WORKFLOW).exit_code == 2
    assert (tmp_path / names.STARTING_WORKFLOW).read_text() == POND


def expectations(tests):
    return [
        (found.path, found.attributes, [(a.name, a.arguments) for outer in found.assertions for a in outer.walk()])
        for case in tests.cases
        for found in case.expectations()
    ]


@given(text=st.text(), name=st.text(min_size=1), number=st.integers())
def test_assertions_survive_the_summary(text, name, number):
    asserts = [
        {"has_text": {"text": text}},
        {"that": "has_n_lines", "n": number, "delta": 2},
        {"has_archive_member": {"path": name, "asserts": {"has_line": {"line": text}}}},
    ]
    outputs = {
        "Sort": {"element_tests": {name: {"elements": {text: {"asserts": asserts, "delta": 5}}}, f"{name}2": {}}}
    }
    tests = read_tests(parse(json.dumps([{"job": {}, "outputs": outputs}]), "t.json"))
    summary = summary_of(read_workflow(parse(POND, "w.yml")), tests)
    assert expectations(workflow_from_summary(parse(summary_json(summary), "s.json"))[1]) == expectations(tests)


def test_the_view_from_a_summary_points_into_it(examples):
    original = load_workflow(examples / "top-species" / "top-species.ga")
    document = parse(summary_json(summary_of(original)), "s.json")
    workflow, _ = workflow_from_summary(document)
    for part in ("settings", "actions", "definition"):
        assert [s[part] for s in outline(workflow)["steps"][2:]] == [s[part] for s in outline(original)["steps"][2:]]
    assert '"cond": "c3>0"' in document.text.splitlines()[workflow.steps[3].at("state", "cond").location.line - 1]
    assert [output.source.step.label for output in workflow.outputs] == [o.source.step.label for o in original.outputs]


def test_every_fault_of_a_summary_is_reported(tmp_path):
    raw = json.loads(summary_json(summary_of(read_workflow(parse(POND, "w.yml")))))
    assert len({node["id"] for node in raw["graph"]["nodes"]}) == 3
    raw["steps"][0] |= {"typ": raw["steps"][0].pop("type"), "tool_version": 1.5}
    (tmp_path / "s.json").write_text(json.dumps(raw))
    assert [found.message for found in validate_file(tmp_path / "s.json").diagnostics] == [
        'unknown key "typ"',
        'the key "type" is missing',
        '"tool_version" must be text',
    ]
    assert read_summary(load(tmp_path / "s.json")).steps[0].tool_version == "1.5"


def test_upstreams_summaries_are_valid(shared):
    paths = list((shared / "formats" / "review-examples").glob(f"*/{names.SUMMARY}"))
    assert paths
    for path in paths:
        assert validate_file(path).diagnostics == []
        assert all(source.step for source in workflow_from_summary(load(path))[0].sources())


@pytest.mark.slow
def test_the_corpus(shared, corpus):
    schema = json.loads((shared / "formats" / "schemas" / "summary-galaxy-workflow.schema.json").read_text())
    for path in corpus:
        validation = validate_file(path)
        assert_faithful(validation.workflow)
        summary = summary_of(validation.workflow, validation.tests, validation.result())
        jsonschema.Draft7Validator(schema).validate(json.loads(summary_json(summary)))
