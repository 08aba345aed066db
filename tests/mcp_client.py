"""The MCP server, through the SDK's own client."""

import os
from contextlib import ExitStack, asynccontextmanager

from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from journal.agents.mcp.server import open_server
from journal.repo.opening import open_workspace
from tests.repository import COMMAND


class Tools:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, *, refused=False, **arguments):
        result = await self.client.call_tool(tool, arguments)
        (content,) = result.content
        assert result.is_error is refused, content.text
        assert len(content.text) <= 8000
        return content.text

    async def listed(self):
        return {tool.name: tool for tool in (await self.client.list_tools()).tools}


@asynccontextmanager
async def connected(repo, *flags, env=None, name="some-client", spawned=False, **options):
    """The installed command takes a second to start, so by default it runs in this process."""
    with ExitStack() as stack:
        if spawned or env:
            variables = {**os.environ, **(env or {})}
            server = StdioServerParameters(
                command=COMMAND, args=["mcp", *flags], cwd=repo.path, env=variables
            )
        else:
            workspace = open_workspace(str(repo.path))
            server = stack.enter_context(open_server(workspace, read_only="--read-only" in flags))
        introduction = Implementation(name=name, version="1")
        async with Client(server, client_info=introduction, **options) as client:
            yield Tools(client)
