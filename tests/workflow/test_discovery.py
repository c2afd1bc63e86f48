import pytest

from gxsmith.errors import GxsmithError
from gxsmith.submission.discovery import find_test_file, find_workflows, near_test_files, workflows_tested_by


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
