"""What the engine asks of a tool: one call in, one reply or one classed failure out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

# text: more of the reply. restart: what came before was not the reply. activity: what it reads. raw: for the log.
OnProgress = Callable[[Literal["text", "restart", "activity", "raw"], str], None]
REPLY_LIMIT = 2 * 2**20


@dataclass(frozen=True)
class Call:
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
    tokens_in: int | None = None
    tokens_out: int | None = None
    cost_usd: float | None = None


@dataclass
class Reply:
    text: str
    model: str | None = None
    spent: Spent = field(default_factory=Spent)
    notes: list[str] = field(default_factory=list)  # for the report's warnings


class Failure(Exception):
    """A call that gave no reply.

    `kind` is missing, login, quota, model, too_large, transient, offline, empty, timeout, option, invalid
    or other. `retries` counts the tool's own.
    """

    def __init__(self, kind: str, detail: str, spent: Spent | None = None, retries: int = 0) -> None:
        super().__init__(detail)
        self.kind = kind
        self.detail = detail
        self.spent = spent or Spent()
        self.retries = retries


class Agent(Protocol):
    async def reply(self, call: Call, progress: OnProgress) -> Reply: ...
