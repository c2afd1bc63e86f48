"""``apply`` and the ``draft`` commands."""

import json

import pytest
import yaml
from gxformat2.draft import next_draft_step, validate_draft

from gxsmith.changesets import parse_changeset
from gxsmith.foundry.files.names import DRAFT, REQUIREMENTS_LEDGER, WORKFLOW
from gxsmith.foundry.stages.apply import apply_changeset
from gxsmith.summary import summarize_workflow
from support.editing import WORKFLOWS, changed_lines, changeset_text, step, view, wiring, write_changeset
from support.folders import snapshot

LAB = WORKFLOWS["gxformat2"]
ADD = "kind: add-step, label: Quality, tool: fastqc, in: {input_file: Sighting table}, intent: See the quality."
BUMP = "kind: replace-tool, step: [Rank the species, Sort by total], version: 1.3.0"
WRONG_PORT = "kind: expose-output, step: Rank the species, port: Totals, label: Twice"
FOREIGN = """\
# kept as it is
topology_repair: {escalations: 1,   cap: 5}
entries:
- id: count-unchecked
  status: open
  step: Count the sightings
- {id: other, status: open, units: 3}
"""


def entries(folder):
    return yaml.safe_load((folder / REQUIREMENTS_LEDGER).read_text())["entries"]


def test_direct_edits_go_inline_and_the_input_stays(gxsmith, tmp_path):
    before = snapshot(LAB.parent)
    result = gxsmith(
        "apply", LAB, write_changeset(tmp_path, "kind: change-parameter, input: Number of species, value: 5")
    )
    assert result.exit_code == 0
    assert changed_lines(LAB, tmp_path / DRAFT) == [
        *("-class: GalaxyWorkflow", "+class: GalaxyWorkflowDraft", "-default: 3", "+default: 5")
    ]
    assert entries(tmp_path) == []
    assert snapshot(LAB.parent) == before
    assert "not listed under `out:`" in result.stderr
    assert json.loads(gxsmith("draft", "next", DRAFT).stdout) == {"draft": False}


@pytest.mark.parametrize("name", WORKFLOWS)
def test_tool_edits_are_drafty_at_the_right_tier(gxsmith, tmp_path, name):
    expose = "kind: add-output, step: Quality, label: Report"
    assert gxsmith("apply", WORKFLOWS[name], write_changeset(tmp_path, ADD, expose, BUMP)).exit_code == 0
    draft = view((tmp_path / DRAFT).read_text())
    added, bumped = step(draft, "Quality"), step(draft, "Sort by total")
    assert (added.tool.id, added.tool.version, list(added.ports)) == ("TODO", "TODO", ["TODO_output"])
    assert sorted(added.plan) == ["_plan_context", "_plan_in", "_plan_out", "_plan_state"]
    assert "See the quality." in added.plan["_plan_context"]
    assert wiring(draft, "Quality") == {"input_file": ["Sighting table/output"]}
    assert (bumped.tool.id, bumped.tool.version, bumped.state) == ("sort1", "TODO", {})
    assert '"order": "DESC"' in bumped.plan["_plan_state"]
    assert "1.3.0" in bumped.plan["_plan_context"]
    assert gxsmith("validate", DRAFT).exit_code == 0
    upcoming = json.loads(gxsmith("draft", "next", DRAFT).stdout)
    assert upcoming["step"] == next_draft_step(yaml.safe_load((tmp_path / DRAFT).read_text())).step == ["Quality"]


def test_a_native_files_numbers_and_ports_still_count():
    native = view(WORKFLOWS["ga"].read_text())
    index = step(native, "Count the sightings").index
    edits = (
        f"kind: annotate, step: {{index: {index}}}, to: X",
        "kind: expose-output, step: Drop the header, port: out, label: Y",
    )
    edited = apply_changeset(WORKFLOWS["ga"], parse_changeset(changeset_text(*edits))).edited
    assert step(edited.written, "Count the sightings").annotation == "X"
    assert [outcome.reason for outcome in edited.blocked] == ['step "Drop the header" has no port "out"']


