"""Kept outputs, ``--recheck``, ``--test`` and JUnit XML. The outputs are put into the store as a run would."""

import json
import os
from datetime import UTC, datetime
from pathlib import Path
from xml.etree import ElementTree

import pytest

from gxsmith.foundry.files.test_result import Problem
from gxsmith.testrun import kept, run_tests
from gxsmith.testrun.fingerprint import fingerprint_of
from gxsmith.testrun.kept import KeptRun, OutputStore
from gxsmith.testrun.outputs import Dataset
from gxsmith.testrun.suite import load_suite
from support.folders import snapshot
from support.json_server import json_server
from support.testruns import write_sorter

SORTED = "coot\t7\nwren\t2\nheron\t1\n"
TESTS = """\
- doc: Three birds
  job:
    Table: {class: File, path: test-data/birds.tsv}
  outputs:
    Sorted table:
      file: test-data/want.tsv
      asserts:
        has_n_lines: {n: 3}
        has_text: {text: wren}
- doc: Three birds <in a job file>
  job: job.yml
  outputs:
    Sorted table:
      asserts: {has_n_columns: {n: 2}}
"""


def keep(workflow, number, content=SORTED, folder=None, **fields):
    suite, store = load_suite(workflow), OutputStore(folder)
    with store.scratch() as scratch:
        (scratch / "sorted.tabular").write_text(content)
        outputs = {"Sorted table": Dataset(scratch / "sorted.tabular", "tabular", size=len(content))}
        fingerprint = fingerprint_of(suite, suite.cases[number - 1])
        fields = {"fingerprint": fingerprint, "finished": datetime.now(UTC), "outputs": outputs, **fields}
        return store.keep(suite, KeptRun(test=number, folder=scratch, **fields))


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def sorter(tmp_path):
    workflow = write_sorter(tmp_path / "w")
    workflow.with_name("sorter.gxwf-tests.yml").write_text(TESTS)
    workflow.with_name("job.yml").write_text("Table: {class: File, path: test-data/birds.tsv, filetype: tabular}\n")
    (workflow.parent / "test-data/want.tsv").write_text(SORTED)
    keep(workflow, 1), keep(workflow, 2)
    return workflow


@pytest.fixture
def tests(sorter):
    return sorter.with_name("sorter.gxwf-tests.yml")


def test_every_failed_check_is_shown_at_its_own_line(gxsmith, sorter, tests):
    edit(tests, "n: 3", "n: 4"), edit(tests, "wren", "zebra")
    edit(sorter.parent / "test-data/want.tsv", "heron", "egret")
    done = gxsmith("test", "w", "--recheck", "--offline")
    problems = json.loads(Path("partial-test-result.json").read_text())["problems"]
    assert [(one["line"], one["found"]) for one in problems] == [(6, "22 bytes"), (8, "3"), (9, "no match")]
    assert done.exit_code == 1
    assert "      -egret\t1\n      +heron\t1\n" in done.stdout
    assert "    expected: n: 4\n    found:    3\n    the output begins:\n      coot\t7\n" in done.stdout
    assert (done.stdout.count("the output begins"), done.stdout.count("the whole output")) == (1, 1)


@pytest.mark.parametrize("arguments", [[], ["--test", "1"]])
def test_a_green_recheck_is_no_pass_for_review_and_replaces_no_result(gxsmith, sorter, arguments):
    Path("workflow-test-result.json").write_text("earlier")
    before = snapshot(sorter.parent)
    done = gxsmith("test", sorter, "--recheck", "--format", "json", *arguments)
    assert (done.exit_code, json.loads(done.stdout)["status"]) == (0, "not-run")
    assert (Path("workflow-test-result.json").read_text(), snapshot(sorter.parent)) == ("earlier", before)
    review = gxsmith("review", sorter, "--test-result", "partial-test-result.json", "--format", "json", "-o", "-")
    assert "the workflow was not run" in review.stdout


@pytest.mark.parametrize(
    ("name", "old", "new", "statuses", "words"),
    [
        ("sorter.gxwf.yml", "DESC", "ASC", ["not-run", "not-run"], 'the workflow "sorter.gxwf.yml" has changed'),
        ("test-data/birds.tsv", "7", "8", ["not-run", "not-run"], 'the input file "test-data/birds.tsv" has changed'),
        ("job.yml", "tabular", "txt", ["success", "not-run"], "test 2: the job has changed"),
        ("sorter.gxwf-tests.yml", "birds.tsv}", "birds.tsv, dbkey: a}", ["not-run", "success"], "the job has changed"),
    ],
)
def test_a_recheck_is_refused_once_the_outputs_could_be_different(gxsmith, sorter, name, old, new, statuses, words):
    edit(sorter.parent / name, old, new)
    done = gxsmith("test", sorter, "--recheck")
    cases = json.loads(Path("partial-test-result.json").read_text())["cases"]
    assert (done.exit_code, [case["status"] for case in cases], words in done.stdout) == (2, statuses, True)
    edit(sorter.parent / name, new, old)
    assert gxsmith("test", sorter, "--recheck").exit_code == 0


