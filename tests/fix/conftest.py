"""Submissions to fix, and a fixed date."""

import pytest

from gxsmith.fix import fix_submissions
from support.submissions import submission


@pytest.fixture(autouse=True)
def fixed_day(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1798761600")  # 2027-01-01


@pytest.fixture
def make(tmp_path):
    return lambda changes=None: submission(tmp_path, changes)


@pytest.fixture
def fix():
    """Fix a folder, and check that a second run has nothing to do."""

    def run(path, unsafe=False):
        (result,) = fix_submissions([path], unsafe=unsafe).folders
        again = fix_submissions([path], unsafe=unsafe)
        assert again.patch.unified() == ""
        assert [one.check for one in again.remaining] == [one.check for one in result.remaining]
        return result

    return run
