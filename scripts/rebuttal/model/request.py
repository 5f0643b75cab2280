"""The request that a run's first event freezes.

A field that is added later needs a default, so that old runs open.
"""

from dataclasses import dataclass, field

from rebuttal.model.change import Change
from rebuttal.model.follow_on import FollowOn

EFFORTS = ("low", "medium", "high", "max")
JUDGE = "judge"


@dataclass(frozen=True)
class Seat:
    """One place in a debate, and the tool that sits there."""

    role: str
    tool: str
    model: str | None = None
    label: str = ""  # the neutral name that prompts use
    family: str | None = None  # the model's vendor, where it is known
    brief: str = ""  # the standpoint that its format gives it
    stance: str = ""  # the position that the user gave it to argue

    @property
    def spec(self) -> str:
        """The seat as a user types it: TOOL or TOOL:MODEL."""
        return f"{self.tool}:{self.model}" if self.model else self.tool

    def goes_by(self, name: str) -> bool:
        """Whether a user may mean this seat by `name`."""
        return name.lower() in (self.role, self.tool, self.spec.lower())


@dataclass(frozen=True)
class Context:
    """A document that every seat is shown."""

    kind: str  # the tag around it in a prompt, such as plan, file, diff or text
    name: str
    text: str
    first_line: int | None = None  # its number in the file, where the text is only a part of one

    @property
    def line_numbers(self) -> range | None:
        """Which lines of its file it holds, where it is only a part."""
        if self.first_line is None:
            return None
        return range(self.first_line, self.first_line + self.text.count("\n"))

    @property
    def title(self) -> str:
        """Its name, with any such lines."""
        numbers = self.line_numbers
        return f"{self.name}:{numbers[0]}-{numbers[-1]}" if numbers else self.name


@dataclass(frozen=True, kw_only=True)
class Request:
    """All that was decided before the first call."""

    format: str
    topic: str
    seats: tuple[Seat, ...]
    rounds: int
    effort: str
    folder: str  # where the run began
    project: str = ""  # the top of its repository; empty means `folder`
    commit: str | None = None  # the project's, when the run began
    parent: str | None = None  # the id of the run that this one follows on from
    follows: FollowOn | None = None  # how it does
    options: dict[str, object] = field(default_factory=dict)  # the format's own
    rounds_given: bool = False
    own_rounds_given: tuple[str, ...] = ()  # the format's own counts of rounds that the user set
    spare_judges: tuple[Seat, ...] = ()
    allow: tuple[str, ...] | None = None  # the only tools that may ever be shown it; None is all
    both_orders: bool = True
    context: tuple[Context, ...] = ()
    change: Change | None = None  # where that is its subject
    inputs: tuple[str, ...] = ()  # the files that were read, which no output may replace
    instructions: str = ""  # replaces the built-in rules
    no_repo: bool = False
    web: bool = False
    probes: bool = False  # whether the debaters' scripts are run
    no_questions: bool = False
    on_failure: str = "stop"
    fail_on: str | None = None  # an outcome
    fail_at: str | None = None  # a severity
    max_calls: int | None = None
    max_minutes: float | None = None
    max_cost: float | None = None
    most_calls: int = 0  # what the run can make, retries aside
    temperature: float | None = None
    config: str | None = None
    output: str | None = None
    comment: bool = False  # post the review to its pull request
    scripted: bool = False  # the demo
    notices: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def debaters(self) -> list[Seat]:
        """Every seat but the judge's, as first seated."""
        return [seat for seat in self.seats if seat.role != JUDGE]

    @property
    def readable(self) -> str | None:
        """The folder that debaters may read."""
        if self.no_repo:
            return None
        return self.project or self.folder

    @property
    def material(self) -> str:
        """The topic and the context, as one text."""
        return "\n".join([self.topic, *(item.text for item in self.context)])
