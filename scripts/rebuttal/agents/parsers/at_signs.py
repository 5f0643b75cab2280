"""What gemini shares with the tools that descend from it: each reads "@word" as a file."""

import re
from dataclasses import replace

from rebuttal.agents.parsers.events import EventParser
from rebuttal.agents.protocol import Reply

UNESCAPED_AT = re.compile(r"(?<!\\)@")


class EscapesAtSigns(EventParser):
    """Keeps a prompt from attaching files."""

    def encode(self, prompt: str) -> bytes:
        """Puts a backslash before each at sign."""
        return UNESCAPED_AT.sub(r"\\@", prompt).encode()

    def reply(self) -> Reply:
        """The model may copy that backslash."""
        reply = super().reply()
        return replace(reply, text=reply.text.replace("\\@", "@"))
