"""Every subcommand, and its flags."""

from argparse import SUPPRESS, BooleanOptionalAction, RawDescriptionHelpFormatter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from rebuttal.cli.parser import (
    ABOVE_ZERO,
    FROM_ZERO,
    WHOLE_FROM_ONE,
    WHOLE_FROM_ZERO,
    Parser,
    one_of,
)
from rebuttal.model.objections import SEVERITIES
from rebuttal.model.request import EFFORTS
from rebuttal.service import vocabulary
from rebuttal.service.surroundings import GATED_HOST


@dataclass(frozen=True)
class Flags:
    """Adds flags to one subcommand's parser. An unlisted flag works, but is not in its help."""

    parser: Parser
    command: str
    listed: bool = True

    def value(self, names: str, metavar: str | None, help: str, **more: Any) -> None:
        """A flag that takes a value. `names` holds its spellings."""
        self._add(names, help, metavar=metavar, **more)

    def values(self, names: str, metavar: str | None, help: str, **more: Any) -> None:
        """A flag that may be given several times."""
        self._add(names, help, metavar=metavar, action="append", default=[], **more)

    def switch(self, names: str, help: str, **more: Any) -> None:
        """A flag that takes no value."""
        self._add(names, help, action="store_true", **more)

    def either(self, name: str, help: str) -> None:
        """A switch that has a --no- form, and is None where neither is given."""
        self._add(name, help, action=BooleanOptionalAction)

    def listed_in(self, commands: Collection[str]) -> "Flags":
        """The same, for flags that only these subcommands' help shows."""
        return Flags(self.parser, self.command, self.command in commands)

    def _add(self, names: str, help: str, **more: Any) -> None:
        self.parser.add_argument(*names.split(), help=help if self.listed else SUPPRESS, **more)


def _request(add: Flags) -> None:
    add.value("--request-file", "FILE|-", "read the request from a file")
    add.value("--format", "NAME", ", ".join(vocabulary.all_formats()), type=str.lower)
    add.values("--tools", "A,B", "the debaters, each TOOL or TOOL:MODEL")
    add.values("--without", "A,B", "tools that take no seat, not even the judge's")
    add.values("--stance", "TEXT", "a position for the next seat to argue; repeatable")
    add.value("--judge", "TOOL", "who judges")
    add.value("--rounds", "N", "the most rounds", type=int)
    add.value("--effort", "LEVEL", "low, medium, high or max", type=one_of(*EFFORTS))
    add.values("--context", "WHAT", "files, folders, FILE:10-20, diff or none")
    add.values("--exclude", "GLOB", "leave these out of a diff or folder; repeatable")
    for tool in vocabulary.MAIN_TOOLS:
        add.value(f"--{tool}-model", "MODEL", f"{tool}'s model, in any seat")
    add.value("--temperature", "T", "for API and local seats", type=FROM_ZERO)
    add.value("--system-prompt-file", "FILE", "replace the debaters' built-in rules")
    add.switch("--no-repo", "seat the debaters in an empty folder")
    add.switch("--web", "let the debaters search the web")
    add.either("--probes", "run the debaters' test scripts in a sandbox (on for a change)")


def _change(flags: Flags) -> None:
    add = flags.listed_in(["review"])
    add.switch("--uncommitted", "staged, unstaged and untracked work")
    add.value("--base", "REF", "this branch since it left REF, uncommitted work too")
    add.value("--commit", "REV", "one commit; for several, give A..B or A...B")
    add.value("--pr", "N|URL", "a pull request, through gh")
    add.switch("--comment", "post the review to the pull request")


def _review(add: Flags) -> None:
    add.switch("--stdin", "read the plan from standard input")
    add.listed_in([]).switch("--skip-protocol", "multi-model-debate's; it does nothing")


def _failing(add: Flags) -> None:
    outcomes = one_of("blocked", "conditional")
    add.value("--fail-on", "OUTCOME", "exit 3 at blocked, or conditional and worse", type=outcomes)
    severities = one_of(*SEVERITIES)
    add.value("--fail-at", "SEVERITY", "exit 3 if a fault this severe stands", type=severities)


def _formats_own(flags: Flags) -> None:
    """Whatever the formats declare. `review --help` leaves out those that debate a topic."""
    added = set()
    for name, format in vocabulary.all_formats().items():
        add = flags.listed_in(["run"]) if format.subject == "topic" else flags
        if format.rounds_flag:
            flag, help = format.rounds_flag
            add.value(flag, "N", help, type=int, dest=f"rounds of {name}")
        for role in format.roles if format.model_flags else ():
            add.value(f"--model-{role}", "MODEL", f"the {role}'s model")
        for option in format.options:
            if option.flag and option.flag not in added:
                added.add(option.flag)
                _add_option(add, option)


