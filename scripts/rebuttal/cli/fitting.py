"""Whether the words after a subcommand's name fit it, or all of them make a request."""

import os
import re
from collections.abc import Callable, Sequence
from importlib import import_module

from rebuttal.errors import nearest
from rebuttal.request import vocabulary
from rebuttal.service.vocabulary import spec_for

RUN_ID = re.compile(r"\d{4,8}(-[\w.-]*)?")  # "20260314-0915", or any start of an id
WHOLE_ID = re.compile(r"\d{8}-\d{6}-")  # which no topic would hold
THE_LATEST = ("last", "latest")
PATH = re.compile(r"\S*/\S*|\S+\.[A-Za-z]\w{0,7}")  # "docs/plan", "plan.md"
NEAR_A_TOOL = 0.75
SWITCHES = ("on", "off", "status")
SERVING = ("serve", "server", "start", "stdio")  # as in other programs' "mcp serve"


def looks_like_an_id(word: str) -> bool:
    """Whether a word names a run, by its id, its folder or its transcript."""
    journal = os.path.join(word.removesuffix(".md"), "journal.jsonl")
    return bool(RUN_ID.fullmatch(word)) or os.path.isfile(journal)


def looks_like_a_path(word: str) -> bool:
    """Whether a word names a file, even one that is missing."""
    return word == "-" or os.path.exists(word) or bool(PATH.fullmatch(word))


class Line:
    """What follows a subcommand's name, less the flags. A text in quotes is one word."""

    def __init__(self, words: Sequence[str], *, separate: bool, config: str | None) -> None:
        """Words are `separate` as a shell passes them. A host sends one request that holds all."""
        self._words = list(words)
        self._separate = separate
        self._config = config

    def fits(self, name: str) -> bool:
        """Whether it has the shape of one of the subcommands that may also open a request."""
        return not self._words or SHAPES[name](self)

    def _asks(self) -> bool:
        """TOOL[,TOOL...] QUESTION, where either may be left out."""
        *before, last = self._words
        if not before:
            return _is_a_text(last) or self._lists_tools(last)
        listed = " ".join(before).replace(", ", ",")
        if " " in listed or last.lower() in ("too", "also"):
            return False
        return self._lists_tools(listed) or (self._separate and _is_a_text(last))

    def _lists_tools(self, listed: str) -> bool:
        # Loaded only here, so that `status` does not wait for the config's parsers.
        tools = import_module("rebuttal.service.tools").settings_here(self._config).tools
        for spec in listed.lower().split(","):
            name = spec.partition(":")[0]
            if name in vocabulary.EVERY_TOOL or spec_for(name) or nearest(name, tools, NEAR_A_TOOL):
                return True
        return False

    def _reopens(self) -> bool:
        """[RUN] MESSAGE."""
        if len(self._words) == 1 or looks_like_an_id(self._words[0]):
            return True
        run, message, *more = self._words
        return not more and not _is_a_text(run) and (run in THE_LATEST or _is_a_text(message))

    def _rechecks(self) -> bool:
        """[RUN] [FILE]."""
        *run, last = self._words
        if len(run) <= 1 and os.path.isfile(last):
            return True
        return self._names_runs() or (len(run) == 1 and looks_like_an_id(run[0]))

    def _names_runs(self) -> bool:
        """A lone word at a shell is rather a mistyped run than half of a topic."""
        if all(word in (*THE_LATEST, "all") or looks_like_an_id(word) for word in self._words):
            return True
        return self._is_a_lone_word() or any(map(WHOLE_ID.match, self._words))

    def _switches(self) -> bool:
        return " ".join(self._words).lower() in SWITCHES or self._is_a_lone_word()

    def _serves(self) -> bool:
        return " ".join(self._words).lower() in SERVING

    def _is_a_lone_word(self) -> bool:
        return self._separate and len(self._words) == 1 and not _is_a_text(self._words[0])


# Each of these names is also how a request may begin: "delete or archive old rows".
SHAPES: dict[str, Callable[[Line], bool]] = {
    "ask": Line._asks,
    "reopen": Line._reopens,
    "recheck": Line._rechecks,
    "delete": Line._names_runs,
    "gate": Line._switches,
    "mcp": Line._serves,
}


def _is_a_text(word: str) -> bool:
    return len(word.split()) > 1
