"""``update``: all or nothing, the dry run, releases, stage files, and exports from Galaxy's editor."""

import json
import subprocess

import pytest
import yaml

from gxsmith.foundry.files import names
from support.editing import CUT, WORKFLOWS, changed_lines, view, write_changeset
from support.folders import copy_of, snapshot

RENAME = "kind: relabel, output: Sighting count, to: 'Count <b>@all</b>'"


@pytest.fixture(params=WORKFLOWS)
def workflow(request, tmp_path):
    return copy_of(WORKFLOWS[request.param], tmp_path)


def test_a_blocked_edit_changes_no_file(gxsmith, workflow, tmp_path):
    before = snapshot(workflow.parent)
    result = gxsmith(
        "update", workflow, write_changeset(tmp_path, RENAME, "kind: remove-step, step: Nothing"), "--release"
    )
    assert (result.exit_code, snapshot(workflow.parent)) == (1, before)
    assert 'changes.yml:4: no step is labelled "Nothing"' in result.stderr


def test_the_dry_run_prints_the_patch_that_the_real_run_makes(gxsmith, workflow, tmp_path):
    changes = write_changeset(tmp_path, RENAME, "kind: remove-step, step: Count the sightings")
    before = snapshot(workflow.parent)
    patch = gxsmith("update", workflow, changes, "--dry-run", "--release").stdout_bytes
    assert snapshot(workflow.parent) == before
    assert gxsmith("update", workflow, changes, "--release").exit_code == 0
    assert snapshot(workflow.parent) != before
    subprocess.run(["git", "apply", "--reverse"], input=patch, cwd=tmp_path, check=True)
    assert snapshot(workflow.parent) == before


