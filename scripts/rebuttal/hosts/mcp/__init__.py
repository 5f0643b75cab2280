"""`debate mcp`: debates as tools of the Model Context Protocol. Only server.py needs the SDK."""
