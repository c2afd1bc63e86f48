"""A change-set that `diff` wrote, applied to a later version, edits what it was written for or is blocked."""

import json
import random

import pytest

from gxsmith.changesets import parse_changeset
from gxsmith.diff import compare
from gxsmith.diff.three_way import compare_three_way
from gxsmith.document import parse
from gxsmith.edit.derive.run import derive_changeset
from gxsmith.edit.engine.run import edit_workflow
from gxsmith.workflow.revision import Revision
from support.editing import CUT, as_native, edit, made, step, view
from support.random_edits import any_edit

TWINS = """\
class: GalaxyWorkflow
inputs: {Forward: data, Reverse: data}
outputs: {First: {outputSource: C/out_file1}, Second: {outputSource: D/out_file1}}
steps:
""" + "".join(
    f"  {label}: {{tool_id: Cut1, tool_version: 1.0.2, in: {{input: {source}}}, out: [out_file1], "
    "state: {columnList: c1, delimiter: T}}\n"
    for label, source in {
        "A": "Forward",
        "B": "Reverse",
        "C": "A/out_file1",
        "D": "B/out_file1",
        "E": "B/out_file1",
    }.items()
)


def with_uuids(text):
    workflow = json.loads(text)
    for number, each in workflow["steps"].items():
        each["uuid"] = f"00000000-0000-4000-8000-{int(number):012d}"
    return json.dumps(workflow, indent=2)


@pytest.fixture(params=["gxformat2", "ga"])
def base(request):
    return TWINS if request.param == "gxformat2" else with_uuids(as_native(TWINS))


def swap(noun, one, other):
    moves = ((one, "aside"), (other, one), ("aside", other))
    return [{"kind": "relabel", noun: old, "to": new} for old, new in moves]


def derived(base, *edits):
    return derive_changeset(compare(view(base), view(made(base, *edits).text))).changeset.to_yaml()


def applied(text, changeset):
    return edit_workflow(Revision(parse(text, "workflow")), parse_changeset(changeset))


COLUMNS = "kind: change-parameter, step: %s, parameter: columnList, value: c9"
EXTRACT = "kind: extract-input, step: A, parameter: columnList, label: Columns"
OTHER_CUT = CUT | {"version": "2", "state": CUT["state"] | {"columnList": "c7"}}
MOVED = {
    "parameter": (COLUMNS % "A", swap("step", "A", "B")),
    "annotation": ("kind: annotate, step: A, to: Cuts.", swap("step", "A", "B")),
    "label": ("kind: relabel, step: A, to: Z", swap("step", "A", "B")),
    "action": ("kind: set-action, step: A, port: out_file1, action: hide", swap("step", "A", "B")),
    "condition": ("kind: set-when, step: E, when: $(false)", swap("step", "E", "D")),
    "tool": ("kind: replace-tool, step: A, pin: {id: Cut1, version: '2'}", swap("step", "A", "B")),
    "new output": ("kind: expose-output, step: A, port: out_file1, label: Cut", swap("step", "A", "B")),
    "new source": ("kind: rewire, step: E, port: input, source: Forward", swap("input", "Forward", "Reverse")),
    "new step": (
        {"kind": "add-step", "label": "F", "pin": CUT, "in": {"input": "A/out_file1"}},
        swap("step", "A", "B"),
    ),
    "frame": ("kind: add-comment, text: Cuts, steps: [A]", swap("step", "A", "B")),
    "input": ("kind: set-input, input: Forward, format: bed", swap("input", "Forward", "Reverse")),
    "output": ("kind: relabel, output: First, to: Best", swap("output", "First", "Second")),
    "handed on": (COLUMNS % "A", swap("step", "A", "B")[:2]),
    "taken over": (COLUMNS % "E", ["kind: remove-step, step: E", "kind: relabel, step: D, to: E"]),
    "value that is now connected": ({"kind": "replace-tool", "step": "A", "pin": OTHER_CUT}, [EXTRACT]),
    "value under a new connection": (EXTRACT, [COLUMNS % "A"]),
    "action of a removed step": (
        "kind: remove-step, step: E",
        ["kind: set-action, step: E, port: out_file1, action: hide, new: true"],
    ),
}


@pytest.mark.parametrize(("wanted", "later"), MOVED.values(), ids=MOVED)
def test_an_edit_is_blocked_where_it_would_hit_other_work(base, wanted, later):
    changeset = derived(base, wanted)
    assert applied(base, changeset).blocked == []
    assert "has changed since the edit was written" in applied(made(base, *later).text, changeset).blocked[0].reason


