"""A small grammar for requests in plain words.

A request is a head of instructions, a topic, and perhaps a tail of more instructions. A phrase that could also
belong to the topic ("quick", "5 rounds") counts only where what follows shows that it is an instruction.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from rebuttal.request import phrases
from rebuttal.request.phrases import (
    INTRO,
    INVITATION,
    NAMED_EFFORT,
    QUESTION,
    ROUNDS,
    Phrase,
    match,
)

GAP = re.compile(r"(?:[\s,;:()—–]|[.!-](?=\s|$))*")
CLAUSE_GAP = re.compile(r"(?<=[^\s,;:(—–])(?:[ ,;:(—–]|(?<= )- )+")
CHOOSING = r"(?i)\b(?:which|what|who|better|best|use|choose|pick|prefer|replace|switch|compare|cheaper|faster)\b"
QUOTES = {'"': '"', "'": "'", "“": "”"}
LONGEST_CLAUSE = 120


@dataclass(frozen=True)
class Words:
    topic: str = ""
    tools: tuple[str, ...] = ()
    judge: str | None = None
    rounds: int | None = None
    effort: str | None = None
    format: str | None = None
    deep: bool = False  # asks for more rounds than usual
    anchored: bool = False  # it plainly gives instructions

    @property
    def instructs(self) -> bool:
        return self.anchored or len(self.tools) > 1


class Grammar:
    def __init__(self, tools: Collection[str], also_words: Collection[str] = ()) -> None:
        self.seats = phrases.Seats(tools, also_words)

    def parse(self, text: str) -> Words:
        text = text.strip()
        flat = " ".join(text.split())
        start, words = self._head(flat)
        end, words = self._tail(flat, start, words)
        topic = text[_original(text, flat, start) : _original(text, flat, end)].strip()
        if len(topic) > 1 and QUOTES.get(topic[0]) == topic[-1] and topic[-1] not in topic[1:-1]:
            topic = topic[1:-1].strip()
        return replace(words, topic=topic)

    def _head(self, text: str) -> tuple[int, Words]:
        """Reads phrases for as long as it can, then falls back to the last place where it was sure of them."""
        at, words = settled = (0, Words())
        invitation, after_colon = "", False
        while at < len(text):
            if (intro := match(INTRO, text, at)) and not match(f"{ROUNDS}|{NAMED_EFFORT}", text, at):
                if intro[0].lower() in ("on", "over") and not (words.instructs or words.rounds):
                    break  # "on call rotation"
                return len(text) - len(text[intro.end() :].lstrip(": ")), replace(words, anchored=True)
            if not (phrase := self._phrase(text, at, words, invitation)):
                break
            invitation = text[at : phrase.end].lower() if match(INVITATION, text, at) and not phrase.says else ""
            words, at = replace(words, **phrase.says), _past_gap(text, phrase.end)
            gap = text[phrase.end : at].strip()
            topic_follows = at == len(text) or text[at] in QUOTES or match(QUESTION, text, at)
            closed = words.instructs and (gap or (phrase.says and topic_follows))
            sure = phrase.sure or closed or (":" in gap and (words.rounds or words.effort))
            # After "codex vs gemini:" only a verb is still an instruction.
            if sure and ("format" in phrase.says or not (after_colon and settled[1].tools)):
                words = replace(words, anchored=True)
                settled = (at, words)
            after_colon = after_colon or ":" in gap
        return settled

    def _phrase(self, text: str, at: int, words: Words, invitation: str) -> Phrase | None:
        if judge := self.seats.judge(text, at):
            return judge._replace(sure=words.instructs)
        if len(words.tools) < 2 and (seats := self.seats.sides(text, at) or self._listed(text, at, words, invitation)):
            return seats
        if phrase := phrases.verb(text, at, words.format) or phrases.setting(text, at):
            return phrase
        filler = match(f"{phrases.FILLER}|{INVITATION}", text, at)
        return Phrase(filler.end(), {}) if filler else None

    def _listed(self, text: str, at: int, words: Words, invitation: str) -> Phrase | None:
        listed = self.seats.listed(text, at, bool(invitation))
        self.seats.refuse_a_misspelling(text, at, listed)
        if not listed or (invitation == "use" and not match(r" to|,? about", text, listed.end)):
            return None  # "use claude and codex or only one?"
        says = {"tools": words.tools + listed.says["tools"]}
        if also := match(r" (?:too|also|as well)(?! (?!and|to|about|on|whether|if)\w)", text, listed.end):
            return Phrase(also.end(), says, sure=True)
        if len(listed.says["tools"]) > 1:
            asked: object = (invitation or words.anchored) and not match(" or", text, listed.end)
        else:
            asked = invitation and (
                text[listed.end :].startswith(":") or match(f" {INTRO}| {QUESTION}", text, listed.end)
            )
        return Phrase(listed.end, says, listed.sure or bool(asked))

    def _tail(self, text: str, start: int, words: Words) -> tuple[int, Words]:
        """Takes clauses off the end: "caching, codex vs gemini, 3 rounds"."""
        end, found = len(text), words
        while clause := self._last_clause(text[:end].rstrip(" .!)"), start, found):
            end, found = clause.end, replace(found, **clause.says)
        return (end, found) if words.anchored or found.tools else (len(text), words)

    def _last_clause(self, text: str, start: int, words: Words) -> Phrase | None:
        """A clause that ends the text. The phrase's `end` is where the topic then ends."""
        for gap in CLAUSE_GAP.finditer(text, max(start + 1, len(text) - LONGEST_CLAUSE)):
            topic = text[start : gap.start()]
            apart = bool(gap[0].strip()) or topic.endswith(("?", ".", '"', "”"))
            # A question may itself end "for 4 rounds" or "with claude and codex"; a plain subject does not.
            plain = words.anchored and not (match(QUESTION, topic) or re.search(CHOOSING, topic))
            phrase = self._closing(text, gap.end(), topic, words, apart, plain)
            if phrase and phrase.end == len(text):
                return Phrase(gap.start() - topic.endswith("."), phrase.says)
        return None

    def _closing(self, text: str, at: int, topic: str, words: Words, apart: bool, plain: bool) -> Phrase | None:
        if until := match(phrases.UNTIL, text, at):
            return Phrase(until.end(), {"format": "consensus"})
        if judge := self.seats.judge(text, at):
            return judge if apart or (words.anchored and match("judged|with", text, at)) else None
        if setting := phrases.setting(text, at, closing=True):
            return setting if apart or (plain and match("for|in|over|at|with", text, at)) else None
        if words.tools or not (apart or plain):
            return None
        link = match("with|between|using|ask", text, at)
        listed = self.seats.listed(text, link.end() + 1 if link else at)
        if listed and listed.end == len(text) and len(listed.says["tools"]) > 1:
            return None if re.search(CHOOSING, topic) and not topic.endswith("?") else listed
        if apart and re.search(r"(?i)\b(?:debate|argue|discuss|work it out|too)\b", text[at:]):
            end, sentence = self._head(text[at:])  # "Have codex and gemini debate it."
            if sentence.tools and text[at + end :].lower() in ("", "it", "this", "that"):
                return Phrase(len(text), {name: value for name, value in vars(sentence).items() if value})
        return None


def _original(text: str, flat: str, position: int) -> int:
    """Where a position in `flat`, whose runs of white space are single spaces, lies in `text`."""
    whole_words = flat.count(" ", 0, position)
    rest = text.split(maxsplit=whole_words)[-1] if text else ""
    return len(text) - len(rest) + position - flat.rfind(" ", 0, position) - 1


def _past_gap(text: str, start: int) -> int:
    gap = GAP.match(text, start)
    # An opening bracket belongs to the topic, unless an instruction follows it.
    return gap.end() - (gap[0].endswith("(") and not phrases.setting(text, gap.end())) if gap else start
