"""The parts of accuracy.py. docs/accuracy.md describes the method."""
