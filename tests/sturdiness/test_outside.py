"""No path or link in a submission makes any command read or write outside it."""

import os
import shutil
import sys

import pytest

from gxsmith.foundry.files import names
from support.folders import snapshot
from support.whole_jobs import copy_example

_opened = []
_watched = []


def _hook(event, arguments):
    if _watched and event in ("open", "os.scandir", "os.listdir") and isinstance(arguments[0], str | os.PathLike):
        _opened.append(os.path.realpath(arguments[0]))


sys.addaudithook(_hook)


@pytest.fixture
def workflow(examples, tmp_path):
    """An example in a repository. ``away`` holds another copy, which nothing may open."""
    copy_example(examples, "gxformat2", tmp_path / "away")
    (tmp_path / "repository" / ".git").mkdir(parents=True)
    return copy_example(examples, "gxformat2", tmp_path / "repository")


@pytest.fixture
def run_everything(gxsmith, workflow, tmp_path):
    def run(forbidden=tmp_path / "away"):
        folder, changes = workflow.parent, workflow.parent.parent / "changes.yml"
        before, said = snapshot(forbidden), ""
        _opened.clear()
        _watched.append(True)
        try:
            for arguments in (
                ("review", folder, "-o", folder),
                ("validate", folder),
                ("show", workflow),
                ("diff", workflow, workflow),
                ("plan", workflow, changes, "-o", folder),
                ("apply", workflow, changes, "-o", folder),
                ("fix", folder, "--unsafe"),
                ("upgrade", folder, "--offline"),
                ("test", workflow, "--no-check", "--galaxy-url", "http://127.0.0.1:9"),
                ("update", workflow, changes, "--release", "--offline"),
                ("summarize", workflow, "-o", folder),
                ("review", folder, "-o", "-"),
                ("audit", "review", folder),
                ("audit", "plan", folder),
            ):
                said += gxsmith(*arguments).output
        finally:
            _watched.clear()
        assert str(workflow) in _opened
        assert [path for path in _opened if path.startswith(f"{forbidden}/")] == []
        assert snapshot(forbidden) == before
        return said

    return run


@pytest.mark.parametrize(
    "name",
    [
        *("top-species.gxwf-tests.yml", ".dockstore.yml", "README.md", "CHANGELOG.md", "test-data", "other.ga"),
        *("test-data/sightings.tsv", "other.yml", "../.github/CODEOWNERS"),
        *(names.REVIEW, names.DRAFT, names.SUMMARY, names.REQUIREMENTS_LEDGER, names.TEST_PLAN, names.TEST_RESULT),
    ],
)
def test_a_link_out(run_everything, workflow, tmp_path, name):
    link, target = workflow.parent / name, tmp_path / "away" / workflow.parent.name / os.path.basename(name)  # noqa: PTH119
    if not target.exists():
        shutil.copy(workflow, target)
    shutil.rmtree(link) if link.is_dir() else link.unlink(missing_ok=True)
    link.parent.mkdir(exist_ok=True)
    link.symlink_to(target)
    run_everything()


def test_a_link_into_gits_own_folder(run_everything, workflow):
    (private := workflow.parent.parent / ".git" / "private").mkdir()
    readme = workflow.with_name("README.md")
    readme.symlink_to(readme.rename(private / "token"))
    assert "leads out" in run_everything(private)


@pytest.mark.parametrize("way", ["{away}/", "../../away/", "..\\..\\away\\", "door/", "file://{away}/"])
@pytest.mark.parametrize("what", ["run", "job", "data", "expected", "dockstore"])
def test_a_written_path_out(run_everything, workflow, tmp_path, way, what):
    workflow.with_name("door").symlink_to(tmp_path / "away")
    path = way.format(away=tmp_path / "away") + f"{workflow.parent.name}/{workflow.name}"
    file, old, new = {
        "run": (workflow.name, "steps:\n", f"steps:\n  Extra:\n    run: {path}\n"),
        "job": ("top-species.gxwf-tests.yml", "- doc", f"- job: {path}\n  outputs: {{}}\n- doc"),
        "data": ("top-species.gxwf-tests.yml", "test-data/sightings.tsv", path),
        "expected": ("top-species.gxwf-tests.yml", "Top species:\n", f"Top species:\n      file: {path}\n"),
        "dockstore": (".dockstore.yml", "/top-species.gxwf.yml", path),
    }[what]
    workflow.with_name(file).write_text(workflow.with_name(file).read_text().replace(old, new, 1))
    run_everything()


def test_data_elsewhere_in_the_repository_is_fine_and_outside_it_is_named(gxsmith, workflow):
    tests = workflow.with_name("top-species.gxwf-tests.yml")
    text = tests.read_text()
    tests.write_text(text.replace("test-data/sightings.tsv", "../changes.yml"))
    assert gxsmith("validate", workflow).exit_code == 0
    tests.write_text(text.replace("test-data/sightings.tsv", "../../away/changes.yml"))
    assert "lies outside the submission" in gxsmith("validate", workflow).stdout
    assert "--root" in gxsmith("test", workflow, "--galaxy-url", "http://127.0.0.1:9").stderr
