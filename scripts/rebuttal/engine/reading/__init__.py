"""The parts from which a reply's markers and citations are read and checked."""
