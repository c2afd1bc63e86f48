"""A folder of many workflows costs no more for each than a folder of few. Work is counted, not timed."""

import os
import shutil
import tempfile
from collections import Counter

import pytest

from gxsmith import parse_changeset, update_workflow
from gxsmith.document.json.text import JsonDocument
from gxsmith.document.remembering import once_per_job, unchanging_disk
from gxsmith.fix import fix_submissions
from gxsmith.remote.checkout import GitSnapshot
from gxsmith.review import review_submissions
from gxsmith.validation import validate_workflows
from gxsmith.workflow.native import reader
from support.editing import changeset_text
from support.folders import commit_all

JOBS = {
    "review": review_submissions,
    "validate": validate_workflows,
    "fix": lambda paths: fix_submissions(paths, unsafe=True, dry_run=True),
}


def exports(examples, folder, count):
    """Downloads from Galaxy with their tests, and nothing else."""
    folder.mkdir()
    for number in range(count):
        for ending in (".ga", "-tests.yml"):
            shutil.copy(examples / "top-species" / f"top-species{ending}", folder / f"My_Workflow_{number}{ending}")
    return folder


@pytest.fixture
def work(monkeypatch):
    """How often a folder was listed, a file parsed and a workflow read."""
    counts = Counter()
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)
    for owner, name in ((os, "scandir"), (JsonDocument, "__init__"), (reader._NativeReader, "read")):

        def counted(*arguments, name=name, real=getattr(owner, name)):  # noqa: B008 (it is meant to be taken now)
            counts[name] += 1
            return real(*arguments)

        monkeypatch.setattr(owner, name, counted)
    return counts


@pytest.mark.parametrize("job", JOBS)
def test_the_work_grows_with_the_workflows(examples, tmp_path, work, job):
    JOBS[job]([exports(examples, tmp_path / "few", 3)])
    few = work.copy()
    work.clear()
    JOBS[job]([exports(examples, tmp_path / "many", 12)])
    assert work["scandir"] <= few["scandir"]
    assert 12 <= work["__init__"] <= 4.5 * few["__init__"]
    assert 12 <= work["read"] <= 4.5 * few["read"]


def test_each_earlier_file_is_taken_from_git_once(examples, tmp_path, work, monkeypatch):
    folder = exports(examples, tmp_path / "exports", 5)
    commit_all(folder)
    taken, stored = Counter(), GitSnapshot.stored
    monkeypatch.setattr(GitSnapshot, "stored", lambda self, blob: taken.update([blob.path]) or stored(self, blob))
    monkeypatch.setattr(tempfile, "tempdir", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    reviews = review_submissions([folder], base="HEAD")
    assert [review.diff.changes for review in reviews] == [[]] * 5
    assert taken == Counter(path.name for path in folder.glob("My_*"))
    assert not any(scratch.iterdir())


def test_an_update_lists_a_folder_no_more_often_for_more_job_files(examples, tmp_path, work):
    changeset = parse_changeset(changeset_text("kind: relabel, input: Sighting table, to: Survey"), "changes.yml")
    listings = []
    for count in (2, 12):
        [workflow] = exports(examples, tmp_path / str(count), 1).glob("*.ga")
        for number in range(count):
            workflow.with_name(f"job-{number}.yml").write_text("Sighting table: {class: File, path: rows.tsv}\n")
        tests = "".join(f"- {{job: job-{number}.yml, outputs: {{}}}}\n" for number in range(count))
        workflow.with_name(f"{workflow.stem}-tests.yml").write_text(tests)
        work.clear()
        assert len(update_workflow(workflow, changeset).written) > count
        listings.append(work["scandir"])
    assert listings[0] == listings[1]


def test_the_next_job_sees_the_folder_anew(examples, tmp_path):
    folder = exports(examples, tmp_path / "exports", 2)

    def checks():
        return {finding.check for review in review_submissions([folder]) for finding in review.findings}

    assert "readme-missing" in checks()
    shutil.copy(examples / "top-species" / "README.md", folder)
    assert "readme-missing" not in checks()


def test_answers_are_kept_only_within_a_job(tmp_path):
    names = once_per_job(os.listdir)
    with unchanging_disk():
        assert names(tmp_path) == []
        (tmp_path / "one").touch()
        assert names(tmp_path) == []
    assert names(tmp_path) == ["one"]
