"""`agy --output-format stream-json`, as third parties report it. It has not been run against the real tool."""

import json

from rebuttal.agents.parsers.base import Event, EventParser, total
from rebuttal.agents.protocol import Spent


class AgyParser(EventParser):
    def encode(self, prompt: str) -> bytes:
        message = {"role": "user", "content": [{"type": "text", "text": prompt}]}
        return json.dumps({"event": "user", "message": message}).encode() + b"\n"

    def is_fragment(self, event: Event) -> bool:
        return event.get("event", event.get("type")) == "step_update"

    def handle(self, event: Event) -> None:
        if self.is_fragment(event):
            self.say(event.get("step_update", event)["text_delta"])
        elif event.get("event", event.get("type")) == "result":
            result = event["result"]
            self.restart(result.get("response") or "")
            self.finished = True
            if result.get("status") != "SUCCESS":
                self.fail(result.get("error") or result.get("response") or result.get("status"))
            self.spent = Spent(*(total(result["usage"].get(f"{way}_tokens")) for way in ("input", "output")))
