"""Older and looser files are read as Galaxy reads them, and an edit moves nothing else in them."""

import json

import pytest
import yaml

from gxsmith.diff import compare
from gxsmith.errors import GxsmithError
from gxsmith.summary.starting import starting_workflow
from gxsmith.tools.check import check_state
from gxsmith.tools.toolbox import Toolbox
from gxsmith.update import update_workflow
from gxsmith.validation import validate_view
from gxsmith.workflow.outline import settings
from support.editing import as_native, changed_lines, edit, made, step, view, write_changeset


def native(*inputs, state=None, spell=int):
    """A .ga text: some inputs, each a type and its settings, and a tool that the first one feeds."""
    steps = [{"type": kind, "label": None, "tool_state": json.dumps(stored)} for kind, stored in inputs]
    tool = {"type": "tool", "label": "Head", "tool_id": "head", "tool_version": "1"}
    tool["tool_state"] = json.dumps(state or {})
    tool["input_connections"] = {"input": {"id": spell(0), "output_name": "output"}}
    tool["workflow_outputs"] = [{"output_name": "out", "label": "Rows"}]
    numbered = {str(number): {"id": spell(number)} | item for number, item in enumerate([*steps, tool])}
    head = {"a_galaxy_workflow": "true", "format-version": "0.1", "name": "N", "annotation": ""}
    return json.dumps(head | {"steps": numbered}, indent=1)


def format2(inputs="{Table: data}", rest="in: {input: Table}", more=""):
    head = f"class: GalaxyWorkflow\nlabel: N\ninputs: {inputs}\n"
    return f"{head}steps:\n  Head:\n    tool_id: head\n    tool_version: '1'\n    {rest}\n{more}"


def findings(text):
    return {found.check: found.severity for found in validate_view(view(text)).result().diagnostics}


def differences(old, new):
    return [change.sentence for change in compare(view(old), view(new)).changes]


TABLE = ("data_input", {"name": "Table"})


@pytest.mark.parametrize(
    ("kind", "name", "label"),
    [
        ("data_input", "Table", "Table"),
        ("data_collection_input", "Tables", "Tables"),
        ("data_input", "Input Dataset", None),
        ("data_collection_input", "Input Dataset Collection", None),
        ("parameter_input", "Count", None),
    ],
)
def test_an_unlabelled_input_takes_the_name_in_its_state(kind, name, label):
    text = native((kind, {"name": name}))
    assert view(text).inputs[0].label == label
    assert view(starting_workflow(view(text)).text).inputs[0].label == label
    assert ("input-label-old" in findings(text)) == bool(label)


def test_a_test_follows_the_relabel_of_such_an_input(tmp_path):
    path, tests = tmp_path / "w.ga", tmp_path / "w-tests.yml"
    path.write_text(native(TABLE))
    job = "{Table: {class: File, location: 'https://example.org/t'}}"
    tests.write_text(f"- job: {job}\n  outputs:\n    Rows: {{asserts: {{has_text: {{text: a}}}}}}\n")
    update_workflow(path, write_changeset(tmp_path, "kind: relabel, input: Table, to: Birds"))
    assert list(yaml.safe_load(tests.read_text())[0]["job"]) == ["Birds"]
    assert changed_lines(native(TABLE), path) == ['-"label": null,', '+"label": "Birds",']


def test_an_old_name_does_not_come_back_or_get_lost():
    relabelled = made(native(TABLE), "kind: relabel, input: Table, to: Birds").text
    assert made(relabelled, "kind: relabel, input: Birds, to: null").written.inputs[0].label is None
    spare = native(TABLE, ("data_input", {"name": "Spare"}))
    assert made(spare, "kind: set-input, input: Spare, type: text").written.inputs[1].label == "Spare"


def test_old_names_may_repeat():
    text = native(TABLE, TABLE)
    assert "error" not in findings(text).values()
    starting = starting_workflow(view(text))
    assert len(view(starting.text).inputs) == 2
    assert any("Table" in warning.message for warning in starting.warnings)


