"""Text from outside: reading it, cleaning it, and telling prose from code."""
