"""What a config file may say."""

import math
import re
import shlex
from collections.abc import Callable, Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ByteSize,
    ConfigDict,
    Field,
    ValidationError,
    create_model,
)
from pydantic_core import ErrorDetails

from rebuttal.agents.preferences import TransportName
from rebuttal.agents.protocol import REPLY_LIMIT
from rebuttal.errors import UsageError, did_you_mean
from rebuttal.formats import all_formats, format_for
from rebuttal.formats.shared.declaration import Format
from rebuttal.formats.shared.options import Option
from rebuttal.model.gate import FAILING_OUTCOMES
from rebuttal.model.objections import SEVERITIES
from rebuttal.model.probes import MEGABYTE, ProbeLimits
from rebuttal.text.files import CONTEXT_LIMIT

Layer = dict[str, Any]  # the keys that one file sets, once they have been checked
SIZE = re.compile(r"\s*\d*\.?\d+\s*[A-Za-z]*\s*")


def _binary_units(value: object) -> object:
    """People mean 1,024 bytes by KB, as our own messages do."""
    if not isinstance(value, str):
        return value
    if not SIZE.fullmatch(value):  # pydantic would read "1,000 KB" as one byte
        raise ValueError('write a size as in "600 KB" or "1.5 MB"')
    return value.upper().replace("KB", "KiB").replace("MB", "MiB").replace("GB", "GiB")


def _in_megabytes(value: object) -> object:
    """Nobody means bytes by "memory: 4096"."""
    if isinstance(value, int) and value < MEGABYTE:
        return value * MEGABYTE
    return value


def _split_at_commas(value: object) -> object:
    return [name.strip() for name in value.split(",")] if isinstance(value, str) else value


def _split_as_a_shell(value: object) -> object:
    return shlex.split(value) if isinstance(value, str) else value


def _one_of(choices: Collection[str]) -> Callable[[str], str]:
    def chosen(value: str) -> str:
        if value.lower() not in choices:
            raise ValueError(f"it should be one of {', '.join(choices)}")
        return value.lower()

    return chosen


def _tools_alone(names: list[str]) -> list[str]:
    if any(":" in name or " " in name for name in names):
        raise ValueError("it should list tools without their models, as in [TOOL, TOOL]")
    return [name.lower() for name in names if name]


def _without_a_currency(value: object) -> object:
    return value.removeprefix("$") if isinstance(value, str) else value


def _switch_as_a_section(value: object) -> object:
    return {"enabled": value} if isinstance(value, str) else value


Words = Annotated[list[str], BeforeValidator(_split_as_a_shell)]
Names = Annotated[list[str], BeforeValidator(_split_at_commas)]
Amount = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Seconds = Amount
Size = Annotated[ByteSize, BeforeValidator(_binary_units), Field(gt=0)]
Effort = Annotated[
    Literal["low", "medium", "high", "max"], BeforeValidator(lambda value: str(value).lower())
]
Outcome = Annotated[str, AfterValidator(_one_of(FAILING_OUTCOMES))]
Severity = Annotated[str, AfterValidator(_one_of(SEVERITIES))]
ToolName = Annotated[str, Field(pattern=r"^\w[\w.-]*$")]


class Section(BaseModel):
    """A group of keys. One that it does not know is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class ToolEntry(Section):
    """A tool of the user's own, or their changes to one of ours."""

    command: Annotated[Words, Field(min_length=1)] | None = None
    args: Words | None = None
    input: Literal["stdin", "argument", "file"] | None = None
    transport: TransportName | None = None
    timeout: Seconds | None = None
    model: Annotated[str, Field(pattern=r"^[^\s-]")] | None = None
    env: dict[str, str] | None = None
    keys: Names | None = None
    base_url: str | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    context_window: Annotated[int, Field(gt=0)] | None = None
    reads: bool | None = None


class Retry(Section):
    """How a call is tried again after an overload."""

    attempts: Annotated[int, Field(ge=1, le=20)] = 3
    delay: Annotated[float, Field(ge=0, le=3600)] = 2.0


class Limits(Section):
    """The most bytes that we take in."""

    context: Size = ByteSize(CONTEXT_LIMIT)
    reply: Size = ByteSize(REPLY_LIMIT)


