"""A custom tool: its reply is its standard output."""

from rebuttal.agents.parsers.base import Parser

PlainParser = Parser
