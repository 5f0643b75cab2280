"""Pure functions that show a `Run`: as Markdown, JSON, a page, or in a terminal."""
