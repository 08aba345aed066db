"""What connects a repository to one agent."""

from collections.abc import Mapping
from typing import NamedTuple


class Hook(NamedTuple):
    event: str
    timeout: int  # in the agent's own unit
    matcher: str = ""


class Connection(NamedTuple):
    agent: str
    title: str
    hooks_file: str
    hooks: tuple[Hook, ...]
    mcp_file: str
    mcp_entry: Mapping[str, object]
    approval: str  # what the user still has to do in the agent
    flat_hooks: bool = False  # an event lists commands, rather than groups of them
    instructions_file: str = ""  # that the agent reads in place of AGENTS.md
    import_line: str = ""  # that makes it read AGENTS.md too
    has_status_line: bool = False
