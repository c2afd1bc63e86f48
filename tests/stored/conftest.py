import shutil
from pathlib import Path

import pytest


@pytest.fixture
def stored(tmp_path, examples, monkeypatch):
    """Work in a copy of the files of 0.1.0, with the examples beside them."""
    shutil.copytree(Path(__file__).with_name("0.1.0"), tmp_path, dirs_exist_ok=True)
    shutil.copytree(examples, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
