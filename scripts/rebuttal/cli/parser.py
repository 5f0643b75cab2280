"""An argument parser whose errors are ours, and the kinds of value that flags take."""

import argparse
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from rebuttal.errors import UsageError, did_you_mean, nearest


class _Show(argparse.Action):
    """Prints the text that its `const` makes, and exits."""

    def __init__(self, option_strings: Sequence[str], **more: Any) -> None:
        super().__init__(option_strings, nargs=0, **more)

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(self.const(), end="")
        parser.exit()


class Parser(argparse.ArgumentParser):
    """Takes flags and words in any order, and suggests the flag that was meant."""

    def keep_help_short(self, usual: Sequence[str]) -> None:
        """Has --help show only these flags, in this order, and --help-all the rest as well."""
        short = partial(self._help_for, usual)
        self.add_argument("-h", "--help", action=_Show, const=short, help="show the usual flags")
        self.add_argument("--help-all", action=_Show, const=self.format_help, help="show this")

    def _help_for(self, flags: Sequence[str]) -> str:
        formatter = self._get_formatter()
        formatter.add_text(self.description)
        formatter.start_section("usual options")
        formatter.add_arguments([self._option_string_actions[flag] for flag in flags])
        formatter.end_section()
        formatter.add_text(f"Every flag: {self.prog} --help-all")
        return formatter.format_help()

    def error(self, message: str) -> NoReturn:
        """Raises UsageError rather than exiting."""
        raise UsageError(f'{message.removeprefix("argument ")}. See "{self.prog} --help".')

    @property
    def flags(self) -> dict[str, bool]:
        """Each long flag, and whether it takes a value."""
        actions = self._option_string_actions.items()
        return {name: action.nargs != 0 for name, action in actions if name.startswith("--")}

    def read(self, argv: list[str]) -> argparse.Namespace:
        """The flags' values, with everything else in `words`. After `--`, all is words."""
        end = argv.index("--") if "--" in argv else len(argv)
        args, unknown = self.parse_known_intermixed_args(argv[:end])
        for word in unknown:
            if word.startswith("-"):
                raise self._no_such_flag(word.partition("=")[0])
        args.words = [*args.words, *unknown, *argv[end + 1 :]]
        return args

    def _no_such_flag(self, flag: str) -> UsageError:
        match = nearest(flag, self.flags)
        fix = f"Did you mean {match}?" if match else f'See "{self.prog} --help".'
        return UsageError(
            f"There is no flag {flag} here. {fix} "
            "If it is part of your text, put the text in quotes."
        )


def _number(
    kind: Callable[[str], float], allowed: Callable[[float], bool], wanted: str
) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not (abs(value) < math.inf and allowed(value)):
            raise argparse.ArgumentTypeError(f'expected {wanted}, not "{text}"')
        return value

    return read


ABOVE_ZERO = _number(float, lambda value: value > 0, "a number above 0")
FROM_ZERO = _number(float, lambda value: value >= 0, "a number of at least 0")
WHOLE_FROM_ZERO = _number(int, lambda value: value >= 0, "a whole number of at least 0")
WHOLE_FROM_ONE = _number(int, lambda value: value >= 1, "a whole number of at least 1")


def one_of(*names: str) -> Callable[[str], str]:
    """Reads one of these names, in any letter case."""

    def read(text: str) -> str:
        if text.lower() not in names:
            hint = did_you_mean(text, names).rstrip(".")
            raise argparse.ArgumentTypeError(f'"{text}" is not valid. {hint}')
        return text.lower()

    return read
