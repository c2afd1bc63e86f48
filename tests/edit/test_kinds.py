"""Each kind of edit, in both formats: what it does, and when it is refused."""

import pytest

from gxsmith.diff import compare
from gxsmith.edit.kinds import KINDS
from support.editing import CUT, WORKFLOWS, chain, changed_lines, edit, made, step, text_of, view, wiring

INNER = {
    "class": "GalaxyWorkflow",
    "inputs": {"Table": "data"},
    "outputs": {"Copy": {"outputSource": "Copy it/out_file1"}},
    "steps": {"Copy it": {"tool_id": "cat1", "tool_version": "1.0.0", "in": {"input1": "Table"}}},
}
ADD_CUT = {"kind": "add-step", "label": "Names", "pin": CUT, "in": {"input": {"step": "Keep the top species"}}}
ADD_CUT["in"]["input"]["port"] = "out_file1"
SUM = "[Rank the species, Sum the counts]"
SWITCH = "kind: add-input, label: Count them, type: boolean, default: true"
CASES = {
    "change-parameter": (
        [f"kind: change-parameter, step: {SUM}, parameter: operations_0|optype, value: max"],
        ['step "Sum the counts" in step "Rank the species": "operations_0|optype" changed from "sum" to "max"'],
    ),
    "change-parameter of an input": (
        ["kind: change-parameter, input: Number of species, value: '5'"],
        ['input "Number of species": default changed from 3 to 5'],
    ),
    "relabel": (
        ["kind: relabel, input: [Rank the species, Sightings], to: Rows"],
        ['input "Rows" in step "Rank the species": label changed from "Sightings" to "Rows"'],
    ),
    "relabel of an inner output": (
        ["kind: relabel, output: [Rank the species, Ranked totals], to: 'Totals: a/b'"],
        ['output "Totals: a/b" in step "Rank the species": label changed from "Ranked totals" to "Totals: a/b"'],
    ),
    "annotate": (
        ["kind: annotate, step: {tool: wc_gnu}, to: Lines."],
        ['step "Count the sightings": annotation set to "Lines."'],
    ),
    "set-metadata": (
        ["kind: set-metadata, field: release, value: 0.10"],
        ['workflow: release changed from "0.1" to "0.10"'],
    ),
    "expose-output": (
        ["kind: expose-output, step: Drop empty counts, port: out_file1, label: Seen"],
        [
            'step "Drop empty counts": port "out_file1" is no longer hidden',
            'output "Seen": added, from step "Drop empty counts", port "out_file1"',
        ],
    ),
    "add-output": (
        ["kind: add-output, input: Sighting table, label: Original"],
        ['output "Original": added, from input "Sighting table"'],
    ),
    "remove-output": (["kind: remove-output, output: Sighting count"], ['output "Sighting count": removed']),
    "remove-step": (
        ["kind: remove-step, step: Count the sightings"],
        ['step "Count the sightings": removed', 'output "Sighting count": removed'],
    ),
    "rewire": (
        ["kind: rewire, step: Count the sightings, port: input1, source: {input: Sighting table}"],
        [
            'step "Count the sightings": "input1" now takes input "Sighting table" instead of '
            'step "Drop empty counts", port "out_file1"'
        ],
    ),
    "add-input": (
        ["kind: add-input, label: Sites, collection_type: list, format: bed, optional: true"],
        ['input "Sites": added (optional collection)'],
    ),
    "set-input": (
        ["kind: set-input, input: Sighting table, format: null, optional: true"],
        ['input "Sighting table": format removed (was ["tabular"])', 'input "Sighting table": optional set to true'],
    ),
    "insert-step": (
        [{"kind": "insert-step", "label": "Cut", "pin": CUT, "before": "Count the sightings"}],
        [
            'step "Cut": added (Cut1 1.0.2), fed by step "Drop empty counts", port "out_file1"',
            'step "Count the sightings": "input1" now takes step "Cut", port "out_file1" instead of '
            'step "Drop empty counts", port "out_file1"',
        ],
    ),
    "replace-subworkflow": (
        [
            "kind: add-subworkflow, label: Extra, in: {Old: Sighting table}, "
            "workflow: {class: GalaxyWorkflow, inputs: {Old: data}, steps: {}}",
            "kind: replace-subworkflow, step: Extra, ports: {Old: New}, "
            "workflow: {class: GalaxyWorkflow, inputs: {New: data}, steps: {}}",
        ],
        ['step "Extra": added (subworkflow), fed by input "Sighting table"'],
    ),
    "remove-input": (
        [
            "kind: remove-input, input: Number of species",
            "kind: rewire, step: Keep the top species, port: lineNum, source: null",
            "kind: change-parameter, step: Keep the top species, parameter: lineNum, value: 4",
        ],
        [
            'input "Number of species": removed',
            'step "Keep the top species": "lineNum" set to 4',
            'step "Keep the top species": "lineNum" disconnected from input "Number of species"',
        ],
    ),
    "extract-input": (
        ["kind: extract-input, step: Drop empty counts, parameter: cond, label: Filter"],
        ['input "Filter": added (text, default "c3>0")', 'step "Drop empty counts": "cond" now takes input "Filter"'],
    ),
    "set-when": (
        [SWITCH, "kind: set-when, step: Count the sightings, source: {input: Count them}"],
        [
            'input "Count them": added (boolean, default true)',
            'step "Count the sightings": when set to "$(inputs.when)"',
            'step "Count the sightings": "when" now takes input "Count them"',
        ],
    ),
    "set-action": (
        ["kind: set-action, step: Count the sightings, port: out_file1, action: add_tags, value: [a, b]"],
        ['step "Count the sightings": add_tags on port "out_file1" set to ["a", "b"]'],
    ),
    "add-step": ([ADD_CUT], ['step "Names": added (Cut1 1.0.2), fed by step "Keep the top species", port "out_file1"']),
    "replace-tool": (
        ["kind: replace-tool, step: Drop empty counts, pin: {id: Filter1, version: 1.10}"],
        ['step "Drop empty counts": Filter1 version changed from "1.1.1" to "1.10"'],
    ),
    "add-subworkflow": (
        [{"kind": "add-subworkflow", "label": "Twin", "workflow": INNER, "in": {"Table": "Sighting table"}}],
        ['step "Twin": added (subworkflow), fed by input "Sighting table"'],
    ),
    "add-comment": (["kind: add-comment, text: Ranking, steps: [Rank the species]"], ['frame "Ranking": added']),
    "set-comment": (
        ["kind: set-comment, comment: Clean the table, text: Tidy"],
        ['frame "Tidy": text changed from "Clean the table" to "Tidy"'],
    ),
    "remove-comment": (["kind: remove-comment, comment: {index: 0}"], ['frame "Clean the table": removed']),
}
REFUSALS = [
    ("kind: relabel, step: Drop the heder, to: X", 'did you mean "Drop the header"'),
    ("kind: relabel, step: Drop the header, to: Sighting table", "is taken by input"),
    ("kind: relabel, output: Top species, to: null", "the report names"),
    ("kind: remove-step, step: Drop empty counts", 'step "Count the sightings" (its input "input1")'),
    ("kind: remove-input, input: Number of species", 'step "Keep the top species"'),
    ("kind: remove-output, output: [Rank the species, Ranked totals]", 'step "Keep the top species"'),
    ("kind: rewire, step: Drop the header, port: input, source: Keep the top species/out_file1", "close a cycle"),
    ("kind: rewire, step: Drop the header, port: input, source: {input: Number of species}", "it takes data"),
    ("kind: rewire, step: Drop the header, port: num_lines, source: {input: Sighting table}", "it takes a value"),
    ("kind: rewire, step: Rank the species, port: Sighting, source: Sighting table", 'did you mean "Sightings"'),
    ("kind: rewire, step: Drop the header, port: input, source: {step: [Rank the species, Sort by total]}", "border"),
    ("kind: expose-output, step: Rank the species, port: Totals, label: X", 'has no port "Totals"'),
    ("kind: expose-output, step: Count the sightings, port: out_file1, label: X", "already is the output"),
    ("kind: change-parameter, step: Keep the top species, parameter: lineNum, value: 2", "comes from input"),
    ("kind: change-parameter, step: [Rank the species, Sum the counts], parameter: optyp, value: max", "operations_0"),
    ("kind: change-parameter, step: Drop the header, parameter: num_lines|x, value: 2, new: true", "a plain value"),
    ("kind: change-parameter, input: Number of species, value: many", "cannot be the default"),
    ("kind: set-when, step: Drop the header, source: {input: Sighting table}", "type boolean, not data"),
    ("kind: set-when, step: Drop the header", "would bring in a fault"),
    ("kind: add-input, label: Extra, within: Rank the species", "would bring in a fault"),
    ("kind: add-step, label: New, tool: cat1", "no tool is known|no definition"),
]


