"""What only Galaxy 26.1 imports passes, and is named. tests/galaxy/test_importer.py asks 26.0's own importer."""

import pytest

from gxsmith.validation import validate_file

WORKFLOW = """
class: GalaxyWorkflow
inputs: {{Table: data}}
outputs: {{Rows: {{outputSource: First/output}}}}
steps:
  First: {step}
"""


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("{type: pause, in: {input: Table}}", None),
        ("{type: pause, in: [{id: input, source: Table}]}", 'an upload of this file: step "First": "in" is a list'),
        ("{tool_id: cut, in: {input: Table}, out: [output]}", '"out" lists a port without "id"'),
        ("{type: pick_value, in: {input_0: Table}}", 'refuses the workflow: step "First": it is a pick_value step'),
        ("{run: 'https://example.org/inner.ga', in: {Rows: Table}}", "a subworkflow that is given by its address"),
    ],
)
def test_the_first_cause_is_named(tmp_path, step, expected):
    (tmp_path / "w.gxwf.yml").write_text(WORKFLOW.format(step=step))
    result = validate_file(tmp_path / "w.gxwf.yml")
    risks = [risk.risk for risk in result.not_checked if "26.0" in risk.risk]
    assert result.status == "pass"
    assert [expected in risk for risk in risks] == ([True] if expected else [])


@pytest.mark.parametrize("run", ["{'@import': inner.gxwf.yml}", "inner.gxwf.yml"])
def test_no_release_takes_a_subworkflow_from_another_file(tmp_path, run):
    inner = "{class: GalaxyWorkflow, inputs: {Rows: data}, outputs: {output: {outputSource: Rows}}, steps: {}}"
    (tmp_path / "inner.gxwf.yml").write_text(inner)
    (tmp_path / "w.gxwf.yml").write_text(WORKFLOW.format(step=f"{{run: {run}, in: {{Rows: Table}}}}"))
    findings = validate_file(tmp_path / "w.gxwf.yml").diagnostics
    assert [(found.severity, found.check) for found in findings] == [("error", "subworkflow-in-file")]
