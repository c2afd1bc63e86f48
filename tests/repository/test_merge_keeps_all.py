"""A merge loses nothing of their side without a conflict, and leaves no reference dangling."""

import json

import pytest

from gxsmith.diff import compare
from gxsmith.errors import GxsmithError
from gxsmith.tools.toolbox import Toolbox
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
@pytest.mark.parametrize(
    ("change", "use"),
    [
        (
            "kind: remove-input, input: rows",
            "kind: set-action, step: head, port: out, action: rename, value: 'top ${rows}', new: true",
        ),
        ("kind: set-input, input: rows, type: data", "kind: rewire, step: head, port: lines, source: rows, new: true"),
    ],
    ids=["a rename action needs a removed input", "a new connection takes a retyped input"],
)
def test_a_new_use_of_an_input_that_the_other_side_has_changed_conflicts(change, use, prefer):
    changed, used = made(BASE, change).text, made(BASE, use).text
    for ours, theirs in ((changed, used), (used, changed)):
        merge = merged(BASE, ours, theirs, prefer=prefer)
        winner = theirs if prefer == "theirs" else ours
        assert len(merge.conflicts) == 1 and compare(view(merge.text), view(winner)).changes == []


@pytest.mark.parametrize("form", [str, as_native])
def test_a_connection_comes_to_an_inner_input_that_loses_its_label(form):
    inner = "  inner:\n    run: {class: GalaxyWorkflow, inputs: {more: {type: data, optional: true}}, steps: {}}\n"
    base = form(BASE.replace("report:\n", inner + "report:\n"))
    edits = "kind: rewire, step: inner, port: more, source: table", "kind: relabel, input: [inner, more], to: null"
    theirs = made(base, *edits).text
    merge = merged(base, base, theirs)
    assert (merge.conflicts, compare(view(merge.text), view(theirs)).changes) == ([], [])


def test_a_misspelt_side_is_refused():
    with pytest.raises(GxsmithError, match='"ours" or "theirs"'):
        merged(BASE, BASE, BASE, prefer="Ours")


def test_a_new_input_with_no_label_is_not_taken_for_an_earlier_one():
    base = BASE.replace("rows: int", "rows: {type: int, uuid: 00000000-0000-4000-8000-000000000002}")
    theirs = base.replace("steps:\n", "  _unlabeled_input_2: data\nsteps:\n", 1)
    theirs = theirs.replace("in: {input: table}", "in: {input: _unlabeled_input_2}", 1)
    merge = merged(base, base, theirs)
    assert (merge.conflicts, compare(view(merge.text), view(theirs)).changes) == ([], [])


def test_a_condition_merges_with_a_tool_update():
    base = BASE.replace("  rows: int\n", "  wanted: boolean\n")
    gated = made(base, "kind: set-when, step: tail, source: wanted").text
    update = ('tool_id: tail\n    tool_version: "1.0"', 'tool_id: tail\n    tool_version: "2.0"')
    for ours, theirs in ((gated, base.replace(*update)), (base.replace(*update), gated)):
        merge = merged(base, ours, theirs)
        assert (merge.conflicts, compare(view(merge.text), view(gated.replace(*update))).changes) == ([], [])


@pytest.mark.parametrize(("name", "is_merged"), [("rows", True), ("lines", False)])
def test_a_new_key_merges_with_an_update_whose_definition_has_it(tmp_path, name, is_merged):
    (tmp_path / "tail.xml").write_text(
        '<tool id="tail" name="Tail" version="2.0"><inputs><param name="input" type="data"/>'
        '<param name="rows" type="integer" value="1"/></inputs><outputs/></tool>'
    )
    updated = BASE.replace('tool_id: tail\n    tool_version: "1.0"', 'tool_id: tail\n    tool_version: "2.0"')
    changed = BASE.replace("    tool_id: tail\n", f"    tool_id: tail\n    state: {{{name}: 3}}\n")
    merge = merged(BASE, updated, changed, toolbox=Toolbox(tool_dirs=[tmp_path], offline=True))
    assert (merge.is_complete, f"{name}: 3" in merge.text) == (is_merged, is_merged)


def repeat(*items):
    """A workflow with an item for each word. A word in capitals gets a comment above it."""
    lines = [
        (f"        # {item.split()[0]}\n" if item[0].isupper() else "") + f"        - find: {item}\n" for item in items
    ]
    start = "class: GalaxyWorkflow\nsteps:\n  clean:\n    tool_id: clean\n    state:\n      rules:\n"
    return start + "".join(line + "          all: true\n" for line in lines)


@pytest.mark.parametrize(
    ("ours", "theirs", "both"),
    [
        (("A", "B"), ("C", "A", "B"), ("C", "A", "B")),
        (("A", "B"), ("B",), ("B",)),
        (("C", "A", "B"), ("A", "B  # why"), ("C", "A", "B  # why")),
        (("A", "B", "c", "d"), ("A 2", "B"), ("A 2", "B", "c", "d")),
        (("A 2", "B"), ("A", "B", "C", "d"), ("A 2", "B", "C", "d")),
        (("A", "B 2"), ("C", "A", "B"), ("C", "A", "B 2")),
        (("C", "A", "B"), ("A", "B 2"), ("C", "A", "B 2")),
        (("A", "B 2"), ("B",), ("B 2",)),
    ],
)
def test_the_items_of_a_repeat_merge_with_their_comments(ours, theirs, both):
    merge = merged(repeat("A", "B"), repeat(*ours), repeat(*theirs))
    assert (merge.conflicts, merge.text) == ([], repeat(*both))


@pytest.mark.parametrize("theirs", [("C", "A", "B 3"), ("A",)])
def test_a_repeat_that_we_win_keeps_our_comments(theirs):
    ours = repeat("A", "B 2")
    assert merged(repeat("A", "B"), ours, repeat(*theirs), prefer="ours").text == ours


def test_two_new_items_in_one_place_conflict():
    assert merged(repeat("a"), repeat("a", "b"), repeat("a", "c")).conflicts


def test_the_comment_of_a_removed_step_goes_and_is_named_if_it_is_ours():
    base = BASE.replace("  tail:\n", "  # The last rows.\n  tail:\n")
    theirs = made(BASE, "kind: remove-step, step: tail").text
    assert merged(base, base, theirs).text == theirs
    merge = merged(BASE, base, theirs)
    assert (merge.text, merge.changes) == (
        theirs,
        ['step "tail": removed', 'the comment "# The last rows." is deleted'],
    )
