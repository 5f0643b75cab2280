"""Finds the sentence that stands for a whole turn."""

import re
from collections.abc import Sequence

from rebuttal.engine.reading.conclusions import continues
from rebuttal.engine.reading.notes import SENTENCE_END
from rebuttal.engine.reading.sightings import Place, Sighting, find_sightings
from rebuttal.engine.reading.wrapping import reply_layout
from rebuttal.text.layout import Layout, Span
from rebuttal.text.words import clip

LONGEST_GIST = 160
SEARCHED = 6000  # characters at the start of the turn
SHORTEST_SENTENCE = 20  # "No." alone says too little
# A line that only names what follows: "**Position**", "My answer:".
LABEL = re.compile(r"[*_]{1,3}[^*_.!?]{1,30}[*_]{1,3}:?|[^.!?]{1,30}:[*_]{0,3}")
BULLETS = re.compile(r"\A(?:[:—–\s]|[-*+•](?!\S)|\d{1,9}[.)](?!\S))+")
BOLD = re.compile(r"(`[^`]*`)|\*\*")  # replaced by its group, so that `**kwargs` stays


def gist(text: str) -> str:
    """A turn's position in one line: its first sentence of prose."""
    layout = reply_layout(text[:SEARCHED])
    sightings = list(find_sightings(layout))
    label = ""
    for paragraph in layout.paragraphs:
        lines = _own_lines(layout, paragraph, sightings)
        while lines and LABEL.fullmatch(lines[0]):
            label = label or lines[0]
            lines.pop(0)
        if lines:
            return _first_sentence(lines)
    return _first_sentence([label])


def _own_lines(layout: Layout, paragraph: Span, sightings: Sequence[Sighting]) -> list[str]:
    """A paragraph's lines, less block quotes and markers. An objection leaves its title."""
    pieces = []
    done = paragraph.start
    for sighting in sightings:
        is_here = paragraph.start <= sighting.span.start < paragraph.end
        is_a_marker = sighting.place is Place.LINE_START or sighting.kind == "ask_user"
        if is_here and is_a_marker and sighting.kind != "agreed":
            pieces.append(layout.text[done : sighting.span.start])
            done = sighting.span.end
            for marker in sighting.parsed.markers:
                if marker.kind == "objection" and marker.text in sighting.written:
                    pieces.append(f"{marker.text.rstrip('.')}.")
    lines = "".join([*pieces, layout.text[done : paragraph.end]]).split("\n")
    lines = [BULLETS.sub("", line).rstrip() for line in lines]
    return [line for line in lines if re.search(r"[^\W_]", line) and not line.startswith(">")]


def _first_sentence(lines: Sequence[str]) -> str:
    words = lines[0]
    for line in lines[1:]:
        if not continues(words, line):
            break
        words += f" {line}"
    words = BULLETS.sub("", BOLD.sub(r"\1", words))
    if end := SENTENCE_END.search(words, SHORTEST_SENTENCE):
        words = words[: end.end()]
    return clip(words, LONGEST_GIST)
