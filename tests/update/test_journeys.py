"""What an update writes passes the review of that change, and what it cannot keep in step is said."""

from pathlib import Path

import pytest
import yaml

from support.changes import checkout as checkout
from support.changes import commit, rewrite
from support.editing import write_changeset
from support.folders import git
from support.pulls import HOME

WORKFLOW = Path(HOME, "top-species.ga")
MAPPED = """class: GalaxyWorkflow
inputs:
  Tables: {type: collection, collection_type: list}
  Lines: {type: int, default: 3}
outputs: {Heads: {outputSource: Head/out_file1}}
steps:
  Head: {tool_id: Show beginning1, in: {input: Tables, lineNum: Lines}, state: {header: false}}
"""
MAPPED_TESTS = """- job:
    Tables:
      class: Collection
      collection_type: list
      elements: [{identifier: east, class: File, location: "https://example.org/east.tsv"}]
    Lines: 5
    Long gone: 1
  outputs:
    Heads: {class: Collection, element_tests: {east: {asserts: [{that: has_n_lines, n: 5}]}}}
"""


def set_condition(gxsmith, value, *options):
    words = ("change-parameter", "step=Drop empty counts", "parameter=cond", f"value={value}")
    assert gxsmith("edit", WORKFLOW, *words, "--offline", *options).exit_code == 0
    return WORKFLOW.with_name("CHANGELOG.md").read_text()


def test_an_entry_has_the_edits_that_were_made_without_a_release(gxsmith, checkout):
    git(Path(), "switch", "-c", "work")
    set_condition(gxsmith, "c3>1")
    commit()
    assert "from `c3>0` to `c3>2`" in set_condition(gxsmith, "c3>2", "--release")


def test_an_entry_leaves_out_what_its_author_has_described(gxsmith, checkout):
    set_condition(gxsmith, "c3>1")
    rewrite("CHANGELOG.md", "## [0.1]", "## [Unreleased]\n\n- Single sightings are dropped.\n\n## [0.1]")
    assert "from `c3>1` to `c3>2`" in set_condition(gxsmith, "c3>2", "--release")


def test_an_entry_does_not_undo_what_main_has_gained(gxsmith, checkout):
    git(Path(), "branch", "work")
    gxsmith("edit", WORKFLOW, "annotate", "step=Drop the header", "to=Adds them up.", "--offline")
    commit()
    git(Path(), "switch", "work")
    assert "Drop the header" not in set_condition(gxsmith, "c3>2", "--release")


def test_new_creators_call_for_new_authors(gxsmith, checkout):
    value = "value=[{class: Organization, name: Others}]"
    assert (
        "its authors must be the creators" in gxsmith("edit", WORKFLOW, "set-metadata", "field=creator", value).output
    )


@pytest.mark.parametrize(("listing", "is_said"), [("- `Tables`\n- `Lines`", True), ("Some tables.", False)])
def test_a_readme_that_lists_every_input_lacks_a_new_one(gxsmith, tmp_path, listing, is_said):
    (tmp_path / "heads.gxwf.yml").write_text(MAPPED)
    (tmp_path / "README.md").write_text(f"# Heads\n\n## Inputs\n\n{listing}\n")
    result = gxsmith("edit", "heads.gxwf.yml", "add-input", "label=Sites", "optional=true", "--offline")
    assert ('README.md:3: the README lists each input but "Sites"' in result.output) == is_said


def test_the_entry_of_a_removed_output_is_named_though_another_has_its_label(gxsmith, checkout, tmp_path):
    edits = "kind: remove-output, output: Top species", "kind: relabel, output: Species totals, to: Top species"
    lines = WORKFLOW.with_name("README.md").read_text().splitlines()
    line = next(number for number, text in enumerate(lines, 1) if text.startswith("- **Top species**"))
    result = gxsmith("update", WORKFLOW, write_changeset(tmp_path, *edits), "--offline")
    assert f'README.md:{line}: the README still lists the output "Top species"' in result.output


def test_a_new_test_checks_an_element_and_has_no_stale_key(gxsmith, tmp_path):
    (tmp_path / "heads.gxwf.yml").write_text(MAPPED)
    (tmp_path / "heads.gxwf-tests.yml").write_text(MAPPED_TESTS)
    pin = "expect: [{output: Heads, element: east, that: has_text, text: name}]"
    edits = "kind: change-parameter, input: Lines, value: 4"
    pinned = f"kind: change-parameter, step: Head, parameter: header, value: true, {pin}"
    result = gxsmith("update", "heads.gxwf.yml", write_changeset(tmp_path, edits, pinned), "--offline")
    _, new = yaml.safe_load((tmp_path / "heads.gxwf-tests.yml").read_text())
    assert list(new["job"]) == ["Tables"]
    assert new["outputs"]["Heads"]["element_tests"] == {"east": {"asserts": [{"that": "has_size", "min": 1}]}}
    assert "holds in tests" not in result.output
