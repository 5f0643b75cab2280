"""Warns of words that were left in the topic, although they look like instructions.

The grammar is small on purpose. What it cannot read is pointed out here, with the flag to use.
"""

import re
from collections.abc import Iterator

from rebuttal.request import phrases, vocabulary
from rebuttal.request.phrases import match
from rebuttal.request.tool_phrases import Mention, ToolPhrases
from rebuttal.text.words import clip, one_line

EDGE = 300  # characters at either end of a long topic, where an instruction may stand
CODE = re.compile(r"`[^`]*`")
BETWEEN_CLAUSES = re.compile(vocabulary.BETWEEN_CLAUSES, re.IGNORECASE)


class Leftovers:
    """A topic, searched for instructions."""

    def __init__(self, topic: str, tools: ToolPhrases, announced: bool) -> None:
        """A topic is `announced` by a word such as "about", so its opening is surely a subject."""
        if len(topic) > 2 * EDGE:
            topic = f"{topic[:EDGE]}. {topic[-EDGE:]}"
        self._text = one_line(CODE.sub("…", topic))
        self._tools = tools
        self._announced = announced

    def refuse_a_slip(self) -> None:
        """Raises if a tool's name is misspelt outside the subject."""
        for clause in list(self._clauses())[1 if self._announced else 0 :]:
            self._tools.refuse_a_slip(clause)

    def left_out(self) -> tuple[str, ...]:
        """The tools in words such as "without A", which may as well be a part of the subject."""
        names: list[str] = []
        for phrase in self._tools.exclusions_in(self._text):
            names += phrase.says["without"]
        for mention in self._tools.mentions(self._text):
            _, before, after = self._around(mention)
            is_negated = _has(vocabulary.NEGATION, f"{before} {after}")
            is_unavailable = _has(vocabulary.UNAVAILABLE, after)
            if (is_negated or is_unavailable) and not self._is_the_subject(mention):
                names += mention.tools
        return tuple(dict.fromkeys(names))

    def tools(self) -> tuple[str, ...]:
        """The tools that are named where nothing shows that they are the subject."""
        names: list[str] = []
        for mention in self._tools.mentions(self._text):
            if not self._is_the_subject(mention):
                names += mention.tools
        return tuple(dict.fromkeys(names))

    def warnings(self, after_instructions: bool) -> tuple[str, ...]:
        """One for each clause that reads as an order to us."""
        first, *later = self._clauses()
        remedies = {clause: _remedy(clause) for clause in later}
        if not after_instructions:
            remedies[first] = _remedy(first, whole=True)
        elif not match(vocabulary.ASKS_ABOUT, first):
            remedies |= self._orders_around(first)
        warnings = []
        for order, remedy in remedies.items():
            if remedy:
                said = clip(order, 60)
                warnings.append(f'"{said}" was read as part of the topic, not obeyed. {remedy}')
        return tuple(warnings)

    def _orders_around(self, subject: str) -> dict[str, str]:
        """Those with no comma to set them apart: "like pirates about X", "X for under $2"."""
        before = re.match(vocabulary.BEFORE_THE_TOPIC, subject, re.IGNORECASE)
        if before and not self._announced:
            order = before["order"].strip()
            return {order: _remedy(order) or 'For the flags, see "debate run --help".'}
        for word in re.finditer(r"\S+", subject):
            order = subject[word.start() :]
            remedy = _remedy(order, whole=True)
            if remedy:
                return {order: remedy}
        return {}

    def _clauses(self) -> Iterator[str]:
        for clause in BETWEEN_CLAUSES.split(self._text):
            yield clause.strip(" .!)")

    def _around(self, mention: Mention) -> tuple[list[str], str, str]:
        """The clauses before a name's own, and the parts of its own on either side of it."""
        *earlier, before = BETWEEN_CLAUSES.split(self._text[: mention.start])
        return earlier, before, BETWEEN_CLAUSES.split(self._text[mention.end :])[0]

    def _is_the_subject(self, mention: Mention) -> bool:
        earlier, before, after = self._around(mention)
        if _has(vocabulary.OF_A_SEAT, f"{before}… {after}"):
            return False
        if self._announced and not earlier:
            return True
        if match(vocabulary.THEN_THE_REQUEST, self._text, mention.end + len(after)):
            return False
        if _has(vocabulary.WEIGHING, f"{' '.join(earlier[-1:])} {before}") and mention.opposed:
            return True
        if match(vocabulary.ASKS_OF_US, before):
            return False
        one_of_the_options = _has(" or ", after) and before.lower() in ("", "use ")
        return bool(
            one_of_the_options
            or before.lower().endswith(" or ")
            or _has(vocabulary.WEIGHING, before)
            or match(vocabulary.ASKS_ABOUT, before)
            or match(vocabulary.SAID_OF_A_SUBJECT, after)
        )


def _remedy(clause: str, whole: bool = False) -> str:
    """How to give the instruction that opens a clause, or is the `whole` of it, if one does."""
    for flag, pattern in vocabulary.UNREAD_ORDERS.items():
        found = match(f"{vocabulary.BEFORE_AN_ORDER}(?:{pattern})", clause)
        if found and not (whole and found.end() < len(clause)):
            return f"For that, pass {flag}."
    setting = phrases.closing_setting(clause, 0)
    if setting and setting.end == len(clause) and not whole:
        return f"For that, pass --{next(iter(setting.says))}."
    return ""


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))
