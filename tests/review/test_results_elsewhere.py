"""Test results that do not lie beside the tested file: in a run folder, or in the folder that ``test`` writes."""

import json
import os
import shutil
from pathlib import Path

import pytest

from gxsmith.foundry.files import names
from gxsmith.foundry.files.test_result import TestResult
from gxsmith.review import review_submissions
from gxsmith.testrun.suite import load_suite
from support.audits import GXSMITH, assert_fails, damage, not_passing
from support.submissions import review_of

WORKFLOW = Path("top-species/top-species.ga")
TESTS = Path("top-species/top-species-tests.yml")
RUN = Path("run")


def record_result(workflow, folder, status="pass"):
    """Write what a run of the tests would, for the files as they are now."""
    folder.mkdir(parents=True, exist_ok=True)
    result = TestResult(status=status, workflow_path=str(workflow), tested=load_suite(workflow).hashes())
    (folder / names.TEST_RESULT).write_text(result.to_json())
    return folder / names.TEST_RESULT


def touch(path):
    path.write_text(path.read_text() + "\n")


@pytest.fixture(autouse=True)
def checkout(tmp_path, examples, gxsmith, monkeypatch):
    shutil.copytree(examples / "top-species", tmp_path / "work" / "top-species")
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture
def run(gxsmith):
    gxsmith("summarize", WORKFLOW, "-o", RUN)
    (RUN / names.VALIDATION_RESULT).write_text(gxsmith("validate", WORKFLOW, "--format", "json").stdout)
    record_result(WORKFLOW, RUN)


def forget_hashes():
    summary = json.loads((RUN / names.SUMMARY).read_text())
    (RUN / names.SUMMARY).write_text(json.dumps(summary | {"warnings": []}))


@pytest.mark.parametrize("then", [lambda: None, forget_hashes, lambda: shutil.rmtree(WORKFLOW.parent)])
def test_a_run_takes_the_result_of_the_file_that_was_summarised(run, then):
    then()
    assert review_of(RUN).tests.status == "pass"
    assert not_passing("review", RUN, [*GXSMITH, "review", "."]) == {}


def test_a_run_that_holds_the_workflows_bytes_and_not_its_tests(gxsmith, examples):
    workflow = examples / "top-species-lab" / "top-species.gxwf.yml"
    gxsmith("summarize", workflow, "-o", "first")
    shutil.copy(Path("first", names.STARTING_WORKFLOW), workflow := WORKFLOW.with_suffix(".yml"))
    gxsmith("summarize", workflow, "-o", RUN)
    record_result(workflow, RUN)
    assert (RUN / names.STARTING_WORKFLOW).read_text() == workflow.read_text()
    assert review_of(RUN).tests.status == "pass"


@pytest.mark.parametrize("is_at_hand", [True, False])
def test_a_result_for_a_later_version_is_set_aside_with_the_reason(run, gxsmith, is_at_hand):
    touch(WORKFLOW)
    record_result(WORKFLOW, RUN)
    if not is_at_hand:
        shutil.rmtree(WORKFLOW.parent)
    text = gxsmith("review", RUN, "--format", "text").stdout
    assert "tests not-run" in text and 'other bytes than those of "top-species.ga" when that was summarised' in text
    assert not_passing("review", RUN, [*GXSMITH, "review", "."]) == {}


@pytest.mark.parametrize("has_hashes", [True, False])
@pytest.mark.parametrize("pattern", ["*.ga", "*-tests.yml", "test-data/*"])
def test_a_result_for_an_earlier_version_is_set_aside(run, gxsmith, pattern, has_hashes):
    touch(changed := next(WORKFLOW.parent.glob(pattern)))
    gxsmith("summarize", WORKFLOW, "-o", RUN)
    if not has_hashes:
        forget_hashes()
    outcome = review_of(RUN).tests
    assert outcome.status == "not-run" and changed.name in outcome.evidence[0].text


def test_without_the_files_other_tests_are_told_by_the_summarys_hash(run):
    touch(TESTS)
    record_result(WORKFLOW, RUN)
    shutil.rmtree(WORKFLOW.parent)
    assert "other tests" in review_of(RUN).tests.evidence[0].text


