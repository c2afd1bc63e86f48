"""A condition may read one of its tool's own parameters. Both then follow an edit."""

import pytest

from gxsmith.diff import compare
from gxsmith.edit.derive.run import derive_changeset
from gxsmith.tools.toolbox import Toolbox
from support.editing import CUT, as_native, edit, made, step, view

OLD = '<param name="table" type="data"/><param name="word" type="text"/>'
NEW = '<param name="table" type="data"/><repeat name="rules" min="1"><param name="word" type="text"/></repeat>'
OTHER = '<param name="file" type="data"/><repeat name="more"><param name="extra" type="data"/></repeat>'
WORKFLOW = """class: GalaxyWorkflow
inputs: {Table: data, Second: data, Word: text, Run: boolean}
steps:
  Find:
    tool_id: find
    tool_version: "1"
    when: $(inputs.word != '')
    in: {table: Table, word: Word}
"""


@pytest.fixture
def toolbox(tmp_path):
    for name, version, inputs in (("find", 1, OLD), ("find", 2, NEW), ("seek", 1, OTHER)):
        outputs = '<outputs><data name="out" format="tabular"/></outputs>'
        text = f'<tool id="{name}" name="{name}" version="{version}"><inputs>{inputs}</inputs>{outputs}</tool>'
        (tmp_path / f"{name}{version}.xml").write_text(text)
    return Toolbox(tool_dirs=[tmp_path], offline=True)


@pytest.mark.parametrize("form", [str, as_native])
def test_a_moved_parameter_keeps_its_connection_and_its_condition(toolbox, form):
    old = form(WORKFLOW)
    edited = made(old, 'kind: replace-tool, step: Find, version: "2"', toolbox=toolbox)
    found = step(edited.written, "Find")
    assert (list(found.connections), found.when) == (["table", "rules_0|word"], "$(inputs[\"rules_0|word\"] != '')")
    derived = derive_changeset(compare(view(old), view(edited.text), toolbox), toolbox)
    assert (derived.blocked, derived.left) == ([], [])


def test_a_read_through_a_repeat_follows_a_renamed_port(toolbox):
    text = WORKFLOW.replace("word: Word", "queries_0|second: Second").replace(
        "word != ''", "queries[0].second !== null"
    )
    change = "kind: replace-tool, step: Find, tool: seek, ports: {table: file, queries_0|second: more_0|extra}"
    assert step(made(text, change, toolbox=toolbox).written, "Find").when == '$(inputs["more_0|extra"] !== null)'


def test_data_that_a_condition_reads_goes_to_the_new_tool(toolbox):
    text = WORKFLOW.replace(", word: Word", "").replace("word != ''", "table !== null")
    found = step(
        made(text, "kind: replace-tool, step: Find, tool: seek, ports: {table: file}", toolbox=toolbox).written, "Find"
    )
    assert (list(found.connections), found.when) == (["file"], "$(inputs.file !== null)")


def test_a_condition_does_not_take_over_an_inner_input():
    inner = "{class: GalaxyWorkflow, inputs: {when: boolean}, steps: {}}"
    text = "class: GalaxyWorkflow\ninputs: {Keep: boolean, Run: boolean}\nsteps:\n"
    text += f"  Sub:\n    in: {{when: Keep}}\n    run: {inner}\n"
    edited = edit(text, "kind: set-when, step: Sub, source: Run")
    assert "of its own" in edited.blocked[0].reason and edited.text == text


def test_only_the_named_source_goes_through_an_inserted_step():
    text = "class: GalaxyWorkflow\ninputs: {A: data, B: data, C: data}\nsteps:\n"
    text += "  Pool: {tool_id: pool, tool_version: '1', in: {files: [A, B, C]}}\n"
    written = made(text, {"kind": "insert-step", "label": "New", "before": "Pool", "after": "B", "pin": CUT}).written
    feeders = [[source.step.label for source in step(written, label).sources()] for label in ("New", "Pool")]
    assert feeders == [["B"], ["A", "New", "C"]]


def test_a_placeholder_does_not_become_a_default():
    text = WORKFLOW.replace(", word: Word}", "}\n    state: {word: '${Word}'}")
    change = "kind: extract-input, step: Find, parameter: word, label: Term"
    assert edit(text, change).blocked
    assert "default" not in step(made(text, change + ", default: null").written, "Term").definition


def test_an_action_goes_to_the_only_output_of_the_definition(toolbox):
    written = made(WORKFLOW, "kind: set-action, step: Find, action: rename, value: Hits", toolbox=toolbox).written
    assert list(step(written, "Find").actions) == [("RenameDatasetAction", "out")]


def test_a_new_value_takes_the_place_of_a_connections_default(toolbox):
    text = WORKFLOW.replace("word: Word}", "word: {default: old}}").replace("    when: $(inputs.word != '')\n", "")
    edited = made(text, "kind: replace-tool, step: Find, state: {rules_0|word: new}", toolbox=toolbox)
    assert "word: new" in edited.text and "old" not in edited.text


def test_an_item_that_a_rename_action_names_stays():
    text = WORKFLOW.replace("word: Word}", "more_0|extra: Second}\n    state: {more: [{}]}")
    text = text.replace("when: $(inputs.word != '')", "out: {out: {rename: '#{more_0.extra}'}}")
    assert (
        "rename action"
        in edit(text, "kind: change-parameter, step: Find, parameter: more_0, unset: true").blocked[0].reason
    )
