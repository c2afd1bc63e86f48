"""A parameter's name means a key that something confirms, or else the edit is blocked."""

import pytest

from support.editing import CUT, WORKFLOWS, edit, made, step

pytestmark = pytest.mark.parametrize("workflow", WORKFLOWS.values(), ids=WORKFLOWS)

SUM = "step: [Rank the species, Sum the counts]"
FILTER = "kind: change-parameter, step: Drop empty counts"
FIX_COUNT = "kind: change-parameter, step: Keep the top species, parameter: lineNum, value: 4"
REMOVE_COUNT = "kind: remove-input, input: Number of species"


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        (f"{FILTER}, parameter: condd, value: c3>1", 'did you mean "cond"'),
        (f"{FILTER}, parameter: Cond, unset: true", 'did you mean "cond"'),
        (f"{FILTER}, parameter: threshold, value: 1", "new: true"),
        (f"{FILTER}, parameter: threshold, value: null", "new: true"),
        (f"{FILTER}, parameter: advanced, value: {{threshold: 1}}", "new: true"),
        (f"kind: change-parameter, {SUM}, parameter: operations_0, value: {{optyp: max}}", "operations_0|optype"),
        (f"kind: change-parameter, {SUM}, parameter: operations.0.optyp, value: max", "operations_0|optype"),
        ("kind: rewire, step: Drop empty counts, port: inptu, source: {input: Sighting table}", 'did you mean "input"'),
        ("kind: expose-output, step: Drop empty counts, port: outfile1, label: Kept", 'did you mean "out_file1"'),
        ({"kind": "replace-tool", "step": "Drop empty counts", "pin": CUT, "state": {"colList": "c2"}}, "columnList"),
    ],
)
def test_a_name_that_nothing_confirms_is_blocked(workflow, text, hint):
    edited = edit(workflow, text)
    [outcome] = edited.blocked
    assert hint in outcome.missing
    assert edited.texts == {}


@pytest.mark.parametrize("name", ["optype", "operations_0.optype", "operations.0.optype", '"operations[0].optype"'])
def test_a_dotted_or_bare_name_means_the_nested_key(workflow, name):
    exact = made(workflow, f"kind: change-parameter, {SUM}, parameter: operations_0|optype, value: max")
    assert made(workflow, f"kind: change-parameter, {SUM}, parameter: {name}, value: max").text == exact.text


def test_one_item_of_a_repeat_confirms_the_next_and_a_bare_name_then_fits_both(workflow):
    second = f"kind: change-parameter, {SUM}, parameter: operations_1|optype, value: max"
    [outcome] = edit(workflow, second, f"kind: change-parameter, {SUM}, parameter: optype, value: min").blocked
    assert (outcome.number, "fits 2 parameters" in outcome.reason) == (2, True)


def test_a_key_that_is_said_to_be_new_is_written_as_it_is_spelt(workflow):
    edited = made(workflow, f"kind: change-parameter, {SUM}, parameter: optype, value: x, new: true")
    state = step(edited.written, "Sum the counts").state
    assert (state["optype"], state["operations"][0]["optype"]) == ("x", "sum")


@pytest.mark.parametrize("edits", [(REMOVE_COUNT, FIX_COUNT), (FIX_COUNT, REMOVE_COUNT)])
def test_removing_an_input_and_fixing_its_value_go_together(workflow, edits):
    keep = step(made(workflow, *edits).written, "Keep the top species")
    assert (str(keep.state["lineNum"]), list(keep.connections)) == ("4", ["input"])


def test_a_fixed_value_does_not_take_the_place_of_an_input_that_stays(workflow):
    edited = edit(workflow, FIX_COUNT)
    assert ('comes from input "Number of species"' in edited.blocked[0].reason, edited.texts) == (True, {})


def test_a_connected_parameter_cannot_be_unset(workflow):
    [outcome] = edit(workflow, f"{FILTER}, parameter: input, unset: true").blocked
    assert "rewire it to null" in outcome.missing


def test_an_item_that_is_set_whole_keeps_galaxys_number(workflow):
    edited = made(workflow, f"kind: change-parameter, {SUM}, parameter: operations_0, value: {{optype: max}}")
    was, now = (
        step(view, "Sum the counts").state["operations"][0] for view in (edited.revision.before, edited.written)
    )
    assert now.get("__index__") == was.get("__index__")
