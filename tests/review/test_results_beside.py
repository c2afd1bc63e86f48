"""Results in a folder that has no summary: whoever wrote them, and whether or not they still hold."""

import json
import shutil

import pytest

from gxsmith.foundry.files import names
from gxsmith.render.review.markdown import review_markdown
from gxsmith.review import review_submissions
from support.submissions import review_of, statuses, submission

WORKFLOW = "top-species.gxwf.yml"


@pytest.fixture
def folder(tmp_path):
    return submission(tmp_path, {"workflow > license": "MIT"})


def supply(folder, name, **fields):
    (folder / name).write_text(json.dumps({"status": "pass", **fields}, indent=1))


def questions(review):
    return " ".join(one.text for one in review.missing)


@pytest.mark.parametrize("status", ["pass", "fail", "not-run"])
@pytest.mark.parametrize("name", [names.VALIDATION_RESULT, names.TEST_RESULT])
def test_a_status_is_repeated_with_its_line_and_changes_no_item(folder, name, status):
    before = review_of(folder)
    supply(folder, name, status=status)
    for review in (review_of(folder), review_of(folder / WORKFLOW)):
        outcome = review.tests if name == names.TEST_RESULT else review.validation
        assert (outcome.status, str(outcome.evidence[0].at)) == (status, f"{folder / name}:2")
        assert (review.recommendation == "request changes") == (status == "fail")
        assert statuses(review) == statuses(before)


@pytest.mark.parametrize("name", [names.VALIDATION_RESULT, names.TEST_RESULT])
@pytest.mark.parametrize(
    ("content", "words"),
    [("{", "was supplied, but cannot be read"), ('{"status": "fail", "workflow": "C:\\\\a\\\\b.ga"}', 'about "b.ga"')],
)
def test_a_result_that_cannot_be_used_is_not_called_absent(folder, name, content, words):
    (folder / name).write_text(content)
    review = review_of(folder)
    outcome = review.tests if name == names.TEST_RESULT else review.validation
    assert outcome.status != "fail" and words in outcome.evidence[-1].text


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"summary": {"num_tests": 1, "num_failures": 1}}, "1 failed"),
        ({"planemo_result": {"tests": 0, "passed": 0, "failed": 0, "errors": 0}}, "no test that passed"),
        ({"planemo": {"summary": {"num_tests": 9}}}, "9 passed, and the test file has"),
        ({"cases": [{"case": "a", "status": "fail"}]}, "cases failed"),
        ({"cases": [{"test": 1, "status": "Failure"}]}, "cases failed"),
        ({"cases": [{"test": 1, "status": "not-run"}]}, "cases was not run"),
        ({"problems": [{"modality": "job-failure", "message": "A job failed."}]}, "lists problems"),
        ({"planemo_exit_code": 1}, "exit code"),
        ({"step_removals": {"ok": False}}, "removed steps"),
    ],
)
def test_a_pass_that_its_own_file_speaks_against_is_a_question(folder, fields, words):
    supply(folder, names.TEST_RESULT, attempts=[{"status": "fail"}])
    assert "The test result says" not in questions(review_of(folder))
    supply(folder, names.TEST_RESULT, **fields)
    review = review_of(folder)
    assert review.tests.status == "pass" and words in questions(review) and "question" in review.reason


def test_a_green_validation_result_hides_no_error(folder):
    supply(folder, names.VALIDATION_RESULT)
    path = folder / WORKFLOW
    path.write_text(path.read_text().replace("input: Sighting table", "input: Nowhere"))
    review = review_of(folder)
    assert (review.validation.status, review.recommendation) == ("pass", "request changes")
    assert "out of date" in questions(review)


def test_with_two_workflows_a_result_counts_for_the_one_that_it_names(folder):
    (folder / ".dockstore.yml").unlink()
    shutil.copy(folder / WORKFLOW, folder / "other.gxwf.yml")
    supply(folder, names.TEST_RESULT)
    assert review_of(folder / WORKFLOW).tests.status == "not-run"
    supply(folder, names.TEST_RESULT, workflow_path=f"/somewhere/{WORKFLOW}")
    assert [review.tests.status for review in review_submissions([folder])] == ["not-run", "pass"]


def test_the_stages_of_a_run_get_no_review_and_its_records_are_shown(folder):
    (folder / ".dockstore.yml").unlink()
    for name in (names.STARTING_WORKFLOW, names.DRAFT):
        shutil.copy(folder / WORKFLOW, folder / name)
    (folder / WORKFLOW).rename(folder / names.WORKFLOW)
    (folder / names.REQUIREMENTS_LEDGER).write_text("entries: [{id: no-rarefaction}]")
    (folder / names.PR_CONTEXT).write_text('{"pull_request": {"number": 7}}')
    supply(folder, names.TEST_RESULT)
    review = review_of(folder)
    assert (review.descriptor, review.tests.status) == (str(folder / names.WORKFLOW), "pass")
    assert review.origin.pull_request == 7 and "no-rarefaction" in review_markdown(review)


@pytest.mark.parametrize(("written", "status"), [("success", "pass"), ("failure", "fail")])
def test_a_report_that_planemo_left_is_read_but_approves_nothing(folder, written, status):
    test = {"id": f"{WORKFLOW}_0", "has_data": True, "data": {"status": written}}
    (folder / "tool_test_output.json").write_text(json.dumps({"tests": [test]}))
    review = review_of(folder)
    assert review.tests.status == status and ("Planemo's report" in questions(review)) == (status == "pass")


def test_a_real_run_without_a_summary(shared):
    review = review_of(shared / "faults" / "foundry" / "run-without-summary")
    text = review_markdown(review)
    assert (review.validation.status, review.tests.status) == ("pass", "pass")
    assert names.VALIDATION_RESULT in text and "3 of 3 passed" in text and "was supplied" not in text


@pytest.mark.parametrize("expected", [3, {"md5": "d41d8cd98f00b204e9800998ecf8427e"}])
def test_a_value_or_a_digest_counts_as_a_check_of_content(tmp_path, expected):
    folder = submission(tmp_path, {"workflow > license": "MIT", "tests > 0 > outputs": {"Top species": expected}})
    (folder / names.REQUIREMENTS_LEDGER).write_text("entries: []")
    [strength] = review_of(folder).foundry["Test strength"]
    assert "the content of 1 of" in strength.text
