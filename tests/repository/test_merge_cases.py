"""One side chooses another case of a conditional, which the other side's tool update moves."""

import pytest

from gxsmith.workflow.state import meaning
from support.editing import as_native, differences, made, step, view, wiring
from support.merging import merged
from support.plain_tools import toolbox_with

FILTER = """<conditional name="filter">
<param name="kind" type="select"><option value="soft"/><option value="hard"/></param>
<when value="soft"><param name="size" type="float" value="3.0"/></when>
<when value="hard"><param name="size" type="{}" value="3"/><param name="mask" type="data" optional="true"/></when>
</conditional><param name="word" type="text"/>"""
SECTION = '<section name="more" title="More">{}</section>'
VERSIONS = {
    1: FILTER.format("integer"),
    2: SECTION.format(FILTER.format("integer")),
    3: SECTION.format(FILTER.format("text")),
}
BASE = """class: GalaxyWorkflow
inputs: {Mask: data}
steps:
  S:
    tool_id: smooth
    tool_version: "1"
    state: {word: a, filter: {kind: soft, size: 2.5}}
"""
BASES = {
    "gxformat2": BASE,
    "not stored": BASE.replace(", filter: {kind: soft, size: 2.5}", ""),
    "ga": as_native(BASE.replace("kind: soft", "kind: soft, __current_case__: 0")),
}
SWITCH = (
    "kind: change-parameter, step: S, parameter: filter|kind, value: hard",
    "kind: change-parameter, step: S, parameter: filter|size, value: 7",
    "kind: rewire, step: S, port: filter|mask, source: Mask",
)
UPDATE = 'kind: replace-tool, step: S, version: "2"'
every_base = pytest.mark.parametrize("base", BASES.values(), ids=BASES)


@pytest.fixture
def toolbox(tmp_path):
    return toolbox_with(tmp_path, "smooth", VERSIONS)


@every_base
def test_the_new_case_follows(toolbox, base):
    edited, updated = made(base, *SWITCH, toolbox=toolbox).text, made(base, UPDATE, toolbox=toolbox).text
    in_a_row = made(edited, UPDATE, toolbox=toolbox).text
    for ours, theirs in ((edited, updated), (updated, edited)):
        merge = merged(base, ours, theirs, toolbox=toolbox)
        assert (merge.conflicts, differences(merge.text, in_a_row, toolbox)) == ([], [])
        assert meaning(step(view(merge.text), "S").state) == meaning(step(view(in_a_row), "S").state)
        assert wiring(view(merge.text), "S") == {"more|filter|mask": ["Mask/output"]}


@every_base
@pytest.mark.parametrize(
    "update",
    [[UPDATE.replace("2", "3")], [UPDATE, "kind: change-parameter, step: S, parameter: more|filter|size, value: 9"]],
    ids=["the case is defined otherwise", "the old case has a new value"],
)
def test_more_than_a_move_conflicts(toolbox, base, update):
    edited, updated = made(base, *SWITCH, toolbox=toolbox).text, made(base, *update, toolbox=toolbox).text
    for ours, theirs in ((edited, updated), (updated, edited)):
        merge = merged(base, ours, theirs, toolbox=toolbox)
        assert merge.conflicts and differences(merge.text, ours, toolbox) == []


@every_base
def test_it_conflicts_without_the_definitions(toolbox, base):
    edited, updated = made(base, *SWITCH, toolbox=toolbox).text, made(base, UPDATE, toolbox=toolbox).text
    assert merged(base, edited, updated).conflicts


@every_base
@pytest.mark.parametrize("prefer", ["ours", "theirs"])
def test_the_case_stays_in_place_when_the_update_loses_a_conflict(toolbox, base, prefer):
    unset = "kind: change-parameter, step: S, parameter: word, unset: true"
    edited, updated = made(base, *SWITCH, unset, toolbox=toolbox).text, made(base, UPDATE, toolbox=toolbox).text
    sides = (edited, updated) if prefer == "ours" else (updated, edited)
    merge = merged(base, *sides, prefer=prefer, toolbox=toolbox)
    assert merge.conflicts and differences(merge.text, edited, toolbox) == []
