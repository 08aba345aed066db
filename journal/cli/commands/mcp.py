"""`mcp`. The MCP library loads with this module."""

from argparse import ArgumentParser

from journal.agents.mcp.server import open_server
from journal.cli.call import Call, Runner


def mcp_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "An agent starts this by itself, once `journal setup` has connected it."
    parser.add_argument("--read-only", action="store_true", help="offer only the tools that read")

    def run(call: Call) -> None:
        with open_server(call.workspace, read_only=call.args.read_only) as server:
            server.run()

    return run
