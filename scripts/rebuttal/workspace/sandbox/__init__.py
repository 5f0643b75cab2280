"""Runs a model's script on a copy of the project, where it can reach nothing else."""
