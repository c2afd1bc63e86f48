"""The edit of the test file."""

import json
import shutil

import pytest
import yaml
from galaxy.tool_util_models import Tests as Schema
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.errors import GxsmithError
from support.plans import MEADOW, MEADOW_TESTS, carried, write_meadow

SORT = {"kind": "change-parameter", "step": "Sort", "parameter": "column", "value": "1"}
EXPOSE = "{kind: expose-output, step: Sort, port: out_file1, label: Sorted}"
OF_LISTS = MEADOW.replace("Counts: data", "Counts: {type: collection, collection_type: list}")
LIST_TESTS = """\
- job:
    Counts: {class: Collection, collection_type: list, elements: [{class: File, identifier: east, path: e.tsv}]}
  outputs:
    Top rows:
      class: Collection
      element_tests:
        east:
          file: top.tsv
          lines_diff: 2
          ftype: tabular
"""


def pinned(**pin):
    return SORT | {"expect": [{"output": "Top rows", **pin}]}


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"])
def test_keys_follow_and_checks_arrive_in_the_files_own_style(tmp_path, save):
    path = write_meadow(tmp_path, save(MEADOW_TESTS))
    result = carried(
        path, "{kind: relabel, output: Top rows, to: Best}", "{kind: relabel, input: Counts, to: T}", EXPOSE
    )
    added = "    Sorted:\n      asserts:\n        has_size: # gxsmith: weak\n          min: 1\n"
    assert result.text == save(MEADOW_TESTS.replace("Top rows:", "Best:").replace("Counts:", "T:") + added)
    assert '"Sorted" gets a presence check, which is weak' in result.notes


@given(st.text(min_size=1, max_size=12).filter(lambda label: label not in ("Names", "TODO")))
def test_any_label_becomes_the_key(tmp_path, label):
    result = carried(write_meadow(tmp_path), {"kind": "relabel", "output": "Top rows", "to": label})
    assert result.data[0]["outputs"] == {
        label if key == "Top rows" else key: value for key, value in yaml.safe_load(MEADOW_TESTS)[0]["outputs"].items()
    }


def test_two_labels_can_swap(tmp_path):
    moves = [("Names", "x"), ("Top rows", "Names"), ("x", "Top rows")]
    result = carried(write_meadow(tmp_path), *({"kind": "relabel", "output": old, "to": new} for old, new in moves))
    assert result.text == "Names:".join(part.replace("Names:", "Top rows:") for part in MEADOW_TESTS.split("Top rows:"))


def test_a_rename_onto_a_stale_key_is_refused(tmp_path):
    with pytest.raises(GxsmithError, match=r'tests.yml:16: test 1 has both "Names" and "Old"'):
        carried(write_meadow(tmp_path, MEADOW_TESTS + "    Old: {}\n"), "{kind: relabel, output: Names, to: Old}")


def test_removed_inputs_and_outputs_leave(tmp_path):
    tests = MEADOW_TESTS.replace("  outputs:", "    Length: 2\n  outputs:")
    result = carried(
        write_meadow(tmp_path, tests), "{kind: remove-step, step: Head}", "{kind: remove-input, input: Length}"
    )
    assert (
        result.text
        == MEADOW_TESTS[: MEADOW_TESTS.index("    Top rows:")] + MEADOW_TESTS[MEADOW_TESTS.index("    Names:") :]
    )
    assert [omission["target"] for omission in result.plan["omissions"]] == ["Top rows", "Length"]


def test_a_label_that_comes_back_keeps_its_checks(tmp_path):
    back = "{kind: expose-output, step: Sort, port: out_file1, label: Top rows}"
    result = carried(write_meadow(tmp_path), "{kind: remove-output, output: Top rows}", back)
    assert (result.texts, result.plan["omissions"]) == ({}, [])
    assert "at risk" in result.notes


def test_an_edit_that_says_nothing_keeps_the_baseline(tmp_path):
    for edit in (SORT, "{kind: replace-tool, step: Sort, version: '2.0'}"):
        result = carried(write_meadow(tmp_path), edit)
        assert result.texts == {}
        assert result.notes == 'test 1: the checks of "Top rows" are kept, and are at risk; run gxsmith test'


def test_a_pin_replaces_the_value_in_place(tmp_path):
    assert carried(write_meadow(tmp_path), pinned(that="has_n_lines", n=2)).text == MEADOW_TESTS.replace("n: 3", "n: 2")


def test_a_second_check_of_one_name_makes_a_list_and_keeps_the_comments(tmp_path):
    result = carried(write_meadow(tmp_path), pinned(has_text={"text": "coot"}))
    listed = '- has_n_lines:\n            n: 3\n        - has_text:\n            text: "wren" # the commonest\n'
    assert (
        listed + "        - has_text:\n            text: coot\n    Names:\n      asserts:\n        has" in result.text
    )
    Schema.model_validate(result.data)


