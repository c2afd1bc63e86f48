"""What acceptance notes do to the plan and to the test file."""

from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from gxsmith.document import parse
from gxsmith.testplan.acceptance.clauses import read_clauses
from gxsmith.testplan.acceptance.grammar import grammar
from gxsmith.testplan.interface import Interface
from gxsmith.workflow.revision import Revision
from support.plans import MEADOW, MEADOW_TESTS, carried, intents, write_meadow

SORT = {"kind": "change-parameter", "step": "Sort", "parameter": "column", "value": "1"}
EXPOSE = {"kind": "expose-output", "step": "Sort", "port": "out_file1", "label": "Sorted"}
TESTS = """\
- job: {Counts: {class: File, path: counts.tsv}}
  outputs:
    Top rows:
      asserts:
        - has_n_lines: {n: 3}
        - has_text: {text: wren}
        - has_text: {text: total 59230}
        - has_n_columns: {n: 2}
        - has_size: {min: 30k, max: 50k}
    Names: {asserts: {has_n_lines: {n: 5}}}
"""
MAPPED = MEADOW.replace("Counts: data", "Counts: {type: collection, collection_type: list}")
GROUPS = yaml.safe_load(Path(__file__).with_name("acceptance_notes.yml").read_text(encoding="utf-8"))
NOTES = [pytest.param(note, group, id=note) for group in GROUPS for note in group["notes"]]


def noted(folder, note, edit=SORT, tests=TESTS, workflow=MEADOW, name="c.md"):
    return carried(write_meadow(folder, tests, workflow), edit | {"acceptance": note}, name=name)


def left(plan):
    return [item["description"] for item in plan["unresolved"] if "not acted on" in item["description"]]


def effects(plan):
    listed = [intent for output in plan["test_cases"][0]["expected_outputs"] for intent in output["assertion_intent"]]
    pinned = [f"{item['family']} {item['expected_value']}" for item in listed if item["intent"].startswith("Pinned")]
    old = ["has_n_lines 3", "has_text wren", "has_text total 59230", "has_n_columns 2", "has_size None"]
    loosened = [name for name, item in zip(old, listed, strict=False) if item["intent"].startswith("Loosened")]
    return {"pinned": pinned, "loosened": loosened, "left": bool(left(plan))}


def mapped_tests(*names):
    elements = [{"class": "File", "identifier": name, "path": f"{name}.tsv"} for name in names]
    job = {"Counts": {"class": "Collection", "collection_type": "list", "elements": elements}}
    return yaml.safe_dump([{"job": job, "outputs": {}}])


@pytest.fixture(scope="module")
def outputs():
    return Interface(Revision(parse(MEADOW, "meadow.gxwf.yml"), Path())).outputs


@pytest.mark.parametrize(("note", "group"), NOTES)
def test_a_note_has_its_effect_and_no_other(tmp_path, note, group):
    result = noted(tmp_path, note)
    assert effects(result.plan) == {"pinned": group.get("pinned", []), "loosened": group.get("loosened", [])} | {
        "left": group["left"]
    }, left(result.plan)
    assert bool(result.texts) == ("pinned" in group or "loosened" in group)
    assert result.data[0]["outputs"]["Names"] == {"asserts": {"has_n_lines": {"n": 5}}}


@pytest.mark.parametrize("rule", grammar().words.rules, ids=lambda rule: rule.example)
def test_each_rule_reads_its_example(outputs, rule):
    assert {clause.means for clause in read_clauses(rule.example, outputs, [])} == {rule.means}


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(sorted({word for note in NOTES for word in note.values[0].split()})), max_size=14))
def test_any_words_give_a_plan_that_accounts_for_each_check(tmp_path_factory, words):
    result = noted(tmp_path_factory.mktemp("note"), " ".join(words))
    listed = result.plan["test_cases"][0]["expected_outputs"][0]["assertion_intent"][:5]
    revised = [item for item in listed if not item["intent"].startswith("Carried")]
    assert len(listed) == 5
    assert len(revised) == sum(" in test 1 is " in item["reason"] for item in result.plan["omissions"])


