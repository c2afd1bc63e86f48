"""Reading results and reports, and telling a result for other bytes."""

import hashlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.document import load, parse
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files import tested_files
from gxsmith.foundry.files.test_evidence import read_test_result
from gxsmith.foundry.files.test_result import Counts, Problem, TestResult, summed_up
from gxsmith.foundry.files.tested_files import file_hash, hash_files
from support.testruns import UUID, planemo_report, planemo_test


def read(data, name=None):
    return read_test_result(parse(json.dumps(data, indent=1), "result.json"), name)


def cited_line(evidence, field):
    return evidence.document.text.splitlines()[evidence.locate(field).line - 1]


def test_a_written_result_is_read_back(tmp_path):
    (tmp_path / "w.ga").write_text("{}")
    green = TestResult(status="pass", planemo_result=Counts(1, 1, 0, 0), tested=hash_files(tmp_path / "w.ga", None))
    result = summed_up(green, [Problem("tool-version-mismatch", "another version ran", step="Sort")])
    assert (result.status, result.next_reference_surface) == ("fail", "Galaxy job API")
    assert read_test_result(parse(result.to_json(), "r.json")).result == result


@pytest.mark.parametrize("holder", ["planemo", "planemo_structured_result"])
def test_other_producers_spellings(holder):
    summary = {"num_tests": 4, "num_failures": 1, "num_errors": 0, "num_skips": 1}
    data = {"workflow": "a.ga", "galaxy_ids": {"history_id": "h"}, holder: {"summary": summary}, "artifacts": 7}
    evidence = read({**data, "attempts": [{"status": "fail"}], "failure_modality": None, "status": "pass"})
    assert evidence.result == TestResult(
        status="pass", workflow_path="a.ga", history_id="h", planemo_result=Counts(4, 2, 1, 0)
    )
    assert evidence.key("planemo_result") == f"{holder}.summary"
    assert cited_line(evidence, "status").strip() == '"status": "pass"'


def test_upstreams_results_keep_their_status_and_modality(shared):
    paths = list((shared / "formats").rglob("*workflow-test-result.json"))
    assert len(paths) >= 8
    for path in paths:
        raw, result = json.loads(path.read_text()), read_test_result(load(path)).result
        assert (result.status, result.failure_modality) == (raw["status"], raw.get("failure_modality"))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"status": "green"}, 'result.json:2: unknown status "green"'),
        ([], 'it has no "status"'),
        ({"status": "pass", "tested": {"workflow_sha256": 3}}, "result.json:3: the hashes are damaged"),
    ],
)
def test_what_is_no_result_is_refused(data, words):
    with pytest.raises(GxsmithError, match=words):
        read(data)


@pytest.mark.parametrize(
    ("test", "modality", "detail", "cited"),
    [
        (
            planemo_test(
                "failure", output_problems=[f"Output with path /t/a b__{UUID}.txt different than expected\nno"]
            ),
            "assertion-failure",
            'port "out_file1" of step "Sort" is not as expected: no',
            "Output with path",
        ),
        (
            planemo_test("failure", output_problems=["Output [Depth] value [3] does not match expected value [4]."]),
            "assertion-failure",
            'output "Depth" is not as expected',
            "Output [Depth]",
        ),
        (
            planemo_test("failure", output_problems=["Expected output [a [b]] not found in results."]),
            "unaddressable-output",
            'no output "a [b]"',
            "Expected output",
        ),
        (
            planemo_test("error", job={"state": "error", "exit_code": 2, "stderr": "x" * 900 + "\n\x1b[1mdisk full"}),
            "job-failure",
            r"x \x1b[1mdisk full",
            '"state": "error"',
        ),
        (
            planemo_test("error", job={"state": "error", "stderr": "Job failed"}),
            "job-failure",
            "the server is the likely cause; try again",
            '"state": "error"',
        ),
        (
            planemo_test("error", messages=[{"reason": "when_not_boolean", "workflow_step_id": 1}]),
            "invocation-failure",
            'Galaxy stopped at step "Sort": when not boolean',
            "{",
        ),
        (
            planemo_test("error", execution_problem='400: {"err_msg": "required tools are not installed: cut"}'),
            "tool-missing",
            "not installed: cut",
            "execution_problem",
        ),
        (planemo_test("error"), "execution-error", "no cause", '"status": "error"'),
    ],
)
def test_a_report_gives_the_cause_and_its_line(test, modality, detail, cited):
    evidence = read(planemo_report(test))
    assert (evidence.result.status, evidence.result.failure_modality) == ("fail", modality)
    assert detail in evidence.result.failure_detail
    assert len(evidence.result.failure_detail) < 500
    assert cited in cited_line(evidence, "failure_detail")


