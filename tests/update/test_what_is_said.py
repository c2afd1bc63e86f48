"""An update says what it leaves to a person, and tells no change that only follows from another."""

import json

import pytest

from support.editing import WORKFLOWS

WORKFLOW = """class: GalaxyWorkflow
release: "0.1"
inputs: {table: data}
outputs:
  top: {outputSource: head/out}
  rest: {outputSource: head/other}
steps:
  head: {tool_id: head, tool_version: "1", in: {input: table}, state: {rows: 5}}
report:
  markdown: |
    ```galaxy
    history_dataset_display(output="top")
    ```
"""
PARENT = """class: GalaxyWorkflow
inputs: {table: data}
outputs: {best: {outputSource: inner/top}}
steps:
  inner: {run: {"@import": birds.gxwf.yml}, in: {table: table}}
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "birds.gxwf.yml").write_text(WORKFLOW)
    (tmp_path / "README.md").write_text("# Birds\n\nThe rest is counted.\n\n## Outputs\n\n- `top`\n- `rest`\n")
    (tmp_path / "CHANGELOG.md").write_text("# Changelog\n\n## [0.1] - 2026-01-01\n\n- First release.\n")
    return tmp_path


def test_a_readme_that_lists_a_removed_output_is_named(gxsmith, folder):
    result = gxsmith("edit", "birds.gxwf.yml", "remove-output", "output=rest")
    assert 'README.md:8: the README still lists the output "rest"' in result.output


def test_a_report_that_only_follows_a_label_is_not_in_the_changelog(gxsmith, folder):
    result = gxsmith("edit", "birds.gxwf.yml", "relabel", "output=top", "to=best", "--release")
    changelog = (folder / "CHANGELOG.md").read_text()
    assert "`best`" in changelog and "report" not in changelog and "still lists" not in result.output


def test_an_imported_file_that_is_named_is_edited_unless_its_parent_would_break(gxsmith, folder):
    (folder / "parent.gxwf.yml").write_text(PARENT)
    both = ("edit", "birds.gxwf.yml", "parent.gxwf.yml")
    refused = gxsmith(*both, "relabel", "output=top", "to=first")
    assert (refused.exit_code, (folder / "birds.gxwf.yml").read_text()) == (1, WORKFLOW)
    assert gxsmith(*both, "change-parameter", "step=head", "parameter=rows", "value=6").exit_code == 0
    assert (folder / "birds.gxwf.yml").read_text() == WORKFLOW.replace("rows: 5", "rows: 6")


def test_an_export_that_only_moves_steps_says_that_the_layout_stays(gxsmith, tmp_path):
    text = next(path for path in WORKFLOWS.values() if path.suffix == ".ga").read_text()
    export = json.loads(text)
    export["steps"]["0"]["position"] = {"left": 900, "top": 900}
    (tmp_path / "own.ga").write_text(text)
    (tmp_path / "export.ga").write_text(json.dumps(export))
    assert "keeps its own layout" in gxsmith("update", "own.ga", "export.ga", "--base", "own.ga").output
