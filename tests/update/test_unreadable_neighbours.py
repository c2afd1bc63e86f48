"""A file that an edit or a check needs, and that cannot be read, is named."""

import subprocess
import sys

import pytest

from support.editing import as_native, made
from support.shed_tools import tool_xml

WORKFLOW = """\
class: GalaxyWorkflow
inputs: {Table: data}
outputs: {Rows: {outputSource: Sieve/out}}
steps:
  Sieve: {tool_id: sieve, tool_version: '1.0', in: {input: Table}}
"""
RELABEL = "edit", "w.gxwf.yml", "relabel", "output=Rows", "to=Lines", "--offline"


@pytest.mark.parametrize("text", ["[1, 2]", "hello"])
def test_tests_of_the_wrong_shape_need_a_person(gxsmith, tmp_path, text):
    (tmp_path / "w.gxwf.yml").write_text(WORKFLOW)
    (tmp_path / "w.gxwf-tests.yml").write_text(text)
    result = gxsmith(*RELABEL)
    assert (result.exit_code, "w.gxwf-tests.yml:1: the labels here have not followed" in result.output) == (1, True)


def test_a_link_to_missing_tests_is_named(gxsmith, tmp_path):
    (tmp_path / "w.gxwf.yml").write_text(WORKFLOW)
    (tmp_path / "w.gxwf-tests.yml").symlink_to("gone.yml")
    assert "w.gxwf-tests.yml is a link that leads to no file" in gxsmith(*RELABEL).output


def test_broken_macros_are_named_without_a_traceback(tmp_path):
    (tmp_path / "w.gxwf.yml").write_text(WORKFLOW)
    xml = tool_xml("sieve", "1.0").replace("<command>", "<macros><import>macros.xml</import></macros><command>")
    (tmp_path / "sieve.xml").write_text(xml)
    (tmp_path / "macros.xml").write_text("<macros>")
    command = [sys.executable, "-m", "gxsmith", "validate", "w.gxwf.yml", "--offline", "--tool-dir", "."]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    assert "sieve.xml" in done.stdout


def test_a_subworkflow_may_lose_its_name():
    inner = "{class: GalaxyWorkflow, label: Inner, inputs: {}, outputs: {}, steps: {}}"
    outer = as_native(f"class: GalaxyWorkflow\ninputs: {{}}\noutputs: {{}}\nsteps:\n  Part: {{run: {inner}}}\n")
    [part] = made(outer, "kind: set-metadata, field: name, value: null, within: Part").written.steps
    assert part.subworkflow.name == ""
