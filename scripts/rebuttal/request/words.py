"""A small grammar for requests in plain words.

A request is a head of instructions, a topic, and perhaps a tail of more instructions. A phrase that
could also belong to the topic ("quick", "5 rounds") counts only where what stands around it shows
that it is an instruction.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, replace

from rebuttal.request import phrases, vocabulary
from rebuttal.request.phrases import Instructions, Phrase, match
from rebuttal.request.stances import compared
from rebuttal.request.tool_phrases import ToolPhrases
from rebuttal.request.unread import Leftovers

GAP = re.compile(r"(?:[\s,;:()—–]|[.!-](?=\s|$))+")  # between two phrases of the head
CLAUSE_GAP = re.compile(r"(?<=[^\s,;:(—–])(?:[ ,;:(—–]|(?<= )- )+")  # " ", ", ", " (", " - "
QUOTES = {'"': '"', "'": "'", "“": "”"}
SENTENCE_ENDS = ("?", ".", '"', "”")
LONGEST_CLAUSE = 120
MOST_CLAUSES = 12
# re.IGNORECASE takes these for the ASCII letters, but str.lower() does not turn them into those.
LOOKALIKES = str.maketrans("ſıİ", "siI")


@dataclass(frozen=True)
class Words:
    """What a request says."""

    topic: str = ""
    tools: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    stances: tuple[str, ...] = ()
    judge: str | None = None
    rounds: int | None = None
    effort: str | None = None
    format: str | None = None
    deep: bool = False  # asks for more rounds than usual
    anchored: bool = False  # it plainly gives instructions
    announced: bool = False  # a word such as "about" opens the topic

    # What stayed in the topic, and may have been meant as an instruction.
    maybe_tools: tuple[str, ...] = ()
    maybe_without: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()  # as warnings

    def and_also(self, says: Instructions) -> "Words":
        """With one more phrase. A tool that was left out stays out, and one that sat still sits."""
        words = replace(replace(self, **says), without=self.without + says.get("without", ()))
        if "stances" in says:
            advocates = {spec.partition(":")[0] for spec in words.tools}
            others = [spec for spec in self.tools if spec.partition(":")[0] not in advocates]
            words = replace(words, tools=(*words.tools, *others))
        return words

    @property
    def instructs(self) -> bool:
        """Whether this much of a request cannot be a bare topic."""
        return self.anchored or len(self.tools) > 1


@dataclass(frozen=True)
class Clause:
    """The last few words of a request, which may be an instruction."""

    text: str
    topic: str  # all that stands between the head and the clause
    set_apart: bool  # by punctuation
    weighs_options: bool  # the topic has a word such as "which" or "better"


class Grammar:
    """Reads requests that may name the given tools."""

    def __init__(self, tools: Collection[str], also_words: Collection[str] = ()) -> None:
        self._tools = ToolPhrases(tools, also_words)

    def parse(self, text: str) -> Words:
        """Splits a request into its instructions and its topic, which is kept as it was typed."""
        text = text.strip()
        flat = " ".join(text.split()).translate(LOOKALIKES)
        start, words = self._head(flat)
        length, words = self._tail(flat[start:], words)
        topic = text[_original(text, flat, start) : _original(text, flat, start + length)]
        topic = _unquoted(topic.strip())
        leftovers = Leftovers(topic, self._tools, words.announced)
        leftovers.refuse_a_slip()
        in_stances = Leftovers(", ".join(words.stances), self._tools, announced=False)
        return replace(
            words,
            topic=topic,
            maybe_tools=tuple(dict.fromkeys(leftovers.tools() + in_stances.tools())),
            maybe_without=tuple(dict.fromkeys(leftovers.left_out() + in_stances.left_out())),
            unread=leftovers.warnings(after_instructions=start > 0),
        )

    def _head(self, text: str) -> tuple[int, Words]:
        """Where the topic starts, and what was said before it.

        Reads phrases while it can, then falls back to the last place where it was sure of them.
        """
        at, words = 0, Words()
        sure_at, sure_words = at, words
        invitation = ""
        past_colon = False
        while at < len(text):
            intro = phrases.intro(text, at)
            if intro and _announces_the_topic(intro[0], words):
                topic = text[intro.end() :].lstrip(": ")
                return len(text) - len(topic), replace(words, anchored=True, announced=True)
            if intro:
                break
            phrase = self._phrase(text, at, words, invitation)
            if not phrase:
                break
            invitation = _invitation(text, at, phrase)
            words = words.and_also(phrase.says)
            at = _past_gap(text, phrase.end)
            # After "A vs B:" a setting is no longer an instruction.
            in_the_topic = past_colon and sure_words.tools and not phrase.binds_anywhere
            if _is_an_instruction(phrase, words, text, at) and not in_the_topic:
                words = replace(words, anchored=True)
                sure_at, sure_words = at, words
            past_colon = past_colon or ":" in text[phrase.end : at]
        return sure_at, sure_words

    def _phrase(self, text: str, at: int, words: Words, invitation: str) -> Phrase | None:
        judge = self._tools.judge(text, at)
        if judge:
            return replace(judge, sure=words.instructs)
        whole = self._tools.exclusion(text, at) or self._tools.advocates(text, at, words.format)
        if whole:
            return whole
        if not words.tools:
            asked = self._tools.opinion(text, at) or (invitation and self._tools.everyone(text, at))
            if asked:
                return asked
        if len(words.tools) < 2:
            tools = self._tools.sides(text, at) or self._listed(text, at, words, invitation)
            if tools:
                return tools
        return (
            phrases.verb(text, at, words.format)
            or phrases.setting(text, at)
            or phrases.filler(text, at)
        )

    def _listed(self, text: str, at: int, words: Words, invitation: str) -> Phrase | None:
        """Tools that join those named so far. They are sure where they were asked to take part."""
        listed = self._tools.listed(text, at, invited=bool(invitation))
        self._tools.refuse_a_misspelling(text, at, listed)
        if not listed:
            return None
        end, named = listed.end, listed.says["tools"]
        weak = invitation == vocabulary.WEAK_INVITATION
        if weak and not match(vocabulary.AFTER_WEAK_INVITATION, text, end):
            return None
        tools = words.tools + named
        as_well = match(vocabulary.AS_WELL, text, end)
        if as_well:
            return Phrase(as_well.end(), {"tools": tools}, sure=True)
        if len(named) > 1:
            asked = bool(invitation or words.anchored) and not match(" or", text, end)
        else:
            asked = bool(invitation) and _a_topic_is_put(text, end)
        return Phrase(end, {"tools": tools}, sure=listed.sure or asked)

    def _tail(self, text: str, head: Words) -> tuple[int, Words]:
        """Takes clauses off the end, as in "caching, A vs B, 3 rounds". Returns the length left."""
        if match(vocabulary.COMPARE, text):
            head = replace(head, anchored=True)
        topic, words = text, head
        for _ in range(MOST_CLAUSES):
            shorter = self._without_last_clause(topic, words)
            if not shorter:
                break
            topic, words = shorter
        if not (head.anchored or words.tools or words.without or words.judge):
            return len(text), head  # nothing shows that the request holds instructions at all
        return len(topic), words

    def _without_last_clause(self, text: str, words: Words) -> tuple[str, Words] | None:
        for clause in _clauses(text.rstrip(" .!)")):
            understood = self._closing(clause, words)
            if understood:
                return clause.topic.removesuffix("."), understood
        return None

    def _closing(self, clause: Clause, words: Words) -> Words | None:
        """The instructions with this clause's added, or None if it belongs to the topic."""
        text = clause.text
        # A question may itself end "for 4 rounds" or "with A and B"; a plain subject does not.
        is_question = clause.weighs_options or bool(match(vocabulary.QUESTION, clause.topic))
        plain_subject = words.anchored and not is_question

        until = match(vocabulary.UNTIL_AGREED, text)
        if until:
            agree = Phrase(until.end(), {"format": vocabulary.AGREEING_FORMAT})
            return _added(agree, clause, words, tied_on=True)
        exclusion = self._tools.exclusion(text, 0)
        if exclusion:  # "life without A" is a subject, but "this without A" is not
            tied_on = clause.topic.lower() in vocabulary.PRONOUNS or bool(
                match(vocabulary.TIES_ON_LEAVING_OUT, text)
            )
            return _added(exclusion, clause, words, tied_on)
        judge = self._tools.judge(text, 0)
        if judge:
            tied_on = words.anchored and bool(match(vocabulary.LEADS_TO_JUDGE, text))
            return _added(judge, clause, words, tied_on)
        setting = phrases.closing_setting(text, 0)
        if setting:
            tied_on = plain_subject and bool(match(vocabulary.LEADS_TO_SETTING, text))
            return _added(setting, clause, words, tied_on)
        if not words.tools and match(vocabulary.LEADS_TO_AN_ADVISER, text):
            return self._closing_advisers(clause, words)
        if not words.tools and (clause.set_apart or plain_subject):
            return self._closing_tools(clause, words)
        return None

    def _closing_advisers(self, clause: Clause, words: Words) -> Words | None:
        """Reads the end of "a second opinion on X from A"."""
        listed = self._tools.listed(clause.text, clause.text.find(" ") + 1, invited=True)
        if not listed or words.format != vocabulary.OPINION_FORMAT:
            return None
        return _added(listed, clause, words, tied_on=True)

    def _closing_tools(self, clause: Clause, words: Words) -> Words | None:
        """Reads "with A and B", or a sentence such as "Have A and B debate it"."""
        text = clause.text
        link = match(vocabulary.LEADS_TO_TOOLS, text)
        listed = self._tools.listed(text, link.end() + 1 if link else 0, closing=True)
        if listed and listed.end == len(text) and len(listed.says["tools"]) > 1:
            if clause.weighs_options and not clause.topic.endswith("?"):
                return None  # "which is better for support: A vs B"
            return replace(words, **listed.says)
        if clause.set_apart and re.search(vocabulary.SENTENCE_VERB, text, re.IGNORECASE):
            end, sentence = self._head(text)
            asks = sentence.tools or sentence.format == vocabulary.OPINION_FORMAT
            if asks and text[end:].lower().rstrip("?") in ("", *vocabulary.PRONOUNS):
                said = {name: value for name, value in asdict(sentence).items() if value}
                said |= {"without": words.without + sentence.without, "announced": words.announced}
                return replace(words, **said)
        return None


