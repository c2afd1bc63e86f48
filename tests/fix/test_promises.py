"""A review marks a finding as fixable only if ``fix``, given the same paths, then mends it."""

import shutil

import pytest

from gxsmith.fix import fix_submissions
from gxsmith.review import review_submissions
from gxsmith.review.fixing import edits, plain
from gxsmith.validation import CHECKS
from gxsmith.validation.fix import FileChange, WorkflowChange
from gxsmith.validation.subject import Subject
from support.odd_submissions import odd_submission
from support.promises import broken_promises

CHILD = """\
class: GalaxyWorkflow
inputs: {raw_table: data}
outputs: {Rows: {outputSource: Head/out_file1}}
steps:
  Head: {tool_id: Show beginning1, in: {input: raw_table}}
"""
STEP = '{run: {"@import": child.gxwf.yml}, in: {raw_table: Table}}'
PARENT = f"class: GalaxyWorkflow\ninputs: {{Table: data}}\nsteps:\n  First: {STEP}\n"


def promises(path):
    findings = (finding for review in review_submissions([path]) for finding in review.findings)
    return {(finding.check, finding.message) for finding in findings if finding.fix}


def kept_promises(path):
    """The checks whose fixes were promised. All of those have to be mended."""
    promised = promises(path)
    fix_submissions([path], unsafe=True)
    left = {(one.check, one.message) for review in review_submissions([path]) for one in review.findings}
    assert not promised & left
    return {check for check, _ in promised}


def test_a_label_that_a_parameter_names(make):
    state = "ga > steps > 2 > tool_state > note"
    assert "input-name" not in kept_promises(make({"ga > steps > 0 > label": "input_table", state: "${input_table}"}))


@pytest.mark.parametrize(("target", "is_fixable"), [("child.gxwf.yml", False), ("parent.gxwf.yml", True), (".", True)])
def test_an_imported_file_needs_its_parent(tmp_path, target, is_fixable):
    (tmp_path / "child.gxwf.yml").write_text(CHILD)
    (tmp_path / "parent.gxwf.yml").write_text(PARENT)
    assert ("input-name" in kept_promises(tmp_path / target)) == is_fixable


def test_a_file_that_two_steps_import(tmp_path):
    (tmp_path / "child.gxwf.yml").write_text(CHILD)
    (tmp_path / "parent.gxwf.yml").write_text(f"{PARENT}  Second: {STEP}\n")
    assert "input-name" in kept_promises(tmp_path)


@pytest.mark.parametrize(("target", "is_fixable"), [("top-species.ga", False), (".", True)])
def test_a_job_file_that_another_workflow_uses(make, target, is_fixable):
    tests = {"tests": "- job: job.yml\n  outputs: {}\n", "job.yml": "sighting_table: 1\n"}
    folder = make({"ga > steps > 0 > label": "sighting_table"} | tests)
    shutil.copy(folder / "top-species.ga", folder / "rare.ga")
    shutil.copy(folder / "top-species-tests.yml", folder / "rare-tests.yml")
    assert ("input-name" in kept_promises(folder / target)) == is_fixable


def test_a_release_when_the_other_workflows_disagree(make):
    folder = make({"CHANGELOG.md": "<removed>", "ga > release": "<removed>"})
    for release in ("1", "2"):
        (folder / f"other-{release}.ga").write_text(f'{{"a_galaxy_workflow": "true", "release": "{release}"}}')
    assert not {"release-version", "changelog-missing"} & kept_promises(folder)


def test_the_flawed_example(examples, tmp_path):
    assert "input-name" in kept_promises(shutil.copytree(examples / "flawed", tmp_path / "flawed"))


@pytest.mark.parametrize("heading", ["## Unreleased\n## Unreleased\n## [0.1] - 2026-12-01", "<!--"])
def test_a_changelog_in_which_the_repair_would_not_help(make, heading):
    assert not kept_promises(make({"CHANGELOG.md": f"# Changelog\n\n{heading}\n\nFirst release.\n"}))


def test_a_test_file_that_another_folder_links_to(make):
    folder = make({"tests > 0 > outputs > Top species": {"has_text": {"text": "wren"}}})
    other = shutil.copytree(folder, folder.with_name("other"), ignore=shutil.ignore_patterns("*-tests.yml"))
    (other / "top-species-tests.yml").symlink_to(folder / "top-species-tests.yml")
    assert not kept_promises(folder)


def test_a_refusal_in_one_workflow_does_not_stop_the_fix_of_its_neighbour(make):
    folder = make({"tests > 0 > outputs > Top species": {"has_text": {"text": "wren"}}})
    other = folder.with_name("other")
    other.mkdir()
    for name in ("rare.ga", "rare-tests.yml"):
        shutil.copy(folder / name.replace("rare", "top-species"), folder / name)
    shutil.copy(folder / "rare.ga", other)
    (other / "rare-tests.yml").symlink_to(folder / "rare-tests.yml")
    changed = {path.name for path in fix_submissions([folder], unsafe=True, dry_run=True).patch.paths}
    assert changed & {"rare-tests.yml", "top-species-tests.yml"} == {"top-species-tests.yml"}


def test_each_class_of_change_that_may_be_plain_exists():
    assert CHECKS.taking(Subject)  # which imports every rule
    classes = [FileChange, WorkflowChange]
    for each in classes:
        classes += each.__subclasses__()
    assert plain._TESTS.keys() <= {each.__name__ for each in classes}


@pytest.mark.parametrize("seed", range(100))
def test_each_promise_about_an_odd_submission_is_kept(tmp_path, seed):
    path, done = odd_submission(tmp_path, seed)
    assert broken_promises(path) == [], done


def test_a_doubtful_dockstore_fix_is_tried_without_the_edit_engine(make, monkeypatch):
    folder = make({"ga > name": "top_species", ".dockstore.yml > workflows > 0 > primaryDescriptorPath": "/old.ga"})
    with monkeypatch.context() as patched:
        patched.delattr(edits, "edit_workflows")
        assert {"workflow-name", "dockstore-paths"} <= {check for check, _ in promises(folder)}
    assert {"workflow-name", "dockstore-paths"} <= kept_promises(folder)