@pytest.mark.parametrize(
    "later",
    [
        "kind: change-parameter, step: A, parameter: delimiter, value: C",
        "kind: relabel, input: Forward, to: Reads",
        "kind: expose-output, step: A, port: out_file1, label: Cut",
        {"kind": "add-step", "label": "F", "pin": CUT, "in": {"input": "A/out_file1"}},
    ],
)
def test_a_step_is_still_recognised_after_another_change(base, later):
    edited = applied(made(base, later).text, derived(base, COLUMNS % "A"))
    assert (edited.blocked, step(edited.written, "A").state["columnList"]) == ([], "c9")


@pytest.mark.parametrize("later", [swap("step", "A", "B"), swap("step", "A", "B")[:2]], ids=["swapped", "handed on"])
def test_a_merge_follows_a_step_to_its_new_label(base, later):
    start, ours, theirs = view(base), made(base, *later).written, made(base, COLUMNS % "A").written
    merged = compare_three_way(compare(start, ours), compare(start, theirs))
    [change] = merged.incoming.changes
    assert (merged.conflicts, [source.step.label for source in change.before.sources()]) == ([], ["Forward"])


def test_a_change_set_from_one_format_fits_the_other():
    native = with_uuids(as_native(TWINS))
    assert applied(TWINS, derived(native, COLUMNS % "A")).blocked == []
    assert applied(made(TWINS, *swap("step", "A", "B")).text, derived(native, COLUMNS % "A")).blocked


def test_a_number_that_has_shifted_is_noticed():
    def cuts(*sources):
        steps = [{"tool_id": "Cut1", "in": {"input": source}, "state": {"columnList": "c1"}} for source in sources]
        return json.dumps({"class": "GalaxyWorkflow", "inputs": {"X": "data", "Y": "data"}, "steps": steps})

    changeset = derived(cuts("X", "Y"), COLUMNS % "{index: 2}")
    assert (bool(applied(cuts("X", "Y"), changeset).blocked), bool(applied(cuts("Y", "X"), changeset).blocked)) == (
        False,
        True,
    )


@pytest.mark.parametrize("code", ["", "x", "a.b.c.d.e.f", "a.b.c.d.e.1.g.h"])
def test_a_damaged_code_blocks(code):
    assert edit(TWINS, COLUMNS % "A" + f", written_for: {{A: '{code}'}}").blocked


def test_a_second_run_adds_no_second_step_or_comment():
    base = with_uuids(as_native(TWINS))
    changeset = derived(
        base, {"kind": "add-step", "pin": CUT, "in": {"input": "Forward"}}, "kind: add-comment, text: Hi"
    )
    again = applied(applied(base, changeset).text, changeset)
    assert ([outcome.status for outcome in again.outcomes], again.texts) == (["blocked", "unchanged"], {})


@pytest.mark.parametrize("seed", range(30))
def test_what_is_not_blocked_is_what_a_merge_gives(seed):
    base = with_uuids(as_native(TWINS))
    pick = random.Random(seed).choice

    def changed():
        labels = pick("ABCDE"), pick("ABCDE")
        return edit(base, *(swap("step", *labels) if pick((0, 0, 1)) else []), any_edit(view(base), pick)).text

    ours, theirs, start = changed(), changed(), view(base)
    edited = applied(ours, derive_changeset(compare(view(base), view(theirs))).changeset.to_yaml())
    merged = compare_three_way(compare(start, view(ours)), compare(start, view(theirs)))
    if not edited.blocked:
        assert (merged.conflicts, compare(edited.written, merged.incoming.new).changes) == ([], [])
    assert applied(base, derive_changeset(compare(view(base), view(ours))).changeset.to_yaml()).blocked == []


def test_other_settings_are_not_taken_for_a_moved_label():
    changeset = derived(TWINS, "kind: relabel, input: Forward, to: Reads")
    [blocked] = applied(made(TWINS, "kind: set-input, input: Forward, format: bed").text, changeset).blocked
    assert blocked.reason == '"Forward" has changed since the edit was written, in its settings'
    assert "changed places" not in blocked.missing
    [blocked] = applied(made(TWINS, *swap("input", "Forward", "Reverse")).text, changeset).blocked
    assert "changed places" in blocked.missing
