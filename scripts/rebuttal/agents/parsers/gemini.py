"""`gemini -o stream-json`."""

import re

from rebuttal.agents.parsers.base import Event, EventParser, total
from rebuttal.agents.protocol import Failure, Spent

NOT_SIGNED_IN = 41
HTTP_STATUSES = {status % 256: status for status in (401, 403, 404, 429, 500, 502, 503, 504)}  # it exits with these


class GeminiParser(EventParser):
    last_error = ""

    def encode(self, prompt: str) -> bytes:
        # gemini reads "@word" as a file to attach.
        return re.sub(r"@(?<!\\@)", r"\\@", prompt).encode()

    @property
    def text(self) -> str:
        return super().text.replace("\\@", "@")

    def is_fragment(self, event: Event) -> bool:
        return bool(event["type"] == "message")

    def handle(self, event: Event) -> None:
        match event:
            case {"type": "message", "role": "assistant", "content": str(text)}:
                self.say(text)
            case {"type": "tool_use"}:
                self.using(event.get("tool_name"), event.get("parameters"))
            case {"type": "error", "message": str(message)}:
                self.last_error = message
                if message.startswith("Loop detected"):
                    self.error = Failure("empty", message)
            case {"type": "result"}:
                self.finished = True
                if event.get("status") != "success":
                    self.error = Failure("empty", self.last_error or "it reported an error")
                    self.fail(event["error"]["message"])
                stats = event["stats"]
                tokens_in, tokens = total(stats["input_tokens"]), total(stats.get("total_tokens"))
                # Thoughts are billed as output, and counted only in the total.
                self.spent = Spent(tokens_in, total(tokens - tokens_in if tokens else stats["output_tokens"]))
                self.model = list(stats["models"])[-1]

    def close(self, status: int | None) -> None:
        super().close(status)
        self.retries = len(re.findall(r"Attempt \d+ failed", self.noise))
        if status == NOT_SIGNED_IN:
            self.error = Failure("login", self.error.detail if self.error else self.noise.strip())
        elif self.error and status in HTTP_STATUSES:
            self.fail(self.error.detail, HTTP_STATUSES[status])
