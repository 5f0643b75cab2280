"""`agy --output-format stream-json`, as third parties report it. The real tool was never run."""

import json

from rebuttal.agents.parsers.base import total
from rebuttal.agents.parsers.events import Event, EventParser, dig
from rebuttal.agents.protocol import Spent


class AgyParser(EventParser):
    """Reads the events of Antigravity's CLI."""

    step: object = None

    def encode(self, prompt: str) -> bytes:
        """agy takes a prompt on standard input only as an event."""
        message = {"role": "user", "content": [{"type": "text", "text": prompt}]}
        return json.dumps({"event": "user", "message": message}).encode() + b"\n"

    def is_fragment(self, event: Event) -> bool:
        """Each update holds a piece of text."""
        return _kind_of(event) == "step_update"

    def handle(self, event: Event) -> None:
        """Takes the text of each step, and then the result."""
        if _kind_of(event) == "step_update":
            self._update(event.get("step_update", event))
        elif _kind_of(event) == "result":
            self._finish(event.get("result"))

    def _update(self, update: object) -> None:
        step = dig(update, "step_index")
        if step != self.step:
            self.step = step
            self.answer.end_before_a_tool()
        text = dig(update, "text_delta")
        if isinstance(text, str):
            self.answer.say(text)

    def _finish(self, result: object) -> None:
        self.finished = True
        response = dig(result, "response")
        if isinstance(response, str) and response.strip() not in self.answer.current:
            self.answer.restart(response)
        if dig(result, "status") != "SUCCESS":
            self.fail(dig(result, "error") or response or dig(result, "status"))
        usage = dig(result, "usage")
        self.spent = Spent(total(dig(usage, "input_tokens")), total(dig(usage, "output_tokens")))


def _kind_of(event: Event) -> object:
    return event.get("event", event.get("type"))