def _announces_the_topic(intro: str, words: Words) -> bool:
    return (
        intro.lower() not in vocabulary.WEAK_INTROS
        or words.instructs
        or bool(words.rounds or words.without)
    )


def _invitation(text: str, at: int, phrase: Phrase) -> str:
    """The phrase, if it is a word such as "have" or "ask" that leads up to tools."""
    if phrase.says or not match(vocabulary.INVITATION, text, at):
        return ""
    return text[at : phrase.end].lower()


def _is_an_instruction(phrase: Phrase, words: Words, text: str, next_at: int) -> bool:
    """Whether the phrase itself, or what follows it, shows that it is no part of the topic."""
    punctuation = text[phrase.end : next_at].strip()
    if phrase.sure or (":" in punctuation and (words.rounds or words.effort)):
        return True
    if "without" in phrase.says and punctuation:
        return True
    if not words.instructs:
        return False
    topic_follows = (
        next_at == len(text) or text[next_at] in QUOTES or match(vocabulary.QUESTION, text, next_at)
    )
    return bool(punctuation or (phrase.says and topic_follows))


def _a_topic_is_put(text: str, at: int) -> bool:
    """As after the tool in "ask A: ...", "ask A about ..." and "ask A whether ..."."""
    opening = f" (?:{vocabulary.INTRO}|{vocabulary.QUESTION})"
    return text.startswith(":", at) or bool(match(opening, text, at))


