"""A change never reaches another workflow unannounced, and never breaks one."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gxsmith import GxsmithError, load_workflow, parse_changeset, update_workflow, validate_workflows
from gxsmith.workflow.outline import outline
from support.editing import changeset_text, write_changeset
from support.folders import snapshot
from support.random_edits import any_edit

PART = """class: GalaxyWorkflow
inputs: {Rows: data}
outputs: {Kept: {outputSource: Filter/out_file1}}
steps:
  Filter: {tool_id: Filter1, tool_version: 1.1.1, in: {input: Rows}, state: {cond: c3>0}}
"""
WHOLE = """class: GalaxyWorkflow
release: "0.1"
inputs: {Table: data}
outputs: {Result: {outputSource: Inner/Kept}}
steps:
  Inner: {run: %s, in: {Rows: Table}}
"""
TESTS = "- job: %s\n  outputs: {Result: {asserts: {has_text: {text: a}}}}\n"
JOB = "{Table: {class: File, location: 'https://example.org/rows.tsv'}}"
INNER_VALUE = "kind: change-parameter, step: [Inner, Filter], parameter: cond, value: c3>1"
RELABEL_INPUT = "kind: relabel, input: Table, to: Survey"
RELABEL_OUTPUT = "kind: relabel, output: Result, to: Answer"


def lay_out(folder, files):
    """Each value is a file's text, or the path that a link leads to."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            (folder / name).symlink_to(content)
        else:
            (folder / name).write_text(content)


ALONE = {"a.gxwf.yml": WHOLE % "part.gxwf.yml", "part.gxwf.yml": PART, "a.gxwf-tests.yml": TESTS % JOB}
OWN_PART = {"b.gxwf.yml": WHOLE % "copy.gxwf.yml", "copy.gxwf.yml": PART}
SHARING = {
    "import": ({"b.gxwf.yml": WHOLE % "part.gxwf.yml"}, INNER_VALUE),
    "import from another folder": ({"other/b.gxwf.yml": WHOLE % "../part.gxwf.yml"}, INNER_VALUE),
    "import through a link": ({"b.gxwf.yml": WHOLE % "alias.yml", "alias.yml": Path("part.gxwf.yml")}, INNER_VALUE),
    "job file": (
        OWN_PART | {"job.yml": JOB, "a.gxwf-tests.yml": TESTS % "job.yml", "b.gxwf-tests.yml": TESTS % "job.yml"},
        RELABEL_INPUT,
    ),
    "linked tests": (OWN_PART | {"b.gxwf-tests.yml": Path("a.gxwf-tests.yml")}, RELABEL_OUTPUT),
    "linked workflow": ({"b.gxwf.yml": Path("a.gxwf.yml"), "b.gxwf-tests.yml": TESTS % JOB}, RELABEL_OUTPUT),
}


@pytest.mark.parametrize(("files", "edit"), SHARING.values(), ids=SHARING)
def test_an_edit_that_reaches_another_workflows_file_is_blocked_and_names_it(gxsmith, tmp_path, files, edit):
    lay_out(tmp_path, ALONE | files)
    changes = write_changeset(tmp_path, edit)
    before = snapshot(tmp_path)
    result = gxsmith("update", "a.gxwf.yml", changes, "--offline", "--release")
    assert (result.exit_code, "b.gxwf.yml uses" in result.output, snapshot(tmp_path)) == (1, True, before)
    assert "blocked   shared file: " in result.output
    assert result.output.endswith("The workflow was not changed.\n")


@pytest.mark.parametrize("edit", [INNER_VALUE, RELABEL_INPUT, RELABEL_OUTPUT])
def test_a_file_of_the_same_name_elsewhere_is_no_obstacle(gxsmith, tmp_path, edit):
    lay_out(tmp_path, ALONE | {f"other/{name}": text for name, text in ALONE.items()})
    result = gxsmith("update", "a.gxwf.yml", write_changeset(tmp_path, edit), "--offline")
    assert (result.exit_code, "other/" in result.output) == (0, False)


def test_a_shared_file_that_is_named_changes_for_all_if_they_stay_valid(gxsmith, tmp_path):
    lay_out(tmp_path, ALONE | SHARING["import"][0])
    value = "kind: change-parameter, step: Filter, parameter: cond, value: c3>1"
    result = gxsmith("update", "part.gxwf.yml", write_changeset(tmp_path, value), "--offline")
    assert (result.exit_code, result.output.count("uses part.gxwf.yml, and changes with it")) == (0, 2)
    label = "kind: relabel, output: Kept, to: Filtered"
    result = gxsmith("update", "part.gxwf.yml", write_changeset(tmp_path, label), "--offline")
    assert (result.exit_code, result.output.count("would break")) == (1, 2)


def test_the_tests_and_changelog_beside_a_linked_workflow_follow(gxsmith, tmp_path):
    lay_out(tmp_path, {f"real/{name}": text for name, text in ALONE.items()} | {"w.gxwf.yml": Path("real/a.gxwf.yml")})
    result = gxsmith("update", "w.gxwf.yml", write_changeset(tmp_path, RELABEL_OUTPUT), "--offline", "--release")
    assert (result.exit_code, "[test-" in gxsmith("validate", "real").output) == (0, False), result.output
    assert "Answer" in (tmp_path / "real" / "a.gxwf-tests.yml").read_text()
    assert [path.parent.name for path in tmp_path.rglob("CHANGELOG.md")] == ["real"]
    assert (tmp_path / "w.gxwf.yml").is_symlink()


def state_of(path):
    [result] = validate_workflows([path])
    errors = [one for one in result.diagnostics if one.severity == "error" and one.check != "subworkflow-in-file"]
    return outline(load_workflow(path)), [one.message for one in errors]


@settings(max_examples=60)
@given(
    st.sampled_from(sorted(SHARING.keys() - {"import from another folder"})),
    st.sampled_from(["a.gxwf.yml", "part.gxwf.yml"]),
    st.randoms(use_true_random=False),
)
def test_no_other_workflow_breaks_or_changes_unannounced(layout, name, random):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        lay_out(folder, ALONE | SHARING[layout][0])
        other = folder / "b.gxwf.yml"
        was, old_errors = state_of(other)
        changes = parse_changeset(changeset_text(any_edit(load_workflow(folder / name), random.choice)))
        try:
            notes = update_workflow(folder / name, changes).notes
        except GxsmithError:
            notes = []
        now, new_errors = state_of(other)
    assert (old_errors, new_errors) == ([], [])
    assert now == was or any("b.gxwf.yml" in note for note in notes)


TWICE = WHOLE % "part.gxwf.yml" + "  Again: {run: part.gxwf.yml, in: {Rows: Inner/Kept}}\n  Last:\n"
TWICE += "    {tool_id: cat1, tool_version: 1.0.0, in: {input1: Again/Kept}}\n"


@pytest.mark.parametrize("user", ["Inner", "Again"])
@pytest.mark.parametrize(("noun", "old"), [("output", "Kept"), ("input", "Rows")])
def test_a_label_in_a_subworkflow_that_is_imported_twice_changes_for_both_steps(tmp_path, user, noun, old):
    lay_out(tmp_path, {"a.gxwf.yml": TWICE, "part.gxwf.yml": PART})
    changes = write_changeset(tmp_path, f"kind: relabel, {noun}: [{user}, {old}], to: New")
    assert update_workflow(tmp_path / "a.gxwf.yml", changes).is_complete
    assert (tmp_path / "a.gxwf.yml").read_text() == TWICE.replace(old, "New")
    assert (tmp_path / "part.gxwf.yml").read_text() == PART.replace(old, "New")
