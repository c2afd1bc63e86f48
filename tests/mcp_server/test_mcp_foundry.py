"""The Foundry's stages and updates, driven by the real MCP client."""

import shutil

import pytest
from markdown_accuracy import answers_by_entry, find_sets

from gxsmith import load_workflow
from gxsmith.edit.changeset.model import written_fields
from gxsmith.foundry.files.names import CHANGESET_MARKDOWN, DRAFT, STARTING_WORKFLOW, SUMMARY


def relabel(old, new):
    return {"edits": [{"kind": "relabel", "output": old, "to": new}]}


def answers_to(questions, key):
    """The answer key's edits for each entry that was asked about. An entry without any is skipped."""
    answers = []
    for number in sorted({question["entry"] for question in questions}):
        edits = [written_fields(edit) for edit in key.get(number, [])] or [{"skip": "Not wanted."}]
        for fields in edits:
            fields.pop("intent", None)
            answers.append({"entry": number} | fields)
    return answers


def faults_of_run(agent, name, workflow, markdown, answer):
    """Take one change-set from summary to audit, and list all that is left open or fails."""
    folder = agent.root / name
    shutil.copytree(workflow.parent, folder / "source", ignore=shutil.ignore_patterns("test-data"))
    run = folder / "run"
    agent.call("summarize", workflow=folder / "source" / workflow.name, output=run)
    shutil.copyfile(markdown, run / CHANGESET_MARKDOWN)
    options = {"changeset_file": run / CHANGESET_MARKDOWN, "output": run}
    applied = agent.call("apply", workflow=run / STARTING_WORKFLOW, **options)
    if applied.get("questions"):
        options["answers"] = answers_to(applied["questions"], answers_by_entry(answer))
        applied = agent.call("apply", workflow=run / STARTING_WORKFLOW, **options)
    planned = agent.call("plan", workflow=run / SUMMARY, **options)
    faults = [*applied.get("questions", []), *planned["blocked_edits"]]
    if applied["blocked"]:
        faults.append(f"{applied['blocked']} edits are blocked")
    for job in ("apply", "plan"):
        properties = agent.call("audit", job=job, run_dir=run)["properties"]
        assert properties
        faults += [each["evidence"] for each in properties if each["verdict"] == "fail"]
    return faults


@pytest.mark.slow
def test_each_change_set_goes_from_summary_to_audit(writer, shared, iwc):
    workflows = next(iwc.rglob("workflows"))
    sets = list(find_sets(shared / "faults" / "foundry"))
    assert len(sets) >= 12
    faults = {}
    for position, (name, workflow, markdown, answer) in enumerate(sets):
        if found := faults_of_run(writer, f"set-{position}", workflows / workflow, markdown, answer):
            faults[name] = found
    assert faults == {}


def test_an_export_with_its_base_keeps_what_changed_since(writer, workflow):
    base, export = workflow.with_name("base.ga"), workflow.with_name("export.ga")
    for copy in (base, export):
        shutil.copyfile(workflow, copy)
    writer.call("update", workflow=export, changeset=relabel("Top species", "From the export"))
    writer.call("update", workflow=workflow, changeset=relabel("Species totals", "From the repository"))
    assert writer.call("update", workflow=workflow, changeset_file=export, base=base)["complete"]
    labels = {output.label for output in load_workflow(workflow).outputs}
    assert labels == {"Sighting count", "From the repository", "From the export"}


def test_update_keeps_a_draft_that_was_edited_by_hand(writer, here, workflow):
    run = here / "run"
    writer.call("update", workflow=workflow, changeset=relabel("Top species", "First"), output=run)
    edited = (run / DRAFT).read_text() + "# A note by hand.\n"
    (run / DRAFT).write_text(edited)
    done = writer.call("update", workflow=workflow, changeset=relabel("First", "Second"), output=run)
    assert "Second" in (run / DRAFT).read_text()
    [copy] = run.glob("*.bak")
    assert copy.read_text() == edited
    assert any(copy.name in note for note in done["notes"])
