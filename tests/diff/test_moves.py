"""A parameter that moves with its tool's version is told as moved, to every place that it went to."""

import json

import pytest

from gxsmith.diff import compare
from gxsmith.diff.moves import with_moves
from gxsmith.review.heuristics.change_size import measure_change
from gxsmith.update.changelog_entry import release_notes
from support.editing import as_native, view
from support.shed_tools import tool_xml, write_tools

KEYS = '<repeat name="keys" title="Keys"><param name="column" type="text"/>%s</repeat>'
CASE = '<param name="case" type="integer" value="%d"/>'
READS = '<param name="reads" type="data" format="txt"/>'
OLD = {"case": 5, "keys": [{"column": "a"}, {"column": "b"}]}
NEW = {"keys": [{"column": "a", "case": 5}, {"column": "b", "case": 5}]}
MOVED = '"case" moved to "keys_0|case" and "keys_1|case"'


def workflow(version, state, port="reads", tool="sorter", source="In"):
    step = {"tool_id": tool, "tool_version": version, "state": state, "in": {port: source}}
    inputs = {"In": "data", "Other": "data"}
    return json.dumps({"class": "GalaxyWorkflow", "inputs": inputs, "outputs": {}, "steps": {"Sort": step}})


def told(new):
    changes = with_moves(compare(view(workflow("1", OLD)), view(new)).changes)
    return [change.sentence.removeprefix('step "Sort": ') for change in changes if change.kind != "tool"]


@pytest.mark.parametrize("convert", [str, as_native])
def test_values_and_connections_that_only_moved_are_told_once(gxsmith, tmp_path, convert):
    old, new = convert(workflow("1", OLD)), convert(workflow("2", NEW, "adv|reads"))
    (tmp_path / "old.yml").write_text(old)
    (tmp_path / "new.yml").write_text(new)
    phrases = ['sorter version changed from "1" to "2"', MOVED, '"reads" moved to "adv|reads"']
    lines = gxsmith("diff", "old.yml", "new.yml").stdout.splitlines()
    assert [line.strip() for line in lines[1:-1]] == phrases
    assert lines[-1].startswith("3 changes, 1 in behaviour.")
    assert len(measure_change(view(old), view(new)).diff.changes) == len(phrases)
    [note] = release_notes([(view(old), view(new))], []).parts
    assert note.phrases == phrases[:1]
    values = json.loads(gxsmith("diff", "old.yml", "new.yml", "--format", "json").stdout)
    assert [move["message"] for move in values["moves"]] == phrases[1:]
    assert {change["kind"] for change in values["changes"]} == {"tool", "parameter", "rewire"}
    assert "moved to" in gxsmith("diff", "old.yml", "new.yml", "--format", "html").stdout


def test_a_move_hides_no_other_value_or_source():
    uneven = {"keys": [{"column": "a", "case": 5}, {"column": "b", "case": 0}]}
    assert told(workflow("2", uneven)) == ['"case" moved to "keys_0|case"', '"keys_1|case" set to 0']
    assert told(workflow("2", {"keys": OLD["keys"], "adv": {"case": 0}})) == [
        '"case" removed (was 5)',
        '"adv|case" set to 0',
    ]
    assert "moved to" not in str(told(workflow("2", OLD, "adv|reads", source="Other")))


@pytest.mark.parametrize("new", [workflow("1", NEW), workflow("2", NEW, tool="other")], ids=["same", "other tool"])
def test_only_a_new_version_moves_a_parameter(new):
    assert told(new) == ['"case" removed (was 5)', '"keys_0|case" set to 5', '"keys_1|case" set to 5']


def test_a_value_left_to_the_run_reads_as_a_value():
    state = OLD | {"more": {"__class__": "RuntimeValue"}}
    assert told(workflow("1", state)) == ['"more" set to a value asked for at run time']


def test_an_upgrade_reports_each_instance_that_gets_a_value(gxsmith, tmp_path):
    inputs = {"1": READS + CASE % 0 + KEYS % "", "2": READS + KEYS % (CASE % 1)}
    tools = write_tools(tmp_path / "tools", {"sorter": {v: tool_xml("sorter", v, each) for v, each in inputs.items()}})
    (tmp_path / "sort.ga").write_text(as_native(workflow("1", OLD)))
    result = gxsmith("upgrade", "sort.ga", "--tool-dir", tools, "--offline", "--format", "markdown")
    assert "`case` has moved to `keys_0|case` and `keys_1|case`\n" in result.stdout
    assert "the default of `keys_1|case` went from" in result.stdout
    assert 'moved: "case" to "keys_0|case" and "keys_1|case"' in result.stderr