def test_a_revision_quotes_the_note_and_reaches_the_test_file(tmp_path):
    result = noted(tmp_path, "`Top rows` has 2 lines. Its size bounds no longer apply.")
    updated, loosened = [item["reason"] for item in result.plan["omissions"]]
    assert updated.endswith("says: `Top rows` has 2 lines")
    assert loosened.endswith("says: Its size bounds no longer apply")
    asserts = result.data[0]["outputs"]["Top rows"]["asserts"]
    assert (asserts[0], asserts[-1]) == ({"has_n_lines": {"n": 2}}, {"has_size": {"min": 1}})


@pytest.mark.parametrize(
    "note",
    [
        "New output is present and contains `wren`.",
        "A workflow output `Sorted` exists, sourced from `Sort/out_file1`, and contains the text `wren`.",
        "The workflow exposes `Sorted`, and it contains `wren`.",
    ],
)
def test_a_new_output_gets_the_value_of_its_note(tmp_path, note):
    result = noted(tmp_path, note, EXPOSE)
    assert (intents(result.plan)[-1], left(result.plan)) == (("Sorted", "has_text", "wren", "test-evidence"), [])
    assert result.data[0]["outputs"]["Sorted"] == {"asserts": [{"has_text": {"text": "wren"}}]}


@pytest.mark.parametrize(
    ("names", "note", "checked"),
    [
        (["east"], "`Sorted` contains `wren`.", ["east"]),
        (["east"], "`Sorted` contains `east`.", []),
        (["east", "west"], "`Sorted` contains `wren`.", []),
        (["east", "west"], "Each element of `Sorted` contains `wren`.", ["east", "west"]),
        (["east", "west"], "Element `west` of `Sorted` has 4 lines.", ["west"]),
    ],
)
def test_a_value_for_a_collection_needs_a_known_element(tmp_path, names, note, checked):
    result = noted(tmp_path, note, EXPOSE, mapped_tests(*names), MAPPED)
    found = result.data[0]["outputs"].get("Sorted", {}).get("element_tests", {})
    assert (list(found), bool(left(result.plan))) == (checked, not checked)


@pytest.mark.parametrize(
    ("note", "counts"),
    [
        ("`Top rows` has 2 lines.", [3, 8]),
        ("`Top rows` has 2 lines in test 2.", [3, 2]),
        ("`Top rows` has 2 lines in every test.", [2, 2]),
        ("The line count asserted on `Top rows` goes from 8 to 2.", [3, 2]),
    ],
)
def test_a_count_goes_only_to_the_test_that_it_is_for(tmp_path, note, counts):
    result = noted(tmp_path, note, tests=MEADOW_TESTS + MEADOW_TESTS.replace("n: 3", "n: 8"))
    assert [test["outputs"]["Top rows"]["asserts"]["has_n_lines"]["n"] for test in result.data] == counts


@pytest.mark.parametrize("note", ["`Names` has 2 lines.", "The assertions on `Names` no longer hold."])
def test_a_note_cannot_alter_what_no_edit_reaches(tmp_path, note):
    result = noted(tmp_path, note)
    assert (result.texts, len(left(result.plan))) == ({}, 1)


@pytest.mark.parametrize("note", ["`Top rows` has 2 lines.", "`Top rows` changes.", "The size bounds no longer apply."])
def test_a_note_in_yaml_alters_no_existing_check(tmp_path, note):
    result = noted(tmp_path, note, name="c.yml")
    assert result.texts == {}
    assert "`changes` and `expect`" in left(result.plan)[0]
    assert "not acted on" in result.notes


def test_expect_outranks_the_note(tmp_path):
    edit = SORT | {"expect": [{"output": "Top rows", "that": "has_n_lines", "n": 7}]}
    assert effects(noted(tmp_path, "`Top rows` has 2 lines.", edit).plan)["pinned"] == ["has_n_lines 7"]


