"""Every kind of edit, in both formats: updated by ``gxsmith update``, and then run by ``gxsmith test``."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from gxsmith.edit.kinds import KINDS
from gxsmith.submission.discovery import expected_test_file
from support.testruns import write_sorter

CHANGESETS = Path(__file__).with_name("changesets")
on_servers = pytest.mark.servers


@pytest.fixture(params=["top-species/top-species.ga", "top-species-lab/top-species.gxwf.yml"], ids=["ga", "gxformat2"])
def workflow(request, examples, tmp_path):
    path = examples / request.param
    return shutil.copytree(path.parent, tmp_path / "workflow") / path.name


@pytest.fixture
def update_and_test(gxsmith, galaxy, monkeypatch, tmp_path):
    """Gives the test result's fields, and Galaxy's own ``export`` of what it ran."""
    monkeypatch.setenv("GALAXY_API_KEY", galaxy.key)

    def run(workflow, changeset):
        updated = gxsmith("update", workflow, changeset, "--offline", "--tool-dir", galaxy.stock_tools)
        assert updated.exit_code == 0, updated.output
        tested = gxsmith("test", workflow, "--galaxy-url", galaxy.url, "-o", "out")
        result = SimpleNamespace(**json.loads((tmp_path / "out/workflow-test-result.json").read_text()))
        assert getattr(result, "workflow_id", None), tested.output
        result.output = tested.output
        result.export = galaxy.api("GET", f"workflows/{result.workflow_id}/download", params={"instance": True})
        return result

    return run


def by_label(export):
    return {step["label"]: step for step in export["steps"].values()}


def test_the_passing_changesets_hold_every_kind():
    passing = [CHANGESETS / f"{name}.yml" for name in ("reshape", "extend")]
    assert {edit["kind"] for path in passing for edit in yaml.safe_load(path.read_text())["edits"]} == set(KINDS)


@on_servers
def test_renames_a_removal_and_new_settings_pass(workflow, update_and_test):
    result = update_and_test(workflow, CHANGESETS / "reshape.yml")
    assert result.status == "pass", result.output
    (test,) = yaml.safe_load(expected_test_file(workflow).read_text())
    assert (list(test["job"]), list(test["outputs"])) == (
        ["Field notes", "Rows to keep"],
        ["Species totals", "Short list", "Table body"],
    )
    steps = by_label(result.export)
    assert "Count the sightings" not in steps
    assert steps["Cut the header"]["annotation"] == "The header is one line."
    assert "The short list" in json.dumps(steps["Keep the top species"]["post_job_actions"])
    assert result.export["license"] == "Apache-2.0"
    texts = {comment["data"].get("title") or comment["data"]["text"] for comment in result.export["comments"]}
    assert texts == {"Tidy the table", "Counts of 0 are dropped."}
    if workflow.suffix == ".ga":
        assert sorted(map(int, json.loads(workflow.read_text())["steps"])) == [0, 1, 2, 3, 5, 6, 7]


@on_servers
def test_new_inputs_steps_and_tools_pass(workflow, update_and_test):
    result = update_and_test(workflow, CHANGESETS / "extend.yml")
    assert result.status == "pass", result.output
    (test,) = yaml.safe_load(expected_test_file(workflow).read_text())
    assert set(test["outputs"]) == {"Sighting count", "Species totals", "All sightings", "Top names"}
    steps = by_label(result.export)
    assert steps["Drop the header"]["tool_id"] == "Show tail1"
    assert steps["Count the sightings"]["input_connections"]["when"]["id"] == steps["Count them"]["id"]
    assert steps["Take the names"]["input_connections"]["Totals"]["id"] == steps["Pass the totals on"]["id"]
    assert "Copy" in by_label(steps["Take the names"]["subworkflow"])
    assert "Number of species" not in steps
    assert not result.export.get("comments")


@on_servers
def test_a_gap_in_the_ids_of_a_subworkflow_passes(workflow, update_and_test):
    result = update_and_test(workflow, CHANGESETS / "inner-gap.yml")
    assert result.status == "pass", result.output
    assert set(by_label(by_label(result.export)["Rank the species"]["subworkflow"])) == {"Sightings", "Sort by total"}
    if workflow.suffix == ".ga":
        assert list(json.loads(workflow.read_text())["steps"]["5"]["subworkflow"]["steps"]) == ["0", "2"]


@on_servers
def test_an_edit_that_breaks_an_output_fails_the_baseline(workflow, update_and_test):
    baseline = expected_test_file(workflow).read_bytes()
    result = update_and_test(workflow, CHANGESETS / "breaking.yml")
    assert expected_test_file(workflow).read_bytes() == baseline
    assert (result.status, result.failure_modality) == ("fail", "assertion-failure")
    assert '"Top species"' in result.failure_detail


@on_servers
def test_the_presence_check_of_a_collection_passes(update_and_test, tmp_path):
    birds = {"class": "File", "identifier": "pond", "path": "test-data/birds.tsv", "filetype": "tabular"}
    workflow = write_sorter(
        tmp_path / "sorter",
        table={"type": "collection", "collection_type": "list"},
        job={"Table": {"class": "Collection", "collection_type": "list", "elements": [birds]}},
        outputs={"Sorted table": {"element_tests": {"pond": {"asserts": {"has_n_lines": {"n": 3}}}}}},
    )
    edits = [
        {"kind": "add-step", "label": "Cut", "tool": "Cut1", "in": {"input": "Table"}, "state": {"columnList": "c1"}},
        {"kind": "add-output", "step": "Cut", "port": "out_file1", "label": "Names"},
    ]
    (tmp_path / "changes.json").write_text(json.dumps({"edits": edits}))
    result = update_and_test(workflow, "changes.json")
    assert result.status == "pass", result.output
    (test,) = yaml.safe_load(expected_test_file(workflow).read_text())
    assert test["outputs"]["Names"] == {"class": "Collection", "element_tests": {}}


@on_servers
def test_stock_tools_that_are_added_by_name_pass(workflow, update_and_test):
    result = update_and_test(workflow, CHANGESETS / "by-name.yml")
    assert result.status == "pass", result.output
    steps = by_label(result.export)
    assert [steps[label]["tool_id"] for label in ("Keep the last", "Join the lists")] == ["Show tail1", "cat1"]
    (test,) = yaml.safe_load(expected_test_file(workflow).read_text())
    assert "has_n_lines" in json.dumps(test["outputs"]["Short list"])
