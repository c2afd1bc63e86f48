"""The plan: what an edit reaches, what is added, and what is said about it."""

import json

import pytest
import yaml

from gxsmith.artifacts import names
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


@pytest.mark.parametrize(
    ("note", "is_loosened"),
    [
        ("`Top rows` changes.", True),
        ("Top rows has fewer lines, but `Names` is unchanged.", True),
        ("`Names` stays the same; the assertions on `Top rows` must be updated.", True),
        ("`Top rows` no longer starts with the header.", True),
        ("`Top rows` is unchanged.", False),
        ("`Top rows` does not change.", False),
        ("No change to `Top rows`.", False),
        ("`Top rows` still passes after the change.", False),
        ("After this change, `Top rows` is produced.", False),
        ("`Top rows` has the same lines, and the log changes.", False),
        ("Check whether `Top rows` changes.", False),
        ("The output changes.", False),
        ("`Top rows` is produced and the log changes.", False),
        ("`Top rows` is now listed in the report.", False),
        ("`Top rows` and `Names` change.", True),
    ],
)
def test_an_acceptance_note_loosens_only_when_it_plainly_says_so(tmp_path, note, is_loosened):
    markdown = f"### 1. change-parameter: `Sort`\n\n- tool_state key: `column` = `1`\n- Acceptance: {note}\n"
    plan = carried(write_meadow(tmp_path), markdown=markdown).plan
    assert (BASELINE[0] not in intents(plan), bool(plan["omissions"])) == (is_loosened, is_loosened)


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


def test_a_summary_finds_its_subworkflows_in_the_starting_workflow(plan, gxsmith, tmp_path):
    gxsmith("summarize", write_meadow(tmp_path, workflow=NESTED), "-o", "run")
    edit = {"kind": "change-parameter", "step": ["Inner", "Cut"], "parameter": "columnList", "value": "c2"}
    assert at_risk(plan(f"run/{names.SUMMARY}", edit)[1]) == ["Names"]


def test_a_declared_change_keeps_checks_that_may_still_hold(tmp_path):
    edit = {"kind": "change-parameter", "step": "Cut", "parameter": "columnList", "value": "c2", "changes": ["Names"]}
    result = carried(write_meadow(tmp_path), edit)
    assert (intents(result.plan), result.texts) == ([*BASELINE, ("Names", "has_size", None, "intent")], {})
    assert [omission["target"] for omission in result.plan["omissions"]] == ["Names"]
