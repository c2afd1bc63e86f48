"""A checkout with one published workflow, to change and review against main."""

import json
from pathlib import Path

import pytest

from gxsmith.review import review_submissions
from support.folders import git
from support.pulls import HOME, WORKFLOW, published


@pytest.fixture
def checkout(examples, tmp_path, monkeypatch):
    for name, data in published(examples).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    monkeypatch.chdir(tmp_path)
    git(tmp_path, "init", "-b", "main")
    commit()


def commit(message="A change"):
    git(Path.cwd(), "add", "-A")
    git(Path.cwd(), "commit", "-m", message)


def write(name, text):
    """Write a file, by its path from the workflow's folder."""
    path = Path(HOME, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def rewrite(name, old, new):
    text = Path(HOME, name).read_text()
    assert old in text
    write(name, text.replace(old, new))


def release(version):
    """Change what the workflow computes, and its release."""
    workflow = json.loads(Path(WORKFLOW).read_text())
    step = next(step for step in workflow["steps"].values() if step["type"] == "tool")
    step["tool_state"] = json.dumps(json.loads(step["tool_state"]) | {"num_lines": "7"})
    Path(WORKFLOW).write_text(json.dumps(workflow | {"release": version}, indent=2))


def reviewed(**options):
    (review,) = review_submissions(["."], base="main", **options)
    return review


def found(review, check):
    return [finding for finding in review.findings if finding.check == check]