@pytest.mark.parametrize(
    ("statuses", "status"),
    [
        ([], "test-definition-missing"),
        (["success", "success"], "pass"),
        (["success", "skip"], "not-run"),
        (["success", "failure"], "fail"),
    ],
)
def test_a_report_passes_only_if_every_test_did(statuses, status):
    tests = [planemo_test(each, name=f"a.ga_{index}") for index, each in enumerate(statuses)]
    assert read(planemo_report(*tests)).result.status == status


def test_a_report_on_several_workflows_speaks_only_for_the_one_asked_about(tmp_path):
    report = planemo_report(planemo_test("failure", name="a_1.ga_0"), planemo_test(name="b.ga_0"))
    assert read(report, "a_1.ga").result.status == "fail"
    assert (read(report, "b.ga").result.status, read(report, "b.ga").key("status")) == ("pass", "tests[1].data.status")
    assert read(report, "b.ga").mismatch(tmp_path / "b.ga", None) is None
    assert read(report, "c.ga").result.status == "not-run"
    assert 'no test of "c.ga"' in read(report, "c.ga").mismatch(tmp_path / "c.ga", None)


_KEYS = "id data status invocation_details steps jobs details messages output_problems subworkflow state outputs"
_VALUES = st.recursive(
    st.sampled_from([None, 1, "error", "failure", "a_0", ""]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(_KEYS.split()), inner, max_size=5),
)


@given(st.lists(_VALUES, min_size=1, max_size=3), _VALUES)
def test_a_damaged_report_is_never_a_pass_or_a_crash(tests, invocation):
    tests.append({"data": {"status": "error", "invocation_details": invocation}})
    assert read({"tests": tests}).result.status == "fail"


@given(lines=st.lists(st.sampled_from([b"", b"a", b"wren\t2"]), max_size=9), chunk=st.integers(4, 9))
def test_a_hash_ignores_bom_and_crlf_wherever_the_chunks_end(tmp_path, monkeypatch, lines, chunk):
    monkeypatch.setattr(tested_files, "_CHUNK", chunk)
    (tmp_path / "f").write_bytes(b"\xef\xbb\xbf" + b"\r\n".join(lines))
    assert file_hash(tmp_path / "f") == hashlib.sha256(b"\n".join(lines)).hexdigest()


@pytest.mark.parametrize("name", ["w.ga", "w-tests.yml", "data/in.tsv"])
def test_a_result_is_for_other_bytes_once_any_tested_file_changes(tmp_path, name):
    (tmp_path / "data").mkdir()
    workflow, tests, data = paths = [tmp_path / each for each in ("w.ga", "w-tests.yml", "data/in.tsv")]
    for path in paths:
        path.write_text(f"{path.name}\n")
    text = TestResult(status="pass", tested=hash_files(workflow, tests, [data])).to_json()
    evidence = read_test_result(parse(text, "r.json"))
    assert evidence.mismatch(workflow, tests) is None
    assert evidence.mismatch(workflow, None)
    (tmp_path / name).write_text("other\n")
    assert name.rpartition("/")[2] in evidence.mismatch(workflow, tests)
    (tmp_path / name).unlink()
    assert evidence.mismatch(workflow, tests)
