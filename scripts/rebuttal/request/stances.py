"""Stances: the positions that a user gives the seats to argue."""

import re
from collections.abc import Sequence

from rebuttal import formats
from rebuttal.errors import UsageError
from rebuttal.request import vocabulary
from rebuttal.text.words import one_line

LONGEST = 1000  # characters
MOST_WORDS_OF_AN_OPTION = 4
COMPARISON = re.compile(
    rf"{vocabulary.COMPARE} (?P<options>.+?)(?:{vocabulary.AFTER_OPTIONS}|$)", re.IGNORECASE
)
BETWEEN_OPTIONS = re.compile(vocabulary.BETWEEN_OPTIONS, re.IGNORECASE)
NO_OPTION = re.compile(vocabulary.NO_OPTION, re.IGNORECASE)


def compared(topic: str) -> list[str]:
    """The options in a topic such as "compare A, B and C for sessions"; none in any other."""
    found = COMPARISON.match(one_line(topic[:LONGEST]))
    if not found:
        return []
    listed = re.sub(vocabulary.PAST_THE_LAST_OPTION, r"\g<last>", found["options"])
    options = BETWEEN_OPTIONS.split(listed)
    if len(options) == 1:
        options = re.split(vocabulary.BETWEEN_TWO_OPTIONS, listed)
    for option in options:
        if not 0 < len(option.split()) <= MOST_WORDS_OF_AN_OPTION or NO_OPTION.search(option):
            return []
    return options if len(options) > 1 else []


def as_a_question(stances: Sequence[str]) -> str:
    """The topic of a request that gives nothing but stances."""
    *others, last = [one_line(stance) for stance in stances]
    return f"{', '.join(others)} or {last}?" if others else last


def can_take(format: str, stances: Sequence[str]) -> bool:
    """Whether a format has a seat for each of them."""
    return format in formats.WITH_STANCES and len(stances) <= len(formats.get_format(format).roles)


def check(format: str, stances: Sequence[str]) -> None:
    """Refuses stances that the format's seats could not argue."""
    if stances and not can_take(format, stances):
        raise UsageError(
            f"{_why_not(format, stances)} Two stances make a {formats.USUAL}, "
            f"and three to six a {formats.USUAL_FOR_MANY}."
        )
    seen = set()
    for stance in stances:
        if not stance.strip():
            raise UsageError('A stance is empty. Give a position to argue: --stance "Postgres"')
        if len(stance) > LONGEST:
            raise UsageError(
                f"A stance takes at most {LONGEST:,} characters. Attach the detail with --context."
            )
        words = one_line(stance).casefold()
        if words in seen:
            raise UsageError(f'The stance "{stance}" is given twice. Give each seat its own.')
        seen.add(words)


def _why_not(format: str, stances: Sequence[str]) -> str:
    if format not in formats.WITH_STANCES:
        return f"The {format} format takes no stances."
    return f"The {format} format has no seats for {len(stances)} stances."