def test_a_pin_takes_the_place_of_its_opposite(tmp_path):
    asserts = carried(write_meadow(tmp_path), pinned(that="not_has_text", text="wren")).data[0]["outputs"]["Top rows"]
    assert asserts == {"asserts": {"has_n_lines": {"n": 3}, "not_has_text": {"text": "wren"}}}


def test_a_pin_can_pick_its_test_and_leaves_a_shared_block_to_the_other(tmp_path):
    tests = (
        MEADOW_TESTS.replace("outputs:", "outputs: &all") + "- job: {Counts: {class: File, path: b}}\n  outputs: *all\n"
    )
    data = carried(write_meadow(tmp_path, tests), pinned(that="has_n_lines", n=2, test=1)).data
    assert [test["outputs"]["Top rows"]["asserts"]["has_n_lines"]["n"] for test in data] == [2, 3]


@pytest.mark.parametrize(
    ("pin", "message"),
    [
        ({"that": "has_n_line", "n": 1}, 'did you mean "has_n_lines"'),
        ({"that": "has_n_lines", "value": 1}, 'no argument "value"'),
        ({"that": "has_text", "n": 1}, "needs `text`"),
        ({"has_text": "wren"}, "needs its arguments"),
        ({}, "pins nothing"),
        ({"ftype": "bed", "test": 4}, "there is no test 4"),
    ],
)
def test_a_malformed_pin_is_an_error(tmp_path, pin, message):
    with pytest.raises(GxsmithError, match=message):
        carried(write_meadow(tmp_path), pinned(**pin))


def test_a_declared_change_loosens_only_measurements(tmp_path):
    result = carried(write_meadow(tmp_path), SORT | {"changes": ["Top rows"]})
    assert result.data[0]["outputs"]["Top rows"] == {"asserts": {"has_text": {"text": "wren"}, "has_size": {"min": 1}}}
    assert "# the commonest" in result.text


def test_elements_are_loosened_and_pinned_where_they_stand(tmp_path):
    path = write_meadow(tmp_path, LIST_TESTS, OF_LISTS)
    result = carried(path, pinned(that="has_n_lines", n=2) | {"changes": ["Top rows"]})
    east = {"ftype": "tabular", "asserts": {"has_n_lines": {"n": 2}, "has_size": {"min": 1}}}
    assert result.data[0]["outputs"]["Top rows"]["element_tests"] == {"east": east}
    result = carried(path, pinned(that="has_n_lines", n=2, element="west/forward"), EXPOSE)
    assert result.data[0]["outputs"]["Sorted"] == {"class": "Collection", "element_tests": {}}
    Schema.model_validate(result.data)


def test_a_default_that_every_test_sets_gets_a_new_test(tmp_path):
    tests = MEADOW_TESTS.replace("  outputs:", "    Length: 3\n  outputs:")
    edit = {"kind": "change-parameter", "input": "Length", "value": 2, "changes": ["Top rows"]}
    result = carried(write_meadow(tmp_path, tests), edit)
    assert result.text.startswith(tests)
    assert (list(result.data[1]["job"]), list(result.data[1]["outputs"])) == (["Counts"], ["Top rows"])
    assert [case["derived_from"] for case in result.plan["test_cases"]] == ["test-evidence", "intent"]


def test_a_new_input_is_never_invented(gxsmith, tmp_path):
    path = write_meadow(tmp_path)
    (tmp_path / "c.yml").write_text("edits: [{kind: add-input, label: More}, {kind: relabel, output: Names, to: N}]")
    done = gxsmith("update", path, "c.yml")
    assert done.exit_code == 1
    assert 'a dataset for input "More" is needed in test 1' in done.output
    assert (tmp_path / "meadow.gxwf-tests.yml").read_text() == MEADOW_TESTS.replace("Names:", "N:")
    assert "More" in path.read_text()


def test_a_workflow_without_tests_needs_nothing(tmp_path):
    result = carried(write_meadow(tmp_path, None), "{kind: add-input, label: More}", EXPOSE)
    assert (result.texts, result.needs) == ({}, [])


def test_an_input_that_becomes_required_is_needed(tmp_path):
    assert carried(write_meadow(tmp_path), "{kind: set-input, input: Length, default: null}").needs
    result = carried(write_meadow(tmp_path), "{kind: set-input, input: Length, default: null, test_data: 3}")
    assert (result.needs, result.data[0]["job"]["Length"]) == ([], 3)


