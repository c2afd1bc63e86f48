"""Several workflows in one folder, which share a README, a changelog, a Dockstore file, job files and imports."""

import pytest
import yaml

from gxsmith import (
    fix_submissions,
    load_workflow,
    parse_changeset,
    review_submissions,
    update_workflows,
    validate_workflows,
)
from support.editing import changeset_text
from support.folders import commit_all, git

JOB = "{%s: {class: File, location: 'https://example.org/rows.tsv'}}"
TESTS = "- job: %s\n  outputs: {%s: {asserts: {has_text: {text: a}}}}\n"
ORIGINAL, CHANGED = "c3>0", "c3>4"
NEW_VALUE = f"kind: change-parameter, step: Filter, parameter: cond, value: {CHANGED}"


def filtering(name, given="Rows", made="Kept"):
    return f"""class: GalaxyWorkflow
label: {name}
release: "0.1"
inputs: {{{given}: data}}
outputs: {{{made}: {{outputSource: Filter/out_file1}}}}
steps:
  Filter: {{tool_id: Filter1, tool_version: 1.1.1, in: {{input: {given}}}, state: {{cond: {ORIGINAL}}}}}
"""


def importing(file, given="Rows", made="Kept"):
    steps = "".join(f"  {step}: {{run: {file}, in: {{{given}: Table}}}}\n" for step in ("First", "Second"))
    head = 'class: GalaxyWorkflow\nlabel: Whole\nrelease: "0.1"\ninputs: {Table: data}\n'
    return f"{head}outputs: {{Result: {{outputSource: Second/{made}}}}}\nsteps:\n{steps}"


@pytest.fixture
def folder(tmp_path):
    def lay_out(**files):
        for name, text in files.items():
            stem, _, kind = name.partition("__")
            endings = {"": ".gxwf.yml", "tests": ".gxwf-tests.yml"}
            (tmp_path / (stem + endings.get(kind, f".{kind}"))).write_text(text)
        return tmp_path

    return lay_out


def update(path, *edits, **options):
    result = update_workflows([path], parse_changeset(changeset_text(*edits), "changes.yml"), **options)
    assert not any(one.edited.blocked for one in result.updates)
    return result


def stems(paths):
    return sorted(path.name.partition(".")[0] for path in paths)


def test_an_imported_file_gets_an_edit_that_names_its_step(folder):
    top = folder(part=filtering("Part"), other=filtering("Other"), whole=importing("part.gxwf.yml"))
    result = update(top, NEW_VALUE, release=True)
    assert (stems(one.path for one in result.updates), stems(result.passed_over)) == (["other", "part"], ["whole"])
    assert CHANGED in (top / "part.gxwf.yml").read_text()
    assert {load_workflow(path).metadata["release"] for path in top.glob("*.yml")} == {"0.2"}


def test_an_imported_file_gets_no_edit_that_would_fit_any_workflow(folder):
    top = folder(part=filtering("Part"), whole=importing("part.gxwf.yml"))
    result = update(top, "kind: add-input, label: Sites, type: data")
    assert (stems(result.written), stems(result.passed_over)) == (["whole"], ["part"])


def test_the_tests_of_an_imported_file_follow_its_new_label(folder):
    top = folder(part=filtering("Part"), part__tests=TESTS % (JOB % "Rows", "Kept"), whole=importing("part.gxwf.yml"))
    update(top / "whole.gxwf.yml", "kind: relabel, output: [First, Kept], to: Hits")
    assert (top / "part.gxwf-tests.yml").read_text() == TESTS % (JOB % "Rows", "Hits")


def test_a_shared_job_file_takes_an_edit_that_all_its_users_get(folder):
    tests = TESTS % ("job.yml", "Kept")
    top = folder(a=filtering("A"), b=filtering("B"), a__tests=tests, b__tests=tests, job__yml=JOB % "Rows")
    update(top, "kind: add-input, label: Cutoff, type: integer, test_data: 4")
    assert yaml.safe_load((top / "job.yml").read_text())["Cutoff"] == 4
    assert [result.status for result in validate_workflows([top])] == ["pass", "pass"]


