"""A small grammar for requests in plain words.

A request is a head of instructions, a topic, and perhaps a tail of more instructions. A phrase that could also
belong to the topic ("quick", "5 rounds") counts only where what follows shows that it is an instruction.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rebuttal.errors import UsageError, did_you_mean, nearest

NUMBERS = {"single": 1, "a couple of": 2} | {
    word: number
    for number, word in enumerate(re.findall(r"\w+", "one two three four five six seven eight nine ten"), 1)
}
EFFORT_WORDS = {
    "low": r"quick(?:ly)?|fast|brief(?:ly)?",
    "high": r"thorough(?:ly)?|deep(?:ly)?|careful(?:ly)?|in[ -]depth",
    "max": r"max(?:imum)?",
}
LEVEL = r"(low|medium|high|max)(?:imum)?"
NAMED_EFFORT = rf"(?:(?:at|with|on) )?(?:{LEVEL}[ -]effort|effort[:=]? ?{LEVEL})"
NUMBER = rf"(\d{{1,4}}|{'|'.join(NUMBERS)})"
ROUNDS = rf"(?:(?:for|in|over|with|up to|at most) )?(?:(?:a|just) )?{NUMBER}[ -]?rounds?(?: of debate)?"
UNTIL = r"(?:and )?(?:until|till) (?:they(?: both)? (?:agree|reach (?:a )?(?:consensus|agreement))|consensus|agreement)"
VERBS = {
    "consensus": rf"{UNTIL}|(?:reach|find|come to) (?:an? )?(?:consensus|agreement)(?= (?:on|about|over)\b|:)",
    "dialogue": r"discuss|(?:work|talk|hash|figure|sort) (?:(?:it|this) )?(?:out|over|through)|(?:discussion|dialogue)"
    r"(?= (?:between|with|about|on)\b|:)",
    "panel": r"panel(?: of| with| between)(?= )",
    "": r"/?debates?|argues?|(?:fight|battle|argue) (?:it|this) out|argument(?= between)",
}
INVITATION = r"have|get|let|ask|make|pit|with|between|using|use"
FILLER = (
    r"please|can you|could you|i want|i['’]d like|let['’]s|to|them|both|too|also|and|then|an?|the|start|run|do|hold"
)
INTRO = r"(?:about|regarding|concerning|on the (?:topic|question|subject) of|topic(?=:)|re(?=:)|on|over)(?=[\s:\"“'])"
QUESTION = r"(?:whether|if|should|shall|which|what|who|how|why|when|do|does|can)\b"
CHOOSING = r"\b(?:which|what|who|better|best|use|choose|pick|prefer|replace|switch|compare|cheaper|faster)\b"
VERSUS = r"vs\.?|v\.?|versus|against"
JOIN = rf"(?: ?[&+/] ?|,? (?:{VERSUS}|and|(?:debates?|argues?)(?: with| against)?|with) |, ?|-vs-)"
JUDGES = r" (?:judges?|judging|to judge|will judge|(?:as|is) (?:the )?judge)"
END = r"(?![\w'’-])"
GAP = re.compile(r"(?:[\s,;:()—–]|[.!-](?=\s|$))*")
QUOTES = {'"': '"', "'": "'", "“": "”"}
Found = dict[str, Any]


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


def _match(pattern: str, text: str, start: int = 0) -> re.Match[str] | None:
    return re.compile(f"(?:{pattern}){END}", re.IGNORECASE).match(text, start)


class Grammar:
    def __init__(self, tools: Collection[str], also_words: Collection[str] = ()) -> None:
        """`also_words` are tools that are as often a subject: "openai vs anthropic for our chatbot"."""
        self.tools = tools
        self.also_words = also_words

    @cached_property
    def seat(self) -> str:
        names = "|".join(map(re.escape, sorted(self.tools, key=len, reverse=True)))
        return rf"(?:github |@)?(?:{names})(?:(?<=claude) code(?! \w+ (?:or|vs)\b)| cli)?(?::\w(?:[\w./:@+-]*\w)?)?"

    def _spec(self, text: str) -> str:
        name, colon, model = text.partition(":")
        return re.sub(r"^(github |@)| (code|cli)$", "", name.lower()) + colon + model

    def _specs(self, text: str) -> tuple[str, ...]:
        return tuple(self._spec(seat[0]) for seat in re.finditer(rf"(?<!\w){self.seat}(?!\w)", text, re.IGNORECASE))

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
        settled = (0, Words())
        position, words = settled
        invited = after_colon = False
        while position < len(text):
            if intro := _match(INTRO, text, position):
                if words.anchored or len(words.tools) > 1 or words.rounds or not intro[0].lower().startswith("o"):
                    if not _match(f"{ROUNDS}|{NAMED_EFFORT}", text, position):
                        return len(text) - len(text[intro.end() :].lstrip(": ")), replace(words, anchored=True)
                elif not _match(NAMED_EFFORT, text, position):
                    break
            if not (phrase := self._phrase(text, position, words, invited)):
                break
            end, found, sure = phrase
            invited = bool(_match(INVITATION, text, position)) and not found
            words = replace(words, **found)
            gap = text[end : _past_gap(text, end)]
            position = end + len(gap)
            instructs = words.anchored or len(words.tools) > 1
            topic_follows = position == len(text) or text[position] in QUOTES or _match(QUESTION, text, position)
            closed = gap.strip() or (found and topic_follows)
            sure = sure or (instructs and bool(closed)) or (":" in gap and bool(words.rounds or words.effort))
            if sure and not (after_colon and settled[1].tools):
                words = replace(words, anchored=True)
                settled = (position, words)
            after_colon = after_colon or ":" in gap
        return settled

    def _phrase(self, text: str, at: int, words: Words, invited: bool) -> tuple[int, Found, bool] | None:
        """Where the next phrase ends, what it says, and whether it can only be an instruction."""
        if phrase := self._judge(text, at):
            return *phrase, words.anchored or len(words.tools) > 1
        if len(words.tools) < 2 and (seats := self._seats(text, at, words, invited)):
            return seats
        for name, pattern in VERBS.items():
            if verb := _match(pattern, text, at):
                format = name if name and words.format != "consensus" else words.format
                return verb.end(), {"format": format}, name != "panel" or bool(_match(self.seat, text, verb.end() + 1))
        if phrase := _setting(text, at):
            return *phrase, False
        if word := _match(
            rf"{FILLER}|{INVITATION}|(?:this|it|that|the following)(?= ?:| (?:for|in|until|with) )", text, at
        ):
            return word.end(), {}, False
        return None

    def _judge(self, text: str, at: int) -> tuple[int, Found] | None:
        if "judg" not in text[at : at + 200].lower():
            return None  # spares compiling a large pattern
        judge = _match(rf"(?:with |let )?{self.seat}{JUDGES}|(?:judged by|judge(?: is|:)?) {self.seat}", text, at)
        return (judge.end(), {"judge": self._specs(judge[0])[0]}) if judge else None

    def _seats(self, text: str, at: int, words: Words, invited: bool) -> tuple[int, Found, bool] | None:
        seat, pro, con = self.seat, r"(?:for|proposes|proposing|in favou?r)", r"(?:against|challenges|challenging)"
        for first, second, step in (
            ((pro, con, 1), (con, pro, -1)) if re.search(con, text[at : at + 200].lower()) else ()
        ):
            if sides := _match(rf"{seat} (?:argues? )?{first}[,;]? (?:and )?{seat} (?:argues? )?{second}", text, at):
                return sides.end(), {"tools": self._specs(sides[0])[::step]}, True
        listed = _match(rf"{seat}(?:{JOIN}{seat}{END}(?!{JUDGES}{END}))*", text, at)
        self._refuse_misspelling(text, at, listed)
        if not listed:
            return None
        specs = self._specs(listed[0])
        if any(spec in self.also_words for spec in specs) and not (
            invited or re.match(r"(?i),? (about|debate|discuss|argue|until|\w+ rounds?)\b", text[listed.end() :][:40])
        ):
            return None
        opposed = bool(re.search(rf"(?i)[ -]({VERSUS}|debates?|argues?)[ -]", listed[0]))
        also = bool(_match(" (?:too|also|as well)", text, listed.end()))
        sure = (
            opposed
            or also
            or ((invited or words.anchored) and len(specs) > 1 and not _match(" or", text, listed.end()))
        )
        if text[:at].lower().endswith("use ") and not _match(r" to|,? about", text, listed.end()):
            return None  # "use claude and codex or only one?"
        asked = (
            len(specs) == 1
            and (text[:at].lower().endswith("ask ") or invited)
            and bool(
                _match(rf" {INTRO}|:| {QUESTION}", text, listed.end()) or text[listed.end() : listed.end() + 1] == ":"
            )
        )
        return listed.end(), {"tools": words.tools + specs}, sure or asked

    def _refuse_misspelling(self, text: str, at: int, listed: re.Match[str] | None) -> None:
        """A word that stands where a tool must, beside a real tool, is an error rather than a topic."""
        word = r"([a-z][\w-]*)(?::\S*\w)?"
        follows = r"(?P<next> about\b| ?[,:]| ?$| (?:on|over|debate|discuss|argue|until|to|\w+ rounds?)\b)"
        after = listed and re.compile(rf"(?i) (?P<join>{VERSUS}|and) {word}(?=\s|[,:]|$){follows}?").match(
            text, listed.end()
        )
        before = re.compile(rf"(?i){word} (?P<join>{VERSUS}|and) (?P<other>\S+?)(?=\s|[,:]|$){follows}?").match(
            text, at
        )
        if after:
            suspect, found = after[2], after
        elif before and not listed and nearest(before["other"], self.tools, 0.75):
            suspect, found = before[1], before
        else:
            return
        if suspect.lower() in self.tools or _match(f"{FILLER}|{INVITATION}|{VERBS['']}|discuss", suspect):
            return
        opposed, about = found["join"].lower() != "and", (found["next"] or "").lower() == " about"
        if (nearest(suspect, self.tools, 0.75) and (opposed or found["next"] is not None)) or (opposed and about):
            raise UsageError(
                f'There is no tool "{suspect}". {did_you_mean(suspect, self.tools)} '
                'If it is part of the topic, put "about" before the topic.'
            )

    def _tail(self, text: str, start: int, words: Words) -> tuple[int, Words]:
        """Takes clauses off the end: "caching, codex vs gemini, 3 rounds"."""
        end, found = len(text), words
        while clause := self._last_clause(text[:end].rstrip(" .!)"), start, found):
            end, found = clause[0], replace(found, **clause[1])
        return (end, found) if words.anchored or found.tools else (len(text), words)

    def _last_clause(self, text: str, start: int, words: Words) -> tuple[int, Found] | None:
        for gap in re.compile(r"(?<=[^\s,;:(—–])(?:[ ,;:(—–]|(?<= )- )+").finditer(
            text, max(start + 1, len(text) - 120)
        ):
            topic, at = text[start : gap.start()], gap.end()
            apart = bool(gap[0].strip()) or topic.endswith(("?", ".", '"', "”"))
            plain = words.anchored and not (_match(QUESTION, topic) or re.search(f"(?i){CHOOSING}", topic))
            phrase = self._judge(text, at) or _setting(text, at, in_tail=True)
            if until := _match(UNTIL, text, at):
                phrase, apart = (until.end(), {"format": "consensus"}), True
            elif phrase and "judge" in phrase[1] and words.anchored:
                apart = apart or bool(_match("judged|with", text, at))
            elif not phrase and not words.tools:
                listed = _match(rf"(?:with |between |using |ask )?{self.seat}(?:{JOIN}{self.seat})+", text, at)
                specs = self._specs(listed[0]) if listed else ()
                choosing = re.search(f"(?i){CHOOSING}", topic) and not topic.endswith("?")
                if listed and not choosing and not set(specs) & set(self.also_words):
                    phrase, apart = (listed.end(), {"tools": specs}), apart or plain
            linked = plain and _match("for|in|over|at|with", text, at) and not (phrase and "judge" in phrase[1])
            if phrase and phrase[0] == len(text) and (apart or linked):
                return gap.start(), phrase[1]
        return None


def _original(text: str, flat: str, position: int) -> int:
    """Where a position in `flat`, whose runs of white space are single spaces, lies in `text`."""
    whole_words = flat.count(" ", 0, position)
    rest = text.split(maxsplit=whole_words)[-1] if text else ""
    return len(text) - len(rest) + position - flat.rfind(" ", 0, position) - 1


def _past_gap(text: str, start: int) -> int:
    gap = GAP.match(text, start)
    # An opening bracket belongs to the topic, unless an instruction follows it.
    return gap.end() - (gap[0].endswith("(") and not _setting(text, gap.end())) if gap else start


def _setting(text: str, at: int, in_tail: bool = False) -> tuple[int, Found] | None:
    if rounds := _match(ROUNDS, text, at):
        return rounds.end(), {"rounds": NUMBERS.get(rounds[1].lower()) or int(rounds[1])}
    if named := _match(NAMED_EFFORT, text, at):
        return named.end(), {"effort": (named[1] or named[2]).lower()}
    if not in_tail and (extended := _match("extended", text, at)):
        return extended.end(), {"deep": True}
    for effort, pattern in EFFORT_WORDS.items():
        # "good, cheap, fast" ends a topic; "thoroughly" does not.
        if (word := _match(pattern, text, at)) and (not in_tail or word[0].lower().endswith(("ly", "depth"))):
            return word.end(), {"effort": effort, "deep": word[0].lower() == "deep"}
    return None
