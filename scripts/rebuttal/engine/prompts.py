"""Gathers what a prompt may show. Templates get plain values that name no tool."""

import json
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rebuttal.agents.toolbox import Toolbox
from rebuttal.engine.blinding import name_mask
from rebuttal.engine.ledger import PAST, Ledger
from rebuttal.engine.shapes import Shape
from rebuttal.engine.templates import Templates
from rebuttal.request.model import JUDGE, Seat
from rebuttal.runs.records import Json, Objection, Turn
from rebuttal.runs.run import Run
from rebuttal.text.prose import clip

TRANSCRIPT_LIMIT = 200_000  # bytes
BLOCK = 50_000  # left out at a time, so that the prompt's start stays the same for many turns
MOST_CITATIONS_SHOWN = 30
LEDGER_NOTE = 200  # characters of an argument whose turn is not shown
MOST_QUESTIONS = 5
GUIDES = ("AGENTS.md", "CLAUDE.md")
OUR_TAGS = re.compile(r"<(?=/?(?:turn|case|citation-checks)\b)")


@dataclass(frozen=True)
class Prompt:
    """What a format asks of one turn."""

    template: str
    sees: Sequence[Turn] = ()
    shape: Shape | None = None
    cases: Sequence[str] = ()  # for a judge: the roles, in the order shown
    values: dict[str, Any] = field(default_factory=dict)


class Prompter:
    def __init__(self, run: Run, templates: Templates, toolbox: Toolbox, ledger: Ledger) -> None:
        self.run = run
        self.templates = templates
        self.toolbox = toolbox
        self.ledger = ledger
        self.user_input: list[Json] = []
        self.unasked: list[str] = []
        self.questions_left = MOST_QUESTIONS
        self._blocks: dict[tuple[str, bool], Json] = {}

    def reads(self, seat: Seat) -> bool:
        return seat.role != JUDGE and self.toolbox.can_read(seat.tool, self.run.request.readable)

    def system(self, seat: Seat) -> str:
        return self.templates.render("shared/system", reads=self.reads(seat)).strip()

    def render(self, seat: Seat, prompt: Prompt, rejected: str = "", problem: str = "") -> str:
        request, blind = self.run.request, seat.role == JUDGE
        mask: Callable[[str], str] = self._mask if blind else str
        seen = {turn.key for turn in prompt.sees}
        ledger = [self._entry(each, seen, mask) for each in self.ledger.objections.values()]
        turns = _fit([self._block(turn, blind) for turn in prompt.sees], len(json.dumps(ledger)))
        owed = self.ledger.owed_by(seat.role)
        reads = self.reads(seat)
        values = {
            "date": self.run.date,
            "topic": request.topic,
            "context": [vars(item) for item in request.context],
            "instructions": request.instructions,
            "rounds": request.rounds,
            "reads": reads,
            "web": request.web and not blind,
            "guides": [name for name in GUIDES if reads and os.path.isfile(f"{request.readable}/{name}")],
            "me": seat.label,
            "brief": seat.brief,
            "labels": {each.role: each.label for each in self.run.debaters},
            "others": [each.label for each in self.run.debaters if each.role != seat.role],
            "turns": turns,
            "cases": [
                {"label": self._label(role), "turns": [turn for turn in turns if turn["role"] == role]}
                for role in prompt.cases
            ],
            "left_out": len(prompt.sees) - len(turns),
            "ledger": ledger,
            "owed": [each.id for each in owed],
            "ignored": [each.id for each in owed if each.ignored],
            "own": [each.id for each in self.ledger.where(lambda it: it.owner == seat.role and it.status == "open")],
            "user_input": [each | {"question": mask(each["question"])} for each in self.user_input],
            "unasked": list(map(mask, self.unasked)),
            "may_ask": self.questions_left > 0 and not request.no_questions,
        }
        text = self.templates.render(prompt.template, **(values | _masked(prompt.values, mask)))
        if prompt.shape:
            schema = json.dumps(prompt.shape.schema(), separators=(",", ":"))
            text += "\n" + self.templates.render("shared/json", schema=schema, rejected=rejected, problem=problem)
        return text

    @cached_property
    def _mask(self) -> Callable[[str], str]:
        request = self.run.request
        tools = {seat.tool for seat in request.debaters} | {turn.tool for turn in self.run.said}
        names = [name for tool in tools for name in self.toolbox.tool(tool).names]
        return name_mask(names, "\n".join([request.topic, *(item.text for item in request.context)]))

    def _label(self, role: str) -> str:
        return self.run.seats[role].label

    def _block(self, turn: Turn, blind: bool) -> Json:
        if (turn.key, blind) not in self._blocks:
            text = OUR_TAGS.sub("&lt;", self._mask(turn.text) if blind else turn.text)
            answered = [self.run.turns[key] for key in turn.answers if key in self.run.turns]
            citations = sorted(self.run.citations.get(turn.key, ()), key=lambda each: each.status != "not_found")
            checks = [vars(each) | {"place": each.place} for each in citations[:MOST_CITATIONS_SHOWN]]
            block = {
                "role": turn.role,
                "label": self._label(turn.role),
                "stage": turn.stage,
                "answers": ", ".join(f"{self._label(each.role)}'s {each.stage}" for each in answered),
                "text": text,
                "citations": checks,
                "more_citations": len(citations) - len(checks),
            }
            shown = self.templates.render("shared/turn", it=block)
            self._blocks[turn.key, blind] = block | {"shown": shown, "size": len(shown.encode())}
        return self._blocks[turn.key, blind]

    def _entry(self, objection: Objection, seen: set[str], mask: Callable[[str], str]) -> Json:
        """An objection's state, with the argument for it where this prompt does not show that turn."""
        first, last = objection.history[0], objection.last
        state = [] if last.action == "raise" else [f"{PAST[last.action]} by {self._label(last.role)}"]
        if objection.status == "open":
            state = ["open", *state, *(["not answered"] if objection.ignored else [])]
        unseen = [move for move in (first, last) if move.note and move.turn not in seen]
        return {
            "id": objection.id,
            "severity": objection.severity,
            "title": mask(objection.title),
            "by": self._label(objection.raised_by),
            "state": ", ".join(state),
            "notes": list(
                dict.fromkeys(f"{self._label(move.role)}: {mask(clip(move.note, LEDGER_NOTE))}" for move in unseen)
            ),
        }


def _masked(value: Any, mask: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {name: _masked(item, mask) for name, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, mask) for item in value]
    return mask(value) if isinstance(value, str) else value


def _fit(blocks: list[Json], taken: int) -> list[Json]:
    """Leaves out the oldest middle turns of a long transcript. Each side's first and last turn stay."""
    excess = sum(block["size"] for block in blocks) + taken - TRANSCRIPT_LIMIT
    to_drop = -(-excess // BLOCK) * BLOCK
    places = list(enumerate(blocks))
    stay = {place for order in (places, places[::-1]) for place in {each["role"]: at for at, each in order}.values()}
    kept = []
    for place, block in places:
        if to_drop > 0 and place not in stay:
            to_drop -= block["size"]
        else:
            kept.append(block)
    return kept
