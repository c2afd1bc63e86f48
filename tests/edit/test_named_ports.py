"""An edit follows the names of ports and conditions that its author gives, or is blocked."""

import pytest

from gxsmith.edit.changeset.command_line import changeset_from_words
from gxsmith.tools.toolbox import Toolbox
from support.editing import edit, made, step, view, wiring

JOIN = """<tool id="join" name="Join" version="1"><command>join</command>
<inputs>
  <param name="first" type="data" format="txt"/>
  <repeat name="more"><param name="other" type="data" format="txt"/></repeat>
  <param name="size" type="integer" value="1"/>
</inputs>
<outputs><data name="joined" format="txt"/></outputs></tool>
"""
WORKFLOW = """class: GalaxyWorkflow
inputs: {a: data, b: data, go: boolean}
outputs: {result: {outputSource: paste/joined}}
steps:
  paste:
    tool_id: %s
    tool_version: "1"
%s"""
PASTE = WORKFLOW % ("paste", "    in: {first: a, second: b}\n")
REPLACE = "kind: replace-tool, step: paste, tool: join, "


@pytest.fixture
def toolbox(tmp_path):
    (tmp_path / "join.xml").write_text(JOIN)
    return Toolbox(tool_dirs=[tmp_path])


@pytest.mark.parametrize(
    ("names", "choice"), [("ports: {first: frist}", "first"), ("outputs: {joined: joint}", "joined")]
)
def test_a_new_name_that_the_tool_lacks_is_blocked(toolbox, names, choice):
    [outcome] = edit(WORKFLOW % ("paste", "    in: {first: a}\n"), REPLACE + names, toolbox=toolbox).blocked
    assert "the new tool" in outcome.reason and choice in outcome.missing


def test_a_port_may_move_into_a_new_item_of_a_repeat(toolbox):
    edited = made(PASTE, REPLACE + "ports: {second: more_0|other}", toolbox=toolbox)
    assert set(wiring(view(edited.text), "paste")) == {"first", "more_0|other"}
    assert len(step(view(edited.text), "paste").state["more"]) == 1


def test_the_command_line_takes_a_mapping_or_a_list_of_names():
    [entry] = changeset_from_words("replace-tool", ["step=paste", "ports={a: b}", "drop=[size]"]).entries
    assert (entry.edit.ports, entry.edit.drop) == ({"a": "b"}, ["size"])


def test_a_connection_that_only_a_condition_reads_goes_with_it(toolbox):
    gated = WORKFLOW % ("join", "    in: {first: a, wanted: go}\n    when: $(inputs.wanted)\n")
    edited = made(gated, "kind: set-when, step: paste, when: null", toolbox=toolbox)
    assert edited.text == WORKFLOW % ("join", "    in: {first: a}\n")


def test_a_connections_default_can_become_an_input():
    fixed = WORKFLOW % ("join", "    in: {first: a, size: {default: 3}}\n")
    after = view(made(fixed, "kind: extract-input, step: paste, parameter: size, label: Size").text)
    link = step(after, "paste").connections["size"]
    assert (link.default, link.sources[0].step.definition["default"]) == (None, 3)


def test_a_value_that_becomes_an_input_keeps_its_comment():
    fixed = WORKFLOW % ("join", "    in:\n      first: a\n    state:\n      size: 3  # small\n      mode: x\n")
    text = made(fixed, "kind: extract-input, step: paste, parameter: size, label: Size").text
    assert "size: Size  # small\n" in text


def test_the_same_subworkflow_can_get_its_inputs_swapped():
    inner = "{class: GalaxyWorkflow, inputs: {x: data, y: data}, steps: {}}"
    start = "class: GalaxyWorkflow\ninputs: {a: data, b: data}\nsteps:\n  sub:\n    in: {x: a, y: b}\n"
    outer = f"{start}    run: {inner}\n"
    edited = made(outer, f"kind: replace-subworkflow, step: sub, workflow: {inner}, ports: {{x: y, y: x}}")
    links = step(view(edited.text), "sub").connections
    assert {name: link.sources[0].step.label for name, link in links.items()} == {"y": "a", "x": "b"}
