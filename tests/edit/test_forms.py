"""Edits keep each of the ways in which a workflow can be written."""

import json

import pytest

from gxsmith.update import update_workflow
from support.editing import as_native, changed_lines, edit, made, step, view, wiring, write_changeset

LINKS = """\
class: GalaxyWorkflow
inputs:
  Left: data
  Right: data
steps:
  - tool_id: cat1
    state:
      input1: {$link: Left}
      queries:
        - input2: {$link: Right}
  - id: Top
    tool_id: Show beginning1
    in: [{id: input, source: 2/out_file1}]
    runtime_inputs: [lineNum]
outputs:
  Result: Top/out_file1
"""
SHARED = """\
class: GalaxyWorkflow
inputs: {In: data}
outputs: {}
steps:
  One: &cut
    tool_id: Cut1
    in: {input: In}
    state: &columns {columnList: c1}
  Two:
    <<: *cut
  Three:
    tool_id: Cut1
    in: {input: In}
    state: *columns
"""
NUMBERED = """\
class: GalaxyWorkflow
inputs: {In: data}
outputs: {Result: {outputSource: "Inner/2:out_file1"}}
steps:
  Inner:
    in: {Table: In}
    run:
      class: GalaxyWorkflow
      inputs: {Table: data}
      outputs: {_anonymous_output_1: {outputSource: Kept/out_file1}}
      steps:
        Spare: {tool_id: cat1, in: {input1: Table}}
        Kept: {tool_id: cat1, in: {input1: Table}}
"""


@pytest.mark.parametrize(
    ("change", "lines"),
    [
        (
            "kind: relabel, input: Right, to: B",
            ["-Right: data", "+B: data", "-- input2: {$link: Right}", "+- input2: {$link: B}"],
        ),
        (
            "kind: add-input, label: Third",
            [
                "+Third:",
                "+type: data",
                "-in: [{id: input, source: 2/out_file1}]",
                "+in: [{id: input, source: 3/out_file1}]",
            ],
        ),
        (
            "kind: rewire, step: {index: 2}, port: input1, source: Right",
            ["-input1: {$link: Left}", "+input1: {$link: Right}"],
        ),
        (
            "kind: change-parameter, step: Top, parameter: lineNum, value: 2",
            ["-runtime_inputs: [lineNum]", "+state:", "+lineNum: 2"],
        ),
        (
            "kind: relabel, step: Top, to: Head",
            ["-- id: Top", "+- id: Head", "-Result: Top/out_file1", "+Result: Head/out_file1"],
        ),
        ("kind: set-input, input: Left, optional: true", ["-Left: data", "+Left:", "+type: data", "+optional: true"]),
    ],
)
def test_links_positions_and_shorthands(change, lines):
    assert changed_lines(LINKS, made(LINKS, change).text) == lines


@pytest.mark.parametrize("label", ["One", "Two", "Three"])
def test_a_change_to_a_shared_block_reaches_one_step(label):
    written = made(SHARED, f"kind: change-parameter, step: {label}, parameter: columnList, value: c2").written
    columns = {each.label: each.state["columnList"] for each in written.steps[1:]}
    assert columns == {"One": "c1", "Two": "c1", "Three": "c1", label: "c2"}


def test_a_label_that_would_capture_a_reference_does_not():
    edited = made(
        SHARED,
        "kind: rewire, step: Three, port: input, source: One/out, new: true",
        "kind: relabel, step: Two, to: One/out",
    )
    assert wiring(edited.written, "Three") == {"input": ["One/out"]}
    assert step(edited.written, "Three").connections["input"].sources[0].step.label == "One"


@pytest.mark.parametrize("text", [NUMBERED, as_native(NUMBERED)], ids=["gxformat2", "ga"])
def test_an_output_known_by_number_survives_a_removal_before_it(text):
    written = made(text, "kind: remove-step, step: [Inner, Spare]").written
    inner = step(written, "Inner").subworkflow.output_named(written.outputs[0].source.port)
    assert (inner.label, inner.source.step.label) == ("2:out_file1", "Kept")


