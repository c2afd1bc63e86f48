"""The plan: what an edit reaches, what is added, and what is said about it."""

import json

import pytest
import yaml

from gxsmith.foundry.files import names
from support.plans import MEADOW, MEADOW_TESTS, carried, intents, write_meadow

SORT = {"kind": "change-parameter", "step": "Sort", "parameter": "column", "value": "1"}
BASELINE = [
    ("Top rows", "has_n_lines", 3, "test-evidence"),
    ("Top rows", "has_text", "wren", "test-evidence"),
    ("Names", "has_size", None, "test-evidence"),
]
NESTED = """\
class: GalaxyWorkflow
inputs: {Counts: data, Length: {type: int, optional: true}}
outputs: {Top rows: {outputSource: Inner/Top}, Names: {outputSource: Inner/Cut}}
steps:
  Inner:
    in: {A: Counts, B: Counts, N: Length}
    run:
      class: GalaxyWorkflow
      inputs: {A: data, B: data, N: {type: int, default: 3}}
      outputs: {Top: {outputSource: Head/out_file1}, Cut: {outputSource: Cut/out_file1}}
      steps:
        Head: {tool_id: Show beginning1, tool_version: 1.0.2, in: {input: A, lineNum: N}}
        Cut: {tool_id: Cut1, tool_version: 1.0.2, in: {input: B}, state: {columnList: c1}}
"""


def at_risk(plan):
    return [item["description"].split('"')[1] for item in plan["unresolved"] if "at risk" in item["description"]]


def bases(plan):
    return [case["derived_from"] for case in plan["test_cases"]]


@pytest.mark.parametrize(
    "edit",
    [
        "{kind: relabel, step: Sort, to: Order}",
        "{kind: annotate, step: Sort, to: By count.}",
        "{kind: rewire, step: Head, port: input, source: Counts}",
        SORT | {"acceptance": "The outputs are unchanged."},
    ],
)
def test_an_internal_edit_adds_nothing(tmp_path, edit):
    plan = carried(write_meadow(tmp_path), edit).plan
    assert (intents(plan), bases(plan), plan["omissions"]) == (BASELINE, ["test-evidence"], [])


def test_an_observable_edit_gets_an_intent_on_what_it_reaches(tmp_path):
    plan = carried(write_meadow(tmp_path), SORT).plan
    assert intents(plan) == [*BASELINE[:2], ("Top rows", "has_size", None, "intent"), BASELINE[2]]
    assert (bases(plan), at_risk(plan), plan["source"]["derived_from"]) == (["mixed"], ["Top rows"], "test-evidence")


def test_a_pinned_value_is_evidence_and_its_reason_is_given(tmp_path):
    plan = carried(
        write_meadow(tmp_path), SORT | {"expect": [{"output": "Top rows", "that": "has_n_lines", "n": 2}]}
    ).plan
    assert (intents(plan), bases(plan)) == ([("Top rows", "has_n_lines", 2, "test-evidence"), *BASELINE[1:]], ["mixed"])
    assert "has_n_lines (n 3) in test 1 is updated" in plan["omissions"][0]["reason"]


def test_a_claim_that_the_graph_rules_out_loosens_nothing(tmp_path):
    edit = {"kind": "change-parameter", "step": "Cut", "parameter": "columnList", "value": "c2"}
    plan = carried(write_meadow(tmp_path), edit | {"changes": ["Top rows", "Nmes"]}).plan
    assert intents(plan)[:3] == BASELINE
    assert "change-out-of-reach" in [warning["code"] for warning in plan["warnings"]]
    assert plan["unresolved"][0]["suggested_resolution"] == 'did you mean "Names"?'


def test_a_changed_default_reaches_only_the_test_that_leaves_it(tmp_path):
    tests = MEADOW_TESTS.replace("  outputs:", "    Length: 3\n  outputs:") + MEADOW_TESTS
    plan = carried(write_meadow(tmp_path, tests), "{kind: change-parameter, input: Length, value: 2}").plan
    assert (bases(plan), intents(plan, 0)) == (["test-evidence", "mixed"], BASELINE)


@pytest.mark.parametrize(
    ("edit", "reached"),
    [
        ("{kind: change-parameter, step: [Inner, Cut], parameter: columnList, value: c2}", ["Names"]),
        ("{kind: change-parameter, input: [Inner, N], value: 2}", ["Top rows"]),
        ("{kind: set-input, input: Length, default: 5}", ["Top rows"]),
    ],
)
def test_reach_goes_port_by_port_through_a_subworkflow(tmp_path, edit, reached):
    assert at_risk(carried(write_meadow(tmp_path, workflow=NESTED), edit).plan) == reached


def test_a_step_that_every_test_skips_gets_a_new_case(tmp_path):
    workflow = MEADOW.replace("inputs:", "inputs:\n  Do it: {type: boolean, default: false}")
    workflow = workflow.replace(
        "in: {input: Counts}, state: {column:",
        "when: $(inputs.when), in: {input: Counts, when: Do it}, state: {column:",
    )
    result = carried(write_meadow(tmp_path, workflow=workflow), SORT)
    assert (bases(result.plan), at_risk(result.plan), result.texts) == (["test-evidence", "intent"], [], {})
    assert result.plan["test_cases"][1]["job_inputs"][1]["description"] == "A parameter, set to true."


