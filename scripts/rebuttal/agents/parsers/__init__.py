"""One parser for each CLI's output, named by `parser` in tools.yaml."""

from importlib import import_module

from rebuttal.agents.parsers.base import Parser

__all__ = ["Parser", "parser_for"]


def parser_for(name: str) -> type[Parser]:
    parser: type[Parser] = getattr(import_module(f"{__name__}.{name}"), f"{name.title()}Parser")
    return parser