def test_an_old_export_stays_encoded_twice():
    workflow = json.loads(as_native(SHARED))
    stored = {"columnList": '"c1"', "more": '{"keep": "5",  "n": "1"}', "__page__": 0}
    workflow["steps"]["1"]["tool_state"] = json.dumps(stored)
    edited = made(json.dumps(workflow), "kind: change-parameter, step: One, parameter: columnList, value: c2")
    assert json.loads(json.loads(edited.text)["steps"]["1"]["tool_state"]) == stored | {"columnList": '"c2"'}


def test_an_edit_inside_an_imported_subworkflow_changes_that_file(tmp_path):
    outer = "class: GalaxyWorkflow\ninputs: {A: data}\nsteps:\n  Sub: {run: inner.gxwf.yml, in: {In: A}}\n"
    (tmp_path / "inner.gxwf.yml").write_text(SHARED)
    (tmp_path / "outer.gxwf.yml").write_text(outer)
    update_workflow(tmp_path / "outer.gxwf.yml", write_changeset(tmp_path, "kind: relabel, input: [Sub, In], to: T"))
    assert (tmp_path / "outer.gxwf.yml").read_text() == outer.replace("{In: A}", "{T: A}")
    assert (tmp_path / "inner.gxwf.yml").read_text() == SHARED.replace("{In:", "{T:").replace(": In}", ": T}")


def test_what_is_not_understood_keeps_its_bytes():
    text = SHARED + "  Odd: 7\nx-notes: {kept:   'as is'}\n"
    assert made(text, "kind: remove-step, step: Three").text.endswith(
        "<<: *cut\n  Odd: 7\nx-notes: {kept:   'as is'}\n"
    )


class TestReportedCases:
    def test_bare_step_source(self, shared):
        brook = shared / "cases/bare-step-source/brook.gxwf.yml"
        assert changed_lines(brook, made(brook, "kind: relabel, step: Tidy, to: Neat").text) == [
            *("-outputSource: Tidy", "+outputSource: Neat", "-Tidy:", "+Neat:", "-input: Tidy", "+input: Neat")
        ]
        [outcome] = edit(brook, "kind: remove-step, step: Tidy").blocked
        assert 'step "Top rows"' in outcome.reason
        assert 'output "Tidy table"' in outcome.reason
        assert made(brook, "kind: relabel, output: [Tidy, output], to: Clean").text.count(": Tidy/Clean\n") == 2

    @pytest.mark.parametrize("change", ["input: Day, to: Morning", "step: Sort/Rank, to: Rank"])
    def test_slash_in_label(self, shared, change):
        pond = shared / "cases/slash-in-label/pond.gxwf.yml"
        text = made(pond, f"kind: relabel, {change}").text
        assert len(changed_lines(pond, text)) == 4
        assert wiring(view(text), "Pool")["queries_0|input2"] == ["Day/Night counts/output"]

    def test_unlabelled_steps(self, shared):
        marsh = shared / "cases/unlabeled-steps/marsh.ga"
        [outcome] = edit(marsh, "kind: annotate, step: {tool: Cut1}, to: X").blocked
        assert "1 (no label) and 3 (no label)" in outcome.reason
        edited = made(marsh, "kind: annotate, step: {index: 1}, to: Step", "kind: annotate, input: '1', to: Input")
        assert [each.annotation for each in edited.written.steps[1:3]] == ["Step", "Input"]
        assert edited.text.count('"label": null') == marsh.read_text().count('"label": null')

    def test_report_references(self, shared):
        meadow = shared / "cases/report-label-references/meadow.ga"
        before = view(meadow.read_text()).metadata["report"]
        for noun, old in (("output", "Top rows"), ("step", "Top rows"), ("input", "Counts")):
            report = made(meadow, f"kind: relabel, {noun}: {old}, to: New").written.metadata["report"]
            assert report == before.replace(f'{noun}="{old}"', f'{noun}="New"') != before

    @pytest.mark.parametrize("name", ["before.ga", "after-same.ga"])
    def test_each_file_keeps_its_spelling_of_accents(self, shared, name):
        path = shared / "cases/reexport-noise" / name
        text = made(path, "kind: annotate, step: Drop empty, to: Zéro").text
        assert len(changed_lines(path, text)) == 2
        assert ("Zéro" in text) == (name == "before.ga")
