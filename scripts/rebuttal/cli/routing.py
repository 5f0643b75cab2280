"""Finds the subcommand, and the flags that arrive inside a request given as one string."""

import argparse
import os
import re
import shlex

from rebuttal.cli.arguments import ALIASES, SUBCOMMANDS, parser_for
from rebuttal.errors import UsageError, nearest
from rebuttal.text.files import CONTEXT_LIMIT, read_document

NAMES = (*SUBCOMMANDS, *ALIASES)
VALUE = r"""(?:"[^"\n]*"|'[^'\n]*'|[^\s"'])+"""
# After one of these, a flag is what the sentence is about: "should we drop --json".
MENTIONS = """
    a an the of to for with without about on in by or and vs versus than is use using add adding drop dropping keep
    remove removing rename support need pass deprecate allow our my its like called named
"""
ONLY_SEATS = re.compile(r"(?i)(?:\w+ )?\S+(?: (?:vs\.?|versus|and) \S+)+")


def looks_like_an_id(word: str) -> bool:
    return bool(re.fullmatch(r"\d{4,8}(-[\w.-]*)?", word)) or os.path.isfile(
        f"{word.removesuffix('.md')}/journal.jsonl"
    )


def _looks_like_a_path(word: str) -> bool:
    return word == "-" or os.path.exists(word) or bool(re.fullmatch(r"\S*/\S*|\S+\.[A-Za-z]\w{0,7}", word))


def route(argv: list[str]) -> tuple[str, argparse.Namespace]:
    first = _first_word(argv)
    explicit = first is not None and argv[first] in NAMES
    name = ALIASES.get(argv[first], argv[first]) if first is not None and explicit else "run"
    rest = [word for place, word in enumerate(argv) if not (explicit and place == first)]
    if name != "run":
        return name, parser_for(name).read(rest)
    parser = parser_for("run")
    # argparse would read "--rounds=3 tabs or spaces" as one flag with a long value.
    whole = [word for word in rest if re.match(r"--[\w-]+=\S+ ", word) and not os.path.exists(word.rpartition("=")[2])]
    whole = whole if whole and not parser.read([word for word in rest if word not in whole]).words else []
    flags = [word for word in rest if word not in whole]
    args = parser.read(flags)
    given = [word for word in flags if word not in args.words and word != "--"]
    text = " ".join(whole + args.words)
    if args.request_file:
        text = f"{text} {read_document(args.request_file, CONTEXT_LIMIT)}".strip()
    if command := _as_subcommand(text, suggest=not explicit):
        return route(command + given)
    text, inner = split_flags(text, parser.flags)
    args = parser.read(inner + flags) if inner else args
    args.words = [text]
    return name, args


def _first_word(argv: list[str]) -> int | None:
    """Where the first argument that is neither a flag nor a flag's value stands."""
    if argv and not argv[0].startswith("-"):
        return 0
    takes_value = parser_for("run").flags | {"-c": True, "-r": True, "-o": True}
    for place, word in enumerate(argv):
        if word == "--":
            break
        if not word.startswith("-") and not takes_value.get(argv[place - 1]):
            return place
    return None


def _as_subcommand(text: str, suggest: bool) -> list[str] | None:
    """A request that is only a subcommand, with or without a run or a plan, and perhaps with flags."""
    head, dashes, tail = text.partition(" --")
    word, _, argument = head.strip().partition(" ")
    word, argument = word.lower(), argument.strip().strip("\"'")
    names = [name for name in NAMES if name != "run"]
    meant = word if word in names else nearest(word, names, 0.8) if suggest and len(text) < 200 else None
    fits = _looks_like_a_path if ALIASES.get(meant or "", meant) == "review" else looks_like_an_id
    if meant is None or (argument and not fits(argument)):
        return None
    if meant != word:
        raise UsageError(
            f'There is no subcommand "{word}". Did you mean "{meant}"? To debate it: debate run {shlex.quote(text)}'
        )
    try:
        return [word, *filter(None, [argument]), *shlex.split(dashes + tail)]
    except ValueError:
        return None


def split_flags(text: str, flags: dict[str, bool]) -> tuple[str, list[str]]:
    """Takes our flags out of a request where they stand at its start, at its end, or just before its topic."""
    if "--" not in text:
        return text, []
    valued = "|".join(name for name, takes_value in flags.items() if takes_value)
    bare = "|".join(name for name, takes_value in flags.items() if not takes_value and name != "--help")
    one = rf"(?:(?:{valued})(?:=| +(?!--)){VALUE}|{bare})(?!\S)"
    found: list[str] = []

    def take(run: re.Match[str]) -> str:
        before, after = text[max(0, run.start() - 200) : run.start()].strip(), text[run.end() : run.end() + 20].strip()
        mentioned = before and before.split()[-1].lower() in MENTIONS.split()
        outside = not before or not after or after.lower().startswith("about ") or ONLY_SEATS.fullmatch(before)
        if mentioned or not outside or (not before and re.match(r"(or|vs|versus|is|should be)\b", after)):
            return run[0]
        found.extend(shlex.split(run[0]))
        return ""

    text = re.sub(rf"(?<!\S)(?:{one} *)+", take, text).strip()
    slip = re.search(r"(?:^|(\S+) +)(--[\w-]+)(?:[= ]\S+)?$", text[-100:])
    if (
        slip
        and slip[2] not in flags
        and (slip[1] or "").lower() not in MENTIONS.split()
        and (meant := nearest(slip[2], flags, 0.85))
    ):
        raise UsageError(
            f"There is no flag {slip[2]}. Did you mean {meant}? If it is part of the topic, put it in backticks."
        )
    return text, found
