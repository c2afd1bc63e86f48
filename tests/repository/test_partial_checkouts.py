"""Checkouts that lack history or files, or that reach a workflow through a link or a submodule."""

import shutil
from pathlib import Path

import pytest

from gxsmith import GxsmithError, find_steps, fix_submissions, load_workflow, review_submissions
from support.changes import checkout as checkout
from support.changes import commit, rewrite
from support.folders import git, snapshot
from support.pulls import HOME

pytestmark = pytest.mark.usefixtures("checkout")
HERE, WORKFLOW = Path(), Path(HOME, "top-species.ga")
NEW_VALUE = ("change-parameter", "step=Drop empty counts", "parameter=cond", "value=c3>1", "--offline")


def change_on_a_branch():
    git(HERE, "switch", "-c", "work")
    rewrite(WORKFLOW.name, "c3>0", "c3>5")
    commit()


def shallow_clone(tmp_path_factory, monkeypatch):
    clone = tmp_path_factory.mktemp("clone")
    git(HERE, "clone", "--depth=1", "--no-single-branch", "--branch=work", Path.cwd().as_uri(), clone)
    monkeypatch.chdir(clone)


def test_a_shallow_clone_serves_if_its_parent_is_the_base(tmp_path_factory, monkeypatch):
    change_on_a_branch()
    shallow_clone(tmp_path_factory, monkeypatch)
    [review] = review_submissions([HERE], base="origin/main")
    assert len(review.diff.changes) == 1


def test_a_shallow_clone_is_refused_if_the_base_has_moved_on(tmp_path_factory, monkeypatch):
    change_on_a_branch()
    git(HERE, "switch", "main")
    rewrite("README.md", "#", "# ")
    commit()
    shallow_clone(tmp_path_factory, monkeypatch)
    with pytest.raises(GxsmithError, match="shallow clone"):
        review_submissions([HERE], base="origin/main")


def test_a_changed_workflow_that_is_not_checked_out_is_not_taken_for_removed():
    shutil.copytree(HOME, "workflows/other")
    commit()
    change_on_a_branch()
    git(HERE, "sparse-checkout", "set", "workflows/other")
    with pytest.raises(GxsmithError, match="sparse checkout"):
        review_submissions([HERE], base="main")
    assert review_submissions(["workflows/other"], base="main")[0].diff.changes == []


def test_no_codeowners_file_takes_the_place_of_one_that_is_not_checked_out():
    git(HERE, "sparse-checkout", "set", HOME)
    fixes = fix_submissions([HOME], owners="@someone")
    assert not fixes.patch and "sparse checkout" in fixes.folders[0].warnings[0]


@pytest.mark.parametrize("command", [("edit", WORKFLOW, *NEW_VALUE, "--release"), ("fix", HOME, "--unsafe")])
def test_no_changelog_takes_the_place_of_one_that_is_not_checked_out(gxsmith, command):
    git(HERE, "sparse-checkout", "set", "--no-cone", "/*", "!CHANGELOG.md")
    before = snapshot(HOME)
    result = gxsmith(*command)
    assert (result.exit_code, "sparse checkout" in result.stderr, snapshot(HOME)) == (2, True, before)


def test_a_worktree_whose_repository_is_out_of_reach_can_be_released(gxsmith):
    shutil.rmtree(".git")
    Path(".git").write_text("gitdir: /nowhere/.git/worktrees/one\n")
    assert gxsmith("edit", WORKFLOW, *NEW_VALUE, "--release").exit_code == 0


def test_the_next_release_is_above_the_one_that_main_has_gained(gxsmith):
    git(HERE, "branch", "work")
    gxsmith("edit", WORKFLOW, *NEW_VALUE, "--release")
    commit()
    git(HERE, "switch", "work")
    gxsmith("edit", WORKFLOW, *NEW_VALUE, "--release")
    assert load_workflow(WORKFLOW).metadata["release"] == "0.3"


def test_a_moved_submodule_is_put_to_the_reviewer(tmp_path_factory, monkeypatch):
    inner = Path.cwd()
    monkeypatch.chdir(tmp_path_factory.mktemp("outer"))
    git(HERE, "init", "-b", "main")
    git(HERE, "-c", "protocol.file.allow=always", "submodule", "add", inner, "inner")
    commit()
    git(Path("inner"), "commit", "--allow-empty", "-m", "Later")
    [review] = review_submissions([HERE], base="main")
    assert [(one.at.file, "submodule" in one.text) for one in review.questions] == [("inner", True)]


def linked_twin():
    twin = Path(shutil.copytree(HOME, "workflows/twin"), WORKFLOW.name)
    twin.unlink()
    twin.symlink_to(WORKFLOW.resolve())
    return twin


@pytest.mark.parametrize("through_link", [False, True])
def test_a_workflow_with_two_changelogs_is_not_released(gxsmith, through_link):
    twin = linked_twin()
    result = gxsmith("edit", twin if through_link else "workflows", *NEW_VALUE, "--release")
    assert (result.exit_code, "changelog would not get the release" in result.stderr) == (2, True)
    assert "c3>0" in WORKFLOW.read_text()


def test_find_counts_a_linked_workflow_once():
    linked_twin()
    assert [match.workflow for match in find_steps(["workflows"], label="Drop empty counts").matches] == [str(WORKFLOW)]


def test_a_patch_for_a_linked_folder_applies(gxsmith):
    Path("latest").symlink_to(HOME)
    Path("change.patch").write_text(gxsmith("edit", f"latest/{WORKFLOW.name}", *NEW_VALUE, "--dry-run").stdout)
    git(HERE, "apply", "change.patch")
    assert "c3>1" in WORKFLOW.read_text()
