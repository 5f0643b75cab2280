"""Every subcommand's flags and help."""

import argparse
import math
from collections.abc import Callable
from typing import NoReturn

from rebuttal.errors import UsageError, did_you_mean, nearest

HELP = """\
debate codex vs gemini about caching          two tools argue, a third judges
debate "Postgres or SQLite?" --context diff   with your uncommitted changes
debate review plan.md                         critics stress-test a plan
debate demo                                   scripted; needs no account

Also in words: "claude and codex discuss X", "... until they agree on X",
three to six tools for a panel, "3 rounds", "quick", "thoroughly".

  --tools A,B     seats, each TOOL or TOOL:MODEL    --judge TOOL
  --rounds N      the most rounds                   --effort low|medium|high|max
  --context WHAT  diff, file=PATH or none           --output FILE.md|json|html
  --dry-run       show the plan, call nothing       --json, --quiet, --yes

  answer ID TEXT            answer a debater's question
  status, show, export      a run's state, its verdict, a file to share
  wait, watch, cancel       follow or stop a running debate
  resume                    go on after a failure; no finished turn is repeated
  chat, list                ask a follow-up; find earlier runs
  doctor, trust             check the tools; allow this project's config

Exit: 0 done, 42 question, 75 running, 1 failed, 2 bad input, 3 --fail-on.
All flags: debate run --help, or debate COMMAND --help"""

# name -> an example, and what it does
SUBCOMMANDS = {
    "run": ('"codex vs gemini about caching" --rounds 3', "Starts a debate from words, flags or both; flags win."),
    "review": ("plan.md --fail-on blocked", "Stress-tests a plan. Also takes the flags of run."),
    "answer": ('ID "About 50 requests a second"', "Answers the open questions, and goes on."),
    "status": ("", "Shows a run's state and the next command."),
    "wait": ("ID --wait 60", "Waits for a verdict or a question. A signal cancels the run."),
    "watch": ("", "Follows a run from its start. Ctrl-C leaves it running."),
    "show": ("--full", "Prints the verdict, or the debate so far."),
    "resume": ("ID --replace gemini=claude", "Goes on with a run. No finished turn is repeated."),
    "cancel": ("", "Stops a run. It can be resumed."),
    "chat": ('--with codex "What about Redis?"', "Asks a participant a follow-up. The verdict stays."),
    "export": ("--as html --output verdict.html", "Writes a run as a file to share."),
    "list": ("caching", "Lists this folder's runs, newest first."),
    "doctor": ("", "Checks each tool and the config. Spends nothing without --live."),
    "demo": ("", "Plays a scripted debate through the real engine."),
    "trust": ("", "Lets this project's files, as they are now, choose commands."),
}
ALIASES = {"start": "review"}
MODEL_FLAGS = ("claude", "codex", "gemini")
HIDDEN = argparse.SUPPRESS


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f'{message.removeprefix("argument ")}. See "{self.prog} --help".')

    @property
    def flags(self) -> dict[str, bool]:
        """Each long flag, and whether it takes a value."""
        return {name: action.nargs != 0 for name, action in self._option_string_actions.items() if name[:2] == "--"}

    def read(self, argv: list[str]) -> argparse.Namespace:
        literal = argv[argv.index("--") + 1 :] if "--" in argv else []
        args, unknown = self.parse_known_intermixed_args(argv[: argv.index("--")] if "--" in argv else argv)
        if strange := [word.partition("=")[0] for word in unknown if word.startswith("-")]:
            match = nearest(strange[0], self.flags)
            fix = f"Did you mean {match}?" if match else f'See "{self.prog} --help".'
            raise UsageError(
                f"There is no flag {strange[0]} here. {fix} If it is part of your text, put the text in quotes."
            )
        args.words = [*args.words, *unknown, *literal]
        return args


def _number(kind: type[int] | type[float], least: float) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            if math.isfinite(value := kind(text)) and value >= least:
                return value
        except ValueError:
            pass
        noun = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(
            f'expected {noun} {"above 0" if 0 < least < 1 else f"of at least {least:g}"}, not "{text}"'
        )

    return read


def _one_of(*names: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text.lower() not in names:
            raise argparse.ArgumentTypeError(f'"{text}" is not valid. {did_you_mean(text, names).rstrip(".")}')
        return text.lower()

    return read


POSITIVE = _number(float, 1e-9)


def parser_for(name: str) -> Parser:
    example, purpose = SUBCOMMANDS[name]
    parser = Parser(
        prog=f"debate {name}",
        usage=HIDDEN,
        description=f"debate {name} {example}\n\n{purpose}",
        allow_abbrev=False,
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, max_help_position=30),
    )
    add = parser.add_argument
    add("words", nargs="*", help=HIDDEN)
    if name in ("run", "review"):
        _add_review_flags(parser)
        _add_request_flags(parser, listed=name == "run")
    if name in ("run", "review", "resume"):
        _add_limits(parser, listed=name != "review")
    if name in ("run", "review", "demo", "export"):
        add("-o", "--output", metavar="FILE", help="also save as .md, .json, .html or .adr.md")
    if name in ("run", "review", "demo", "resume", "answer", "wait"):
        add("--wait", type=_number(float, 0), metavar="SECONDS", help="run detached; exit 75 if not done by then")
        add("--background", action="store_true", help="run detached; exit 75 at once")
    if name in ("run", "review", "resume", "answer", "chat", "doctor"):
        add("--timeout", type=POSITIVE, metavar="SECONDS", help="the most that one call may take")
        add("--max-retries", type=_number(int, 0), metavar="N", help="retries after a transient error (2)")
    _add_own_flags(parser, name)
    add(*["-r"] * (name != "resume"), "--runs-dir", metavar="DIR", help="where runs are saved (~/agent-debates)")
    add("-c", "--config", metavar="FILE", help="a config file, laid over the others")
    add("--json", action="store_true", help="print one JSON object and nothing else")
    add("--host", action="store_true", help="short plain output for an agent; implies --wait")
    add("-q", "--quiet", action="store_true", help="print only the verdict")
    add("-y", "--yes", action="store_true", help="take the defaults; no picker" if name == "run" else HIDDEN)
    add("--dry-run", action="store_true", help="show the plan; start nothing" if name in ("run", "review") else HIDDEN)
    add(
        "--no-questions",
        action="store_true",
        help="debaters assume rather than ask" if name in ("run", "review", "resume") else HIDDEN,
    )
    add("-v", "--verbose", "--debug", dest="debug", action="store_true", help="name each call and its log")
    return parser


