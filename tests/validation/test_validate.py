import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.document import load, parse
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files.validation_result import read_validation_result
from gxsmith.submission.tests.parser import read_tests
from gxsmith.validation import check_workflow, validate_file
from gxsmith.workflow import Connection, Source, Step, Tool, load_workflow, read_workflow
from support.check_examples import EXAMPLES, build_example
from support.mutations import WRONG_VALUES, mutated, routes

POND = """\
class: GalaxyWorkflow
inputs:
  Day/Night: data
  Limit: {type: int, default: 0}
  Note: {type: string, default: ""}
  Strict: {type: boolean, default: false}
outputs:
  Rows: {outputSource: Sort/Rank/out_file1}
steps:
  Sort/Rank: {tool_id: sort1, in: {input: Day/Night, header_lines: Limit, note: Note, strict: Strict}}
"""
DRAFT = POND.replace("GalaxyWorkflow", "GalaxyWorkflowDraft")
JOB = "- job: {Day/Night: {class: File, location: 'https://example.org/a'}}\n  outputs:\n    Rows: "


def found(workflow, tests=None):
    diagnostics = check_workflow(read_workflow(parse(workflow, "w.yml")), tests and read_tests(parse(tests, "t.yml")))
    return [(diagnostic.check, diagnostic.severity) for diagnostic in diagnostics]


def lines(path):
    return [(item.check, item.severity, item.line) for item in validate_file(path).result().diagnostics]


def test_slashes_in_labels_and_falsy_defaults_are_fine():
    assert found(POND, JOB + "{asserts: {has_n_lines: {n: 0}}}") == []


@pytest.mark.parametrize(
    ("expectation", "expected"),
    [
        ("{class: Collection, element_tests: {a: {asserts: [{that: is_valid_xml}, has_text: {text: x}]}}}", []),
        ("{class: Collection, elements: {a: {}}}", [("collection-spelling", "warning")]),
        ("{element_tests: {a: {}}}", [("collection-spelling", "warning")]),
        (
            "{class: Collection, element_tests: {a: {assert: {has_text: {text: x}}}}}",
            [("assertion-misplaced", "error")],
        ),
        ("{class: Collection, element_tests: {a: {has_text: {text: x}}}}", [("assertion-misplaced", "error")]),
        ("{class: Collection, element_tests: {}, asserts: {is_valid_xml: {}}}", [("assertion-misplaced", "error")]),
        ("{sorted: true}", [("assertion-misplaced", "warning")]),
        ("{asserts: [{that: has_text, text: a, text: b}]}", [("assertion-hidden", "error")]),
        ("{asserts: [{has_text: {text: a}, has_line: {line: b}}]}", [("assertion-hidden", "error")]),
        ("{asserts: {has_size: {delta: 5}}}", [("assertion-argument", "error")]),
        ("{asserts: {has_text: {}}}", [("assertion-argument", "error")]),
        ("{asserts: {has_text: wren}}", [("test-malformed", "error")]),
        ("{asserts: {has_archive_member: {path: a, asserts: {has_txt: {}}}}}", [("assertion-unknown", "error")]),
        ("{file: gone.txt}", [("test-data-missing", "error")]),
    ],
)
def test_expectations(expectation, expected):
    spelling = [one for one in found(POND, JOB + expectation) if one[0] != "test-output-shape"]
    assert spelling == expected


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("New: {tool_id: TODO, in: {TODO_rows: Sort/Rank/out_file1}, out: [TODO_x], _plan_state: a, _plan_in: b}", []),
        ("New: {tool_id: host/repos/a/b/c/1.0, tool_version: TODO, _plan_state: a}", []),
        ("TODO_step: {tool_id: TODO}", [("draft-sentinel", "error")]),
        ("New: {tool_id: TODO-x}", [("draft-sentinel", "error")]),
        ("New: {tool_id: TODO, out: [TODO_]}", [("draft-sentinel", "error")]),
        ("New: {tool_id: TODO, out: [TODO]}", [("draft-sentinel", "warning")]),
        ("New: {tool_id: cat1, state: {queries: [{name: TODO_x}]}}", [("draft-sentinel", "error")]),
        ("New: {tool_id: TODO, _plan_stat: a}", [("draft-plan", "error")]),
        ("New: {tool_id: cat1, _plan_state: a}", [("draft-plan", "error")]),
        ("New: {tool_id: TODO, in: {a: Nowhere/out}}", [("source-unknown", "error")]),
        ("New: {tool_id: TODO, in: {a: New/TODO_x}, out: [TODO_x]}", [("cycle", "error")]),
        ("New: {tool_id: TODO}\n  Next: {tool_id: cat1, in: {a: New/out}}", [("draft-port", "error")]),
        ("New: {tool_id: TODO}\n_plan_context: a", [("draft-plan", "warning")]),
    ],
)
def test_drafts(step, expected):
    assert found(f"{DRAFT}  {step}\n") == expected