def test_the_audit_fails_a_review_that_sets_a_good_result_aside(run, gxsmith):
    good = (RUN / names.TEST_RESULT).read_text()
    damage(RUN / names.TEST_RESULT, '"workflow_sha256": "', '"workflow_sha256": "0')
    gxsmith("review", RUN, "-o", RUN)
    (RUN / names.TEST_RESULT).write_text(good)
    assert_fails("evidence is cited", "review", RUN)


def test_a_summary_from_before_the_change_is_pointed_out(run, gxsmith, examples):
    def printed():
        return gxsmith("review", RUN, "--format", "text").stdout

    assert "before the change" not in printed()
    gxsmith("apply", RUN / names.STARTING_WORKFLOW, examples / "shorter-list.yml", "-o", RUN)
    assert "before the change" in printed() and "tests pass" in printed()
    gxsmith("draft", "extract", RUN / names.DRAFT, "-o", RUN)
    for name in (names.TEST_RESULT, names.VALIDATION_RESULT):
        (RUN / name).write_text(json.dumps({"status": "pass", "workflow_path": str(RUN / names.WORKFLOW)}))
    assert "before the change" in printed() and "tests not-run" in printed()
    assert f'The validation result says "pass", but it is about "{names.WORKFLOW}"' in printed()
    gxsmith("update", WORKFLOW, examples / "shorter-list.yml", "--release", "--offline")
    gxsmith("summarize", WORKFLOW, "-o", RUN)
    assert "before the change" not in printed()


def test_a_workflow_that_was_updated_in_place_is_pointed_out(run, gxsmith, examples):
    shutil.copy(examples / "shorter-list.yml", RUN / names.CHANGESET_YAML)
    gxsmith("update", WORKFLOW, RUN / names.CHANGESET_YAML, "--offline")
    assert "has changed since it was summarised" in gxsmith("review", RUN, "--format", "text").stdout


@pytest.fixture
def several():
    """Three workflows of one file name, of which the first two have a result."""
    paths = [Path("workflows", name, WORKFLOW.name) for name in "abc"]
    for number, path in enumerate(paths, 1):
        shutil.copytree(WORKFLOW.parent, path.parent)
        path.write_text(path.read_text() + "\n" * number)
    for path, status in zip(paths, ("pass", "fail"), strict=False):
        record_result(path, Path("test-results", path.parent, "top-species_ga"), status)
    return paths


def statuses(*paths, **options):
    return [review.tests.status for review in review_submissions(paths or ["workflows"], **options)]


def test_each_workflow_gets_its_own_result_from_a_folder(several, monkeypatch):
    assert statuses() == ["pass", "fail", "not-run"]
    assert statuses(several[2]) == ["not-run"]
    monkeypatch.chdir("..")
    assert statuses("work") == ["not-run", "pass", "fail", "not-run"]
    Path("work/test-results").rename("downloaded")
    Path("work/workflows").rename("moved")
    assert statuses("moved") == ["not-run"] * 3
    assert statuses("moved", test_result="downloaded") == ["pass", "fail", "not-run"]


def test_an_outdated_result_in_a_folder_is_set_aside(several, gxsmith):
    touch(several[0])
    text = gxsmith("review", "workflows", "--test-result", "test-results", "--format", "text").stdout
    assert "made for other bytes" in text and "no result here is about this workflow" in text
    assert "tests pass" not in text


@pytest.mark.parametrize("written_at", [0, 2**32])
def test_of_two_results_for_the_same_files_the_failure_counts(several, gxsmith, written_at):
    for workflow, status in zip(several, ("fail", "pass"), strict=False):
        os.utime(record_result(workflow, workflow.parent, status), (written_at, written_at))
        assert statuses(workflow) == ["fail"]
        assert 'another result for these files says "pass"' in gxsmith(
            "review", workflow, "--format", "json"
        ).stdout.replace("\\", "")


def test_a_failure_of_other_files_does_not_count_against_a_pass(several):
    damage(record_result(several[0], several[0].parent, "fail"), '"workflow_sha256": "', '"workflow_sha256": "0')
    assert statuses(several[0]) == ["pass"]


def test_a_folder_without_results_is_an_error(gxsmith):
    done = gxsmith("review", WORKFLOW, "--test-result", WORKFLOW.parent)
    assert done.exit_code == 2 and f"there is no {names.TEST_RESULT} here" in done.stderr
