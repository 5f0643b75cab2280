"""Saved runs: the journal, its fold into `Run`, run folders and their locks."""
