"""Fits what a model wrote into a few words. An item's later lines are its sub-items."""

import re
from collections.abc import Mapping

from rebuttal.text.comparing import same_words
from rebuttal.text.words import one_line

Sections = dict[str, list[str]]  # items, by heading

ITEM_LENGTHS = (32, 22, 14)  # in words; the first at which the needed items fit is taken
MOST_SUB_ITEMS = 3
LONGEST_WORD = 8  # characters, on average; some languages put no spaces between words
LEAST_SENTENCE = 3  # words; anything shorter opens the next sentence, as "1." or "No." does
CUT = "…"

FULL_STOP = r"(?:(?<=[.!?])|(?<=[.!?][\"”’)*]))\s+"  # `It holds. ` and `It “holds.” `
ABBREVIATION = r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\bcf\.)(?<!\bapprox\.)"
END_OF_A_SENTENCE = re.compile(rf"{ABBREVIATION}{FULL_STOP}|(?<=[。！？])")
LIST_SIGN = re.compile(r"^\s*(?:[-*+•]|\d{1,2}[.)])\s+")  # "- ", "2. "
PRIORITY = re.compile(r"^[A-Z]+: ")  # "HIGH: "


def size(text: str) -> int:
    """About how many words it holds."""
    return max(len(text.split()), len(text) // LONGEST_WORD)


def paragraphs(text: str) -> list[str]:
    """Each paragraph or list item as one line."""
    found = [""]
    for line in text.splitlines():
        if not line.strip() or LIST_SIGN.match(line):
            found.append("")
        found[-1] += " " + LIST_SIGN.sub("", line)
    return [one_line(each) for each in found if each.strip()]


def sentences(text: str) -> list[str]:
    """The sentences of one paragraph. A full stop inside `code` ends none."""
    found: list[str] = []
    unfinished = False
    for piece in END_OF_A_SENTENCE.split(one_line(text)):
        if unfinished:
            piece = f"{found.pop()} {piece}".strip()
        if piece:
            found.append(piece)
            unfinished = size(piece) < LEAST_SENTENCE or piece.count("`") % 2 == 1
    return found


def shortened(text: str, most: int) -> str:
    """The text, or as many of its first sentences as fit, or else its first words."""
    if size(text) <= most:
        return text
    kept = ""
    for sentence in sentences(text):
        if size(f"{kept} {sentence}") > most:
            break
        kept = f"{kept} {sentence}".strip()
    if kept:
        return f"{kept} {CUT}"
    opening = " ".join(text.split()[:most])[: most * LONGEST_WORD]
    return opening.rstrip(",;: ") + CUT


def without_repeats(sections: Sections, said_already: str) -> Sections:
    """Drops each item whose every sentence stands earlier, and any section that this empties."""
    said = _gists(said_already)
    kept: Sections = {}
    for title, items in sections.items():
        for item in items:
            gists = _gists(item)
            if not gists <= said:
                kept.setdefault(title, []).append(item)
            said |= gists
    return kept


def _gists(text: str) -> set[str]:
    """An item with sub-items is one whole, since two questions may offer the same answers."""
    if "\n" in text:
        return {same_words(text)}
    return {same_words(each) for each in sentences(PRIORITY.sub("", text))}


def fitted(sections: Sections, room: int, needed: Mapping[str, int]) -> Sections:
    """The first items of each section, in about `room` words. Each gets as many as are `needed`."""
    for length in ITEM_LENGTHS:
        shown, left = _dealt(sections, room, needed, length)
        if left >= 0:
            break
    for title, items in shown.items():
        for place, short in enumerate(items):
            whole = sections[title][place]
            if size(whole) - size(short) <= left:
                items[place] = whole
                left -= size(whole) - size(short)
    return shown


def _dealt(
    sections: Sections, room: int, needed: Mapping[str, int], length: int
) -> tuple[Sections, int]:
    """Deals the needed items, then one to each section in turn. Returns the room left over too."""
    shown: Sections = {}
    for title, least in needed.items():
        shown[title] = [_short_item(item, length) for item in sections[title][:least]]
        room -= sum(map(size, [title, *shown[title]]))

    waiting = [title for title in sections if title not in needed] + list(needed)
    while waiting:
        title = waiting.pop(0)
        place = len(shown.get(title, []))
        if place == len(sections[title]):
            continue
        item = _short_item(sections[title][place], length)
        cost = size(item) if place else size(f"{title} {item}")
        if cost <= room:
            shown.setdefault(title, []).append(item)
            room -= cost
            waiting.append(title)
    return shown, room


def _short_item(item: str, length: int) -> str:
    first, *rest = item.split("\n")
    lines = [shortened(first, length)]
    for line in rest[:MOST_SUB_ITEMS]:
        lines.append(shortened(line, length // min(len(rest), MOST_SUB_ITEMS)))
    if rest[MOST_SUB_ITEMS:]:
        lines.append(CUT)
    return "\n".join(lines)
