"""Keys and actions that Galaxy passes over, and tools without a version."""

import pytest
from gxformat2.schema import gxformat2 as schema

from gxsmith.validation import validate_file
from gxsmith.validation.rules import unknown_keys
from gxsmith.workflow.format2 import keys as format2_keys
from support.submissions import submission

STEP = "workflow > steps > Drop the header"


def findings(root, changes, check):
    (path,) = submission(root, changes).glob("*.gxwf.yml")
    return [found for found in validate_file(path).diagnostics if found.check == check]


@pytest.mark.parametrize(
    ("route", "value", "meant"),
    [
        ("workflow > licence", "MIT", "license"),
        ("workflow > inputs > Sighting table > optionnal", True, "optional"),
        ("workflow > inputs > Number of species > maximum", 9, "max"),
        ("workflow > outputs > Top species > docs", "The best", "doc"),
        (f"{STEP} > out", {"out_file1": {"hidden": True}}, "hide"),
        (f"{STEP} > out", [{"id": "out_file1", "add_tag": ["a"]}], "add_tags"),
        (f"{STEP} > in > num_lines", {"defualt": 2}, "default"),
    ],
)
def test_a_misspelt_key_gets_a_warning_at_any_level(tmp_path, route, value, meant):
    (found,) = findings(tmp_path, {route: value}, "key-unknown")
    assert (found.severity, found.hint) == ("warning", f'did you mean "{meant}"?')


def test_a_range_means_nothing_on_a_dataset(tmp_path):
    assert findings(tmp_path, {"workflow > inputs > Sighting table > min": 1}, "key-unknown")


def test_keys_of_the_authors_own_are_left_alone(tmp_path):
    assert not findings(tmp_path, {"workflow > x-shared": {"a": 1}, f"{STEP} > _note": "why"}, "key-unknown")


@pytest.mark.parametrize(
    ("model", "known"),
    [
        (schema.GalaxyWorkflow, format2_keys.WORKFLOW_KEYS),
        (schema.WorkflowInputParameter, format2_keys.NUMBER_KEYS),
        (schema.WorkflowOutputParameter, format2_keys.OUTPUT_KEYS),
        (schema.WorkflowStep, format2_keys.STEP_KEYS),
        (schema.WorkflowStepInput, unknown_keys._ENTRY_KEYS["in"]),
        (schema.WorkflowStepOutput, unknown_keys._ENTRY_KEYS["out"]),
    ],
)
def test_every_key_of_gxformat2_is_known(model, known):
    assert {field.alias or name for name, field in model.model_fields.items()} <= set(known)


def test_an_action_on_a_port_that_the_tool_lacks(tmp_path):
    (found,) = findings(tmp_path, {f"{STEP} > out": {"outfile1": {"rename": "Rows"}}}, "action-ignored")
    assert found.hint == 'did you mean "out_file1"?'


@pytest.mark.parametrize(
    "changes",
    [
        {f"{STEP} > out": {"out_file1": {"rename": "Rows"}}},
        {f"{STEP} > out": {"any": {"delete_intermediate_datasets": True}}},
        {f"{STEP} > out": {"rows": {"hide": True}}, f"{STEP} > tool_id": "behead"},
    ],
)
def test_an_action_that_works_or_may_work(tmp_path, changes):
    assert not findings(tmp_path, changes, "action-ignored")


@pytest.mark.parametrize(
    ("step", "count"),
    [
        ({"tool_id": "shed.example.org/repos/demo/copy/copy"}, 1),
        ({"tool_id": "shed.example.org/repos/demo/copy/copy", "tool_version": "1.0"}, 0),
        ({"tool_id": "cat1"}, 0),
    ],
)
def test_only_a_shed_tool_needs_a_version(tmp_path, step, count):
    assert len(findings(tmp_path, {"workflow > steps > Copy": step}, "tool-unpinned")) == count
