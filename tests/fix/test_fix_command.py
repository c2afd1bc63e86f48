"""The command, on the examples."""

import json
import shutil
import subprocess

import pytest
import yaml

from gxsmith.diff import diff_workflows
from gxsmith.workflow import load_workflow
from support.folders import snapshot
from support.submissions import checks_of, review_of

FOR_A_PERSON = {"license-terms", "fixed-sample", "annotation-content", "release-version"}


@pytest.fixture(params=["flawed", "flawed-lab"])
def flawed(request, examples, tmp_path):
    return shutil.copytree(examples / request.param, tmp_path / request.param)


def workflow_in(folder):
    return next(path for path in folder.glob("[Ss]pecies?[Cc]ounts.*") if "tests" not in path.name)


def test_a_clean_submission_is_left_alone(gxsmith, make):
    folder = make()
    before = snapshot(folder)
    result = gxsmith("fix", folder, "--unsafe")
    assert (result.exit_code, result.stdout) == (0, "Changed 0 files. Required findings: 0 before, 0 left.\n")
    assert snapshot(folder) == before


def test_by_default_only_companion_files_change(gxsmith, flawed):
    before = snapshot(flawed)
    result = gxsmith("fix", flawed)
    assert result.exit_code == 1
    assert {str(name) for name, data in snapshot(flawed).items() if before.get(name) != data} == {
        ".dockstore.yml",
        "CHANGELOG.md",
    }
    lines = result.stdout.splitlines()
    assert any("needs --unsafe" in line and "[input-name]" in line for line in lines)
    assert any("needs a person" in line and "[license-terms]" in line for line in lines)


def test_unsafe_leaves_only_what_needs_a_person(gxsmith, flawed, examples):
    result = gxsmith("fix", flawed, "--unsafe")
    assert result.exit_code == 1
    assert "a revived check may fail" in result.stdout
    assert set(checks_of(review_of(flawed), "required")) == FOR_A_PERSON
    comparison = diff_workflows(str(workflow_in(examples / flawed.name)), str(workflow_in(flawed)))
    assert {change.kind for change in comparison.changes} == {"relabel", "metadata"}
    assert "license" not in load_workflow(workflow_in(flawed)).metadata


def test_the_review_says_what_is_fixable(gxsmith, flawed):
    findings = json.loads(gxsmith("review", flawed, "--format", "json", "-o", "-").stdout)["reviews"][0]["findings"]
    fixes = {one["check"]: one["fix"] for one in findings if one["severity"] == "required"}
    assert {check for check, fix in fixes.items() if fix is None} == FOR_A_PERSON
    assert {check for check, fix in fixes.items() if fix == "safe"} == {"dockstore-missing", "changelog-heading"}
    assert "Fixable with `gxsmith fix --unsafe`." in gxsmith("review", flawed, "-o", "-").stdout
    assert "[dockstore-missing] [safe fix]" in gxsmith("review", flawed, "--format", "text", "-o", "-").stdout


def test_a_dry_run_prints_the_patch_of_a_real_run(gxsmith, flawed, tmp_path):
    other, before = shutil.copytree(flawed, tmp_path / "other"), snapshot(flawed)
    result = gxsmith("fix", flawed.name, "--unsafe", "--dry-run")
    assert snapshot(flawed) == before
    assert "Would change 7 files" in result.stderr
    subprocess.run(["git", "apply"], input=result.stdout_bytes, cwd=tmp_path, check=True)
    gxsmith("fix", other, "--unsafe")
    assert snapshot(flawed) == snapshot(other)


def test_line_ends_and_byte_order_marks_stay(flawed, tmp_path, fix):
    windows = shutil.copytree(flawed, tmp_path / "windows")
    files = [path for path in windows.iterdir() if path.is_file()]
    for path in files:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    fix(flawed, unsafe=True)
    fix(windows, unsafe=True)
    for name in (path.name.replace("Species_Counts", "species-counts") for path in files):
        assert (windows / name).read_bytes() == b"\xef\xbb\xbf" + (flawed / name).read_bytes().replace(b"\n", b"\r\n")


def test_the_changeset_suggests_inputs_that_fix_never_adds(gxsmith, make, tmp_path):
    state = "workflow > steps > Drop the header > state > "
    folder = make({state + "reference_genome": "hg38", "workflow > label": "top_species"})
    path, before = folder / "top-species.gxwf.yml", snapshot(folder)
    result = gxsmith("fix", path, "--changeset")
    assert (result.exit_code, snapshot(folder)) == (0, before)
    assert [edit["kind"] for edit in yaml.safe_load(result.stdout)["edits"]] == ["set-metadata", "extract-input"]
    gxsmith("fix", folder, "--unsafe")
    assert len(load_workflow(path).inputs) == 2
    (tmp_path / "changes.yml").write_text(result.stdout)
    assert gxsmith("update", path, "changes.yml", "--offline").exit_code == 0
    added = load_workflow(path).inputs[-1]
    assert (added.label, added.definition["default"]) == ("Reference genome for Drop the header", "hg38")


def test_nothing_is_written_when_one_file_cannot_be(gxsmith, flawed):
    (flawed / "README.md").chmod(0o444)
    before = snapshot(flawed)
    result = gxsmith("fix", flawed, "--unsafe")
    assert (result.exit_code, snapshot(flawed)) == (2, before)
    assert "README.md: the file is read-only" in result.stderr


@pytest.mark.parametrize("role", ["workflow", "tests"])
def test_a_link_out_of_the_submission_is_not_written_through(gxsmith, flawed, tmp_path, role):
    path = workflow_in(flawed) if role == "workflow" else next(flawed.glob("*-tests.yml"))
    text, outside = path.read_text(), path.rename(tmp_path / path.name)
    path.symlink_to(outside)
    result = gxsmith("fix", flawed, "--unsafe")
    assert (result.exit_code, outside.read_text()) == (1, text)
    assert "leads out of" in result.stdout


def test_a_broken_workflow_does_not_stop_the_others(gxsmith, flawed, tmp_path):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / "cut.ga").write_text('{"a_galaxy_workflow": ')
    result = gxsmith("fix", ".", "--unsafe")
    assert result.exit_code == 1
    assert "needs a person cut.ga:1: this is not valid JSON" in result.stdout
    assert (flawed / ".dockstore.yml").exists()


def test_a_run_folder_is_refused(gxsmith, tmp_path):
    (tmp_path / "summary-galaxy-workflow.json").write_text("{}")
    result = gxsmith("fix", ".")
    assert result.exit_code == 2
    assert "Foundry run folder" in result.stderr
