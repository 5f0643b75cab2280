"""The lines of `debate list`."""

from datetime import datetime

from rebuttal.model.summary import Summary, decision_in
from rebuttal.text.words import clip, count
from rebuttal.views.state import dollars

UNITS = {"d": 86400, "h": 3600, "min": 60}
SHORTEST_TOPIC = 20  # characters
COMPARED = 60


def listing(summaries: list[Summary], now: datetime, width: int) -> str:
    """Three lines a run, since an id alone fills most of a narrow terminal."""
    lines = []
    for each in summaries:
        tools = ", ".join(each.tools)
        topic = clip(each.topic, max(SHORTEST_TOPIC, width - len(tools) - 5))
        lines.append(f"{each.id}  {_age(each.created, now)} · {_cost(each)}")
        lines.append(f"  {topic} · {tools}")
        lines.append(f"  {clip(_result(each), width - 2)}")
    return "\n".join(lines)


def _result(summary: Summary) -> str:
    """The state and the outcome, then what was decided."""
    if not (summary.decision and summary.outcome):
        return str(summary.state)
    # With no winner and no outcome, that field holds the opening of the decision.
    if summary.decision[:COMPARED] == decision_in(summary.outcome)[:COMPARED]:
        return f"{summary.state}: {summary.decision}"
    return f"{summary.state}: {summary.outcome} · {summary.decision}"


def _cost(summary: Summary) -> str:
    if summary.cost_usd is None:
        return count(summary.calls, "call")
    return dollars(summary.cost_usd)


def _age(created: str, now: datetime) -> str:
    seconds = max(0, int((now - datetime.fromisoformat(created)).total_seconds()))
    for unit, size in UNITS.items():
        if seconds >= size:
            return f"{seconds // size} {unit} ago"
    return f"{seconds} s ago"