def _add_option(add: Flags, option: vocabulary.Option[Any]) -> None:
    dest = f"option {option.name}"
    if isinstance(option.default, bool):
        add.switch(option.flag, option.help, dest=dest, default=None)
    elif isinstance(option.default, list):
        add.values(option.flag, option.metavar, option.help, dest=dest)
    else:
        add.value(option.flag, option.metavar, option.help, dest=dest, type=type(option.default))


def _budgets(flags: Flags) -> None:
    add = flags.listed_in(["run", "review", "resume"])
    add.value("--max-calls", "N", "make at most N calls, verdict included", type=WHOLE_FROM_ONE)
    add.value("--max-minutes", "N", "end the arguing in time for a verdict", type=ABOVE_ZERO)
    add.value("--max-cost", "USD", "a budget, for the cost that tools report", type=ABOVE_ZERO)
    choices = one_of("stop", "continue")
    add.value("--on-failure", "WHAT", "stop, or continue while two seats remain", type=choices)


def _output(add: Flags) -> None:
    add.value("-o --output", "FILE", "also save as .md, .json, .html, .sarif or .adr.md")


def _waiting(add: Flags) -> None:
    add.value("--wait", "SECONDS", "run detached; exit 75 if not done by then", type=FROM_ZERO)
    add.switch("--background", "run detached; exit 75 at once")


def _calls(add: Flags) -> None:
    add.value("--timeout", "SECONDS", "the most that one call may take", type=ABOVE_ZERO)
    add.value("--max-retries", "N", "retries after a transient error (2)", type=WHOLE_FROM_ZERO)


def _answer(add: Flags) -> None:
    add.value("--question", "N", "answer only this question", type=int)
    add.value("--file", "FILE|-", "read the answer from a file")


def _resume(add: Flags) -> None:
    add.value("-r --run", "ID", "the run, by id or folder")
    add.values("--replace", "OLD=NEW", "give a seat's remaining turns to another tool")
    add.switch("--judge-now", "rule on the turns that exist")


def _full(add: Flags) -> None:
    add.switch("--full", "the whole report; show adds every turn")


def _following_on(add: Flags) -> None:
    add.values("--tools", "A,B", "other tools for the debaters' seats")
    add.value("--judge", "TOOL", "another judge")
    add.values("--dismiss", "ID=REASON", "your own ruling on an objection; repeatable")


def _reopen(add: Flags) -> None:
    add.value("--rounds", "N", "how many more rounds (1)", type=WHOLE_FROM_ONE)
    add.value("--file", "FILE|-", "read the message from a file")
    add.switch("--revise", "write the revision of a plan that was reviewed")


def _recheck(add: Flags) -> None:
    add.switch("--probes-only", "only run the saved probes; no model is called")


def _delete(add: Flags) -> None:
    add.value("--older-than", "AGE", "every run older than this, such as 30d")
    add.switch("--all", "among the runs of every project")


def _gate(add: Flags) -> None:
    add.switch("--hook", f"answer {GATED_HOST}'s hook, read from standard input")


def _chat(add: Flags) -> None:
    add.value("--with", "TOOL", "a tool or role of the run (the winner)", dest="partner")


def _export(add: Flags) -> None:
    kinds = one_of("md", "json", "html", "adr", "sarif")
    add.value("--as", "KIND", "md, json, html, adr or sarif", dest="kind", type=kinds)
    add.switch("--comment", "post a review to its pull request instead")


def _list(add: Flags) -> None:
    add.switch("--all", "the runs of every project")
    add.value("--limit", "N", "how many (20 in a terminal, else all)", type=WHOLE_FROM_ONE)


def _doctor(add: Flags) -> None:
    add.switch("--live", "also make one small call to each tool")


def _common(add: Flags) -> None:
    """Every subcommand takes these, so that a host can pass them without thought."""
    runs_dir = "--runs-dir" if add.command == "resume" else "-r --runs-dir"
    add.value(runs_dir, "DIR", "where runs are saved (~/agent-debates)")
    add.value("-c --config", "FILE", "a config file, laid over the others")
    add.switch("--json", "print one JSON object and nothing else")
    add.switch("--host", "short plain output for an agent; implies --wait")
    add.switch("-q --quiet", "print only the verdict")
    add.listed_in(["run", "delete"]).switch("-y --yes", "go ahead without asking")
    add.listed_in(["run", "review", "ask"]).switch("--dry-run", "show the plan; start nothing")
    add.listed_in(["run", "review", "resume"]).switch(
        "--no-questions", "debaters assume rather than ask"
    )
    add.switch("-v --verbose --debug", "name each call and its log", dest="debug")


