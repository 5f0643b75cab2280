"""`opencode run --format json`. It has no final event: the reply is the text of the step that stops."""

import re

from rebuttal.agents.parsers.base import Event, EventParser, total
from rebuttal.agents.protocol import Spent


class OpencodeParser(EventParser):
    def handle(self, event: Event) -> None:
        match event:
            case {"type": "step_start"}:
                self.finished = False
                self.restart()
            case {"type": "text", "part": {"text": str(text)}}:
                self.say(text)
            case {"type": "tool_use", "part": {"tool": tool, "state": dict(state)}}:
                self.using(tool, state.get("input"))
            case {"type": "step_finish", "part": dict(part)}:
                self.finished = part.get("reason") == "stop"
                tokens, cache = part["tokens"], part["tokens"].get("cache", {})
                self.spent = Spent(
                    total(self.spent.tokens_in, tokens.get("input"), cache.get("read"), cache.get("write")),
                    total(self.spent.tokens_out, tokens.get("output"), tokens.get("reasoning")),
                    total(self.spent.cost_usd, part.get("cost") or None),  # 0 means that it knows no price
                )
            case {"type": "error", "error": dict(error)}:
                self.fail(error.get("name"))
                self.fail(error["data"]["message"], error["data"].get("statusCode"))

    def close(self, status: int | None) -> None:
        super().close(status)
        # The event for an unknown model says only "Unexpected server error"; the log names the cause.
        if self.error and (logged := re.search(r"Model not found: [^\"\\\n]*|ProviderModelNotFoundError", self.noise)):
            self.fail(logged[0], 404)
