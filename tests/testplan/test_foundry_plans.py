"""Plans for change-sets written as the Foundry prescribes: the answer key's edits, with the Markdown's notes."""

import json
import re

import jsonschema
import msgspec
import pytest

from gxsmith.changesets import load_changeset
from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.foundry.files import names
from gxsmith.foundry.markdown.structure.entries import find_entries
from gxsmith.testplan import plan_tests
from support.plans import intents

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folders(shared):
    return {path.parent.name: path.parent for path in shared.glob("faults/foundry/*changesets/*/answer.yml")}


def workflow_of(folder, iwc):
    return iwc / "corpus" / "workflows" / (folder / "workflow.txt").read_text().strip()


def with_notes(folder):
    """The answer key without its `changes` and `expect`, so that only the notes can speak of outputs."""
    entries = find_entries((folder / "galaxy-workflow-changeset.md").read_text(), "c.md").entries
    edits = []
    for index, entry in enumerate(load_changeset(folder / "answer.yml").entries):
        number = re.match(r"entry (\d+)", entry.edit.intent or "")
        note = entries[int(number[1]) - 1 if number else index].acceptance
        edits.append(msgspec.structs.replace(entry.edit, acceptance=note, changes=[], expect=[]))
    return ChangeSet.of(edits, name="c.md")


@pytest.fixture
def plan_for(folders, iwc, gxsmith, tmp_path):
    """The answer keys name steps as the starting workflow does, so a plan starts from the summary."""

    def plan(name):
        run = tmp_path / name
        gxsmith("summarize", workflow_of(folders[name], iwc), "-o", run)
        changeset = with_notes(folders[name])
        (run / "galaxy-workflow-changeset.yml").write_text(changeset.to_yaml())
        planned = plan_tests(run / names.SUMMARY, changeset, folder=run)
        assert not planned.blocked, name
        return msgspec.to_builtins(planned.plan)

    return plan


def test_every_plan_is_valid_and_no_property_fails(folders, plan_for, shared, gxsmith, tmp_path):
    schema = json.loads((shared / "formats/schemas/galaxy-workflow-test-plan.schema.json").read_text())
    assert len(folders) == 18
    for name in folders:
        jsonschema.validate(plan_for(name), schema)
        verdicts = json.loads(gxsmith("audit", "plan", tmp_path / name, "--format", "json").stdout)["properties"]
        assert [item for item in verdicts if item["verdict"] == "fail"] == [], name


def test_only_checks_that_a_note_declares_invalid_are_loosened(folders, plan_for):
    loosened = {
        (name, item["target"], item["reason"].split(" ")[0])
        for name in folders
        for item in plan_for(name)["omissions"]
        if "is loosened" in item["reason"]
    }
    assert loosened == {
        ("fastp", "fastp JSON report", "has_text"),
        ("flye", "Bandage Image: Assembly Graph Image", "has_size"),
        ("nuclei", "label_image", "compare:image_diff"),
        ("nuclei", "overlay_image", "compare:image_diff"),
        ("nuclei", "objects_count", "compare:diff"),
    }


@pytest.mark.parametrize(
    ("name", "label", "text", "element"),
    [
        ("fastp", "fastp HTML report", "fastp report", "pair"),
        ("brew3r", "Merged StringTie transcripts", "StringTie", None),
    ],
)
def test_a_text_that_a_note_gives_is_pinned(plan_for, name, label, text, element):
    plan = plan_for(name)
    assert (label, "has_text", text, "test-evidence") in intents(plan)
    (output,) = [item for item in plan["test_cases"][0]["expected_outputs"] if item["workflow_label"] == label]
    assert output["assertion_intent"][0]["element_identifier"] == element
