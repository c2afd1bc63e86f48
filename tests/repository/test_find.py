"""Steps are found at any depth, in the form that a change-set addresses them."""

import json
from collections import Counter

import pytest

from gxsmith import find_steps
from support.editing import WORKFLOWS, made

both_formats = pytest.mark.parametrize("workflow", WORKFLOWS.values(), ids=WORKFLOWS)
SUM = ["Rank the species", "Sum the counts"]


@both_formats
@pytest.mark.parametrize(
    ("query", "anchors"),
    [
        ({"tool": "grouping1"}, [SUM]),
        ({"tool": "*beginning1"}, ["Drop the header", "Keep the top species"]),
        ({"tool": "Group"}, []),
        ({"tool": "Filter1", "version": "1.1.*"}, ["Drop empty counts"]),
        ({"tool": "Filter1", "version": "9"}, []),
        ({"parameter": "optype"}, [SUM]),
        ({"parameter": "operations_0.optype", "value": "sum"}, [SUM]),
        ({"parameter": "optype", "value": "max"}, []),
        ({"parameter": "lineNum"}, ["Keep the top species"]),
        ({"value": "lines"}, ["Count the sightings"]),
        ({"parameter": "default", "value": "3"}, ["Number of species"]),
        ({"label": "drop *"}, ["Drop the header", "Drop empty counts"]),
    ],
)
def test_a_step_fits_all_that_is_asked(workflow, query, anchors):
    assert [match.step for match in find_steps([workflow], **query).matches] == anchors


@both_formats
def test_a_match_has_its_line_and_an_anchor_that_an_edit_takes(gxsmith, workflow):
    result = gxsmith("find", workflow, "--tool", "Grouping1", "--format", "json")
    [match] = json.loads(result.stdout)["matches"]
    assert made(workflow, {"kind": "annotate", "step": match["step"], "to": "Found."}).texts
    assert "Sum the counts" in "".join(workflow.read_text().splitlines()[match["line"] - 1 :][:15])
    assert f"{workflow}:{match['line']}: [Rank the species, Sum the counts]" in gxsmith("find", workflow).stdout


def test_the_exit_code_tells_no_match_from_a_file_that_was_not_read(gxsmith, tmp_path):
    assert gxsmith("find", WORKFLOWS["ga"], "--tool", "absent").exit_code == 1
    (tmp_path / "broken.ga").write_text("{")
    result = gxsmith("find", WORKFLOWS["ga"], "broken.ga", "--tool", "Filter1")
    assert (result.exit_code, "Drop empty counts" in result.stdout, "broken.ga:1" in result.stderr) == (2, True, True)


def test_an_imported_step_is_found_once(tmp_path):
    (tmp_path / "part.gxwf.yml").write_text("class: GalaxyWorkflow\nsteps: {Cut: {tool_id: Cut1}}\n")
    (tmp_path / "whole.gxwf.yml").write_text("class: GalaxyWorkflow\nsteps: {Inner: {run: part.gxwf.yml}}\n")
    [match] = find_steps([tmp_path], tool="Cut1").matches
    assert (match.step, match.file) == (["Inner", "Cut"], str(tmp_path / "part.gxwf.yml"))


def test_the_counts_on_iwc_equal_those_of_plain_json(corpus):
    def tools(workflow):
        for step in workflow["steps"].values():
            if step["type"] == "tool":
                yield (
                    step["tool_id"].split("/")[-2] if "/repos/" in step["tool_id"] else step["tool_id"],
                    step["tool_version"],
                )
            yield from tools(step.get("subworkflow") or {"steps": {}})

    expected = Counter(pair for path in corpus for pair in tools(json.loads(path.read_bytes())))
    found = Counter()
    for use in find_steps(corpus).tools:
        found[use.tool.rpartition("/")[2], use.version] += use.steps
    assert found == expected


@pytest.mark.parametrize(
    ("name", "count"),
    [("text_processing", 1), ("Owner/text_processing", 1), ("owner", 0), ("other/text_processing", 0)],
)
def test_a_tool_is_found_by_its_repository_as_a_hold_names_it(tmp_path, name, count):
    pin = {"id": "shed.example.org/repos/owner/text_processing/tp_tail/1", "version": "1"}
    path = tmp_path / "tail.ga"
    path.write_text(made(WORKFLOWS["ga"], {"kind": "replace-tool", "step": "Drop the header", "pin": pin}).text)
    assert [match.step for match in find_steps([path], tool=name).matches] == ["Drop the header"] * count


@pytest.mark.parametrize(
    ("options", "said"), [(["--tool", "absent"], "No step"), (["--versions", "--label", "Sighting table"], "No tool")]
)
def test_finding_nothing_is_said(gxsmith, options, said):
    result = gxsmith("find", WORKFLOWS["ga"], *options)
    assert (result.stdout, result.stderr.startswith(f"{said} was found.")) == ("", True)
