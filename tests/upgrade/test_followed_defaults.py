"""The changelog tells of each changed default that a step follows."""

import pytest

from gxsmith import update_workflow, upgrade_workflows
from support.editing import as_native, write_changeset
from support.plain_tools import toolbox_with

WORKFLOW = """class: GalaxyWorkflow
label: Smoothing
release: "0.1"
steps:
  One: {tool_id: smooth, tool_version: "1", state: {size: 3}}
  Two: {tool_id: smooth, tool_version: "1", state: {size: 4}}
"""
LINE = '- `kind` of `smooth` follows the tool\'s default, which changed from `"{}"` to `"{}"`'


def publish(folder, version, kind):
    """A toolbox that also has this version, in which both defaults are new."""
    inputs = f'<param name="kind" type="text" value="{kind}"/><param name="size" type="integer" value="{version}0"/>'
    return toolbox_with(folder / "tools", "smooth", {version: inputs})


def start(folder, name="smoothing.gxwf.yml"):
    publish(folder, 1, "median")
    (folder / "CHANGELOG.md").write_text("# Changelog\n\n## [0.1] - 2024-01-01\n\nFirst release.\n")
    path = folder / name
    path.write_text(as_native(WORKFLOW) if name.endswith(".ga") else WORKFLOW)
    return path


def told(folder):
    return [line for line in (folder / "CHANGELOG.md").read_text().splitlines() if "default" in line]


@pytest.mark.parametrize("name", ["smoothing.gxwf.yml", "smoothing.ga"])
def test_an_upgrade_lists_a_followed_default_once_and_no_stored_value(tmp_path, name):
    upgrade_workflows(start(tmp_path, name), publish(tmp_path, 2, "gaussian"))
    assert told(tmp_path) == [LINE.format("median", "gaussian")]


def test_an_edit_that_updates_the_tool_lists_it_too(tmp_path):
    path, changes = start(tmp_path), write_changeset(tmp_path, "kind: replace-tool, step: One")
    update_workflow(path, changes, toolbox=publish(tmp_path, 2, "gaussian"), release=True)
    assert told(tmp_path) == [LINE.format("median", "gaussian")]


@pytest.mark.parametrize(("last", "lines"), [("mean", [LINE.format("median", "mean")]), ("median", [])])
def test_a_pending_release_tells_the_sum(tmp_path, last, lines):
    path = start(tmp_path)
    upgrade_workflows(path, publish(tmp_path, 2, "gaussian"))
    upgrade_workflows(path, publish(tmp_path, 3, last), release="pending")
    assert told(tmp_path) == lines