def test_the_ledger_is_carried_forward_closed_and_never_doubled(gxsmith, tmp_path):
    (tmp_path / REQUIREMENTS_LEDGER).write_text(FOREIGN)
    wrong_value = "kind: change-parameter, input: Number of species, value: many"
    changes = write_changeset(
        tmp_path, WRONG_PORT, wrong_value, "kind: remove-step, step: Count the sightings, intent: Unused."
    )
    result = gxsmith("apply", LAB, changes)
    assert result.exit_code == 1
    assert [line.split()[0] for line in result.stdout.splitlines() if line[0] != " "][:3] == [
        "blocked",
        "blocked",
        "applied",
    ]
    first = (tmp_path / REQUIREMENTS_LEDGER).read_text()
    assert not [line for line in changed_lines(FOREIGN, first) if line[0] == "-" and line != "-status: open"]
    assert [(e.get("kind"), e["status"], e.get("blocking")) for e in entries(tmp_path)] == [
        (None, "resolved", None),
        (None, "open", None),
        ("gap", "open", True),
        ("gap", "open", False),
        *[("dropped", "open", False)] * 2,
    ]
    assert (entries(tmp_path)[4]["step"], entries(tmp_path)[4]["because"]) == ("Count the sightings", "Unused.")
    gxsmith("apply", LAB, changes)
    assert (tmp_path / REQUIREMENTS_LEDGER).read_text() == first
    gxsmith("apply", LAB, write_changeset(tmp_path, wrong_value.replace("many", "4") + ", resolves: [other]"))
    assert [entry["status"] for entry in entries(tmp_path)[1:4]] == ["resolved", "open", "resolved"]


def test_prose_goes_to_the_ledger(gxsmith, tmp_path):
    (tmp_path / "changes.md").write_text("### 1. change-parameter \u2014 the filter\n- Make it stricter.\n")
    assert gxsmith("apply", LAB, "changes.md").exit_code == 1
    [entry] = entries(tmp_path)
    assert (entry["kind"], entry["status"], entry["blocking"]) == ("gap", "open", False)
    assert "Make it stricter." in entry["unmet"]


def test_the_draft_never_replaces_its_input(gxsmith, tmp_path):
    (tmp_path / DRAFT).write_text(LAB.read_text())
    assert gxsmith("apply", DRAFT, write_changeset(tmp_path, ADD)).exit_code == 2
    assert (tmp_path / DRAFT).read_text() == LAB.read_text()


def test_extract_refuses_work_left_unless_asked_for_the_finished_part(gxsmith, tmp_path):
    gxsmith("apply", LAB, write_changeset(tmp_path, BUMP))
    refused = gxsmith("draft", "extract", DRAFT)
    assert (refused.exit_code, (tmp_path / WORKFLOW).exists()) == (1, False)
    assert 'step "Sort by total"' in refused.stderr
    assert gxsmith("draft", "extract", DRAFT, "--finished-part").exit_code == 0
    part = view((tmp_path / WORKFLOW).read_text())
    assert [output.label for output in part.outputs] == ["Sighting count"]
    assert "Keep the top species" not in [each.label for each in part.steps]
    assert gxsmith("validate", WORKFLOW).exit_code == 0


def test_extracting_a_finished_draft_changes_only_the_class(gxsmith, tmp_path):
    gxsmith("apply", LAB, write_changeset(tmp_path))
    assert gxsmith("draft", "extract", DRAFT).exit_code == 0
    assert (tmp_path / WORKFLOW).read_text() == LAB.read_text()


def test_upstreams_real_run(shared):
    folder = shared / "formats/changesets/demo-table"
    before = folder / "galaxy-workflow.before-revision.gxwf.yml"
    draft = apply_changeset(before, folder / "galaxy-workflow-changeset.md").draft
    assert changed_lines(before, draft) == [
        *("-class: GalaxyWorkflow", "+class: GalaxyWorkflowDraft", "+min_length: null", "+comment: ''")
    ]
    assert yaml.safe_load(draft)["steps"] == yaml.safe_load((folder / DRAFT).read_text())["steps"]


@pytest.mark.slow
def test_drafts_of_real_workflows_pass_gxformat2s_own_rules(corpus, tmp_path):
    for path in corpus:
        starting = tmp_path / "starting.gxwf.yml"
        starting.write_text(summarize_workflow(path).starting)
        plain = yaml.load(apply_changeset(starting, parse_changeset(changeset_text())).draft, yaml.CSafeLoader)
        assert validate_draft(plain).ok, path
        assert not next_draft_step(plain).draft
        workflow = view(starting.read_text())
        last = next((each for each in reversed(workflow.steps) if each.tool), None)
        edits = [{"kind": "add-step", "label": "Added", "tool": "cat1", "in": {"input1": {"input": {"index": 0}}}}]
        edits += [{"kind": "replace-tool", "step": {"index": last.index}, "tool": "other"}] if last else []
        applied = apply_changeset(starting, parse_changeset(changeset_text(*edits)))
        assert {outcome.status for outcome in applied.edited.outcomes} == {"drafty"}, path
        assert validate_draft(yaml.load(applied.draft, yaml.CSafeLoader)).ok, path
