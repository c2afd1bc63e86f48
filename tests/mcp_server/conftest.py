"""Two servers on one root, of which one may write. Each test gets its own copy of the examples in that root."""

import shutil
import tempfile
from pathlib import Path

import pytest

from support.mcp_client import connected


@pytest.fixture(scope="session")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served") / "root"
    folder.mkdir()
    return folder


@pytest.fixture(scope="session")
def reader(root):
    with connected(root, cache=root.parent / "cache") as agent:
        yield agent


@pytest.fixture(scope="session")
def writer(root):
    """It opens with the handshake of the older protocol versions, so that both ways are tested."""
    with connected(root, "--allow-writes", cache=root.parent / "cache", mode="legacy") as agent:
        yield agent


@pytest.fixture
def here(root, examples, monkeypatch):
    """The copy, as a path from the root, which is the current folder."""
    folder = Path(tempfile.mkdtemp(dir=root))
    shutil.copytree(examples, folder, dirs_exist_ok=True)
    monkeypatch.chdir(root)
    return Path(folder.name)


@pytest.fixture
def workflow(here):
    return here / "top-species" / "top-species.ga"