@pytest.fixture(params=WORKFLOWS)
def workflow(request):
    return WORKFLOWS[request.param]


def test_every_kind_has_a_case():
    assert CASES.keys() >= KINDS.keys()


@pytest.mark.parametrize("name", CASES)
def test_an_edit_changes_just_what_it_says(workflow, name):
    edits, expected = CASES[name]
    changes = compare(view(text_of(workflow)), view(made(workflow, *edits).text)).changes
    assert sorted(change.sentence for change in changes) == sorted(expected)


@pytest.mark.parametrize("name", CASES)
def test_line_ends_and_the_byte_order_mark_stay(workflow, name):
    def windows(text):
        return "\ufeff" + text.replace("\n", "\r\n")

    edits, _ = CASES[name]
    assert made(windows(text_of(workflow)), *edits).text == windows(made(workflow, *edits).text)


@pytest.mark.parametrize(("refused", "cause"), REFUSALS)
def test_a_refused_edit_leaves_no_trace_and_the_others_proceed(workflow, refused, cause):
    other = "kind: annotate, step: Count the sightings, to: Lines."
    edited = edit(workflow, refused, other)
    [outcome] = edited.blocked
    assert outcome.number == 1
    assert any(words in f"{outcome.reason} {outcome.missing}" for words in cause.split("|"))
    assert edited.text == made(workflow, other).text


