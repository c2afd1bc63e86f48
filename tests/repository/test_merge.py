"""Two versions of a workflow merge by meaning, on the command line and under git."""

import json
import os
import random
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gxsmith import load_workflow
from gxsmith.validation import check_workflow
from support.editing import CUT, WORKFLOWS, changed_lines, differences, edit, made, step, text_of, view, wiring
from support.folders import git
from support.history import History
from support.merging import merged
from support.random_edits import any_edits

both_formats = pytest.mark.parametrize("workflow", WORKFLOWS.values(), ids=WORKFLOWS)
SUM = "kind: change-parameter, step: [Rank the species, Sum the counts], parameter: "
REMOVE = "kind: remove-step, step: Count the sightings"
USE = "kind: rewire, step: Keep the top species, port: input, source: Count the sightings/out_file1"
ANNOTATE = "kind: annotate, step: Drop the header, to: Theirs."


def merged_edits(workflow, ours, theirs, **options):
    return merged(text_of(workflow), made(workflow, *ours).text, made(workflow, *theirs).text, **options)


def errors(text):
    return [fault.message for fault in check_workflow(view(text)) if fault.severity == "error"]


def as_the_editor_saves(text):
    """A .ga file with its steps numbered backwards and moved."""
    raw = json.loads(text)
    last = max(map(int, raw["steps"]))
    for each in raw["steps"].values():
        each["id"] = last - each["id"]
        each["position"] = {"left": 10 * each["id"], "top": 5}
        for link in each["input_connections"].values():
            link["id"] = last - link["id"]
    for comment in raw["comments"]:
        comment["child_steps"] = [last - number for number in comment["child_steps"]]
    raw["steps"] = {str(each["id"]): each for each in reversed(raw["steps"].values())}
    return json.dumps(raw, indent=2)


def test_two_parameters_of_one_step_merge_though_one_side_was_renumbered():
    base = text_of(WORKFLOWS["ga"])
    ours = made(base, SUM + "groupcol, value: 1").text
    merge = merged(base, ours, as_the_editor_saves(made(base, SUM + "ignorecase, value: false").text))
    state = step(view(merge.text), "Sum the counts").state
    assert (merge.conflicts, state["groupcol"], state["ignorecase"]) == ([], "1", False)
    assert len(changed_lines(ours, merge.text)) == 2


@both_formats
def test_steps_that_both_sides_add_get_distinct_ids(workflow):
    one, other = ([{"kind": "add-step", "label": name, "pin": CUT, "in": {"input": "Sighting table"}}] for name in "AB")
    result = view(merged_edits(workflow, one, other).text)
    assert len({step(result, name).index for name in "AB"}) == 2
    assert wiring(result, "B") == {"input": ["Sighting table/output"]}


@both_formats
@pytest.mark.parametrize(("prefer", "value"), [(None, "1"), ("ours", "1"), ("theirs", "3")])
def test_a_conflict_names_three_values_and_the_rest_comes_in(workflow, prefer, value):
    merge = merged_edits(workflow, [SUM + "groupcol, value: 1"], [SUM + "groupcol, value: 3", ANNOTATE], prefer=prefer)
    [conflict] = merge.conflicts
    assert all(word in conflict.ours + conflict.theirs for word in ("Sum the counts", "groupcol", "1", "2", "3"))
    assert merge.is_complete == (prefer is not None)
    assert str(step(view(merge.text), "Sum the counts").state["groupcol"]) == value
    assert step(view(merge.text), "Drop the header").annotation == "Theirs."


@both_formats
@pytest.mark.parametrize(("ours", "theirs"), [(REMOVE, USE), (USE, REMOVE)])
@pytest.mark.parametrize("prefer", ["ours", "theirs"])
def test_a_removal_clashes_with_a_new_use_and_either_side_can_win(workflow, ours, theirs, prefer):
    merge = merged_edits(workflow, [ours], [theirs], prefer=prefer)
    has_step = "Count the sightings" in [each.label for each in view(merge.text).steps]
    assert (len(merge.conflicts), merge.is_complete, errors(merge.text)) == (1, True, [])
    assert has_step == (view(merge.text).output_named("Sighting count") is not None)
    assert has_step == ({"ours": ours, "theirs": theirs}[prefer] == USE)


@both_formats
def test_two_new_uses_of_a_removed_step_by_one_step_are_one_conflict(workflow):
    twice = USE.replace("port: input", "port: other, new: true")
    assert len(merged_edits(workflow, [REMOVE], [USE, twice]).conflicts) == 1


