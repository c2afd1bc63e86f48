"""What users stored with 0.1.0 opens whole."""

import json
from pathlib import Path

import msgspec
import pytest
import yaml

import gxsmith as library
from gxsmith.document import load
from gxsmith.feedback.drafting.drafts_file import edits_to_keep, read_drafts
from gxsmith.foundry.files.summary import read_summary
from gxsmith.foundry.files.test_evidence import read_test_result
from gxsmith.foundry.files.test_plan import read_plan
from gxsmith.foundry.files.validation_result import read_validation_result

pytestmark = pytest.mark.usefixtures("stored")

WORKFLOW = "examples/top-species/top-species.ga"
DRAFT = "galaxy-workflow-draft.gxwf.yml"
LEDGER = Path("open-requirements.ledger.yml")


def lost(stored, read, route=()):
    """The route of each stored value that is missing from what was read, or differs there."""
    if isinstance(stored, dict) and isinstance(read, dict):
        return [each for key, value in stored.items() for each in lost(value, read.get(key), (*route, key))]
    if isinstance(stored, list) and isinstance(read, list | tuple) and len(stored) == len(read):
        return [each for index, value in enumerate(stored) for each in lost(value, read[index], (*route, index))]
    return [] if stored == read else [route]


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("galaxy-test-plan.yml", read_plan),
        ("summary-galaxy-workflow.json", read_summary),
        ("galaxy-workflow-validation-result.json", read_validation_result),
        ("workflow-test-result.json", lambda document: read_test_result(document).result),
    ],
)
def test_a_record_keeps_every_value(name, read):
    stored = yaml.safe_load(Path(name).read_text())
    if name == "workflow-test-result.json":
        assert stored.pop("version") == 1  # it is about the file, and is no field of the record
    assert lost(stored, msgspec.to_builtins(read(load(Path(name))))) == []


def test_a_derived_change_set_applies():
    update = library.update_workflow(WORKFLOW, "derived-changeset.yml", dry_run=True)
    assert [outcome.status for outcome in update.edited.outcomes] == ["applied", "applied"]


def test_a_summary_and_its_starting_workflow_are_usable():
    assert not library.diff_workflows(WORKFLOW, "starting-galaxy-workflow.gxwf.yml").changes
    assert not library.plan_tests("summary-galaxy-workflow.json", "derived-changeset.yml").blocked


def test_the_tool_cache_answers_offline(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("cache").resolve()))
    toolbox = library.Toolbox(offline=True)
    definition = toolbox.definition("sieve_added", "1.0").value
    [cached] = Path("cache").rglob("definition-*.json")
    assert lost(json.loads(cached.read_text()), msgspec.to_builtins(definition)) == []
    assert toolbox.versions("sieve_added").value == ["1.0"]


def test_a_draft_is_finished(own_tools):
    assert library.next_step(DRAFT).step == ["Sieve"]
    library.resolve_draft(DRAFT, library.Toolbox(tool_dirs=[own_tools], offline=True))
    assert not library.next_step(DRAFT).draft


def test_a_ledger_entry_is_recognised_and_not_entered_twice():
    before = yaml.safe_load(LEDGER.read_text())
    library.apply_changeset("starting-galaxy-workflow.gxwf.yml", "changeset.yml", ".")
    after = yaml.safe_load(LEDGER.read_text())
    assert [entry["id"] for entry in after["entries"]] == [entry["id"] for entry in before["entries"]]


def test_answers_are_used():
    [review] = library.review_submissions(["flawed"], answers="answers.yml")
    assert review.unused_answers == []
    assert [item.item for item in review.items if item.answered_by == ["The reviewer"]] == [8, 23]


@pytest.fixture
def report():
    upstream = {"checkout": "examples/feedback/foundry", "issues": "examples/feedback/issues.json"}
    return library.report_feedback("foundry-feedback.ledger.yml", offline=True, **upstream)


def test_decisions_are_followed(report):
    issues = {cluster.observations[0].entry.id: cluster.issue for cluster in report.clusters}
    assert issues["wrapper-searched-twice"].number == 17
    assert "Give each run its own port." in report.drafts[-1].body


def test_a_drafts_file_is_read_whole_and_leads_to_its_entries(report):
    path = Path("foundry-issue-drafts.md")
    drafts = read_drafts(path)
    assert [(draft.comment_on, len(draft.entries)) for draft in drafts] == [(None, 2), (41, 1), (None, 1)]
    assert all(f"markdown\n{draft.body}\n```" in path.read_text() for draft in drafts)
    assert edits_to_keep(path) == {}
    known = {(each.key, each.fingerprint) for cluster in report.clusters for each in cluster.observations}
    assert {(entry.key, entry.fingerprint) for draft in drafts for entry in draft.entries} <= known


def test_a_drafts_file_may_be_wrapped_and_have_a_draft_commented_out():
    path = Path("foundry-issue-drafts.md")
    drafts = read_drafts(path)
    head, last = (
        path.read_text()
        .replace("rule maps to a collection output`\n", "rule\n  maps to a collection output`\n")
        .split("## Draft 3")
    )
    path.write_text(f"{head}<!--\n## Draft 3{last.replace('-->', '')}-->\n")
    assert read_drafts(path) == drafts[:2]
