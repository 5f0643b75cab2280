"""Turns typed records into plain JSON values, and back."""

from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

T = TypeVar("T")


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def typed(kind: type[T], value: object) -> T:
    """A checked `kind`, made from plain values. Keys that it does not know are passed over."""
    return cast(T, _adapter(cast(Any, kind)).validate_python(value))


def untyped(record: object) -> object:
    """The plain values of a record."""
    return _adapter(cast(Any, type(record))).dump_python(record, mode="json")