@both_formats
def test_changes_that_are_an_error_only_together_conflict_in_either_order(workflow):
    base = made(workflow, "kind: add-input, label: Spare").text
    retyped = made(base, "kind: set-input, input: Spare, type: text").text
    used = made(base, {"kind": "add-step", "label": "Cut", "pin": CUT, "in": {"input": "Spare"}}, ANNOTATE).text
    for ours, theirs in ((retyped, used), (used, retyped)):
        merge = merged(base, ours, theirs)
        assert (merge.is_complete, errors(merge.text)) == (False, [])
        assert step(view(merge.text), "Drop the header").annotation == "Theirs."


@both_formats
def test_a_step_that_wins_over_its_removal_keeps_its_output_in_either_order(workflow):
    kept = ["kind: annotate, step: Count the sightings, to: Needed."]
    removed = ["kind: rewire, output: Sighting count, source: Drop the header/out_file1", REMOVE]
    for ours, theirs, prefer in ((kept, removed, "ours"), (removed, kept, "theirs")):
        output = view(merged_edits(workflow, ours, theirs, prefer=prefer).text).output_named("Sighting count")
        assert output.source.step.label == "Count the sightings"


@both_formats
@pytest.mark.parametrize("prefer", ["ours", "theirs"])
def test_a_connection_to_an_inner_input_clashes_with_its_removal(workflow, prefer):
    base = made(workflow, "kind: add-input, label: More, optional: true, within: Rank the species").text
    connected = made(base, "kind: rewire, step: Rank the species, port: More, source: Sighting table").text
    removed = made(base, "kind: remove-input, input: [Rank the species, More]").text
    for ours, theirs in ((connected, removed), (removed, connected)):
        merge = merged(base, ours, theirs, prefer=prefer)
        assert (len(merge.conflicts), merge.is_complete) == (1, True)
        assert differences(merge.text, ours if prefer == "ours" else theirs) == []


def with_state(state, version="1"):
    step = {"tool_id": "t", "tool_version": version, "tool_state": state}
    return json.dumps({"class": "GalaxyWorkflow", "steps": {"A": step}}, indent=1)


CASE = {"mode": "default", "__current_case__": 1, "fallback": "no"}
ITEMS = [{"from": "a", "to": "1"}, {"from": "b", "to": "2"}, {"from": "c", "to": "3"}]


@pytest.mark.parametrize(
    ("base", "rebuilt", "changed"),
    [
        (
            with_state({"g": CASE}),
            with_state({"g": {"mode": "fail", "__current_case__": 0}}),
            with_state({"g": CASE | {"fallback": "yes"}}),
        ),
        (
            with_state({"g": ITEMS}),
            with_state({"g": ITEMS[1:]}),
            with_state({"g": [ITEMS[0] | {"to": "X"}, ITEMS[1] | {"to": "Y"}, ITEMS[2]]}),
        ),
        (with_state({"old": "1"}), with_state({"new": "1"}, version="2"), with_state({"old": "5"})),
    ],
    ids=["conditional", "repeat", "version"],
)
@pytest.mark.parametrize("prefer", [None, "ours", "theirs"])
def test_the_winner_of_a_conflict_gets_the_whole_group(base, rebuilt, changed, prefer):
    for ours, theirs in ((rebuilt, changed), (changed, rebuilt)):
        merge = merged(base, ours, theirs, prefer=prefer)
        assert merge.conflicts
        assert len(set(merge.conflicts)) == len(merge.conflicts)
        assert differences(merge.text, theirs if prefer == "theirs" else ours) == []


SORT = """class: GalaxyWorkflow
inputs: {first: data, second: data}
steps:
  sort:
    tool_id: sort
    in: {keys_0|table: %s, keys_1|table: %s}
    state: {keys: [{column: %d, style: %s, order: up}, {column: %d, style: alpha, order: down}]}
"""


@pytest.mark.parametrize("swapped", [("first", "second", 2, "alpha", 1), ("second", "first", 1, "alpha", 2)])
def test_a_change_to_an_item_conflicts_when_values_have_gone_to_other_items(swapped):
    base, changed = (SORT % ("first", "second", 1, style, 2) for style in ("alpha", "numeric"))
    for ours, theirs in ((SORT % swapped, changed), (changed, SORT % swapped)):
        merge = merged(base, ours, theirs)
        assert merge.conflicts and differences(merge.text, ours) == []


def test_changes_to_different_items_merge():
    base, changed = (SORT % ("first", "second", 1, style, 2) for style in ("alpha", "numeric"))
    merge = merged(base, SORT % ("first", "second", 3, "alpha", 4), changed)
    assert (merge.conflicts, differences(merge.text, SORT % ("first", "second", 3, "numeric", 4))) == ([], [])


