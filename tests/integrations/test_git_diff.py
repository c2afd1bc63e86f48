"""The diff driver, run by real git."""

import pytest

from support.folders import git

NAME = "-top species.ga"


@pytest.fixture
def workflow(tmp_path, examples, installed):
    git(tmp_path, "init", "-b", "main")
    git(tmp_path, "config", "diff.galaxy.command", "gxsmith gitdiff --")
    (tmp_path / ".gitattributes").write_text("*.ga diff=galaxy\n")
    (tmp_path / NAME).write_text((examples / "top-species/top-species.ga").read_text())
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-m", "Start")
    return tmp_path / NAME


def shown(workflow, *arguments):
    return git(workflow.parent, *arguments)


def test_a_change_is_shown_by_meaning(workflow):
    workflow.write_text(workflow.read_text().replace("c3>0", "c3>1").replace("    ", "\t"))
    text = shown(workflow, "diff")
    assert text.startswith(f"{NAME}\n") and "c3>1" in text and "1 change, 1 in behaviour" in text and "@@" not in text


def test_added_and_removed(workflow):
    added = shown(workflow, "show", "--ext-diff")
    assert f"{NAME} (added)" in added and '+ input "Sighting table"' in added
    workflow.unlink()
    removed = shown(workflow, "diff")
    assert f"{NAME} (removed)" in removed and '- input "Sighting table"' in removed


def test_a_rename_and_a_mode(workflow):
    workflow.rename(workflow.with_name("best.ga")).chmod(0o755)
    git(workflow.parent, "add", ".")
    assert shown(workflow, "diff", "--cached", "-M").startswith(
        f"{NAME} -> best.ga (mode 100644 to 100755)\nNo changes"
    )


def test_a_broken_file_hides_nothing_and_does_not_stop_git(workflow):
    workflow.write_text("<<<<<<< ours\n" + workflow.read_text())
    assert "+<<<<<<< ours" in shown(workflow, "diff")
    workflow.write_bytes(b"\xff\xfe")
    assert "--no-ext-diff" in shown(workflow, "diff")


def test_an_unmerged_path_and_a_call_by_hand(gxsmith):
    assert gxsmith("gitdiff", "a.ga").stdout == "a.ga has a merge conflict.\n"
    assert "use `gxsmith diff`" in gxsmith("gitdiff", "a.ga", "b.ga").stderr
