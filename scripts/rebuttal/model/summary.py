"""A run in a few fields, for listing and searching many."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from rebuttal.model.run import Run, State
from rebuttal.model.values import untyped
from rebuttal.text.words import clip

LONGEST_DECISION = 300  # characters
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
# The fields of a verdict in which a search looks.
SEARCHED = """
    recommendation reasoning sections unresolved decisions would_change_if experiment
    agreements disagreements
"""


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
    parent: str | None = None
    decision: str | None = None
    calls: int = 0
    cost_usd: float | None = None
    text: str | None = None  # its verdict and objections; None where an older release saved this

    def is_about(self, words: str) -> bool:
        """Whether its topic has a word that begins with each of these."""
        topic = self.topic.casefold()
        starts = [rf"(?<![a-z0-9]){re.escape(word)}" for word in words.casefold().split()]
        return bool(starts) and all(re.search(start, topic) for start in starts)

    def mentions(self, words: str) -> bool:
        """Whether a search for the words finds this run."""
        parts = [self.id, self.topic, self.state or "", self.outcome or "", *self.tools]
        text = f"{' '.join(parts).casefold()} {self.text or ''}"
        return all(word in text for word in words.casefold().split())


def summarize(run: Run) -> Summary:
    """The summary of a run as it stands."""
    raised = [each.history[0] for each in run.objections.values()]
    verdict = untyped(run.verdict) if run.verdict else None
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
        parent=run.request.parent,
        decision=decision_in(run.verdict.recommendation) if run.verdict else None,
        calls=run.usage.calls,
        cost_usd=run.usage.cost_usd,
        text=searched_text(verdict, [f"{move.title} {move.note}" for move in raised]),
    )


def decision_in(recommendation: str) -> str:
    """A recommendation as one short line."""
    return clip(HEADING.sub(r"\1:", recommendation[: 4 * LONGEST_DECISION]), LONGEST_DECISION)


def searched_text(verdict: object, objections: Iterable[str]) -> str:
    """The words of a verdict, given as plain values, and of the objections."""
    parts = list(objections)
    if isinstance(verdict, Mapping):
        parts += _strings_in([verdict.get(name) for name in SEARCHED.split()])
    return " ".join(parts).casefold()


def _strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(each)


def _outcome(run: Run) -> str | None:
    verdict = run.verdict
    if verdict is None:
        return None
    if verdict.outcome:
        return verdict.outcome
    if verdict.winner and verdict.agreed:
        return "they agree"
    if verdict.winner:
        return f"{run.seats[verdict.winner].tool} won"
    return verdict.final_judgment[:200]