def _add_review_flags(parser: Parser) -> None:
    add = parser.add_argument_group("review").add_argument
    add("--stdin", action="store_true", help="read the plan from standard input")
    add("--strategist", metavar="TOOL", help="who defends the plan")
    add("--critic-rounds", type=int, metavar="N", help="rounds among the critics (4)")
    add("--strategist-rounds", type=int, metavar="N", help="rounds of defence (4)")
    add("--lens", action="append", default=[], metavar="NAME|FILE", help="one for each critic, in order")
    add("--revise", action="store_true", help="save a revised copy of the plan, and a diff")
    add(
        "--fail-on",
        type=_one_of("blocked", "conditional"),
        metavar="OUTCOME",
        help="exit 3 at blocked, or conditional and worse",
    )
    add("--skip-protocol", action="store_true", help=HIDDEN)


def _add_request_flags(parser: Parser, listed: bool) -> None:
    def add(*names: str, help: str, **options: object) -> None:
        parser.add_argument(*names, help=help if listed else HIDDEN, **options)  # type: ignore[arg-type]

    add("--request-file", metavar="FILE|-", help="read the request from a file")
    add("--format", type=str.lower, metavar="NAME", help="challenge, dialogue, consensus, personas, review or panel")
    add("--tools", action="append", default=[], metavar="A,B", help="the debaters, each TOOL or TOOL:MODEL")
    add("--judge", metavar="TOOL", help="who judges")
    add("--rounds", type=int, metavar="N", help="the most rounds")
    add("--max-rounds", type=int, metavar="N", help="a consensus of at most N messages")
    add("--effort", type=_one_of("low", "medium", "high", "max"), metavar="LEVEL", help="low, medium, high or max")
    add("--context", action="append", default=[], metavar="WHAT", help="diff, file=PATH or none; repeatable")
    for seat in ("proposer", "challenger"):
        add(f"--model-{seat}", metavar="MODEL", help=f"the {seat}'s model")
    for tool in MODEL_FLAGS:
        add(f"--{tool}-model", metavar="MODEL", help=f"{tool}'s model, in any seat")
    add("--temperature", type=_number(float, 0), metavar="T", help="for API and local seats")
    add("--persona", action="append", default=[], metavar="ROLE=FILE", help="replace analytical or ethical")
    add("--system-prompt-file", metavar="FILE", help="replace the debaters' built-in rules")
    add("--no-repo", action="store_true", help="seat the debaters in an empty folder")
    add("--web", action="store_true", help="let the debaters search the web")


def _add_limits(parser: Parser, listed: bool) -> None:
    for flag, kind, value, text in (
        ("--max-calls", _number(int, 1), "N", "make at most N calls, verdict included"),
        ("--max-minutes", POSITIVE, "N", "end the arguing in time for a verdict"),
        ("--max-cost", POSITIVE, "USD", "the same, for the cost that tools report"),
        ("--on-failure", _one_of("stop", "continue"), "WHAT", "stop, or continue while two seats remain"),
    ):
        parser.add_argument(flag, type=kind, metavar=value, help=text if listed else HIDDEN)


def _add_own_flags(parser: Parser, name: str) -> None:
    add = parser.add_argument
    if name == "answer":
        add("--question", type=int, metavar="N", help="answer only this question")
        add("--file", metavar="FILE|-", help="read the answer from a file")
    elif name == "resume":
        add("-r", "--run", metavar="ID", help="the run, by id or folder")
        add(
            "--replace",
            action="append",
            default=[],
            metavar="OLD=NEW",
            help="give a seat's remaining turns to another tool",
        )
        add("--judge-now", action="store_true", help="rule on the turns that exist")
    elif name == "show":
        add("--full", action="store_true", help="every turn as well")
    elif name == "chat":
        add("--with", dest="partner", metavar="TOOL", help="a tool or role of the run (the winner)")
    elif name == "export":
        add(
            "--as", dest="kind", type=_one_of("md", "json", "html", "adr"), metavar="KIND", help="md, json, html or adr"
        )
    elif name == "list":
        add("--all", action="store_true", help="the runs of every folder")
        add("--limit", type=_number(int, 1), metavar="N", help="how many (20 in a terminal, else all)")
    elif name == "doctor":
        add("--live", action="store_true", help="also make one small call to each tool")
