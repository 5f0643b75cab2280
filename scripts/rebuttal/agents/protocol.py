"""What the engine asks of a tool: one call in, one reply or one classed failure out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

REPLY_LIMIT = 2 * 2**20

ProgressKind = Literal[
    "text",  # more of the message that it is writing
    "restart",  # it starts a message afresh
    "activity",  # what it reads or runs
    "raw",  # output for the call's log
]
OnProgress = Callable[[ProgressKind, str], None]

FailureKind = Literal[
    "missing",  # the program could not be started
    "barred",  # the config does not allow this tool
    "version",  # the program is too old or too new for our flags
    "option",  # it refused a flag
    "login",
    "quota",
    "model",  # the model does not exist, or this account may not use it
    "refusal",  # the vendor declined to answer this prompt
    "too_large",
    "transient",
    "offline",
    "timeout",
    "empty",
    "invalid",  # the reply does not fit its schema
    "other",
]

Ending = Literal[
    "whole",
    "joined",  # the model reached its output limit, and went on in another message
    "cut",  # it reached that limit, and stopped
]


@dataclass(frozen=True)
class Call:
    """One prompt for one tool, with what the tool may use to answer it."""

    run: str
    key: str
    session: str  # marks every process that this call starts
    prompt: str
    system: str = ""
    model: str | None = None
    effort: str = "medium"
    schema: dict[str, Any] | None = None
    project: str | None = None  # None seats the tool in an empty folder
    browse: bool = True  # whether this turn has any use for the project's files
    web: bool = False
    temperature: float | None = None
    reply_limit: int = REPLY_LIMIT


@dataclass
class Spent:
    """What a call used, as far as its tool reports it."""

    tokens_in: int | None = None
    tokens_out: int | None = None
    cost_usd: float | None = None
    subscription: bool = False  # the cost is what the API would have charged, and was not billed


@dataclass
class Reply:
    """A tool's answer to a call."""

    text: str
    model: str | None = None
    spent: Spent = field(default_factory=Spent)
    notes: list[str] = field(default_factory=list)  # for the report's warnings
    ending: Ending = "whole"
    blind: bool = False  # the tool's own sandbox kept it from the project's files
    dropped: list[str] = field(default_factory=list)  # our options that the tool refused


class Failure(Exception):
    """A call that gave no reply."""

    def __init__(
        self,
        kind: FailureKind,
        detail: str,
        spent: Spent | None = None,
        retries: int = 0,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(detail)
        self.kind: FailureKind = kind
        self.detail = detail
        self.spent = spent or Spent()
        self.retries = retries  # those that the tool made by itself
        self.retry_after = retry_after  # the seconds that the server asked us to wait


class Agent(Protocol):
    """A way to reach one tool."""

    async def reply(self, call: Call, progress: OnProgress) -> Reply:
        """Makes the call, or raises Failure."""
        ...


def ignore_progress(kind: ProgressKind, text: str) -> None:
    """The `OnProgress` of a call that nobody watches."""