@pytest.mark.parametrize(
    ("settings", "storage", "location", "blocking"),
    [
        ({}, "unresolved", None, [True]),
        ({"optional": True}, "unresolved", None, [False]),
        (
            {"test_data": {"class": "File", "location": "https://example.org/b"}},
            "remote-url",
            "https://example.org/b",
            [],
        ),
    ],
)
def test_a_new_input_is_assumed_and_its_data_unresolved(tmp_path, settings, storage, location, blocking):
    plan = carried(write_meadow(tmp_path), {"kind": "add-input", "label": "More"} | settings).plan
    old, new = plan["test_cases"][0]["job_inputs"]
    assert (old["label_status"], old["fixture"]["location"]) == ("resolved", "test-data/counts.tsv")
    assert (new["label_status"], new["fixture"]["storage"], new["fixture"]["location"]) == (
        "assumed",
        storage,
        location,
    )
    assert [item["blocking"] for item in plan["unresolved"]] == blocking


def test_a_workflow_without_tests_gets_an_honest_plan(tmp_path):
    plan = carried(write_meadow(tmp_path, None), SORT).plan
    assert (plan["source"]["derived_from"], bases(plan)) == ("intent", ["intent"])
    assert intents(plan) == [("Top rows", "has_size", None, "intent")]
    assert [given["fixture"]["storage"] for given in plan["test_cases"][0]["job_inputs"]] == ["unresolved"]
    assert any(item["blocking"] for item in plan["unresolved"])


def test_what_has_no_slot_is_kept_as_text(tmp_path):
    tests = """\
- job: {Counts: {class: File, path: a, dbkey: mm10}, Length: 41}
  outputs:
    Top rows:
      assert: {has_text: {text: stray}}
      asserts:
        has_size: {min: 17, max: 9100}
        has_text:
          text: hidden
        has_text: {text: wren}
    Names:
      element_tests:
        east: {elements: {forward: {file: f.txt, compare: sim_size, delta: 20, delta_frac: 0.25}}}
"""
    plan = carried(write_meadow(tmp_path, tests)).plan
    assert all(word in json.dumps(plan["test_cases"]) for word in ("mm10", "41", "17", "9100", "0.25"))
    assert all(word in json.dumps(plan["warnings"]) for word in ("dbkey", "41", "max", "delta_frac", "stray", "hidden"))
    (intent,) = plan["test_cases"][0]["expected_outputs"][1]["assertion_intent"]
    facts = intent["family"], intent["element_identifier"], intent["tolerance"]["magnitude"]
    assert facts == ("compare:sim_size", "east/forward", 20)


@pytest.fixture
def plan(gxsmith, tmp_path):
    def run(source, edit, *options):
        (tmp_path / "changes.json").write_text(json.dumps({"edits": [edit]}))
        done = gxsmith("plan", source, "changes.json", *options)
        return done, yaml.safe_load((tmp_path / names.TEST_PLAN).read_text())

    return run


def test_a_blocked_edit_is_unresolved(plan, tmp_path):
    done, written = plan(write_meadow(tmp_path), SORT | {"step": "Srot"})
    assert (done.exit_code, done.stdout, intents(written)) == (1, f"{names.TEST_PLAN}\n", BASELINE)
    assert [item["blocking"] for item in written["unresolved"]] == [True]


def test_validate_reads_both_bases(plan, gxsmith, tmp_path):
    plan(write_meadow(tmp_path), SORT)
    assert json.loads(gxsmith("validate", names.TEST_PLAN, "--format", "json").stdout)["diagnostics"] == []
    assert plan(write_meadow(tmp_path), SORT, "--source-basis", "mixed")[1]["source"]["derived_from"] == "mixed"
    done = gxsmith("validate", names.TEST_PLAN)
    assert (done.exit_code, "plan-schema" in done.output) == (0, True)


def test_a_summary_is_enough(plan, gxsmith, tmp_path):
    (tmp_path / ".git").mkdir()
    path = write_meadow(tmp_path)
    _, expected = plan(path, SORT)
    gxsmith("summarize", path, "-o", "run")
    path.unlink()
    assert plan(f"run/{names.SUMMARY}", SORT)[1] == expected
    (tmp_path / "meadow.gxwf-tests.yml").unlink()
    (tmp_path / "run" / names.STARTING_WORKFLOW).unlink()
    _, alone = plan(f"run/{names.SUMMARY}", SORT)
    assert (intents(alone), at_risk(alone)) == (intents(expected), ["Top rows"])
    assert alone["warnings"][0]["code"] == "job-not-at-hand"


