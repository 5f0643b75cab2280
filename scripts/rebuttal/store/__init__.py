"""Saved runs: their journals, their locks, and the folder that holds them all."""