def test_markers_are_judged_by_the_connections():
    step = "  Pool: {tool_id: cat1, in: {queries_0|input2: Day/Night}, tool_state: %s}\n"
    state = {"queries": [{"input2": {"__class__": "ConnectedValue"}}]}
    assert found(POND + step % json.dumps(state)) == []
    state |= {"input1": {"__class__": "ConnectedValue"}, "n": {"__class__": "RuntimeValue"}}
    assert found(POND + step % json.dumps(state)) == [("connection-missing", "error"), ("runtime-value", "warning")]


@pytest.mark.parametrize(("expression", "severity"), [("$(inputs.go)", "error"), ("$(!inputs.go)", "warning")])
def test_a_when_with_no_input(expression, severity):
    assert found(f"{POND}  Pool: {{tool_id: cat1, when: '{expression}'}}") == [("when-unconnected", severity)]


def test_a_step_that_an_edit_made_can_be_checked():
    workflow = read_workflow(parse(POND, "w.yml"))
    step = Step(workflow, 9, "tool", "Limit", tool=Tool("cat1"))
    step.connections["input1"] = Connection("input1", [Source(step, "out_file1")])
    workflow.steps.append(step)
    diagnostics = check_workflow(workflow)
    assert {(diagnostic.check, diagnostic.step) for diagnostic in diagnostics} == {
        ("cycle", step),
        ("label-repeated", step),
    }
    assert all(diagnostic.location.file == "w.yml" for diagnostic in diagnostics)


@pytest.mark.parametrize("name", ["top-species/top-species.ga", "top-species-lab/top-species.gxwf.yml"])
@given(choice=st.data())
def test_no_damage_gives_a_traceback(name, choice):
    data = load(EXAMPLES / name).data
    data = mutated(data, choice.draw(st.sampled_from(list(routes(data)))), choice.draw(st.sampled_from(WRONG_VALUES)))
    try:
        workflow = read_workflow(parse(json.dumps(data, indent=1), "w.json"))
    except GxsmithError:
        return
    assert all(diagnostic.location.line for diagnostic in check_workflow(workflow))


def test_json_is_the_foundrys_result(gxsmith, tmp_path):
    (tmp_path / "w.gxwf.yml").write_text(POND.replace("tool_id: sort1", "tool_id: h/repos/a/b/c/2, tool_version: '1'"))
    done = gxsmith("validate", "w.gxwf.yml", "--format", "json")
    result = read_validation_result(parse(done.stdout, "result.json"))
    assert (done.exit_code, result.status, result.workflow_path) == (1, "fail", "w.gxwf.yml")
    [item] = result.diagnostics
    assert (item.check, item.path, item.line) == ("tool-mismatch", "steps.Sort/Rank.tool_version", 10)
    assert "1 tool step, whose definitions are missing" in result.residual_runtime_risks[0].risk


