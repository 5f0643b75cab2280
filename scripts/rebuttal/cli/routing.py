"""Finds the subcommand that the arguments mean, and reads its flags and words."""

import argparse
import os
import re
import shlex
from importlib import import_module
from itertools import pairwise

from rebuttal.cli.arguments import ALIASES, SUBCOMMANDS, parser_for
from rebuttal.cli.fitting import SHAPES, THE_LATEST, Line, looks_like_a_path, looks_like_an_id
from rebuttal.cli.inline_flags import (
    doubtful_flags,
    split_as_typed,
    split_flags,
    split_like_a_shell,
)
from rebuttal.cli.wildcards import repeat_flags_for_wildcards
from rebuttal.errors import UsageError, nearest
from rebuttal.text.files import read_document

__all__ = ["looks_like_an_id", "route"]

DEFAULT = "run"
TAKES_A_PLAN = "review"
NAMES = (*SUBCOMMANDS, *ALIASES)
SHORT_FLAGS_WITH_A_VALUE = ("-c", "-r", "-o")
INSTEAD_OF_A_PLAN = {
    "-",
    "--",
    "--stdin",
    "--uncommitted",
    "--base",
    "--commit",
    "--pr",
    "--exclude",
}
NEAR = 0.8  # how like a subcommand a word must be to count as its misspelling

# What people try from habit, under our nearest command. Alone, none of these is worth a debate.
HABITS = {
    "--help": "help usage man commands options ? h",
    "--version": "version v",
    "ask": "opinion opinions consult query question",
    "cancel": "stop kill abort quit exit pause halt",
    "chat": "talk followup",
    "delete": "clean cleanup clear prune purge gc rm remove reset del forget",
    "demo": "example tutorial try",
    "doctor": "init setup install uninstall update upgrade config configure settings check test "
    "login logout auth whoami tools models",
    "export": "save share print",
    "gate": "hook hooks enable disable",
    "list": "ls ll dir history runs search find",
    "mcp": "serve server",
    "recheck": "verify retest rereview re-review re-check",
    "reopen": "rerun redo again revise amend appeal rejudge re-open",
    "resume": "continue retry restart go next",
    "answer": "reply respond yes no y n ok",
    "run": "new create begin debate",
    "show": "apply accept fix view cat open get log logs diff last latest result results "
    "verdict report summary transcript output",
    "status": "ps info state progress jobs",
    "watch": "tail follow attach",
}
STANDS_FOR_A_RUN = ("all", "last", "latest", "runs")  # "clean all", "continue last"

LONGEST_COMMAND = 20_000  # characters. A longer text is a request, whatever its first word.
FLAG_THEN_WORDS = re.compile(r"--[\w-]+=\S+ ")  # "--rounds=3 tabs or spaces"


def route(argv: list[str]) -> tuple[str, argparse.Namespace]:
    """The subcommand's name and its arguments. Whatever names no subcommand is a request.

    The arguments' `warnings` say where we had to guess what was a flag.
    """
    argv = repeat_flags_for_wildcards(argv, wants_a_file=_needs_a_plan(argv))
    named, rest = _take_subcommand(argv)
    if named in (None, DEFAULT):
        return _route_a_request(rest, named is not None)
    if named in SHAPES and not _line_of(named, rest, separate=True).fits(named):
        return _route_a_request(argv, explicit=False, in_quotes=False)
    args = parser_for(named).read(rest)
    args.warnings = []
    return named, args


def _line_of(name: str, argv: list[str], separate: bool) -> Line:
    """The words among a subcommand's arguments, whether the flags are its own or a request's."""
    takes_a_value = _flags_of(DEFAULT) | _flags_of(name)
    end = argv.index("--") if "--" in argv else len(argv)
    words, config = [], None
    for previous, word in pairwise(["", *argv[:end]]):
        if previous in ("-c", "--config") or word.startswith("--config="):
            config = word.removeprefix("--config=")
        if not word.startswith("-") and not takes_a_value.get(previous):
            words.append(word)
    return Line(words + argv[end + 1 :], separate=separate, config=config)


def _flags_of(name: str) -> dict[str, bool]:
    """Whether each flag of a subcommand takes a value."""
    return parser_for(name).flags | dict.fromkeys(SHORT_FLAGS_WITH_A_VALUE, True)


def _needs_a_plan(argv: list[str]) -> bool:
    """Whether this reviews a plan, and no argument outside a flag's files can be that plan."""
    named, rest = _take_subcommand(repeat_flags_for_wildcards(argv, wants_a_file=False))
    given = re.split("[ =]", " ".join(rest))
    reviews = named == TAKES_A_PLAN or ("--format", TAKES_A_PLAN) in pairwise(given)
    has_a_subject = _first_word(rest) is not None or INSTEAD_OF_A_PLAN.intersection(given)
    return reviews and not has_a_subject


