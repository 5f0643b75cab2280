"""Records what each batch of turns changes: the ledger, citations, probes and questions."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from rebuttal.engine.citations import read_claims
from rebuttal.engine.evidence import Evidence
from rebuttal.engine.interruptions import Waiting
from rebuttal.engine.ledger import Ledger
from rebuttal.engine.probes import Probes
from rebuttal.engine.user_input import UserInput
from rebuttal.model.events import Batch, Record, Turn
from rebuttal.model.objections import Move
from rebuttal.model.probes import Probe
from rebuttal.model.replies import Citation, Question
from rebuttal.model.run import Run
from rebuttal.text.comparing import same_words


class Clerk:
    """Writes one event for a whole batch, so that no id depends on who finished first."""

    def __init__(
        self,
        run: Run,
        record: Record,
        ledger: Ledger,
        user_input: UserInput,
        evidence: Evidence,
        probes: Probes,
    ) -> None:
        self.ledger = ledger
        self.user_input = user_input
        self._run = run
        self._record = record
        self._evidence = evidence
        self._probes = probes

    async def settle(self, turns: Sequence[Turn]) -> None:
        """Applies what turns that were taken side by side change, and pauses on their questions."""
        key = turns[0].key
        if key not in self._run.batches:
            self._record(await self._probes.settle(self._batch_of(key, turns), turns))
        self._apply(self._run.batches[key])

    def hand_over(self, role: str) -> None:
        """Makes `role` the owner of every objection."""
        self.enter(f"hand-over/{role}", self.ledger.hand_over(role))

    def enter(self, key: str, moves: Sequence[Move]) -> None:
        """Applies moves that no speaker made."""
        if key not in self._run.batches:
            self._record(Batch(key=key, moves=list(moves)))
        self._apply(self._run.batches[key])

    async def probe_again(self, key: str, probes: Sequence[Probe]) -> list[Probe]:
        """Runs saved probes on the project as this run has it."""
        if key not in self._run.batches:
            self._record(await self._probes.again(key, probes))
        return self._run.batches[key].probes

    def _apply(self, batch: Batch) -> None:
        self.ledger.apply(batch.moves)
        questions = [self._run.question(asked.id) for asked in batch.questions]
        if any(question in self._run.open_questions for question in questions):
            raise Waiting
        self.user_input.add_questions(questions, batch.unasked)

    def _batch_of(self, key: str, turns: Sequence[Turn]) -> Batch:
        citations = []
        for turn in turns:
            citations += self._evidence.check(turn)
        questions = self._new_questions(turns)
        nobody_to_ask = self._run.request.no_questions or self._run.stop
        room = 0 if nobody_to_ask else self.user_input.questions_left
        return Batch(
            key=key,
            moves=[_with_its_citations(move, citations) for move in self.ledger.moves(turns)],
            citations=citations,
            questions=questions[:room],
            unasked=[each.question for each in questions[room:]],
        )

    def _new_questions(self, turns: Sequence[Turn]) -> list[Question]:
        """The user is never asked the same thing twice."""
        known = {same_words(each.question) for each in self._run.questions}
        known |= {same_words(text) for text in self._run.unasked}
        questions: list[Question] = []
        for turn in turns:
            for marker in turn.markers:
                if marker.kind != "ask_user" or same_words(marker.text) in known:
                    continue
                known.add(same_words(marker.text))
                number = len(self._run.questions) + len(questions) + 1
                questions.append(Question(number, turn.key, marker.text, marker.options, turn.role))
        return questions


def _with_its_citations(move: Move, citations: Sequence[Citation]) -> Move:
    """Notes which of its turn's citations stand in a move's own words."""
    places = {}
    for each in citations:
        if each.turn == move.turn:
            places[PurePath(each.path).name, each.line, each.end_line] = each.place
    cites = []
    for claim in read_claims(f"{move.title}\n\n{move.note}"):
        cites.append(places.get((PurePath(claim.path).name, claim.line, claim.end_line)))
    return replace(move, cites=tuple(dict.fromkeys(filter(None, cites))))
