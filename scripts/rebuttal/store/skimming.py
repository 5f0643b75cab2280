"""Completes a summary that an older release saved, without folding the whole journal.

Folding takes milliseconds a run, and a search may meet thousands. Inside a JSON string every
quotation mark and line break is escaped, so nothing that a model wrote can pass for these keys.
"""

import json
import re
from dataclasses import replace
from pathlib import Path

from rebuttal.model.summary import Summary, decision_in, searched_text
from rebuttal.store.layout import JOURNAL

CALL = b'\n{"type": "call"'
DONE = b'\n{"type": "done"'
LEDGER = b'\n{"type": "ledger"'
RAISE = b'"action": "raise"'
COST = re.compile(rb'"cost_usd": (\d[\d.e+-]*)')


def completed(root: Path, summary: Summary) -> Summary:
    """The summary with its decision, its cost and its searched text, where it lacks them."""
    if summary.text is not None:
        return summary
    try:
        with open(f"{root}/{summary.id}/{JOURNAL}", "rb") as file:
            return _with_details(summary, file.read())
    except (OSError, ValueError, LookupError, TypeError):
        return summary


def _with_details(summary: Summary, journal: bytes) -> Summary:
    verdict = None
    for line in _lines_opening(DONE, journal):
        verdict = json.loads(line)["verdict"]
    objections = []
    for line in _lines_opening(LEDGER, journal):
        for move in json.loads(line)["moves"] if RAISE in line else ():
            if move["action"] == "raise":
                objections.append(f"{move['title']} {move['note']}")
    costs = [float(cost) for cost in COST.findall(journal)]
    return replace(
        summary,
        decision=verdict and decision_in(verdict["recommendation"]),
        calls=journal.count(CALL),
        cost_usd=round(sum(costs), 6) if costs else None,
        text=searched_text(verdict, objections),
    )


def _lines_opening(opening: bytes, journal: bytes) -> list[bytes]:
    lines = []
    start = journal.find(opening)
    while start >= 0:
        end = journal.find(b"\n", start + 1)
        if end < 0:
            break  # a torn last line is no event
        lines.append(journal[start + 1 : end])
        start = journal.find(opening, end)
    return lines
