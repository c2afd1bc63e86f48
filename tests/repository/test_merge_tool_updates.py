"""Beside a tool update that moves parameters, a changed value follows or conflicts. It is never left out in silence."""

import pytest

from gxsmith.diff import compare
from gxsmith.diff.moves import with_moves
from support.editing import as_native, differences, made, view
from support.merging import merged
from support.plain_tools import toolbox_with

WORD = '<param name="word" type="text"/><param name="exact" type="boolean"/>'
KEYS = '<repeat name="keys"><param name="column" type="integer" value="1"/>{}</repeat>'
FOLD = '<param name="fold" type="boolean"/>'
VERSIONS = {1: WORD + FOLD + KEYS.format(""), 2: f'<section name="find" title="F">{WORD}</section>' + KEYS.format(FOLD)}
BASE = """class: GalaxyWorkflow
steps:
  S:
    tool_id: find
    tool_version: "1"
    in: {word: {default: old}}
    state: {exact: true, fold: true, keys: [{column: 2}]}
"""
UPDATE = 'kind: replace-tool, step: S, version: "2"'


@pytest.fixture
def toolbox(tmp_path):
    return toolbox_with(tmp_path, "find", VERSIONS)


@pytest.mark.parametrize(
    ("form", "fields"), [(str, "parameter: word, value: new"), (as_native, "parameter: exact, value: false")]
)
def test_the_value_follows(toolbox, form, fields):
    change = f"kind: change-parameter, step: S, {fields}"
    edited, updated = made(form(BASE), change, toolbox=toolbox).text, made(BASE, UPDATE, toolbox=toolbox).text
    in_a_row = made(made(BASE, change, toolbox=toolbox).text, UPDATE, toolbox=toolbox).text
    merge = merged(BASE, updated, edited, toolbox=toolbox)
    assert (merge.conflicts, differences(merge.text, in_a_row, toolbox)) == ([], [])


@pytest.mark.parametrize("fields", ["parameter: exact, unset: true", "parameter: keys_1|column, value: 3"])
@pytest.mark.parametrize("prefer", [None, "ours", "theirs"])
def test_a_change_that_cannot_follow_conflicts(toolbox, fields, prefer):
    edited, updated = (
        made(BASE, one, toolbox=toolbox).text for one in (f"kind: change-parameter, step: S, {fields}", UPDATE)
    )
    for ours, theirs in ((edited, updated), (updated, edited)):
        merge = merged(BASE, ours, theirs, prefer=prefer, toolbox=toolbox)
        assert merge.conflicts and differences(merge.text, theirs if prefer == "theirs" else ours, toolbox) == []


def test_a_default_that_moves_into_a_native_file_is_a_move(toolbox):
    base = BASE.replace("exact: true", "exact: false")
    updated = made(as_native(base), UPDATE, toolbox=toolbox).text
    told = [change.sentence for change in with_moves(compare(view(base), view(updated), toolbox).changes)]
    assert 'step "S": "exact" moved to "find|exact"' in told
    merge = merged(base, BASE, updated, toolbox=toolbox)
    assert (merge.conflicts, differences(merge.text, made(BASE, UPDATE, toolbox=toolbox).text, toolbox)) == ([], [])


@pytest.mark.parametrize("comment", ["# whole words", "# as asked", ""])
def test_a_comment_follows_its_value(toolbox, comment):
    state = "state:\n      exact: true  {}\n      fold: true  # any case\n      keys: [{{column: 2}}]"
    base, edited = (BASE.partition("state:")[0] + state.format(one) + "\n" for one in ("# whole words", comment))
    updated = made(base, UPDATE, toolbox=toolbox).text
    for ours, theirs in ((edited, updated), (updated, edited)):
        merge = merged(base, ours, theirs, toolbox=toolbox)
        [line] = [line.strip() for line in merge.text.splitlines() if "exact:" in line]
        assert (merge.conflicts, line) == ([], f"exact: true  {comment}".strip())
        assert merge.text.count("#") == 1 + bool(comment)
