"""`claude -p --output-format stream-json`."""

import json
from datetime import datetime

from rebuttal.agents.failures import PASSING_LIMIT, refusal
from rebuttal.agents.parsers.base import total
from rebuttal.agents.parsers.events import Event, EventParser, dig
from rebuttal.agents.protocol import Failure, FailureKind, Spent

CODES: dict[str, FailureKind] = {
    "authentication_failed": "login",
    "billing_error": "quota",
    "model_not_found": "model",
}
INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
LATEST_RESET = 1e11  # past this, the figure is no time in seconds


class ClaudeParser(EventParser):
    """Reads Claude Code's events. Its result holds only the last message, so each one is kept."""

    code = ""  # of the error that claude reports
    resets = ""
    stop_details: object = None
    key_source: object = None
    message_id: object = None
    blocks: tuple[str, ...] = ()  # the whole texts of the current message

    def is_fragment(self, event: Event) -> bool:
        """A stream event holds a piece of a message."""
        return event.get("type") == "stream_event"

    def handle(self, event: Event) -> None:
        """Passes each kind of event to its reader."""
        match event:
            case {"type": "system", "subtype": "init"}:
                self.model = event.get("model")
                self.key_source = event.get("apiKeySource")
            case {"type": "system", "subtype": "api_retry"}:
                self.retries += 1
            case {"type": "stream_event"}:
                self._streamed(event.get("event"))
            case {"type": "assistant", "error": str(code)}:
                self.code = code
                self.stop_details = dig(event, "message", "stop_details")
            case {"type": "assistant", "message": {"content": list(blocks)}}:
                self._written(dig(event, "message", "id"), blocks)
            case {"type": "user", "isSynthetic": True}:
                self._nudged(event)
            case {"type": "rate_limit_event"}:
                self._limited(event.get("rate_limit_info", event))
            case {"type": "result"}:
                self._finish(event)

    def _streamed(self, event: object) -> None:
        match event:
            case {"type": "message_start"}:
                self._forget_message()  # one that is still open belongs to a stream that broke
            case {"delta": {"type": "text_delta", "text": str(text)}}:
                self.answer.say(text)
            case {"delta": {"stop_reason": "max_tokens"}}:
                self.answer.cut()

    def _written(self, message_id: object, blocks: list[object]) -> None:
        if message_id != self.message_id:
            self.message_id, self.blocks = message_id, ()
        for block in blocks:
            match block:
                case {"type": "text", "text": str(text)}:
                    self.blocks += (text,)
                    self.answer.restart("\n\n".join(self.blocks))
                case {"type": "tool_use"}:
                    self.using(dig(block, "name"), dig(block, "input"))
                    self.blocks = ()

    def _nudged(self, event: Event) -> None:
        """claude tells the model to go on after a refusal, its output limit or an empty message."""
        if event.get("refusal_retry"):
            self._forget_message()
        elif "Output token limit" in str(event.get("message")):
            self.answer.cut()
        elif self.answer.ending != "cut":
            self.answer.end_message()

    def _forget_message(self) -> None:
        self.blocks = ()
        self.answer.restart()

    def _limited(self, limit: object) -> None:
        resets_at = total(dig(limit, "resetsAt"))
        if dig(limit, "status") in ("rejected", None) and resets_at and resets_at < LATEST_RESET:
            self.resets = f"; it resets at {datetime.fromtimestamp(resets_at):%Y-%m-%d %H:%M}"

    def _finish(self, event: Event) -> None:
        self.finished = True
        tokens_in = total(*(dig(event, "usage", name) for name in INPUT_TOKENS))
        tokens_out = total(dig(event, "usage", "output_tokens"))
        # With no API key, claude still reports what the API would have charged.
        cost, subscription = total(event.get("total_cost_usd")), self.key_source == "none"
        self.spent = Spent(tokens_in, tokens_out, cost, subscription)
        text = event.get("result")
        # A failure also says subtype "success"; only is_error tells.
        failed = event.get("is_error") or event.get("subtype", "success") != "success"
        if failed and self.code == "max_output_tokens":
            self.answer.cut()
        elif failed:
            self._report(event)
        elif event.get("structured_output") is not None:
            self.answer.restart(json.dumps(event["structured_output"], ensure_ascii=False))
        elif isinstance(text, str) and text.strip() not in self.answer.current:
            self.answer.restart(text)

    def _report(self, event: Event) -> None:
        message = str(event.get("result") or event.get("errors") or event.get("subtype"))
        # It gives up on a 429 without retrying only when the wait would be long.
        long_wait = self.code == "rate_limit" and not self.retries
        if event.get("stop_reason") == "refusal":
            explanation = dig(self.stop_details, "explanation") or message
            self.error = refusal(dig(self.stop_details, "category"), explanation)
        elif (self.resets or long_wait) and not PASSING_LIMIT.search(message):
            self.error = Failure("quota", message + self.resets)
        elif self.code in CODES:
            self.error = Failure(CODES[self.code], message)
        else:
            self.fail(message, event.get("api_error_status"))
