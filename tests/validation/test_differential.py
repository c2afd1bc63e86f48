"""Whatever gxformat2's linter or Planemo's offline lint calls an error, validation does too."""

import importlib
import inspect
import json
import shutil
from pathlib import Path

import pytest
from galaxy.tool_util.verify.asserts import assertion_functions
from gxformat2 import lint

from gxsmith.document import load
from gxsmith.errors import GxsmithError
from gxsmith.submission.discovery import find_test_file
from gxsmith.submission.tests.terms import ASSERTIONS
from gxsmith.summary import summarize_workflow
from gxsmith.validation import validate_file
from support.mutations import WRONG_VALUES, mutated, routes

NATIVE = "top-species/top-species.ga"
FORMAT2 = "top-species-lab/top-species.gxwf.yml"
GALAXY_ACCEPTS = [
    (("tags",), "odd"),  # old exports join their tags with commas
    (("steps", "*", "workflow_outputs"), ["odd"]),  # and list bare port names
    (("*", "outputs", "*"), ["odd"]),  # a parameter's value can be a list
]
NAMED_BY_USERS = ("steps", "inputs", "outputs", "in", "input_connections", "post_job_actions")


def planemo(module="workflow_lint"):
    """Imported on use, as it takes seconds. Its other modules can be imported only after this one."""
    importlib.import_module("planemo.workflow_lint")
    return importlib.import_module(f"planemo.{module}")


def peer_errors(path, linters):
    context = planemo().WorkflowLintContext("silent")
    try:
        for linter in linters:
            context.lint(linter.__name__, linter, str(path))
    except Exception as error:
        return [repr(error)]
    return [str(message) for message in context.error_messages]


def structure(path, context):
    """Planemo's own, but without its guess of the format."""
    data = load(Path(path)).data
    is_format2 = not path.endswith(".ga")
    (lint.lint_format2_path if is_format2 else lint.lint_ga_path)(context, path)
    lint.lint_pydantic_validation(context, data, format2=is_format2)


def kinds_of_route(data):
    """One route of each kind, outside subworkflows, with the kind."""
    kinds = {}
    for route in routes(data):
        if not {"subworkflow", "run"} & set(route[:-1]):
            parents = (None, *route)
            kind = tuple(
                "*" if type(k) is int or p in NAMED_BY_USERS else k for p, k in zip(parents, route, strict=False)
            )
            kinds.setdefault(kind, route)
    return kinds.items()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "in_tests"), [(NATIVE, False), (FORMAT2, False), (NATIVE, True)])
def test_no_damage_that_a_peer_rejects_passes(examples, tmp_path, name, in_tests):
    workflow = shutil.copytree(examples, tmp_path / "examples") / name
    damaged = find_test_file(workflow) if in_tests else workflow
    data = load(damaged).data
    linters = [planemo()._lint_tsts] if in_tests else [structure]
    assert not peer_errors(workflow, linters)
    missed, rejected = [], 0
    for kind, route in kinds_of_route(data):
        for value in WRONG_VALUES:
            damaged.write_text(json.dumps(mutated(data, route, value)))
            status = validate_file(workflow).result().status
            try:
                summarize_workflow(workflow)
            except GxsmithError:
                assert status == "fail"
            errors = peer_errors(workflow, linters)
            rejected += bool(errors)
            if errors and status == "pass" and (kind, value) not in GALAXY_ACCEPTS:
                missed.append((route, value, errors[0]))
    assert rejected > 30
    assert not missed


@pytest.mark.slow
def test_the_corpus_fails_wherever_planemo_finds_an_error(corpus):
    linters = [structure, planemo()._lint_tool_versions]
    rejected = [path for path in corpus if peer_errors(path, linters)]
    assert rejected
    assert [path.name for path in rejected if validate_file(path).status == "pass"] == []


def test_assertions_are_those_of_galaxy():
    theirs = {}
    for name, function in assertion_functions.items():
        _, *parameters = inspect.signature(function).parameters.values()
        own = [parameter for parameter in parameters if parameter.name != "verify_assertions_function"]
        required = {p.name for p in own if p.default is p.empty and p.name != "children"}
        theirs[name.removeprefix("assert_")] = (required, {p.name for p in own})
    assert {name: (set(s.required), set(s.arguments)) for name, s in ASSERTIONS.items()} == theirs


@pytest.mark.slow
def test_test_files_are_found_in_planemos_order(tmp_path):
    runnable = planemo("runnable")
    workflow = tmp_path / "pond.gxwf.yml"
    names = [f"pond.gxwf{mark}{kind}" for mark in runnable.TEST_SUFFIXES for kind in runnable.TEST_EXTENSIONS]
    for name in reversed(names):
        (tmp_path / name).write_text("[]")
        theirs = runnable._tests_path(runnable.Runnable(str(workflow), runnable.RunnableType.galaxy_workflow))
        assert str(find_test_file(workflow)) == theirs == str(tmp_path / name)