def test_a_value_keeps_the_spelling_of_the_one_it_replaces():
    change = "kind: change-parameter, step: Drop the header, parameter: num_lines, value: {}"
    for value in ("2", "'2'"):
        assert '\\"num_lines\\": \\"2\\"' in made(WORKFLOWS["ga"], change.format(value)).text
        lab = WORKFLOWS["gxformat2"]
        assert changed_lines(lab, made(lab, change.format(value)).text) == ["-num_lines: 1", "+num_lines: 2"]


def test_no_and_yes_stay_words(workflow):
    change = "kind: change-parameter, step: [Rank the species, Sum the counts], parameter: {}, value: no"
    edited = made(workflow, change.format("operations_0|opround"), change.format("ignorecase"))
    state = step(edited.written, "Sum the counts").state
    assert state["operations"][0]["opround"] == "no"
    assert state["ignorecase"] is False


def test_an_anchor_is_the_label_at_its_turn(workflow):
    edited = made(
        workflow,
        "kind: relabel, step: Drop the header, to: Spare",
        "kind: relabel, step: Drop empty counts, to: Drop the header",
        "kind: relabel, step: Spare, to: Drop empty counts",
    )
    assert step(edited.written, "Drop the header").tool.id == "Filter1"
    assert wiring(edited.written, "Drop the header") == {"input": ["Drop empty counts/out_file1"]}


def test_a_removal_may_come_before_the_rewire_that_allows_it(workflow):
    edited = made(
        workflow,
        "kind: remove-step, step: Drop the header",
        "kind: rewire, step: Drop empty counts, port: input, source: Sighting table",
    )
    assert wiring(edited.written, "Drop empty counts") == {"input": ["Sighting table/output"]}
    assert [member.step.label for member in edited.written.comments[0].steps] == [
        "Drop empty counts",
        "Count the sightings",
    ]


def test_a_removal_that_cannot_stand_keeps_its_own_sources():
    edited = edit(chain(4), *(f"kind: remove-step, step: S{n}" for n in range(3)))
    assert len(edited.blocked) == 3
    assert edited.text == chain(4)


def test_the_report_follows(workflow):
    report = made(workflow, "kind: relabel, output: Top species, to: Best").written.metadata["report"]
    assert 'output="Best"' in report
    assert "# Top species" in report
    report = made(workflow, "kind: remove-output, output: Top species").written.metadata["report"]
    assert "history_dataset_as_table" not in report
    assert 'input="Sighting table"' in report


def test_rename_actions_follow_an_input(workflow):
    rename = (
        "kind: set-action, step: Keep the top species, port: out_file1, action: rename, value: '${Number of species}'"
    )
    edited = made(workflow, rename, "kind: relabel, input: Number of species, to: N")
    assert step(edited.written, "Keep the top species").actions["RenameDatasetAction", "out_file1"] == {
        "newname": "${N}"
    }


def test_an_extracted_input_is_led_through_the_subworkflow(workflow):
    edited = made(
        workflow, "kind: extract-input, step: [Rank the species, Sort by total], parameter: order, label: Order"
    )
    assert [each.definition for each in edited.written.all_steps() if each.label == "Order"] == [
        {"type": "text", "default": "DESC"}
    ] * 2
    assert wiring(edited.written, "Rank the species")["Order"] == ["Order/output"]


def test_an_output_may_move_to_the_step_that_takes_over(workflow):
    edited = made(
        workflow,
        ADD_CUT | {"in": {"input": "Sighting table"}},
        "kind: remove-step, step: Keep the top species",
        "kind: add-output, step: Names, port: out_file1, label: Top species",
    )
    assert 'output="Top species"' in edited.written.metadata["report"]
    assert edited.written.output_named("Top species").source.step.label == "Names"


def test_a_new_native_step_has_a_new_id_a_uuid_and_a_free_place():
    edits = "kind: remove-step, step: Count the sightings", ADD_CUT, ADD_CUT | {"label": "More names"}
    before, edited = view(text_of(WORKFLOWS["ga"])), made(WORKFLOWS["ga"], *edits)
    first, second = step(edited.written, "Names"), step(edited.written, "More names")
    assert [first.index, second.index] == [len(before.steps), len(before.steps) + 1]
    assert first.uuid != second.uuid
    assert first.uuid[14] == "4"
    for new in (first, second):
        others = (each.position for each in edited.written.steps if each is not new)
        assert all(abs(left - new.position[0]) >= 200 or abs(top - new.position[1]) >= 100 for left, top in others)
    assert made(WORKFLOWS["ga"], *edits).text == edited.text


def test_a_fault_that_was_there_does_not_block_and_one_in_a_report_must_be_meant(workflow):
    stale = {"kind": "set-metadata", "field": "report", "value": '```galaxy\njob_metrics(step="Gone")\n```\n'}
    assert "it would bring in a fault" in edit(workflow, stale).blocked[0].reason
    edited = made(workflow, stale | {"new": True})
    assert [fault.check for fault in edited.warnings] == ["report-stale"]
    assert made(edited.text, "kind: relabel, step: Drop the header, to: Behead").warnings == []
