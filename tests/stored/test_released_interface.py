"""A program that follows the manual of 0.1.0 still works."""

import inspect
import json
import pkgutil
import re
from pathlib import Path

import click
import pytest
import yaml
from click.testing import CliRunner

import gxsmith
from gxsmith.cli.main import cli
from gxsmith.edit.changeset.model import changeset_schema
from gxsmith.mcp.tools import TOOLS, schemas
from support.github import ScriptedGitHub

RELEASE = Path(__file__).with_name("0.1.0")
EXAMPLES = dict(re.findall(r"(?ms)^## (\S+)\n\n```python\n(.*?)^```", (RELEASE / "python.txt").read_text()))
COMMANDS = dict(line.split(":") for line in (RELEASE / "commands.txt").read_text().splitlines())
JSON_KEYS, MCP_TOOLS, EDIT_KEYS = (
    yaml.safe_load((RELEASE / name).read_text()) for name in ("json-keys.yml", "mcp-tools.yml", "edit-keys.yml")
)
ACTION = {
    "inputs": "pull-request paths base profile test-result answers sarif-file fail-on-required token",
    "outputs": "required-fixes review-file",
}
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


def key_routes(value, route=""):
    """Each key at any depth, as in ``/reviews/findings/check``."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{route}/{key}"
            yield from key_routes(item, f"{route}/{key}")
    elif isinstance(value, list):
        for item in value:
            yield from key_routes(item, route)


@pytest.mark.parametrize("line", JSON_KEYS)
def test_printed_json_has_its_keys(stored, line):
    printed = CliRunner().invoke(cli, line.split(), catch_exceptions=False).stdout
    assert set(JSON_KEYS[line]) - set(key_routes(json.loads(printed))) == set()


@pytest.mark.parametrize("name", MCP_TOOLS)
def test_an_mcp_tool_has_its_arguments_and_results(name):
    _, arguments, result = schemas(TOOLS[name])
    assert set(MCP_TOOLS[name]["arguments"]) <= arguments["properties"].keys()
    assert set(MCP_TOOLS[name]["result"]) <= result["properties"].keys()
    assert set(arguments.get("required", ())) <= set(MCP_TOOLS[name]["required"])


def test_each_kind_of_edit_has_its_keys():
    records = [record.get("properties", {}) for record in changeset_schema()["$defs"].values()]
    offered = {(kind, key) for keys in records for kind in keys.get("kind", {}).get("enum", ()) for key in keys}
    assert {(kind, key) for kind, keys in EDIT_KEYS.items() for key in keys} - offered == set()


def test_the_action_has_its_inputs_and_outputs(examples):
    action = yaml.safe_load(examples.with_name("action.yml").read_text())
    for part, names in ACTION.items():
        assert set(names.split()) <= action[part].keys()
