"""A workspace shows pending changes to whoever reads through it, and keeps them off the disk."""

import shutil

from gxsmith.document.workspace import Workspace
from gxsmith.submission.loader import load_submission


def test_the_loader_sees_pending_changes(examples, tmp_path):
    folder = shutil.copytree(examples / "top-species", tmp_path / "top-species")
    workspace = Workspace()
    workspace.put(folder / "README.md", None)
    workspace.put(folder / "top-species-tests.yml", "- job: {Sighting table")
    workspace.put(folder / "CHANGELOG.md", "## [7.0] - 2026-03-01\n")
    pending = load_submission(folder / "top-species.ga", workspace)
    assert (pending.readme, list(pending.unreadable), pending.changelog.latest.version) == (None, ["tests"], "7.0")
    stored = load_submission(folder / "top-species.ga")
    assert stored.readme and stored.tests and not stored.unreadable


def test_a_copy_leaves_its_origin_alone(tmp_path):
    workspace = Workspace()
    workspace.copy().put(tmp_path / "new.txt", "text")
    assert not workspace and not workspace.exists(tmp_path / "new.txt")


def test_stored_files_may_come_from_elsewhere(examples, tmp_path):
    texts = {tmp_path / "old.ga": (examples / "top-species" / "top-species.ga").read_text()}
    submission = load_submission(tmp_path / "old.ga", Workspace(stored=texts.get))
    assert submission.workflow.inputs and submission.changelog is None and not submission.unreadable
