"""``gxsmith test --record`` from end to end, with a program that stands in for Planemo and its own Galaxy."""

from pathlib import Path

import pytest
import yaml

from gxsmith.document import load
from gxsmith.foundry.files.test_plan import read_plan
from gxsmith.foundry.files.tested_files import file_hash
from support.testruns import UUID, planemo_report, planemo_test, write_sorter

JOB = "- job:\n    Table: {class: File, path: test-data/birds.tsv}  # three birds\n  outputs:\n    Sorted table:\n"
OUTLINE = JOB + "      class: ''\n"
OWN = JOB + "      asserts:\n        has_n_lines: {n: 3, delta: 1}\n"
WEAK = OWN + "        has_size: # gxsmith: weak\n          min: 1\n"
DIFFERS = planemo_test("failure", output_problems=[f"Output with path /t/a__{UUID}.tabular different than expected"])


def giving(text):
    return {"downloads": {f"Sorted__{UUID}.tabular": text}}


@pytest.fixture
def tests(tmp_path, planemo):
    usual = {"report": planemo_report(planemo_test()), "jobs": [["sort1", "1.2.0"]]}
    does = planemo.does
    planemo.does = lambda **script: does(**usual | giving("coot\t7\nwren\t2\nheron\t1\n") | script)
    planemo.does()
    return write_sorter(tmp_path / "w").with_name("sorter.gxwf-tests.yml")


def test_an_outline_gets_checks_and_the_result_belongs_to_the_new_file(run, gxsmith, tests):
    tests.write_text(OUTLINE)
    result = run("w", "--record")
    assert (result.status, result.tested["tests_sha256"]) == ("pass", file_hash(tests))
    assert ("class: ''" in tests.read_text(), "the checks notice 4 of 4" in result.stdout) == (False, True)
    assert "test-checks-nothing" not in gxsmith("review", "w", "--format", "text").stdout
    assert gxsmith("test", "w", "--strength").exit_code == 0
    tests.write_text(JOB + "      asserts: {not_has_text: {text: error}}\n")
    done = gxsmith("test", "w", "--strength")
    assert (done.exit_code, 'nothing that happens to "Sorted table"' in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("text", "script", "words", "code"),
    [
        (OWN, {}, "nothing to record", 0),
        (OWN, {}, 'two rows exchanged\n  hint: --renew "Sorted table" adds', 0),
        (WEAK, {"report": planemo_report(DIFFERS), "exit": 1}, "only a passing run is measured", 1),
        (WEAK, {"jobs": [["sort1", "1.3.0"]]}, "only a passing run is measured", 1),
        (WEAK, {"on_call": {2: giving("coot\t7\nwren\t2\n")}}, "stays weak: a second run gave", 0),
        (WEAK, {"on_call": {2: {"exit": 9}}}, "Planemo ended with exit code 9", 2),
    ],
)
def test_nothing_unconfirmed_is_written(run, planemo, tests, text, script, words, code):
    tests.write_text(text)
    planemo.does(**script)
    result = run("w", "--record")
    assert (tests.read_text(), words in result.stdout, result.code) == (text, True, code)


def test_the_plan_gets_the_recorded_values(run, gxsmith, planemo, tests):
    workflow = Path("w/sorter.gxwf.yml")
    workflow.write_text(yaml.safe_dump(yaml.safe_load(workflow.read_text()) | {"outputs": {}}))
    tests.write_text(JOB.replace("\n    Sorted table:", " {}"))
    edit = {"kind": "expose-output", "step": "Sort", "port": "out_file1", "label": "Sorted table", "new": True}
    Path("changes.yml").write_text(yaml.safe_dump({"changeset": 1, "edits": [edit]}))
    done = gxsmith("update", workflow, "changes.yml", "--offline", "-o", "out")
    assert "gxsmith: weak" in tests.read_text(), done.output

    def lines_in_plan():
        (output,) = read_plan(load(Path("out/galaxy-test-plan.yml"))).test_cases[0].expected_outputs
        assert {one.evidence for one in output.assertion_intent} == {"fixture-derived"}
        return [one.expected_value for one in output.assertion_intent if one.family == "has_n_lines"]

    assert (run("w", "--record").status, lines_in_plan()) == ("pass", [3])
    planemo.does(**giving("coot\t7\n"))
    assert (run("w", "--renew", "Sorted table").status, lines_in_plan()) == ("pass", [1])
    assert gxsmith("validate", "out/galaxy-test-plan.yml").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--renew", "sorted table"], 'did you mean "Sorted table"'),
        (["--strength"], "no outputs are kept"),
        (["--input", "Table=a"], "go with --init"),
        (["--init", "--record"], "a second command"),
    ],
)
def test_a_wrong_request_runs_nothing(gxsmith, planemo, tests, arguments, words):
    done = gxsmith("test", "w", *arguments)
    assert (done.exit_code, words in done.stderr, planemo.seen()) == (2, True, None)
