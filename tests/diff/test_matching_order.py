import json

from gxsmith.diff import compare
from gxsmith.workflow import load_workflow


def chain(path, *steps):
    """Each step is its tool, and the number of the step that feeds it or None."""
    made = {
        str(number): {
            "id": number,
            "type": "tool",
            "tool_id": tool,
            "tool_state": '{"mode": "same"}',
            "input_connections": {} if feeder is None else {"input": {"id": feeder, "output_name": "out"}},
        }
        for number, (tool, feeder) in enumerate(steps)
    }
    path.write_text(json.dumps({"a_galaxy_workflow": "true", "format-version": "0.1", "steps": made}))
    return load_workflow(path)


def test_a_common_feeder_outweighs_equal_settings(tmp_path):
    old = chain(tmp_path / "old.ga", ("gone", None), ("split", 0), ("rules", 1))
    new = chain(tmp_path / "new.ga", ("fresh", None), ("other", 0), ("rules", 1), ("split", 0), ("rules", 3))
    assert {now.index: was.index for now, was in compare(old, new).pairs.items()} == {3: 1, 4: 2}