@pytest.mark.parametrize("way", ["absolute", "relative", "link", "beside the workflow", "git"])
def test_a_summary_cannot_name_a_file_outside_its_folder_or_repository(plan, gxsmith, tmp_path, way):
    home = tmp_path / ("run/.git" if way == "git" else "elsewhere")
    home.mkdir(parents=True)
    gxsmith("summarize", write_meadow(home, MEADOW_TESTS.replace("counts.tsv", "private.tsv")), "-o", "run")
    tests, path = home / "meadow.gxwf-tests.yml", tmp_path / "run" / names.SUMMARY
    if way == "link":
        (path.parent / "tests.yml").symlink_to(tests)
    written = {"relative": "../elsewhere/meadow.gxwf-tests.yml", "link": "tests.yml", "beside the workflow": "gone.yml"}
    summary = json.loads(path.read_text())
    summary["tests"][0]["job_path"] = written.get(way, str(tests))
    path.write_text(json.dumps(summary))
    done, made = plan(path, SORT)
    assert (done.exit_code, "private.tsv" in json.dumps(made), intents(made)[0]) == (0, False, BASELINE[0])
    assert made["warnings"][0]["code"] == "job-not-at-hand"


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("given", "value", "is_reached"), [(3, 3, False), (None, 3, False), (7, 3, True), (7, 7, False)]
)
def test_removing_an_input_and_fixing_its_value_go_together(tmp_path, order, given, value, is_reached):
    tests = MEADOW_TESTS.replace("  outputs:", f"    Length: {given}\n  outputs:") if given else MEADOW_TESTS
    edits = [
        {"kind": "remove-input", "input": "Length"},
        {"kind": "change-parameter", "step": "Head", "parameter": "lineNum", "value": value},
    ]
    result = carried(write_meadow(tmp_path, tests), *edits[::order])
    assert result.text == MEADOW_TESTS
    assert (bases(result.plan), at_risk(result.plan)) == (
        (["mixed"], ["Top rows"]) if is_reached else (["test-evidence"], [])
    )
    if given:
        verdict = "which the test did not have" if is_reached else "the value that the test had"
        assert result.plan["omissions"][0]["reason"].endswith(f"is fixed at {value}, {verdict}")
        assert verdict in result.notes


def test_a_drafty_edit_and_one_that_changes_nothing_are_accounted_for(tmp_path):
    bump = {"kind": "replace-tool", "step": "Cut", "version": "2.0"}
    plan = carried(write_meadow(tmp_path), bump, SORT | {"value": "2", "changes": ["Top rows"]}).plan
    drafty, idle = [item["description"] for item in plan["unresolved"] if item["kind"] == "other"]
    assert drafty.startswith("edit 1 (replace-tool) is drafty")
    assert idle.startswith("edit 2 (change-parameter) changes nothing")


def test_a_declared_change_loosens_bounds(tmp_path):
    tests = MEADOW_TESTS.replace("n: 3", "min: 2\n          max: 4")
    plan = carried(write_meadow(tmp_path, tests), SORT | {"changes": ["Top rows"]}).plan
    assert intents(plan) == [("Top rows", "has_n_lines", None, "intent"), *BASELINE[1:]]


def test_a_summary_finds_its_subworkflows_in_the_starting_workflow(plan, gxsmith, tmp_path):
    gxsmith("summarize", write_meadow(tmp_path, workflow=NESTED), "-o", "run")
    edit = {"kind": "change-parameter", "step": ["Inner", "Cut"], "parameter": "columnList", "value": "c2"}
    assert at_risk(plan(f"run/{names.SUMMARY}", edit)[1]) == ["Names"]


def test_a_declared_change_keeps_checks_that_may_still_hold(tmp_path):
    edit = {"kind": "change-parameter", "step": "Cut", "parameter": "columnList", "value": "c2", "changes": ["Names"]}
    result = carried(write_meadow(tmp_path), edit)
    assert (intents(result.plan), result.texts) == ([*BASELINE, ("Names", "has_size", None, "intent")], {})
    assert [omission["target"] for omission in result.plan["omissions"]] == ["Names"]


def test_a_pinned_parameter_has_the_type_of_its_output(tmp_path):
    workflow = MEADOW.replace(
        "inputs:", "inputs:\n  Go: {type: boolean, default: false}\n  Share: {type: float, default: 1}"
    )
    workflow = workflow.replace("outputs:", "outputs:\n  Went: {outputSource: Go}\n  Part: {outputSource: Share}")
    expect = [{"output": "Went", "value": "True"}, {"output": "Part", "value": "0.50"}]
    result = carried(write_meadow(tmp_path, workflow=workflow), SORT | {"expect": expect})
    assert result.text.endswith("    Went: true\n    Part: 0.5\n")


@pytest.mark.parametrize("given", [3, 7, None])
def test_a_note_on_fixing_a_removed_input_is_pinned(tmp_path, given):
    tests = MEADOW_TESTS.replace("  outputs:", f"    Length: {given}\n  outputs:") if given else MEADOW_TESTS
    fix = {"kind": "change-parameter", "step": "Head", "parameter": "lineNum", "value": 3}
    edits = [{"kind": "remove-input", "input": "Length"}, fix | {"acceptance": "`Top rows` contains `robin`."}]
    assert "robin" in carried(write_meadow(tmp_path, tests), *edits, name="c.md").text
