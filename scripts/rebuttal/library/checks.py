"""Holds what a program passes to the types that we need, converting where that is plain."""

from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Literal, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
)

from rebuttal.errors import UsageError
from rebuttal.request.config import Outcome, Severity


def _as_a_list(value: object) -> object:
    """One string is a list with commas, not a sequence of letters."""
    return value.split(",") if value and isinstance(value, str) else value or []


def _alone_in_a_list(value: object) -> object:
    """A text or a path may have commas of its own."""
    return [value] if value and isinstance(value, str | Path) else value or []


Name = Annotated[str, StringConstraints(strip_whitespace=True)]
Names = Annotated[list[Name], BeforeValidator(_as_a_list)]
Texts = Annotated[list[str], BeforeValidator(_alone_in_a_list)]
Paths = Annotated[list[str | Path], BeforeValidator(_alone_in_a_list)]
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Budget = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Checked(BaseModel):
    """Reads its fields from the attributes of a caller's object."""

    model_config = ConfigDict(from_attributes=True, frozen=True, defer_build=True)


class CheckedRun(Checked):
    """The fields of whatever starts a run."""

    tools: Names
    judge: str | None
    fail_on: Outcome | None = None
    fail_at: Severity | None = None


class CheckedInput(CheckedRun):
    """The fields of a first run, whatever its subject."""

    context: str | Path | None
    effort: str | None
    probes: bool | None = None
    files: Paths = []
    exclude: Names = []
    without: Names = []
    options: dict[str, object] | None = None
    no_repo: bool = False
    web: bool = False


class CheckedDebate(CheckedInput):
    """The fields of a `DebateInput`."""

    question: str
    format: str | None
    rounds: int | None
    stances: Texts = []
    system_prompt_file: str | Path | None = None


class CheckedChange(CheckedInput):
    """The fields of a `ChangeInput`, less those that name the change."""

    focus: str | None
    comment: bool


class CheckedSequel(CheckedRun):
    """The fields of a run that follows on from another."""

    dismiss: Annotated[dict[str, str], BeforeValidator(lambda value: value or {})]


class CheckedReopen(CheckedSequel):
    """The fields of a `ReopenInput`."""

    message: str
    rounds: int | None
    revise: bool


class CheckedRecheck(CheckedSequel):
    """The fields of a `RecheckInput`."""

    probes_only: bool
    plan: str | Path | None


class CheckedResume(Checked):
    """The arguments of `resume`."""

    replace: dict[str, str] | None
    judge_now: bool


class CheckedChat(Checked):
    """The arguments of `chat`."""

    message: str
    to: str | None


class CheckedPlace(Checked):
    """The arguments of a `DebateHistory`."""

    folder: str | Path | None
    runs_dir: str | Path | None
    config: str | Path | None


class CheckedSetup(CheckedPlace):
    """The arguments of a `DebateOrchestrator`."""

    model: str | None
    temperature: Amount | None
    timeout: Amount | None
    max_calls: Annotated[int, Field(ge=1)] | None
    max_minutes: Budget | None
    max_cost: Budget | None
    max_retries: Annotated[int, Field(ge=0)] | None
    on_failure: Literal["stop", "continue"] | None


T = TypeVar("T", bound=Checked)


def checked(kind: type[T], given: object, name: str) -> T:
    """The attributes of `given`, which should be a `name`. Raises UsageError for a bad one."""
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        if not fault["loc"] or fault["type"] == "missing":
            raise UsageError(f"Expected a {name}, not {given!r:.80}.") from None
        cause = fault["msg"].replace("Value error, it", "It")
        raise UsageError(f"{name}.{fault['loc'][0]} is {fault['input']!r:.80}. {cause}.") from None


def checked_arguments(kind: type[T], method: str, **arguments: object) -> T:
    """The same for the arguments of a method."""
    return checked(kind, SimpleNamespace(**arguments), method)
