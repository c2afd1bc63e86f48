"""Which workflows ``gxsmith test`` runs, in folders and with ``--base``."""

import json
import shutil
from pathlib import Path

import pytest

from gxsmith.testrun.run import select
from support.folders import commit_all, git
from support.testruns import write_sorter

OUTER = """\
class: GalaxyWorkflow
inputs: {Table: data}
outputs: {Sorted table: {outputSource: Inner/Sorted table}}
steps: {Inner: {run: {'@import': ../common/inner.gxwf.yml}, in: {Table: Table}}}
"""


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """Five workflows, each of which reaches its files in another way."""
    top = tmp_path / "repository"
    for name in ("plain", "imports", "job", "link"):
        write_sorter(top / name)
    write_sorter(top / "folder", job={"Table": {"class": "Directory", "path": "../common/index"}})
    (top / "common/index").mkdir(parents=True)
    for name in ("index/a", "index/b", "birds.tsv", "for-job.tsv", "want.tsv"):
        (top / "common" / name).write_text("wren\t2\n")
    shutil.copy(top / "plain/sorter.gxwf.yml", top / "common/inner.gxwf.yml")
    (top / "imports/sorter.gxwf.yml").write_text(OUTER)
    (top / "common/job.yml").write_text("Table: {class: File, path: for-job.tsv}\n")
    (top / "job/sorter.gxwf-tests.yml").write_text(
        "- job: ../common/job.yml\n  outputs: {Sorted table: {file: ../common/want.tsv}}\n"
    )
    shutil.rmtree(top / "link/test-data")
    (top / "link/test-data").symlink_to("../between")
    (top / "between").symlink_to("common")
    (top / "plain/README.md").write_text("Sorts.\n")
    commit_all(top)
    git(top, "branch", "start")
    monkeypatch.chdir(top)
    return top


def chosen(base="start", path="."):
    return [workflow.absolute().parent.name for workflow in select([Path(path)], base=base).workflows]


@pytest.mark.parametrize(
    ("changed", "affected"),
    [
        ("plain/README.md", []),
        ("plain/test-data/unused.tsv", []),
        ("plain/sorter.gxwf.yml", ["plain"]),
        ("plain/sorter.gxwf-tests.yml", ["plain"]),
        ("plain/test-data/birds.tsv", ["plain"]),
        ("common/inner.gxwf.yml", ["imports"]),
        ("common/job.yml", ["job"]),
        ("common/for-job.tsv", ["job"]),
        ("common/want.tsv", ["job"]),
        ("common/birds.tsv", ["link"]),
        ("common/index/new", ["folder"]),
    ],
)
def test_a_change_runs_the_workflows_that_read_the_file(repository, changed, affected):
    with Path(changed).open("a") as file:
        file.write("# more\n")
    assert chosen() == affected
    commit_all(repository)
    assert chosen() == affected


@pytest.mark.parametrize(
    ("removed", "affected"),
    [
        ("common/inner.gxwf.yml", "imports"),
        ("common/job.yml", "job"),
        ("common/birds.tsv", "link"),
        ("common/index/a", "folder"),
        ("between", "link"),
        ("plain/sorter.gxwf-tests.yml", "plain"),
    ],
)
def test_a_removed_file_runs_the_workflows_that_need_it(repository, removed, affected):
    Path(removed).unlink()
    assert chosen() == [affected]


def test_a_link_on_the_way_that_leads_elsewhere_counts(repository):
    Path("between").unlink()
    Path("between").symlink_to("plain/test-data")
    assert chosen(path="link") == ["link"]


def test_what_the_base_has_gained_since_is_no_part_of_the_change(repository):
    git(repository, "switch", "-c", "ahead")
    Path("plain/test-data/birds.tsv").write_text("emu\t1\n")
    commit_all(repository)
    git(repository, "switch", "start")
    assert chosen("ahead") == []


def test_nothing_to_run_needs_no_server_and_a_wrong_ref_is_an_error(gxsmith, repository):
    done = gxsmith("test", repository, "--base", "start", "--junit", "tests.xml", "--galaxy-url", "http://127.0.0.1:9")
    assert (done.exit_code, done.stdout, 'tests="0"' in Path("tests.xml").read_text()) == (
        0,
        "There is nothing to test.\n",
        True,
    )
    assert "Left out 5 workflows" in done.stderr
    assert gxsmith("test", repository, "--base", "strat").exit_code == 2


def test_a_dead_server_gives_each_workflow_a_result_of_its_own(repository, gxsmith, monkeypatch):
    monkeypatch.setenv("GALAXY_API_KEY", "0123abcd")
    done = gxsmith("test", repository, repository / "plain", "--no-check", "--galaxy-url", "http://127.0.0.1:9")
    results = [json.loads(path.read_text()) for path in Path("test-results").rglob("workflow-test-result.json")]
    assert (done.exit_code, [result["status"] for result in results]) == (2, ["not-run"] * 5)
    assert "inner.gxwf.yml, which has no tests" in done.stderr
