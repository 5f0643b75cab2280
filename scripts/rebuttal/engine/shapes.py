"""Replies that must be JSON: the schema that a prompt shows, a tolerant reader and a strict check."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal, get_args, get_origin

from rebuttal.runs.records import Json

OBJECT_START = re.compile(r'\{\s*+"')
MOST_FALSE_STARTS = 500  # each can cost a pass over the whole text
DECIDING = ("winner", "outcome")
SCALARS = {str: "string", float: "number", bool: "boolean"}


class Invalid(Exception):
    """Why a reply is not the object that was asked for."""


def json_objects(text: str) -> Iterator[Json]:
    """Each outermost JSON object in a text, whatever prose or fences surround it."""
    decoder = json.JSONDecoder(strict=False)
    position, false_starts = 0, 0
    while false_starts < MOST_FALSE_STARTS and (start := OBJECT_START.search(text, position)):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            position = start.end()
            false_starts += 1
        else:
            yield value


@dataclass(frozen=True)
class Shape:
    """A dataclass to fill in. Its fields named `winner` and `side` take one of `labels`."""

    kind: type
    labels: tuple[str, ...] = ()

    def _fields(self, kind: Any) -> dict[str, Any]:
        """With only one case there is no winner to name."""
        return {each.name: each for each in fields(kind) if each.name != "winner" or len(self.labels) > 1}

    def schema(self) -> Json:
        """With no references and nothing optional, as the strict modes of the vendors require."""

        def of(kind: Any, name: str = "") -> Json:
            if is_dataclass(kind):
                properties = {
                    key: of(each.type, key) | _range(each.metadata) for key, each in self._fields(kind).items()
                }
                return {
                    "type": "object",
                    "properties": properties,
                    "required": [*properties],
                    "additionalProperties": False,
                }
            if get_origin(kind) is list:
                return {"type": "array", "items": of(get_args(kind)[0])}
            choices = self.labels if name in ("winner", "side") else get_args(kind)
            return {"type": "string", "enum": list(choices)} if choices else {"type": SCALARS[kind]}

        return of(self.kind)

    def _checks(self, kind: Any) -> Json:
        """The same, as a schema for pydantic's validator."""
        if is_dataclass(kind):
            named = self._fields(kind).items()
            members = {
                key: {"type": "typed-dict-field", "schema": self._checks(each.type) | each.metadata}
                for key, each in named
            }
            return {"type": "typed-dict", "fields": members}
        if get_origin(kind) is list:
            return {"type": "list", "items_schema": self._checks(get_args(kind)[0])}
        return (
            {"type": "literal", "expected": list(get_args(kind))}
            if get_origin(kind) is Literal
            else {"type": kind.__name__}
        )

    def read(self, text: str) -> Json:
        candidates = [each for each in json_objects(text) if each.keys() & self._fields(self.kind)]
        if len({_decision(each) for each in candidates} - {()}) > 1:
            raise Invalid("it holds two results that differ")
        problem = None
        for candidate in reversed(candidates):
            try:
                return self._validated(candidate)
            except Invalid as error:
                problem = problem or error
        raise problem or Invalid("it holds no well-formed JSON object with the fields of the schema")

    def _validated(self, candidate: Json) -> Json:
        # The core alone: the rest of pydantic would add a third to our start-up.
        from pydantic_core import SchemaValidator, ValidationError

        named = str(candidate.get("winner")).strip().lower()
        winner = next((label for label in self.labels if label.lower() == named), "")
        if "winner" in self._fields(self.kind) and not winner:
            raise Invalid(f"winner must be one of {', '.join(self.labels)}")
        try:
            data: Json = SchemaValidator(self._checks(self.kind)).validate_python(candidate | {"winner": winner})
        except ValidationError as error:
            faults = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5]]
            raise Invalid(re.sub(r"String should match pattern '..'", "may not be blank", "; ".join(faults))) from None
        return data


def _range(limits: Json) -> Json:
    return {name: limits[key] for key, name in (("ge", "minimum"), ("le", "maximum")) if key in limits}


def _decision(candidate: Json) -> tuple[str, ...]:
    return tuple(candidate[name].strip().lower() for name in DECIDING if isinstance(candidate.get(name), str))
