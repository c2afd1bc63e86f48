"""Edits that bear on each other, or on a part that they do not name."""

import pytest
import yaml
from gxformat2.draft import validate_draft

from gxsmith.diff import compare
from gxsmith.edit.derive.run import derive_changeset
from gxsmith.foundry.files.names import REQUIREMENTS_LEDGER
from gxsmith.tools.toolbox import Toolbox
from gxsmith.workflow.state import CONNECTED
from support.editing import edit, made, step, view, wiring
from support.mixers import FORMS, mixer_workflow, write_mixers

RENAME = "RenameDatasetAction"
BUMP = "kind: replace-tool, step: B, version: '2.0'"
ADD = "kind: add-step, label: C, tool: one, in: {TODO_table: In}"


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    return write_mixers(tmp_path_factory.mktemp("mixers"))


@pytest.fixture
def toolbox(tools):
    return Toolbox(tool_dirs=[tools])


@pytest.fixture(params=FORMS)
def workflow(request, tools):
    return mixer_workflow(request.param, tools)


def blocked(edited):
    return [outcome.number for outcome in edited.blocked]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("kind: relabel, step: A, to: B", "kind: change-parameter, step: B, parameter: n, value: 99"),
        ("kind: add-input, label: Ref", "kind: rewire, step: B, port: input, source: {input: Ref}"),
        ("kind: add-step, label: A, type: pause, in: {input: In}", "kind: rewire, output: Log, source: A/log"),
        ("kind: relabel, output: Result, to: Log", "kind: remove-output, output: Log"),
        (BUMP + ", drop: [typo]", "kind: change-parameter, step: B, parameter: fresh, value: 1"),
    ],
)
def test_an_edit_that_builds_on_a_blocked_one_reaches_no_other_part(workflow, first, second):
    edited = edit(workflow, first, second)
    assert (blocked(edited), edited.text) == ([1, 2], workflow)
    assert "edit 1" in edited.blocked[1].reason


def test_a_label_that_was_refused_may_be_given_later(workflow):
    edits = ["kind: relabel, step: A, to: B", "kind: relabel, step: {index: 4}, to: C", "kind: relabel, step: A, to: B"]
    assert blocked(edit(workflow, *edits, "kind: annotate, step: B, to: First.")) == [1]


@pytest.mark.parametrize("has_definitions", [False, True])
@pytest.mark.parametrize("change", ["input: In, type: text", "input: N, type: data"])
def test_an_input_keeps_a_type_that_suits_what_it_feeds(workflow, toolbox, has_definitions, change):
    bystanders = [f"kind: change-parameter, step: A, parameter: more_{n}|w, value: 9" for n in (0, 1)]
    edited = edit(workflow, f"kind: set-input, {change}", *bystanders, toolbox=toolbox if has_definitions else None)
    assert blocked(edited) == [1]
    assert [int(item["w"]) for item in step(edited.written, "A").state["more"]] == [9, 9]


@pytest.mark.parametrize("form", FORMS)
def test_both_ends_of_a_subworkflows_input_change_type_together(tools, form):
    workflow = mixer_workflow(form, tools, depth=1)
    outer, inner = (f"kind: set-input, input: {name}, type: boolean, default: true" for name in ("N", "[Inner, N]"))
    assert [blocked(edit(workflow, *edits)) for edits in ([outer], [inner], [outer, inner])] == [[1], [1], []]


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        (["kind: change-parameter, step: B, parameter: mode|how, value: b"], '"mode|ref" is required'),
        (["kind: rewire, step: B, port: input, source: null"], '"input" is required'),
        (["kind: replace-tool, step: B, tool: one, drop: [mode]"], 'the tool has only "only"'),
        ([BUMP + ", drop: [mode|alfa]"], 'did you mean "mode|alpha"'),
        ([BUMP + ", outputs: {logs: log}"], 'has no output "logs"'),
        (["kind: replace-tool, step: A, state: {n: 5}"], "both a value and a connection"),
        (["kind: add-step, label: C, tool: one, in: {text: In, n: N}, state: {n: 5}"], "both a value and a connection"),
        ([ADD, "kind: change-parameter, step: C, parameter: nn, value: 3"], 'no parameter "nn"'),
        ([ADD.replace("one", "plot"), "kind: rewire, step: B, port: input, source: C"], "the source is png"),
    ],
)
def test_the_edit_at_fault_is_refused_in_both_formats(workflow, toolbox, edits, words):
    [outcome] = edit(workflow, *edits, toolbox=toolbox).blocked
    assert (outcome.number, words in f"{outcome.reason} {outcome.missing}") == (len(edits), True)


def test_a_selector_that_no_definition_explains_gets_a_note(tools):
    [outcome] = made(
        mixer_workflow("ga", tools), "kind: change-parameter, step: A, parameter: mode|how, value: a"
    ).outcomes
    assert '"mode|ref", "mode|beta"' in outcome.notes[0]


@pytest.mark.parametrize("before", [[], ["kind: replace-tool, step: A"]])
def test_the_later_items_of_a_repeat_move_up_with_their_connections(workflow, toolbox, before):
    written = made(
        workflow, *before, "kind: change-parameter, step: A, parameter: more_0, unset: true", toolbox=toolbox
    ).written
    assert {name: sources for name, sources in wiring(written, "A").items() if "more" in name} == {
        "more_0|file": ["Ref/output"]
    }
    [item] = step(written, "A").state["more"]
    assert (int(item["w"]), item.get("__index__", 0)) == (6, 0)


