"""`Run`: one fold over a journal's events."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from rebuttal.model import events
from rebuttal.model.doubts import Doubt, left_unresolved
from rebuttal.model.events import Event, Turn
from rebuttal.model.objections import Objection, apply_move
from rebuttal.model.probes import Probe
from rebuttal.model.replies import Citation, Question
from rebuttal.model.request import JUDGE, Request, Seat
from rebuttal.model.verdict import Verdict
from rebuttal.text.words import count

State = Literal["running", "interrupted", "needs_input", "failed", "cancelled", "done"]
STATE_AFTER: dict[str, State] = {
    "paused": "needs_input",
    "failed": "failed",
    "cancelled": "cancelled",
    "done": "done",
}


@dataclass(frozen=True, kw_only=True)
class Presentation:
    """What a format tells the views about its runs, so that no view knows a format."""

    length: Callable[[Request], str] = lambda request: count(request.rounds, "round")
    check_in: Callable[[Request], str] = lambda request: ""  # when it asks whether to go on
    heading: str = "Verdict"  # what the report calls itself
    quotes_its_turns: bool = False  # the verdict holds them whole, so no view says them twice
    winner: str = "Winner"  # what the report calls that seat
    # Of a verdict's `sections`. Any that neither names is on the first screen, whole.
    to_do: str = ""  # the one that says what to do, the most urgent first
    folded: tuple[str, ...] = ()  # those that only the full report has
    consequences: Callable[[Verdict], list[str]] = lambda verdict: []  # for a decision record
    json_fields: Callable[["Run"], dict[str, object]] = lambda run: {}  # added to the result


@dataclass
class Usage:
    """Totals over every call. A figure that no tool reported is None."""

    calls: int = 0
    seconds: float = 0.0
    tokens_in: int | None = None
    tokens_out: int | None = None
    cost_usd: float | None = None
    equivalent_usd: float | None = None  # the part of the cost that a subscription covered

    def apply(self, event: Event) -> None:
        """Counts what an event spent."""
        if event.elapsed is not None:
            self.seconds = event.elapsed
        if isinstance(event, events.Called):
            self.calls += 1
        if not isinstance(event, events.Paid):
            return
        if event.tokens_in is not None:
            self.tokens_in = (self.tokens_in or 0) + event.tokens_in
        if event.tokens_out is not None:
            self.tokens_out = (self.tokens_out or 0) + event.tokens_out
        if event.cost_usd is not None:
            self.cost_usd = round((self.cost_usd or 0) + event.cost_usd, 6)
            covered = event.cost_usd if event.subscription else 0
            self.equivalent_usd = round((self.equivalent_usd or 0) + covered, 6)


class Run:
    """A run as its events leave it. Only `apply` changes it."""

    def __init__(
        self,
        start: events.Started,
        path: str,
        presentation: Presentation,
        chat: Iterable[events.Exchange] = (),
    ) -> None:
        self.id = start.id
        self.created = start.at
        self.rank = start.rank
        self.updated = start.at
        self.date = start.date
        self.path = path
        self.presentation = presentation
        self.chat = list(chat)
        self.request = start.request
        self.seats = {seat.role: seat for seat in start.request.seats}
        self.warnings = list(start.request.warnings)
        self.usage = Usage()
        self.followed_by: list[str] = []  # the ids of the runs whose parent it is, the oldest first

        # Finished work, by the key under which a replay asks for it.
        self.turns: dict[str, Turn] = {}
        self.skipped: dict[str, events.Skipped] = {}
        self.batches: dict[str, events.Batch] = {}
        self.steps: dict[str, object] = {}

        self.objections: dict[str, Objection] = {}
        self.citations: dict[str, list[Citation]] = {}  # by turn
        self.probes: dict[str, Probe] = {}
        self.questions: list[Question] = []
        self.unasked: list[str] = []
        self.last_answer: events.Answered | None = None

        self.session: events.Opened | None = None  # the latest
        self.in_flight: set[str] = set()  # the keys of its unfinished calls
        self.failed_tries: dict[str, events.Attempt] = {}  # by tool, where it was its latest call
        self.held = False  # whether a process is working on the run
        self.closed: State | None = None  # how that session ended, if it has
        self.failure: events.Failed | None = None
        self.stop: str | None = None  # why the arguing was cut short
        self.verdict: Verdict | None = None
        self.posted: events.Posted | None = None
        self.ended = ""
        self.partial = False

        self.inheritance = start.inheritance
        self._inherit(start.inheritance)

    def _inherit(self, earlier: events.Inheritance) -> None:
        self.turns |= {turn.key: turn for turn in earlier.turns}
        self.skipped |= {skipped.key: skipped for skipped in earlier.skipped}
        self.steps |= earlier.steps
        self._apply_checks(earlier)

    def apply(self, event: Event) -> None:
        """Folds one event in."""
        self.updated = event.at or self.updated
        self.usage.apply(event)
        if event.warning and event.warning not in self.warnings:
            self.warnings.append(event.warning)
        self._apply_session(event)
        self._apply_work(event)
        self._apply_users_word(event)

    def note_lock(self, held: bool) -> None:
        """Takes in a fact that no event can hold: whether a process has the run's lock."""
        self.held = held

    def note_followers(self, ids: Iterable[str]) -> None:
        """Takes in the runs that follow on from it, which its own journal never records."""
        self.followed_by = list(ids)

    def _apply_session(self, event: Event) -> None:
        self.closed = STATE_AFTER.get(event.type, self.closed)
        match event:
            case events.Opened():
                self.session = event
                self.closed = None
                self.failure = None
                self.in_flight.clear()
            case events.CutShort():
                self.stop = self.stop or event.reason
            case events.Failed():
                self.failure = event
            case events.Done():
                self.verdict = event.verdict
                self.ended = event.ended
                self.partial = event.partial
            case events.Posted():
                self.posted = event

    def _apply_work(self, event: Event) -> None:
        match event:
            case events.Called():
                self.in_flight.add(event.key)
                self.failed_tries.pop(event.tool, None)
            case events.Attempt():
                self.failed_tries[self.seats[event.role].tool] = event
            case events.Turn():
                self.in_flight.discard(event.key)
                self.turns[event.key] = event
            case events.Skipped():
                self.skipped[event.key] = event
            case events.Batch():
                self._apply_batch(event)
            case events.Step():
                self.steps[event.key] = event.value
            case events.Asked():
                self.questions.append(event)

    def _apply_batch(self, batch: events.Batch) -> None:
        self.batches[batch.key] = batch
        self.unasked += batch.unasked
        self._apply_checks(batch)

    def _apply_checks(self, batch: events.Batch | events.Inheritance) -> None:
        for move in batch.moves:
            apply_move(self.objections, move)
        for citation in batch.citations:
            self.citations.setdefault(citation.turn, []).append(citation)
        self.probes |= {probe.id: probe for probe in batch.probes}
        self.questions += batch.questions

    def _apply_users_word(self, event: Event) -> None:
        match event:
            case events.Answered():
                self.last_answer = event
                asked = self.question(event.id)
                answered = replace(asked, answer=event.answer, answered_at=event.at)
                self.questions[event.id - 1] = answered
                if self.closed == "needs_input" and not self.open_questions:
                    self.closed = None
            case events.Reseated():
                self.seats[event.role] = event
            case events.Amended():
                given = vars(event.options).items()
                changes = {name: value for name, value in given if value is not None}
                self.request = replace(self.request, **changes)

    @property
    def state(self) -> State:
        """Where the run stands now."""
        if self.closed:
            return self.closed
        return "running" if self.held else "interrupted"

    @property
    def said(self) -> list[Turn]:
        """The debaters' turns, in the format's order."""
        argued = [turn for turn in self.turns.values() if turn.argues]
        return sorted(argued, key=lambda turn: turn.order)

    @property
    def doubts(self) -> dict[str, list[Doubt]]:
        """The lines that looked like markers and are still unresolved, by their speaker's role."""
        by_role: dict[str, list[Doubt]] = {}
        for turn in self.said:
            earlier = by_role.get(turn.role, [])
            by_role[turn.role] = left_unresolved(earlier, turn.markers, turn.doubts)
        return {role: doubts for role, doubts in by_role.items() if doubts}

    @property
    def open_questions(self) -> list[Question]:
        """The questions that the run waits for."""
        if self.stop or self.verdict or self.request.no_questions:
            return []
        return [question for question in self.questions if question.answer is None]

    @property
    def debaters(self) -> list[Seat]:
        """Every seat but the judge's, as seated now."""
        return [seat for seat in self.seats.values() if seat.role != JUDGE]

    @property
    def transcript(self) -> str:
        """The path of its Markdown transcript."""
        return f"{self.path}.md"

    def question(self, number: int) -> Question:
        """A question by its id, with any answer."""
        return self.questions[number - 1]

    def probes_in(self, turn: str) -> list[Probe]:
        """The probes that a turn wrote, by its key."""
        return [probe for probe in self.probes.values() if probe.turn == turn]

    def probes_about(self, *objections: str) -> list[Probe]:
        """The probes that belong to these objections, less any that has been mended."""
        mended = {probe.mends for probe in self.probes.values()}
        standing = [probe for probe in self.probes.values() if probe.id not in mended]
        return [probe for probe in standing if probe.objection in objections]

    def name(self, role: str) -> str:
        """How a seat is shown to people: the tool, then the role in brackets."""
        if role not in self.seats:
            return role
        return f"{self.seats[role].tool} ({role})"


Listener = Callable[[Run, Event], None]  # hears each event once the run has applied it
