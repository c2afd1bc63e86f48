"""The properties of an applied change-set: our own draft, one made by hand, and violations of each."""

import json

import pytest
import yaml

from gxsmith.foundry.files.names import CHANGESET_MARKDOWN, CHANGESET_YAML, DRAFT, STARTING_WORKFLOW
from gxsmith.foundry.files.names import REQUIREMENTS_LEDGER as LEDGER
from gxsmith.foundry.stages.apply import apply_changeset
from support.audits import assert_fails, damage, example_run, failing, not_passing, verdicts
from support.editing import made

DIRECT = """\
changeset: 1
edits:
  - {kind: change-parameter, step: Drop empty counts, parameter: cond, value: c3>1}
  - {kind: change-parameter, step: [Rank the species, Sort by total], parameter: order, value: ASC}
  - {kind: relabel, output: Top species, to: Short list}
  - {kind: relabel, step: Drop the header, to: Behead}
  - {kind: expose-output, step: Drop empty counts, port: out_file1, label: Seen}
  - {kind: rewire, step: Count the sightings, port: input1, source: {step: Missing step, port: out}}
"""
TOOLS = """\
changeset: 1
edits:
  - {kind: add-step, label: Tail, tool: tail, in: {input: {input: Sighting table}}}
  - {kind: replace-tool, step: Count the sightings, tool: line counter}
  - {kind: change-parameter, input: Number of species, value: 5}
"""
BY_HAND = """\
  Tail:
    tool_id: TODO
    in: {TODO_rows: Sighting table}
    out: [TODO_last]
    _plan_context: Something like tail.

comments:"""


def applied(folder, changeset):
    example_run(folder, changeset)
    apply_changeset(folder / STARTING_WORKFLOW, folder / CHANGESET_YAML, folder)
    return folder


@pytest.mark.parametrize("changeset", [DIRECT, TOOLS, "changeset: 1\nedits: []\n"])
def test_our_draft_passes_all_six(tmp_path, changeset):
    assert not_passing("apply", applied(tmp_path / "run", changeset)) == {}


BYPASS = """\
  - {kind: add-input, label: Headed, type: boolean, default: true}
  - {kind: set-when, step: Drop the header, source: Headed, bypass: true}
"""
REPLACEMENT = "  - {kind: replace-subworkflow, step: Rank the species, file: inner.yml}\n"


@pytest.mark.parametrize("edits", [BYPASS, REPLACEMENT])
def test_an_edit_that_the_audit_does_not_follow_is_unverified(tmp_path, edits):
    run = example_run(tmp_path / "run", f"changeset: 1\nedits:\n{edits}")
    inner = yaml.safe_load((run / STARTING_WORKFLOW).read_text())["steps"]["Rank the species"]["run"]
    (run / "inner.yml").write_text(yaml.safe_dump(inner).replace("DESC", "ASC"))
    apply_changeset(run / STARTING_WORKFLOW, run / CHANGESET_YAML, run)
    assert not_passing("apply", run) and not failing("apply", run)
    damage(run / DRAFT, "c3>0", "c3>9")
    assert failing("apply", run)


def test_a_bypass_may_follow_the_input_of_its_step(tmp_path):
    rewire = "{kind: rewire, step: Drop empty counts, port: input, source: Sighting table}"
    run = example_run(tmp_path / "run", f"changeset: 1\nedits:\n  - {rewire}\n")
    bypass = "kind: set-when, step: Drop empty counts, source: Go, bypass: true"
    start = made(run / STARTING_WORKFLOW, "kind: add-input, label: Go, type: boolean", bypass)
    (run / STARTING_WORKFLOW).write_text(start.text)
    apply_changeset(run / STARTING_WORKFLOW, run / CHANGESET_YAML, run)
    assert not failing("apply", run)
    damage(run / DRAFT, "input_1: Sighting table", "input_1: Go")
    assert failing("apply", run)


def test_a_draft_and_ledger_made_by_hand_pass(tmp_path):
    run = example_run(
        tmp_path / "run",
        TOOLS.replace("replace-tool", "rewire").replace("tool: line counter", "port: input1, source: Gone/out"),
    )
    (run / DRAFT).write_text((run / STARTING_WORKFLOW).read_text())
    damage(run / DRAFT, "GalaxyWorkflow", "GalaxyWorkflowDraft")
    damage(run / DRAFT, "default: 3", 'default: "5"')
    damage(run / DRAFT, "^comments:", BY_HAND)
    obligation = {"id": "no-source", "status": "open", "blocking": True, "step": "Count the sightings"}
    (run / LEDGER).write_text(json.dumps({"entries": [obligation | {"unmet": "a rewire", "missing": "its source"}]}))
    assert not_passing("apply", run) == {}


