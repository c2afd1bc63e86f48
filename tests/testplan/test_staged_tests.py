"""``plan --write-tests`` gives a run's finished workflow the tests that ``update`` would write."""

import shutil
from pathlib import Path

import pytest
import yaml

from gxsmith.foundry.files import names
from gxsmith.testrun.suite import load_suite

WORKFLOW, TESTS = Path("top-species/top-species.ga"), Path("top-species/top-species-tests.yml")
RUN = Path("run")


@pytest.fixture
def plan(gxsmith, examples):
    shutil.copytree(examples / "top-species", WORKFLOW.parent)
    shutil.copy(examples / "shorter-list.yml", "changes.yml")
    gxsmith("summarize", WORKFLOW, "-o", RUN)
    return lambda source=WORKFLOW, to=RUN: gxsmith("plan", source, "changes.yml", "-o", to, "--write-tests")


def move_job_to_a_file():
    tests = yaml.safe_load(TESTS.read_text())
    TESTS.with_name("job.yml").write_text(yaml.safe_dump(tests[0]["job"]))
    tests[0]["job"] = "job.yml"
    TESTS.write_text(yaml.safe_dump(tests))


@pytest.mark.parametrize("prepare", [lambda: None, move_job_to_a_file])
def test_the_finished_workflow_has_the_tests_and_data_of_an_update(plan, gxsmith, prepare):
    prepare()
    before = TESTS.read_text()
    gxsmith("apply", RUN / names.STARTING_WORKFLOW, "changes.yml", "-o", RUN)
    gxsmith("draft", "extract", RUN / names.DRAFT, "-o", RUN)
    assert (plan().exit_code, plan().exit_code, TESTS.read_text()) == (0, 0, before)
    assert gxsmith("validate", RUN / names.WORKFLOW).exit_code == 0
    gxsmith("update", WORKFLOW, "changes.yml", "--offline")
    staged, updated = load_suite(RUN / names.WORKFLOW).hashes(), load_suite(WORKFLOW).hashes()
    assert (staged.tests_sha256, staged.others) == (updated.tests_sha256, updated.others) and staged.others


@pytest.mark.parametrize("pattern", [names.WORKFLOW_TESTS, "test-data/*"])
def test_a_file_that_differs_is_not_replaced(plan, pattern):
    plan()
    (path := next(RUN.glob(pattern))).write_text("# recorded since\n")
    done = plan()
    assert (done.exit_code, path.read_text()) == (2, "# recorded since\n") and str(path) in done.stderr


def test_missing_data_is_named_until_it_is_supplied(plan):
    data = next(WORKFLOW.with_name("test-data").iterdir())
    kept = data.rename("kept")
    done = plan()
    assert done.exit_code == 1 and f'"test-data/{data.name}" is missing' in done.stderr
    (RUN / "test-data").mkdir(exist_ok=True)
    kept.rename(RUN / "test-data" / data.name)
    assert plan().exit_code == 0


def test_written_tests_are_not_taken_for_the_summarised_ones(plan, gxsmith):
    edit = {"kind": "change-parameter", "input": "Number of species", "value": 2}
    pin = {"output": "Top species", "that": "has_n_lines", "n": 2}
    Path("changes.yml").write_text(yaml.safe_dump({"edits": [edit | {"expect": [pin]}]}))
    plan()
    assert "(n 3) in test 1 is updated" in gxsmith("plan", RUN / names.SUMMARY, "changes.yml", "-o", RUN).stderr


def test_what_cannot_be_carried_is_an_error_and_nothing_is_written(plan):
    assert "a summary has no jobs" in plan(RUN / names.SUMMARY).stderr
    Path(".git").mkdir()
    shutil.move(WORKFLOW.with_name("test-data"), "test-data")
    TESTS.write_text(TESTS.read_text().replace("test-data/", "../test-data/"))
    assert "would lie outside" in plan(to="deep/run").stderr and not Path("deep").exists()
    TESTS.unlink()
    assert "no tests to carry" in plan().stderr
    assert not (RUN / names.TEST_PLAN).exists()


def test_a_new_input_without_data_gives_exit_code_1(plan):
    Path("changes.yml").write_text("edits: [{kind: add-input, label: Sites, type: data}]")
    done = plan()
    assert done.exit_code == 1 and "is needed in test 1; add it to the job" in done.stderr
