"""The request that a run's first event freezes. A field added later needs a default, so that old runs open."""

from dataclasses import dataclass

EFFORTS = ("low", "medium", "high", "max")
JUDGE = "judge"
STRATEGIST = "strategist"


@dataclass(frozen=True)
class Seat:
    role: str
    tool: str
    model: str | None = None
    label: str = ""  # the neutral name that prompts use
    family: str | None = None  # the model's vendor, where it is known
    brief: str = ""  # the text of a lens or persona

    @property
    def spec(self) -> str:
        return f"{self.tool}:{self.model}" if self.model else self.tool


@dataclass(frozen=True)
class Context:
    kind: str  # plan, file, diff or text
    name: str
    text: str


@dataclass(frozen=True)
class Request:
    format: str
    topic: str
    seats: tuple[Seat, ...]
    rounds: int
    effort: str
    folder: str
    project: str = ""  # what the debaters read, where that is not `folder`
    strategist_rounds: int | None = None
    rounds_given: bool = False
    spare_judges: tuple[Seat, ...] = ()
    both_orders: bool = True
    context: tuple[Context, ...] = ()
    instructions: str = ""  # replaces the built-in rules
    no_repo: bool = False
    web: bool = False
    no_questions: bool = False
    revise: bool = False
    on_failure: str = "stop"
    fail_on: str | None = None
    max_calls: int | None = None
    max_minutes: float | None = None
    max_cost: float | None = None
    most_calls: int = 0  # what the run can make, retries aside
    temperature: float | None = None
    config: str | None = None
    output: str | None = None
    scripted: bool = False  # the demo
    notices: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def debaters(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.role != JUDGE]

    @property
    def readable(self) -> str | None:
        """The folder that debaters may read."""
        return None if self.no_repo else self.project or self.folder
