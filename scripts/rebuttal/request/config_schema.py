"""What a config file may say. Loaded only when there is one, since pydantic is slow to import."""

import shlex
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ByteSize, ConfigDict, Field, ValidationError

from rebuttal.errors import UsageError, did_you_mean


def _size(value: Any) -> Any:
    return value.upper().replace("KB", "KiB").replace("MB", "MiB") if isinstance(value, str) else value


def _names(value: Any) -> Any:
    return [name.strip() for name in value.split(",")] if isinstance(value, str) else value


Words = Annotated[list[str], BeforeValidator(lambda value: shlex.split(value) if isinstance(value, str) else value)]
Names = Annotated[list[str], BeforeValidator(_names)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Size = Annotated[ByteSize, BeforeValidator(_size), Field(gt=0)]
UNSET: Any = None  # only the keys that a file sets are kept, so these defaults are never seen


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid")


class ToolEntry(Section):
    command: Annotated[Words, Field(min_length=1)] = UNSET
    args: Words = UNSET
    input: Literal["stdin", "argument", "file"] = UNSET
    transport: Literal["headless", "pty", "acp", "anthropic", "openai", "ollama"] = UNSET
    timeout: Seconds = UNSET
    model: Annotated[str, Field(pattern=r"^[^\s-]")] = UNSET
    env: dict[str, str] = UNSET
    keys: Names = UNSET
    base_url: str = UNSET
    temperature: Annotated[float, Field(ge=0, le=2)] = UNSET
    context_window: Annotated[int, Field(gt=0)] = UNSET
    reads: bool = UNSET


class Retry(Section):
    attempts: Annotated[int, Field(ge=1, le=20)] = UNSET
    delay: Annotated[float, Field(ge=0, le=3600)] = UNSET


class Limits(Section):
    context: Size = UNSET
    reply: Size = UNSET


class Review(Section):
    critics: Names = UNSET
    strategist: str = UNSET
    judge: str = UNSET
    critic_rounds: Annotated[int, Field(ge=1, le=10)] = UNSET
    strategist_rounds: Annotated[int, Field(ge=1, le=10)] = UNSET
    lenses: Names = UNSET


class Personas(Section):
    analytical: str = UNSET
    ethical: str = UNSET


class Notification(Section):
    enabled: bool = UNSET
    command: Words = UNSET


class Config(Section):
    debaters: Names = UNSET
    judge: str = UNSET
    rounds: Annotated[int, Field(ge=1, le=100)] = UNSET
    effort: Annotated[Literal["low", "medium", "high", "max"], BeforeValidator(lambda value: str(value).lower())] = (
        UNSET
    )
    timeout: Seconds = UNSET
    prompts: str = UNSET
    retry: Retry = UNSET
    limits: Limits = UNSET
    review: Review = UNSET
    personas: Personas = UNSET
    notification: Notification = UNSET
    tools: dict[Annotated[str, Field(pattern=r"^\w[\w.-]*$")], ToolEntry] = UNSET


def validated(data: Any, path: Path, spelled: dict[str, str]) -> dict[str, Any]:
    """`spelled` gives a key's name in the file, where that is not ours."""
    if not isinstance(data, dict):
        raise UsageError(f'{path} must hold keys and values, such as "effort: high".')
    try:
        return Config.model_validate(data).model_dump(exclude_unset=True)
    except ValidationError as error:
        fault = error.errors()[0]
    *parents, last = map(str, fault["loc"])
    key = ".".join([*parents, last])
    if fault["type"] == "extra_forbidden":
        section: Any = Config
        if parents:
            section = ToolEntry if parents[0] == "tools" else Config.model_fields[parents[0]].annotation
        raise UsageError(f'{path}: unknown key "{key}". {did_you_mean(last, section.model_fields)}')
    hint = ' To choose who debates, use "debaters".' if key == "tools" else ""
    wanted = (
        "it should hold keys and values"
        if fault["type"] == "model_type"
        else fault["msg"].lower()[:1] + fault["msg"][1:]
    )
    raise UsageError(f"{path}: {spelled.get(key, key)} is {fault['input']!r:.80}, but {wanted}.{hint}")
