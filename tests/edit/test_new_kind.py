"""A new kind of edit takes one file in edit/kinds/."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import gxsmith

KIND = """
from gxsmith.edit.anchors import Anchor, find_step
from gxsmith.edit.kinds.base import Edit
from gxsmith.edit.operations.references import relabel_step


class ShoutLabel(Edit, kw_only=True):
    'Write the label of a step in capitals.'

    step: Anchor

    def new_label(self):
        return self.label_in_scope("step", self.step.upper())

    def apply(self, context):
        relabel_step(context, find_step(context.workflow, self.step), self.step.upper())
        return "it is in capitals"
"""
WORKFLOW = "class: GalaxyWorkflow\ninputs:\n  reads: data\noutputs: {}\nsteps: {}\n"


def test_a_kind_in_a_new_file_is_read_applied_and_described(tmp_path):
    package = tmp_path / "gxsmith"
    shutil.copytree(Path(gxsmith.__file__).parent, package)
    (package / "edit" / "kinds" / "shouting.py").write_text(KIND)
    workflow = tmp_path / "w.gxwf.yml"
    workflow.write_text(WORKFLOW)

    def run(*arguments):
        command = [sys.executable, "-c", "from gxsmith.cli.main import cli; cli()", *arguments]
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        return done.stdout + done.stderr

    def update(edits):
        (tmp_path / "c.yml").write_text(f"changeset: 1\nedits: [{edits}]\n")
        return run("update", workflow.name, "c.yml", "--offline")

    assert "from edit 1, which is blocked" in update("{kind: shout-label, step: x}, {kind: remove-input, input: X}")
    update("{kind: shout-label, step: reads}")
    assert workflow.read_text() == WORKFLOW.replace("reads", "READS")
    assert "shout-label" in run("schema")