def test_warnings_and_no_tests_exit_with_0(gxsmith, tmp_path):
    (tmp_path / "w.yml").write_text(POND.replace("sort1", "sort1, stat: {}"))
    done = gxsmith("validate", "w.yml")
    assert done.exit_code == 0
    assert "w.yml:10: warning:" in done.stdout
    assert "not checked: tests, since none were read" in done.stdout


def test_a_broken_file_does_not_stop_the_others(gxsmith, tmp_path):
    (tmp_path / "a.ga").write_text('{\n"steps": {,}}')
    (tmp_path / "b.gxwf.yml").write_bytes(b"\xef\xbb\xbf" + POND.replace("\n", "\r\n").encode())
    done = gxsmith("validate", ".", "--format", "json")
    broken, fine = json.loads(done.stdout)["results"]
    assert (done.exit_code, broken["diagnostics"][0]["line"], fine["diagnostics"]) == (1, 2, [])


def test_nothing_to_validate_exits_with_2(gxsmith):
    assert gxsmith("validate", "gone.ga").exit_code == gxsmith("validate", ".").exit_code == 2


def test_a_test_file_stands_for_its_workflow(gxsmith, examples):
    done = gxsmith("validate", examples / "flawed" / "Species_Counts-tests.yml")
    assert "Species_Counts.ga: fail" in done.stdout


def test_a_definition_clears_an_optional_dataset_and_finds_a_port(gxsmith, tmp_path):
    example = """
        ga > steps > 2 > tool_state > mask: {__class__: RuntimeValue}
        options: [--tool-dir, tools]
        tools/drop.xml: <tool id="Remove beginning1" name="Drop" version="1.0.0"><inputs>
          <param name="input" type="data"/><param name="mask" type="data" optional="true"/>
          <param name="num_lines" type="integer" value="1"/></inputs><outputs><data name="rest"/></outputs></tool>
    """
    workflow, *options = build_example(example, tmp_path / "case")
    assert "[runtime-value]" in gxsmith("validate", workflow).stdout
    result = json.loads(gxsmith("validate", workflow, *options, "--format", "json").stdout)
    assert [item["check"] for item in result["diagnostics"]] == ["action-ignored", "port-unknown"]
    assert any('the tool "Filter1 1.1.1" (not found' in risk["risk"] for risk in result["residual_runtime_risks"])


def test_other_producers_results_are_read():
    raw = {
        "status": "fail",
        "diagnostics": [{"message": "m", "step": ["outer", "inner"], "field": "tool_id"}, "bare"],
        "residual_runtime_risks": [{"risk": "r", "proof": "p"}],
    }
    result = read_validation_result(parse(json.dumps(raw), "r.json"))
    assert [(item.severity, item.message, item.path) for item in result.diagnostics] == [
        ("error", "m", "steps.outer.inner.tool_id"),
        ("error", "bare", None),
    ]
    assert result.residual_runtime_risks[0].settled_by == "p"
    with pytest.raises(GxsmithError, match="not a validation result"):
        read_validation_result(parse("[]", "r.json"))


SHARED_CASES = {
    "assertion-spellings/shore.gxwf.yml": [
        ("collection-spelling", "warning", 41),
        ("assertion-misplaced", "error", 57),
        ("assertion-misplaced", "error", 71),
        ("collection-spelling", "warning", 80),
    ],
    "connected-or-dangling/ridge.ga": [("connection-missing", "error", 132), ("runtime-value", "warning", 176)],
    "duplicate-assertion-keys/moor.gxwf.yml": [("assertion-hidden", "error", 7), ("assertion-hidden", "error", 14)],
    "report-label-references/meadow-stale.ga": [("report-stale", "error", 15)],
    "slash-in-label/pond.gxwf.yml": [("repeat-missing", "warning", 21)],
}