REPORT = """class: GalaxyWorkflow
inputs: {%(input)s: data}
steps: {}
report:
  markdown: |
    # %(title)s

    ```galaxy
    history_dataset_peek(input="%(input)s")
    ```

    %(end)s
"""


def test_changes_to_different_lines_of_a_report_merge():
    def report(**changes):
        return REPORT % ({"input": "table", "title": "Birds", "end": "Counts."} | changes)

    one, other = report(title="Survey"), report(input="sightings", end="Totals.")
    for ours, theirs in ((one, other), (other, one)):
        merge = merged(report(), ours, theirs)
        assert (merge.conflicts, merge.text) == ([], report(title="Survey", input="sightings", end="Totals."))
    assert merged(report(), one, report(title="Census")).conflicts


TRIM = """class: GalaxyWorkflow
inputs: {first: data, second: data}
steps:
  trim: {tool_id: trim, tool_version: '%s', in: {%s}, state: %s}
"""
TRIM_BASE = TRIM % ("1.0", "reads: first", "{quality: 25, length: 5}")
TRIM_UPDATED = TRIM % ("2.0", "library|reads: first", "{options: {quality: 25}, length: 5}")


@pytest.mark.parametrize(("source", "quality"), [("first", 28), ("second", 25), ("second", 28)])
def test_a_setting_follows_the_parameter_that_a_tool_update_moved(source, quality):
    changed = TRIM % ("1.0", f"reads: {source}", f"{{quality: {quality}, length: 6}}")
    both = TRIM % ("2.0", f"library|reads: {source}", f"{{options: {{quality: {quality}}}, length: 6}}")
    for ours, theirs in ((TRIM_UPDATED, changed), (changed, TRIM_UPDATED)):
        merge = merged(TRIM_BASE, ours, theirs)
        assert (merge.conflicts, differences(merge.text, both)) == ([], [])


@pytest.mark.parametrize(
    "changed",
    [
        TRIM % ("1.5", "reads: first", "{quality: 28, length: 5}"),
        TRIM % ("1.0", "reads: first, quality: second", "{length: 5}"),
    ],
    ids=["another update", "a connection in place of the value"],
)
def test_a_conflict_says_that_a_tool_update_moved_the_parameter(changed):
    moved = 'step "trim": "quality" moved to "options|quality"'
    assert moved in [one.ours for one in merged(TRIM_BASE, TRIM_UPDATED, changed).conflicts]
    assert moved in [one.theirs for one in merged(TRIM_BASE, changed, TRIM_UPDATED).conflicts]


def test_a_moved_parameter_that_both_sides_set_conflicts():
    updated, changed = TRIM_UPDATED.replace("25", "30"), TRIM_BASE.replace("25", "28")
    assert merged(TRIM_BASE, updated, changed).conflicts and merged(TRIM_BASE, changed, updated).conflicts


@both_formats
def test_connections_that_close_a_cycle_together_conflict(workflow):
    ours = "kind: rewire, step: Count the sightings, port: input1, source: Keep the top species/out_file1"
    merge = merged_edits(workflow, [ours], [USE])
    assert ("cycle" in merge.conflicts[0].ours, merge.is_complete, errors(merge.text)) == (True, False, [])


@both_formats
def test_a_file_that_both_sides_added_merges_without_a_base(workflow):
    merge = merged("", text_of(workflow), made(workflow, "kind: add-input, label: Extra, optional: true").text)
    assert (merge.conflicts, len(merge.changes)) == ([], 1)


@both_formats
@settings(max_examples=25)
@given(st.integers(0, 1_000_000))
def test_any_two_sides_give_a_valid_file_whatever_their_order(workflow, seed):
    base = text_of(workflow)
    one, other = (edit(base, *any_edits(base, seed + offset, 5)).text for offset in (0, 1))
    assert differences(merged(base, base, other).text, other) == []
    assert merged(base, one, base).text == one
    forward, backward = merged(base, one, other), merged(base, other, one, prefer="theirs")
    assert errors(forward.text) == errors(backward.text) == []
    assert bool(forward.conflicts) == bool(backward.conflicts)
    assert forward.conflicts or differences(forward.text, backward.text) == []


@both_formats
@settings(max_examples=15)
@given(st.integers(0, 1_000_000))
def test_edits_to_the_same_thing_always_conflict(workflow, seed):
    target = random.Random(seed).choice([each for each in load_workflow(workflow).steps if each.label])
    kind = random.Random(seed).choice(["relabel", "annotate"])
    ours, theirs = ([{"kind": kind, "step": target.label, "to": text}] for text in ("One", "Two"))
    assert not merged_edits(workflow, ours, theirs).is_complete


