"""Names the seats again in what a judge wrote, since it knew them only by their labels."""

import re
from collections.abc import Sequence
from typing import TypeVar

from rebuttal.engine.schemas import Form
from rebuttal.model.request import Seat

F = TypeVar("F", bound=Form)
ROLE_FIELDS = ("winner", "side")


def named(form: type[F], data: object, seats: Sequence[Seat]) -> F:
    """A recorded object, with roles in `winner` and `side`, and tools' names in its prose."""
    return form.model_validate(_named(data, seats, field=""))


def _named(value: object, seats: Sequence[Seat], field: str) -> object:
    if isinstance(value, dict):
        return {name: _named(item, seats, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_named(item, seats, field) for item in value]
    if not isinstance(value, str):
        return value
    if field in ROLE_FIELDS:
        roles = {seat.label.lower(): seat.role for seat in seats}
        return roles.get(value.strip().lower(), value)
    return with_names(value, seats)


def with_names(text: str, seats: Sequence[Seat]) -> str:
    """The text with each label replaced by its tool, and by its role too where a tool sat twice."""
    tools = [seat.tool for seat in seats]
    for seat in seats:
        name = seat.tool if tools.count(seat.tool) == 1 else f"{seat.tool} ({seat.role})"
        text = name.join(re.split(rf"\b{seat.label}\b", text))
    return text
