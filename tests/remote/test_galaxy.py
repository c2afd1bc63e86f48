import pytest

from gxsmith.remote.galaxy import GalaxyServer
from gxsmith.remote.http import RemoteError
from support.server_install import RELEASE

pytestmark = pytest.mark.servers


def test_version_and_key(galaxy):
    assert GalaxyServer(galaxy.url).version() == RELEASE
    assert GalaxyServer(galaxy.url).whoami() is None
    assert GalaxyServer(galaxy.url, galaxy.key).whoami() == "tester"
    with pytest.raises(RemoteError) as caught:
        GalaxyServer(galaxy.url, "wrong-key").whoami()
    assert caught.value.status == 401
    assert "wrong-key" not in str(caught.value)


def test_only_the_exact_version_counts_as_installed(galaxy):
    server = GalaxyServer(galaxy.url, galaxy.key)
    assert server.has_tool("sort1", "1.2.0")
    assert server.has_tool("Show beginning1", "1.0.2")
    assert not server.has_tool("sort1", "9.9.9")
    assert not server.has_tool("example.org/repos/nobody/nothing/nothing/1.0", "1.0")
    assert server.tool("sort1", "9.9.9") is None
    assert server.tool_versions("Grep1") == ["1.0.1", "1.0.4"]
    assert server.tool_versions("pick_value")
    assert server.tool_versions("nothing") is None