def test_a_default_that_no_test_sees_gets_a_case_although_the_results_stay(tmp_path):
    tests = MEADOW_TESTS.replace("  outputs:", "    Length: 3\n  outputs:")
    edit = {"kind": "change-parameter", "input": "Length", "value": 5}
    plan = noted(tmp_path, "The existing test sets this input, so its results are unchanged.", edit, tests).plan
    assert [case["derived_from"] for case in plan["test_cases"]] == ["test-evidence", "intent"]


def test_a_very_long_note_is_left_whole(tmp_path):
    result = noted(tmp_path, "`Top rows` changes, and " * 500)
    assert (result.texts, len(left(result.plan))) == ({}, 1)


RECORDED = MEADOW_TESTS.replace("has_n_lines:", "has_n_lines: # gxsmith: fixture-derived")
OTHER_SORT = SORT | {"value": "3"}


def two_notes(folder, first, second, tests=MEADOW_TESTS):
    edits = SORT | {"acceptance": first}, OTHER_SORT | {"acceptance": second}
    return carried(write_meadow(folder, tests), *edits, name="c.md")


@pytest.mark.parametrize(
    "said",
    [
        {"acceptance": "`Top rows` has 3 lines."},
        {"acceptance": "`Top rows` still has 3 lines."},
        {"expect": [{"output": "Top rows", "that": "has_n_lines", "n": 3}]},
    ],
)
def test_a_recorded_check_that_is_pinned_is_no_longer_a_recorded_one(tmp_path, said):
    result = carried(write_meadow(tmp_path, RECORDED), SORT | said, name="c.md")
    assert result.text == MEADOW_TESTS
    assert ("Top rows", "has_n_lines", 3, "test-evidence") in intents(result.plan)


@pytest.mark.parametrize("note", ["`Top rows` has at least 2 lines.", "`Top rows` is unchanged."])
def test_a_recorded_check_whose_value_no_note_gives_keeps_its_mark(tmp_path, note):
    assert noted(tmp_path, note, tests=RECORDED).text == RECORDED


@pytest.mark.parametrize(
    ("first", "second", "words", "count"),
    [
        ("still has 3 lines", "changes", "has_n_lines (n 3) still holds; test 1 keeps that check", 3),
        ("changes", "still has 3 lines", "has_n_lines (n 3) still holds; test 1 keeps that check", 3),
        ("has 2 lines", "has 4 lines", "expects has_n_lines (n 4); test 1 has has_n_lines (n 4)", 4),
        ("has 2 lines", "has 3 lines", "expects has_n_lines (n 3); test 1 has has_n_lines (n 3)", 3),
        ("still has 3 lines", "has 2 lines", "expects has_n_lines (n 2); test 1 has has_n_lines (n 2)", 2),
        ("is unchanged", "changes", "says that it stays the same", None),
        ("is unchanged", "has 2 lines", "says that it stays the same", 2),
        ("has 2 lines", "has 2 lines", None, 2),
        ("has 2 lines", "changes", None, 2),
        ("contains `wren`", "changes", None, None),
    ],
)
def test_notes_that_disagree_are_reported(tmp_path, first, second, words, count):
    result = two_notes(tmp_path, f"`Top rows` {first}.", f"`Top rows` {second}.")
    found = [item["description"] for item in result.plan["unresolved"] if ", but edit" in item["description"]]
    assert [words in text and text in result.notes for text in found] == ([True] if words else [])
    assert result.data[0]["outputs"]["Top rows"]["asserts"].get("has_n_lines", {}).get("n") == count


@pytest.mark.parametrize(
    ("first", "named"), [("still has 3 lines", "edit 2 (change-parameter) says"), ("changes", "edits 1, 2 say that")]
)
def test_only_the_edits_that_give_no_value_are_named_for_it(tmp_path, first, named):
    tests = MEADOW_TESTS if "still" in first else MEADOW_TESTS.replace("has_n_lines", "has_n_columns")
    [omission] = two_notes(tmp_path, f"`Top rows` {first}.", "`Top rows` changes.", tests).plan["omissions"]
    assert omission["reason"].startswith(named)
