"""Fixtures for every test: the loopback guard, the command line, and the outside reference material."""

import os
import tarfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from filelock import FileLock
from hypothesis import HealthCheck, settings
from pytest_socket import socket_allow_hosts

from gxsmith.cli.main import cli
from support.servers import filled_shed, galaxy, own_tools, stock_tools, tool_shed  # noqa: F401 (fixtures)

settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch, tmp_path_factory):
    """Refuse connections to other hosts, and keep the user's settings and cache away from the test."""
    socket_allow_hosts(["127.0.0.1", "::1"], allow_unix_socket=True)
    # Child processes are past the reach of that guard. They get a proxy on loopback where nothing listens.
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.setenv(name, "http://127.0.0.1:9")
        monkeypatch.setenv(name.upper(), "http://127.0.0.1:9")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "127.0.0.1,localhost,::1")
    for name in ("GITHUB_TOKEN", "GH_TOKEN", "GALAXY_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("GITHUB_API_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def gxsmith(tmp_path, monkeypatch):
    """Run the command line in an empty folder. The result has exit_code, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=None):
        return CliRunner().invoke(cli, [str(argument) for argument in arguments], input=input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session")
def shared():
    """Reference material that is other people's work, and so not in this repository."""
    folder = os.environ.get("GXSMITH_SHARED")
    if not folder:
        pytest.skip("set GXSMITH_SHARED to the folder of reference material")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def iwc(shared, tmp_path_factory):
    """IWC's workflows and history, unpacked once: corpus/, edits/ and reviews/. Copy before changing anything."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "iwc"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            with tarfile.open(shared / "iwc" / "iwc.tar.xz") as archive:
                archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="session")
def corpus(iwc):
    """The path of every workflow on IWC's main branch."""
    return sorted((iwc / "corpus" / "workflows").rglob("*.ga"))
