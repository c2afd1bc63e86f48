"""Run every job on a copy of an example, so that two forms of the same files can be compared."""

import json
import re
import shutil
from pathlib import Path

from gxsmith.document import load

__all__ = ["CHANGES", "EXAMPLES", "copy_example", "outcome"]

EXAMPLES = {"ga": ("top-species", "top-species.ga"), "gxformat2": ("top-species-lab", "top-species.gxwf.yml")}
CHANGES = """\
changeset: 1
edits:
  - kind: change-parameter
    input: Number of species
    value: 2
    expect: [{output: Top species, that: has_n_lines, n: 2}]
  - {kind: expose-output, step: Drop empty counts, port: out_file1, label: Cleaned table}
  - {kind: relabel, output: Top species, to: Espèces en tête}
  - {kind: relabel, input: Sighting table, to: Survey table}
  - {kind: change-parameter, step: [Rank the species, Sort by total], parameter: order, value: ASC}
  - {kind: annotate, step: Drop the header, to: "Two lines.\\nThe second: here."}
  - {kind: remove-output, output: Sighting count}
  - {kind: remove-step, step: Count the sightings}
"""


def copy_example(examples, form, folder):
    """Copy an example, put ``changes.yml`` beside its folder, and give the workflow's path."""
    name, workflow = EXAMPLES[form]
    shutil.copytree(examples / name, folder / name)
    (folder / "changes.yml").write_text(CHANGES, encoding="utf-8")
    return folder / name / workflow


def outcome(gxsmith, workflow, changes=None):
    """What the jobs make of a workflow, without the lines and names that follow from its form. It is updated."""
    changes, out = changes or workflow.parent.parent / "changes.yml", workflow.parent.parent / "out"
    review = gxsmith("review", workflow.parent, "--format", "json")
    [found] = json.loads(review.stdout)["reviews"]
    seen = {
        "unverified": [item["item"] for item in found["items"] if item["status"] == "unverified"],
        "findings": sorted(finding["check"] for finding in found["findings"] if finding["check"] != "file-name"),
        "validate": gxsmith("validate", workflow.parent).exit_code,
        "summarize": gxsmith("summarize", workflow, "-o", out).exit_code,
        "apply": gxsmith("apply", workflow, changes, "-o", out).exit_code,
        "plan": sorted(gxsmith("plan", workflow, changes, "-o", out).stdout.splitlines()[1:]),
    }
    update = gxsmith("update", workflow, changes, "--release", "--offline")
    assert update.exit_code == 0, update.stderr
    [tests] = [path for path in workflow.parent.iterdir() if re.search(r"[-_]tests?\.", path.name)]
    seen["outputs"] = json.loads(json.dumps(load(tests).data[0]["outputs"], sort_keys=True))
    seen["valid after"] = gxsmith("validate", workflow.parent).exit_code
    seen["changelog"] = sorted(Path(workflow.parent, "CHANGELOG.md").read_text(encoding="utf-8-sig").split())
    return seen
