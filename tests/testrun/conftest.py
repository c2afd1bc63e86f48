import json
import tempfile
from types import SimpleNamespace

import pytest

from support.testruns import stand_in_planemo


@pytest.fixture
def planemo(tmp_path, monkeypatch):
    return stand_in_planemo(tmp_path / "bin", monkeypatch)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The temp folder of gxsmith and its children."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def run(gxsmith, tmp_path):
    """``gxsmith test``. Gives the result's fields, with ``code``, ``stdout`` and ``stderr``."""

    def run(*arguments):
        done = gxsmith("test", *arguments, "-o", "out")
        fields = json.loads((tmp_path / "out/workflow-test-result.json").read_text())
        return SimpleNamespace(**fields, code=done.exit_code, stdout=done.stdout, stderr=done.stderr)

    return run
