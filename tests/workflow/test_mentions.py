"""The names that a ``when`` expression reads."""

import pytest

from gxsmith.workflow.mentions import when_inputs, with_when_inputs_renamed


@pytest.mark.parametrize("new", ["flag", "Run it"])
@pytest.mark.parametrize("read", ["inputs.old", "inputs?.old", "inputs['old']", 'inputs[ "old" ]', "inputs?.['old']"])
def test_a_rename_follows_every_spelling_that_is_read(read, new):
    expression = f"$({read} && inputs.older)"
    assert when_inputs(expression) == ["old", "older"]
    assert when_inputs(with_when_inputs_renamed(expression, {"old": new})) == [new, "older"]
