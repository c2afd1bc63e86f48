"""A draft that later stages have worked on. A sound run never fails, and a faulty one still does."""

import pytest
import yaml

from gxsmith.foundry.files import names
from gxsmith.foundry.stages.apply import apply_changeset
from gxsmith.foundry.stages.drafts import extract_workflow, resolve_draft
from gxsmith.tools.toolbox import Toolbox
from support.audits import assert_fails, damage, failing, not_passing
from support.markdown_entries import entry
from support.shed_tools import tool_xml

WORKFLOW = """\
class: GalaxyWorkflow
inputs:
  Lines: data
outputs:
  Kept: {outputSource: Last/out}
steps:
  First:
    tool_id: old_filter
    tool_version: "1.0"
    in:
      input: Lines
    tool_state:
      pattern: x
  Last:
    tool_id: last
    tool_version: "1.0"
    in:
      input: First/out
"""
ADD = entry("add-step", "new step `Rank`", "Run Ranker on `First/out`.", "`Rank` exists.") + entry(
    "rewire", "step `Last`, port `input`", "Read the output of `Rank` instead of `First/out`.", number=2
)
CHANGE_SETS = {
    "added": (names.CHANGESET_MARKDOWN, ADD),
    "replaced": (names.CHANGESET_MARKDOWN, entry("replace-tool", "step `First`", "Replace it with `ranker`.")),
    "upgraded": (names.CHANGESET_MARKDOWN, entry("replace-tool", "step `First`", "Move it to the latest version.")),
    "added in YAML": (
        names.CHANGESET_YAML,
        "changeset: 1\nedits:\n"
        "- {kind: add-step, label: Rank, tool: ranker, version: '3.0', in: {TODO_in: First/out}}\n"
        "- {kind: rewire, step: Last, port: input, source: Rank/TODO_out}\n",
    ),
    "replaced in YAML": (
        names.CHANGESET_YAML,
        "changeset: 1\nedits:\n- {kind: replace-tool, step: First, tool: ranker}",
    ),
}


@pytest.fixture
def resolved(tmp_path):
    def run(name, text):
        folder, tools = tmp_path / "run", tmp_path / "tools"
        folder.mkdir()
        tools.mkdir()
        more = '<param name="pattern" type="text" value=""/><param name="depth" type="integer" value="4"/>'
        for tool, port, output in (("ranker", "text", "hits"), ("old_filter", "input", "out")):
            inputs = f'<param name="{port}" type="data" format="txt"/>{more}'
            (tools / f"{tool}.xml").write_text(tool_xml(tool, "3.0", inputs, f'<data name="{output}" format="txt"/>'))
        (folder / names.STARTING_WORKFLOW).write_text(WORKFLOW)
        (folder / name).write_text(text)
        apply_changeset(folder / names.STARTING_WORKFLOW, folder / name, folder)
        assert failing("apply", folder) == {}
        [outcome] = resolve_draft(folder / names.DRAFT, Toolbox(tool_dirs=[tools], offline=True))
        assert outcome.status != "blocked", outcome.reason
        return folder

    return run


@pytest.mark.parametrize("case", CHANGE_SETS)
def test_a_resolved_draft_does_not_fail(resolved, case):
    run = resolved(*CHANGE_SETS[case])
    assert failing("apply", run) == {}
    extract_workflow(run / names.DRAFT, run)
    (run / names.REQUIREMENTS_LEDGER).unlink()  # another program's loop leaves only the extracted workflow
    assert failing("apply", run) == {}


@pytest.mark.parametrize("case", ["added", "added in YAML", "replaced in YAML"])
def test_the_tier_is_unverified_and_fails_with_no_sign_of_a_later_stage(resolved, case):
    run = resolved(*CHANGE_SETS[case])
    evidence = not_passing("apply", run)["each change-set entry is realized at the right tier"]
    assert any("has been resolved since" in each.message for each in evidence)
    (run / names.REQUIREMENTS_LEDGER).unlink()
    assert_fails("right tier", "apply", run)


@pytest.mark.parametrize(
    ("case", "title", "old", "new"),
    [
        ("added", "no change beyond", "pattern: x", "pattern: y"),
        ("added", "right tier", "input: Rank/hits", "input: First/out"),
        ("added", "right tier", "text: First/out", "text: Lines"),
        ("added in YAML", "right tier", r"3\.0", "2.0"),
        ("added in YAML", "no change beyond", "text: First/out", "text: Lines"),
        ("replaced in YAML", "no change beyond", "input: First/hits", "input: Lines"),
    ],
)
def test_a_fault_in_a_resolved_draft_fails(resolved, case, title, old, new):
    run = resolved(*CHANGE_SETS[case])
    damage(run / names.DRAFT, old, new)
    assert_fails(title, "apply", run)


def test_a_value_that_a_person_decided_is_left_to_a_judge(tmp_path):
    (tmp_path / names.STARTING_WORKFLOW).write_text(WORKFLOW)
    (tmp_path / names.CHANGESET_MARKDOWN).write_text(entry("relabel", "step `First`", "Rename to `Start`."))
    item = {"entry": 1, "kind": "relabel", "step": "First", "to": "Opening", "decided_by": "the maintainer"}
    answers = tmp_path / names.CHANGESET_QUESTIONS
    answers.write_text(yaml.safe_dump({"changeset": 1, "answers": names.CHANGESET_MARKDOWN, "edits": [item]}))
    apply_changeset(tmp_path / names.STARTING_WORKFLOW, answers, tmp_path)
    assert failing("apply", tmp_path) == {}
    answers.unlink()
    assert failing("apply", tmp_path)
