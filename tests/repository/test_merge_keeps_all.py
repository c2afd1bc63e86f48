"""A merge loses nothing of their side without a conflict, and leaves no reference dangling."""

import json

import pytest

from gxsmith.diff import compare
from gxsmith.errors import GxsmithError
from support.editing import as_native, made, view
from support.merging import merged

BASE = """class: GalaxyWorkflow
inputs:
  table: data
  rows: int
steps:
  head:
    tool_id: shed.example.org/repos/birds/head/head/1.0
    tool_version: "1.0"
    tool_shed_repository: {changeset_revision: abc, name: head, owner: birds, tool_shed: shed.example.org}
    in: {input: table}
  tail:
    tool_id: tail
    tool_version: "1.0"
    in: {input: table}
report:
  markdown: Counts.
comments:
  - {type: frame, title: Ends, position: [0, 0], size: [9, 9], contains_steps: [head]}
"""
RELABELLED = made(BASE, "kind: relabel, step: head, to: first").text


def with_notes(text, words):
    text = text.replace("report:\n", f"x-notes: {words}\nreport:\n  title: {words}\n")
    return text.replace("    tool_id: tail\n", f"    tool_id: tail\n    x-why: {words}\n")


def test_keys_that_galaxy_does_not_read_come_and_go():
    added = merged(BASE, RELABELLED, with_notes(BASE, "new"))
    assert (len(added.changes), added.conflicts, added.text.count(": new\n")) == (3, [], 3)
    removed = merged(with_notes(BASE, "new"), with_notes(RELABELLED, "new"), BASE)
    assert (removed.conflicts, removed.text) == ([], RELABELLED)


@pytest.mark.parametrize(("prefer", "kept"), [(None, "ours"), ("ours", "ours"), ("theirs", "theirs")])
def test_such_a_key_can_conflict(prefer, kept):
    merge = merged(BASE, with_notes(BASE, "ours"), with_notes(BASE, "theirs"), prefer=prefer)
    assert (len(merge.conflicts), merge.is_complete, merge.text) == (3, bool(prefer), with_notes(BASE, kept))


def test_such_a_key_conflicts_where_the_other_format_has_no_place_for_it():
    assert len(merged(BASE, as_native(BASE), with_notes(BASE, "new")).conflicts) == 3


@pytest.mark.parametrize("form", [str, as_native])
def test_the_steps_of_a_frame_come_in(form):
    base = form(BASE)
    theirs = made(base, "kind: set-comment, comment: Ends, steps: [tail]").text
    merge = merged(base, made(base, "kind: relabel, step: tail, to: last").text, theirs)
    assert [member.step.label for member in view(merge.text).comments[0].steps] == ["last"]
    assert (len(merge.changes), merge.conflicts) == (2, [])


@pytest.mark.parametrize("key", ["owner", "name", "tool_shed"])
def test_another_repository_is_a_change(key):
    base = as_native(BASE)
    data = json.loads(base)
    data["steps"]["2"]["tool_shed_repository"][key] = "other"
    theirs = json.dumps(data)
    assert [change.kind for change in compare(view(base), view(theirs)).changes] == ["tool"]
    assert json.loads(merged(base, base, theirs).text)["steps"]["2"]["tool_shed_repository"][key] == "other"


@pytest.mark.parametrize("prefer", [None, "ours", "theirs"])
def test_a_rename_action_that_needs_a_removed_input_conflicts(prefer):
    removed = made(BASE, "kind: remove-input, input: rows").text
    used = made(BASE, "kind: set-action, step: head, port: out, action: rename, value: 'top ${rows}', new: true").text
    for ours, theirs in ((removed, used), (used, removed)):
        merge = merged(BASE, ours, theirs, prefer=prefer)
        winner = theirs if prefer == "theirs" else ours
        assert len(merge.conflicts) == 1 and compare(view(merge.text), view(winner)).changes == []


def test_a_misspelt_side_is_refused():
    with pytest.raises(GxsmithError, match='"ours" or "theirs"'):
        merged(BASE, BASE, BASE, prefer="Ours")


def test_a_new_input_with_no_label_is_not_taken_for_an_earlier_one():
    base = BASE.replace("rows: int", "rows: {type: int, uuid: 00000000-0000-4000-8000-000000000002}")
    theirs = base.replace("steps:\n", "  _unlabeled_input_2: data\nsteps:\n", 1)
    theirs = theirs.replace("in: {input: table}", "in: {input: _unlabeled_input_2}", 1)
    merge = merged(base, base, theirs)
    assert (merge.conflicts, compare(view(merge.text), view(theirs)).changes) == ([], [])
