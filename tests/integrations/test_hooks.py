"""The pre-commit hooks, under the real pre-commit."""

import subprocess
from shutil import copytree

import pytest
import yaml

from support.folders import git


@pytest.fixture
def checkout(tmp_path, examples, installed, monkeypatch):
    """A repository with the published hooks. They use the gxsmith at hand, as a test may download nothing."""
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "home"))
    source, root = tmp_path / "hooks", tmp_path / "checkout"
    source.mkdir()
    (source / ".pre-commit-hooks.yaml").write_text((examples.parent / ".pre-commit-hooks.yaml").read_text())
    for name in ("top-species", "flawed", ".github"):
        copytree(examples / name, root / name)
    hooks = [{"id": f"gxsmith-{job}", "language": "system"} for job in ("validate", "review")]
    config = {"repos": [{"repo": str(source), "rev": "v1", "hooks": hooks}]}
    (root / ".pre-commit-config.yaml").write_text(yaml.safe_dump(config))
    for folder in (source, root):
        git(folder, "init", "-b", "main")
        git(folder, "add", ".")
        git(folder, "commit", "-m", "Start")
        git(folder, "tag", "v1")
    return root


def staged(root, name, text):
    (root / name).write_text(text)
    git(root, "add", ".")
    done = subprocess.run(["pre-commit", "run", "--verbose"], cwd=root, capture_output=True, text=True)
    assert not subprocess.run(["git", "ls-files", "-om"], cwd=root, capture_output=True).stdout
    return done.returncode, done.stdout


def test_only_the_workflow_whose_files_are_staged_is_checked(checkout):
    code, text = staged(checkout, "top-species/test-data/sightings.tsv", "wren\n")
    assert (code, text.count("Passed")) == (0, 2) and "top-species.ga" in text and "flawed" not in text


def test_a_readme_can_fail_the_review(checkout):
    code, text = staged(checkout, "top-species/README.md", "# Title\n")
    assert (code, text.count("Failed")) == (1, 1) and "[readme-purpose]" in text


def test_a_broken_test_file_fails_both(checkout):
    code, text = staged(checkout, "top-species/top-species-tests.yml", "- job: {")
    assert (code, text.count("Failed")) == (1, 2)


@pytest.mark.parametrize("name", ["unit-tests.yml", ".github/run-tests.yml", "README.md"])
def test_other_files_are_passed_over(gxsmith, tmp_path, examples, name):
    copytree(examples / "flawed", tmp_path / "flawed")
    for job in ("validate", "review"):
        result = gxsmith("hook", job, name)
        assert result.exit_code == 0 and "None of these" in result.stderr