@pytest.fixture(params=WORKFLOWS.values(), ids=WORKFLOWS)
def repository(request, gxsmith, tmp_path, monkeypatch):
    history = History(request.param, tmp_path)
    monkeypatch.chdir(history.path.parent)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    assert [gxsmith("gitsetup").exit_code for _ in range(2)] == [0, 0]
    git(".", "branch", "-M", "main")
    git(".", "checkout", "-qb", "topic")
    return history


def diverge(repository, topic, main):
    repository.commit(topic)
    git(".", "checkout", "-q", "main")
    repository.commit(main)


@pytest.mark.parametrize("command", [("merge", "--no-edit", "topic"), ("rebase", "topic")])
def test_git_merges_and_rebases_two_changes_to_one_line(repository, command):
    diverge(repository, SUM + "groupcol, value: 1", SUM + "ignorecase, value: false")
    git(".", *command)
    state = step(load_workflow(repository.path), "Sum the counts").state
    assert (str(state["groupcol"]), state["ignorecase"], git(".", "status", "--short")) == ("1", False, "")


def test_a_conflict_under_git_leaves_a_valid_file_and_a_short_way_out(gxsmith, repository):
    name = repository.path.name
    diverge(repository, SUM + "groupcol, value: 1", SUM + "groupcol, value: 3")
    with pytest.raises(subprocess.CalledProcessError) as failure:
        git(".", "merge", "topic")
    assert f"gxsmith merge {name} --prefer theirs" in failure.value.stderr
    assert gxsmith("validate", name).exit_code == 0
    assert "groupcol" in gxsmith("diff", f":2:{name}", f":3:{name}").stdout
    assert gxsmith("merge", name, "--prefer", "theirs").exit_code == 0
    assert str(step(load_workflow(name), "Sum the counts").state["groupcol"]) == "1"


@pytest.mark.parametrize(("theirs", "both", "code"), [("0.2", "to 0.2,", 0), ("0.3", "to 0.2 and 0.3,", 1)])
def test_two_raised_releases_get_advice_that_works(gxsmith, tmp_path, theirs, both, code):
    for name, release in (("ours.ga", "0.2"), ("theirs.ga", theirs)):
        (tmp_path / name).write_text(
            made(WORKFLOWS["ga"], f"kind: set-metadata, field: release, value: {release}").text
        )
    assert "CHANGELOG" not in gxsmith("merge", WORKFLOWS["ga"], "ours.ga", WORKFLOWS["ga"]).output
    result = gxsmith("merge", WORKFLOWS["ga"], "ours.ga", "theirs.ga")
    assert (result.exit_code, both in result.output, "CHANGELOG.md" in result.output) == (code, True, True)
    words = shlex.split(result.output.rpartition(": gxsmith ")[2].replace("NEW", "0.4"))
    assert gxsmith(*words, "--offline").exit_code == 0
    assert load_workflow("ours.ga").metadata["release"] == "0.4"


def test_prefer_is_not_offered_again_where_it_cannot_help(gxsmith, tmp_path):
    cycle = "kind: rewire, step: Count the sightings, port: input1, source: Keep the top species/out_file1"
    for name, change in (("ours.ga", cycle), ("theirs.ga", USE)):
        (tmp_path / name).write_text(made(WORKFLOWS["ga"], change).text)
    result = gxsmith("merge", WORKFLOWS["ga"], "ours.ga", "theirs.ga", "--prefer", "theirs")
    assert (result.exit_code, "--prefer cannot settle" in result.stderr) == (1, True)


def test_a_side_that_cannot_be_read_leaves_ours_alone(gxsmith, tmp_path):
    for name, text in {"base": text_of(WORKFLOWS["ga"]), "ours": text_of(WORKFLOWS["ga"]), "theirs": "{"}.items():
        (tmp_path / name).write_text(text)
    result = gxsmith("merge", "base", "ours", "theirs")
    assert (result.exit_code, "theirs:1" in result.stderr) == (2, True)
    assert text_of(tmp_path / "ours") == text_of(WORKFLOWS["ga"])


@pytest.mark.parametrize("text", ["", "[1]", '{"a_galaxy_workflow": "true", "steps": {"0": 5}}'])
def test_a_side_that_is_no_workflow_is_named(gxsmith, tmp_path, text):
    (tmp_path / "theirs.ga").write_text(text)
    result = gxsmith("merge", WORKFLOWS["ga"], WORKFLOWS["ga"], "theirs.ga", "-o", "merged.ga")
    assert (result.exit_code, result.stderr.partition(":")[0]) == (2, "theirs.ga")
