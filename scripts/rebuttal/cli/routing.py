"""Finds the subcommand that the arguments mean, and reads its flags and words."""

import argparse
import os
import re
import shlex
from importlib import import_module
from itertools import pairwise

from rebuttal.cli.arguments import ALIASES, SUBCOMMANDS, parser_for
from rebuttal.cli.inline_flags import doubtful_flags, split_flags, split_like_a_shell
from rebuttal.cli.wildcards import repeat_flags_for_wildcards
from rebuttal.errors import UsageError, nearest
from rebuttal.text.files import read_document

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
    "cancel": "stop kill abort quit exit pause halt",
    "chat": "talk followup",
    "demo": "example tutorial try",
    "doctor": "init setup install uninstall update upgrade config configure settings check test "
    "login logout auth whoami tools models",
    "export": "save share print",
    "list": "ls ll dir history runs clean cleanup clear prune purge gc rm remove reset search find",
    "resume": "continue retry restart rerun redo again go next",
    "answer": "reply respond yes no y n ok",
    "run": "new create begin debate",
    "show": "apply accept fix view cat open get log logs diff last latest result results "
    "verdict report summary transcript output",
    "status": "ps info state progress jobs",
    "watch": "tail follow attach",
}
STANDS_FOR_A_RUN = ("all", "last", "latest", "runs")  # "clean all", "continue last"

RUN_ID = re.compile(r"\d{4,8}(-[\w.-]*)?")  # "20260314-0915", or any start of an id
PATH = re.compile(r"\S*/\S*|\S+\.[A-Za-z]\w{0,7}")  # "docs/plan", "plan.md"
FLAG_THEN_WORDS = re.compile(r"--[\w-]+=\S+ ")  # "--rounds=3 tabs or spaces"


def route(argv: list[str]) -> tuple[str, argparse.Namespace]:
    """The subcommand's name and its arguments. Whatever names no subcommand is a request.

    The arguments' `warnings` say where we had to guess what was a flag.
    """
    argv = repeat_flags_for_wildcards(argv, wants_a_file=_needs_a_plan(argv))
    named, rest = _take_subcommand(argv)
    if named in (None, DEFAULT):
        return _route_a_request(rest, named is not None)
    args = parser_for(named).read(rest)
    args.warnings = []
    return named, args


def looks_like_an_id(word: str) -> bool:
    """Whether a word names a run, by its id, its folder or its transcript."""
    journal = os.path.join(word.removesuffix(".md"), "journal.jsonl")
    return bool(RUN_ID.fullmatch(word)) or os.path.isfile(journal)


def _looks_like_a_path(word: str) -> bool:
    return word == "-" or os.path.exists(word) or bool(PATH.fullmatch(word))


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
    takes_a_value = parser_for(DEFAULT).flags | dict.fromkeys(SHORT_FLAGS_WITH_A_VALUE, True)
    previous = ""
    for place, word in enumerate(argv):
        if word == "--":
            break
        if not word.startswith("-") and not takes_a_value.get(previous):
            return place
        previous = word
    return None


def _route_a_request(argv: list[str], explicit: bool) -> tuple[str, argparse.Namespace]:
    """Reads a request, which may hold flags or turn out to be a subcommand in quotes."""
    parser = parser_for(DEFAULT)
    opening, argv = _take_requests_that_open_with_a_flag(argv)
    args = parser.read(argv)
    text = " ".join(opening + args.words)
    warnings = doubtful_flags(argv, args.words, parser.flags)
    if args.request_file:
        in_the_file = read_document(args.request_file, _context_limit(args.config), warnings.append)
        text = f"{text} {in_the_file}".strip()

    command = _as_subcommand(text)
    if command:
        flags = [word for word in argv if word not in args.words and word != "--"]
        return route(command + flags)
    if not explicit:
        _refuse_a_misspelt_subcommand(text)
    if not explicit or args.host:  # a host puts "run" before whatever the user typed
        _refuse_a_habit(text)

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
        return _looks_like_a_path(argument)
    return looks_like_an_id(argument)


def _as_subcommand(text: str) -> list[str] | None:
    """The arguments of a request that is only a subcommand, as in "status ID --json"."""
    word, argument, flags = _as_command_line(text)
    if word == DEFAULT or word not in NAMES or not _fits(word, argument):
        return None
    command = [word, argument] if argument else [word]
    try:
        return command + split_like_a_shell(flags)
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
