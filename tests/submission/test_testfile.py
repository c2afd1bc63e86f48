import pytest
from galaxy.tool_util.parser.yaml import to_test_assert_list

from gxsmith.document import parse
from gxsmith.submission.tests.parser import load_tests, read_tests
from gxsmith.submission.tests.parser import tests_of as find_tests

TEXT = """\
- job:
    Limit: 0
    Reads:
      class: Collection
      collection_type: list:paired
      elements:
        - identifier: 010
          elements:
            - class: File
              identifier: forward
              location: https://example.org/f.fq
              hashes: [{hash_function: MD5, hash_value: 0123}]
  outputs:
    Count: 5
    Pairs:
      element_tests:
        east:
          elements:
            forward:
              file: test-data/f.txt
              compare: sim_size
              asserts:
                - {that: has_text, text: a}
                - has_n_lines: {n: 2}
    Table:
      assert: {}
      asserts: {has_text: {text: b}}
"""


def test_jobs():
    limit, reads, pair, forward = read_tests(parse(TEXT, "t.yml")).cases[0].job_values()
    assert (limit.kind, limit.value, reads.kind, pair.kind) == ("value", 0, "collection", "collection")
    assert (forward.path, forward.hashes, forward.fixtures[0].is_remote) == (
        ("010", "forward"),
        [("MD5", "0123")],
        True,
    )
    assert forward.fixtures[0].place.location.line == 11


def test_outputs():
    count, pairs, east, forward, table = read_tests(parse(TEXT, "t.yml")).cases[0].expectations()
    assert (count.kind, count.value, pairs.elements_key, east.elements_key) == ("value", 5, "element_tests", "elements")
    assert forward.attributes == {"file": "test-data/f.txt", "compare": "sim_size"}
    assert [(a.form, a.arguments, a.place.location.line) for a in (*forward.assertions, *table.assertions)] == [
        ("that", {"text": "a"}, 23),
        ("one-key", {"n": 2}, 24),
        ("mapping", {"text": "b"}, 27),
    ]
    assert table.strays == {"assert": {}}


def test_job_files_are_read_only_inside_the_folder(tmp_path):
    (tmp_path / "a" / "jobs").mkdir(parents=True)
    for folder in (tmp_path, tmp_path / "a" / "jobs"):
        (folder / "job.yml").write_text("In: {class: File, path: x.txt}")
    (tmp_path / "a" / "t.yml").write_text("[job: jobs/job.yml, job: ../job.yml, job: gone.yml]")
    tests = load_tests(tmp_path / "a" / "t.yml")
    assert [fixture.path for case in tests.cases for fixture in case.fixtures()] == [tmp_path / "a" / "jobs" / "x.txt"]
    assert [fault.place.route for fault in tests.faults] == [(2, "job")]


@pytest.mark.parametrize("text", ["job: {}", "- 5", "- outputs: {}", "- {job: {}, outputs: {A: {asserts: [5]}}}"])
def test_a_wrong_shape_is_a_fault(text):
    assert len(read_tests(parse(text, "t.yml")).faults) == 1


def test_the_corpus_has_the_assertions_that_galaxy_reads(corpus):
    count = 0
    for tests in filter(None, map(find_tests, corpus)):
        for found in (found for case in tests.cases for found in case.expectations() if found.assertions):
            theirs = to_test_assert_list(parse(tests.document.text, "t.yml").get((*found.place.route, "asserts")))
            assert [a.name for a in found.assertions if not a.is_hidden] == [entry["tag"] for entry in theirs]
            count += len(theirs)
    assert count > 900
