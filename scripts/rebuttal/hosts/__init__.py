"""The doors that another program comes in by: an MCP server, and the plan gate."""
