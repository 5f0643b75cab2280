"""A run in a few fields, for listing many."""

import os
from dataclasses import dataclass

from rebuttal.model.run import Run, State


@dataclass(frozen=True, kw_only=True)
class Summary:
    """What `debate list` shows of a run."""

    id: str
    created: str
    folder: str
    project: str = ""
    format: str
    topic: str
    tools: list[str]
    state: State | None  # as saved, None while a session is open
    outcome: str | None
    rank: float | None = None

    def mentions(self, word: str) -> bool:
        """Whether a search for `word` finds this run."""
        parts = [self.id, self.topic, self.state or "", self.outcome or "", *self.tools]
        return word.casefold() in " ".join(parts).casefold()


def summarize(run: Run) -> Summary:
    """The summary of a run as it stands."""
    return Summary(
        id=os.path.basename(run.path),
        created=run.created,
        rank=run.rank,
        folder=run.request.folder,
        project=run.request.project,
        format=run.request.format,
        topic=run.request.topic[:500],
        tools=[seat.tool for seat in run.debaters],
        state=run.closed,
        outcome=_outcome(run),
    )


def _outcome(run: Run) -> str | None:
    verdict = run.verdict
    if verdict is None:
        return None
    if verdict.outcome:
        return verdict.outcome
    if verdict.winner:
        return f"{run.seats[verdict.winner].tool} won"
    return verdict.final_judgment[:200]
