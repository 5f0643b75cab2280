"""Tells whether a reply in a chat says that its speaker has changed its mind."""

import re

from rebuttal.engine.reading.wrapping import reply_layout

MARKER = re.compile(r"[ \t]*[*_]{0,2}\[CHANGED?[ _-](?:MY[ _-])?MIND\][*_]{0,2}", re.IGNORECASE)
# Not every model writes the marker: "I was wrong", "that changes my mind", "I now recommend".
IN_WORDS = re.compile(
    r"\bI (?:now (?:think|believe|recommend|prefer|favou?r|agree)|no longer|stand corrected"
    r"|was (?:wrong|mistaken)|withdraw|retract)\b"
    r"|\b(?:I|I['’]ve|have|has|this|that|it) change[ds]? my (?:mind|view|position)\b",
    re.IGNORECASE,
)
# What makes those words a denial or a supposition: "I do not think I was wrong".
HEDGE = re.compile(r"\b(?:not|never|nothing|if|unless|whether)\b|n['’]t\b", re.IGNORECASE)
CLAUSE_END = re.compile(r"[.!?,;:\n]")


def read_second_thoughts(reply: str) -> tuple[str, bool]:
    """The reply without its marker, and whether its speaker has changed its mind."""
    prose = reply_layout(reply).own_prose
    if MARKER.search(prose):
        return MARKER.sub("", reply).strip(), True
    for clause in CLAUSE_END.split(prose):
        said = IN_WORDS.search(clause)
        if said and not HEDGE.search(clause[: said.start()]):
            return reply, True
    return reply, False
