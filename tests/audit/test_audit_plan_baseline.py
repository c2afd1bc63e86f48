"""A plan keeps the files, checksums and jobs of the existing tests, and may follow an acceptance note's number."""

import pytest
import yaml

from gxsmith.foundry.files.names import CHANGESET_MARKDOWN, SUMMARY, TEST_PLAN, WORKFLOW, WORKFLOW_TESTS
from gxsmith.summary import summarize_workflow
from gxsmith.testplan.run import plan_tests
from support.audits import assert_fails, damage, example_run, failing, not_passing

DIGEST = "12ab" * 10
HASHES = f"filetype: tabular\n      hashes: [{{hash_function: SHA-1, hash_value: {DIGEST}}}]"
CHANGESET = """\
# Change-set

## Edit 1

- Kind: change-parameter
- Anchor: input `Number of species`
- Intent: Set the default to 9.
- Acceptance: {}
"""
PLACES = {"where the summary says": WORKFLOW_TESTS, "moved": "old-tests.yml", "renamed": "other-tests.yml"}


def planned(tmp_path, note="The workflow validates."):
    run = example_run(tmp_path / "run")
    damage(run / WORKFLOW_TESTS, "filetype: tabular", HASHES)
    damage(run / WORKFLOW_TESTS, "^    Sighting count:\n", "    Sighting count:\n      path: test-data/count.txt\n")
    summarize_workflow(run / WORKFLOW, run)
    (run / CHANGESET_MARKDOWN).write_text(CHANGESET.format(note))
    plan_tests(run / SUMMARY, run / CHANGESET_MARKDOWN, folder=run)
    return run


def drop_job(run):
    plan = yaml.safe_load((run / TEST_PLAN).read_text())
    plan["test_cases"][0]["job_inputs"] = []
    (run / TEST_PLAN).write_text(yaml.safe_dump(plan))


def alter_checksum(run):
    damage(run / TEST_PLAN, "checksum: SHA-1:12ab", "checksum: SHA-1:0000")


def evidence(run):
    return " ".join(each.message for found in not_passing("plan", run).values() for each in found)


@pytest.mark.parametrize(("value", "fails"), [("test-data/other.txt", True), ("count.txt", False), ("diff", False)])
def test_the_expected_file_is_that_of_the_test(tmp_path, value, fails):
    run = planned(tmp_path)
    damage(run / TEST_PLAN, "expected_value: test-data/count.txt", f"expected_value: {value}")
    assert ("regression baseline carried forward" in failing("plan", run)) == fails


@pytest.mark.parametrize("violate", [drop_job, alter_checksum])
@pytest.mark.parametrize("place", PLACES)
def test_the_job_is_that_of_the_test_file_in_the_folder(tmp_path, place, violate):
    run = planned(tmp_path)
    if place != "where the summary says":
        damage(run / SUMMARY, '"job_path": ".*"', '"job_path": "elsewhere/old-tests.yml"')
        (run / WORKFLOW_TESTS).rename(run / PLACES[place])
    assert not_passing("plan", run) == {}
    violate(run)
    assert_fails("label and fixture", "plan", run)


@pytest.mark.parametrize(("violate", "said"), [(drop_job, "does not set the required"), (alter_checksum, "checksum")])
def test_without_the_test_file_a_job_is_unverified(tmp_path, violate, said):
    run = planned(tmp_path)
    (run / WORKFLOW_TESTS).unlink()
    violate(run)
    assert said in evidence(run) and failing("plan", run) == {}


@pytest.mark.parametrize(("written", "count"), [("6", 6), ("1,200", 1200)])
def test_a_note_that_gives_a_line_count_replaces_the_old_one(tmp_path, written, count):
    run = planned(tmp_path, f"`Top species` has {written} lines.")
    assert not_passing("plan", run) == {}
    damage(run / TEST_PLAN, f"(Pinned.*\n +expected_value:) {count}$", r"\1 200")
    assert_fails("mixed provenance", "plan", run)


@pytest.mark.parametrize("written", ["1 200", "1.2k"])
def test_a_number_may_be_spelt_otherwise(tmp_path, written):
    run = planned(tmp_path, "`Top species` has 1200 lines.")
    damage(run / CHANGESET_MARKDOWN, "1200", written)
    assert failing("plan", run) == {}


@pytest.mark.parametrize("words", ["has at least 6 lines", "has 6 lines, if all goes well", "has 6 lines per site"])
def test_a_qualified_line_count_is_left_to_a_judge(tmp_path, words):
    run = planned(tmp_path, "`Top species` has 6 lines.")
    damage(run / CHANGESET_MARKDOWN, "has 6 lines", words)
    assert "is replaced for this reason" in evidence(run) and failing("plan", run) == {}
