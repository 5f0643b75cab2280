"""`llm prompt --usage`: plain text, with the token counts on standard error."""

import re

from rebuttal.agents.parsers.base import Parser
from rebuttal.agents.protocol import Spent


class LlmParser(Parser):
    def close(self, status: int | None) -> None:
        super().close(status)
        if usage := re.search(r"Token usage: (\d[\d,]*) input, (\d[\d,]*) output", self.noise):
            self.spent = Spent(*(int(figure.replace(",", "")) for figure in usage.groups()))
