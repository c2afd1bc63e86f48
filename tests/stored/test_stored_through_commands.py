"""The commands read what 0.1.0 wrote, and make of a stored change-set what 0.1.0 made of it."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from gxsmith.document import load
from gxsmith.submission.tests.marks import MEASURED, WEAK, mark_at
from gxsmith.submission.tests.parser import read_tests

pytestmark = pytest.mark.usefixtures("stored")

WORKFLOWS = {"ga": "original/top-species/top-species.ga", "yml": "original/top-species-lab/top-species.gxwf.yml"}
STOCK_TOOLS = ("Remove beginning1", "Filter1", "wc_gnu", "Grouping1", "sort1", "Show beginning1")
TOOLS = ("--tool-dir", "tools", "--offline")


def succeed(gxsmith, *arguments):
    result = gxsmith(*arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


def read_tests_of(workflow):
    return yaml.safe_load(workflow.with_name(f"{workflow.stem}-tests.yml").read_text())


@pytest.mark.parametrize("form", WORKFLOWS)
@pytest.mark.parametrize("name", ["names.yml", "steps.yml", "prose.md"])
def test_a_written_change_set_gives_the_same_workflow_and_tests(gxsmith, name, form):
    workflow = Path(WORKFLOWS[form])
    expected = Path("updated", Path(name).stem, workflow.name)
    succeed(gxsmith, "update", workflow, f"changes/{name}", *TOOLS)
    succeed(gxsmith, "diff", expected, workflow)
    assert read_tests_of(workflow) == read_tests_of(expected)


@pytest.mark.parametrize("form", WORKFLOWS)
@pytest.mark.parametrize("name", ["names", "steps"])
def test_a_change_set_from_diff_gives_the_same_workflow(gxsmith, name, form):
    workflow = Path(WORKFLOWS[form])
    succeed(gxsmith, "update", workflow, f"changes/{name}-derived-{form}.yml", "--offline")
    succeed(gxsmith, "diff", Path("updated", name, workflow.name), workflow)


def test_settings_that_waive_every_check_are_read_whole(gxsmith):
    shutil.copy("settings.yml", "flawed/.gxsmith.yml")
    [review] = json.loads(gxsmith("review", "flawed", "--format", "json").stdout)["reviews"]
    waived = {waiver["check"] for waiver in yaml.safe_load(Path("settings.yml").read_text())["waive"]}
    assert review["waived"]
    assert not {finding["check"] for finding in review["findings"]} & {*waived, "file-broken"}


@pytest.mark.parametrize("job", ["apply", "plan", "review"])
def test_a_run_folder_passes_its_audit(gxsmith, job):
    succeed(gxsmith, "audit", job, "run")


@pytest.mark.parametrize(
    "name", ["summary-galaxy-workflow.json", "galaxy-test-plan.yml", "galaxy-workflow-draft.gxwf.yml"]
)
def test_a_file_of_a_run_is_valid(gxsmith, name):
    succeed(gxsmith, "validate", name, f"run/{name}")


def test_a_run_folder_is_reviewed_with_its_validation_result(gxsmith):
    [review] = json.loads(succeed(gxsmith, "review", "run", "--format", "json"))["reviews"]
    assert (review["validation"], review["findings"]) == ("pass", [])


def test_a_failed_test_result_counts_in_a_review(gxsmith):
    arguments = ["original/top-species", "--test-result", "workflow-test-result.json", "--format", "json"]
    [review] = json.loads(gxsmith("review", *arguments).stdout)["reviews"]
    assert review["tests"] == "fail"


def test_a_pass_on_a_real_galaxy_is_still_evidence(gxsmith):
    [review] = json.loads(gxsmith("review", "recorded", "--format", "json").stdout)["reviews"]
    assert review["tests"] == "pass"
    succeed(gxsmith, "validate", "recorded/galaxy-test-plan.yml")


@pytest.mark.parametrize(
    ("name", "marks"), [("before-recording.yml", [WEAK]), ("top-species-tests.yml", [MEASURED] * 3)]
)
def test_the_marks_on_assertions_are_read(name, marks):
    tests = read_tests(load(Path("recorded", name)), Path("recorded"))
    [output] = [output for output in tests.cases[0].outputs if output.name == "Cleaned table"]
    assert [mark_at(assertion.place) for assertion in output.assertions] == marks


def test_issue_drafts_are_offered_for_posting(gxsmith):
    arguments = ["foundry-feedback.ledger.yml", "--drafts", "foundry-issue-drafts.md", "--user", "avery"]
    result = gxsmith("feedback", "post", *arguments, "--format", "json")
    drafts = [post["draft"] for post in json.loads(result.stdout)["posts"]]
    assert [draft["comment_on"] for draft in drafts] == [None, 41, None]
    assert not any("[redacted" in draft["title"] for draft in drafts)


def test_the_cache_of_a_real_tool_shed_is_enough_for_an_upgrade(gxsmith, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("shed/cache").resolve()))
    holds = [word for tool in STOCK_TOOLS for word in ("--hold", tool)]
    succeed(gxsmith, "upgrade", "shed", "--offline", "--tool-shed", "http://127.0.0.1:42247", *holds)
    step = json.loads(Path("shed/top-species.ga").read_text())["steps"]["7"]
    assert (step["tool_version"], step["tool_shed_repository"]["changeset_revision"]) == ("2.0", "1dbf7b451875")
    assert json.loads(step["tool_state"])["adv"]["min_length"] == "4"
