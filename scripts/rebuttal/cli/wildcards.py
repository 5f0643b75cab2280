"""Gives a flag every file that the shell put in place of its wildcard."""

import os

TAKE_FILES = ("--context", "--lens", "--exclude")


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


def _owners(argv: list[str]) -> dict[int, str]:
    """The place of each file that follows a flag's own, and that flag."""
    owners = {}
    for place, word in enumerate(argv[:-1]):
        if word == "--":
            break
        if word in TAKE_FILES:
            count = _count_more_files(argv[place + 1], argv[place + 2 :])
            owners.update(dict.fromkeys(range(place + 2, place + 2 + count), word))
    return owners


def _count_more_files(first: str, rest: list[str]) -> int:
    """How many of the arguments after a flag's value came from the same wildcard."""
    count = 0
    for word in rest:
        # The shell makes several of file={a,b}.py, but none of file=*.py.
        if first.startswith("file="):
            belongs = word.startswith("file=")
        else:
            belongs = os.path.exists(first) and os.path.exists(word)
        if not belongs:
            break
        count += 1
    while count and _opens_the_request(rest[count - 1], rest[count : count + 1]):
        count -= 1
    return count


def _opens_the_request(name: str, following: list[str]) -> bool:
    """Whether a bare name is rather a word, as in "tests are slow" or "Makefile or scripts"."""
    if "/" in name or "." in name or name.startswith("file="):
        return False
    unquoted_words_follow = any(" " not in word and not word.startswith("-") for word in following)
    return os.path.isdir(name) or unquoted_words_follow
