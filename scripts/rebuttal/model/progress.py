"""What the calls in flight are doing. It is only shown, and nothing replays from it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Speaking:
    """One call in flight."""

    role: str
    stage: str
    started: float  # Unix time
    text: str = ""  # the last whole lines, redacted
    activity: str = ""


Progress = list[Speaking]
