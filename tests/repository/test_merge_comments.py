"""The comments of a gxformat2 file merge too."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.editing import WORKFLOWS, made, text_of
from support.merging import merged

BASE = """\
# Counts rows.
class: GalaxyWorkflow
inputs:
  Table: data  # from the survey
steps:
  # The header would be counted.
  Trim:
    tool_id: Remove beginning1
    doc: |  # shown on the form
      Issue #1 is no comment.
      # Nor is this.
    state:
      num_lines: 1  # one in all files
    in: {input: Table}
  Count:
    tool_id: wc_gnu
    in:
      input1: Trim/out_file1
"""
OURS = "kind: annotate, step: Count, to: Counts."
CHANGES = {
    "reworded": ("would be counted", "is no row"),
    "trailing": ("one in all files", "two in old files"),
    "on a block": ("shown on the form", "shown to users"),
    "first": ("# Counts rows.\n", "# Counts rows.\n# Or lines.\n"),
    "deleted": ("  # The header would be counted.\n", ""),
    "deleted trailing": ("  # from the survey", ""),
    "added": ("  Count:\n", "  # Lines only.\n  Count:\n"),
    "added trailing": ("wc_gnu", "wc_gnu  # a stock tool"),
    "last": ("Trim/out_file1\n", "Trim/out_file1\n# The end.\n"),
    "closing": (
        "    in: {input: Table}\n",
        "      # header: true\n    in: {input: Table}\n    # when: x\n  # Lines.\n",
    ),
    "closing the file": ("Trim/out_file1\n", "Trim/out_file1  # rows\n      # more: Table\n    # state: {}\n# End.\n"),
    "moved": ("  # The header would be counted.\n  Trim:\n", "  Trim:\n    # The header would be counted.\n"),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("old", "new"), CHANGES.values(), ids=CHANGES)
def test_their_change_of_a_comment_comes_in(old, new, newline):
    ours = BASE.replace("num_lines: 1", "num_lines: 2")
    merge = merged(*(text.replace("\n", newline) for text in (BASE, ours, BASE.replace(old, new))))
    assert merge.text == ours.replace(old, new).replace("\n", newline)
    assert merge.changes and not merge.conflicts


@pytest.mark.parametrize(("old", "new"), CHANGES.values(), ids=CHANGES)
def test_our_change_of_a_comment_stays_and_the_same_change_is_no_conflict(old, new):
    ours = BASE.replace(old, new)
    for theirs in (BASE, ours):
        merge = merged(BASE, ours, theirs)
        assert (merge.text, merge.changes, merge.conflicts) == (ours, [], [])


def test_a_comment_follows_a_step_that_either_side_renamed():
    renamed = made(BASE, "kind: relabel, step: Trim, to: Cut").text
    commented = BASE.replace("one in all files", "always one")
    for sides in ((renamed, commented), (commented, renamed)):
        merge = merged(BASE, *sides)
        assert merge.text == renamed.replace("one in all files", "always one") and not merge.conflicts


def test_their_new_step_brings_its_comments():
    theirs = (
        BASE + "  # For the report.\n  Sort:\n    tool_id: sort1  # any version\n    in: {input: Count/out_file1}\n"
    )
    merge = merged(BASE, made(BASE, OURS).text, theirs)
    assert "  # For the report.\n  Sort:\n" in merge.text and "tool_id: sort1  # any version\n" in merge.text
    assert not merge.conflicts


@pytest.mark.parametrize(("prefer", "winner"), [(None, "ours"), ("ours", "ours"), ("theirs", "theirs")])
def test_two_changes_of_one_comment_are_a_conflict(prefer, winner):
    sides = {side: BASE.replace("one in all files", f"says {side}") for side in ("ours", "theirs")}
    merge = merged(BASE, *sides.values(), prefer=prefer)
    [conflict] = merge.conflicts
    assert "says ours" in conflict.ours and "says theirs" in conflict.theirs
    assert merge.text == sides[winner] and merge.is_complete == bool(prefer)


def test_their_comment_on_a_step_that_we_removed_is_a_conflict():
    ours = made(BASE, "kind: remove-step, step: Count").text
    merge = merged(BASE, ours, BASE.replace("wc_gnu", "wc_gnu  # keep this"))
    assert merge.text == ours and not merge.is_complete and "keep this" in merge.conflicts[0].theirs


def test_a_ga_file_says_that_it_cannot_take_their_new_comment():
    base, ours = text_of(WORKFLOWS["gxformat2"]), text_of(WORKFLOWS["ga"])
    merge = merged(base, ours, base + "# Check this.\n")
    assert json.loads(merge.text) and [one.theirs for one in merge.conflicts] == [
        'the comment "# Check this." is added'
    ]


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 200), st.booleans()), min_size=1, max_size=4))
def test_no_comment_that_they_add_is_lost(places):
    base = text_of(WORKFLOWS["gxformat2"])
    lines = base.splitlines()
    keyed = [index for index, line in enumerate(lines) if line.endswith(":")]
    for number, (place, is_trailing) in enumerate(places):
        index = keyed[place % len(keyed)]
        lines[index] = f"{lines[index]} # note {number}" if is_trailing else f"# note {number}\n{lines[index]}"
    ours = made(base, "kind: relabel, step: Drop the header, to: Trim").text
    merge = merged(base, ours, "\n".join(lines) + "\n")
    assert not merge.conflicts
    assert all(merge.text.count(f"# note {number}") == 1 for number in range(len(places)))


def test_a_value_that_stays_in_a_conflict_keeps_its_comment():
    ours = BASE.replace("num_lines: 1", "num_lines: 2")
    theirs = BASE.replace("      num_lines: 1  # one in all files\n", "      other: 1\n")
    merge = merged(BASE, ours, theirs)
    assert len(merge.conflicts) == 1 and "num_lines: 2  # one in all files\n" in merge.text


@pytest.mark.parametrize("ending", ["\n", ""])
@pytest.mark.parametrize("rest", ["", "\n\n  # Sorts.\n  Sort:\n    tool_id: sort1"])
@pytest.mark.parametrize("closing", ["", "\n      # old: 1", "\n    # when: x"])
def test_a_last_parameter_that_they_comment_out_stays_in_its_step(closing, rest, ending):
    base = f"{BASE}    state:\n      header: true\n      # In lines.\n      unit: 1 # one{closing}{rest}{ending}"
    ours = base.replace("num_lines: 1", "num_lines: 2")
    merge = merged(base, ours, base.replace("unit", "# unit"))
    assert (merge.text, merge.conflicts) == (ours.replace("unit", "# unit"), [])


def test_a_closing_comment_stays_in_its_step_when_the_next_one_goes():
    theirs = BASE.replace("  Count:", "    # when: x\n  Count:")
    merge = merged(BASE, made(BASE, "kind: remove-step, step: Count").text, theirs)
    assert (merge.text, merge.conflicts) == (theirs.partition("  Count:")[0], [])


@pytest.mark.parametrize("prefer", [None, "ours", "theirs"])
@pytest.mark.parametrize("commenter", ["ours", "theirs"])
@pytest.mark.parametrize(
    "line", ["num_lines: 5  # five", "num_lines: 5", "# Five.\n      num_lines: 5  # one in all files"]
)
def test_a_value_in_a_conflict_has_the_comments_of_the_side_that_wins(line, commenter, prefer):
    sides = dict.fromkeys(["ours", "theirs"], BASE.replace("num_lines: 1", "num_lines: 2"))
    sides[commenter] = BASE.replace("num_lines: 1  # one in all files", line)
    merge = merged(BASE, *sides.values(), prefer=prefer)
    assert merge.text == sides[prefer or "ours"] and len(merge.conflicts) == 1
    assert len(merge.notes) == (commenter == "theirs" != prefer)


def test_a_conflict_holds_back_no_comment_on_its_step_or_on_another_value():
    commented = BASE.replace("would be counted", "is no row").replace("wc_gnu", "wc_gnu  # stock")
    merge = merged(
        BASE, BASE.replace("num_lines: 1", "num_lines: 2"), commented.replace("num_lines: 1", "num_lines: 5")
    )
    assert (merge.text, merge.notes) == (commented.replace("num_lines: 1", "num_lines: 2"), [])


def test_their_comment_on_a_value_that_only_we_changed_comes_in():
    ours, theirs = (BASE.replace("wc_gnu", f"wc_gnu\n    doc: {side}") for side in ("Ours", "Theirs"))
    ours = ours.replace("num_lines: 1", "num_lines: 2")
    assert merged(BASE, ours, theirs.replace("all files", "most")).text == ours.replace("all files", "most")


def test_the_comments_of_an_entry_that_did_not_come_in_land_on_no_other():
    base = BASE.replace("inputs:\n", "inputs:\n  Go: boolean\n")
    condition = "    # Optional.\n    when: $(inputs.when)  # see SOP\n    in:\n      when: Go  # switch\n"
    merge = merged(base, BASE, base.replace("    in:\n", condition))
    assert merge.text == BASE
    assert all(text in str(merge.conflicts) for text in ("# Optional.", "# see SOP", "# switch"))