def test_a_job_file_follows_with_paths_from_its_own_folder(tmp_path):
    job = tmp_path / "jobs" / "job.yml"
    job.parent.mkdir()
    job.write_text("Counts: {class: File, path: ../a.tsv}\n")
    path = write_meadow(tmp_path, "- {job: jobs/job.yml, outputs: {}}\n" * 2)
    result = carried(path, "{kind: relabel, input: Counts, to: T}", "{kind: add-input, label: M, test_data: b.tsv}")
    assert result.texts == {job: "T: {class: File, path: ../a.tsv}\nM: {class: File, path: ../b.tsv}\n"}


def test_a_test_file_in_json_stays_json(tmp_path):
    result = carried(write_meadow(tmp_path, json.dumps(yaml.safe_load(MEADOW_TESTS), indent=2)), EXPOSE)
    assert json.loads(result.text)[0]["outputs"]["Sorted"] == {"asserts": {"has_size": {"min": 1}}}


def test_a_recorded_check_is_carried_as_fixture_derived(tmp_path):
    text = (
        MEADOW_TESTS + "    Sorted:\n      asserts:\n        has_n_lines: # gxsmith: fixture-derived\n          n: 5\n"
    )
    outputs = carried(write_meadow(tmp_path, text)).plan["test_cases"][0]["expected_outputs"]
    assert [output["assertion_intent"][0]["evidence"] for output in outputs[1:]] == ["test-evidence", "fixture-derived"]


@pytest.mark.parametrize(
    ("workflow", "kind", "label", "count"),
    [
        ("assertion-spellings/shore.gxwf.yml", "output", "Names", 6),
        ("duplicate-assertion-keys/moor.gxwf.yml", "input", "Counts", 1),
        ("report-label-references/meadow.ga", "output", "Top rows", 1),
        ("report-label-references/meadow.ga", "input", "Counts", 1),
        ("report-label-references/meadow.ga", "step", "Top rows", 0),
    ],
)
def test_reported_cases_change_only_the_key(shared, tmp_path, workflow, kind, label, count):
    source = shared / "cases" / workflow
    path = shutil.copytree(source.parent, tmp_path / "case") / source.name
    before = carried(path).text
    after = carried(path, {"kind": "relabel", kind: label, "to": "Renamed"}).text
    assert after.count("    Renamed:") == count
    assert after.replace("    Renamed:", f"    {label}:") == before


def test_a_definition_tells_that_a_tool_makes_one_dataset_of_a_list(gxsmith, tmp_path):
    inputs = '<inputs><param name="input" type="data" multiple="true"/></inputs>'
    outputs = '<outputs><data name="out"/></outputs>'
    tool = f'<tool id="pool" name="Pool" version="1"><command>true</command>{inputs}{outputs}</tool>'
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/pool.xml").write_text(tool)
    path = write_meadow(
        tmp_path, LIST_TESTS, OF_LISTS + "  Pool: {tool_id: pool, tool_version: '1', in: {input: Counts}}\n"
    )
    (tmp_path / "c.yml").write_text("edits: [{kind: expose-output, step: Pool, port: out, label: Pooled, new: true}]")
    unknown = gxsmith("update", path, "c.yml", "--dry-run").output
    assert "no check suits both" in unknown
    assert "+++ b/meadow.gxwf-tests.yml" not in unknown
    assert gxsmith("update", path, "c.yml", "--tool-dir", "tools").exit_code == 0
    (test,) = yaml.safe_load((tmp_path / "meadow.gxwf-tests.yml").read_text())
    assert test["outputs"]["Pooled"] == {"asserts": {"has_size": {"min": 1}}}


def test_a_collection_of_another_shape_is_needed(tmp_path):
    path = write_meadow(tmp_path, LIST_TESTS, OF_LISTS)
    assert (
        "a collection for" in carried(path, "{kind: set-input, input: Counts, collection_type: 'list:paired'}").needs[0]
    )
    assert carried(path, "{kind: set-input, input: Counts, type: data}").needs == []


def test_a_parameter_output_is_checked_only_by_a_pinned_value(tmp_path):
    edit = {"kind": "expose-output", "input": "Length", "label": "Used"}
    result = carried(write_meadow(tmp_path), edit)
    assert (result.texts, result.needs) == ({}, [])
    assert "only by its value" in result.notes
    result = carried(write_meadow(tmp_path), edit | {"expect": [{"output": "Used", "value": 3}]})
    assert result.text == MEADOW_TESTS + "    Used: 3\n"


def test_an_unchecked_output_gets_a_presence_check_but_not_for_a_version_bump(tmp_path):
    path = write_meadow(tmp_path, "- job: {Counts: {class: File, path: a}}\n  outputs: {}\n")
    assert carried(path, SORT).data[0]["outputs"] == {"Top rows": {"asserts": {"has_size": {"min": 1}}}}
    assert carried(path, "{kind: replace-tool, step: Sort, version: '2.0'}").texts == {}
