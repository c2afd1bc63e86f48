"""What frames hold, the look of comments and drawings come in with a merge, each at its place."""

import copy
import json

import pytest

from support.editing import as_native, view
from support.merging import merged

PLAIN = """class: GalaxyWorkflow
inputs:
  one: {type: data, position: {left: 20, top: 20}}
  two: {type: data, position: {left: 1020, top: 20}}
  three: {type: data, position: {left: 20, top: 900}}
  four: {type: data, position: {left: 420, top: 900}}
  five: {type: data, position: {left: 820, top: 900}}
steps: {}
comments:
  - {type: frame, title: A, position: [0, 0], size: [600, 300], color: blue, contains_steps: [one]}
  - {type: frame, title: B, position: [1000, 0], size: [600, 300], contains_steps: [two]}
"""
BASE = json.loads(as_native(PLAIN))
DRAWING = {"id": 2, "type": "freehand", "position": [5, 5], "size": [9, 9], "color": "red"}
DRAWING |= {"data": {"thickness": 3, "line": [[0, 0], [9, 9]]}}


def version(*changes, start=BASE):
    raw = copy.deepcopy(start)
    for change in changes:
        change(raw)
    return raw


def merge_of(ours, theirs, base=BASE, prefer=None):
    merge = merged(*(json.dumps(raw, indent=1) for raw in (base, ours, theirs)), prefer=prefer)
    return merge, json.loads(merge.text)


def into_frame(number):
    def change(raw):
        left, top = raw["comments"][number]["position"]
        raw["steps"]["2"]["position"] = {"left": left + 320, "top": top + 20}
        raw["comments"][number]["child_steps"].append(2)

    return change


def move_frame(raw):
    raw["comments"][0]["position"] = [0, 2000]
    raw["steps"]["0"]["position"]["top"] += 2000


def coloured(colour):
    return lambda raw: raw["comments"][0].update(color=colour)


def draw(raw):
    raw["comments"].append(DRAWING)


def test_a_step_goes_to_where_our_side_has_moved_its_frame():
    merge, result = merge_of(version(move_frame), version(into_frame(0)))
    assert (merge.conflicts, result) == ([], version(move_frame, into_frame(0)))


@pytest.mark.parametrize(("prefer", "frame"), [(None, 0), ("ours", 0), ("theirs", 1)])
def test_one_step_in_two_frames_conflicts(prefer, frame):
    merge, result = merge_of(version(into_frame(0)), version(into_frame(1)), prefer=prefer)
    assert (len(merge.conflicts), merge.is_complete, result) == (1, bool(prefer), version(into_frame(frame)))


def test_a_new_note_stays_in_its_frame():
    def add_note(raw):
        note = {"id": 2, "type": "markdown", "position": [300, 20], "size": [99, 99], "data": {"text": "Why"}}
        raw["comments"].append(note | {"color": "none"})
        raw["comments"][0]["child_comments"] = [2]

    assert merge_of(BASE, version(add_note))[1] == version(add_note)


def test_a_colour_and_a_drawing_come_and_go():
    decorated = version(coloured("pink"), draw)
    assert merge_of(version(move_frame), decorated)[1] == version(move_frame, coloured("pink"), draw)
    assert merge_of(decorated, BASE, base=decorated)[1] == BASE
    assert merge_of(decorated, decorated)[1] == decorated


def test_a_drawing_comes_into_gxformat2():
    text = merged(PLAIN, PLAIN, json.dumps(version(draw))).text
    assert view(text).comments[2].style["line"] == [[0, 0], [9, 9]]


def test_two_colours_conflict():
    merge, result = merge_of(version(coloured("pink")), version(coloured("lime")))
    assert (len(merge.conflicts), result) == (1, version(coloured("pink")))


def test_an_export_that_puts_a_step_into_another_frame_is_refused(gxsmith, tmp_path):
    versions = {"base.ga": BASE, "ours.ga": version(into_frame(0)), "export.ga": version(into_frame(1), draw)}
    for name, raw in versions.items():
        (tmp_path / name).write_text(json.dumps(raw))
    result = gxsmith("update", "ours.ga", "export.ga", "--base", "base.ga", "--offline")
    assert (result.exit_code, json.loads((tmp_path / "ours.ga").read_text())) == (1, versions["ours.ga"])


def test_different_lines_of_the_default_report_merge():
    parts = [("Inputs", "invocation_inputs"), ("Outputs", "invocation_outputs"), ("", "workflow_display")]
    text = "# Workflow Execution Report\n\n" + "".join(f"## Workflow {a}\n```galaxy\n{b}()\n```\n\n" for a, b in parts)
    texts = text, text.replace("Execution", "Survey"), text.replace("Outputs", "Results")
    base, ours, theirs = (BASE | {"report": {"markdown": one}} for one in texts)
    assert merge_of(ours, theirs, base)[1]["report"]["markdown"] == texts[1].replace("Outputs", "Results")


def test_a_frame_may_get_the_title_of_one_that_the_other_side_adds():
    def add_frame(raw):
        new = {"id": 2, "type": "frame", "position": [0, 880], "size": [300, 300], "color": "none"}
        raw["comments"].append(new | {"data": {"title": "C"}, "child_steps": [2]})

    def retitle(raw):
        raw["comments"][0]["data"]["title"] = "C"

    for sides in ((add_frame, retitle), (retitle, add_frame)):
        merge, raw = merge_of(*map(version, sides))
        held = sorted((one["data"]["title"], one["child_steps"]) for one in raw["comments"])
        assert (merge.conflicts, held) == ([], [("B", [1]), ("C", [0]), ("C", [2])])
