"""Replies that must be JSON. One model is both the schema that is shown and the check."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    WithJsonSchema,
)

OBJECT_START = re.compile(r'\{\s*+"')
MOST_FALSE_STARTS = 500  # each can cost a pass over the whole text
DECIDING = ("winner", "outcome")  # two results that differ in one of these are not the same


class Form(BaseModel):
    """The base of every object that a seat is asked to fill in."""

    model_config = ConfigDict(frozen=True, defer_build=True)


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("may not be blank")
    return text


def _among_the_choices(text: str, info: ValidationInfo) -> str:
    if info.context is None:
        return text  # a recorded reply, which was checked when it came
    for choice in info.context:
        if choice.lower() == text.strip().lower():
            return str(choice)
    raise ValueError(f"must be one of {', '.join(info.context)}")


Filled = Annotated[str, AfterValidator(_not_blank)]
Fraction = Annotated[float, Field(ge=0, le=1)]
# One of `Schema.choices`, which are known only once the debate is under way.
Choice = Annotated[
    str, AfterValidator(_among_the_choices), WithJsonSchema({"type": "string", "enum": []})
]


class Invalid(Exception):
    """Why a reply is not the object that was asked for."""


@dataclass(frozen=True)
class Schema:
    """A form, with the values that its `Choice` fields may take."""

    form: type[Form]
    choices: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        """With no references and nothing optional, as the vendors' strict modes require."""
        schema = self.form.model_json_schema()
        return self._strict(schema, schema.get("$defs", {}))

    def _strict(self, node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return self._strict(definitions[node["$ref"].rpartition("/")[2]], definitions)
        if "properties" in node:
            properties = {
                name: self._strict(each, definitions) for name, each in node["properties"].items()
            }
            return {
                "type": "object",
                "properties": properties,
                "required": list(properties),
                "additionalProperties": False,
            }
        if "items" in node:
            return {"type": "array", "items": self._strict(node["items"], definitions)}
        if node.get("enum") == []:
            return {"type": "string", "enum": list(self.choices)}
        return {name: value for name, value in node.items() if name not in ("title", "default")}

    def read(self, text: str) -> dict[str, object]:
        """The last object in a reply that fits. Raises Invalid."""
        candidates = [each for each in json_objects(text) if each.keys() & self.form.model_fields]
        decisions = {_decision(each) for each in candidates}
        if len(decisions - {()}) > 1:
            raise Invalid("it holds two results that differ")
        problems = []
        for candidate in reversed(candidates):
            try:
                return self.form.model_validate(candidate, context=self.choices).model_dump()
            except ValidationError as error:
                problems.append(_in_words(error))
        if problems:
            raise Invalid(problems[0])
        raise Invalid("it holds no well-formed JSON object with the fields of the schema")


def json_objects(text: str) -> Iterator[dict[str, object]]:
    """Each outermost JSON object in a text, whatever prose or fences surround it."""
    decoder = json.JSONDecoder(strict=False)
    position = 0
    false_starts = 0
    while false_starts < MOST_FALSE_STARTS:
        start = OBJECT_START.search(text, position)
        if start is None:
            return
        try:
            value, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            position = start.end()
            false_starts += 1
        else:
            yield value


def _decision(candidate: dict[str, object]) -> tuple[str, ...]:
    values = [candidate.get(name) for name in DECIDING]
    return tuple(value.strip().lower() for value in values if isinstance(value, str))


def _in_words(error: ValidationError) -> str:
    faults = []
    for fault in error.errors()[:5]:
        field = ".".join(map(str, fault["loc"]))
        faults.append(f"{field}: {fault['msg'].removeprefix('Value error, ')}")
    return "; ".join(faults)