def _past_gap(text: str, start: int) -> int:
    gap = GAP.match(text, start)
    if not gap:
        return start
    if gap[0].endswith("(") and not phrases.setting(text, gap.end()):
        return gap.end() - 1  # the bracket opens the topic
    return gap.end()


def _clauses(text: str) -> Iterator[Clause]:
    """Each way to cut a closing clause off the text, the longest clause first."""
    choosing = re.search(vocabulary.CHOOSING, text, re.IGNORECASE)
    for gap in CLAUSE_GAP.finditer(text, max(1, len(text) - LONGEST_CLAUSE)):
        topic = text[: gap.start()]
        # In "compare A and B with C and D", the options are complete before "with".
        past_the_options = match(vocabulary.LEADS_TO_SETTING, text, gap.end()) and compared(topic)
        weighs_options = choosing is not None and choosing.start() < len(topic)
        yield Clause(
            text=text[gap.end() :],
            topic=topic,
            set_apart=bool(gap[0].strip()) or topic.endswith(SENTENCE_ENDS),
            weighs_options=weighs_options and not past_the_options,
        )


def _added(phrase: Phrase, clause: Clause, words: Words, tied_on: bool) -> Words | None:
    """Adds a phrase that fills its clause, if the clause is set apart or tied on by a word."""
    if phrase.end == len(clause.text) and (clause.set_apart or tied_on):
        return words.and_also(phrase.says)
    return None


def _original(text: str, flat: str, position: int) -> int:
    """Where a position in `flat`, whose runs of white space are single spaces, lies in `text`."""
    if not text:
        return 0
    words_before = flat.count(" ", 0, position)
    from_that_word = text.split(maxsplit=words_before)[-1]
    within_the_word = position - (flat.rfind(" ", 0, position) + 1)
    return len(text) - len(from_that_word) + within_the_word


def _unquoted(topic: str) -> str:
    """Drops quotation marks that enclose the whole topic."""
    inside = topic[1:-1]
    if len(topic) > 1 and QUOTES.get(topic[0]) == topic[-1] and topic[-1] not in inside:
        return inside.strip()
    return topic
