"""The seats of a follow-on run: the earlier ones, with any that the user changes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rebuttal.agents.tools import Tool
from rebuttal.errors import UsageError, did_you_mean
from rebuttal.formats.shared.declaration import Format, Shelf
from rebuttal.model.request import JUDGE, Seat
from rebuttal.model.run import Run
from rebuttal.request.seating import LABELS


def seats_again(
    run: Run, format: Format, specs: Sequence[str], tools: Mapping[str, Tool], shelf: Shelf
) -> list[Seat]:
    """Each spec is TOOL[:MODEL], for the next side in order, or ROLE=TOOL[:MODEL]."""
    seats = {role: _as_a_seat(seat) for role, seat in run.seats.items()}
    in_order = [spec for spec in specs if "=" not in spec]
    if len(in_order) > len(format.roles):
        raise UsageError(
            f"A {run.request.format} seats at most {len(format.roles)} tools, not {len(in_order)}."
        )
    for role, spec in zip(format.roles, in_order, strict=False):
        seat = seats.get(role) or _further_seat(role, format, list(seats.values()), shelf)
        seats[role] = _given_to(seat, spec, tools)
    for spec in specs:
        old, equals, new = spec.partition("=")
        for seat in _seats_called(old, run) if equals else ():
            seats[seat.role] = _given_to(seats[seat.role], new, tools)
    order = [*format.roles, format.defender, JUDGE]
    return sorted(seats.values(), key=lambda seat: order.index(seat.role))


def _as_a_seat(seat: Seat) -> Seat:
    """One that was replaced during the run is held as the event that replaced it."""
    return Seat(seat.role, seat.tool, seat.model, seat.label, seat.family, seat.brief, seat.stance)


def _further_seat(role: str, format: Format, seated: Sequence[Seat], shelf: Shelf) -> Seat:
    taken = {seat.label for seat in seated}
    label = next(label for label in LABELS.split() if label not in taken)
    roles = format.roles[: format.roles.index(role) + 1]
    return Seat(role, tool="", label=label, brief=format.briefs(roles, {}, shelf)[-1])


def _seats_called(name: str, run: Run) -> list[Seat]:
    seats = [seat for seat in run.seats.values() if seat.goes_by(name)]
    if not seats:
        raise UsageError(
            f'"{name}" is no tool or role of that run. '
            f"Seated: {', '.join(map(run.name, run.seats))}."
        )
    return seats


def _given_to(seat: Seat, spec: str, tools: Mapping[str, Tool]) -> Seat:
    """A tool that keeps its seat keeps its model, unless another is named."""
    name, _, model = spec.strip().partition(":")
    name = name.lower()
    if name not in tools:
        raise UsageError(f'There is no tool "{name}". {did_you_mean(name, tools)}')
    if model.startswith("-"):
        raise UsageError(f'"{model}" is not a model\'s name. Give the seat as {name}:MODEL.')
    if name == seat.tool and not model:
        return seat
    chosen = model or tools[name].model
    return replace(seat, tool=name, model=chosen, family=tools[name].family_of(chosen))
