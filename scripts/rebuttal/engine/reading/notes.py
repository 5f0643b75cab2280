"""Gives each marker what follows it: its argument, or a probe's script."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rebuttal.engine.reading.marker_syntax import Parsed
from rebuttal.engine.reading.sightings import Place, Sighting
from rebuttal.model.replies import Marker
from rebuttal.text.layout import Layout, Span
from rebuttal.text.words import clip

LONGEST_NOTE = 4000

# What joins a marker to its argument: "** — ".
AFTER_A_MARKER = re.compile(r"\A[*_]*+[ \t]*+(?:[:：—–.]|-(?= ))?")
# A heading or a rule at the end of an argument belongs to what comes next.
NEXT_SECTION = re.compile(r"#{1,6} .*|[-*_ ]*")
SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?][\"”)*]{0,3}(?=\s)|[。！？]")


def with_scripts(layout: Layout, counted: Sequence[Sighting]) -> tuple[list[Sighting], list[Span]]:
    """Gives each probe the first fenced block after it. Also returns where those blocks are."""
    sightings, scripts = list(counted), []
    for index, sighting in enumerate(counted):
        if sighting.kind != "probe" or sighting.parsed.problem:
            continue
        first = bisect_left(layout.fences, sighting.span.end, key=lambda fence: fence.span.start)
        fence = layout.fences[first] if first < len(layout.fences) else None
        limit = _start_of(layout, counted, index + 1)
        if fence and fence.span.start < limit and fence.closed and fence.code.strip():
            parsed = Parsed((replace(sighting.parsed.markers[0], text=fence.code),))
            scripts.append(fence.span)
        else:
            parsed = Parsed(problem="no script follows it in a closed, fenced block")
        sightings[index] = replace(sighting, parsed=parsed)
    return sightings, scripts


def _start_of(layout: Layout, counted: Sequence[Sighting], index: int) -> int:
    """Where a marker starts, with the decoration before it. Past the last, the reply's end."""
    if index == len(counted):
        return len(layout.text)
    start = counted[index].span.start
    line = layout.line_at(start)
    shares_its_line = index and counted[index - 1].span.end > line.start
    if shares_its_line or counted[index].place is not Place.LINE_START:
        return start
    return line.start


def with_notes(
    layout: Layout, counted: Sequence[Sighting], scripts: Sequence[Span]
) -> list[Marker]:
    """Each marker with its argument, which runs on past any probe to the next marker."""
    markers: list[Marker] = []
    following: list[str] = []
    unclaimed = list(scripts)
    for index, sighting in reversed(list(enumerate(counted))):
        start, end = sighting.span.end, _start_of(layout, counted, index + 1)
        if sighting.kind == "probe" and sighting.parsed.markers:
            script = unclaimed.pop()
            following += [layout.text[script.end : end], layout.text[start : script.start]]
            markers += sighting.parsed.markers
            continue
        following.append(layout.text[start:end])
        if sighting.kind != "probe":
            note = _note(reversed(following))
            markers += [replace(each, note=note) for each in reversed(sighting.parsed.markers)]
            following = []
    return markers[::-1]


def _note(parts: Iterable[str]) -> str:
    trimmed = [AFTER_A_MARKER.sub("", part).strip() for part in parts]
    lines = "\n\n".join(filter(None, trimmed)).split("\n")
    while lines and NEXT_SECTION.fullmatch(lines[-1]):
        lines.pop()
    note = "\n".join(lines)
    if len(note) <= LONGEST_NOTE:
        return note
    ends = [match.end() for match in SENTENCE_END.finditer(note, 0, LONGEST_NOTE)]
    # A list or a block of code may have no full stop, and then a line's end will do.
    cut = max(ends, default=0)
    if cut < LONGEST_NOTE // 2:
        cut = max(cut, note.rfind("\n", 0, LONGEST_NOTE))
    if not cut:
        return clip(note, LONGEST_NOTE)
    return f"{note[:cut].rstrip()} […]"
