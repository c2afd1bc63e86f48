"""Every example in a check's docstring does what it says, through the command line."""

import json
from contextlib import nullcontext

import pytest

from gxsmith.render.checks import all_checks, catalogue_markdown
from support.check_examples import EXAMPLES, build_example
from support.scripted_shed import scripted_shed
from support.shed_tools import tool_xml

SHED = {"demo/drop": {"0a1b2c3d4e5f": [tool_xml("drop", "1.0.0")]}}
CHECKS = [(command, check) for command, checks in all_checks().items() for check in checks]


@pytest.fixture
def reported(gxsmith, tmp_path):
    def run(command, example, like=""):
        arguments = build_example(example, tmp_path / str(len(list(tmp_path.iterdir()))), like)
        with scripted_shed(SHED) if "<shed>" in arguments else nullcontext() as shed:
            arguments = [shed.url if argument == "<shed>" else argument for argument in arguments]
            output = json.loads(gxsmith(command, *arguments, "--format", "json").stdout)
        found = output["diagnostics"] if command == "validate" else output["reviews"][0]["findings"]
        return {item["check"] for item in found}

    return run


@pytest.mark.parametrize(("command", "check"), CHECKS, ids=[f"{command}:{check.id}" for command, check in CHECKS])
def test_examples(command, check, reported):
    manual = check.manual
    assert manual.title and manual.fails, "a check's docstring needs a first line and a failing example"
    assert check.id in reported(command, manual.fails)
    assert check.id not in reported(command, manual.passes, like=manual.fails)


def test_ids_are_distinct():
    assert len({check.id for _, check in CHECKS}) == len(CHECKS)


def test_the_page_is_current():
    page = (EXAMPLES.parent / "docs" / "checks.md").read_text(encoding="utf-8")
    assert page == catalogue_markdown(), "run python scripts/write_checks_page.py"
