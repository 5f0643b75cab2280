"""`debate demo`: scripted speakers, run as ordinary tools by the real engine. No real request can seat them."""

import sys
from pathlib import Path

from rebuttal.agents.tools import Tool
from rebuttal.request.model import JUDGE, Request, Seat

HERE = Path(__file__).parent
NOTICE = "This is a demo. The speakers are scripted and no model is called; the engine and its checks are real."


def speakers() -> dict[str, Tool]:
    command = [sys.executable, "-I", "-B", str(HERE / "speaker.py")]
    return {name: Tool(name, command) for name in ("script-a", "script-b", "script-c")}


def request(folder: str) -> Request:
    seats = (
        Seat("proposer", "script-a", label="Heron"),
        Seat("challenger", "script-b", label="Otter"),
        Seat(JUDGE, "script-c"),
    )
    topic = "Should the shop cache prices in memory, or in Redis?"
    return Request(
        "challenge",
        topic,
        seats,
        2,
        "medium",
        folder,
        str(HERE / "project"),
        most_calls=7,
        scripted=True,
        notices=(NOTICE,),
    )
