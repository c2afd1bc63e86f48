"""An export brings home what a person changed in Galaxy, and nothing that Galaxy did by itself."""

import json

import pytest

from support.editing import WORKFLOWS, changed_lines
from support.folders import copy_of, snapshot

SHED_ID = "toolshed.g2.bx.psu.edu/repos/someone/sieve/sieve/1.0"
REPOSITORY = {"name": "sieve", "owner": "someone", "changeset_revision": "aaa", "tool_shed": "toolshed.g2.bx.psu.edu"}


def labelled(raw, label):
    return next(step for step in raw["steps"].values() if step["label"] == label)


@pytest.fixture
def workflow(tmp_path):
    """The example, with what Galaxy does not always give back."""
    path = copy_of(WORKFLOWS["ga"], tmp_path)
    raw = json.loads(path.read_text()) | {"readme": "About it.", "help": "How to run it."}
    labelled(raw, "Rank the species")["subworkflow"] |= {"annotation": "Ranks.", "tags": ["inner"], "release": "2"}
    labelled(raw, "Drop empty counts").update(
        tool_id=SHED_ID, content_id=SHED_ID, tool_version="1.0", tool_shed_repository=REPOSITORY
    )
    path.write_text(json.dumps(raw, indent=4))
    return path


@pytest.fixture
def export(workflow):
    """As a Galaxy that lacks the shed's tool exports it."""
    raw = json.loads(workflow.read_text())
    inner = labelled(raw, "Rank the species")["subworkflow"]
    inner |= {"annotation": "", "tags": []}
    step = labelled(raw, "Drop empty counts")
    step |= {"outputs": [], "name": SHED_ID, "errors": "Tool is not installed"}
    del raw["release"], raw["readme"], raw["help"], inner["release"], step["tool_shed_repository"]
    return raw


@pytest.fixture
def bring_home(gxsmith, workflow, export, tmp_path):
    """Gives the lines of the workflow that changed, and what was said."""

    def run(*options):
        before = workflow.read_text()
        (tmp_path / "export.ga").write_text(json.dumps(export))
        result = gxsmith("update", workflow, "export.ga", "--offline", *options)
        assert result.exit_code == 0, result.output
        return changed_lines(before, workflow), result.output

    return run


def test_what_galaxy_drops_stays(bring_home):
    assert bring_home() == ([], "Nothing to change.\n")


def test_a_field_that_was_emptied_goes(bring_home, export, workflow):
    export["readme"] = ""
    bring_home("--base", workflow)
    raw = json.loads(workflow.read_text())
    assert (raw.get("readme"), raw["help"]) in [(None, "How to run it."), ("", "How to run it.")]


def test_a_step_whose_tool_is_lacking_changes_by_one_line(bring_home, export):
    step = labelled(export, "Drop empty counts")
    step["tool_state"] = step["tool_state"].replace("c3>0", "c3>1")
    lines, _ = bring_home()
    assert [(line[0], "c3>1" in line) for line in lines] == [("-", False), ("+", True)]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"tool_shed_repository": REPOSITORY | {"changeset_revision": "bbb"}}, "another revision"),
        ({"tool_version": None, "post_job_actions": {}}, "without version and actions"),
    ],
)
def test_what_the_server_did_to_a_step_is_told_and_left_out(bring_home, export, fields, words):
    labelled(export, "Drop empty counts").update(fields)
    lines, said = bring_home()
    assert (lines, words in said) == ([], True)


def test_a_new_version_comes_in_with_a_request_to_check_it(bring_home, export):
    labelled(export, "Drop the header")["tool_version"] = "1.0.1"
    lines, said = bring_home()
    assert lines == ['-"tool_version": "1.0.0",', '+"tool_version": "1.0.1",']
    assert "check the tool versions" in said


