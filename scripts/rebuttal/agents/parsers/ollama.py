"""The lines that an ollama server streams from /api/chat."""

from rebuttal.agents.parsers.base import total
from rebuttal.agents.parsers.events import Event, EventParser, dig
from rebuttal.agents.protocol import Spent


class OllamaParser(EventParser):
    """Reads ollama's pieces of text, and the counts that follow them."""

    event_keys = frozenset({"message", "done", "error"})

    def is_fragment(self, event: Event) -> bool:
        """Any line may hold a piece of the reply."""
        return True

    def handle(self, event: Event) -> None:
        """Adds a line's text. Thoughts that the server has set apart are left out."""
        text = dig(event, "message", "content")
        if isinstance(text, str):
            self.answer.say(text)
        if event.get("error"):
            self.fail(event["error"])
        if event.get("done"):
            self.finished = True
            tokens_in = total(event.get("prompt_eval_count"))
            self.spent = Spent(tokens_in, total(event.get("eval_count")))
        if event.get("done_reason") == "length":
            self.answer.cut()