def test_ids_written_as_text_connect_and_new_connections_spell_them_so():
    text = native(TABLE, ("data_input", {"name": "Other"}), spell=str)
    assert "error" not in findings(text).values()
    assert differences(text, native(TABLE, ("data_input", {"name": "Other"}))) == []
    assert step(view(starting_workflow(view(text)).text), "Head").connections["input"].sources[0].step.label == "Table"
    edited = made(text, "kind: rewire, step: Head, port: input, source: {input: Other}")
    assert changed_lines(text, edited.text) == ['-"id": "0",', '+"id": "1",']


def test_an_id_that_is_text_at_one_end_only_is_an_error():
    assert findings(native(TABLE).replace('"id": 0', '"id": "0"', 1))["id-spelling"] == "error"


@pytest.mark.parametrize(
    ("inputs", "type_name"),
    [
        ("{Table: {collection_type: 'list:paired'}}", "collection"),
        ("{Table: {restrictions: [a, b]}}", "text"),
        ("{Table: {min: 1}}", "integer"),
        ("{Table: {optional: true}}", "data"),
        ("{Table: {type: data, collection_type: list}}", "data"),
        ("[{id: Table, collection_type: list}]", "data"),
    ],
)
def test_an_input_has_the_type_that_gxformat2_gives_it(inputs, type_name):
    text = format2(inputs)
    assert view(text).inputs[0].definition["type"] == type_name
    assert differences(text, as_native(text)) == []
    assert ("input-type-unclear" in findings(text)) == inputs.startswith("[")


def test_a_type_is_written_once_nothing_implies_it():
    edited = made(format2("{Table: {restrictions: [a]}}"), "kind: set-input, input: Table, restrictions: null")
    assert yaml.safe_load(edited.text)["inputs"] == {"Table": {"type": "string"}}


def test_formats_may_be_joined_with_commas():
    assert view(native(("data_input", {"format": "bam, sam"}))).inputs[0].definition["format"] == ["bam", "sam"]


@pytest.mark.parametrize("type_name", ["color", "directory_uri"])
def test_every_type_of_input_is_converted(type_name):
    text = native(TABLE, ("parameter_input", {"parameter_type": type_name, "default": "x", "optional": True}))
    assert differences(text, starting_workflow(view(text)).text) == []


@pytest.mark.parametrize(
    "added",
    [
        "Wait: {type: pause, in: {input: Table}}",
        "Pick: {type: pick_value, in: {input_0: Table, input_1: Table, input_2: Table}}",
        "Pick: {type: pick_value, state: {mode: first_or_skip}, in: {input_0: Table}}",
        "Later: {tool_id: cat1, in: {$step: Head}}",
    ],
)
def test_what_conversion_adds_is_no_change(added):
    text = format2(more=f"  {added}\n").replace("label: N\n", "")
    assert differences(text, as_native(text)) == []
    assert [warning.path for warning in starting_workflow(view(as_native(text))).warnings] == [None]


def test_the_mode_of_pick_value_is_behaviour():
    def picking(state):
        return format2(more=f"  Pick: {{type: pick_value, state: {state}, in: {{input_0: Table}}}}\n")

    assert differences(picking("{}"), picking("{mode: first_non_null}")) == []
    assert len(differences(picking("{}"), picking("{mode: all_non_null}"))) == 1


def test_an_old_state_that_was_edited_by_hand():
    text = native(TABLE, state={"word": "a", "how": json.dumps({"by": "x", "__current_case__": 0, "n": "1"})})
    assert settings(step(view(text), "Head")) == {"word": "a", "how|by": "x", "how|n": "1"}
    edited = made(text, "kind: change-parameter, step: Head, parameter: how|n, value: 7")
    assert edited.text.replace("7", "1") == text != edited.text


