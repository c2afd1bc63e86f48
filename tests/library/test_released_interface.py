"""A program that follows the manual of 0.1.0 still works."""

import inspect
import pkgutil
import re
from pathlib import Path

import click
import pytest

import gxsmith
from gxsmith.cli.main import cli
from support.github import ScriptedGitHub

RELEASE = Path(__file__).with_name("written_by_0_1_0")
EXAMPLES = dict(re.findall(r"(?ms)^## (\S+)\n\n```python\n(.*?)^```", (RELEASE / "python.txt").read_text()))
COMMANDS = dict(line.split(":") for line in (RELEASE / "commands.txt").read_text().splitlines())
NAMED_IN_PROSE = {
    "gxsmith:review_submissions": "keep_workflows",
    "gxsmith:review_pull_request": "address",
    "gxsmith:validate_workflows": "",
    "gxsmith:show_workflow": "",
    "gxsmith:diff_workflows": "",
    "gxsmith:derive_changeset": "",
    "gxsmith:audit_run": "",
    "gxsmith:summarize_workflow": "folder",
    "gxsmith:apply_changeset": "folder",
    "gxsmith:plan_tests": "folder",
    "gxsmith:next_step": "",
    "gxsmith:resolve_draft": "",
    "gxsmith:extract_workflow": "folder",
    "gxsmith:update_workflow": "dry_run",
    "gxsmith:upgrade_workflows": "dry_run",
    "gxsmith:fix_submissions": "dry_run unsafe",
    "gxsmith:run_tests": "",
    "gxsmith:report_feedback": "output",
    "gxsmith:post_feedback": "confirm",
    "gxsmith:load_changeset": "",
    "gxsmith:Toolbox": "offline tool_dirs",
    "gxsmith:GxsmithError": "message at hint",
    "gxsmith.audit:audit_run": "job run_dir command",
    "gxsmith.fix:propose_changesets": "paths",
    "gxsmith.review.pull_request:review_pull_request": "address",
    "gxsmith.testplan:plan_tests": "source changeset",
}


@pytest.mark.parametrize("page", sorted(EXAMPLES.keys() - {"feedback.md"}))
def test_an_example_runs(stored, page):
    # The real server of one example gives way to a closed port, so its tests end as not run.
    exec(EXAMPLES[page].replace("https://usegalaxy.eu", "http://127.0.0.1:9"), {"key": ""})


def test_the_feedback_example_runs(stored, monkeypatch, capsys):
    Path("foundry-feedback.decisions.yml").unlink()  # it names an issue that this stand-in lacks
    with ScriptedGitHub(login="avery") as github:
        monkeypatch.setenv("GITHUB_API_URL", github.url)
        monkeypatch.setenv("GITHUB_TOKEN", "test-token")
        exec(EXAMPLES["feedback.md"], {})
    assert "Choose a free port" in capsys.readouterr().out


@pytest.mark.parametrize(("name", "arguments"), NAMED_IN_PROSE.items())
def test_a_name_has_its_arguments(name, arguments):
    assert set(arguments.split()) <= inspect.signature(pkgutil.resolve_name(name)).parameters.keys()


def test_an_error_has_a_file_and_a_line():
    with pytest.raises(gxsmith.GxsmithError) as caught:
        gxsmith.parse_changeset("edits: [{kind: relable}]")
    assert (caught.value.at.file, caught.value.at.line) == ("change-set", 1)
    assert "relable" in caught.value.message and "relabel" in caught.value.hint


@pytest.mark.parametrize(("line", "words"), COMMANDS.items(), ids=COMMANDS)
def test_a_command_has_its_flags_and_choices(line, words):
    command = cli
    for name in line.split()[1:]:
        command = command.get_command(click.Context(cli), name)
    offered = set()
    for parameter in command.params:
        flags = [*parameter.opts, *parameter.secondary_opts] if isinstance(parameter, click.Option) else [""]
        offered.update(flags)
        offered.update(f"{flag}={choice}" for flag in flags for choice in getattr(parameter.type, "choices", ()))
    assert set(words.split()) <= offered
