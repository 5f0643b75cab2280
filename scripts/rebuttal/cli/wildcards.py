"""Gives a flag every file that the shell put in place of its wildcard."""

import os
import re

from rebuttal.request.line_ranges import split_range

TAKE_FILES = ("--context", "--lens", "--exclude")
GLOB = re.compile(r"(?=\S*[/.])\S*\*\S*")  # src/*.py, in quotes
# What begins a request by itself: "is it", "should we", "why", "codex vs"
A_REQUEST_BEGINS = re.compile(
    r"(is|are|should|can|could|do|does|will|would) (it|we|i|this|these|they|there|the|our|my)\b"
    r"|(why|what|which|how|where)\b|\S+ (vs\.?|versus) ",
    re.IGNORECASE,
)
CONTEXT_IN_WORDS = re.compile(r"(?<!\S)--context(?: +[^\s\"']+)+")


def repeat_flags_for_wildcards(argv: list[str], wants_a_file: bool) -> list[str]:
    """Turns `--context a.py b.py is it safe` into `--context a.py --context b.py is it safe`.

    With `wants_a_file`, the command needs a file of its own, and the last one is left to it.
    """
    owners = _owners(argv)
    if wants_a_file and owners:
        del owners[max(owners)]
    repeated = []
    for place, word in enumerate(argv):
        if place in owners:
            repeated.append(owners[place])
        repeated.append(word)
    return repeated


def repeat_flags_in_words(text: str) -> str:
    """The same for --context inside a request, as a host passes it on."""

    def repeated(found: re.Match[str]) -> str:
        words = found[0].split()
        owners = _owners([text[: found.start()].strip() or "run", *words])
        for place, flag in owners.items():
            words[place - 1] = f"{flag} {words[place - 1]}"
        return " ".join(words) if owners else found[0]

    return CONTEXT_IN_WORDS.sub(repeated, text)


def _owners(argv: list[str]) -> dict[int, str]:
    """The place of each file that follows a flag's own, and that flag."""
    owners = {}
    has_words = any(" " in word for word in argv) or bool(argv and _is_a_word(argv[0]))
    for place, word in enumerate(argv[:-1]):
        if word == "--":
            break
        if word in TAKE_FILES:
            count = _count_more_files(argv[place + 1], argv[place + 2 :], has_words)
            owners.update(dict.fromkeys(range(place + 2, place + 2 + count), word))
    return owners


def _is_a_word(first_argument: str) -> bool:
    return first_argument != "run" and not first_argument.startswith("-")


def _count_more_files(first: str, rest: list[str], has_words: bool) -> int:
    """How many of the arguments after a flag's value came from the same wildcard."""
    count = 0
    for word in rest:
        # The shell makes several of file={a,b}.py, but none of file=*.py.
        if first.startswith("file="):
            belongs = word.startswith("file=")
        else:
            belongs = _names_files(first) and _names_files(word)
        if not belongs:
            break
        count += 1
    while count and _opens_the_request(rest[count - 1], rest[count:], has_words):
        count -= 1
    return count


def _names_files(word: str) -> bool:
    path, _ = split_range(os.path.expanduser(word))
    return os.path.exists(path) or bool(GLOB.fullmatch(word) and not word.startswith("-"))


def _opens_the_request(name: str, following: list[str], has_words: bool) -> bool:
    """Whether a bare name is rather a word, as in "tests are slow" or "Makefile or scripts"."""
    if "/" in name or "." in name or name.startswith("file="):
        return False
    if following and " " not in following[0] and not following[0].startswith("-"):
        return not A_REQUEST_BEGINS.match(" ".join(following[:3]))
    return os.path.isdir(name) and not has_words
