"""Hook adapters, set-up and the MCP server."""
