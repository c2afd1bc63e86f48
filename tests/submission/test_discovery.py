"""Which files of a folder are workflows."""

import pytest

from gxsmith.submission.discovery import find_workflows, workflows_in


@pytest.mark.parametrize("name", ["X.GA", "x.Ga", "X.GXWF.YML"])
def test_an_extension_in_capitals_is_listed(tmp_path, name):
    for each in (name, "X.GAP"):
        (tmp_path / each).write_text("{}")
    assert find_workflows([tmp_path]) == workflows_in(tmp_path) == [tmp_path / name]
