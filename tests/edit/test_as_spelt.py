"""A change-set's values keep their spelling, at any depth and in every field."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from gxsmith.changesets import parse_changeset
from gxsmith.diff import compare
from gxsmith.edit.derive.run import derive_changeset
from gxsmith.edit.tool_steps.request import ToolRequest
from gxsmith.errors import GxsmithError
from gxsmith.tools.toolbox import Toolbox
from support.editing import as_native, changeset_text, made, step, view

SPELLINGS = ["010", "no", "NO", "On", "1.10", "12:30", "True", "FALSE", "1_000", "0x1F", "+5", ".5", "1.", "2.0e+3"]
WORKFLOW = """class: GalaxyWorkflow
label: Birds
inputs:
  Table: data
outputs:
  Kept: {outputSource: Filter/out_file1}
steps:
  Filter:
    tool_id: Filter1
    tool_version: 1.1.1
    in: {input: Table}
    state: {cond: "true", words: [a], flag: false, group: {word: a, flag: false}}
"""


def read(edit):
    """One edit, which must be the same after it has been written and read again."""
    changeset = parse_changeset(changeset_text(edit))
    assert parse_changeset(changeset.to_yaml()).entries[0].edit == changeset.entries[0].edit
    return changeset.entries[0].edit


@pytest.mark.parametrize("word", SPELLINGS)
def test_every_field_keeps_the_spelling(word):
    deep, wanted = f"{{a: [{{b: [{word} ]}}], {word} : x}}", {"a": [{"b": [word]}], word: "x"}
    edit = read(f"kind: change-parameter, step: S, parameter: p, value: {deep}, from: {deep}, changes: [{word} ]")
    assert (edit.value, edit.from_, edit.changes) == (wanted, wanted, [word])
    edit = read(f"kind: add-step, label: {word} , state: {deep}, pin: {{id: t, version: {word} , state: {deep}}}")
    assert (edit.label, edit.state, edit.pin.version, edit.pin.state) == (word, wanted, word, wanted)
    edit = read(f"kind: add-input, label: L, type: text, default: {word} , restrictions: [{word} ], test_data: {word} ")
    assert (edit.default, edit.restrictions, edit.test_data) == (word, [word], word)
    edit = read(f"kind: remove-step, step: [{word} , S], expect: [{{output: O, that: has_text, text: {word} }}]")
    assert (edit.step, edit.expect[0]["text"]) == ([word, "S"], word)
    edit = read(f"kind: rewire, step: S, port: {word} , source: {{step: T, port: {word} }}")
    assert (edit.port, edit.source.port) == (word, word)
    assert read(f"kind: set-metadata, field: tags, value: [{word} , 2024]").value == [word, "2024"]


def test_plain_numbers_and_truth_values_stay_what_they_are():
    value = read("kind: change-parameter, step: S, parameter: p, value: [5, -0.5, true, null, '5']").value
    assert json.dumps(value) == '[5, -0.5, true, null, "5"]'


def test_only_null_in_lower_case_is_no_value_for_a_parameter():
    assert read("kind: change-parameter, step: S, parameter: p, value: [NULL, null, ~]").value == ["NULL", None, None]
    assert read("kind: set-metadata, field: license, value: NULL").value is None


def test_a_definition_tells_which_words_are_truth_values_and_numbers(tmp_path):
    inputs = '<param name="word" type="text"/><param name="flag" type="boolean"/><param name="n" type="integer"/>'
    tool = f'<tool id="t" name="T" version="1"><command>x</command><inputs>{inputs}</inputs><outputs/></tool>'
    (tmp_path / "t.xml").write_text(tool)
    edit = "kind: add-step, label: New, tool: t, version: 1, state: {word: True, flag: True, n: 010}"
    edited = made(WORKFLOW, edit, toolbox=Toolbox(tool_dirs=[tmp_path], offline=True))
    assert json.dumps(step(edited.written, "New").state, sort_keys=True) == '{"flag": true, "n": 10, "word": "True"}'


def test_a_place_for_a_number_or_a_truth_value_gets_one():
    limits = "[{type: in_range, min: 0.50, max: 010, negate: False}]"
    edit = read(f"kind: add-input, label: L, type: float, optional: yes, validators: {limits}")
    assert edit.optional is True
    assert edit.validators == [{"type": "in_range", "min": 0.5, "max": 10, "negate": False}]
    edit = read("kind: remove-step, step: {index: 010}, expect: [{output: O, that: has_n_lines, n: 1_000}]")
    assert (edit.step.index, edit.expect[0]["n"]) == (10, 1000)


def test_a_plain_number_as_an_anchor_is_refused():
    with pytest.raises(GxsmithError, match="step"):
        read("kind: remove-step, step: 5")


@pytest.mark.parametrize(
    ("action", "word", "value"),
    [("hide", "no", False), ("hide", "True", True), ("rename", "NO", "NO"), ("rename", "False", False)],
)
def test_an_action_is_switched_or_given_text(action, word, value):
    assert read(f"kind: set-action, step: S, action: {action}, value: {word}").value == value


def test_an_alias_and_a_merge_keep_the_spelling():
    first = "kind: add-step, tool: t, state: &s {a: &v 010}"
    text = changeset_text(first, "kind: add-step, tool: t, state: {<<: *s, b: *v}")
    assert parse_changeset(text).entries[1].edit.state == {"a": "010", "b": "010"}


@pytest.mark.parametrize("source", [WORKFLOW, as_native(WORKFLOW)], ids=["gxformat2", "ga"])
def test_the_file_gets_the_spelling_and_its_truth_values_stay_such(source):
    edited = made(
        source,
        "kind: change-parameter, step: Filter, parameter: cond, value: True",
        "kind: change-parameter, step: Filter, parameter: words, value: [010, no, 1.10]",
        "kind: change-parameter, step: Filter, parameter: flag, value: True",
        "kind: change-parameter, step: Filter, parameter: group, value: {word: NO, flag: yes}",
    )
    state = step(edited.written, "Filter").state
    assert [state[key] for key in ("cond", "words", "flag")] == ["True", ["010", "no", "1.10"], True]
    assert state["group"] == {"word": "NO", "flag": True}


def test_an_expected_word_matches_a_stored_truth_value():
    edited = made(WORKFLOW, "kind: change-parameter, step: Filter, parameter: flag, from: no, value: yes")
    assert step(edited.written, "Filter").state["flag"] is True


def test_a_draft_keeps_the_spelling():
    edited = made(WORKFLOW, "kind: add-step, label: New, tool: cat1, state: {a: [010, no]}", drafting=True)
    assert ToolRequest.of(step(edited.written, "New")).values == {"a": ["010", "no"]}


def test_an_embedded_workflow_keeps_its_text_and_its_types():
    inputs = "{Go: {type: boolean, default: True, optional: yes}, Share: {type: float, default: 0.50}}"
    steps = "{S: {tool_id: t, tool_version: 1.10, state: {optional: no, min: 010}}}"
    inner = f"{{class: GalaxyWorkflow, inputs: {inputs}, steps: {steps}}}"
    text = made(WORKFLOW, f"kind: add-subworkflow, label: Inner, workflow: {inner}").text
    run = yaml.safe_load(text)["steps"]["Inner"]["run"]
    assert run["inputs"]["Go"] == {"type": "boolean", "default": True, "optional": True}
    assert run["inputs"]["Share"]["default"] == 0.5
    assert run["steps"]["S"] == {"tool_id": "t", "tool_version": "1.10", "state": {"optional": "no", "min": "010"}}


def with_state(**state):
    raw = json.loads(as_native(WORKFLOW))
    raw["steps"]["1"]["tool_state"] = json.dumps(state)
    return view(json.dumps(raw))


def resources(select, **more):
    return {"__job_resource": {"__job_resource__select": select, "__current_case__": int(select == "yes")} | more}


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ({"cond": "true"}, {"cond": "True"}, True),
        ({"cond": ["False"]}, {"cond": ["false"]}, True),
        ({"flag": "true"}, {"flag": True}, False),
        ({"flag": "True"}, {"flag": True}, False),
        ({"flag": "True"}, {"flag": False}, True),
        ({}, resources("no"), False),
        ({}, resources("yes", gpu="1"), True),
        (resources("no"), resources("yes", gpu="1"), True),
        (resources("yes", gpu="1"), resources("yes", gpu="2"), True),
        (resources("yes", gpu="1"), resources("no"), True),
        (resources("yes", gpu="1"), {}, True),
    ],
)
def test_diff_sees_what_differs_and_its_changeset_makes_it(old, new, differs):
    comparison = compare(with_state(a="1", **old), with_state(a="1", **new))
    assert bool(comparison.changes) == differs
    derived = derive_changeset(comparison)
    assert (derived.blocked, derived.left) == ([], [])


def test_diff_tells_false_from_the_text_no():
    assert compare(with_state(word=False), with_state(word="no")).changes


SCALARS = st.sampled_from(SPELLINGS) | st.integers() | st.floats(allow_nan=False) | st.booleans() | st.none()
VALUES = st.recursive(SCALARS, lambda v: st.lists(v, max_size=3) | st.dictionaries(st.sampled_from(SPELLINGS), v))


@given(VALUES)
@settings(max_examples=60, derandomize=True, deadline=None)
def test_a_written_changeset_reads_back_with_the_same_types(value):
    edit = {"kind": "change-parameter", "step": "S", "parameter": "p", "value": value}
    text = parse_changeset(json.dumps({"edits": [edit]}), "c.json").to_yaml()
    assert json.dumps(parse_changeset(text).entries[0].edit.value) == json.dumps(value)
