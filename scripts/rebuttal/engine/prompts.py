"""Gathers what a seat may be shown, and makes a call of it.

Templates get plain values that name no tool. Overrides rely on their names, so none is removed.
"""

import json
import os
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from rebuttal.agents.preferences import GUIDES
from rebuttal.agents.protocol import Call
from rebuttal.agents.toolbox import Toolbox
from rebuttal.engine.blinding import name_mask
from rebuttal.engine.ledger import Ledger
from rebuttal.engine.ledger_entries import ledger_entries
from rebuttal.engine.probes import to_mend
from rebuttal.engine.recap import recap
from rebuttal.engine.slots import Prompt, UsersWords
from rebuttal.engine.templates import Templates
from rebuttal.engine.transcript import Transcript
from rebuttal.engine.user_input import UserInput
from rebuttal.model.doubts import Doubt
from rebuttal.model.probes import PROBES_A_TURN
from rebuttal.model.request import JUDGE, Seat
from rebuttal.model.run import Run
from rebuttal.text.numbering import numbered_context
from rebuttal.text.redact import MASK
from rebuttal.workspace.sandbox.inventory import Inventory

Values = dict[str, object]
Mask = Callable[[str], str]


class Prompter:
    """Prepares the calls of one session."""

    def __init__(
        self,
        run: Run,
        *,
        templates: Templates,
        toolbox: Toolbox,
        ledger: Ledger,
        user_input: UserInput,
        session: str,
        project: str | None,  # the folder that seats may read
        judge_reads: bool = True,
        sandbox: Inventory | None = None,  # where probes can run
    ) -> None:
        self._run = run
        self._templates = templates
        self._toolbox = toolbox
        self._ledger = ledger
        self._user_input = user_input
        self._session = session
        self._project = project
        self._judge_reads = judge_reads
        self._sandbox = sandbox
        self._open_transcript = Transcript(run, user_input, templates, _unmasked)
        self._blind_transcript = Transcript(run, user_input, templates, self._hide_names)

    def call(
        self,
        key: str,
        seat: Seat,
        prompt: Prompt,
        rejected: str = "",
        problem: str = "",
        doubts: Sequence[Doubt] = (),
    ) -> Call:
        """The call for a turn. With a `problem`, it asks for the `rejected` reply again.

        `doubts` are the seat's earlier lines that are put to it again.
        """
        request = self._run.request
        text = self._templates.render(prompt.template, **self._values(seat, prompt))
        text += recap(self._run, seat, self._templates, self._hide_names)
        if MASK in text:
            text += "\n" + self._templates.render("shared/redacted", mark=MASK)
        schema = prompt.schema.as_json() if prompt.schema else None
        if schema:
            compact = json.dumps(schema, separators=(",", ":"))
            text += "\n" + self._templates.render(
                "shared/json", schema=compact, rejected=rejected, problem=problem
            )
        else:
            text += self._appendix(key, seat, doubts)
        return Call(
            run=self._run.id,
            key=key,
            session=self._session,
            prompt=text,
            system=self._templates.render("shared/system", reads=self._reads(seat)).strip(),
            model=seat.model,
            effort=request.effort,
            schema=schema,
            project=self._project,
            browse=self._may_read(seat),
            web=request.web and seat.role != JUDGE,
            temperature=request.temperature,
        )

    def _appendix(self, key: str, seat: Seat, doubts: Sequence[Doubt]) -> str:
        """What stands apart from a turn's own template, so that no override leaves it out."""
        text = ""
        if self._sandbox:
            broken = [asdict(probe) for probe in to_mend(self._run, seat.role, key)]
            text += "\n" + self._templates.render(
                "shared/probes", sandbox=asdict(self._sandbox), most=PROBES_A_TURN, to_mend=broken
            )
        if doubts:
            text += "\n" + self._templates.render("shared/doubts", doubts=list(map(vars, doubts)))
        return text

    def _may_read(self, seat: Seat) -> bool:
        return seat.role != JUDGE or (self._judge_reads and not self._run_is_in_the_project)

    @cached_property
    def _run_is_in_the_project(self) -> bool:
        """A run's files say which tool sat where, so a judge must not come upon them."""
        if self._project is None:
            return False
        return Path(self._run.path).resolve().is_relative_to(Path(self._project).resolve())

    def _reads(self, seat: Seat) -> bool:
        return self._may_read(seat) and self._toolbox.can_read(seat.tool, self._project)

    def _values(self, seat: Seat, prompt: Prompt) -> Values:
        mask = self._hide_names if seat.role == JUDGE else _unmasked
        formats_own = {name: _masked(value, mask) for name, value in prompt.values.items()}
        return {
            **self._subject(),
            **self._seat(seat),
            **self._debate_so_far(seat, prompt, mask),
            **self._moves_due(seat),
            **self._users_part(mask),
            **formats_own,
        }

    def _subject(self) -> Values:
        request = self._run.request
        context = []
        for item in request.context:
            numbered = numbered_context(item.kind, item.text, item.first_line)
            context.append(vars(item) | {"numbered": numbered})
        return {
            "date": self._run.date,
            "topic": request.topic,
            "context": context,
            "instructions": request.instructions,
            "rounds": request.rounds,
        }

    def _seat(self, seat: Seat) -> Values:
        reads = self._reads(seat)
        guides = [name for name in GUIDES if reads and os.path.isfile(f"{self._project}/{name}")]
        if self._run.request.change:  # its context has them, as they stood before the change
            guides = []
        return {
            "reads": reads,
            "guides": guides,
            "web": self._run.request.web and seat.role != JUDGE,
            "me": seat.label,
            "brief": seat.brief,
            "stance": seat.stance,
            "stances": {each.label: each.stance for each in self._run.debaters if each.stance},
            "labels": {each.role: each.label for each in self._run.debaters},
            "others": [each.label for each in self._run.debaters if each.role != seat.role],
        }

    def _debate_so_far(self, seat: Seat, prompt: Prompt, mask: Mask) -> Values:
        seen = {turn.key for turn in prompt.sees}
        ledger = ledger_entries(self._run, self._ledger, seen, mask)
        transcript = self._blind_transcript if seat.role == JUDGE else self._open_transcript
        turns = transcript.show(prompt.sees, taken=len(json.dumps(ledger)))
        cases = []
        for role in prompt.cases:
            own = [vars(turn) for turn in turns if turn.role == role]
            cases.append({"label": self._label(role), "turns": own})
        return {
            "turns": [vars(turn) for turn in turns],
            "cases": cases,
            "left_out": len(prompt.sees) - len(turns),
            "ledger": ledger,
        }

    def _moves_due(self, seat: Seat) -> Values:
        owed = self._ledger.owed_by(seat.role)
        own = self._ledger.pressed_by(seat.role)
        return {
            "open": [each.id for each in self._ledger.open],
            "owed": [each.id for each in owed],
            "ignored": [each.id for each in owed if each.ignored],
            "own": [each.id for each in own],
            "answered": [each.id for each in own if each.awaits_reply],
        }

    def _users_part(self, mask: Mask) -> Values:
        told = self._user_input
        answered = [vars(each) | {"question": mask(each.question)} for each in told.answered]
        return {
            "user_input": answered,
            "unasked": [mask(question) for question in told.unasked],
            "may_ask": told.questions_left > 0 and not self._run.request.no_questions,
        }

    def _label(self, role: str) -> str:
        return self._run.seats[role].label

    def _hide_names(self, text: str) -> str:
        return self._name_mask(text)

    @cached_property
    def _name_mask(self) -> Mask:
        """Made at the first ruling, when it is known which tools have spoken."""
        tools = {seat.tool for seat in self._run.request.debaters}
        tools |= {turn.tool for turn in self._run.said}
        names = [name for tool in tools for name in self._toolbox.tool(tool).names]
        stances = [seat.stance for seat in self._run.debaters]
        return name_mask(names, "\n".join([self._run.request.material, *stances]), tools)


def _unmasked(text: str) -> str:
    return text


def _masked(value: object, mask: Mask) -> object:
    if isinstance(value, dict):
        return {name: _masked(item, mask) for name, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, mask) for item in value]
    if isinstance(value, str) and not isinstance(value, UsersWords):
        return mask(value)
    return value
