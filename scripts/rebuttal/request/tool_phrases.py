"""The phrases that name tools: who argues, on which side, and who judges."""

import re
from collections.abc import Collection

from rebuttal.agents.preferences import SPELLINGS
from rebuttal.errors import UsageError, did_you_mean, nearest
from rebuttal.request import vocabulary
from rebuttal.request.phrases import Phrase, match

MODEL = r"(?::\w(?:[\w./:@+-]*\w)?)?"  # ":large", ":small3:8b"
OPPOSED_TO = re.compile(vocabulary.OPPOSED_TO, re.IGNORECASE)
LISTED_WITH = re.compile(vocabulary.LISTED_WITH, re.IGNORECASE)

NEAR = 0.75  # how like a tool's name a word must be to count as its misspelling
_JOIN = f" (?P<join>{vocabulary.VERSUS}|and) "
_SUSPECT = r"(?P<suspect>[a-z][\w-]*)(?::\S*\w)?"
_THEN = rf"(?=\s|[,:]|$)(?P<then> about\b| ?[,:]|$| (?:on|over|to)\b| {vocabulary.AFTER_TOOLS})?"
SUSPECT_SECOND = re.compile(_JOIN + _SUSPECT + _THEN, re.IGNORECASE)  # " vs SUSPECT about"
SUSPECT_FIRST = re.compile(rf"{_SUSPECT}{_JOIN}(?P<other>\S+?){_THEN}", re.IGNORECASE)


class ToolPhrases:
    """Reads the phrases that name the given tools."""

    def __init__(self, tools: Collection[str], also_words: Collection[str]) -> None:
        """`also_words` are tools whose names are as often a subject, such as a vendor's API."""
        self._tools = tools
        self._also_words = set(also_words)
        self._tool = f"@?(?:{_names_of(tools)})(?: cli)?{MODEL}"

    def judge(self, text: str, at: int) -> Phrase | None:
        """Reads "A judges" or "judged by A"."""
        tool_first = f"(?:with |let )?{self._tool}{vocabulary.JUDGES}"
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

    def listed(self, text: str, at: int, invited: bool = False) -> Phrase | None:
        """Reads one tool, "A vs B vs C", or "A, B and C"."""
        first = match(self._tool, text, at)
        if not first:
            return None
        opposed = bool(OPPOSED_TO.match(text, first.end()))
        end = self._end_of_list(text, first.end(), OPPOSED_TO if opposed else LISTED_WITH)
        specs = self._specs(text[at:end])
        plainly_seated = invited or match(f",? (?:about|{vocabulary.AFTER_TOOLS})", text, end)
        if self._also_words.intersection(specs) and not plainly_seated:
            return None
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
            suspect = found["suspect"]
            raise UsageError(
                f'There is no tool "{suspect}". {did_you_mean(suspect, self._tools)} '
                'If it is part of the topic, put "about" before the topic.'
            )

    def _is_meant_as_a_tool(self, found: re.Match[str]) -> bool:
        suspect, then = found["suspect"], found["then"]
        if suspect.lower() in self._tools or match(vocabulary.NEVER_A_TOOL, suspect):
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
        specs = []
        for written in re.findall(rf"(?<!\w){self._tool}(?!\w)", text, re.IGNORECASE):
            name, colon, model = written.partition(":")
            name = name.lower().removeprefix("@").removesuffix(" cli")
            specs.append(SPELLINGS.get(name, name) + colon + model)
        return tuple(specs)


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
