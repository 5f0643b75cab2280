"""A turn that has been planned and not yet taken."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rebuttal.engine.schemas import Schema
from rebuttal.model.events import Turn


class UsersWords(str):
    """A value of a prompt that even a judge sees as it was written."""


@dataclass(frozen=True)
class Prompt:
    """What a format asks of one turn."""

    template: str
    sees: Sequence[Turn] = ()
    schema: Schema | None = None
    cases: Sequence[str] = ()  # for a judge: the roles, in the order shown
    values: Mapping[str, object] = field(default_factory=dict)  # more variables for the template


@dataclass(frozen=True)
class Slot:
    """A turn's place in the debate."""

    key: str
    role: str
    prompt: Prompt
    order: int
    round: int
    stage: str
