"""What holds for any two sets of edits that start from one version."""

import random
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gxsmith import GxsmithError, update_workflow
from gxsmith.diff import compare
from gxsmith.diff.three_way import compare_three_way
from support.editing import WORKFLOWS, edit, made, step, text_of, view
from support.history import History
from support.random_edits import any_edits

SOURCES = {name: text_of(path) for name, path in WORKFLOWS.items()}
both_formats = pytest.mark.parametrize("name", SOURCES)
seeds = st.integers(0, 1_000_000)
SUM = "kind: change-parameter, step: [Rank the species, Sum the counts], parameter: "


def three_way(base, ours, theirs):
    start = view(base)
    return compare_three_way(compare(start, view(ours)), compare(start, view(theirs)))


def brought_in(base, ours, theirs, suffix):
    """Our text after an update from their export, or None when it is refused."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name + suffix) for name in ("base", "ours", "theirs")]
        for path, text in zip(paths, (base, ours, theirs), strict=True):
            path.write_text(text)
        try:
            update = update_workflow(paths[1], paths[2], base=paths[0])
        except GxsmithError:
            return None
        return None if update.edited.blocked else paths[1].read_text()


def differences(one, other):
    return [change.sentence for change in compare(view(one), view(other)).changes]


def distinct_edits(text, seed, count):
    """Edits that touch no label, so that each means the same before and after any of the others."""
    kinds = ("annotate", "change-parameter", "set-action", "rewire")
    return [one for one in any_edits(text, seed, count) if one["kind"] in kinds]


@both_formats
@settings(max_examples=25)
@given(seeds)
def test_an_unchanged_export_changes_nothing_and_an_unchanged_file_takes_all(name, seed):
    base, suffix = SOURCES[name], WORKFLOWS[name].suffix
    edited = edit(base, *any_edits(base, seed, 6)).text
    assert brought_in(base, edited, base, suffix) == edited
    assert differences(brought_in(base, base, edited, suffix), edited) == []


@both_formats
@settings(max_examples=40)
@given(seeds)
def test_the_order_of_the_sides_does_not_matter(name, seed):
    base, suffix = SOURCES[name], WORKFLOWS[name].suffix
    one, other = (edit(base, *any_edits(base, seed + offset, 3)).text for offset in (0, 1))
    assert bool(three_way(base, one, other).conflicts) == bool(three_way(base, other, one).conflicts)
    results = brought_in(base, one, other, suffix), brought_in(base, other, one, suffix)
    assert None in results or differences(*results) == []


@both_formats
@settings(max_examples=25)
@given(seeds)
def test_an_export_of_an_older_version_never_undoes_a_later_edit(name, seed):
    with tempfile.TemporaryDirectory() as folder:
        history = History(WORKFLOWS[name], Path(folder))
        base = text_of(history.path)
        export = Path(folder, "export" + history.path.suffix)
        own = distinct_edits(base, seed, 6)
        export.write_text(edit(base, *own).text)
        for number in range(random.Random(seed).randint(1, 3)):
            later = edit(history.path, *distinct_edits(base, seed + 1 + number, 6))
            history.path.write_text(later.text)
            history.commit()
        newest = text_of(history.path)
        update = update_workflow(history.path, export)
        result = text_of(history.path)
    if update.edited.blocked:
        assert result == newest
    else:
        assert set(differences(base, newest)) <= set(differences(base, result))
        assert set(differences(base, result)) == {*differences(base, newest), *differences(base, edit(base, *own).text)}


@both_formats
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (SUM + "groupcol, value: 1", SUM + "ignorecase, value: false"),
        ("kind: relabel, input: Sighting table, to: Survey", "kind: relabel, output: Top species, to: Commonest"),
        (
            "kind: relabel, output: [Rank the species, Ranked totals], to: Ranking",
            "kind: rewire, step: Count the sightings, port: input1, source: Rank the species/Ranked totals",
        ),
        (
            "kind: relabel, input: [Rank the species, Sightings], to: Rows",
            "kind: rewire, step: Rank the species, port: Sightings, source: Sighting table",
        ),
        (
            "kind: replace-tool, step: Drop the header, "
            "pin: {id: Remove beginning1, version: '2', state: {num_lines: 1}}",
            "kind: change-parameter, step: Drop the header, parameter: num_lines, value: 2",
        ),
        ("kind: add-input, label: One, type: text", "kind: add-input, label: Two, type: text"),
    ],
)
def test_changes_to_different_things_merge_either_way(name, ours, theirs):
    base, suffix = SOURCES[name], WORKFLOWS[name].suffix
    sides = made(base, ours).text, made(base, theirs).text
    both = made(base, theirs, ours.replace(", state: {num_lines: 1}", "")).text
    for one, other in (sides, sides[::-1]):
        assert differences(brought_in(base, one, other, suffix), both) == []


@both_formats
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (SUM + "groupcol, value: 1", SUM + "groupcol, value: 3"),
        (SUM + "operations_0, unset: true", SUM + "operations_0|optype, value: max"),
        ("kind: remove-step, step: Count the sightings", "kind: annotate, step: Count the sightings, to: Counts."),
        (
            "kind: remove-step, step: Count the sightings",
            "kind: rewire, step: Keep the top species, port: input, source: Count the sightings/out_file1",
        ),
        ("kind: add-input, label: One, type: text", "kind: add-input, label: One, type: integer"),
        ("kind: relabel, step: Drop the header, to: A", "kind: relabel, step: Drop the header, to: B"),
    ],
)
def test_changes_to_one_thing_conflict_either_way(name, ours, theirs):
    sides = made(SOURCES[name], ours).text, made(SOURCES[name], theirs).text
    assert three_way(SOURCES[name], *sides).conflicts and three_way(SOURCES[name], *sides[::-1]).conflicts


@both_formats
def test_the_same_change_on_both_sides_is_no_conflict(name):
    base, suffix = SOURCES[name], WORKFLOWS[name].suffix
    shared = (SUM + "groupcol, value: 1", "kind: add-input, label: One, type: text")
    theirs = made(base, *shared, "kind: annotate, step: Drop the header, to: New.").text
    assert (
        step(view(brought_in(base, made(base, *shared).text, theirs, suffix)), "Drop the header").annotation == "New."
    )