def test_a_release_reaches_every_workflow_and_the_changelog_once(gxsmith, workflow, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    sibling = workflow.with_name("sibling.ga")
    sibling.write_text(WORKFLOWS["ga"].read_text())
    changelog = workflow.with_name("CHANGELOG.md")
    old = changelog.read_text()
    changelog.write_bytes(old.replace("\n", "\r\n").encode())
    assert gxsmith("update", workflow, write_changeset(tmp_path, RENAME), "--release").exit_code == 0
    assert changed_lines(WORKFLOWS["ga"], sibling) == ['-"release": "0.1",', '+"release": "0.2",']
    assert view(workflow.read_text()).metadata["release"] == "0.2"
    added = [line[1:] for line in changed_lines(old, changelog) if line != "+"]
    assert added[:2] == ["## [0.2] - 1970-01-02", "### Changed"]
    assert added[2] == f"- {workflow.name}: Renamed the output `Sighting count` to `Count <b>@all</b>`."
    assert b"\n" not in changelog.read_bytes().replace(b"\r\n", b"")


def test_release_may_come_before_the_files(gxsmith, workflow, tmp_path):
    assert "release: 0.2" in gxsmith("update", "--release", workflow, write_changeset(tmp_path, RENAME)).stdout


def test_a_release_needs_a_change_and_a_new_version(gxsmith, workflow, tmp_path):
    before = snapshot(workflow.parent)
    assert "the release stays" in gxsmith("update", workflow, write_changeset(tmp_path), "--release").stdout
    assert gxsmith("update", workflow, write_changeset(tmp_path, RENAME), "--release", "0.1").exit_code == 2
    assert snapshot(workflow.parent) == before
    gxsmith(
        "update", workflow, write_changeset(tmp_path, "kind: set-metadata, field: release, value: '1.0'"), "--release"
    )
    assert "## [1.0]" in workflow.with_name("CHANGELOG.md").read_text()


def test_a_pin_needs_no_network_and_a_name_does(gxsmith, workflow, tmp_path):
    add = {"kind": "add-step", "label": "Names", "in": {"input": "Sighting table"}}
    assert gxsmith("update", workflow, write_changeset(tmp_path, add | {"tool": "Cut1"}), "--offline").exit_code == 1
    result = gxsmith("update", workflow, write_changeset(tmp_path, add | {"pin": CUT}), "--offline")
    assert (result.exit_code, "no tool definition confirmed the pin" in result.stdout) == (0, True)


def test_the_stage_files_pass_the_audit_of_their_formats(gxsmith, workflow, tmp_path):
    assert gxsmith("update", workflow, write_changeset(tmp_path, RENAME), "-o", "run").exit_code == 0
    for name in (names.SUMMARY, names.STARTING_WORKFLOW, names.DRAFT, names.TEST_PLAN, names.WORKFLOW):
        assert gxsmith("validate", f"run/{name}").exit_code == 0, name
    assert "Sighting count" in [o.label for o in view((tmp_path / "run" / names.STARTING_WORKFLOW).read_text()).outputs]
    assert gxsmith("diff", workflow, f"run/{names.WORKFLOW}").exit_code == 0


def test_an_export_brings_only_its_real_changes(gxsmith, tmp_path):
    workflow = copy_of(WORKFLOWS["ga"], tmp_path)
    export = json.loads(workflow.read_text().replace("c3>0", "c3>1"))
    del export["release"]
    export["name"] += " (imported from uploaded file)"
    for number, step in enumerate(export["steps"].values()):
        step |= {"position": {"left": number, "top": 9}, "uuid": f"00000000-0000-4000-8000-{number:012d}"}
    (tmp_path / "export.ga").write_text(json.dumps(export))
    assert gxsmith("update", workflow, "export.ga", "--offline").exit_code == 0
    assert workflow.read_text() == WORKFLOWS["ga"].read_text().replace("c3>0", "c3>1")


def test_a_link_stays_a_link_and_a_read_only_file_stops_everything(gxsmith, workflow, tmp_path):
    real = workflow.rename(tmp_path / "réal file")
    workflow.symlink_to(real)
    [tests] = workflow.parent.glob("*-tests.yml")
    tests.chmod(0o444)
    before = snapshot(tmp_path)
    changes = write_changeset(tmp_path, RENAME)
    assert "read-only" in gxsmith("update", workflow, changes).stderr
    assert snapshot(tmp_path).items() >= before.items()
    tests.chmod(0o640)
    assert gxsmith("update", workflow, changes).exit_code == 0
    assert (workflow.is_symlink(), "Count <b>" in real.read_text(), tests.stat().st_mode & 0o777) == (True, True, 0o640)


def test_after_a_blocked_edit_the_ledger_records_no_removal(gxsmith, workflow, tmp_path):
    changes = write_changeset(tmp_path, "kind: remove-output, output: Sighting count", "kind: remove-step, step: Nope")
    assert gxsmith("update", workflow, changes, "-o", "run").exit_code == 1
    entries = yaml.safe_load((tmp_path / "run/open-requirements.ledger.yml").read_text())["entries"]
    assert [(entry["kind"], entry["step"]) for entry in entries] == [("gap", "Nope")]


def test_a_release_reaches_the_result_of_the_stages_and_no_earlier_stage(gxsmith, workflow, tmp_path):
    def releases():
        names = ("starting-galaxy-workflow", "galaxy-workflow-draft", "galaxy-workflow")
        return [yaml.safe_load(workflow.with_name(f"{name}.gxwf.yml").read_text())["release"] for name in names]

    first = write_changeset(tmp_path, "kind: annotate, to: One.")
    assert gxsmith("update", workflow, first, "--release", "-o", workflow.parent).exit_code == 0
    assert releases() == ["0.1", "0.1", "0.2"]
    assert (
        gxsmith("update", workflow, write_changeset(tmp_path, "kind: annotate, to: Two."), "--release").exit_code == 0
    )
    assert releases()[:2] == ["0.1", "0.1"]


def test_a_release_never_goes_down(gxsmith, workflow, tmp_path):
    before = snapshot(workflow.parent)
    result = gxsmith("update", workflow, write_changeset(tmp_path, "kind: annotate, to: One."), "--release", "0.0.9")
    assert (result.exit_code, snapshot(workflow.parent)) == (2, before)
    assert "below the present one, 0.1" in result.stderr
