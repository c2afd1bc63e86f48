"""Leaving out the rule modules that cannot apply loses no finding, and the manual accounts for every error."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from gxsmith.document import parse
from gxsmith.errors import GxsmithError
from gxsmith.validation import CHECKS, check_workflow
from gxsmith.validation.engine import modules_of
from gxsmith.validation.rules import _NEEDS
from gxsmith.validation.subject import Subject
from gxsmith.workflow import read_workflow
from support.damage import damaged
from support.import_trials import own_bases

ROOT = Path(__file__).parents[2]
BASES = own_bases()


@settings(max_examples=200)
@given(st.sampled_from(sorted(BASES)), st.integers(0, 10**6))
def test_the_chosen_rules_find_what_all_rules_find(name, seed):
    try:
        workflow = read_workflow(parse(damaged(BASES[name], seed).text, name))
    except GxsmithError:
        return
    everything = CHECKS.run(Subject(workflow))
    assert [found.message for found in check_workflow(workflow)] == [found.message for found in everything]


def test_each_condition_names_a_module():
    assert set(_NEEDS) <= set(modules_of("gxsmith.validation.rules"))


def test_rules_that_cannot_apply_are_not_imported():
    program = (
        "import sys, pathlib; from gxsmith.validation import validate_file;"
        "validate_file(pathlib.Path(sys.argv[1])); print(*sys.modules)"
    )
    command = [sys.executable, "-c", program, ROOT / "examples/top-species/top-species.ga"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    rules = {name.rpartition(".")[2] for name in loaded if name.startswith("gxsmith.validation.rules.")}
    assert {"wiring", "assertions"} <= rules
    assert rules.isdisjoint({"drafts", "import_format2", "tool_definitions", "revisions", "files"})


def test_the_manual_gives_the_harm_or_the_refusal_of_every_error():
    section = (ROOT / "docs/validate.md").read_text().partition("### Errors in files that")[2].partition("\n#")[0]
    checks = [check for check in CHECKS if check.command == "validate"]
    errors = {check.id for check in checks if "ERROR" in inspect.getsource(check.function)}
    assert errors - set(re.findall(r"`([a-z-]+)`", section)) == set()