def test_old_spellings_of_a_value_are_no_change():
    wrapped = native(TABLE, state={"col": {"__class__": "UnvalidatedValue", "value": "3"}})
    assert settings(step(view(wrapped), "Head")) == {"col": "3"}
    assert differences(wrapped, native(TABLE, state={"col": "3"})) == []
    assert made(wrapped, "kind: change-parameter, step: Head, parameter: col, value: 3").texts == {}
    assert view(native(("data_input", None))).faults == []


def test_a_wrapped_value_is_judged_and_moved_as_its_value(tmp_path):
    column = '<param name="col" type="integer" value="1"/>'
    (tmp_path / "head.xml").write_text(
        f'<tool id="head" name="Head" version="9"><inputs><param name="input" type="data"/>'
        f'<section name="more" title="More">{column}</section></inputs><outputs><data name="out"/></outputs></tool>'
    )
    toolbox = Toolbox(tool_dirs=[tmp_path], offline=True)
    wrapped = {"__class__": "UnvalidatedValue", "value": "3"}
    moved = made(native(TABLE, state={"col": wrapped}), "kind: replace-tool, step: Head", toolbox=toolbox)
    assert settings(step(moved.written, "Head")) == {"more|col": "3"}
    assert check_state(toolbox.definition("head").value, {"more": {"col": wrapped}}, ["input"]) == []


def test_steps_whose_keys_are_sorted_as_text_are_converted_in_the_order_of_their_ids():
    steps = {str(n): {"id": n, "type": "data_input", "label": f"In {n}", "tool_state": "{}"} for n in range(12)}
    raw = {"a_galaxy_workflow": "true", "format-version": "0.1", "annotation": "", "name": "Many", "steps": steps}
    converted = view(starting_workflow(view(json.dumps(raw, sort_keys=True))).text)
    assert [one.label for one in converted.inputs] == [f"In {n}" for n in range(12)]


@pytest.mark.parametrize(("type_name", "one", "other"), [("boolean", "True", True), ("float", 1, 1.0)])
def test_a_default_goes_by_the_type_of_its_input(type_name, one, other):
    old, new = (native(("parameter_input", {"parameter_type": type_name, "default": d})) for d in (one, other))
    assert differences(old, new) == []


def listing(inner, users=1):
    """A .ga text that holds a subworkflow under `subworkflows`."""
    raw = json.loads(native(TABLE)) | {"subworkflows": {"inner": json.loads(inner)}}
    for number in range(2, 2 + users):
        link = {"Table": {"id": 0, "output_name": "output", "input_subworkflow_step_id": 0}}
        user = {"id": number, "type": "subworkflow", "label": f"Use {number}", "content_id": "#inner"}
        raw["steps"][str(number)] = user | {"input_connections": link}
    return json.dumps(raw, indent=1)


def test_a_listed_subworkflow_is_read_compared_and_edited():
    old, new = (listing(native(TABLE, state={"n": n})) for n in "12")
    assert len(differences(old, new)) == 1
    assert differences(old, starting_workflow(view(old)).text) == []
    assert made(old, "kind: change-parameter, step: [Use 2, Head], parameter: n, value: 2").text == new
    assert findings(old.replace("#inner", "#other"))["malformed"] == "error"


def test_an_edit_does_not_reach_the_other_user_of_a_listed_subworkflow():
    text = listing(native(TABLE, state={"n": "1"}), users=2)
    assert edit(text, "kind: change-parameter, step: [Use 2, Head], parameter: n, value: 2").blocked


def test_a_relabel_reaches_both_users_of_a_listed_subworkflow():
    text = listing(native(TABLE), users=2)
    edited = made(text, "kind: relabel, output: [Use 3, Rows], to: Kept")
    assert changed_lines(text, edited.text) == ['-"label": "Rows"', '+"label": "Kept"']
    assert [step(edited.written, user).subworkflow.outputs[0].label for user in ("Use 2", "Use 3")] == ["Kept", "Kept"]