@pytest.mark.parametrize("heading", ["# {}\n\n## Inputs", "## Inputs of {}", "## {}\n\n### Inputs"])
def test_only_its_own_part_of_the_readme_follows_a_new_label(folder, heading):
    def readme(last):
        parts = (("Alpha", "Rows"), ("Beta", last))
        return "".join(f"{heading.format(name)}\n\n- `{label}`: a table\n\n" for name, label in parts)

    top = folder(a=filtering("Alpha"), b=filtering("Beta"), README__md=readme("Rows"))
    update(top / "b.gxwf.yml", "kind: relabel, input: Rows, to: Lines")
    assert (top / "README.md").read_text() == readme("Lines")


def test_the_changelog_tells_workflows_of_one_name_apart(folder):
    top = folder(a=filtering("Same"), b=filtering("Same"), c=filtering("Other"))
    update(top, NEW_VALUE, release=True)
    lines = [line for line in (top / "CHANGELOG.md").read_text().splitlines() if line.startswith("- ")]
    assert [line.partition(":")[0] for line in lines] == ["- a.gxwf.yml", "- b.gxwf.yml", "- Other"]


def test_a_dockstore_entry_loses_the_tests_of_its_neighbour(folder):
    entries = [
        {"name": name, "subclass": "Galaxy", "primaryDescriptorPath": f"/{name}.gxwf.yml"}
        | {"testParameterFiles": ["/a.gxwf-tests.yml"]}
        for name in "ab"
    ]
    tests = TESTS % (JOB % "Rows", "Kept")
    top = folder(a=filtering("A"), b=filtering("B"), a__tests=tests, b__tests=tests)
    (top / ".dockstore.yml").write_text(yaml.safe_dump({"version": 1.2, "workflows": entries}))
    messages = [finding.message for review in review_submissions([top]) for finding in review.findings]
    assert messages.count('"/a.gxwf-tests.yml" tests "a.gxwf.yml", and not this workflow') == 1
    fix_submissions([top])
    listed = [
        entry["testParameterFiles"] for entry in yaml.safe_load((top / ".dockstore.yml").read_text())["workflows"]
    ]
    assert listed == [["/a.gxwf-tests.yml"], ["/b.gxwf-tests.yml"]]


def test_a_parent_is_renamed_in_the_run_that_relabels_its_import(folder):
    labels = ("raw_rows", "kept_rows")
    top = folder(part=filtering("Part", *labels), My_Whole=importing("part.gxwf.yml", *labels))
    [result] = fix_submissions([top], unsafe=True).folders
    assert "Second/Kept rows" in (top / "my-whole.gxwf.yml").read_text()
    assert not [warning for warning in result.warnings if "left as it is" in warning]


def test_an_input_that_must_keep_its_label_holds_no_other_repair_back(folder):
    tests = TESTS % ("job.yml", "kept_rows")
    one = filtering("A", "raw_rows", "kept_rows")
    top = folder(a=one, b=one, a__tests=tests, b__tests=tests, job__yml=JOB % "raw_rows")
    fix_submissions([top / "a.gxwf.yml"], unsafe=True)
    workflow = load_workflow(top / "a.gxwf.yml")
    assert (workflow.inputs[0].label, workflow.outputs[0].label) == ("raw_rows", "Kept rows")


@pytest.mark.parametrize(("is_tracked", "name"), [(False, "new-one"), (True, "New_One")])
def test_a_new_file_beside_a_published_one_is_renamed(folder, is_tracked, name):
    """A tracked file may have been published since the remote was last fetched."""
    top = folder(Old_One=filtering("Old"))
    git(top, "update-ref", "refs/remotes/origin/main", commit_all(top))
    folder(New_One=filtering("New"))
    if is_tracked:
        git(top, "add", ".")
    fix_submissions([top], unsafe=True)
    assert stems(top.glob("*.gxwf.yml")) == sorted(["Old_One", name])


@pytest.mark.parametrize("is_published", [False, True])
def test_only_a_release_that_is_not_yet_published_gets_the_date_of_today(folder, is_published):
    top = folder(a=filtering("A"), CHANGELOG__md="# Changelog\n\n## [0.1]\n\nFirst release.\n")
    git(top, "update-ref", f"refs/remotes/origin/{'main' if is_published else 'work'}", commit_all(top))
    fix_submissions([top], unsafe=True)
    assert ("## [0.1]\n" in (top / "CHANGELOG.md").read_text()) == is_published
