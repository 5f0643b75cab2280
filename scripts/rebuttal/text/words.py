"""Small helpers for wording a message."""

from collections.abc import Iterable


def clip(text: str, most: int) -> str:
    """One line of at most `most` characters."""
    text = one_line(text[: 4 * most])
    if len(text) <= most:
        return text
    return text[: most - 1].rstrip() + "…"


def one_line(text: str) -> str:
    """The text with each run of white space as one space."""
    return " ".join(text.split())


def count(number: int, noun: str) -> str:
    """As in "1 call" and "2 calls"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def and_list(names: Iterable[str]) -> str:
    """The names as a sentence lists them: "a, b and c"."""
    *first, last = list(names) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def size_in_words(size: int) -> str:
    """A number of bytes, in the unit that suits it."""
    if size >= 2**20:
        return f"{size / 2**20:.1f} MB"
    if size >= 1024:
        return f"{size / 1024:.0f} KB"
    return f"{size} bytes"


def duration(seconds: float) -> str:
    """As in "45 s" and "2 min 05 s"."""
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest:02} s" if minutes else f"{rest} s"
