import pytest
import yaml

from gxsmith.document import Place, parse
from gxsmith.document.workspace import Workspace
from gxsmith.submission.tests import parser
from gxsmith.submission.tests.editor import TestEditor, enable_checks
from gxsmith.submission.tests.parser import read_tests


def view_of(text):
    return read_tests(parse(text, "birds-tests.yml"))


@pytest.mark.parametrize(
    ("renames", "job"),
    [
        ({"a": "b", "b": "a"}, {"b": 1, "a": 2, "c": 3}),
        ({"a": "b", "b": "d"}, {"b": 1, "d": 2, "c": 3}),
        ({"a": "b", "b": None}, {"b": 1, "c": 3}),
        ({"a": "b", "b": "c"}, {"a": 1, "b": 2, "c": 3}),
        ({"a": "d", "b": "d"}, {"d": 1, "b": 2, "c": 3}),
    ],
)
def test_a_rename_never_overwrites_an_entry(renames, job):
    tests = view_of("- job:\n    a: 1\n    b: 2\n    c: 3\n")
    editor = TestEditor(tests)
    editor.rename_inputs(tests.cases[0], renames)
    assert yaml.safe_load(editor.text()) == [{"job": job}]


def test_a_job_that_two_tests_share_is_renamed_once():
    tests = view_of("- job: &job {a: 1, b: 2}\n- job: *job\n")
    editor = TestEditor(tests)
    for case in tests.cases:
        editor.rename_inputs(case, {"a": "b", "b": "a"})
    assert yaml.safe_load(editor.text()) == [{"job": {"b": 1, "a": 2}}] * 2


def test_ignored_checks_on_one_line_are_told_apart():
    tests = view_of("- {job: {}, outputs: {clear: {has_text: {text: a}}, unclear: {assert: {has_birds: {n: 1}}}}}\n")
    clear, unclear = (output.place for output in tests.cases[0].outputs)
    assert tests.ignored_at(unclear / "assert") == []
    outputs = yaml.safe_load(enable_checks(tests, tests.ignored_at(clear / "has_text")))[0]["outputs"]
    assert outputs == {
        "clear": {"asserts": [{"has_text": {"text": "a"}}]},
        "unclear": {"assert": {"has_birds": {"n": 1}}},
    }


def test_ignored_checks_are_found_through_an_alias():
    tests = view_of("- job: {}\n  outputs:\n    one: {asserts: &a {has_txt: {text: a}}}\n    two: {asserts: *a}\n")
    assert len(tests.ignored) == 1
    assert tests.ignored_at(Place(tests.document, (0, "outputs", "two", "asserts", "has_txt"))) == tests.ignored


def test_a_misspelt_element_tests_brings_the_checks_inside_it():
    tests = view_of("- job: {}\n  outputs:\n    all:\n      element_test:\n        east: {has_text: {text: a}}\n")
    text = enable_checks(tests, tests.ignored_at(tests.cases[0].outputs[0].place / "element_test"))
    [east] = view_of(text).cases[0].outputs[0].elements
    assert [assertion.name for assertion in east.assertions] == ["has_text"]


def test_tests_are_read_with_the_pending_changes(tmp_path):
    (tmp_path / "birds-tests.yml").write_text("- job: job.yml\n")
    (tmp_path / "job.yml").write_text("old: 1\n")
    workspace = Workspace()
    workspace.put(tmp_path / "job.yml", "new: 1\n")
    [case] = parser.tests_of(tmp_path / "birds.ga", workspace).cases
    assert [given.name for given in case.inputs] == ["new"]
