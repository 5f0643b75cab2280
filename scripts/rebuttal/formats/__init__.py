"""The kinds of debate. Each is one module that exports `FORMAT`, and a folder of prompts."""

import re
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules
from typing import Literal

from rebuttal.engine.debate import Debate
from rebuttal.engine.judging import ruling_calls
from rebuttal.engine.markers import same_words
from rebuttal.errors import UsageError, did_you_mean
from rebuttal.request.model import Request
from rebuttal.runs.records import Turn, Verdict

YES = re.compile(r"(?:(?:y|yes|ok|okay|sure|go on|go ahead|continue|keep going|more|please|1)(?: |$))+")
STOP = re.compile(
    r"(?:(?:n|no|nope|stop|here|now|there|enough|that s|end|finish|done|quit|wrap|it|up|conclude|summari[sz]e|and"
    r"|please|thanks|let s|2)(?: |$))+"
)


@dataclass(frozen=True)
class Format:
    argue: Callable[[Debate], Awaitable[str]]  # returns why the arguing ended
    conclude: Callable[[Debate, list[Turn]], Awaitable[Verdict]]
    roles: tuple[str, ...]  # as many as it can seat
    rounds: tuple[int, int, int]  # the default, the least and the most
    arguing_calls: Callable[[Request], int]  # the most that `argue` makes
    verdict_calls: Callable[[Request], int] = ruling_calls
    fewest: int = 2
    effort: str = "medium"
    judge: Literal["outsider", "debater", "strategist", "nobody"] = "outsider"
    unattended_rounds: int | None = None  # the default under --no-questions


def names() -> list[str]:
    return [module.name for module in iter_modules(__path__)]


def get_format(name: str) -> Format:
    if name not in names():
        raise UsageError(f'There is no format "{name}". {did_you_mean(name, names())}')
    found: Format = import_module(f"{__name__}.{name}").FORMAT
    return found


def latest(turns: Iterable[Turn]) -> list[Turn]:
    """Each speaker's last turn, oldest first."""
    return sorted({turn.role: turn for turn in turns}.values(), key=lambda turn: turn.order)


def go_on(debate: Debate, key: str, question: str, *, terminal_only: bool = False) -> bool:
    """Asks whether to continue. An answer that is more than a yes or a no guides the next turns."""
    answer = debate.ask(key, question, ["Go on", "Stop here"], terminal_only=terminal_only)
    if answer is None:
        return not terminal_only
    words = same_words(answer)
    if STOP.fullmatch(words):
        return False
    if not YES.fullmatch(words):
        debate.tell(answer)
    return True
