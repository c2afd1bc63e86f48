"""Workflows go into a real Galaxy, and its own exports come home."""

import json

import pytest

from gxsmith.update import update_workflow
from support.editing import changed_lines

pytestmark = pytest.mark.servers

TERSE = """\
class: GalaxyWorkflow
label: Terse
release: "0.1"
inputs:
  Table: data
outputs:
  First rows:
    outputSource: Shorten/Rows
    doc: Galaxy has no place for this.
steps:
  Sort:
    tool_id: sort1
    in: {input: Table}
    state: {column: 2}
  Shorten:
    in: {All: Sort/out_file1}
    run:
      class: GalaxyWorkflow
      doc: Nor for this.
      inputs: {All: data}
      outputs: {Rows: {outputSource: Head/out_file1}}
      steps:
        Head: {tool_id: Show beginning1, in: {input: All}}
"""


def download(galaxy, stored, style, folder):
    raw = galaxy.api("GET", f"workflows/{stored['id']}/download", params={"style": style})
    path = folder / ("export.ga" if style == "ga" else "export.gxwf.yml")
    path.write_text(raw.get("yaml_content") or json.dumps(raw), encoding="utf-8")
    return path


@pytest.mark.parametrize("style", ["ga", "format2_wrapped_yaml"])
def test_one_change_in_the_editor_is_one_line_of_a_terse_file(galaxy, gxsmith, tmp_path, style):
    path = tmp_path / "terse.gxwf.yml"
    path.write_text(TERSE)
    stored = galaxy.api("POST", "workflows", json={"workflow": {"yaml_content": TERSE}})
    canvas = galaxy.api("GET", f"workflows/{stored['id']}/download", params={"style": "editor"})
    next(step for step in canvas["steps"].values() if step["label"] == "Sort")["tool_state"]["order"] = "ASC"
    saved = {"workflow": {"steps": canvas["steps"]}, "from_tool_form": True}
    galaxy.api("PUT", f"workflows/{stored['id']}", json=saved)
    result = gxsmith("update", path, download(galaxy, stored, style, tmp_path), "--galaxy-url", galaxy.url)
    assert changed_lines(TERSE, path) == ["-state: {column: 2}", "+state: {column: 2, order: ASC}"], result.output


def test_the_corpus_comes_back_unchanged_but_for_a_version_that_galaxy_lacks(corpus, galaxy, tmp_path):
    edits = []
    for path in corpus:
        stored = galaxy.api("POST", "workflows", json={"workflow": json.loads(path.read_text(encoding="utf-8"))})
        for style in ("ga", "format2_wrapped_yaml"):
            update = update_workflow(path, download(galaxy, stored, style, tmp_path), dry_run=True)
            edits += [outcome.summary for outcome in update.edited.outcomes]
    assert edits == ["step 29 (Convert characters1) now runs Convert characters1 1.0.1"] * 2
