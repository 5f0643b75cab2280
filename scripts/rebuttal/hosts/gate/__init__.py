"""The plan gate: a hook that has a plan reviewed before its host offers it to the user."""
