"""The lines of `debate list`."""

from datetime import datetime

from rebuttal.runs.records import Json
from rebuttal.text.prose import clip


def age(created: str, now: datetime) -> str:
    seconds = max(0, (now - datetime.fromisoformat(created)).total_seconds())
    size, unit = next((each for each in ((86400, "d"), (3600, "h"), (60, "min")) if seconds >= each[0]), (1, "s"))
    return f"{seconds // size:.0f} {unit} ago"


def listing(summaries: list[Json], now: datetime, width: int) -> str:
    """Three lines a run, since an id alone fills most of a narrow terminal."""
    lines = []
    for each in summaries:
        outcome = f": {each['outcome']}" if each["outcome"] else ""
        facts = f"{', '.join(each['tools'])} · {each['state']}{outcome}"
        lines += [
            f"{each['id']}  {age(each['created'], now)}",
            *(f"  {clip(text, width - 2)}" for text in (each["topic"], facts)),
        ]
    return "\n".join(lines)
