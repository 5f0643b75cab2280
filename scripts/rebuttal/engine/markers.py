"""Reads a reply: the markers that count, and the lines that look like markers but do not."""

from collections.abc import Iterable
from dataclasses import dataclass

from rebuttal.engine.reading.gist import gist
from rebuttal.engine.reading.marker_syntax import EXAMPLE, ID, SIGNALS
from rebuttal.engine.reading.notes import with_notes, with_scripts
from rebuttal.engine.reading.sightings import Place, Sighting, find_sightings
from rebuttal.engine.reading.wrapping import reply_layout
from rebuttal.model.doubts import Doubt
from rebuttal.model.replies import Marker
from rebuttal.text.comparing import same_words
from rebuttal.text.layout import Layout
from rebuttal.text.words import clip

__all__ = ["Reading", "gist", "read_markers", "read_reply", "same_words"]

LONGEST_DOUBT = 200
LONGEST_QUESTION = 500
# These end a debate, pause it or run a script, so a line that may be a quotation is not enough.
WEIGHTY = ("ask_user", "agreed", "probe", *SIGNALS)
WHY_NOT = {
    Place.SENTENCE_START: "it is not at the start of a line",
    Place.MID_SENTENCE: "it is not at the start of a line",
    Place.AFTER_A_PROMPT_SIGN: "it stands in a quotation",
    Place.SET_APART: "it stands in code or a quotation",
}


@dataclass(frozen=True)
class Reading:
    """All that code makes of a reply's markers."""

    markers: list[Marker]
    doubts: list[Doubt]


class _Known:
    """Markers that a speaker may repeat without meaning them anew."""

    def __init__(self, sightings: Iterable[Sighting]) -> None:
        self._written: set[str] = set()
        self._markers: set[tuple[str, str, str]] = set()
        for sighting in sightings:
            self._written.add(same_words(sighting.written))
            for marker in sighting.parsed.markers:
                # Whoever quotes a long title often cuts it short.
                words = same_words(marker.text).split()[:40]
                for length in range(len(words) + 1):
                    self._markers.add((marker.kind, marker.target, " ".join(words[:length])))

    def __contains__(self, sighting: Sighting) -> bool:
        markers = {(it.kind, it.target, same_words(it.text)) for it in sighting.parsed.markers}
        if markers and markers <= self._markers:
            return True
        return same_words(sighting.written) in self._written


def read_markers(text: str) -> list[Marker]:
    """The markers that count in a reply, in order."""
    return read_reply(text).markers


def read_reply(text: str, shown: Iterable[str] = ()) -> Reading:
    """Reads a reply. `shown` holds what others wrote, which its speaker may be quoting."""
    layout = reply_layout(text)
    sightings = list(find_sightings(layout))
    if all(sighting.place is Place.LINE_START for sighting in sightings):
        shown = ()  # nothing could be a quotation, and a large context is slow to read
    heard = _Known(each for other in shown for each in find_sightings(reply_layout(other)))
    counted = [sighting for sighting in sightings if _counts(layout, sighting, heard)]
    counted, scripts = with_scripts(layout, counted)
    applied = _Known(sighting for sighting in counted if not sighting.parsed.problem)
    problems = {sighting.span: sighting.parsed.problem for sighting in counted}
    doubts = []
    for sighting in sightings:
        why = problems.get(sighting.span)
        if why is None and sighting not in applied:
            why = _why_in_doubt(sighting, heard)
        if why:
            doubts.append(_doubt(sighting, why))
    return Reading(with_notes(layout, counted, scripts), list(dict.fromkeys(doubts)))


def _doubt(sighting: Sighting, why: str) -> Doubt:
    # An unknown word with no id after it: "[OBJETCION high: x]", "[BLOCKER: x]".
    is_misspelt = (
        sighting.kind is None and ":" in sighting.written and not ID.search(sighting.written[:20])
    )
    objects = sighting.kind == "objection" or is_misspelt
    return Doubt(clip(sighting.written, LONGEST_DOUBT), why, objects)


def _counts(layout: Layout, sighting: Sighting, heard: _Known) -> bool:
    if sighting.place is Place.AFTER_A_PROMPT_SIGN:
        # Some tools print "> " before every reply.
        return sighting.kind not in WEIGHTY and sighting not in heard
    if sighting.kind == "ask_user" and sighting.place in (Place.SENTENCE_START, Place.MID_SENTENCE):
        # A question counts anywhere in a line, but a mention of the marker asks nothing.
        rest = layout.own_prose[sighting.span.end : sighting.span.end + LONGEST_QUESTION].partition(
            "\n"
        )[0]
        asks = ":" in sighting.written or "?" in sighting.written + rest
        return asks and sighting.parsed != EXAMPLE
    return sighting.place is Place.LINE_START


def _why_in_doubt(sighting: Sighting, heard: _Known) -> str:
    """Why a sighting was passed over, or nothing where it is plainly a mention or a quotation."""
    if sighting.parsed == EXAMPLE or sighting.place is Place.MENTIONED:
        return ""
    is_one_word = len(same_words(sighting.written).split()) == 1
    if is_one_word and sighting.place is Place.MID_SENTENCE:
        return ""  # "I am not ready to say [CONVERGED]"
    if is_one_word and sighting.place is Place.SENTENCE_START:
        return WHY_NOT[sighting.place]  # "Nothing to add. [CONVERGED]", whoever said it before
    if sighting in heard:
        return ""
    return WHY_NOT[sighting.place]
