"""`copilot --output-format json`. Token counts come in a file of their own."""

import json

from rebuttal.agents.parsers.base import total
from rebuttal.agents.parsers.events import Event, EventParser, dig
from rebuttal.agents.protocol import Spent


class CopilotParser(EventParser):
    """Reads GitHub Copilot CLI's events."""

    awaits_a_tool = False  # its last message asked for one

    def is_fragment(self, event: Event) -> bool:
        """The echo of the prompt stays out of the log too."""
        kind = str(event.get("type"))
        return kind.endswith("_delta") or kind == "user.message"

    def handle(self, event: Event) -> None:
        """Keeps each message, and joins those that the output limit split."""
        match event:
            case {"type": "assistant.message_delta", "data": {"deltaContent": str(text)}}:
                self.answer.say(text)
            case {"type": "assistant.message", "data": {"content": str(text)} as data}:
                self._written(text, data)
            case {"type": "assistant.turn_end"} if self.answer.current:
                self.answer.cut()  # only there does it stream text and never send the message
            case {"type": "tool.execution_start", "data": dict(data)}:
                self.using(data.get("toolName"), data.get("arguments"))
            case {"type": "assistant.turn_retry"}:
                self.retries += 1
                self.answer.restart()
            case {"type": "session.error", "data": dict(data)}:
                self.fail(data.get("message"), data.get("statusCode"))
            case {"type": "result"}:
                self.finished = not self.awaits_a_tool
                if event.get("exitCode") and not self.error:
                    self.fail(f"it reported exit status {event['exitCode']}")

    def _written(self, text: str, message: Event) -> None:
        self.model = message.get("model")
        self.awaits_a_tool = bool(message.get("toolRequests"))
        self.answer.restart(text)
        if self.awaits_a_tool:
            self.answer.end_before_a_tool()
        else:
            self.answer.end_message()

    def close(self, status: int | None) -> None:
        """Reads the file of token counts, which copilot writes as it exits."""
        super().close(status)
        try:
            models = dig(json.loads((self.scratch / "usage.json").read_bytes()), "modelMetrics")
        except (OSError, ValueError):
            return
        if isinstance(models, dict):
            tokens_in = [dig(model, "usage", "inputTokens") for model in models.values()]
            tokens_out = [dig(model, "usage", "outputTokens") for model in models.values()]
            self.spent = Spent(total(*tokens_in), total(*tokens_out))
