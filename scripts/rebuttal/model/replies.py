"""What code reads out of a reply: its markers, its citations and its questions."""

from dataclasses import dataclass, field
from typing import Literal

MarkerKind = Literal[
    "objection",
    "concede",
    "concede_in_part",
    "defend",
    "escalate",
    "maintain",
    "withdraw",
    "same",
    "probe",
    "ask_user",
    "converged",
    "agreed",
    "confirm",
    "object",
]
CitationStatus = Literal["found", "moved", "not_found", "unchecked"]

DECLINED = "declined"  # the answer that is recorded where nobody could be asked


@dataclass(frozen=True)
class Marker:
    """An instruction to code in a debater's prose, such as `[CONCEDE O1]`."""

    kind: MarkerKind
    text: str = ""  # a title, a question, a conclusion or a script
    target: str = ""  # an objection's id
    severity: str = ""
    note: str = ""  # the argument that follows it
    options: list[str] = field(default_factory=list)  # a question's
    others: list[str] = field(default_factory=list)  # the ids that are the same as `target`


@dataclass(frozen=True)
class Citation:
    """A `path:line` in a turn, and what code found there."""

    turn: str
    path: str
    line: int
    status: CitationStatus
    end_line: int | None = None
    quote: str = ""
    note: str = ""
    found_at: int | None = None
    excerpt: str = ""  # the real lines, numbered
    file: str | None = None  # the file that `path` turned out to mean, from the project's top

    @property
    def place(self) -> str:
        """As it was cited: `path:line` or `path:from-to`."""
        if self.end_line:
            return f"{self.path}:{self.line}-{self.end_line}"
        return f"{self.path}:{self.line}"


@dataclass(frozen=True)
class Question:
    """Something that the user is asked, and their answer."""

    id: int
    key: str  # of the turn that asks, or the format's own
    question: str
    options: list[str] = field(default_factory=list)
    role: str | None = None  # None where the format itself asks
    answer: str | None = None
    answered_at: str = ""
