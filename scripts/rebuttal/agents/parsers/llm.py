"""`llm prompt --usage`."""

import re

from rebuttal.agents.parsers.base import Parser
from rebuttal.agents.protocol import Spent

USAGE = re.compile(r"Token usage: (\d+) input (\d+) output")


class LlmParser(Parser):
    """Reads plain text, with the token counts on standard error."""

    def close(self, status: int | None) -> None:
        """Finds the counts in a line such as "Token usage: 1,200 input, 20 output"."""
        super().close(status)
        usage = USAGE.search(self.noise.replace(",", ""))
        if usage:
            self.spent = Spent(int(usage[1]), int(usage[2]))