def test_a_report_that_galaxy_left_behind_follows_a_new_label(bring_home, export, workflow):
    labelled(export, "Sighting table")["label"] = "Survey"
    _, said = bring_home()
    assert ('input="Survey"' in json.loads(workflow.read_text())["report"]["markdown"], "warning" in said) == (
        True,
        False,
    )


def test_diff_sets_the_same_aside_only_when_asked(gxsmith, workflow, export, tmp_path):
    (tmp_path / "export.ga").write_text(json.dumps(export))
    assert "revision removed" in gxsmith("diff", workflow, "export.ga").output
    assert gxsmith("diff", workflow, "export.ga", "--export").exit_code == 0


def test_the_wrong_download_is_refused(gxsmith, workflow, tmp_path):
    before = snapshot(workflow.parent)
    result = gxsmith("update", workflow, WORKFLOWS["ga"].parents[1] / "flawed/Species_Counts.ga", "--offline")
    assert (result.exit_code, "this is no export of" in result.stderr) == (2, True)
    assert snapshot(workflow.parent) == before


def test_a_value_that_moves_from_a_connections_default_into_the_state_is_one_value(gxsmith, tmp_path):
    step = "class: GalaxyWorkflow\nsteps:\n  Find:\n    tool_id: Grep1\n    {}\n"
    (tmp_path / "own.gxwf.yml").write_text(step.format("in: {pattern: {default: abc}}"))
    for value, changed in (("abc", []), ("xyz", ["-in: {pattern: {default: abc}}", "+in: {pattern: {default: xyz}}"])):
        before = (tmp_path / "own.gxwf.yml").read_text()
        (tmp_path / "export.gxwf.yml").write_text(step.format(f"state: {{pattern: {value}}}"))
        assert gxsmith("update", "own.gxwf.yml", "export.gxwf.yml", "--offline").exit_code == 0
        assert changed_lines(before, tmp_path / "own.gxwf.yml") == changed


def places(raw):
    return {step["label"]: (step["position"]["left"], step["position"]["top"]) for step in raw["steps"].values()}


def shift_canvas(raw, pixels):
    for step in raw["steps"].values():
        step["position"] = {"left": step["position"]["left"] + pixels, "top": step["position"]["top"] + pixels}
    for comment in raw["comments"]:
        comment["position"] = [number + pixels for number in comment["position"]]


def put_new_step_in_frame(raw):
    """The frame grows, and takes in a copy of a step."""
    frame, number = raw["comments"][0], len(raw["steps"])
    position = {"left": frame["position"][0] + 20, "top": frame["position"][1] + frame["size"][1]}
    twin = {"id": number, "label": "Twin", "uuid": None, "position": position, "workflow_outputs": []}
    raw["steps"][str(number)] = labelled(raw, "Drop empty counts") | twin
    frame["size"] = [frame["size"][0], frame["size"][1] + 200]
    frame["child_steps"].append(number)


@pytest.mark.parametrize("pixels", [0, 37])
def test_a_new_step_comes_into_its_frame(bring_home, export, workflow, pixels):
    put_new_step_in_frame(export)
    labelled(export, "Rank the species")["position"]["top"] += 300  # to make room
    wanted = json.loads(json.dumps(export))
    shift_canvas(export, pixels)
    assert 'now holds step "Twin"' in bring_home()[1]
    raw = json.loads(workflow.read_text())
    assert (raw["comments"], places(raw)) == (wanted["comments"], places(wanted))


def test_a_step_that_only_leaves_its_frame_does_so(bring_home, export, workflow):
    left = export["comments"][0]["child_steps"].pop()
    export["steps"][str(left)]["position"]["top"] += 500
    assert "no longer holds" in bring_home()[1]
    raw = json.loads(workflow.read_text())
    assert (raw["comments"], places(raw)) == (export["comments"], places(export))


def test_moves_stay_out_while_each_frame_keeps_its_steps(bring_home, export):
    labelled(export, "Rank the species")["position"]["top"] += 300
    assert bring_home()[0] == []
