"""`qwen -o stream-json --include-partial-messages`."""

from rebuttal.agents.parsers.at_signs import EscapesAtSigns
from rebuttal.agents.parsers.base import total
from rebuttal.agents.parsers.events import Event, dig
from rebuttal.agents.protocol import Spent


class QwenParser(EscapesAtSigns):
    """Reads Qwen Code's events. Its result holds only the last message, so the pieces are kept."""

    def is_fragment(self, event: Event) -> bool:
        """A stream event holds a piece of a message."""
        return event.get("type") == "stream_event"

    def handle(self, event: Event) -> None:
        """Joins the pieces of text. The use of a tool ends a message."""
        match event:
            case {"type": "system", "subtype": "init"}:
                self.model = event.get("model")
            case {"subtype": "retry", "data": {"preserveText": True}}:
                self.answer.cut()  # the model is asked to go on from there
            case {"subtype": "retry"}:
                self.answer.restart()
            case {"event": {"delta": {"type": "text_delta", "text": str(text)}}}:
                self.answer.say(text)
            case {"type": "assistant", "message": {"content": list(blocks)}}:
                for block in blocks:
                    if dig(block, "type") == "tool_use":
                        self.using(dig(block, "name"), dig(block, "input"))
            case {"type": "result"}:
                self._finish(event)

    def _finish(self, event: Event) -> None:
        self.finished = True
        tokens_in = total(dig(event, "usage", "input_tokens"))
        self.spent = Spent(tokens_in, total(dig(event, "usage", "output_tokens")))
        text = event.get("result")
        if event.get("is_error"):
            self.fail(dig(event, "error", "message") or event.get("subtype"))
        elif isinstance(text, str) and not self.answer.text():
            self.answer.say(text)
