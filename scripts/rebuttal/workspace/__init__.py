"""The user's project: its git repository, and what has changed there."""
