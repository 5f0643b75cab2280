"""`Format`: all that the rest of the package may know about a kind of debate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from rebuttal.engine.debate import Argue, Conclude
from rebuttal.engine.judging import ruling_calls
from rebuttal.formats.shared.following import Following
from rebuttal.formats.shared.options import Chosen, Option
from rebuttal.model.events import Event, Turn
from rebuttal.model.request import Request
from rebuttal.model.run import Presentation, Run
from rebuttal.model.verdict import Verdict


@dataclass(frozen=True, kw_only=True)
class Rounds:
    """How many rounds a format takes."""

    usual: int
    least: int = 1
    most: int
    enough: int = 1  # with fewer, it can hardly reach its goal
    deep: int | None = None  # when the request says "deep" or "extended"
    unattended: int | None = None  # under --no-questions


class Shelf(Protocol):
    """The texts from which a seat's brief may be taken. A format opens no file itself."""

    def built_in(self, folder: str) -> dict[str, str]:
        """The Markdown files in one of the folders of prompts, by their names less `.md`."""

    def exists(self, path: str) -> bool:
        """Whether the user has such a file."""

    def read(self, path: str) -> str:
        """The text of a file that the user named."""


class Markdown(Protocol):
    """The parts of a report, for a format's own files."""

    def inert(self, text: str) -> str:
        """Somebody's text, with nothing in it that would run, load or vanish."""

    def bullets(self, items: Sequence[str]) -> str:
        """A list."""

    def turn_text(self, run: Run, turn: Turn) -> str:
        """A turn, with the checks of its citations."""

    def objections(self, run: Run) -> str:
        """The table of objections."""

    def verdict_text(self, run: Run, verdict: Verdict) -> str:
        """The whole report."""


Briefs = Callable[[Sequence[str], Chosen, Shelf], list[str]]  # one for each of the roles given
Files = Callable[[Run, Event, Markdown], dict[str, str]]  # those that the event changes, by name


def no_briefs(roles: Sequence[str], chosen: Chosen, shelf: Shelf) -> list[str]:
    """Gives no seat a standpoint."""
    return [""] * len(roles)


def no_files(run: Run, event: Event, markdown: Markdown) -> dict[str, str]:
    """Adds nothing to the run's folder."""
    return {}


@dataclass(frozen=True, kw_only=True)
class Format:
    """A kind of debate."""

    # The rules.
    argue: Argue
    conclude: Conclude
    rounds: Rounds
    arguing_calls: Callable[[Request], int]  # the most that `argue` makes
    verdict_calls: Callable[[Request], int] = ruling_calls
    subject: Literal["topic", "plan", "change"] = "topic"  # `debate review` takes the last two
    has_outcome: bool = False  # so that --fail-on and --fail-at apply
    probes: bool = False  # on unless the user says otherwise
    effort: str = "medium"
    following: Following = field(default_factory=Following)  # what `reopen` and `recheck` do

    # The seats.
    roles: tuple[str, ...]  # as many as it can seat
    fewest: int = 2
    defender: str | None = None  # one more role, which answers every objection and raises none
    every_answer_counts: bool = False  # else the first seat to settle an objection settles it
    judge: Literal["outsider", "debater", "defender", "nobody"] = "outsider"
    judge_reads: bool = True  # whether it may open the project's files
    second_opinions: bool = False  # its seats go first to tools other than the usual author
    briefs: Briefs = no_briefs

    # Asking for it.
    options: tuple[Option[Any], ...] = ()
    rounds_flag: tuple[str, str] | None = None  # another --rounds that chooses it, and its help
    model_flags: bool = False  # --model-ROLE sets the model in that place, in any format
    offers_seats: bool = True  # a terminal lets the user change the seats that we picked
    topic_from_an_editor: bool = False  # in a terminal, where none is given

    # What it leaves.
    presentation: Presentation = field(default_factory=Presentation)
    files: Files = no_files
    usual_export: str = ""  # what --output writes to a name with no known ending
    notifies: bool = False  # by default, on the desktop

    @property
    def takes_a_change(self) -> bool:
        """Whether its subject comes from git, rather than from words or a file."""
        return self.subject == "change"
