"""`gemini -o stream-json`."""

import re

from rebuttal.agents.failures import refusal
from rebuttal.agents.parsers.at_signs import EscapesAtSigns
from rebuttal.agents.parsers.base import total
from rebuttal.agents.parsers.events import Event, dig
from rebuttal.agents.protocol import Failure, Spent

NOT_SIGNED_IN = 41
# It exits with the low byte of the HTTP status.
HTTP_STATUSES = {status % 256: status for status in (401, 403, 404, 429, 500, 502, 503, 504)}
# In its local log: "finish_reasons": [ "length" ], "role": "main"
FINISH_REASON = re.compile(r'"finish_reasons":\s*\[\s*"(\w+)"\s*\](?!,\s*"role":\s*"utility)')


class GeminiParser(EscapesAtSigns):
    """Reads Gemini CLI's events."""

    linger = 5.0  # it writes the log of its requests as it exits
    last_error = ""

    def is_fragment(self, event: Event) -> bool:
        """A message event is a piece of the reply, or the echo of the prompt."""
        return event.get("type") == "message"

    def handle(self, event: Event) -> None:
        """Joins the pieces of text. The use of a tool ends a message."""
        match event:
            case {"type": "message", "role": "assistant", "content": str(text)}:
                self.answer.say(text)
            case {"type": "tool_use"}:
                self.using(event.get("tool_name"), event.get("parameters"))
            case {"type": "error", "message": str(message)}:
                self.last_error = message
                if message.startswith("Loop detected"):
                    self.error = Failure("empty", message)
            case {"type": "result"}:
                self._finish(event)

    def _finish(self, event: Event) -> None:
        self.finished = True
        self._count_tokens(event.get("stats"))
        message = dig(event, "error", "message")
        if message:
            self.fail(message)
        elif event.get("status") != "success":
            self.error = Failure("empty", self.last_error or "it reported an error")

    def _count_tokens(self, stats: object) -> None:
        tokens_in = total(dig(stats, "input_tokens"))
        tokens_out = total(dig(stats, "output_tokens"))
        all_tokens = total(dig(stats, "total_tokens"))
        if tokens_in and all_tokens:
            # Thoughts are billed as output, and counted only in the total.
            tokens_out = total(all_tokens - tokens_in)
        self.spent = Spent(tokens_in, tokens_out)
        models = dig(stats, "models")
        if isinstance(models, dict) and models:
            self.model = list(models)[-1]  # one before it only chose the model

    def close(self, status: int | None) -> None:
        """Adds what the exit status and the log say."""
        super().close(status)
        self.retries = len(re.findall(r"Attempt \d+ failed", self.noise))
        finish_reason = self._finish_reason()
        if status == NOT_SIGNED_IN:
            self.error = Failure("login", self.error.detail if self.error else self.noise.strip())
        elif self.error and status in HTTP_STATUSES:
            self.fail(self.error.detail, HTTP_STATUSES[status])
        elif finish_reason == "content_filter":
            self.error = refusal(finish_reason, self.last_error)
        elif finish_reason == "length":
            self.answer.cut()

    def _finish_reason(self) -> str | None:
        """Why the model stopped. Its events report a cut or blocked reply as a success."""
        try:
            log = (self.scratch / "requests.log").read_text("utf-8", "replace")
        except OSError:
            return None
        reasons: list[str] = FINISH_REASON.findall(log)
        return reasons[-1] if reasons else None
