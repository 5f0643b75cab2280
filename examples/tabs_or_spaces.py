"""Runs a debate from Python, with the tools on PATH or with ANTHROPIC_API_KEY."""

import sys

from rebuttal import DebateInput, DebateOrchestrator, RebuttalError

try:
    result = DebateOrchestrator().run_debate(
        DebateInput(question="Tabs or spaces?", context="A team of three"),
        on_turn=lambda turn: print(f"Round {turn.round}, {turn.agent}:\n{turn.message}\n"),
    )
except RebuttalError as error:
    sys.exit(str(error))
print(f"{result.final_judgment} (confidence {result.confidence})")
