"""The conventions of docs/library.md hold for every public name."""

import inspect
import subprocess
import sys
from collections.abc import Collection, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, get_args, get_origin

import pytest

import gxsmith
from support.public_types import attributes_of, hints_of, is_ours, parts_of, reachable

PUBLIC = {name: getattr(gxsmith, name) for name in gxsmith.__all__}
FUNCTIONS = {name: value for name, value in PUBLIC.items() if inspect.isfunction(value)}
TYPES = {name: value for name, value in PUBLIC.items() if is_ours(value)}

POSITIONAL = [
    *("workflow", "draft", "address", "paths", "ledgers", "old", "new", "comparison", "job", "run_dir"),  # the subject
    *("base", "ours", "theirs"),  # the three versions of a merge
    *("changeset", "inputs", "step", "drafts", "command", "galaxy_url", "key"),  # what to do with it
    *("folder", "toolbox"),
]
RELEASED_NAMES = {("plan_tests", "source"): "workflow", ("report_feedback", "output"): "folder"}
"""The manual of 0.1.0 gives these two names."""
LOADERS = {"load_workflow": ["path", "root"], "load_changeset": ["path"], "parse_changeset": ["text", "name"]}
FREE_FORM = {
    *("Workflow.metadata", "Step.definition", "Step.state", "Step.actions", "Step.plan", "Comment.style"),
    *("Migration.state", "Tool.repository", "Tool.embedded", "SummaryStep.tool_state", "StepOutput.actions"),
    *(
        "ListedInput.settings",
        "ListedStep.connections",
        "ListedStep.parameters",
        "ListedStep.defaults",
        "StepMatch.parameters",
    ),
    *(
        "Edit.expect",
        "EditRecord.expect",
        "ChangeSetEntry.known",
        "Outcome.proposal",
        "Finding.facts",
        "ReviewFinding.facts",
    ),
    *("Expectation.attributes", "Assertion.arguments", "Assertion.whole_arguments", "ParsedAssertion.value"),
    *("TestResult.artifacts", "TestResult.step_removals"),
}
"""Mappings whose keys belong to a user's file, a tool or a check, and not to gxsmith."""

each_function = pytest.mark.parametrize("name", FUNCTIONS)


@each_function
def test_positional_arguments_have_the_usual_names_and_order(name):
    parameters = inspect.signature(FUNCTIONS[name]).parameters.values()
    names = [RELEASED_NAMES.get((name, each.name), each.name) for each in parameters if each.kind != each.KEYWORD_ONLY]
    assert names == LOADERS.get(name, [usual for usual in POSITIONAL if usual in names])
    keywords = {each.name for each in parameters if each.kind == each.KEYWORD_ONLY}
    options = (
        {"galaxy_url", "key"} if name == "init_tests" else {"base"}
    )  # it needs no server; only a merge needs a base
    assert keywords & set(POSITIONAL) <= options


@each_function
def test_a_path_may_be_text_or_any_path_object(name):
    for argument, hint in hints_of(FUNCTIONS[name]).items():
        parts = list(parts_of(hint))
        if argument != "return" and (Path in parts or PathLike[str] in parts):
            assert str in parts and PathLike[str] in parts, argument


@each_function
def test_a_result_is_a_record_or_several(name):
    assert is_ours(list(parts_of(hints_of(FUNCTIONS[name])["return"]))[-1])


def test_every_type_that_a_result_leads_to_is_exported_under_its_own_name():
    results = {name: hints_of(function)["return"] for name, function in FUNCTIONS.items()}
    found = reachable(results | TYPES)
    assert {way: record for record, way in found.items() if TYPES.get(record.__name__) is not record} == {}


def test_the_engines_inner_classes_stay_inside():
    assert not TYPES.keys() & {"Edited", "EditContext", "Impact", "Rehearsal", "Revision", "WorkingCopy"}


def test_no_attribute_is_a_bare_dict():
    attributes = {f"{name}.{key}": hint for name, kind in TYPES.items() for key, hint in attributes_of(kind).items()}
    assert {name for name, hint in attributes.items() if dict[str, Any] in parts_of(hint)} <= FREE_FORM


def test_importing_the_package_imports_nothing_more():
    program = "import gxsmith, sys; print(*(name for name in sys.modules if name.startswith('gxsmith')))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["gxsmith"]


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(gxsmith, "review_everything")


@pytest.mark.parametrize("name", [*FUNCTIONS, "Toolbox"])
def test_one_text_may_stand_for_a_list_of_texts(name):
    for argument, hint in hints_of(FUNCTIONS.get(name) or gxsmith.Toolbox.__init__).items():
        lists = [part for part in parts_of(hint) if get_origin(part) in (Iterable, Sequence, Collection)]
        if argument not in ("return", "command") and lists:
            assert str in get_args(hint) and get_origin(hint) not in (Iterable, Sequence, Collection), argument


def test_one_path_gives_the_same_as_a_list_of_it():
    folder = str(Path(__file__).parents[2] / "examples/flawed")
    for function in (gxsmith.find_steps, gxsmith.validate_workflows):
        assert function(folder) == function([folder])
    assert [review.recommendation for review in gxsmith.review_submissions(folder)] == ["request changes"]


def test_a_toolbox_takes_its_folders_as_text(tmp_path):
    (tmp_path / "tool.xml").write_text('<tool id="count" name="Count" version="1.0"><inputs/><outputs/></tool>')
    for folders in (str(tmp_path), [str(tmp_path)]):
        assert gxsmith.Toolbox(tool_dirs=folders, cache=str(tmp_path / "cache")).definition("count").status == "found"
