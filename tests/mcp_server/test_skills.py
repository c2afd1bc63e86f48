"""The Agent Skills follow the format, and all that they tell an agent to do works on the examples."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest
import yaml
from markdown_it import MarkdownIt

from gxsmith.cli.main import cli
from gxsmith.edit.kinds import KINDS
from gxsmith.mcp.tools import TOOLS

CHECKOUT = Path(__file__).parents[2]
SKILLS = sorted(CHECKOUT.glob("skills/*/SKILL.md"))
each_skill = pytest.mark.parametrize("skill", SKILLS, ids=lambda path: path.parent.name)


def blocks(skill):
    return [token for token in MarkdownIt().parse(skill.read_text()) if token.type == "fence"]


def commands(group):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield from commands(command) if isinstance(command, click.Group) else [command]


@each_skill
def test_the_front_matter_follows_the_specification(skill):
    opening, front, body = skill.read_text().split("---\n", 2)
    fields = yaml.safe_load(front)
    assert opening == ""
    assert fields.keys() <= {"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
    assert fields["name"] == skill.parent.name and re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", fields["name"])
    for key, most in {"name": 64, "description": 1024, "compatibility": 500}.items():
        assert 0 < len(fields[key]) <= most
    assert len(body.splitlines()) < 100


@each_skill
def test_the_steps_work_in_their_order(skill, gxsmith, examples):
    """A YAML block is saved under the name on its fence, or fills in that form. Any output shown is compared."""
    shutil.copytree(examples, "examples")
    ran = 0
    for block in blocks(skill):
        language, _, name = block.info.partition(" ")
        if language == "yaml" and Path(name).exists():
            form = yaml.safe_load(Path(name).read_text())
            form["answers"][0] |= yaml.safe_load(block.content)
            Path(name).write_text(yaml.safe_dump(form))
        elif language == "yaml":
            Path(name).write_text(block.content)
        for line, shown in re.findall(r"^\$ gxsmith (.*)\n((?:(?!\$ ).*\n)*)", block.content, re.MULTILINE):
            result = gxsmith(*shlex.split(line))
            assert result.exit_code == int(line.startswith("review examples/flawed")), result.output
            assert doctest.OutputChecker().check_output(shown or "...", result.stdout, doctest.ELLIPSIS), result.stdout
            ran += 1
    assert ran >= 2


@each_skill
def test_the_commands_options_and_tools_that_are_named_exist(skill):
    text = skill.read_text()
    assert set(re.findall(r"[`$] ?gxsmith ([a-z]+)", text)) <= set(cli.list_commands(None))
    options = {name for command in commands(cli) for parameter in command.params for name in parameter.opts}
    assert set(re.findall(r"--[a-z][a-z-]+", text)) <= options
    assert set(re.findall(r"`(\w+)`", re.search(r"Over MCP.*", text)[0])) <= TOOLS.keys()


def test_the_table_of_kinds_is_complete():
    text = (CHECKOUT / "skills" / "change-galaxy-workflow" / "SKILL.md").read_text()
    assert set(re.findall(r"`([a-z-]+)`(?=,| \|)", "".join(re.findall(r"\|.*\|", text)))) == KINDS.keys()


def test_the_manual_lists_every_skill_and_tool():
    text = (CHECKOUT / "docs" / "agents.md").read_text()
    assert len(SKILLS) == 4
    assert [name for name in (*TOOLS, *(skill.parent.name for skill in SKILLS)) if f"`{name}`" not in text] == []
