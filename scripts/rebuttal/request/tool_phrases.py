"""The phrases that name tools: who argues and for what, who judges, and who is left out."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from rebuttal.agents.nicknames import NICKNAME, spec_for
from rebuttal.agents.preferences import SPELLINGS
from rebuttal.agents.tools import FAMILIES
from rebuttal.errors import UsageError, did_you_mean, nearest
from rebuttal.request import vocabulary
from rebuttal.request.phrases import END_OF_WORD, Instructions, Phrase, match

MODEL = r"(?::\w(?:[\w./:@+-]*\w)?)?"  # ":large", ":small3:8b"
OPPOSED_TO = re.compile(vocabulary.OPPOSED_TO, re.IGNORECASE)
LISTED_WITH = re.compile(vocabulary.LISTED_WITH, re.IGNORECASE)
AFTER_A_STANCE = re.compile(vocabulary.AFTER_A_STANCE, re.IGNORECASE)
LONGEST_STANCE = 200  # characters, where it is given in words
# Around a name in a topic. Not every script puts a space there, and "CLAUDE.md" is no tool.
BEFORE_A_NAME, AFTER_A_NAME = r"(?<![A-Za-z0-9_./@-])", r"(?![A-Za-z0-9_/'’-]|\.\w)"

NEAR = 0.75  # how like a tool's name a word must be to count as its misspelling
VERY_NEAR = 0.8  # the same, where no other tool stands beside it
_JOIN = f" (?P<join>{vocabulary.VERSUS}|and) "
_SUSPECT = r"(?P<suspect>[a-z][\w-]*)(?::\S*\w)?"
_THEN = rf"(?=\s|[,:]|$)(?P<then> about\b| ?[,:]|$| (?:on|over|to)\b| {vocabulary.AFTER_TOOLS})?"
SUSPECT_SECOND = re.compile(_JOIN + _SUSPECT + _THEN, re.IGNORECASE)  # " vs SUSPECT about"
SUSPECT_FIRST = re.compile(rf"{_SUSPECT}{_JOIN}(?P<other>\S+?){_THEN}", re.IGNORECASE)


@dataclass(frozen=True)
class Mention:
    """One tool or a list of them, in a topic."""

    start: int
    end: int
    tools: tuple[str, ...]
    opposed: bool  # as in "A vs B"


class ToolPhrases:
    """Reads the phrases that name the given tools."""

    def __init__(self, tools: Collection[str], also_words: Collection[str]) -> None:
        """`also_words` are tools whose names are as often a subject, such as a vendor's API."""
        self._tools = tools
        self._also_words = set(also_words)
        self._tool = f"@?(?:{NICKNAME}|{_names_of(tools)})(?: cli)?{MODEL}"
        self._list = f"{self._tool}(?:{vocabulary.LISTED_WITH}{self._tool})*"
        # In "no A, B vs C" and "no A, B judges", B is no longer one of those left out.
        unwanted = f"(?:{self._tool}|{'|'.join(FAMILIES)}){END_OF_WORD}"
        is_seated = f"{vocabulary.OPPOSED_TO}{self._tool}|{vocabulary.JUDGES}"
        last = f"{vocabulary.BEFORE_THE_LAST_LEFT_OUT}{unwanted}(?!{is_seated})"
        self._unwanted = f"{unwanted}(?:(?:, ?{unwanted})*{last})*"
        self._one_unwanted = unwanted

    def judge(self, text: str, at: int) -> Phrase | None:
        """Reads "A judges" or "judged by A"."""
        tool_first = f"{vocabulary.BEFORE_THE_JUDGE}{self._tool}{vocabulary.JUDGES}"
        found = match(f"{tool_first}|{vocabulary.JUDGED_BY}{self._tool}", text, at)
        if not found:
            return None
        return Phrase(found.end(), {"judge": self._specs(found[0])[0]})

    def sides(self, text: str, at: int) -> Phrase | None:
        """Reads "A for, B against", in either order. The tool in favour is listed first."""
        pro, con = f"{self._tool} {vocabulary.PRO}", f"{self._tool} {vocabulary.CON}"
        between = "[,;]? (?:and )?"
        found = match(pro + between + con, text, at)
        if found:
            return Phrase(found.end(), {"tools": self._specs(found[0])}, sure=True)
        found = match(con + between + pro, text, at)
        if found:
            return Phrase(found.end(), {"tools": self._specs(found[0])[::-1]}, sure=True)
        return None

    def advocates(self, text: str, at: int, format: str | None) -> Phrase | None:
        """Reads "A argues for Postgres, B for SQLite". The format stays as it is."""
        opening = f"(?P<tool>{self._tool}) (?:(?P<verb>{vocabulary.ADVOCATES})|for) "
        following = re.compile(vocabulary.BETWEEN_ADVOCATES + opening, re.IGNORECASE)
        first = found = re.compile(opening, re.IGNORECASE).match(text, at)
        tools: list[str] = []
        stances = []
        while found:
            tools += self._specs(found["tool"])
            start = found.end()
            stop = AFTER_A_STANCE.search(text, start)
            end = stop.start() if stop else len(text)
            end = self._before_the_judge(text, start, end)
            found = following.search(text, start, start + LONGEST_STANCE)
            if found and found.start() > end:
                found = None
            stances.append(text[start : found.start() if found else end].strip('"“”'))
        if not first or max(map(len, stances)) > LONGEST_STANCE:
            return None
        if len(stances) == 1:
            return self._lone_advocate(text, first, end, format)
        if not first["verb"] and (text.startswith("?", end) or " or " in text[at:end]):
            return None  # "A for code and B for search?"
        says: Instructions = {"tools": tuple(tools), "stances": tuple(stances), "format": format}
        return Phrase(end, says, sure=True)

    def _before_the_judge(self, text: str, start: int, end: int) -> int:
        """Where a stance ends, as in "for Postgres and A judges"."""
        for gap in re.finditer(" (?=and |with )", text[start:end], re.IGNORECASE):
            if self.judge(text, start + gap.end()):
                return start + gap.start()
        return end

    def _lone_advocate(
        self, text: str, opening: re.Match[str], end: int, format: str | None
    ) -> Phrase | None:
        """Reads "A argues for Postgres", and "B argues against" if that follows."""
        if not re.match(vocabulary.ADVOCATES_ALONE, opening["verb"] or "", re.IGNORECASE):
            return None
        if match(f"{vocabulary.ROUNDS}|and", text, opening.end()):
            return None  # "A argues for 3 rounds", "A argues for and B against"
        opponent = f"{vocabulary.BETWEEN_ADVOCATES}{self._tool} {vocabulary.CON}(?: it)?"
        against = re.compile(opponent + END_OF_WORD, re.IGNORECASE).search(text, opening.end())
        tools = self._specs(opening["tool"])
        says: Instructions = {"format": format}
        if against and against.start() <= end:
            stance, end = text[opening.end() : against.start()], against.end()
            says["tools"] = tools + self._specs(against[0])
            says["stances"] = (stance, f"not {stance}")
        else:
            says["tools"] = tools
            says["stances"] = (text[opening.end() : end],)
        return Phrase(end, says, sure=True)

    def opinion(self, text: str, at: int) -> Phrase | None:
        """Reads "a second opinion from A", "A what it thinks" and the like."""
        for wording in vocabulary.ASKS_AN_OPINION:
            pattern = wording.replace("TOOLS", f"(?:{self._list}|{vocabulary.EVERYONE})")
            found = match(pattern, text, at)
            if not found:
                continue
            says: Instructions = {"format": vocabulary.OPINION_FORMAT}
            if "TOOLS" in wording:
                says["tools"] = self._specs(found[0]) or vocabulary.EVERY_TOOL[:1]
            return Phrase(found.end(), says, sure=True)
        return None

    def everyone(self, text: str, at: int) -> Phrase | None:
        """Reads "everyone" in "ask everyone about X"."""
        found = match(vocabulary.EVERYONE, text, at)
        if not found:
            return None
        end = found.end()
        if text.startswith(":", end) or match(vocabulary.AFTER_EVERYONE, text, end):
            return Phrase(end, {"tools": vocabulary.EVERY_TOOL[:1]}, sure=True)
        return None

    def exclusion(self, text: str, at: int) -> Phrase | None:
        """Reads "don't use A", "without A or B", "everyone but A" and the like."""
        for wording in (vocabulary.EVERYONE_BUT, *vocabulary.LEAVES_OUT):
            pattern = wording.replace("TOOLS", f"(?P<tools>{self._unwanted})")
            whole = vocabulary.BEFORE_LEAVING_OUT + pattern + vocabulary.AFTER_LEAVING_OUT
            found = match(whole, text, at)
            if not found:
                continue
            names = re.findall(self._one_unwanted, found["tools"], re.IGNORECASE)
            says: Instructions = {"without": tuple(self._tool_of(name) for name in names)}
            if wording == vocabulary.EVERYONE_BUT:
                says["tools"] = vocabulary.EVERY_TOOL[:1]
            return Phrase(found.end(), says)
        return None

    def exclusions_in(self, topic: str) -> Iterator[Phrase]:
        """Each phrase that would leave tools out, wherever it stands."""
        if not re.search(self._one_unwanted, topic, re.IGNORECASE):
            return
        for word in re.finditer(r"\b\w", topic):
            phrase = self.exclusion(topic, word.start())
            if phrase and re.compile(AFTER_A_NAME).match(topic, phrase.end):
                yield phrase

    def mentions(self, topic: str) -> Iterator[Mention]:
        """Where a topic names tools. A name that is as often a subject needs another beside it."""
        link = f"(?:{vocabulary.LISTED_WITH}| (?:{vocabulary.VERSUS}) )"
        names = f"{BEFORE_A_NAME}{self._tool}(?:{link}{self._tool})*{AFTER_A_NAME}"
        lists = list(re.finditer(names, topic, re.IGNORECASE | re.ASCII))
        for found in lists:
            written = re.findall(self._tool, found[0], re.IGNORECASE | re.ASCII)
            opposed = bool(re.search(f" (?:{vocabulary.VERSUS}) ", found[0], re.IGNORECASE))
            alone = len(lists) == len(written) == 1
            seated = opposed and match(vocabulary.THEN_THE_TOPIC, topic, found.end())
            if any(map(self._is_often_a_subject, written)) and (alone or opposed) and not seated:
                continue
            yield Mention(found.start(), found.end(), tuple(map(self._tool_of, written)), opposed)

    def listed(
        self, text: str, at: int, invited: bool = False, closing: bool = False
    ) -> Phrase | None:
        """Reads one tool, "A vs B vs C", or "A, B and C". A `closing` list follows the topic."""
        first = match(self._tool, text, at)
        if not first:
            return None
        opposed = bool(OPPOSED_TO.match(text, first.end()))
        end = self._end_of_list(text, first.end(), OPPOSED_TO if opposed else LISTED_WITH)
        specs = self._specs(text[at:end])
        plainly_seated = invited or match(f",? (?:about|{vocabulary.AFTER_TOOLS})", text, end)
        if self._also_words.intersection(specs) and not plainly_seated:
            return None
        set_apart = text.startswith((",", ":"), end) or match(f" {vocabulary.INTRO}", text, end)
        by_nickname = any(map(self._nickname, self._written(text[at:end])))
        if by_nickname and not (plainly_seated or set_apart or closing):
            return None  # "opus vs sonnet for summaries"
        return Phrase(end, {"tools": specs}, sure=opposed and len(specs) > 1)

    def refuse_a_misspelling(self, text: str, at: int, listed: Phrase | None) -> None:
        """Raises if a word stands beside a tool where only another tool makes sense."""
        if listed:
            found = SUSPECT_SECOND.match(text, listed.end)
        else:
            found = SUSPECT_FIRST.match(text, at)
            if found and not nearest(found["other"], self._tools, NEAR):
                return
        if found and self._is_meant_as_a_tool(found):
            raise self._no_such_tool(found["suspect"])

    def refuse_a_slip(self, topic: str) -> None:
        """Raises at "don't use cluade", which would otherwise seat the very tool."""
        for found in re.finditer(vocabulary.PLACE_OF_A_TOOL, topic, re.IGNORECASE):
            word = found[1]
            is_known = match(f"{self._tool}|{vocabulary.NEARLY_A_TOOL}", word)
            if not is_known and nearest(word, self._tools, VERY_NEAR):
                raise self._no_such_tool(word)

    def _no_such_tool(self, word: str) -> UsageError:
        return UsageError(
            f'There is no tool "{word}". {did_you_mean(word, self._tools)} '
            'If it is part of the topic, put "about" before the topic.'
        )

    def _is_meant_as_a_tool(self, found: re.Match[str]) -> bool:
        suspect, then = found["suspect"], found["then"]
        if match(f"{self._tool}|{vocabulary.NEVER_A_TOOL}", suspect):
            return False
        opposed = found["join"].lower() != "and"
        if nearest(suspect, self._tools, NEAR):
            return opposed or then is not None
        return opposed and then is not None and then.lower() == " about"

    def _end_of_list(self, text: str, end: int, separator: re.Pattern[str]) -> int:
        while True:
            link = separator.match(text, end)
            tool = link and match(self._tool, text, link.end())
            if not tool or match(vocabulary.JUDGES, text, tool.end()):
                return end
            end = tool.end()

    def _specs(self, text: str) -> tuple[str, ...]:
        """Each tool in `text`, as TOOL or TOOL:MODEL."""
        return tuple(self._spec(written) for written in self._written(text))

    def _written(self, text: str) -> list[str]:
        return re.findall(rf"(?<!\w){self._tool}(?!\w)", text, re.IGNORECASE)

    def _spec(self, written: str) -> str:
        name, colon, model = written.partition(":")
        name = name.lower().removeprefix("@").removesuffix(" cli")
        spec = self._nickname(name) or SPELLINGS.get(name, name)
        return f"{spec.partition(':')[0]}:{model}" if colon else spec

    def _tool_of(self, written: str) -> str:
        return self._spec(written).partition(":")[0]

    def _nickname(self, name: str) -> str | None:
        """The user may have a tool of that very name."""
        return None if name.lower() in self._tools else spec_for(name)

    def _is_often_a_subject(self, written: str) -> bool:
        return written.lower() in self._also_words or bool(self._nickname(written))


def _names_of(tools: Collection[str]) -> str:
    """A pattern for every name that people call these tools by, the longest first."""
    patterns = {name: re.escape(name) for name in tools}
    for spelling, tool in SPELLINGS.items():
        if tool not in tools:
            continue
        patterns[spelling] = re.escape(spelling)
        if spelling.startswith(tool):
            # Its last word may open the topic instead: "A code review or pairing".
            patterns[spelling] += r"(?! \w+ (?:or|vs)\b)"
    return "|".join(patterns[name] for name in sorted(patterns, key=len, reverse=True))