def _take_subcommand(argv: list[str]) -> tuple[str | None, list[str]]:
    """The subcommand, if the first word names one, and the other arguments."""
    place = _first_word(argv)
    if place is None or argv[place] not in NAMES:
        return None, argv
    return ALIASES.get(argv[place], argv[place]), argv[:place] + argv[place + 1 :]


def _first_word(argv: list[str]) -> int | None:
    """The place of the first argument that is neither a flag nor a flag's value."""
    takes_a_value = _flags_of(DEFAULT)
    previous = ""
    for place, word in enumerate(argv):
        if word == "--":
            break
        if not word.startswith("-") and not takes_a_value.get(previous):
            return place
        previous = word
    return None


def _route_a_request(
    argv: list[str], explicit: bool, in_quotes: bool = True
) -> tuple[str, argparse.Namespace]:
    """Reads a request, which may hold flags or turn out to be a subcommand `in_quotes`."""
    parser = parser_for(DEFAULT)
    opening, argv = _take_requests_that_open_with_a_flag(argv)
    args = parser.read(argv)
    text = " ".join(opening + args.words)
    warnings = doubtful_flags(argv, args.words, parser.flags)
    if args.request_file:
        in_the_file = read_document(args.request_file, _context_limit(args.config), warnings.append)
        text = f"{text} {in_the_file}".strip()

    flags = [word for word in argv if word not in args.words and word != "--"]
    command = in_quotes and _as_subcommand(text, flags)
    if command:
        return route(command)
    if not explicit or args.host:  # a host puts "run" before whatever the user typed
        _refuse_a_habit(text)
    if not explicit:
        _refuse_a_misspelt_subcommand(text)

    request = split_flags(text, parser.flags)
    args = parser.read(request.flags + argv)
    args.words, args.warnings = [request.text], warnings + request.warnings
    return DEFAULT, args


def _context_limit(config: str | None) -> int:
    # Loaded only here, so that `status` does not wait for the config's parsers.
    settings = import_module("rebuttal.service.tools").settings_here(config)
    return int(settings.config.limits.context)


def _take_requests_that_open_with_a_flag(argv: list[str]) -> tuple[list[str], list[str]]:
    """argparse would read the request "--rounds=3 tabs or spaces" as a flag with a long value."""
    requests, others = [], []
    for word in argv:
        if FLAG_THEN_WORDS.match(word) and not os.path.exists(word.rpartition("=")[2]):
            requests.append(word)
        else:
            others.append(word)
    if parser_for(DEFAULT).read(others).words:
        return [], argv
    return requests, others


def _as_command_line(text: str) -> tuple[str, str, str]:
    """The text's first word, what follows it as one argument, and the flags after that."""
    head, dashes, tail = text.partition(" --")
    word, _, argument = head.strip().partition(" ")
    return word.lower(), argument.strip().strip("\"'"), dashes + tail


def _fits(name: str, argument: str) -> bool:
    """Whether a subcommand can take the argument, so that the two are no topic."""
    if not argument:
        return True
    if ALIASES.get(name, name) == TAKES_A_PLAN:
        return looks_like_a_path(argument)
    return argument in THE_LATEST or looks_like_an_id(argument)


def _as_subcommand(text: str, flags_outside: list[str]) -> list[str] | None:
    """The arguments of a request that is only a subcommand, as in "status ID --json"."""
    word, argument, flags = _as_command_line(text)
    if word in SHAPES and len(text) <= LONGEST_COMMAND:
        rest = split_as_typed(text)[1:] + flags_outside
        return [word, *rest] if _line_of(word, rest, separate=False).fits(word) else None
    if word == DEFAULT or word not in NAMES or not _fits(word, argument):
        return None
    command = [word, argument] if argument else [word]
    try:
        return command + split_like_a_shell(flags) + flags_outside
    except ValueError:  # a quotation mark is left open, so these are words
        return None


def _refuse_a_misspelt_subcommand(text: str) -> None:
    word, argument, _ = _as_command_line(text)
    meant = nearest(word, [name for name in NAMES if name != DEFAULT], NEAR)
    if meant and meant != word and _fits(meant, argument):
        raise UsageError(
            f'There is no subcommand "{word}". Did you mean "{meant}"? '
            f"To debate it: debate run {shlex.quote(text)}"
        )


def _refuse_a_habit(text: str) -> None:
    word, argument, _ = _as_command_line(text)
    if word == "help" and argument in NAMES:
        raise UsageError(f'There is no subcommand "help". Did you mean "debate {argument} --help"?')
    if argument and argument not in STANDS_FOR_A_RUN and not looks_like_an_id(argument):
        return
    for meant, habits in HABITS.items():
        if word in habits.split():
            raise UsageError(
                f'There is no subcommand "{word}". The nearest is "debate {meant}". '
                f"To debate it: debate {shlex.quote(f'about {text}')}"
            )
