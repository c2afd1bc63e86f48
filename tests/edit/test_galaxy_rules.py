"""No edit writes what Galaxy would refuse or ignore, and set-when can add a step's bypass."""

import pytest

from gxsmith.edit.engine import new_faults
from gxsmith.validation import check_workflow
from gxsmith.validation.engine import CHECKS
from support.editing import WORKFLOWS, edit, made, step, wiring

both_formats = pytest.mark.parametrize("workflow", WORKFLOWS.values(), ids=WORKFLOWS)
HARMLESS = ("kind: set-metadata, field: license, value: Apache-2.0", "kind: add-comment, text: Fine")
SWITCH = "kind: add-input, label: Go, type: boolean, default: true"
BAD_SUBWORKFLOW = "{class: GalaxyWorkflow, uuid: x, inputs: {In: {type: data, optional: true}}, steps: {}}"


def blocked_numbers(edited):
    return [outcome.number for outcome in edited.blocked]


@both_formats
@pytest.mark.parametrize(
    "bad",
    [
        "kind: add-comment, text: Hello, style: {color: purple}",
        "kind: set-comment, comment: {index: 0}, style: {size: [1]}",
        "kind: set-metadata, field: creator, value: [{class: Robot}]",
        "kind: add-input, label: Pairs, collection_type: 'list:pair', optional: true",
        "kind: add-input, label: Name, type: text, optional: true, validators: [{type: regex, expression: (}]",
        "kind: add-input, label: Size, type: text, optional: true, restrictions: [21, 33]",
        "kind: add-step, label: Pick, type: pick_value, in: {input_0: Sighting table}, state: {mode: first}",
        f"kind: relabel, output: Top species, to: {'x' * 256}",
        f"kind: add-subworkflow, label: Inner, workflow: {BAD_SUBWORKFLOW}",
    ],
    ids=lambda text: text[6:40],
)
def test_only_the_edit_that_galaxy_would_refuse_is_blocked_whatever_it_says(workflow, bad):
    assert blocked_numbers(edit(workflow, HARMLESS[0], f"{bad}, new: true", HARMLESS[1])) == [2]


@pytest.mark.parametrize("bad", ["field: doi, value: [10.1000/1]", f"field: readme, value: {'x' * 20_001}"], ids=len)
@pytest.mark.parametrize("within", ["", ", within: Rank the species"])
def test_metadata_is_blamed_at_every_depth(bad, within):
    assert blocked_numbers(edit(WORKFLOWS["ga"], f"kind: set-metadata, {bad}{within}", *HARMLESS)) == [1]


def test_a_workflow_needs_a_name_and_a_subworkflow_only_the_key():
    removal = "kind: set-metadata, field: name, value: null"
    assert blocked_numbers(edit(WORKFLOWS["ga"], removal, *HARMLESS)) == [1]
    edited = edit(WORKFLOWS["ga"], f"{removal}, within: Rank the species")
    assert not edited.blocked
    steps = edited.written.document.data["steps"].values()
    assert [raw["subworkflow"]["name"] for raw in steps if raw["type"] == "subworkflow"] == [""]


def test_an_old_fault_of_the_same_kind_is_not_blamed():
    broken = WORKFLOWS["ga"].read_text().replace('"license": "MIT"', '"license": "MIT", "doi": ["x"]', 1)
    new = "kind: set-metadata, field: doi, value: [y], within: Rank the species"
    assert blocked_numbers(edit(broken, *HARMLESS)) == []
    assert blocked_numbers(edit(broken, new, *HARMLESS)) == [1]


def test_what_gxformat2_drops_is_blocked_unless_it_is_meant():
    readme = "kind: set-metadata, field: readme, value: Ranks species."
    [blocked] = edit(WORKFLOWS["gxformat2"], readme).blocked
    assert 'drops "readme"' in blocked.reason
    assert [found.check for found in made(WORKFLOWS["gxformat2"], f"{readme}, new: true").warnings] == [
        "setting-dropped"
    ]
    assert made(WORKFLOWS["gxformat2"], readme, drafting=True).warnings


@both_formats
def test_a_bypass_takes_over_every_user(workflow):
    bypass = "kind: set-when, step: Drop empty counts, source: Go, bypass: true"
    edited = made(workflow, SWITCH, bypass)
    pick = step(edited.written, "Drop empty counts or its bypass")
    assert wiring(edited.written, pick.label) == {
        "input_0": ["Drop empty counts/out_file1"],
        "input_1": ["Drop the header/out_file1"],
    }
    users = [user.label for user in edited.written.steps if any(source.step is pick for source in user.sources())]
    assert sorted(users) == ["Count the sightings", "Rank the species"]
    assert [found.message for found in check_workflow(edited.written) if found.severity == "error"] == []
    assert [outcome.status for outcome in made(edited.text, bypass).outcomes] == ["unchanged"]


@both_formats
def test_an_output_moves_to_the_bypass(workflow):
    edited = made(workflow, SWITCH, "kind: set-when, step: Keep the top species, source: Go, bypass: Sighting table")
    assert edited.written.output_named("Top species").source.step.label == "Keep the top species or its bypass"


@both_formats
@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ("bypass: Drop empty counts/out_file1", "itself"),
        ("bypass: Keep the top species/out_file1", "cycle"),
        ("bypass: true, port: log", "nothing uses"),
        ("bypass: Number of species", "value"),
    ],
)
def test_a_bypass_that_cannot_work_is_blocked_whole(workflow, fields, reason):
    edited = edit(workflow, SWITCH, f"kind: set-when, step: Drop empty counts, source: Go, {fields}")
    [blocked] = edited.blocked
    assert reason in blocked.reason
    assert step(edited.written, "Drop empty counts").when is None


@both_formats
@pytest.mark.parametrize(
    "ignored",
    [
        "kind: set-input, input: Sighting table, collection_type: list",
        "kind: set-input, input: Number of species, suggestions: [a]",
        "kind: add-input, label: Names, type: text, optional: true, format: txt",
        "kind: set-action, step: Rank the species, port: Ranked totals, action: rename, value: Ranks",
        "kind: set-action, step: Drop the header, port: out_file1, action: RenameAction, value: {newname: x}",
        "kind: set-action, step: Drop the header, port: out_file1, action: rename, value: '#{absent}'",
    ],
    ids=lambda text: text[6:],
)
def test_what_galaxy_would_ignore_is_blocked(workflow, ignored):
    assert blocked_numbers(edit(workflow, ignored, *HARMLESS)) == [1]


@both_formats
def test_a_step_made_optional_with_no_bypass_is_warned_of(workflow):
    condition = "kind: set-when, step: Drop empty counts, source: Go"
    assert "skipped-required" in [found.check for found in made(workflow, SWITCH, condition).warnings]
    assert made(workflow, SWITCH, f"{condition}, bypass: true").warnings == []


def test_the_engine_names_only_checks_that_exist():
    named = new_faults._IGNORED | new_faults._RISKS | new_faults._REFUSED_AT_IMPORT
    assert [check for check in named if CHECKS.get(check) is None] == []
