"""`copilot --output-format json`. Token counts come in a file of their own."""

import json
from contextlib import suppress

from rebuttal.agents.parsers.base import Event, EventParser, total
from rebuttal.agents.protocol import Spent


class CopilotParser(EventParser):
    def is_fragment(self, event: Event) -> bool:
        return bool(event["type"].endswith("_delta") or event["type"] == "user.message")

    def handle(self, event: Event) -> None:
        match event:
            case {"type": "assistant.message_delta", "data": {"deltaContent": str(text)}}:
                self.say(text)
            case {"type": "assistant.message", "data": {"content": str(text)} as data}:
                self.model = data.get("model")
                self.restart("" if data.get("toolRequests") else text)
            case {"type": "tool.execution_start", "data": dict(data)}:
                self.using(data.get("toolName"), data.get("arguments"))
            case {"type": "assistant.turn_retry"}:
                self.retries += 1
                self.restart()
            case {"type": "session.error", "data": dict(data)}:
                self.fail(data.get("message"), data.get("statusCode"))
            case {"type": "result"}:
                self.finished = True
                if event.get("exitCode") and not self.error:
                    self.fail(f"it reported exit status {event['exitCode']}")

    def close(self, status: int | None) -> None:
        super().close(status)
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            models = json.loads((self.scratch / "usage.json").read_bytes())["modelMetrics"].values()
            self.spent = Spent(*(total(*(m["usage"][f"{way}Tokens"] for m in models)) for way in ("input", "output")))
