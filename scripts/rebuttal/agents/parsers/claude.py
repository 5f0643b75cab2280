"""`claude -p --output-format stream-json`."""

import json
from datetime import datetime

from rebuttal.agents.parsers.base import Event, EventParser, total
from rebuttal.agents.protocol import Failure, Spent

CODES = {"authentication_failed": "login", "billing_error": "quota", "model_not_found": "model"}


class ClaudeParser(EventParser):
    code = ""
    resets = ""

    def is_fragment(self, event: Event) -> bool:
        return bool(event["type"] == "stream_event")

    def handle(self, event: Event) -> None:
        match event:
            case {"type": "system", "subtype": "init", "model": model}:
                self.model = model
            case {"type": "system", "subtype": "api_retry"}:
                self.retries += 1
            case {"type": "stream_event", "event": {"type": "message_start"}}:
                self.restart()
            case {"type": "stream_event", "event": {"delta": {"type": "text_delta", "text": str(text)}}}:
                self.say(text)
            case {"type": "assistant", "error": str(code)}:
                self.code = code
            case {"type": "assistant", "message": {"content": list(blocks)}}:
                for block in blocks:
                    if block["type"] == "tool_use":
                        self.using(block["name"], block["input"])
            case {"type": "rate_limit_event"}:
                info = event.get("rate_limit_info", event)
                if info.get("status", "rejected") == "rejected" and total(info["resetsAt"]) and info["resetsAt"] < 1e11:
                    self.resets = f"; it resets at {datetime.fromtimestamp(info['resetsAt']):%Y-%m-%d %H:%M}"
            case {"type": "result"}:
                self._finish(event)

    def _finish(self, event: Event) -> None:
        structured = event.get("structured_output")
        text = json.dumps(structured, ensure_ascii=False) if structured is not None else event.get("result")
        # A failure also says subtype "success"; only is_error tells.
        if event.get("is_error") or event.get("subtype", "success") != "success":
            message = text or event.get("errors") or event.get("subtype")
            self.fail(message, event.get("api_error_status"))
            # It gives up on a 429 without retrying only when the wait would be long.
            if self.resets or (self.code == "rate_limit" and not self.retries):
                self.error = Failure("quota", f"{message}{self.resets}")
            elif self.code in CODES:
                self.error = Failure(CODES[self.code], str(message))
        self.restart(text if isinstance(text, str) else "")
        self.finished = True
        usage = event.get("usage", {})
        inputs = (usage.get(f"{kind}input_tokens") for kind in ("", "cache_creation_", "cache_read_"))
        self.spent = Spent(total(*inputs), total(usage.get("output_tokens")), total(event.get("total_cost_usd")))
