"""Start ``gxsmith mcp`` and talk to it with the SDK's own client, from tests that are not asynchronous."""

import json
import os
import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters


class Agent:
    """The client checks every result against the tool's output schema."""

    def __init__(self, portal, client, root):
        self.portal, self.client, self.root = portal, client, root

    def start(self, tool, /, **arguments):
        """A future of the raw result."""
        plain = json.loads(json.dumps(arguments, default=str))
        return self.portal.start_task_soon(self.client.call_tool, tool, plain)

    def raw(self, tool, /, **arguments):
        return self.start(tool, **arguments).result()

    def call(self, tool, /, **arguments):
        result = self.raw(tool, **arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def error(self, tool, /, **arguments):
        result = self.raw(tool, **arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text

    def whole(self, result, field):
        """A field with all of its pages."""
        value = result[field]
        rest = next((rest for rest in result.get("more", ()) if rest["field"] == field), None)
        return value + self.whole(self.call("more", cursor=rest["cursor"]), "page") if rest else value

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}


@contextmanager
def connected(root, *options, cache, mode="auto"):
    """An agent whose server has this root. The server can reach loopback only."""
    kept = {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}
    nowhere = dict.fromkeys(("http_proxy", "https_proxy", "GITHUB_API_URL"), "http://127.0.0.1:9")
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "gxsmith", "mcp", "--root", str(root), *map(str, options)],
        env=kept | nowhere | {"no_proxy": "127.0.0.1", "XDG_CACHE_HOME": str(cache)},
    )
    client = Client(server, mode=mode, read_timeout_seconds=120)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client, root)
