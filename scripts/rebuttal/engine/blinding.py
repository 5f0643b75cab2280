"""Hides from the judge which tool sat where, and names the seats again for the reader."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from rebuttal.request.model import Seat

HIDDEN = "[name hidden]"
INTRODUCES = r"(?:\bI am|\bI['’]m|\bmy name is|\bthis is|\bspeaking as|\bI,|(?:^|(?<=[.!?] ))[*_]*As) (?:an? |the )?"


def name_mask(names: Iterable[str], material: str) -> Callable[[str], str]:
    """Masks every use of a name. One that the topic or context uses is masked only where a speaker takes it."""
    names = sorted(set(names), key=lambda name: (-len(name), name))
    material = material.lower()
    discussed = [name for name in names if name.lower() in material and re.search(_word([name]), material, re.I)]
    # Google is also a cloud, and a name in a path or in code is no signature.
    guarded = [name for name in names if name in discussed or name in ("Google", "OpenAI", "Anthropic")]
    everywhere = re.compile(_word([name for name in names if name not in guarded]), re.I)
    maker = rf"(?:,? (?:an? [\w -]{{1,30}} )?(?:made|built|trained|created|developed)? ?(?:by|from) {_word(names)})?"
    taken = re.compile(
        rf"({INTRODUCES})(?:{_word(names)}(?:['’]s)? ?)+{maker}(?= ?[,.;:)*\n]| ?I\b| ?and\b| ?(?:model|assistant)|$)"
        rf"|^([—–-]{{1,2}} ?){_word(names)}$|^(){_word(names)}(?= here\b)",
        re.I | re.M,
    )

    def mask(text: str) -> str:
        text = taken.sub(
            lambda match: "".join(filter(None, match.groups())) + HIDDEN + " " * match[0].endswith(" "), text
        )
        return everywhere.sub(HIDDEN, text)

    return mask


def _word(names: Sequence[str]) -> str:
    choices = "|".join(map(re.escape, names)) or "(?!)"
    return rf"(?<![\w/.`])(?:{choices})(?:[- ]\d[\w.]*(?<!\.))?(?![\w/`]|[.-]\w)"


def unblind(value: Any, seats: Sequence[Seat], field: str = "") -> Any:
    """A judge's object with roles in `winner` and `side`, and with tools' names for the labels in its prose."""
    if isinstance(value, dict):
        return {name: unblind(item, seats, name) for name, item in value.items()}
    if isinstance(value, list):
        return [unblind(item, seats) for item in value]
    if not isinstance(value, str):
        return value
    if field in ("winner", "side"):
        return next((seat.role for seat in seats if seat.label.lower() == value.strip().lower()), value)
    tools = [seat.tool for seat in seats]
    for seat in seats:
        name = seat.tool if tools.count(seat.tool) == 1 else f"{seat.tool} ({seat.role})"
        value = name.join(re.split(rf"\b{seat.label}\b", value))
    return value
