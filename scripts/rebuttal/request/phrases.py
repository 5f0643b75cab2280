"""The phrases that give instructions. Each reader looks at one place in a single-spaced text."""

import re
from dataclasses import dataclass
from typing import TypedDict

from rebuttal.request import vocabulary

END_OF_WORD = r"(?![\w'’-])"


class Instructions(TypedDict, total=False):
    """What a phrase asks for."""

    tools: tuple[str, ...]
    without: tuple[str, ...]
    stances: tuple[str, ...]
    judge: str
    rounds: int
    effort: str
    format: str | None
    deep: bool


@dataclass(frozen=True)
class Phrase:
    """A few words that were understood, and where they end."""

    end: int
    says: Instructions
    sure: bool = False  # it cannot be part of a topic

    @property
    def binds_anywhere(self) -> bool:
        """Whether it tells the tools what to do, or leaves one out."""
        return "format" in self.says or "without" in self.says


def match(pattern: str, text: str, at: int = 0) -> re.Match[str] | None:
    """Matches whole words at one place, in any letter case."""
    return re.compile(f"(?:{pattern}){END_OF_WORD}", re.IGNORECASE).match(text, at)


def intro(text: str, at: int) -> re.Match[str] | None:
    """Reads the word that announces the topic, such as "about"."""
    if match(vocabulary.ROUNDS, text, at) or match(vocabulary.NAMED_EFFORT, text, at):
        return None  # "over 3 rounds", "on high effort"
    return match(vocabulary.INTRO, text, at)


def filler(text: str, at: int) -> Phrase | None:
    """Reads words that ask for nothing, such as "please" or "have"."""
    found = match(f"{vocabulary.FILLER}|{vocabulary.INVITATION}", text, at)
    if not found:
        return None
    return Phrase(found.end(), {})


def verb(text: str, at: int, format_so_far: str | None) -> Phrase | None:
    """Reads a verb such as "argue", with the format that holds once it has been said."""
    for name, pattern in vocabulary.FORMAT_VERBS.items():
        found = match(pattern, text, at)
        if found and format_so_far == vocabulary.AGREEING_FORMAT:
            return Phrase(found.end(), {"format": format_so_far}, sure=True)
        if found:
            return Phrase(found.end(), {"format": name}, sure=True)
    found = match(vocabulary.ARGUE, text, at)
    if not found:
        return None
    return Phrase(found.end(), {"format": format_so_far}, sure=True)


def setting(text: str, at: int) -> Phrase | None:
    """Reads rounds or effort before the topic."""
    extended = match(vocabulary.EXTENDED, text, at)
    if extended:
        return Phrase(extended.end(), {"deep": True})
    return _rounds(text, at) or _named_effort(text, at) or _effort_word(text, at)


def closing_setting(text: str, at: int) -> Phrase | None:
    """Reads rounds or effort after the topic, where an adjective is none: "good, cheap, fast"."""
    phrase = _rounds(text, at) or _named_effort(text, at)
    if phrase:
        return phrase
    phrase = _effort_word(text, at)
    if not phrase:
        return None
    said = text[at : phrase.end].lower()
    if said.startswith("be ") or said.endswith(vocabulary.ADVERB_ENDINGS):
        return phrase
    return None


def _rounds(text: str, at: int) -> Phrase | None:
    found = match(vocabulary.ROUNDS, text, at) or match(vocabulary.LABELLED_ROUNDS, text, at)
    if not found:
        return None
    number = found[1].lower()
    return Phrase(found.end(), {"rounds": vocabulary.NUMBERS.get(number) or int(number)})


def _named_effort(text: str, at: int) -> Phrase | None:
    found = match(vocabulary.NAMED_EFFORT, text, at)
    if not found:
        return None
    return Phrase(found.end(), {"effort": (found[1] or found[2]).lower()})


def _effort_word(text: str, at: int) -> Phrase | None:
    for effort, pattern in vocabulary.EFFORT_WORDS.items():
        found = match(f"(?:be )?(?:{pattern})", text, at)
        if found:
            deep = found[0].lower() == vocabulary.DEEP
            return Phrase(found.end(), {"effort": effort, "deep": deep})
    return None
