"""Decides who sits where, and says what was picked."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rebuttal.agents import preferences
from rebuttal.agents.tools import host_tool
from rebuttal.errors import UsageError, did_you_mean
from rebuttal.formats import USUAL_FOR_MANY
from rebuttal.formats.shared.declaration import Format
from rebuttal.model.request import JUDGE, Seat
from rebuttal.request.choices import Choices
from rebuttal.request.options import Options
from rebuttal.request.settings import Settings

# No order, rank or product among them.
LABELS = "Heron Otter Marten Plover Stoat Egret Tapir Gannet Curlew Vole Oryx Dunlin"


class Seating:
    """Fills the seats that the user left open from the installed tools."""

    def __init__(
        self, options: Options, format: Format, choices: Choices, settings: Settings
    ) -> None:
        self.notices: list[str] = []
        self.warnings: list[str] = []
        self._options = options
        self._format = format
        self._choices = choices
        self._tools = settings.tools
        self._pool = settings.pickable

    def sides(self) -> list[Seat]:
        """The seats that argue with each other."""
        named, roles = self._choices.tools, self._format.roles
        if len(named) > len(roles):
            hint = f" For three to six, use --format {USUAL_FOR_MANY}." if len(roles) == 2 else ""
            raise UsageError(
                f"A {self._options.format} seats at most {len(roles)} tools, "
                f"not {len(named)}.{hint}"
            )
        specs = [*named, *self._picked_beside(named)]
        seats = [self._seat(role, spec) for role, spec in zip(roles, specs, strict=False)]
        for place, model in self._options.seat_models.items():
            seats[place] = self._seat(roles[place], f"{seats[place].tool}:{model}")
        if len({seat.spec for seat in seats}) == 1:
            self.warnings.append(
                f"{seats[0].spec} argues both sides. One model shares its own blind spots, "
                "so a second tool is better."
            )
        return seats

    def defender(self, role: str, sides: Sequence[Seat]) -> Seat:
        """The seat that answers the others: by default, the tool that wrote the work."""
        candidates = [self._choices.defender] if self._choices.defender else []
        if not self._all_local(sides):
            seated = {seat.tool for seat in sides}
            candidates += self._preferred()
            candidates += [name for name in self._pool if name not in seated]
        return self._seat(role, candidates[0] if candidates else sides[0].spec)

    def judges(self, debaters: Sequence[Seat]) -> list[Seat]:
        """The judge, then those who would take its seat if it could not answer."""
        if self._format.judge == "nobody":
            return []
        if self._choices.judge:
            return [self._seat(JUDGE, self._choices.judge)]
        seated: dict[str, str] = {}  # a tool judges with the model of its first seat
        for seat in debaters:
            seated.setdefault(seat.tool, seat.spec)
        tools = [] if self._all_local(debaters) else self._preferred()
        candidates = [seated.get(name, name) for name in (*tools, *seated)]

        if self._format.judge == "outsider":
            first = [name for name in tools if name not in seated]
        elif self._format.judge == "defender":
            first = [debaters[-1].spec]
        else:
            first = [seated.get(preferences.PREFERRED, debaters[0].spec)]
        return [self._seat(JUDGE, spec) for spec in dict.fromkeys(first + candidates)]

    def _picked_beside(self, named: Sequence[str]) -> list[str]:
        fewest = self._format.fewest
        wanted = fewest - len(named)
        if wanted <= 0:
            return []
        taken = {self._seat("", spec).tool for spec in named}
        free = [name for name in self._by_preference(named) if name not in taken]
        picked = free[:wanted]
        present = [*named, *picked]
        if not present:
            raise UsageError(self._nothing_installed())
        if len(present) < fewest and fewest > 2:
            raise UsageError(
                f"A {self._options.format} needs {fewest} tools, and only {', '.join(present)} "
                "can sit. Install another, or name models: --tools TOOL:MODEL,TOOL:MODEL,TOOL"
            )
        if len(present) < fewest:
            picked.append(present[0])  # a lone tool takes both seats
        self.notices.append(
            f"Picked {' and '.join(picked)} from the installed tools; --tools chooses others."
        )
        return picked

    def _by_preference(self, named: Sequence[str]) -> list[str]:
        first: Sequence[str | None] = []
        if self._format.second_opinions:
            first = preferences.SECOND_OPINIONS
        elif named:
            first = [host_tool()]  # "ask X too" means beside the tool that was asked
        return list(dict.fromkeys([*self._installed(first), *self._pool]))

    def _preferred(self) -> list[str]:
        return self._installed([host_tool(), preferences.PREFERRED])

    def _installed(self, names: Sequence[str | None]) -> list[str]:
        return [name for name in names if name and name in self._pool]

    def _all_local(self, seats: Sequence[Seat]) -> bool:
        """A debate among such tools is shown to no other vendor."""
        return all(self._tools[seat.tool].local for seat in seats)

    def _seat(self, role: str, spec: str) -> Seat:
        name, _, model = spec.strip().partition(":")
        name = name.lower()
        if name not in self._tools:
            raise UsageError(f'There is no tool "{name}". {did_you_mean(name, self._tools)}')
        tool = self._tools[name]
        chosen = model or self._options.tool_models.get(name) or tool.model
        if chosen and chosen.startswith("-"):
            raise UsageError(f'"{chosen}" is not a model\'s name. Give the seat as {name}:MODEL.')
        return Seat(role, name, chosen, family=tool.family_of(chosen))

    def _nothing_installed(self) -> str:
        api, local = preferences.PREFERRED_API, preferences.LOCAL_SERVER
        lines = ["No AI coding tool was found on PATH. Install one, and sign in to it:"]
        lines += [f"  {name}: {self._tools[name].install}" for name in preferences.MAIN_TOOLS]
        lines.append(
            f'Or seat a model: --tools {api},{api} or {local}:MODEL. "debate demo" needs none.'
        )
        return "\n".join(lines)


def labelled(seats: Sequence[Seat], material: str) -> list[Seat]:
    """Gives each seat a neutral name, if possible one that the topic and context do not use."""
    any_label = "|".join(LABELS.lower().split())
    used = set(re.findall(rf"\b(?:{any_label})\b", material.lower()))
    unused_first = sorted(LABELS.split(), key=lambda label: label.lower() in used)
    return [replace(seat, label=label) for seat, label in zip(seats, unused_first, strict=False)]
