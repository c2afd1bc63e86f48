"""Whatever stands in a field, every command answers with a result or a message."""

import json
import random

import pytest

from gxsmith.document import dump_yaml, load
from support.mutations import WRONG_VALUES, mutated, routes
from support.whole_jobs import EXAMPLES, copy_example

VALUES = (*WRONG_VALUES, True, "", [], {}, [None], -1, float("inf"), float("nan"), [{"odd": 1}], "a\0/" + "x" * 300)


def run_everything(gxsmith, workflow, file, route, value, clean):
    """The fixture lets any exception through, so each call is a check."""
    saved, data = file.read_bytes(), mutated(load(file).data, route, value)
    file.write_text(json.dumps(data) if file.suffix == ".ga" else dump_yaml(data), encoding="utf-8")
    for arguments in (
        ("review", workflow, "-o", "-"),
        ("validate", workflow),
        ("show", workflow),
        ("summarize", workflow, "-o", "out"),
        ("update", workflow, "changes.yml", "--dry-run", "--release", "--offline"),
        ("update", workflow, clean, "--dry-run", "--offline"),
        ("apply", workflow, "changes.yml", "-o", "out"),
        ("apply", workflow, "adding.yml", "-o", "out"),
        ("plan", workflow, "changes.yml", "-o", "out"),
        ("diff", clean, workflow, "--format", "changeset"),
        ("upgrade", workflow, "--dry-run", "--offline"),
    ):
        result = gxsmith(*arguments)
        assert result.exit_code in (0, 1) or result.stderr, (arguments, route, value)
    file.write_bytes(saved)


@pytest.fixture
def example(examples, tmp_path):
    (tmp_path / "adding.yml").write_text("edits: [{kind: add-input, label: More, type: data}]")
    return lambda form: (copy_example(examples, form, tmp_path), examples.joinpath(*EXAMPLES[form]))


@pytest.mark.parametrize("count", [10, pytest.param(400, marks=pytest.mark.slow)])
@pytest.mark.parametrize("form", EXAMPLES)
def test_a_sample_of_all_fields(gxsmith, example, tmp_path, form, count):
    workflow, clean = example(form)
    files = sorted({workflow, tmp_path / "changes.yml", *workflow.parent.glob("*.yml")})
    cases = [(file, route, value) for file in files for route in routes(load(file).data) for value in VALUES]
    for case in random.Random(count).sample(cases, count):
        run_everything(gxsmith, workflow, *case, clean)


@pytest.mark.parametrize(
    ("form", "in_tests", "route", "value"),
    [
        ("ga", False, ("steps",), ""),
        ("ga", False, ("steps", "3", "workflow_outputs"), 7),
        ("ga", False, ("steps", "0", "position", "top"), float("inf")),
        ("ga", False, ("comments", 0, "position", 0), float("nan")),
        ("ga", False, ("steps", "1", "tool_state"), '{"parameter_type": "odd"}'),
        ("ga", False, ("steps", "6", "post_job_actions", "RenameDatasetActionout_file1", "output_name"), ""),
        ("gxformat2", False, ("outputs",), {"odd": "odd"}),
        ("gxformat2", True, (0, "outputs", "Top species", "asserts", "has_n_lines"), ["odd"]),
    ],
)
def test_fields_that_are_easy_to_trust(gxsmith, example, form, in_tests, route, value):
    workflow, clean = example(form)
    file = workflow.with_name(f"{workflow.stem}-tests.yml") if in_tests else workflow
    run_everything(gxsmith, workflow, file, route, value, clean)
