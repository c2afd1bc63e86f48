"""The indexes that serve thousands of edits follow each of them."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gxsmith.workflow.outline import have_same_outline, outline
from support.editing import as_native, edit, made, step
from support.random_edits import any_edit

CHAIN = """\
class: GalaxyWorkflow
inputs:
  Table: {type: data, position: {left: 0, top: 0}}
  Switch: boolean
outputs: {Last: {outputSource: C/out_file1}}
steps:
""" + "".join(
    f"  {label}: {{tool_id: Cut1, tool_version: 1.0.2, in: {{input: {source}}}, out: [out_file1], "
    "state: {columnList: c1, delimiter: T}}\n"
    for label, source in {"A": "Table", "B": "A/out_file1", "C": "B/out_file1", "D": "Table"}.items()
)


@pytest.fixture(scope="module", params=["gxformat2", "ga"])
def chain(request):
    return CHAIN if request.param == "gxformat2" else as_native(CHAIN)


def test_a_bypass_serves_the_users_that_earlier_edits_have_left(chain):
    written = made(
        chain,
        "kind: rewire, step: D, port: input, source: A/out_file1",
        "kind: rewire, step: C, port: input, source: Table",
        "kind: remove-step, step: B",
        "kind: set-when, step: A, source: Switch, bypass: true",
    ).written
    feeders = {label: [source.step.label for source in step(written, label).sources()] for label in "CD"}
    assert feeders == {"C": ["Table"], "D": ["A or its bypass"]}


def test_new_notes_lie_one_under_the_other(chain):
    notes = made(chain, *(f"kind: add-comment, text: Note {number}" for number in range(3))).written.comments
    assert len(notes) == 3
    for upper, lower in pairwise(note.style for note in notes):
        assert lower["position"][1] > upper["position"][1] + upper["size"][1]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.randoms(use_true_random=False))
def test_comparing_two_workflows_agrees_with_comparing_their_outlines(chain, random):
    edited = edit(chain, any_edit(edit(chain).before, random.choice))
    is_same = outline(edited.before) == outline(edited.written)
    assert have_same_outline(edited.before, edited.written) == is_same


def test_new_steps_cover_nothing(chain):
    inputs = made(chain, *(f"kind: add-input, label: Extra {number}" for number in range(5))).written.inputs
    tops = sorted(each.position[1] for each in inputs if each.position and each.position[0] == 0)
    assert len(tops) >= 6
    assert min(lower - upper for upper, lower in pairwise(tops[-6:])) >= 100