def test_an_action_on_a_new_step_finds_its_port(workflow, toolbox):
    written = made(workflow, ADD, "kind: set-action, step: C, action: rename, value: Done", toolbox=toolbox).written
    assert step(written, "C").actions == {(RENAME, "only"): {"newname": "Done"}}


def test_a_rename_action_follows_the_input_that_it_names(workflow, toolbox):
    edits = ["kind: remove-output, output: Log", "kind: replace-tool, step: B, tool: one, drop: [mode]"]
    written = made(workflow, *edits, toolbox=toolbox).written
    assert step(written, "B").actions == {(RENAME, "only"): {"newname": "#{text | basename} mixed"}}


def test_a_replaced_steps_setting_can_become_an_input(workflow, toolbox):
    written = made(workflow, BUMP, "kind: extract-input, step: B, parameter: n, label: Q", toolbox=toolbox).written
    assert (step(written, "Q").definition["default"], wiring(written, "B")["n"]) == (7, ["Q/output"])
    assert step(written, "B").state.get("n", CONNECTED) == CONNECTED


def test_a_repeat_does_not_grow_for_a_hint_that_another_port_fits(workflow, toolbox):
    written = made(workflow, ADD.replace("one", "mix"), toolbox=toolbox).written
    assert wiring(written, "C") == {"input": ["In/output"]}


def test_gxformat2_gets_numbers_and_in_a_subworkflow_every_default(tools, toolbox):
    case = "kind: change-parameter, step: [Inner, B], parameter: mode|how, value: c"
    text = made(mixer_workflow("gxformat2", tools, depth=1), case, ADD + ", state: {n: 10}", toolbox=toolbox).text
    steps = yaml.safe_load(text)["steps"]
    assert steps["C"]["state"] == {"n": 10}
    assert steps["Inner"]["run"]["steps"]["B"]["state"]["mode"] == {"how": "c", "gamma": 0.5}


FOREIGN_DRAFT = """\
class: GalaxyWorkflowDraft
inputs:
  In: {type: data, format: [tabular]}
outputs:
  Result: {outputSource: A/TODO_out}
steps:
  A:
    tool_id: mix
    tool_version: TODO
    _plan_state: |
      Use mode c.
      version: the newest
    in: {TODO_table: In}
    out: [{id: TODO_out}, {id: TODO_log, rename: The log}]
"""


def test_what_another_producers_plan_says_in_words_goes_to_the_ledger(gxsmith, tmp_path, tools):
    draft = tmp_path / "draft.gxwf.yml"
    draft.write_text(FOREIGN_DRAFT)
    assert gxsmith("draft", "resolve", draft, "--tool-dir", tools).exit_code == 1  # the words were not carried out
    data = yaml.safe_load(draft.read_text())
    assert validate_draft(data).ok
    assert data["steps"]["A"]["out"] == [{"id": "out"}, {"id": "log", "rename": "The log"}]
    [entry] = yaml.safe_load((tmp_path / REQUIREMENTS_LEDGER).read_text())["entries"]
    assert (entry["step"], entry["blocking"]) == ("A", False)
    assert entry["unmet"].endswith("Use mode c. version: the newest")


def test_another_producers_words_outlast_a_tool_edit():
    text = made(FOREIGN_DRAFT, "kind: replace-tool, step: A, version: '2.0'", drafting=True).text
    assert "Use mode c." in yaml.safe_load(text)["steps"]["A"]["_plan_state"]


def test_a_new_step_may_take_the_label_and_the_consumers_of_a_removed_one(workflow, toolbox):
    again, feed = ADD.replace("label: C", "label: A"), "kind: rewire, step: B, port: input, source: A"
    written = made(workflow, ADD, "kind: remove-step, step: A", again, feed, toolbox=toolbox).written
    assert (step(written, "A").tool.id, wiring(written, "B")) == ("one", {"input": ["A/only"]})


def test_a_pause_has_one_input(workflow):
    pause = "kind: add-step, label: Wait, type: pause, in: {%s: In}"
    assert made(workflow, pause % "input").outcomes[0].notes == []
    assert blocked(edit(workflow, pause % "table")) == [1]


def test_an_output_that_gets_its_label_is_no_longer_hidden(workflow):
    edits = ["kind: relabel, output: Log, to: null", "kind: set-action, step: B, port: log, action: hide"]
    written = made(workflow, *edits, "kind: expose-output, step: B, port: log, label: Notes").written
    assert ("HideDatasetAction", "log") not in step(written, "B").actions


def test_no_step_is_made_up_for_a_subworkflow_that_is_only_a_link(tools):
    old = mixer_workflow("gxformat2", tools)
    new = old + "  Linked:\n    run: https://example.org/linked.ga\n"
    derived = derive_changeset(compare(view(old), view(new)))
    assert (derived.changeset.entries, [change.kind for change in derived.left]) == ([], ["add-step"])


def test_an_input_may_change_type_before_its_consumers_get_another_source(workflow):
    rewires = [f"kind: rewire, step: A, port: {port}, source: Ref" for port in ("input", "more_0|file")]
    written = made(workflow, "kind: set-input, input: In, type: text", *rewires).written
    assert (step(written, "In").kind, wiring(written, "A")["input"]) == ("parameter", ["Ref/output"])


def test_a_draft_may_use_an_unlisted_port_unless_it_is_a_near_miss():
    workflow = "class: GalaxyWorkflow\nsteps:\n  Trim: {tool_id: fastp, out: [report_json]}\n"
    expose = "kind: expose-output, step: Trim, label: Summary, port: "
    assert edit(workflow, expose + "out1", drafting=True).blocked == []
    [outcome] = edit(workflow, expose + "reportjson", drafting=True).blocked
    assert 'did you mean "report_json"' in outcome.missing
