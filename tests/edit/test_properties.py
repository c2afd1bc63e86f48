"""What holds for any change-set, in both formats."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import to_builtins

from gxsmith.changesets import parse_changeset
from gxsmith.diff import compare
from gxsmith.edit.anchors import anchor_of
from gxsmith.edit.derive.run import derive_changeset
from gxsmith.edit.engine.run import edit_workflow
from gxsmith.summary import starting_workflow
from gxsmith.validation import check_workflow
from gxsmith.workflow import load_workflow
from gxsmith.workflow.outline import settings as values_of
from gxsmith.workflow.revision import Revision
from support.editing import WORKFLOWS, as_native, differences, edit, made, text_of, view
from support.random_edits import LABELS, any_edits

SOURCES = {name: text_of(path) for name, path in WORKFLOWS.items()}
SOURCES["converted"] = starting_workflow(load_workflow(WORKFLOWS["ga"])).text
DANGLING = {"source-unknown", "port-unknown", "output-stale", "report-stale", "frame-stale", "cycle", "label-repeated"}


def dangling(workflow):
    return sum(fault.check in DANGLING for fault in check_workflow(workflow))


seeds = st.integers(0, 1_000_000)


@pytest.mark.parametrize("name", SOURCES)
@given(seeds)
def test_no_edit_adds_a_dangling_reference_and_a_blocked_one_leaves_no_trace(name, seed):
    edits = any_edits(SOURCES[name], seed)
    edited = edit(SOURCES[name], *edits)
    assert dangling(edited.written) == 0
    kept = [one for one, outcome in zip(edits, edited.outcomes, strict=True) if outcome.status != "blocked"]
    assert made(SOURCES[name], *kept).text == edited.text


@pytest.mark.parametrize("name", SOURCES)
@given(seeds, st.sampled_from(LABELS))
def test_bytes_outside_an_edited_step_never_move(name, seed, label):
    text, pick = SOURCES[name], random.Random(seed).choice
    steps = [each for each in view(text).all_steps() if each.tool]
    step = pick(steps)
    anchor = to_builtins(anchor_of(step, step.workflow))
    change = {"kind": "change-parameter", "step": anchor, "parameter": pick(sorted(values_of(step))), "value": label}
    change["new"] = True  # the parameter may be a truth value, which takes no text otherwise
    after = made(text, change, {"kind": "annotate", "step": anchor, "to": label}).text.splitlines(keepends=True)
    lines, first = text.splitlines(keepends=True), step.location.line
    depth = len(lines[first - 1]) - len(lines[first - 1].lstrip())
    last = next(n for n in range(first, len(lines)) if lines[n].strip() and not lines[n].startswith(" " * (depth + 1)))
    assert after[:first] == lines[:first]
    assert after[last - len(lines) :] == lines[last:]


@settings(max_examples=30)
@given(seeds)
def test_editing_then_converting_equals_converting_then_editing(seed):
    edits = any_edits(SOURCES["ga"], seed)
    native, converted = edit(SOURCES["ga"], *edits), edit(SOURCES["converted"], *edits)
    assert [outcome.status for outcome in native.outcomes] == [outcome.status for outcome in converted.outcomes]
    assert differences(starting_workflow(native.written).text, converted.text) == []
    assert differences(native.text, as_native(converted.text)) == []


@pytest.mark.parametrize("name", SOURCES)
@settings(max_examples=30)
@given(seeds)
def test_the_change_set_of_a_diff_leads_to_the_same_workflow(name, seed):
    old = SOURCES[name]
    new = edit(old, *any_edits(old, seed, count=8)).text
    changeset = parse_changeset(derive_changeset(compare(view(old), view(new))).changeset.to_yaml())
    assert differences(edit_workflow(Revision(view(old).document), changeset).text, new) == []


def test_an_empty_change_set_leaves_every_real_file_as_it_is(corpus):
    for path in corpus:
        assert made(path).text == text_of(path)


@pytest.mark.slow
def test_any_edits_of_real_workflows_in_both_formats(corpus):
    for seed, path in enumerate(corpus):
        for text in (text_of(path), starting_workflow(load_workflow(path)).text):
            edited = edit(text, *any_edits(text, seed, count=10))
            assert dangling(edited.written) <= dangling(view(text)), path
