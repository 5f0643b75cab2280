"""Tells our flags from words of a topic, where a request holds both."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile

from rebuttal.cli.wildcards import A_REQUEST_BEGINS, repeat_flags_in_words
from rebuttal.errors import UsageError, nearest
from rebuttal.request import vocabulary

NEAR = 0.85  # how like a flag a word must be to count as its misspelling
REACH = 200  # how many characters on either side of a flag are read to place it

VALUE = r"""(?:"[^"\n]*"|'[^'\n]*'|[^\s"'])+"""  # 3, file="my plan.md"
QUOTED = r"""(?:".*?"|'.*?'|“.*?”)(?!\S)"""
TYPED_WORD = re.compile(rf"(?P<name>(?:[\w-]+=)*)(?P<quoted>{QUOTED})|\S+", re.DOTALL)  # O3="a b"
LAST_FLAG = re.compile(r"(?:^|(?P<before>\S+) +)(?P<flag>--[\w-]+)(?:[= ]\S+)?$")
# "A vs B", "have A and B"
ONLY_TOOLS = re.compile(r"(?:\w+ )?\S+(?: (?:vs\.?|versus|and) \S+)+", re.IGNORECASE)
# A topic that cannot run on into a flag: it ends in punctuation, or is a single word.
FINISHED_TOPIC = re.compile(r"""[?.!,;"'”)`]$|(?:^|\babout |\bon |: )\S+$""", re.IGNORECASE)
ASKS = re.compile(rf"\b{vocabulary.QUESTION}", re.IGNORECASE)


@dataclass(frozen=True)
class SplitRequest:
    """A request's words, and the flags that stood among them."""

    text: str
    flags: list[str]
    warnings: list[str]  # about flags that may have been meant as words


def split_flags(text: str, flags: Mapping[str, bool]) -> SplitRequest:
    """Takes flags out of a request where they stand at its start, at its end or before its topic.

    `flags` says of each flag whether it takes a value.
    """
    with_every_path = _split(repeat_flags_in_words(text), flags)
    if "--context" not in with_every_path.text:
        return with_every_path
    return _split(text, flags)  # the topic speaks of that flag, and stays as it was written


def _split(text: str, flags: Mapping[str, bool]) -> SplitRequest:
    taken: list[str] = []
    warnings: list[str] = []

    def take(found: re.Match[str]) -> str:
        before = text[max(0, found.start() - REACH) : found.start()].strip()
        after = text[found.end() : found.end() + REACH].strip()
        opens = not before and "--context" in found[0] and A_REQUEST_BEGINS.match(after)
        if (_is_mentioned(before, after) and not opens) or not _is_outside_the_topic(before, after):
            return found[0]
        if not after and _may_be_spoken_of(before, after):
            warnings.append(_taken_as_a_flag(found[0].strip(), "put it in backticks"))
        taken.extend(split_like_a_shell(found[0]))
        return ""

    words = _run_of_flags(flags).sub(take, text).strip()
    _refuse_a_misspelt_flag(words, flags)
    return SplitRequest(words, taken, warnings)


def doubtful_flags(argv: list[str], words: list[str], flags: Mapping[str, bool]) -> list[str]:
    """Warnings for the flags that an unquoted request may speak of: `do we need --json`.

    `words` are those of the arguments that make up the request.
    """
    unquoted = {word for word in words if " " not in word}
    warnings = []
    for place in range(1, len(argv)):
        flag = argv[place]
        if flag in unquoted or flag.partition("=")[0] not in flags:
            continue
        end = place + 2 if flags.get(flag) else place + 1
        before = " ".join(argv[max(0, place - REACH) : place])
        after = " ".join(takewhile(unquoted.__contains__, argv[end : end + 2]))
        if argv[place - 1] in unquoted and _may_be_spoken_of(before, after):
            remedy = "put the request in single quotes and the flag in backticks"
            warnings.append(_taken_as_a_flag(" ".join(argv[place:end]), remedy))
    return warnings


def split_like_a_shell(text: str) -> list[str]:
    """Splits at spaces outside quotes. A backslash is an ordinary character, as in prose."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    return list(lexer)


def split_as_typed(text: str) -> list[str]:
    """Splits at spaces, but keeps a text in quotes whole. An apostrophe opens no quotation."""
    words = []
    for found in TYPED_WORD.finditer(text):
        if found["quoted"]:
            words.append(found["name"] + found["quoted"][1:-1])
        else:
            words.append(found[0])
    return words


def _run_of_flags(flags: Mapping[str, bool]) -> re.Pattern[str]:
    """A pattern for flags that stand together, such as "--rounds 3 --effort=low --web"."""
    valued = "|".join(name for name in flags if flags[name])
    bare = "|".join(name for name in flags if not flags[name] and "--help" not in name)
    one = rf"(?:(?:{valued})(?:=| +(?!--)){VALUE}|{bare})(?!\S)"
    return re.compile(rf"(?<!\S)(?:{one} *)+")


def _leads_to_a_mention(word: str) -> bool:
    return bool(re.fullmatch(vocabulary.BEFORE_A_MENTION, word.lower()))


def _is_mentioned(before: str, after: str) -> bool:
    if before.strip():
        return _leads_to_a_mention(before.split()[-1])
    return bool(re.match(vocabulary.AFTER_A_MENTION, after))


def _is_outside_the_topic(before: str, after: str) -> bool:
    if not before or not after:
        return True
    return after.lower().startswith("about ") or bool(ONLY_TOOLS.fullmatch(before))


def _may_be_spoken_of(before: str, after: str) -> bool:
    if _is_mentioned(before, after) or not _is_outside_the_topic(before, after):
        return True
    return _may_run_on(before) and bool(ASKS.search(before))


def _may_run_on(topic: str) -> bool:
    return bool(topic) and not FINISHED_TOPIC.search(topic) and not ONLY_TOOLS.fullmatch(topic)


def _taken_as_a_flag(written: str, remedy: str) -> str:
    return f'"{written}" was taken as a flag. If it is part of the topic, {remedy}.'


def _refuse_a_misspelt_flag(text: str, flags: Mapping[str, bool]) -> None:
    last = LAST_FLAG.search(text[-REACH:])
    if not last or last["flag"] in flags or _leads_to_a_mention(last["before"] or ""):
        return
    meant = nearest(last["flag"], flags, NEAR)
    if meant:
        raise UsageError(
            f"There is no flag {last['flag']}. Did you mean {meant}? "
            "If it is part of the topic, put it in backticks."
        )
