"""`Run`: one fold over a journal's events."""

from dataclasses import replace
from typing import Any

from rebuttal.request.model import JUDGE, Seat
from rebuttal.runs.records import (
    Citation,
    Json,
    Marker,
    Move,
    Objection,
    Question,
    Turn,
    Usage,
    Verdict,
    apply_move,
    load,
    load_request,
)

CLOSING = {"paused": "needs_input", "failed": "failed", "cancelled": "cancelled", "done": "done"}


def load_turn(event: Json) -> Turn:
    return load(Turn, event | {"markers": [load(Marker, marker) for marker in event.get("markers", ())]})


class Run:
    def __init__(self, start: Json, path: str) -> None:
        self.id: str = start["id"]
        self.created: str = start["at"]
        self.date: str = start["date"]
        self.path = path
        self.request = load_request(start["request"])
        self.seats = {seat.role: seat for seat in self.request.seats}
        self.turns: dict[str, Turn] = {}
        self.skipped: dict[str, Json] = {}
        self.batches: dict[str, Json] = {}  # ledger events by key
        self.steps: dict[str, Any] = {}
        self.objections: dict[str, Objection] = {}
        self.citations: dict[str, list[Citation]] = {}  # by turn
        self.questions: list[Question] = []
        self.unasked: list[str] = []
        self.warnings = list(self.request.warnings)
        self.usage = Usage()
        self.chat: list[Json] = []  # from the chat's own journal
        self.session: Json = {}  # the latest `opened` event
        self.stop: str | None = None
        self.failure: Json | None = None
        self.verdict: Verdict | None = None
        self.ended = ""
        self.partial = False
        self.closed: str | None = None
        self.in_flight: set[str] = set()  # the keys of this session's unfinished calls
        self.held = False  # whether a process holds the lock
        self.updated = self.created

    def apply(self, event: Json) -> None:
        kind = event["type"]
        self.updated = event["at"]
        self.usage.seconds = event.get("elapsed", self.usage.seconds)
        self.closed = CLOSING.get(kind, self.closed)
        match kind:
            case "opened":
                self.session, self.closed, self.failure = event, None, None
                self.in_flight.clear()
            case "call":
                self.usage.calls += 1
                self.in_flight.add(event["key"])
            case "attempt":
                self.usage.add(event)
            case "turn":
                self.usage.add(event)
                self.in_flight.discard(event["key"])
                self.turns[event["key"]] = load_turn(event)
            case "skipped":
                self.skipped[event["key"]] = event
            case "ledger":
                self._apply_batch(event)
            case "step":
                self.steps[event["key"]] = event["value"]
            case "question":
                self.questions.append(load(Question, event))
            case "answer":
                question = self.questions[event["id"] - 1]
                question.answer, question.answered_at = event["answer"], event["at"]
                if self.closed == "needs_input" and not self.open_questions:
                    self.closed = None
            case "seat":
                self.seats[event["role"]] = load(Seat, event)
            case "change":
                self.request = replace(self.request, **event["options"])
            case "stop":
                self.stop = self.stop or event["reason"]
            case "failed":
                self.failure = event
            case "done":
                self.verdict = load(Verdict, event["verdict"])
                self.ended, self.partial = event["ended"], event["partial"]
        if (warning := event.get("warning")) and warning not in self.warnings:
            self.warnings.append(warning)

    def _apply_batch(self, event: Json) -> None:
        self.batches[event["key"]] = event
        for move in event.get("moves", ()):
            apply_move(self.objections, load(Move, move))
        for citation in event.get("citations", ()):
            self.citations.setdefault(citation["turn"], []).append(load(Citation, citation))
        self.questions += [load(Question, question) for question in event.get("questions", ())]
        self.unasked += event.get("unasked", ())

    @property
    def state(self) -> str:
        return self.closed or ("running" if self.held else "interrupted")

    @property
    def said(self) -> list[Turn]:
        """The debaters' turns, in the format's order."""
        return sorted((turn for turn in self.turns.values() if turn.data is None), key=lambda turn: turn.order)

    @property
    def open_questions(self) -> list[Question]:
        if self.stop or self.verdict or self.request.no_questions:
            return []
        return [question for question in self.questions if question.answer is None]

    @property
    def debaters(self) -> list[Seat]:
        return [seat for seat in self.seats.values() if seat.role != JUDGE]

    @property
    def transcript(self) -> str:
        return f"{self.path}.md"

    def name(self, role: str) -> str:
        """How a seat is shown to people: `codex (proposer)`."""
        return f"{self.seats[role].tool} ({role})" if role in self.seats else role
