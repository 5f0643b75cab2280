"""Finds whatever looks like a marker in a reply, and says in what kind of place it stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum, auto

from rebuttal.engine.reading.conclusions import read_conclusion
from rebuttal.engine.reading.marker_syntax import KINDS, MOVES, WORD, Parsed, parse_marker
from rebuttal.model.replies import MarkerKind
from rebuttal.text.layout import HIDDEN, Layout, Span, span_at

KIND_OF = {kind.replace("_", ""): kind for kind in KINDS}

LEFT = r"[\[［【]|&#91;"
RIGHT = r"[\]］】]|&#93;"
# "[OBJECTION", "\[**Concede", "【ASK USER"
BRACKETED = rf"\\?(?:{LEFT})[ *_`]{{0,4}}(?P<word>(?i:ask\\?[_ -]?user)|[A-Za-z]{{4,12}})(?![^\W_])"
BARE_OBJECTION = rf"OBJECTION(?!\W{{1,4}}(?i:none)\b)|Objection(?=[^\w\n]{{1,4}}(?i:{WORD}))"
BARE_MOVE = rf"(?:{'|'.join(MOVES).upper()}|SAME)(?=:? O\d)"
# "OBJECTION high: x" or "CONCEDE O1", where the brackets were forgotten
UNBRACKETED = rf"(?P<bare>{BARE_OBJECTION}|{BARE_MOVE}|CONVERGED|ASK_USER)"
AGREED = r"(?P<agreed>AGREED)[*_]{0,3} ?[:：]"
OPENING = re.compile(rf"{BRACKETED}|(?<![^\W_])(?:{UNBRACKETED}(?![^\W_])|{AGREED})")
# What makes an unknown word in brackets look like a marker: "[ACCEPT O1]", "[ISSUE high: x]".
ARGUMENTS = re.compile(rf":? O\d|:? (?i:{WORD})[*_]*[:：]|(?<=BLOCKER)(?::| OBJECTION)")
LONGER_NAME = re.compile(r"\\?_(?!O\d)[^\W_]|[./-][^\W\d_]{2}")  # [OBJECT_ID], [PROBE.md]
BRACKET = re.compile(rf"{LEFT}|\\?(?P<closing>{RIGHT})|(?P<blank_line>\n[ \t]*\n)")
NEXT_WORDS = re.compile(r"[*_:：—– \t-]*+\n*+(?P<line>[^\n]*)")

SIGN = rf"(?!~~)[^\w\n{HIDDEN}\"'“‘«「`<&]|_"  # bullets, emphasis, emoji, a table's bar
TAG = r"</?[a-z][a-z0-9]{0,9}(?: [^<>\n]{0,40})?>|&\w{2,6};"  # <summary>, &nbsp;
CHECKBOX = r"\[[xX]\]"
NUMBER = r"[A-Za-z]{0,3}-?\d{1,4}+"  # "1", "F1", "SEC-2"
NAMED_NUMBER = rf"[A-Za-z]{{1,12}} #?{NUMBER}(?=[*_]* ?[:.)—–-])"  # "Finding 2:", "On O1 -"
LETTER = r"(?:[A-Za-z]|[ivx]{2,4}|[IVX]{2,4})[.)]"  # "a)", "iv."
# All that may stand before a marker on its line: "**1. ", "### F1 — ", "- [x] ".
DECORATION = re.compile(f"(?:{CHECKBOX}|{TAG}|{SIGN}|{NAMED_NUMBER}|{NUMBER}|{LETTER})*+")
LONGEST_DECORATION = 200
LONGEST_MARKER = 20_000
BETWEEN_MARKERS = re.compile(r"(?:[ *_,;/&]|and)*+")
AFTER_A_WORD = re.compile(r"(?:[^\W_]|,)[ *_(]*\Z")
QUOTING_SIGNS = re.compile(r"[\"'“‘«「`~]")


class Place(Enum):
    """Where in a reply something stands."""

    LINE_START = auto()  # of the speaker's own prose, or straight after a marker there
    SENTENCE_START = auto()
    MID_SENTENCE = auto()
    AFTER_A_PROMPT_SIGN = auto()  # the reply's first line, and only that, begins with ">"
    SET_APART = auto()  # at the start of a line of code or of a quotation
    MENTIONED = auto()  # further into code or a quotation


@dataclass(frozen=True)
class Sighting:
    """Something that looks like a marker."""

    kind: MarkerKind | None  # None where the word is none of ours
    span: Span
    written: str
    place: Place
    parsed: Parsed


def find_sightings(layout: Layout) -> Iterator[Sighting]:
    """Each one in a reply, in order."""
    words = OPENING.finditer(layout.text)
    openings = [each for each in words if _kind(each) or _resembles_a_marker(each)]
    previous = None
    for opening, limit in zip(openings, _limits(layout, openings), strict=True):
        if previous and opening.start() < previous.span.end:
            continue
        place = _place(layout, opening.start(), previous)
        if sighting := _sighting(layout, opening, place, limit):
            previous = sighting
            yield sighting


def _kind(opening: re.Match[str]) -> MarkerKind | None:
    if opening["agreed"]:
        return "agreed"
    word = opening["word"] or opening["bare"]
    return KIND_OF.get(re.sub("[^a-z]", "", word.lower()))


def _resembles_a_marker(opening: re.Match[str]) -> bool:
    word = opening["word"]
    if not word.isupper() or opening.string.startswith("_", opening.end()):
        return False
    has_arguments = ARGUMENTS.match(opening.string, opening.end())
    return bool(has_arguments or get_close_matches(word.lower(), KIND_OF, cutoff=0.85))


def _limits(layout: Layout, openings: list[re.Match[str]]) -> list[int]:
    """How far each may reach: to the next that opens a line, so an unclosed one hides no other."""
    limits = []
    limit = len(layout.text)
    for opening in reversed(openings):
        limits.append(min(limit, opening.end() + LONGEST_MARKER))
        if _opens_its_line(layout, opening.start()):
            limit = layout.line_at(opening.start()).start
    return limits[::-1]


def _before(layout: Layout, position: int) -> str | None:
    """What stands before a position on its line, or None if that is too long to be decoration."""
    start = layout.line_at(position).start
    if position - start > LONGEST_DECORATION:
        return None
    return layout.text[start:position]


def _opens_its_line(layout: Layout, position: int) -> bool:
    before = _before(layout, position)
    return before is not None and bool(DECORATION.fullmatch(before))


def _follows_a_word(layout: Layout, position: int) -> bool:
    return bool(AFTER_A_WORD.search(layout.text, max(0, position - 8), position))


def _place(layout: Layout, position: int, previous: Sighting | None) -> Place:
    prose = layout.own_prose
    follows_a_marker = previous and BETWEEN_MARKERS.fullmatch(prose, previous.span.end, position)
    if previous and follows_a_marker:
        return previous.place
    if prose[position] == HIDDEN:
        return _place_in_code_or_quotation(layout, position)
    if _opens_its_line(layout, position):
        return Place.LINE_START
    if _follows_a_word(layout, position):
        return Place.MID_SENTENCE
    return Place.SENTENCE_START


def _place_in_code_or_quotation(layout: Layout, position: int) -> Place:
    before = _before(layout, position)
    if before is None or not DECORATION.fullmatch(QUOTING_SIGNS.sub("", before)):
        code = span_at(layout.code_spans, position)
        # My answer: `[CONCEDE O1]`
        if code and code.start == position - 1 and not _follows_a_word(layout, code.start):
            return Place.SET_APART
        return Place.MENTIONED
    line = layout.line_at(position)
    only_this_line_is_quoted = not layout.text.startswith(">", line.end + 1)
    is_first = line.start == 0 and before.startswith("> ") and not QUOTING_SIGNS.search(before)
    if is_first and only_this_line_is_quoted:
        return Place.AFTER_A_PROMPT_SIGN
    return Place.SET_APART


def _sighting(layout: Layout, opening: re.Match[str], place: Place, limit: int) -> Sighting | None:
    kind = _kind(opening)
    limit = max(limit, opening.end())
    parsed: Parsed | None
    if opening["word"]:
        inside, end = _up_to_the_closing_bracket(layout, opening, limit)
        after = NEXT_WORDS.match(layout.text, end, limit)
        parsed = _in_brackets(opening["word"], kind, inside, after["line"] if after else "")
    elif place not in (Place.LINE_START, Place.AFTER_A_PROMPT_SIGN, Place.SET_APART):
        return None  # with no brackets it is only a word
    elif opening["agreed"]:
        conclusion, end = read_conclusion(layout, opening.end(), limit)
        parsed = parse_marker("agreed", conclusion, "")
    else:
        end = min(layout.line_at(opening.start()).end, limit)
        parsed = Parsed(problem="it has no square brackets")
    if parsed is None:
        return None
    return Sighting(
        kind, Span(opening.start(), end), layout.text[opening.start() : end], place, parsed
    )


def _in_brackets(word: str, kind: MarkerKind | None, inside: str, after: str) -> Parsed | None:
    if kind != "objection" and LONGER_NAME.match(inside):
        return None
    if not kind:
        return Parsed(problem=f"{word} is not a marker")
    parsed = parse_marker(kind, inside, after.strip("* \t"))
    if word.isupper() or _is_unmistakable(kind, inside, parsed):
        return parsed
    if kind in ("converged", "confirm", "probe", "objection") and not inside.strip():
        return Parsed(problem="it is not in capitals")
    return None


def _is_unmistakable(kind: MarkerKind, inside: str, parsed: Parsed) -> bool:
    """Tells "[Concede O1]" from "[Same as before]" and "[object Object]"."""
    if kind == "objection":
        return not parsed.problem or ":" in inside
    return kind == "ask_user" or (kind in (*MOVES, "same") and not parsed.problem)


def _up_to_the_closing_bracket(
    layout: Layout, opening: re.Match[str], limit: int
) -> tuple[str, int]:
    """What a marker holds after its word, and where it ends. Unclosed, it ends with its line."""
    start = opening.end()
    is_own = layout.own_prose[opening.start()] != HIDDEN
    depth = 1
    for bracket in BRACKET.finditer(layout.own_prose if is_own else layout.text, start, limit):
        if bracket["blank_line"]:
            break
        depth += -1 if bracket["closing"] else 1
        if depth == 0:
            return layout.text[start : bracket.start()], bracket.end()
    end = min(layout.line_at(start).end, limit)
    return layout.text[start:end].rstrip("* \t").removesuffix("]"), end
