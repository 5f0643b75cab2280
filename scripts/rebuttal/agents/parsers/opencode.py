"""`opencode run --format json`, of versions 1 and 2."""

import re

from rebuttal.agents.failures import refusal
from rebuttal.agents.parsers.base import total
from rebuttal.agents.parsers.events import Event, EventParser, dig
from rebuttal.agents.protocol import Spent

MODEL_NOT_FOUND = re.compile(r'Model not found: [^"\\\n]*|ProviderModelNotFoundError')


class OpencodeParser(EventParser):
    """Reads OpenCode's events. None is final: the reply is whole once a step stops."""

    gave_up_at_the_limit = False

    def handle(self, event: Event) -> None:
        """Takes each step for one message."""
        match event:
            case {"type": "step_start"}:
                self.finished = False
                self.answer.restart()  # text that no step finished belongs to a stream that broke
            case {"type": "text", "part": {"text": str(text)}}:
                self.answer.say(text)
            case {"type": "tool_use", "part": dict(part)}:
                self.using(part.get("tool"), dig(part, "state", "input"))
            case {"type": "step_finish", "part": dict(part)}:
                self._end_step(part.get("reason"))
                self._add_usage(part)
            case {"type": "error", "error": dict(error)}:
                self._report(error)

    def _report(self, error: Event) -> None:
        details = error.get("data", error)  # version 1 nests them
        message = dig(details, "message") or error.get("name")
        if error.get("type") == "output-limit":
            self.gave_up_at_the_limit = True
        elif error.get("type") == "provider.content-filter":
            self.error = refusal("content filter", message)
        else:
            self.fail(message, dig(details, "statusCode") or dig(details, "status"))

    def _end_step(self, reason: object) -> None:
        self.finished = reason == "stop"
        if reason == "length":
            self.answer.cut()
        elif reason == "stop":
            self.answer.end_message()
        elif reason == "tool-calls":
            self.answer.end_before_a_tool()

    def _add_usage(self, step: Event) -> None:
        tokens = step.get("tokens")
        cached = total(dig(tokens, "cache", "read"), dig(tokens, "cache", "write"))
        self.spent = Spent(
            total(self.spent.tokens_in, dig(tokens, "input"), cached),
            total(self.spent.tokens_out, dig(tokens, "output"), dig(tokens, "reasoning")),
            total(self.spent.cost_usd, step.get("cost") or None),  # 0 means that it knows no price
        )

    def close(self, status: int | None) -> None:
        """Settles what the events leave open."""
        super().close(status)
        # At the output limit version 2 goes on, so only its exit shows that a cut reply is all.
        if self.answer.ending == "cut" and (status == 0 or self.gave_up_at_the_limit):
            self.finished = True
        # For an unknown model, version 1 reports "Unexpected server error" and logs the cause.
        logged = MODEL_NOT_FOUND.search(self.noise)
        if self.error and logged:
            self.fail(logged[0], 404)
