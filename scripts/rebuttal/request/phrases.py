"""The phrases that a request's instructions are made of. Each reader looks at one place in a single-spaced text."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from rebuttal.errors import UsageError, did_you_mean, nearest

COUNTING = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NUMBERS = {"single": 1, "a couple of": 2} | {word: number for number, word in enumerate(COUNTING, 1)}
NUMBER = rf"(\d{{1,4}}|{'|'.join(NUMBERS)})"
ROUNDS = rf"(?:(?:for|in|over|with|up to|at most) )?(?:(?:a|just) )?{NUMBER}[ -]?rounds?(?: of debate)?"
LEVEL = r"(low|medium|high|max)(?:imum)?"
NAMED_EFFORT = rf"(?:(?:at|with|on) )?(?:{LEVEL}[ -]effort|effort[:=]? ?{LEVEL})"
EFFORT_WORDS = {
    "low": r"quick(?:ly)?|fast|brief(?:ly)?",
    "high": r"thorough(?:ly)?|deep(?:ly)?|careful(?:ly)?|in[ -]depth",
    "max": r"max(?:imum)?",
}
UNTIL = r"(?:and )?(?:until|till) (?:they(?: both)? (?:agree|reach (?:a )?(?:consensus|agreement))|consensus|agreement)"
VERBS = {  # by the format that they choose
    "consensus": rf"{UNTIL}|(?:reach|find|come to) (?:an? )?(?:consensus|agreement)(?= (?:on|about|over)\b|:)",
    "dialogue": r"discuss|(?:work|talk|hash|figure|sort) (?:(?:it|this) )?(?:out|over|through)"
    r"|(?:discussion|dialogue)(?= (?:between|with|about|on)\b|:)",
    "": r"/?debates?|argues?|(?:fight|battle|argue) (?:it|this) out|argument(?= between)",
}
INVITATION = r"have|get|let|ask|make|pit|with|between|using|use|panel(?: of)?"
FILLER = (
    r"please|can you|could you|i want|i['’]d like|let['’]s|to|them|both|too|also|and|then|an?|the|start|run|do|hold"
    r"|should(?= (?:debate|argue|discuss))|(?<=rounds )of|(?<=round )of"
    r"|(?:this|it|that|the following)(?= ?:| (?:for|in|until|with) )"
)
INTRO = r"(?:about|regarding|concerning|on the (?:topic|question|subject) of|topic(?=:)|re(?=:)|on|over)(?=[\s:\"“'])"
QUESTION = r"(?:whether|if|should|shall|which|what|who|how|why|when|do|does|can)\b"
VERSUS = r"vs\.?|v\.?|versus|against"
OPPOSES = rf"(?:,? (?:{VERSUS}|(?:debates?|argues?)(?: with| against)?) |-vs-)"
LISTS = r"(?: ?[&+/] ?|,? (?:and|with) |, ?)"
PRO, CON = r"(?:for|proposes|proposing|in favou?r)", r"(?:against|challenges|challenging)"
JUDGES = r" (?:judges?|judging|to judge|will judge|(?:as|is) (?:the )?judge)"
AFTER_SEATS = r"(?:debate|discuss|argue|until|\w+ rounds?)\b"
END = r"(?![\w'’-])"
NEAR = 0.75


class Phrase(NamedTuple):
    end: int
    says: dict[str, Any]
    sure: bool = False  # it cannot be part of a topic


def match(pattern: str, text: str, at: int = 0) -> re.Match[str] | None:
    """Whole words, in any letter case."""
    return re.compile(f"(?:{pattern}){END}", re.IGNORECASE).match(text, at)


def setting(text: str, at: int, closing: bool = False) -> Phrase | None:
    """Rounds or effort."""
    if rounds := match(ROUNDS, text, at) or match(r"rounds[:=] ?(\d{1,4})", text, at):
        return Phrase(rounds.end(), {"rounds": NUMBERS.get(rounds[1].lower()) or int(rounds[1])})
    if named := match(NAMED_EFFORT, text, at):
        return Phrase(named.end(), {"effort": (named[1] or named[2]).lower()})
    if not closing and (extended := match("extended", text, at)):
        return Phrase(extended.end(), {"deep": True})
    for effort, pattern in EFFORT_WORDS.items():
        word = match(f"(be )?(?:{pattern})", text, at)
        # "good, cheap, fast" ends a topic; "thoroughly" does not.
        if word and (not closing or word[1] or word[0].lower().endswith(("ly", "depth"))):
            return Phrase(word.end(), {"effort": effort, "deep": word[0].lower() == "deep"})
    return None


def verb(text: str, at: int, format: str | None) -> Phrase | None:
    for name, pattern in VERBS.items():
        if found := match(pattern, text, at):
            return Phrase(found.end(), {"format": name if name and format != "consensus" else format}, sure=True)
    return None


class Seats:
    """The phrases that name tools."""

    def __init__(self, tools: Collection[str], also_words: Collection[str]) -> None:
        """`also_words` are tools that are as often a subject: "openai vs anthropic for our chatbot"."""
        self.tools = tools
        self.also_words = set(also_words)
        names = "|".join(map(re.escape, sorted(tools, key=len, reverse=True)))
        product = r"(?:(?<=claude) code(?! \w+ (?:or|vs)\b)| cli)?"
        self.one = rf"(?:github |@)?(?:{names}){product}(?::\w(?:[\w./:@+-]*\w)?)?"

    def specs(self, text: str) -> tuple[str, ...]:
        named = (seat.partition(":") for seat in re.findall(rf"(?i)(?<!\w){self.one}(?!\w)", text))
        return tuple(
            re.sub(r"^(github |@)| (code|cli)$", "", name.lower()) + colon + model for name, colon, model in named
        )

    def judge(self, text: str, at: int) -> Phrase | None:
        if "judg" not in text[at : at + 200].lower():
            return None  # spares compiling a large pattern
        found = match(rf"(?:with |let )?{self.one}{JUDGES}|(?:judged by|judge(?: is|:)?) {self.one}", text, at)
        return Phrase(found.end(), {"judge": self.specs(found[0])[0]}) if found else None

    def sides(self, text: str, at: int) -> Phrase | None:
        """As in "gemini for, codex against"."""
        if not re.search(CON, text[at : at + 200].lower()):
            return None
        for first, second, step in ((PRO, CON, 1), (CON, PRO, -1)):
            if found := match(
                rf"{self.one} (?:argues? )?{first}[,;]? (?:and )?{self.one} (?:argues? )?{second}", text, at
            ):
                return Phrase(found.end(), {"tools": self.specs(found[0])[::step]}, sure=True)
        return None

    def listed(self, text: str, at: int, invited: bool = False) -> Phrase | None:
        """One tool, several opposed to each other, or a list of them."""
        if not (first := match(self.one, text, at)):
            return None
        end, join = first.end(), OPPOSES if re.compile(OPPOSES, re.IGNORECASE).match(text, first.end()) else LISTS
        while (link := re.compile(join, re.IGNORECASE).match(text, end)) and (
            more := match(self.one, text, link.end())
        ):
            if match(JUDGES, text, more.end()):
                break
            end = more.end()
        specs = self.specs(text[at:end])
        if self.also_words.intersection(specs) and not (invited or match(rf",? (?:about|{AFTER_SEATS})", text, end)):
            return None
        return Phrase(end, {"tools": specs}, sure=join == OPPOSES and len(specs) > 1)

    def refuse_a_misspelling(self, text: str, at: int, listed: Phrase | None) -> None:
        """A word that stands where a tool must, beside a real tool, is an error rather than a topic."""
        join, word = rf" (?P<join>{VERSUS}|and) ", r"(?P<word>[a-z][\w-]*)(?::\S*\w)?"
        then = rf"(?=\s|[,:]|$)(?P<then> about\b| ?[,:]|$| (?:on|over|to)\b| {AFTER_SEATS})?"
        pattern = join + word + then if listed else word + join + r"(?P<other>\S+?)" + then
        found = re.compile(pattern, re.IGNORECASE).match(text, listed.end if listed else at)
        if not found or not (listed or nearest(found["other"], self.tools, NEAR)):
            return
        suspect, opposed = found["word"], found["join"].lower() != "and"
        if suspect.lower() in self.tools or match(f"{FILLER}|{INVITATION}|{VERBS['']}|discuss", suspect):
            return
        slip = nearest(suspect, self.tools, NEAR) and (opposed or found["then"] is not None)
        if slip or (opposed and (found["then"] or "").lower() == " about"):
            raise UsageError(
                f'There is no tool "{suspect}". {did_you_mean(suspect, self.tools)} '
                'If it is part of the topic, put "about" before the topic.'
            )