def test_a_second_merge_key_is_refused():
    with pytest.raises(GxsmithError, match="second <<"):
        view(format2("{A: &a {type: data}, B: &b {optional: true}, Table: {<<: *a, <<: *b}}"))


@pytest.mark.parametrize("convert", [str, as_native], ids=["gxformat2", "ga"])
@pytest.mark.parametrize(
    "edits",
    [
        ("kind: relabel, input: Table, to: Birds", "kind: relabel, input: Birds, to: Table"),
        ("kind: add-input, label: More", "kind: remove-input, input: More"),
        ("kind: annotate, step: Head, to: A", "kind: annotate, step: Head, to: null"),
        tuple(f"kind: change-parameter, step: Head, parameter: n, value: {n}" for n in (2, 1)),
        tuple(f"kind: set-action, step: Head, port: out, new: true, action: hide, value: {v}" for v in ("yes", "no")),
        tuple(f"kind: rewire, step: Head, port: input, source: {source}" for source in ("Other", "Table")),
        ("kind: set-input, input: Table, optional: false",),
    ],
)
def test_edits_that_come_to_nothing_write_nothing(convert, edits):
    text = convert(format2("{Table: data, Other: data}", "state: {n: 1, input: {$link: Table, note: keep}}"))
    assert made(text, *edits).texts == {}


LOOSE = [
    format2(rest="state: {n: 1, input: {$link: Table, note: keep}}"),
    format2(rest="state: {n: 1, queries: [{input2: null, $link: Table}]}"),
    format2(rest="state: {n: 1, input: [{$link: Table}, other, {$link: Table, note: keep}]}"),
    format2(rest="state: {n: 1, a|b: {$link: Table}}"),
    format2(rest="state: {n: 1, 5: x, input: {$link: Table}}"),
    format2(rest="state: {n: 1, m: 3, input: {$link: Table}}\n    runtime_inputs: [m]"),
    format2(rest="state: {n: 1, input: {$link: Table}}\n    runtime_inputs: []"),
    format2(rest="state: {n: 1}\n    in: {key: {id: input, source: Table}}"),
    format2(rest="state: {n: 1}").replace("GalaxyWorkflow", "GalaxyWorkflowDraft"),
    format2(
        rest="state: {n: 1}", more="comments:\n- {type: frame, contains_comments: [b, a]}\n- label: a\n- label: b\n"
    ),
]


@pytest.mark.parametrize("text", LOOSE)
def test_an_edit_moves_only_its_own_bytes(text):
    assert made(text).texts == {}
    assert made(text, "kind: change-parameter, step: Head, parameter: n, value: 1").texts == {}
    assert made(text, "kind: change-parameter, step: Head, parameter: n, value: 2").text == text.replace("n: 1", "n: 2")
    assert made(text, "kind: relabel, input: Table, to: Birds").text == text.replace("Table", "Birds")


def test_an_empty_changeset_writes_nothing_into_a_broken_file():
    broken = json.loads(native(TABLE))
    broken["steps"]["2"] = {}
    assert made(json.dumps(broken)).texts == {}
    del broken["steps"]
    assert made(json.dumps(broken)).texts == {}


@pytest.mark.parametrize("word", ['"gene"', '"a" "b"', "[1]", "{}"])
def test_a_state_that_is_encoded_twice_loses_one_layer_only(word):
    """Galaxy's importer calls ``safe_loads`` once on each value, and stores what that gives."""
    text = native(TABLE, state={"word": json.dumps(word), "how": json.dumps("plain")})
    assert settings(step(view(text), "Head")) == {"word": word, "how": "plain"}
    assert settings(step(view(starting_workflow(view(text)).text), "Head")) == {"word": word, "how": "plain"}
    edited = made(text, "kind: change-parameter, step: Head, parameter: how, value: fancy")
    assert edited.text == text.replace("plain", "fancy")
