"""Puts a reply together from the messages that a model writes during one call.

A model may write its answer, read one more file and sign off, or reach its output limit and go on
in a new message. So every message counts, except one that only announces a look at the files.
"""

import re
from typing import Any

from rebuttal.agents.drafts import without_drafts
from rebuttal.agents.failures import too_long
from rebuttal.agents.protocol import Ending, OnProgress

CUT_NOTICE = "(This reply was cut off here, at the model's output limit.)"

# A sentence such as "Now let me check the tests." or "I'll start by reading the plan."
LEAD_IN = r"(?:(?:ok|okay|good|now|first|next|then|so),? )*"
INTENT = r"(?:let me|let's|i'll|i will|i need to|i want to|i'm going to|i am going to)"
MANNER = r"(?:(?:also|first|just|now|quickly|start by|begin by|take a|have a) )*"
LOOKING = r"(?:look|read|check|inspect|examin|search|grep|open|explor|verify|review|scan)(?:e|ing)?"
ANNOUNCEMENT = re.compile(rf"{LEAD_IN}{INTENT} {MANNER}{LOOKING}\b", re.IGNORECASE)
SENTENCE_END = re.compile(r"(?<=[.!?:;])\s+|\n+")
LONGEST_ANNOUNCEMENT = 300

# "[OBJECTION ...", "## Risks": text that only works at the start of a line.
STARTS_A_LINE = re.compile(r"\**\[[A-Z_]{4,}|#{1,6} ")


class Answer:
    """The messages of one call: those that are finished, and the one being written."""

    def __init__(self, progress: OnProgress, limit: int, schema: dict[str, Any] | None) -> None:
        self.ending: Ending = "whole"
        self._progress = progress
        self._limit = limit
        self._schema = schema
        self._finished: list[str] = []
        self._before_cut = ""  # the start of the current message, if an output limit split it
        self._pieces: list[str] = []
        self._kept_size = 0
        self._current_size = 0

    @property
    def current(self) -> str:
        """What has come since the last message ended."""
        return "".join(self._pieces)

    @property
    def size(self) -> int:
        """The bytes of all messages so far."""
        return self._kept_size + self._current_size

    def say(self, text: str) -> None:
        """Adds to the current message."""
        self._current_size += len(text.encode("utf-8", "replace"))
        if self.size > self._limit:
            raise too_long(self._limit)
        if text and self.ending == "cut":
            self.ending = "joined"
        self._pieces.append(text)
        self._progress("text", text)

    def restart(self, text: str = "") -> None:
        """Replaces the current message, because its stream broke or its whole text has come."""
        self._pieces, self._current_size = [], 0
        self._progress("restart", "")
        self.say(text)

    def end_message(self) -> None:
        """Keeps the current message, and starts another."""
        self._finished.append(self._whole_message())
        self._before_cut = ""
        self._kept_size = self.size
        self.restart()

    def end_before_a_tool(self) -> None:
        """Ends the current message, and keeps it unless it only announces the use of a tool."""
        if _only_announces(without_drafts(self._whole_message())):
            self._before_cut = ""
            self.restart()
        else:
            self.end_message()

    def cut(self) -> None:
        """The model reached its output limit. Whatever it says next continues this message."""
        self._before_cut = self._whole_message()
        self._kept_size = self.size
        self.restart()
        self.ending = "cut"

    def text(self) -> str:
        """The reply, which is empty if the model has said nothing that counts."""
        messages = [without_drafts(each) for each in (*self._finished, self._whole_message())]
        messages = [each for each in messages if each.strip()]
        if self._schema:
            return _last_result(messages, self._schema)
        messages = _without_repeats(messages)
        if messages and self.ending == "cut":
            messages.append(CUT_NOTICE)
        return "\n\n".join(messages)

    def why_empty(self) -> str:
        """Why a call that ended well has no reply."""
        if self.ending == "cut":
            return "it reached its output limit before it began its answer"
        return "its answer was empty"

    def _whole_message(self) -> str:
        rest = self.current
        mid_line = self._before_cut and not self._before_cut.endswith("\n")
        if mid_line and not self._schema and STARTS_A_LINE.match(rest):
            return f"{self._before_cut}\n\n{rest}"
        return self._before_cut + rest


def _only_announces(message: str) -> bool:
    """In doubt a message is kept: a stray sentence does less harm than a lost objection."""
    if len(message) > LONGEST_ANNOUNCEMENT or "[" in message:
        return False
    sentences = SENTENCE_END.split(message.strip().replace("’", "'"))
    return all(ANNOUNCEMENT.match(sentence) for sentence in sentences)


def _without_repeats(messages: list[str]) -> list[str]:
    """A model that has read one more file may give its whole answer again."""
    kept: list[str] = []
    for message in messages:
        whole_lines = f"\n{message.strip()}\n"
        kept = [earlier for earlier in kept if f"\n{earlier.strip()}\n" not in whole_lines]
        kept.append(message)
    return kept


def _last_result(messages: list[str], schema: dict[str, Any]) -> str:
    """The last message that has a field of the schema. It overrules those before it."""
    names = "|".join(map(re.escape, schema.get("properties", ())))
    field = re.compile(rf'"(?:{names})"\s*:')
    for message in reversed(messages):
        if field.search(message):
            return message
    return "\n\n".join(messages)
