"""Reads the markers in a reply. One counts only in the speaker's own prose."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rebuttal.model.objections import SEVERITIES
from rebuttal.model.replies import Marker
from rebuttal.text.prose import own_prose, without_code_blocks
from rebuttal.text.words import clip

OPENING = re.compile(
    r"\[(OBJECTION|CONCEDE|DEFEND|ESCALATE|MAINTAIN|WITHDRAW|ASK_USER|CONVERGED|CONFIRM|OBJECT)(?=[\]: ])"
    r"|(AGREED)[*_]{0,3}:"
)
LINE_START = re.compile(r"[ \t]*+(?:(?:[-*+•]|\d{1,9}[.)]|#{1,6})[ \t]++)*+[*_]{0,3}")
BETWEEN_MARKERS = re.compile(r"[ *_,]*")
BRACKET = re.compile(r"[\[\]]|\n[ \t]*\n")
LINE = re.compile(r"[*_: \t]*+\n*+([^\n]*)")
EXAMPLES = {"title", "question", "conclusion"}  # the words that stand in the prompts' own markers
NOTE = 500


def read_markers(text: str) -> list[Marker]:
    if not OPENING.search(text):
        return []
    prose = own_prose(text)
    found = list(_spans(text, prose))
    ends = [start for _, start, _ in found[1:]] + [len(text)]
    return [
        replace(marker, note=clip(text[end : min(until, end + 4 * NOTE)].strip("*_:—–-# \n"), NOTE))
        for (markers, _, end), until in zip(found, ends, strict=False)
        for marker in markers
    ]


def _spans(text: str, prose: str) -> Iterator[tuple[list[Marker], int, int]]:
    openings = [match for match in OPENING.finditer(prose) if match[1] == "ASK_USER" or _may_count(prose, match)]
    done, led = 0, False
    for match, until in zip(openings, [match.start() for match in openings[1:]] + [len(text)], strict=False):
        kind, start = (match[1] or match[2]).lower(), match.start()
        leads = _begins_line(prose, start) or (led and BETWEEN_MARKERS.fullmatch(prose, done, start))
        if start < done or not (leads or kind == "ask_user"):
            continue
        inside, end = ("", match.end()) if kind == "agreed" else _bracketed(text, prose, match.end(), until)
        inside = inside.strip(": \n")
        if kind in ("ask_user", "agreed") and not inside:
            inside, end = _rest_of_line(text, end, until)
            if not leads and "?" not in prose[start:end]:
                continue  # it only mentions the marker
        if markers := _markers(kind, inside, _rest_of_line(text, end, until)[0]):
            done, led = end, bool(leads)
            yield markers, start, end


def _may_count(prose: str, match: re.Match[str]) -> bool:
    before = prose[max(0, match.start() - 8) : match.start()]
    return _begins_line(prose, match.start()) or before.rstrip(" *_,").endswith("]")


def _begins_line(prose: str, position: int) -> bool:
    before = prose[max(0, position - 60) : position]
    return ("\n" in before or position <= 60) and bool(LINE_START.fullmatch(before.rpartition("\n")[2]))


def _bracketed(text: str, prose: str, start: int, until: int) -> tuple[str, int]:
    """Up to the bracket that closes the marker; without one, the rest of the line."""
    depth = 1
    for bracket in BRACKET.finditer(prose, start, until):
        if bracket[0] not in "[]":
            break
        depth += 1 if bracket[0] == "[" else -1
        if depth == 0:
            return text[start : bracket.start()], bracket.end()
    line, end = _rest_of_line(text, start, until)
    return line.removesuffix("]"), end


def _rest_of_line(text: str, start: int, until: int) -> tuple[str, int]:
    line = LINE.match(text, start, until)
    return (line[1].strip("* \t"), line.end()) if line else ("", start)


def _markers(kind: Any, inside: str, after: str) -> list[Marker]:
    if kind == "objection":
        level, _, title = inside.partition(":")
        severity = {"critical": "blocker"}.get(level.strip().lower(), level.strip().lower())
        if severity not in SEVERITIES:
            severity, title = "medium", title if title and level.strip() == "severity" else inside
        title = clip(title.strip() or after, 200)
        return [Marker(kind, title, severity=severity)] if _is_own(title) else []
    if kind == "ask_user":
        question, *options = (part.strip() for part in inside.split(" | "))
        return [Marker(kind, question, options=list(filter(None, options)))] if _is_own(question) else []
    if kind == "agreed":
        return [Marker(kind, inside)] if _is_own(inside) else []
    if kind in ("converged", "confirm", "object"):
        return [Marker(kind)]
    ids = re.findall(r"\bO\d{1,6}\b", inside[:300].partition(":")[0])
    return [Marker(kind, target=target) for target in dict.fromkeys(ids)]


def _is_own(text: str) -> bool:
    word = text.strip("<>.… ").lower()
    return bool(word) and word not in EXAMPLES


def gist(text: str) -> str:
    """A turn's position in one line: its first sentence of prose."""
    for line in without_code_blocks(text[:3000]).split("\n"):
        if line.lstrip().startswith(("#", ">", "\0")):
            continue
        line = re.sub(r"\[OBJECTION[^:\]]*:([^\]]*)\]", r"\1.", line)
        line = re.sub(r"\[(?:ASK_USER|CON|DEFEND|ESCALATE|MAINTAIN|WITHDRAW|OBJECT)[^\]]*\]|\*\*", "", line)
        if line := line.strip("-*: "):
            return clip(re.split(r"(?<=.{20}[.!?])\s", line)[0], 160)
    return ""
