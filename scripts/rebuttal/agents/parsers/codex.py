"""`codex exec --json`."""

import re

from rebuttal.agents.parsers.base import Event, EventParser, total
from rebuttal.agents.protocol import Spent

NO_SANDBOX = re.compile(
    r"^bwrap: |Sandbox\(Landlock|error running landlock|^sandbox-exec: |(failed|unable) to .{0,20}sandbox"
    r"|bubblewrap is unavailable|needs access to create user namespaces",
    re.IGNORECASE | re.MULTILINE,
)
BLIND = "codex's own sandbox could not start on this machine, so it read no file and argued from the prompt alone."


class CodexParser(EventParser):
    last_error = ""

    def handle(self, event: Event) -> None:
        match event:
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
                self.restart(text)
            case {"item": {"type": "command_execution" | "web_search" | "mcp_tool_call" | "file_change"} as item}:
                command = re.sub(r"^\S*sh -l?c ['\"]?|['\"]$", "", item.get("command") or item["type"])
                self.using("run", {"command": command})
                if item.get("exit_code") != 0 and NO_SANDBOX.search(item.get("aggregated_output", "")[:500]):
                    self.notes = [BLIND]
            case {"type": "error", "message": str(message)}:
                self.retries += message.startswith("Reconnecting")
                self.last_error = message
            case {"type": "turn.failed"}:
                self.finished = True
                self.fail(self.last_error or "the turn failed")
                self.fail(event["error"]["message"])
            case {"type": "turn.completed"}:
                self.finished = True
                self.spent = Spent(*(total(event["usage"].get(f"{way}_tokens")) for way in ("input", "output")))

    def close(self, status: int | None) -> None:
        super().close(status)
        if self.last_error and not self.finished:
            self.fail(self.last_error)