def test_another_way_of_saving_or_ordering_the_tests_is_no_change(sorter, tests, monkeypatch):
    first, mark, second = TESTS.partition("- doc: Three birds <")
    tests.write_text(mark + second + first)
    for path in sorter.parent.glob("*.yml"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    monkeypatch.chdir(sorter.parent)
    assert run_tests(".", recheck=True).passed


@pytest.mark.parametrize("damaged", ["sorted.tabular", "run.json"])
def test_damaged_outputs_are_not_used(sorter, damaged):
    (keep(sorter, 1).folder / damaged).write_text("coot")
    run = run_tests(sorter, recheck=True)
    assert (run.passed, [case.status for case in run.result.cases]) == (False, ["not-run", "success"])


def test_a_failed_run_is_the_last_word_but_removes_no_good_outputs(sorter):
    good = keep(sorter, 1)
    failed = keep(sorter, 1, problems=[Problem("job-failure", "it broke", 1)])
    assert (run_tests(sorter, recheck=True).result.failure_modality, good.folder.exists()) == ("job-failure", True)
    keep(sorter, 1)
    assert (run_tests(sorter, recheck=True).passed, failed.folder.exists()) == (True, False)


def test_a_check_of_a_dataset_that_was_too_large_to_keep_is_not_run(sorter):
    keep(sorter, 2, outputs={"Sorted table": Dataset(None, "tabular", size=10**9)})
    run = run_tests(sorter, recheck=True)
    assert (run.passed, "1,000,000,000 bytes were not kept" in run.result.not_run_reason) == (False, True)


def test_an_expected_file_at_an_address_is_fetched_once(sorter, tests):
    answers = {"/old": (302, b"", {"location": "/want"}), "/want": (200, SORTED.encode())}
    with json_server(lambda path: answers.get(path, (404, b""))) as server:
        edit(tests, "file: test-data/want.tsv", f"location: {server.url}/gone")
        assert "answered 404" in run_tests(sorter, recheck=True).result.not_run_reason
        edit(tests, "/gone", "/old")
        assert run_tests(sorter, recheck=True).passed
    assert run_tests(sorter, recheck=True).passed


def test_the_cache_drops_the_oldest_runs_and_a_users_folder_none(sorter, tmp_path, monkeypatch):
    monkeypatch.setattr(kept, "CACHE_LIMIT", 1_500_000)
    for folder, expected in ((None, [False, True]), (tmp_path / "mine", [True, True])):
        runs = [keep(sorter, number, folder=folder) for number in (1, 2)]
        os.utime(runs[0].folder / "run.json", (0, 0))
        OutputStore(folder).trim()
        assert [run.folder.exists() for run in runs] == expected
    assert not run_tests(sorter, recheck=True).passed
    assert run_tests(sorter, recheck=True, keep_in=tmp_path / "mine").passed


@pytest.mark.parametrize(("choice", "number"), [(2, 2), ("three  BIRDS", 1), ("job file", 2)])
def test_a_test_is_chosen_by_its_number_or_name(sorter, choice, number):
    result = run_tests(sorter, recheck=True, tests=[choice]).result
    assert ([case.test for case in result.cases], f"only number {number}" in result.partial) == ([number], True)


@pytest.mark.parametrize(("choice", "words"), [("0", "no test has"), ("3", "no test has"), ("birds", "2 tests fit")])
def test_a_choice_that_is_not_clear_lists_the_tests(gxsmith, sorter, choice, words):
    done = gxsmith("test", sorter, "--recheck", "--test", choice)
    assert (done.exit_code, words in done.stderr, '1 "Three birds"' in done.stderr) == (2, True, True)


@pytest.mark.parametrize("text", ["- just words\n", "- outputs: {}\n", "- {job: job.yml, outputs: [a]}\n", "a: b\n"])
def test_tests_that_cannot_be_read_fail_even_without_the_check(sorter, tests, text):
    tests.write_text(text)
    assert run_tests(sorter, recheck=True, check=False).result.failure_modality == "invalid-test-definition"


def test_junit_has_each_test_and_keeps_odd_text_as_text(gxsmith, sorter, tests, tmp_path):
    keep(sorter, 1, content="\x1b[2J]]><a>\n")
    write_sorter(tmp_path / "never-run")
    done = gxsmith("test", "w", "never-run", "--recheck", "--junit", "ci/tests.xml", "--format", "json")
    assert (done.exit_code, [one["status"] for one in json.loads(done.stdout)["results"]]) == (2, ["fail", "not-run"])
    root = ElementTree.parse("ci/tests.xml").getroot()
    assert [(case.get("name"), [child.tag for child in case]) for case in root.iter("testcase")] == [
        ("test 1: Three birds", ["failure"]),
        ("test 2: Three birds <in a job file>", []),
        ("test 1", ["error"]),
    ]
    assert "\\x1b[2J]]><a>" in root.find(".//failure").text
    assert [root.get(name) for name in ("tests", "failures", "errors")] == ["3", "1", "1"]


def test_tests_that_never_ran_are_not_to_be_run_again(gxsmith, tmp_path):
    result = gxsmith("test", write_sorter(tmp_path / "new"), "--recheck")
    assert "hint: first run the test with --galaxy-url" in result.stdout


@pytest.mark.parametrize("content", [b"", b"[1]", b'{"galaxy_url": "\xff"}', b'{"x": ' + b"[" * 100_000], ids=len)
def test_a_damaged_record_of_a_run_is_named(gxsmith, tmp_path, content):
    workflow = write_sorter(tmp_path / "new")
    (keep(workflow, 1).folder / "run.json").write_bytes(content)
    result = gxsmith("test", workflow, "--recheck")
    assert (result.exit_code, "run.json: the record of a kept run cannot be read" in result.stdout) == (2, True)


def test_a_recheck_without_tests_leaves_the_result_of_a_whole_run(gxsmith, tmp_path):
    workflow = write_sorter(tmp_path / "new")
    workflow.with_name("sorter.gxwf-tests.yml").unlink()
    assert gxsmith("test", workflow, "--recheck").exit_code == 2
    assert [path.name for path in tmp_path.glob("*.json")] == ["partial-test-result.json"]
