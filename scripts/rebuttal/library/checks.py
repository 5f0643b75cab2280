"""Holds what a program passes to the types that we need, converting where that is plain."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
)

from rebuttal.errors import UsageError


def _as_a_list(value: object) -> object:
    """One string is a list with commas, not a sequence of letters."""
    return value.split(",") if value and isinstance(value, str) else value or []


Name = Annotated[str, StringConstraints(strip_whitespace=True)]
Names = Annotated[list[Name], BeforeValidator(_as_a_list)]
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Checked(BaseModel):
    """Reads its fields from the attributes of a caller's object."""

    model_config = ConfigDict(from_attributes=True, frozen=True, defer_build=True)


class CheckedInput(Checked):
    """The fields that every kind of input has."""

    context: str | Path | None
    tools: Names
    judge: str | None
    effort: str | None
    probes: bool | None = None


class CheckedDebate(CheckedInput):
    """The fields of a `DebateInput`."""

    question: str
    format: str | None
    rounds: int | None


class CheckedChange(CheckedInput):
    """The fields of a `ChangeInput`, less those that name the change."""

    exclude: Names
    focus: str | None
    comment: bool


class CheckedSetup(Checked):
    """The arguments of a `DebateOrchestrator`."""

    model: str | None
    temperature: Amount | None
    timeout: Amount | None
    runs_dir: str | Path | None


T = TypeVar("T", bound=Checked)


def checked(kind: type[T], given: object, name: str) -> T:
    """The attributes of `given`, which should be a `name`. Raises UsageError for a bad one."""
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        if not fault["loc"] or fault["type"] == "missing":
            raise UsageError(f"Expected a {name}, not {given!r:.80}.") from None
        raise UsageError(
            f"{name}.{fault['loc'][0]} is {fault['input']!r:.80}. {fault['msg']}."
        ) from None


def refuse_what_cannot_be_called(**callbacks: Any) -> None:
    """A bad callback would otherwise fail only once turns had been paid for."""
    for name, callback in callbacks.items():
        if callback and not callable(callback):
            raise UsageError(f"{name} is {callback!r:.80}. It should be a function.")
