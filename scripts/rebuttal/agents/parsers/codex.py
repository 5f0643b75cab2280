"""`codex exec --json`."""

import re
from dataclasses import replace

from rebuttal.agents.parsers.base import total
from rebuttal.agents.parsers.events import Event, EventParser, dig
from rebuttal.agents.protocol import Reply, Spent

SANDBOX_COMPLAINTS = (
    r"^bwrap: ",
    r"^sandbox-exec: ",
    r"Sandbox\(Landlock|error running landlock",
    r"(failed|unable) to .{0,20}sandbox",
    r"bubblewrap is unavailable",
    r"needs access to create user namespaces",
)
NO_SANDBOX = re.compile("|".join(SANDBOX_COMPLAINTS), re.IGNORECASE | re.MULTILINE)
# What surrounds the command in: /bin/bash -lc 'cat plan.md'
SHELL_WRAPPING = re.compile(r"""^\S*sh -l?c ['"]?|['"]$""")
ACTIONS = ("command_execution", "web_search", "mcp_tool_call", "file_change")


class CodexParser(EventParser):
    """Reads Codex's events, in which each message comes whole."""

    last_error = ""
    blind = False

    def handle(self, event: Event) -> None:
        """Keeps each message, unless the stream that carried it broke."""
        match event:
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
                self.answer.end_before_a_tool()  # a command that it was refused leaves no event
                self.answer.say(text)
            case {"item": {"type": kind} as item} if kind in ACTIONS:
                self._acted(item)
            case {"type": "error", "message": str(message)}:
                self.last_error = message
                if message.startswith("Reconnecting"):
                    self.retries += 1
                    self.answer.restart()
            case {"type": "turn.failed"}:
                self.finished = True
                self._failed(str(dig(event, "error", "message") or self.last_error))
            case {"type": "turn.completed"}:
                self.finished = True
                tokens_in = total(dig(event, "usage", "input_tokens"))
                self.spent = Spent(tokens_in, total(dig(event, "usage", "output_tokens")))

    def _acted(self, item: Event) -> None:
        command = SHELL_WRAPPING.sub("", str(item.get("command") or item["type"]))
        self.using("run", {"command": command})
        output = str(item.get("aggregated_output"))[:500]
        if item.get("exit_code") != 0 and NO_SANDBOX.search(output):
            self.blind = True

    def _failed(self, message: str) -> None:
        if message.endswith("reason: max_output_tokens"):
            self.answer.cut()
        else:
            self.fail(message or "the turn failed")

    def close(self, status: int | None) -> None:
        """With no final event, the last error is the cause."""
        super().close(status)
        if self.last_error and not self.finished:
            self.fail(self.last_error)

    def reply(self) -> Reply:
        """Says whether codex's sandbox kept it from the files."""
        return replace(super().reply(), blind=self.blind)
