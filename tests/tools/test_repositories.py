"""A step that moves to a version from a folder still names the repository to install it from."""

import json

import pytest
from gxformat2.normalized import normalized_native

TOOL = "toolshed.g2.bx.psu.edu/repos/demo/trim/trim"
PLACE = {"name": "trim", "owner": "demo", "tool_shed": "toolshed.g2.bx.psu.edu"}


def workflow(**versions):
    steps = {
        str(number): {
            "id": number,
            "type": "tool",
            "label": label,
            "tool_id": f"{TOOL}/{version}",
            "tool_version": version,
            "tool_state": "{}",
            "tool_shed_repository": {"changeset_revision": f"revision-of-{version}", **PLACE},
        }
        for number, (label, version) in enumerate(versions.items())
    }
    return {"a_galaxy_workflow": "true", "format-version": "0.1", "name": "Trimming", "steps": steps}


@pytest.fixture
def bump(gxsmith, tmp_path):
    """Make an edit of step A, and give its repository."""
    (tools := tmp_path / "tools").mkdir()
    for version in ("1.0", "2.0"):
        xml = f'<tool id="trim" name="Trim" version="{version}"><command>true</command><inputs/><outputs/></tool>'
        (tools / f"{version}.xml").write_text(xml)

    def run(start, **fields):
        (path := tmp_path / "w.ga").write_text(json.dumps(start, indent=4))
        (changes := tmp_path / "c.json").write_text(
            json.dumps({"edits": [{"kind": "replace-tool", "step": "A"} | fields]})
        )
        result = gxsmith("update", path, changes, "--offline", "--tool-dir", tools)
        assert result.exit_code == 0, result.output
        written = json.loads(path.read_text())
        normalized_native(written)  # the schema that Planemo's lint applies
        return written["steps"]["0"].get("tool_shed_repository")

    return run


def test_the_repository_stays_without_the_old_revision(bump):
    assert bump(workflow(A="1.0"), version="2.0") == {"changeset_revision": "", **PLACE}


def test_a_step_that_runs_the_new_version_gives_the_revision(bump):
    assert bump(workflow(A="1.0", B="2.0"), version="2.0") == {"changeset_revision": "revision-of-2.0", **PLACE}


@pytest.mark.parametrize(("version", "revision"), [("1.0", "revision-of-1.0"), ("2.0", "")])
def test_a_pin_without_a_revision_keeps_the_repository(bump, version, revision):
    pin = {"id": f"{TOOL}/{version}", "version": version}
    assert bump(workflow(A="1.0"), pin=pin) == {"changeset_revision": revision, **PLACE}


def test_repeating_the_edit_fills_an_empty_revision(bump):
    start = workflow(A="2.0", B="2.0")
    start["steps"]["0"]["tool_shed_repository"]["changeset_revision"] = ""
    assert bump(start, version="2.0")["changeset_revision"] == "revision-of-2.0"


@pytest.mark.parametrize("edit", [{"version": "2.0"}, {"pin": {"id": TOOL, "version": "2.0"}}])
def test_an_edit_that_could_not_be_installed_is_blocked_unless_the_version_is_new(gxsmith, bump, tmp_path, edit):
    (path := tmp_path / "online.ga").write_text(before := json.dumps(workflow(A="1.0"), indent=4))

    def update(**fields):
        (changes := tmp_path / "c.json").write_text(
            json.dumps({"edits": [{"kind": "replace-tool", "step": "A"} | fields]})
        )
        return gxsmith("update", path, changes, "--tool-dir", tmp_path / "tools")

    result = update(**edit)
    assert (result.exit_code, path.read_text()) == (1, before)
    assert "no source tells the Tool Shed revision of trim 2.0" in result.output
    assert update(**edit, new=True).exit_code == 0
    assert json.loads(path.read_text())["steps"]["0"]["tool_version"] == "2.0"


def test_a_tool_from_a_folder_without_a_shed_yml_is_said_to_have_no_repository(gxsmith, bump, tmp_path):
    (path := tmp_path / "w.ga").write_text(json.dumps(workflow(A="1.0"), indent=4))
    (changes := tmp_path / "c.json").write_text(
        json.dumps({"edits": [{"kind": "add-step", "label": "B", "tool": "trim"}]})
    )
    result = gxsmith("update", path, changes, "--tool-dir", tmp_path / "tools")
    assert result.exit_code == 0
    assert "only a bare id and no Tool Shed repository" in result.output
