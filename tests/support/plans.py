"""A small workflow with two branches, and ways to carry its tests through some edits."""

import json
from types import SimpleNamespace

import yaml

from gxsmith.changesets import parse_changeset
from gxsmith.document import load
from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.edit.engine.run import edit_workflow
from gxsmith.testplan import carry_tests
from gxsmith.workflow.revision import Revision

__all__ = ["MEADOW", "MEADOW_TESTS", "carried", "intents", "write_meadow"]

MEADOW = """\
class: GalaxyWorkflow
label: Meadow
inputs:
  Counts: data
  Length: {type: int, default: 3}
outputs:
  Top rows: {outputSource: Head/out_file1}
  Names: {outputSource: Cut/out_file1}
steps:
  Sort: {tool_id: sort1, tool_version: 1.2.0, in: {input: Counts}, state: {column: "2"}}
  Head: {tool_id: Show beginning1, tool_version: 1.0.2, in: {input: Sort/out_file1, lineNum: Length}}
  Cut: {tool_id: Cut1, tool_version: 1.0.2, in: {input: Counts}, state: {columnList: c1}}
"""

MEADOW_TESTS = """\
# Top rows is the short list.
- doc: Five birds
  job:
    Counts: {class: File, path: test-data/counts.tsv, filetype: tabular}
  outputs:
    Top rows:
      asserts:
        has_n_lines:
          n: 3
        has_text:
          text: "wren" # the commonest
    Names:
      asserts:
        has_size:
          min: 1
"""


def write_meadow(folder, tests=MEADOW_TESTS, workflow=MEADOW):
    """Gives the workflow's path."""
    if tests is not None:
        (folder / "meadow.gxwf-tests.yml").write_bytes(tests.encode())
    (folder / "meadow.gxwf.yml").write_text(workflow)
    return folder / "meadow.gxwf.yml"


def carried(path, *edits, markdown=None, name="c.yml"):
    """Edits are YAML texts or mappings. Gives the test file's ``text`` and ``data``, and the plain ``plan``."""
    listed = [yaml.safe_load(edit) if isinstance(edit, str) else edit for edit in edits]
    if markdown:
        changeset = parse_changeset(markdown, "c.md")
    else:
        entries = parse_changeset(json.dumps({"edits": listed}), "c.yml").entries
        changeset = ChangeSet.of([entry.edit for entry in entries], name=name)
    edited = edit_workflow(Revision(load(path), path.parent), changeset, drafting=True)
    assert not edited.blocked, edited.blocked[0].reason
    result = carry_tests(edited, path)
    document = result._impact.tests and result._impact.tests.document
    text = document and next((new for file, new in result.texts.items() if str(file) == document.name), document.text)
    return SimpleNamespace(
        text=text,
        data=text and yaml.safe_load(text),
        plan=yaml.load(result.plan.to_yaml(), yaml.CSafeLoader),
        texts=result.texts,
        notes="\n".join(result.notes),
        needs=result.needs,
    )


def intents(plan, case=0):
    """Each assertion of a case: its output, family, value and evidence."""
    return [
        (output["workflow_label"], intent["family"], intent["expected_value"], intent["evidence"])
        for output in plan["test_cases"][case]["expected_outputs"]
        for intent in output["assertion_intent"]
    ]
