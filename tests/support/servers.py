"""Fixtures for a real Galaxy and a real Tool Shed. A test that uses one carries the marker ``servers``.

Starting them takes a minute or two. To pay that once, keep them up in another terminal and paste the lines it prints:

    cd tests && python -m support.servers [galaxy] [shed]
"""

import os
import signal
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from support.server_install import stock_tool_folder

__all__ = ["filled_shed", "galaxy", "own_tools", "stock_tools", "tool_shed"]

_PREFIX = "GXSMITH_TEST_"


@pytest.fixture(scope="session")
def stock_tools():
    """The folder of Galaxy's stock tool XML, for ``--tool-dir``. No server is started."""
    return stock_tool_folder()


@pytest.fixture(scope="session")
def galaxy(tmp_path_factory):
    """A Galaxy: ``url``, ``key``, ``admin_key``, ``stock_tools`` and ``api(method, path, ...)``."""
    from support.server_start import Galaxy, running_galaxy

    if settings := _named_server("GALAXY", Galaxy):
        yield Galaxy(**settings)
    else:
        with running_galaxy(tmp_path_factory.mktemp("galaxy")) as server:
            yield server


@pytest.fixture(scope="session")
def tool_shed(tmp_path_factory):
    """A Tool Shed: ``url`` and ``admin_key``."""
    from support.server_start import ToolShed, running_tool_shed

    if settings := _named_server("SHED", ToolShed):
        yield ToolShed(**settings)
    else:
        with running_tool_shed(tmp_path_factory.mktemp("shed")) as server:
            yield server


@pytest.fixture(scope="session")
def own_tools(tmp_path_factory):
    """A folder with every version of the tools in ``support.shed_tools``, for ``--tool-dir``."""
    from support.shed_tools import write_tools

    return write_tools(tmp_path_factory.mktemp("own-tools"))


@pytest.fixture(scope="session")
def filled_shed(tool_shed):
    """The Tool Shed with those tools published and indexed. ``shed_id(filled_shed, tool, version)`` gives an id."""
    from support.shed_tools import TOOLS, publish

    publish(tool_shed, TOOLS)
    return tool_shed


def _named_server(kind, record):
    """The settings of a server that is already up, if the environment names one."""
    names = {field: f"{_PREFIX}{kind}_{field.upper()}" for field in record._fields}
    settings = {field: os.environ[name] for field, name in names.items() if os.environ.get(name)}
    if "url" not in settings:
        return None
    if urlsplit(settings["url"]).hostname not in ("127.0.0.1", "localhost", "::1"):
        pytest.fail(f"{names['url']} must be on loopback, because the tests write to the server")
    return settings


def _keep_up(kinds):
    from support.server_start import running_galaxy, running_tool_shed

    starters = {"galaxy": running_galaxy, "shed": running_tool_shed}
    if unknown := set(kinds) - set(starters):
        sys.exit(f"unknown server {min(unknown)}: choose from {', '.join(starters)}")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with ExitStack() as stack:
        for kind in kinds or starters:
            root = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=f"gxsmith-{kind}-")))
            for field, value in stack.enter_context(starters[kind](root))._asdict().items():
                print(f"export {_PREFIX}{kind.upper()}_{field.upper()}={value}", flush=True)
        signal.pause()


if __name__ == "__main__":
    _keep_up(sys.argv[1:])
