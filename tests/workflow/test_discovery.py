import os

import pytest

from gxsmith.errors import GxsmithError
from gxsmith.review import review_submissions
from gxsmith.submission.discovery import find_test_file, find_workflows, near_test_files, workflows_tested_by
from gxsmith.validation import validate_workflows


def make(folder, **kinds):
    for text, names in kinds.items():
        for name in names.split():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text("\ufeffclass: GalaxyWorkflow\n" if text == "workflows" else "[]")


def test_folders_are_searched(tmp_path):
    make(tmp_path, workflows="a/plain.yaml .git/x.ga a/test-data/x.ga", others="a/b/broken.ga a/b-tests.yml a/conf.yml")
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    found = find_workflows([tmp_path, tmp_path / "a"])
    assert found == [tmp_path / "a" / "plain.yaml", tmp_path / "a" / "b" / "broken.ga"]


def test_a_missing_path_is_an_error(tmp_path):
    with pytest.raises(GxsmithError, match="no such file"):
        find_workflows([tmp_path / "gone"])


def test_near_misses_are_told_apart(tmp_path):
    make(tmp_path, workflows="pond.gxwf.yml fen.ga", others="pond-tests.yml fen_test.yaml")
    assert find_test_file(tmp_path / "pond.gxwf.yml") is None
    assert near_test_files(tmp_path / "pond.gxwf.yml") == [tmp_path / "pond-tests.yml"]
    assert near_test_files(tmp_path / "fen.ga") == []
    assert workflows_tested_by(tmp_path / "fen_test.yaml") == [tmp_path / "fen.ga"]


def test_a_run_folder_shares_its_tests(tmp_path):
    make(tmp_path, workflows="starting-galaxy-workflow.gxwf.yml", others="galaxy-workflow.gxwf-tests.yml")
    assert find_test_file(tmp_path / "starting-galaxy-workflow.gxwf.yml").name == "galaxy-workflow.gxwf-tests.yml"


def test_a_folder_that_cannot_be_listed_is_an_error(tmp_path, monkeypatch):
    make(tmp_path, workflows="open/a.ga closed/b.ga")
    scandir = os.scandir

    def refusing(folder):  # permissions do not stop root, as which the tests may run
        if os.fspath(folder).endswith("closed"):
            raise PermissionError(13, "Permission denied")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", refusing)
    with pytest.raises(GxsmithError, match="closed: cannot list the folder: Permission denied"):
        find_workflows([tmp_path])


@pytest.mark.parametrize("name", ["birds.gxwf.yml", "birds.gxwf-tests.yml"])
@pytest.mark.parametrize("is_loop", [False, True])
def test_a_link_to_nothing_is_reported_as_unreadable(tmp_path, name, is_loop):
    (tmp_path / "birds.gxwf.yml").write_text("{class: GalaxyWorkflow, steps: {}}")
    (tmp_path / name).unlink(missing_ok=True)
    (tmp_path / name).symlink_to(name if is_loop else "gone")
    [result] = validate_workflows([tmp_path])
    assert [(one.check, one.file) for one in result.diagnostics] == [("file-unreadable", str(tmp_path / name))]
    [review] = review_submissions([tmp_path])
    assert [one.file for one in review.findings if one.check == "file-broken"] == [str(tmp_path / name)]
