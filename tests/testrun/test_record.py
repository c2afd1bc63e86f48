"""``gxsmith test --record``, and the measurements behind it."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from gxsmith.foundry.files.tested_files import file_hash
from gxsmith.testrun.measure import measure
from support.testruns import UUID, planemo_report, planemo_test, write_sorter

BASELINE = """\
- job:
    Table: {class: File, path: test-data/birds.tsv}  # three birds
  outputs:
    Sorted table:
      asserts:
        has_n_lines: {n: 3, delta: 1}
"""
WEAK = BASELINE + "        has_size: # gxsmith: weak\n          min: 1\n"
DIFFERS = planemo_test("failure", output_problems=[f"Output with path /t/a__{UUID}.tabular different than expected"])


@pytest.fixture
def record(run, planemo, tmp_path):
    """Gives the result, and the test file afterwards."""

    def record(text, **script):
        workflow = write_sorter(tmp_path / "w")
        tests = workflow.with_name("sorter.gxwf-tests.yml")
        tests.write_bytes(text.encode())
        downloads = {f"Sorted__{UUID}.tabular": "coot\t7\nwren\t2\nheron\t1\n"}
        usual = {"report": planemo_report(planemo_test()), "jobs": [["sort1", "1.2.0"]], "downloads": downloads}
        planemo.does(**usual | script)
        result = run(workflow, "--record")
        assert result.tested["tests_sha256"] == file_hash(tests)
        return result, tests.read_bytes().decode()

    return record


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_the_weak_check_gives_way_and_the_baseline_keeps_its_bytes(record, planemo, start, end):
    result, text = record(start + WEAK.replace("\n", end))
    added = """\
        has_size: # gxsmith: fixture-derived
          size: 22
          delta: 2
        has_n_columns: # gxsmith: fixture-derived
          n: 2
"""
    assert (result.status, text) == ("pass", start + (BASELINE + added).replace("\n", end))
    assert "size: 22" in planemo.seen().files["sorter.gxwf-tests.yml"]


@pytest.mark.parametrize(
    ("text", "script", "words"),
    [
        (WEAK.replace(" # gxsmith: weak", ""), {}, "nothing to record"),
        (WEAK, {"report": planemo_report(DIFFERS), "exit": 1}, "only a passing run is measured"),
        (WEAK, {"jobs": [["sort1", "1.3.0"]]}, "only a passing run is measured"),
        (WEAK, {"downloads": {}}, "stays weak: there was no dataset"),
        (WEAK, {"on_call": {2: {"report": planemo_report(DIFFERS), "exit": 1}}}, "stays weak: a second run gave"),
        (WEAK, {"on_call": {2: {"exit": 9}}}, "stays weak: Planemo ended with exit code 9"),
    ],
)
def test_nothing_unconfirmed_is_written(record, text, script, words):
    result, after = record(text, **script)
    assert (after, words in result.stdout) == (text, True)


@pytest.mark.slow
@given(st.binary(max_size=30) | st.text("a\t\n\r\x0c\u2028é ", max_size=30).map(str.encode))
@example(b"a\tb\r\nc\td")
def test_galaxy_agrees_with_every_measurement(tmp_path, content):
    from galaxy.tool_util.verify.asserts import verify_assertions

    (tmp_path / "output").write_bytes(content)
    found = [{"tag": entry.pop("that"), "attributes": entry, "children": []} for entry in measure(tmp_path / "output")]
    verify_assertions(content, found)
    with pytest.raises(AssertionError):
        verify_assertions(content * 2 + b"\nmore", found)
