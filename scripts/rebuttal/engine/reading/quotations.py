"""Reads the quotation that follows a citation, and tells a sure one from a likely one."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from rebuttal.text.layout import Layout, span_at

LONGEST = 2000

# What closes the citation itself: "`", "**", ")", or the address of a link.
CLOSERS = r"(?:\]\([^()\s]{1,300}\)|[*_)\]]){0,4}+"
SAYS = r"says|reads|states"
MAY_QUOTE = r"has|shows|is|gives|describes|contains|holds|notes|mentions|promises"
# From the citation to its quotation: " ", ": ", " — ", " (", ", which says ".
LEAD_IN = re.compile(
    rf"{CLOSERS}(?P<signs>[ ,:：(—–*-]{{0,6}}+)"
    rf"(?:(?:which )?(?:(?P<says>{SAYS})|(?P<other_verb>{MAY_QUOTE}))\b:? ?)?[*_]{{0,2}}+"
)
AFTER_THE_CLOSING_MARK = r"(?=[.,;:!?)\]*_|]{0,4}(?:\s|$)|[—–/、。，）])"
# Code often holds double quotes of its own, in pairs: "return cache["it"]".
WITH_INNER_PAIRS = rf'"(?P<paired>(?:[^"\n]|"[^"\n]{{0,200}}+"){{1,600}}?)"{AFTER_THE_CLOSING_MARK}'
IN_MARKS = re.compile(
    rf'{WITH_INNER_PAIRS}|"(?P<plain>[^"\n]{{1,600}}+)"|“(?P<curly>[^”\n]{{1,600}}+)”'
    r"|「(?P<corner>[^」\n]{1,600}+)」"
)
ENDS_THE_CLAUSE = re.compile(r"[*_]{0,2}(?:[.;)|]| *$| [—–|-] )", re.MULTILINE)
# Words that name a thing rather than copy a line: "expired()", "Cache.get", "src/b.py".
NAME = re.compile(r"[\w$]+(?:(?:[./]|::)[\w$-]+)+(?:\(\))?|[\w$]+\(\)")
NEXT_BLOCK = re.compile(r"[ \t]*+\n(?:[ \t]*+\n)?")


@dataclass(frozen=True)
class Quotation:
    """The words after a citation."""

    text: str = ""
    certain: bool = False  # whether the speaker surely says that the file holds them
    end: int = 0


def quotation_after(layout: Layout, position: int) -> Quotation:
    """The quotation after a citation that ends there. An empty one if there is none."""
    if own_span := span_at(layout.code_spans, position - 1):
        if layout.text[position : own_span.end].strip("` "):
            return Quotation()  # the citation's own code span goes on
        position = own_span.end
    elif span_at(layout.quotations, position):
        return Quotation()  # the next mark closes a quotation, and opens none
    lead_in = LEAD_IN.match(layout.text, position)
    if not lead_in:
        return Quotation()
    return _in_marks(layout, lead_in) or _in_code(layout, lead_in) or _below(layout, lead_in)


def _in_marks(layout: Layout, lead_in: re.Match[str]) -> Quotation | None:
    quoted = IN_MARKS.match(layout.text, lead_in.end())
    if not quoted:
        return None
    # In a.py:3, "retry" means ...
    is_a_subject = "," in lead_in["signs"] and not ENDS_THE_CLAUSE.match(layout.text, quoted.end())
    certain = bool(lead_in["says"]) or not (lead_in["other_verb"] or is_a_subject)
    return Quotation(quoted[0][1:-1].strip(), certain, quoted.end())


def _in_code(layout: Layout, lead_in: re.Match[str]) -> Quotation | None:
    span = span_at(layout.code_spans, lead_in.end())
    if not span or span.end - span.start > LONGEST:
        return None
    code = layout.text[span.start : span.end].strip("`").strip()
    is_introduced = not lead_in["other_verb"] and not set(lead_in["signs"]) & set(",(—–-")
    stands_alone = ENDS_THE_CLAUSE.match(layout.text, span.end) and not NAME.fullmatch(code)
    return Quotation(code, bool(lead_in["says"] or (is_introduced and stands_alone)), span.end)


def _below(layout: Layout, lead_in: re.Match[str]) -> Quotation:
    """A fenced block or a block quote under the citation, which may as well be a proposed fix."""
    gap = NEXT_BLOCK.match(layout.text, lead_in.end())
    if not gap:
        return Quotation()
    certain = bool(lead_in["says"])
    index = bisect_left(layout.fences, gap.end(), key=lambda fence: fence.span.start)
    for fence in layout.fences[index : index + 1]:
        if fence.span.start == gap.end() and len(fence.code) <= LONGEST:
            return Quotation(fence.code.strip(), certain, fence.span.end)
    line = span_at(layout.quoted_lines, gap.end())
    if line and line.end - line.start <= LONGEST:
        return Quotation(layout.text[line.start : line.end].strip("> \t"), certain, line.end)
    return Quotation()
