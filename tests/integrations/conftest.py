import os
import sys
from pathlib import Path

import pytest


@pytest.fixture
def installed(monkeypatch):
    """Child processes find this environment's gxsmith, and no git settings of the user's."""
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