class Probes(Section):
    """What a probe may use."""

    timeout: Seconds = ProbeLimits.timeout
    memory: Annotated[Size, BeforeValidator(_in_megabytes)] = ByteSize(
        ProbeLimits.memory * MEGABYTE
    )
    read: Names = []

    @property
    def limits(self) -> ProbeLimits:
        """As the sandbox takes them."""
        memory = math.ceil(self.memory / MEGABYTE)
        return ProbeLimits(timeout=self.timeout, memory=memory, read=tuple(self.read))


class Notification(Section):
    """The desktop notification at the end of a run."""

    enabled: bool | None = None  # None leaves it to the format
    command: Words | None = None


class Gate(Section):
    """The review of a plan before its host offers it. Only `debate gate on` turns that on."""

    enabled: bool = True
    tools: Names = []
    timeout: Annotated[Seconds, Field(le=1500)] = 600


class Failing(Section):
    """When a review, of a plan or of a change, exits 3."""

    fail_on: Outcome | None = None
    fail_at: Severity | None = None


class Config(Section):
    """The keys that hold in every format. `with_formats` adds a section for each one's own."""

    # Read it from `Settings.allowance`, since no file's list replaces another's.
    allow: Annotated[Names, AfterValidator(_tools_alone)] | None = None
    debaters: Names = []
    judge: str | None = None
    rounds: Annotated[int, Field(ge=1, le=100)] | None = None
    effort: Effort | None = None
    timeout: Seconds | None = None
    max_calls: Annotated[int, Field(ge=1)] | None = None
    max_minutes: Amount | None = None
    max_cost: Annotated[Amount, BeforeValidator(_without_a_currency)] | None = None
    runs_dir: str | None = None  # `runs_folder.runs_root` reads it
    prompts: str | None = None
    gate: Annotated[Gate, BeforeValidator(_switch_as_a_section)] = Gate()
    retry: Retry = Retry()
    limits: Limits = Limits()
    probes: Probes = Probes()
    notification: Notification = Notification()
    tools: dict[ToolName, ToolEntry] = {}

    def of_format(self, name: str) -> Mapping[str, object]:
        """The keys that are set in a format's own section."""
        section: Section = getattr(self, name, Section())
        return section.model_dump(exclude_unset=True)


@cache
def with_formats() -> type[Config]:
    """The whole config."""
    sections: dict[str, Any] = {}
    for name, format in all_formats().items():
        keys: dict[str, Any] = {
            option.name: (_type_of(option, format), None)
            for option in format.options
            if option.in_config
        }
        if keys:
            base = Failing if name == format_for("plan") else Section
            section = create_model(name, __base__=base, **keys)
            sections[name] = (section, Field(default_factory=section))
    return create_model("Config", __base__=Config, **sections)


def _type_of(option: Option[Any], format: Format) -> object:
    if option.counts_rounds:
        return Annotated[int, Field(ge=format.rounds.least, le=format.rounds.most)]
    return Names if isinstance(option.default, list) else type(option.default)


def checked(data: object, path: Path, spelled: Mapping[str, str]) -> Layer:
    """The keys that a file sets. `spelled` gives a key's name there, where that is not ours."""
    if not isinstance(data, dict):
        raise UsageError(f'{path} must hold keys and values, such as "effort: high".')
    try:
        return with_formats().model_validate(data).model_dump(exclude_unset=True)
    except ValidationError as error:
        raise UsageError(f"{path}: {_in_words(error.errors()[0], spelled)}") from None


def _in_words(fault: ErrorDetails, spelled: Mapping[str, str]) -> str:
    *parents, last = map(str, fault["loc"])
    key = ".".join([*parents, last])
    if fault["type"] == "extra_forbidden":
        return f'unknown key "{key}". {did_you_mean(last, _keys_under(parents))}'
    wanted = fault["msg"].removeprefix("Value error, ")
    wanted = wanted[:1].lower() + wanted[1:]
    if fault["type"] == "model_type":
        wanted = "it should hold keys and values"
    hint = ' To choose who debates, use "debaters".' if key == "tools" else ""
    return f"{spelled.get(key, key)} is {fault['input']!r:.80}, but {wanted}.{hint}"


def _keys_under(parents: list[str]) -> list[str]:
    if not parents:
        return list(with_formats().model_fields)
    if parents[0] == "tools":
        return list(ToolEntry.model_fields)
    return list(type(getattr(with_formats()(), parents[0])).model_fields)
