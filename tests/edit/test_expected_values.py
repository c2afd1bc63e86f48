"""An edit that states what it expects to find never overwrites anything else, and `diff` writes such edits."""

import json

import pytest

from gxsmith.changesets import parse_changeset
from gxsmith.diff import compare
from gxsmith.document import parse
from gxsmith.edit.derive.run import derive_changeset
from gxsmith.edit.engine.run import edit_workflow
from gxsmith.workflow.revision import Revision
from support.editing import CUT, WORKFLOWS, edit, made, step, text_of, view

both_formats = pytest.mark.parametrize("workflow", WORKFLOWS.values(), ids=WORKFLOWS)

CONDITION = "kind: change-parameter, step: Drop empty counts, parameter: cond, value: "
COUNTER = "kind: rewire, step: Count the sightings, port: input1, source: "
RENAME = "kind: set-action, step: Count the sightings, port: out_file1, action: rename, value: "
HEADER = "kind: replace-tool, step: Drop the header, pin: {id: Remove beginning1, version: '%s', state: {num_lines: 1}}"
RIVALS = {
    "parameter": (CONDITION + "c3>5", CONDITION + "c3>10"),
    "default": tuple(f"kind: change-parameter, input: Number of species, value: {n}" for n in (5, 10)),
    "setting": tuple(f"kind: set-input, input: Sighting table, format: {name}" for name in ("tsv", "csv")),
    "source": (COUNTER + "Sighting table", COUNTER + "Drop the header/out_file1"),
    "annotation": tuple(f"kind: annotate, step: Drop the header, to: {text}" for text in ("One", "Two")),
    "release": tuple(f"kind: set-metadata, field: release, value: '{n}'" for n in ("0.2", "0.3")),
    "action": (RENAME + "One", RENAME + "Two"),
    "comment": tuple(f"kind: set-comment, comment: {{index: 0}}, text: {text}" for text in ("One", "Two")),
    "version": (HEADER % "1.1", HEADER % "1.2"),
    "pinned value": (HEADER % "1.1", "kind: change-parameter, step: Drop the header, parameter: num_lines, value: 2"),
    "removal after a rewire": ("kind: remove-step, step: Count the sightings", COUNTER + "Sighting table"),
    "removal": (
        "kind: remove-step, step: Count the sightings",
        "kind: change-parameter, step: Count the sightings, parameter: options, value: [words]",
    ),
}


def derived(old, new):
    return derive_changeset(compare(view(old), view(new))).changeset.to_yaml()


def applied(text, changeset):
    return edit_workflow(Revision(parse(text, "workflow")), parse_changeset(changeset))


@both_formats
@pytest.mark.parametrize(("theirs", "ours"), RIVALS.values(), ids=RIVALS)
def test_a_derived_edit_does_not_overwrite_a_newer_change(workflow, theirs, ours):
    base = text_of(workflow)
    changeset = derived(base, made(workflow, theirs).text)
    assert applied(base, changeset).blocked == []
    [outcome] = applied(made(workflow, ours).text, changeset).blocked
    assert "has changed since the edit was written" in outcome.reason


@both_formats
@pytest.mark.parametrize("name", sorted(RIVALS.keys() - {"removal", "removal after a rewire"}))
def test_a_derived_edit_that_is_made_already_changes_nothing(workflow, name):
    result = made(workflow, RIVALS[name][0]).text
    again = applied(result, derived(text_of(workflow), result))
    assert (again.blocked, again.texts) == ([], {})


@both_formats
def test_a_newer_change_to_something_else_stays(workflow):
    changeset = derived(text_of(workflow), made(workflow, RIVALS["version"][0]).text)
    edited = applied(made(workflow, RIVALS["parameter"][1]).text, changeset)
    assert step(edited.written, "Drop empty counts").state["cond"] == "c3>10"
    assert step(edited.written, "Drop the header").tool.version == "1.1"


@both_formats
def test_the_message_gives_both_values(workflow):
    [outcome] = edit(workflow, CONDITION + "c3>5, from: c3>1").blocked
    assert 'it expects "c3>1" and finds "c3>0"' in outcome.reason


@both_formats
def test_a_second_edit_may_expect_the_result_of_the_first(workflow):
    edited = made(workflow, CONDITION + "c3>1, from: c3>0", CONDITION + "c3>2, from: c3>1")
    assert step(edited.written, "Drop empty counts").state["cond"] == "c3>2"


@both_formats
def test_diff_says_that_a_key_is_new_only_where_it_is(workflow):
    new_key = "kind: change-parameter, step: Drop the header, parameter: extra, value: 1, new: true"
    changeset = derived(text_of(workflow), made(workflow, new_key, CONDITION + "c3>1").text)
    assert {entry.edit.parameter: entry.edit.new for entry in parse_changeset(changeset).entries} == {
        "extra": True,
        "cond": False,
    }


def test_a_derived_edit_does_not_hit_another_item_of_a_repeat():
    def with_items(*items):
        return json.dumps({"class": "GalaxyWorkflow", "steps": {"A": {"tool_id": "t", "state": {"rules": items}}}})

    one, two = {"column": "c1", "name": ""}, {"column": "c2", "name": ""}
    changeset = derived(with_items(one, two), with_items(one | {"name": "first"}, two))
    assert applied(with_items(one, two), changeset).blocked == []
    assert "has changed since" in applied(with_items(two, one), changeset).blocked[0].reason


def test_a_derived_edit_follows_an_unlabelled_step_to_its_new_number():
    def cuts(*columns):
        steps = {
            str(number): {"id": number, "type": "tool", "uuid": f"uuid-{name}", "tool_id": "Cut1"}
            | {"tool_state": json.dumps(CUT["state"] | {"columnList": value})}
            for number, (name, value) in enumerate(columns)
        }
        return json.dumps({"a_galaxy_workflow": "true", "steps": steps})

    changeset = derived(cuts(("a", "c1"), ("b", "c1")), cuts(("a", "c2"), ("b", "c1")))
    written = applied(cuts(("b", "c1"), ("a", "c1")), changeset).written
    assert {each.uuid: each.state["columnList"] for each in written.steps} == {"uuid-a": "c2", "uuid-b": "c1"}
