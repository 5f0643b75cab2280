"""What a review of a change found."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["confirmed", "dismissed", "unsure", "fixed"]


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One fault, however many reviewers raised it, and what became of it."""

    id: str
    same: tuple[str, ...] = ()  # the other objections that it stands for
    severity: str
    title: str
    path: str | None = None  # relative to the project; None where no citation could be checked
    line: int | None = None
    end_line: int | None = None
    code: tuple[str, ...] = ()  # the lines at that place, from `line` on
    argument: str = ""
    found_by: tuple[str, ...] = ()  # roles
    status: Status
    why: str = ""  # why it has that status
    probes: tuple[str, ...] = ()  # ids
