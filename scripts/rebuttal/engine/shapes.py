"""Replies that must be JSON: the schema that a prompt shows, a tolerant reader and a strict check."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cache
from typing import TYPE_CHECKING, Any

from rebuttal.runs.records import Json

if TYPE_CHECKING:
    from pydantic import TypeAdapter

OBJECT_START = re.compile(r'\{\s*+"')
MOST_FALSE_STARTS = 500  # each can cost a pass over the whole text
DECIDING = ("winner", "outcome")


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


@cache
def _adapter(kind: type) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


@dataclass(frozen=True)
class Shape:
    """A dataclass to fill in. Its fields named `winner` and `side` take one of `labels`."""

    kind: type
    labels: tuple[str, ...] = ()

    @property
    def fields(self) -> set[str]:
        return {field.name for field in fields(self.kind)}

    @property
    def picks_a_winner(self) -> bool:
        return len(self.labels) > 1 and "winner" in self.fields

    def schema(self) -> Json:
        """With no references and nothing optional, as the strict modes of the vendors require."""
        whole = _adapter(self.kind).json_schema()

        def plain(node: Json, name: str = "") -> Json:
            node = whole["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node
            if "properties" in node:
                names = [each for each in node["properties"] if each != "winner" or self.picks_a_winner]
                properties = {each: plain(node["properties"][each], each) for each in names}
                return {"type": "object", "properties": properties, "required": names, "additionalProperties": False}
            if "items" in node:
                return {"type": "array", "items": plain(node["items"])}
            labels = {"enum": list(self.labels)} if name in ("winner", "side") and self.labels else {}
            return {key: node[key] for key in ("type", "enum", "minimum", "maximum") if key in node} | labels

        return plain(whole)

    def read(self, text: str) -> Json:
        candidates = [each for each in json_objects(text) if each.keys() & self.fields]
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
        from pydantic import ValidationError

        adapter = _adapter(self.kind)
        named = str(candidate.get("winner")).strip().lower()
        winner = next((label for label in self.labels if label.lower() == named), "")
        if self.picks_a_winner and not winner:
            raise Invalid(f"winner must be one of {', '.join(self.labels)}")
        try:
            data: Json = adapter.dump_python(adapter.validate_python(candidate | {"winner": winner}))
        except ValidationError as error:
            faults = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5]]
            raise Invalid("; ".join(faults)) from None
        return data


def _decision(candidate: Json) -> tuple[str, ...]:
    return tuple(candidate[name].strip().lower() for name in DECIDING if isinstance(candidate.get(name), str))
