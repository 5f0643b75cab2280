"""The lines of `debate list`."""

from datetime import datetime

from rebuttal.model.summary import Summary
from rebuttal.text.words import clip

UNITS = {"d": 86400, "h": 3600, "min": 60}


def listing(summaries: list[Summary], now: datetime, width: int) -> str:
    """Three lines a run, since an id alone fills most of a narrow terminal."""
    lines = []
    for each in summaries:
        facts = f"{', '.join(each.tools)} · {each.state}"
        if each.outcome:
            facts += f": {each.outcome}"
        lines.append(f"{each.id}  {_age(each.created, now)}")
        lines.append(f"  {clip(each.topic, width - 2)}")
        lines.append(f"  {clip(facts, width - 2)}")
    return "\n".join(lines)


def _age(created: str, now: datetime) -> str:
    seconds = max(0, int((now - datetime.fromisoformat(created)).total_seconds()))
    for unit, size in UNITS.items():
        if seconds >= size:
            return f"{seconds // size} {unit} ago"
    return f"{seconds} s ago"