@pytest.mark.parametrize(
    ("title", "changeset", "file", "old", "new"),
    [
        ("draft contract", DIRECT, DRAFT, "GalaxyWorkflowDraft", "GalaxyWorkflow"),
        ("draft contract", DIRECT, DRAFT, "    tool_id: wc_gnu", "    _plan_state: later\n    tool_id: wc_gnu"),
        ("draft contract", TOOLS, DRAFT, "tool_id: TODO", "tool_id: TODO-later"),
        ("draft contract", DIRECT, DRAFT, "input: Sighting table", "input: Nowhere/out"),
        ("byte-stable", DIRECT, DRAFT, r"options: \[lines\]", "options:\n        - lines"),
        ("byte-stable", DIRECT, DRAFT, "tool_version: 1.0.2", "tool_version: 1.0.3"),
        ("byte-stable", DIRECT, DRAFT, r"^(license: .*\n)(release: .*\n)", r"\2\1"),
        ("byte-stable", TOOLS, DRAFT, r"^  # A count.*\n", ""),
        ("byte-stable", TOOLS, DRAFT, r"^(  Drop the header:\n(?: {4}.*\n)+)([\s\S]*)(^  Keep the top)", r"\2\1\3"),
        ("right tier", DIRECT, DRAFT, "c3>1", "c3>0"),
        ("right tier", DIRECT, DRAFT, "order: ASC", "order: DESC"),
        ("right tier", DIRECT, DRAFT, r"^  Seen:\n.*\n", ""),
        ("right tier", DIRECT, DRAFT, 'output="Short list"', 'output="Top species"'),
        ("right tier", TOOLS, DRAFT, r"^  Tail:\n(?: {4}.*\n)+", "  Tail: {tool_id: TODO, in: {i: Sighting table}}\n"),
        ("right tier", TOOLS, DRAFT, r"^  Tail:\n(?: {4}.*\n)+", "  Tail: {tool_id: tail, in: {i: Sighting table}}\n"),
        ("no change beyond", DIRECT, DRAFT, "header_lines: 0", "header_lines: 1"),
        ("no change beyond", TOOLS, DRAFT, "^outputs:", "outputs:\n  More: {outputSource: Drop the header/out_file1}"),
        ("no change beyond", TOOLS, DRAFT, "tool_version: 2.1.4", "tool_version: 2.1.5"),
        ("uncomputable", DIRECT, LEDGER, r"[\s\S]*", "entries: []"),
        ("uncomputable", DIRECT, LEDGER, "blocking: true", "blocking: false"),
        ("uncomputable", DIRECT, LEDGER, "missing:", "note:"),
        ("uncomputable", DIRECT, DRAFT, "input1: Drop empty counts/out_file1", "input1: Behead/out_file1"),
        ("no-tool", DIRECT, DRAFT, "tool_version: 1.0.2", "tool_version: TODO"),
        ("no-tool", DIRECT, DRAFT, "^comments:", BY_HAND),
    ],
)
def test_violations(tmp_path, title, changeset, file, old, new):
    run = applied(tmp_path / "run", changeset)
    damage(run / file, old, new)
    assert_fails(title, "apply", run)


def test_prose_that_cannot_be_read_is_unverified_if_done_and_fails_if_dropped(tmp_path):
    run = example_run(tmp_path / "run")
    (run / CHANGESET_MARKDOWN).write_text("### 1. change-parameter: `Drop empty counts`\n\nBe somewhat stricter.\n")
    (run / DRAFT).write_text((run / STARTING_WORKFLOW).read_text().replace("Workflow", "WorkflowDraft", 1))
    assert_fails("right tier", "apply", run)
    damage(run / DRAFT, "c3>0", "c3>2")
    assert failing("apply", run) == {}
    assert verdicts("apply", run)["no change beyond the change-set"].verdict == "unverified"


def test_the_real_run_has_the_wrong_class_and_nothing_else_moved(shared):
    ((name, evidence),) = failing("apply", shared / "formats" / "changesets" / "demo-table").items()
    assert name == "the emitted draft conforms to the draft contract"
    assert [(each.at.line, "class" in each.message) for each in evidence] == [(1, True)]


def test_the_command_prints_json_and_exits_by_the_verdicts(tmp_path, gxsmith):
    run = applied(tmp_path / "run", DIRECT)
    assert gxsmith("audit", "apply", run).stdout.endswith("6 pass, 0 fail, 0 unverified\n")
    (run / DRAFT).write_text("steps: [")
    result = gxsmith("audit", "apply", run, "--format", "json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["version"]) == (1, 1)
    assert [each["verdict"] for each in report["properties"]] == ["fail", *["unverified"] * 5]
    assert gxsmith("audit", "feedback", run).exit_code == 2
    assert "cannot run" in gxsmith("audit", "apply", run, "--", "no-such-program").stderr