@dataclass(frozen=True)
class Subcommand:
    """Its code is the module of the same name in `commands/`."""

    example: str
    purpose: str
    flags: tuple[Callable[[Flags], None], ...] = ()
    usual: str = ""  # where one screen cannot hold all the flags: those that --help shows


ANY_RUN = (_failing, _budgets, _full, _output, _waiting, _calls)
NEW_RUN = (_change, _request, _review, _formats_own, *ANY_RUN)
SUBCOMMANDS = {
    "run": Subcommand(
        '"Postgres or SQLite?" --rounds 3',
        "Starts a debate from words, flags or both; flags win.",
        NEW_RUN,
        "--tools --without --stance --judge --rounds --effort --format --context --max-cost "
        "--output --full --dry-run --yes --json",
    ),
    "review": Subcommand(
        "[--base main | A..B | plan.md]",
        "Reviews a change, or stress-tests a plan. With neither named, it takes the\n"
        "uncommitted work, or else this branch.",
        NEW_RUN,
        "--uncommitted --base --commit --pr --comment --tools --focus --exclude --revise "
        "--fail-on --fail-at --output --dry-run --json",
    ),
    "ask": Subcommand(
        'TOOL[,TOOL...] "Is this retry loop safe?"',
        "Gets a second opinion: one call for each tool, and no judge.",
        NEW_RUN,
        "--context --effort --request-file --no-repo --web --output --dry-run --json",
    ),
    "reopen": Subcommand(
        'ID "Traffic will triple in March"',
        "Gives a finished debate one more round and a new verdict, as a new run.",
        (_reopen, _following_on, *ANY_RUN),
    ),
    "recheck": Subcommand(
        "--probes-only",
        "Says what became of each finding or objection, now that the change or plan has moved.",
        (_recheck, _following_on, *ANY_RUN),
    ),
    "answer": Subcommand(
        'ID "About 50 requests a second"',
        "Answers the open questions, and goes on.",
        (_answer, _waiting, _calls),
    ),
    "status": Subcommand("", "Shows a run's state and the next command."),
    "wait": Subcommand(
        "ID --wait 60", "Waits for a verdict or a question. A signal cancels the run.", (_waiting,)
    ),
    "watch": Subcommand("", "Follows a run from its start. Ctrl-C leaves it running."),
    "show": Subcommand("--full", "Prints the verdict, or the debate so far.", (_full,)),
    "resume": Subcommand(
        "ID --replace judge=TOOL",
        "Goes on with a run. No finished turn is repeated.",
        (_resume, _budgets, _waiting, _calls),
    ),
    "cancel": Subcommand("", "Stops a run. It can be resumed."),
    "chat": Subcommand(
        '--with judge "What about Redis?"',
        "Asks a participant a follow-up. The verdict stays.",
        (_chat, _calls),
    ),
    "export": Subcommand(
        "--as html --output verdict.html",
        "Writes a run as a file to share.",
        (_export, _full, _output),
    ),
    "list": Subcommand("caching", "Lists this project's runs, newest first.", (_list,)),
    "delete": Subcommand(
        "ID | --older-than 30d", "Lists the runs that would go, asks, and deletes them.", (_delete,)
    ),
    "doctor": Subcommand(
        "", "Checks each tool and the config. Spends nothing without --live.", (_doctor, _calls)
    ),
    "demo": Subcommand(
        "review",
        'Plays a scripted debate, or with "review" a review, through the real engine.',
        (_full, _output, _waiting),
    ),
    "trust": Subcommand("", "Lets this project's files, as they are now, choose commands."),
    "gate": Subcommand(
        "on | off | status", f"Has {GATED_HOST}'s plans reviewed before you see them.", (_gate,)
    ),
    "mcp": Subcommand("", "Serves debates to an editor, over standard input and output."),
}
ALIASES = {"start": "review"}


def parser_for(name: str) -> Parser:
    """The parser of one subcommand."""
    subcommand = SUBCOMMANDS[name]
    parser = Parser(
        prog=f"debate {name}",
        usage=SUPPRESS,
        description=f"debate {name} {subcommand.example}\n\n{subcommand.purpose}",
        allow_abbrev=False,
        add_help=not subcommand.usual,
        formatter_class=lambda prog: RawDescriptionHelpFormatter(prog, max_help_position=30),
    )
    parser.add_argument("words", nargs="*", help=SUPPRESS)
    for add_flags in (*subcommand.flags, _common):
        add_flags(Flags(parser, name))
    if subcommand.usual:
        parser.keep_help_short(subcommand.usual.split())
    return parser
