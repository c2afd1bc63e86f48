"""``show`` and ``explain``."""

import json

import pytest
import yaml

from support.editing import WORKFLOWS, made
from support.sieves import write_sieves


@pytest.mark.parametrize("name", WORKFLOWS)
def test_all_that_is_shown_can_be_pasted_into_an_edit(gxsmith, name):
    shown = yaml.safe_load(gxsmith("show", WORKFLOWS[name]).stdout)
    assert json.loads(gxsmith("show", WORKFLOWS[name], "--format", "json").stdout) == {"version": 1} | shown
    edits = [{"kind": "rewire", **output} for output in shown["outputs"]]
    for step in shown["steps"]:
        anchor = {"step": step["step"]}
        edits += [{"kind": "rewire", **anchor, "port": port, "source": source} for port, source in step["in"].items()]
        edits += [{"kind": "set-action", **anchor, **action} for action in step.get("actions", ())]
        values = step.get("parameters", {}).items()
        edits += [{"kind": "change-parameter", **anchor, "parameter": key, "value": value} for key, value in values]
    assert len(edits) > 30
    assert {outcome.status for outcome in made(WORKFLOWS[name], *edits).outcomes} == {"unchanged"}


def test_a_definition_adds_ports_and_choices(gxsmith, tmp_path, own_tools):
    path = write_sieves(tmp_path, "gxformat2", ("A", "sieve_added", {}), ("B", "sieve_moved", {}))
    [step] = yaml.safe_load(gxsmith("show", path, "A", "--tool-dir", own_tools).stdout)["steps"]
    assert (step["ports"], step["choices"]) == (["kept"], {"mode": ["keep", "drop"]})


def test_explain(gxsmith):
    assert "Fails:" in gxsmith("explain", "cycle").stdout
    assert "`source` (required)" in gxsmith("explain", "rewire").stdout
    assert 'did you mean "cycle"' in gxsmith("explain", "cycles").stderr
    assert {"cycle", "rewire"} <= {line.split()[0] for line in gxsmith("explain").stdout.splitlines()}


def test_the_default_of_a_connection_outweighs_the_stored_value(gxsmith, tmp_path):
    step = {"tool_id": "Show beginning1", "in": {"lineNum": {"default": 7}}, "state": {"lineNum": 1}}
    (tmp_path / "head.gxwf.yml").write_text(yaml.safe_dump({"class": "GalaxyWorkflow", "steps": {"Head": step}}))
    [shown] = yaml.safe_load(gxsmith("show", "head.gxwf.yml").stdout)["steps"]
    assert shown["parameters"] == {"lineNum": 7}