def test_shared_cases(shared):
    cases = shared / "cases"
    workflows = [*cases.rglob("*.ga"), *cases.rglob("*.gxwf.yml")]
    assert {str(path.relative_to(cases)): faults for path in workflows if (faults := lines(path))} == SHARED_CASES


MISTAKES_THAT_RUN = {"action-ignored", "input-unused", "rename-unknown", "subworkflow-shape"}


def test_the_corpus_has_no_faults_of_structure(corpus):
    checks = {diagnostic.check for path in corpus for diagnostic in check_workflow(load_workflow(path))}
    assert (
        checks
        == {"connection-missing", "output-stale", "report-stale", "runtime-value", "tool-mismatch"} | MISTAKES_THAT_RUN
    )


def with_pattern(pattern):
    return POND.replace(
        'default: ""}', f'default: "", validators: [{{type: regex, expression: {json.dumps(pattern)}}}]}}'
    )


@pytest.mark.parametrize("pattern", ["(north", "(?a)(?u)north", "(?V0)(?V1)(north", "a{99999999999999999999}"])
def test_a_pattern_that_cannot_be_compiled_is_an_error(pattern):
    tests = JOB.replace("}}", "}, Note: north}") + "{}"
    assert found(with_pattern(pattern), tests) == [("input-validator", "error")]


@pytest.mark.parametrize("pattern", [r"\p{Ll}+", "(?<side>north)", "n(?i)ORTH", "(?V1)north"])
def test_a_pattern_that_only_galaxys_library_compiles_is_fine(pattern):
    assert found(with_pattern(pattern), JOB.replace("}}", "}, Note: north}") + "{}") == []


def test_only_a_tests_own_doc_may_hold_a_bare_date():
    tests = JOB.replace("- job", "- doc: 2026-03-01\n  job") + "{}"
    assert found(POND, tests) == []
    workflow = POND.replace("Note", "doc")
    assert found(workflow, tests.replace("}}", "}, doc: 2026-03-01}")) == [("test-date-unquoted", "error")]


def test_a_pick_input_with_a_very_long_number_is_unknown():
    step = {"type": "pick_value", "state": {"num_inputs": 2}, "in": {"input_0": "Rows", "input_" + "9" * 5000: "Rows"}}
    workflow = {"class": "GalaxyWorkflow", "inputs": {"Rows": "data"}, "steps": {"Pick": step}}
    assert found(json.dumps(workflow)) == [("pick-value", "error")]


@pytest.mark.parametrize(("tool", "is_known"), [("sort1", True), ("example.org/repos/a/b/sort1/1.0", False)])
@pytest.mark.parametrize("out", ["", ", out: [output]"])
def test_a_stock_tools_ports_are_known_without_its_definition(tool, is_known, out):
    text = POND.replace("tool_id: sort1", f"tool_id: {tool}{out}").replace("Rank/out_file1", "Rank/output")
    text += "  Cut: {tool_id: Cut1, in: {input: Sort/Rank/output}}\n"
    faults = {fault for fault in found(text) if fault[0] in ("port-unknown", "output-stale")}
    assert faults == ({("port-unknown", "error"), ("output-stale", "error")} if is_known else set())


@pytest.mark.parametrize(
    ("kind", "arguments", "is_ignored"),
    [
        ("RemoveTagDatasetAction", "{tags: raw}", False),
        ("RemoveTagDatasetAction", "{tag: raw}", True),
        ("RemoveTagsDatasetAction", "{tags: raw}", True),
    ],
)
def test_an_action_that_removes_tags(examples, kind, arguments, is_ignored):
    data = json.loads((examples / "top-species" / "top-species.ga").read_text())
    action = {"action_type": kind, "output_name": "out_file1", "action_arguments": parse(arguments, "a.yml").data}
    data["steps"]["2"]["post_job_actions"] = {f"{kind}out_file1": action}
    faults = check_workflow(read_workflow(parse(json.dumps(data), "w.ga")))
    assert [fault.check for fault in faults] == (["action-ignored"] if is_ignored else [])
