"""Decides who sits where, and says what was picked."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import cycle, islice

from rebuttal.agents import preferences
from rebuttal.agents.nicknames import spec_for
from rebuttal.agents.tools import FAMILIES, Tool, host_tool
from rebuttal.errors import UsageError, did_you_mean
from rebuttal.formats import USUAL_FOR_MANY
from rebuttal.formats.shared.declaration import Format
from rebuttal.model.request import JUDGE, Seat
from rebuttal.request.choices import Choices
from rebuttal.request.options import Options
from rebuttal.request.settings import Settings
from rebuttal.text.words import and_list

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
        self._allowance = settings.allowance
        self._without = [self._known(name) for name in options.without]
        self._pool = self._kept(settings.pickable)
        self._refuse_to_seat_the_left_out()
        if self._without:
            self.notices.append(f"Left out: {', '.join(dict.fromkeys(self._without))}.")

    def sides(self) -> list[Seat]:
        """The seats that argue with each other."""
        named, roles = self._kept(self._choices.tools), self._format.roles
        if len(named) > len(roles):
            hint = f" For three to six, use --format {USUAL_FOR_MANY}." if len(roles) == 2 else ""
            raise UsageError(
                f"The {self._options.format} format seats at most {len(roles)} tools, "
                f"not {len(named)}.{hint}"
            )
        specs = [*named, *self._picked_beside(named)]
        seats = [self._seat(role, spec) for role, spec in zip(roles, specs, strict=False)]
        for place, model in self._options.seat_models.items():
            if place >= len(seats):
                raise UsageError(f"There is no second seat for {model}. Name it as TOOL:{model}.")
            seats[place] = self._seat(roles[place], f"{seats[place].tool}:{model}")
        for place, stance in enumerate(self._options.stances):
            seats[place] = replace(seats[place], stance=stance.strip())
        if len({seat.spec for seat in seats}) == 1 and self._format.fewest > 1:
            sides = "both sides" if len(seats) == 2 else "every side"
            self.warnings.append(
                f"{seats[0].spec} argues {sides}. One model shares its own blind spots, "
                "so a second tool is better."
            )
        return seats

    def defender(self, role: str, sides: Sequence[Seat]) -> Seat:
        """The seat that answers the others: by default, the tool that wrote the work."""
        candidates = self._kept([self._choices.defender])
        if not self._all_local(sides):
            seated = {seat.tool for seat in sides}
            candidates += self._preferred()
            candidates += [name for name in self._pool if name not in seated]
        return self._seat(role, candidates[0] if candidates else sides[0].spec)

    def judges(self, debaters: Sequence[Seat]) -> list[Seat]:
        """The judge, then those who would take its seat if it could not answer."""
        if self._format.judge == "nobody":
            if self._options.judge:
                self.warnings.append(
                    f"The {self._options.format} format has no judge, "
                    f"so {self._options.judge} does not judge."
                )
            return []
        named = self._kept([self._choices.judge])
        if named:
            return [self._seat(JUDGE, named[0])]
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
        """Tools for the seats that are still empty."""
        stances = len(self._options.stances)
        seats = max(self._format.fewest, stances)
        if len(named) >= seats:
            return []
        taken = {self._seat("", spec).tool for spec in named}
        free = [name for name in self._by_preference(named) if name not in taken]
        if stances and len(named) > 1:
            free = []  # those that were chosen sit twice, and no other vendor is brought in
        present = [*named, *free[: seats - len(named)]]
        if not present:
            raise UsageError(self._nothing_installed())
        if len(present) < seats and seats > 2 and not stances:
            raise UsageError(
                f"A {self._options.format} needs {seats} tools, and only {', '.join(present)} "
                "can sit. Install another, or name models: --tools TOOL:MODEL,TOOL:MODEL,TOOL"
            )
        picked = list(islice(cycle(present), len(named), seats))
        if free or len(named) < 2:
            self.notices.append(
                f"Picked {and_list(picked)} from the installed tools; --tools chooses others."
            )
        return picked

    def _by_preference(self, named: Sequence[str]) -> list[str]:
        first: Sequence[str | None] = []
        if self._format.second_opinions:
            first = preferences.SECOND_OPINIONS
        elif named:
            first = [host_tool()]  # "ask X too" means beside the tool that was asked
        names = list(dict.fromkeys([*self._installed(first), *self._pool]))
        if self._format.fewest == 1:  # the user has heard the host already
            names.sort(key=lambda name: name == host_tool())
        return names

    def _preferred(self) -> list[str]:
        return self._installed([host_tool(), preferences.PREFERRED])

    def _installed(self, names: Sequence[str | None]) -> list[str]:
        return [name for name in names if name and name in self._pool]

    def _all_local(self, seats: Sequence[Seat]) -> bool:
        """A debate among such tools is shown to no other vendor."""
        return all(self._tools[seat.tool].local for seat in seats)

    def _seat(self, role: str, spec: str) -> Seat:
        name, _, model = _spelt_out(spec, self._tools).partition(":")
        if name not in self._tools:
            raise UsageError(f'There is no tool "{name}". {did_you_mean(name, self._tools)}')
        tool = self._tools[name]
        chosen = model or self._options.tool_models.get(name) or tool.model
        if chosen and chosen.startswith("-"):
            raise UsageError(f'"{chosen}" is not a model\'s name. Give the seat as {name}:MODEL.')
        return Seat(role, name, chosen, family=tool.family_of(chosen))

    def _known(self, spec: str) -> str:
        """The tool or the vendor that is to be left out."""
        name = tool_in(spec, self._tools)
        if name not in self._tools and name not in FAMILIES:
            raise UsageError(f'There is no tool "{name}". {did_you_mean(name, self._tools)}')
        return name

    def _is_left_out(self, spec: str) -> bool:
        name, _, model = _spelt_out(spec, self._tools).partition(":")
        return name in self._tools and is_left_out(self._tools[name], model, self._without)

    def _kept(self, specs: Sequence[str | None]) -> list[str]:
        return [spec for spec in specs if spec and not self._is_left_out(spec)]

    def _refuse_to_seat_the_left_out(self) -> None:
        """The config's choices give way, but the user's own contradict each other."""
        options = self._options
        for spec in [*options.tools, options.judge, options.defender]:
            if spec and self._is_left_out(spec):
                raise UsageError(
                    f"{spec} is both given a seat and left out. Drop one of the two. "
                    "To keep a debater from judging, name another judge with --judge."
                )

    def _nothing_installed(self) -> str:
        if self._without:
            return (
                f"Without {', '.join(self._without)}, no installed tool is left to take a seat. "
                'Name one with --tools; "debate doctor" lists them.'
            )
        if self._allowance.names == ():
            return (
                f'No tool may be called here, by the "allow" in '
                f"{and_list(self._allowance.lists)}. A tool must be on every list to be seated."
            )
        if self._allowance.lists:
            return (
                f'The "allow" in {and_list(self._allowance.lists)} leaves no installed tool '
                f"that can be picked. {self._allowance.in_words} Install one, or name it with "
                "--tools."
            )
        api, local = preferences.PREFERRED_API, preferences.LOCAL_SERVER
        lines = ["No AI coding tool was found on PATH. Install one, and sign in to it:"]
        lines += [f"  {name}: {self._tools[name].install}" for name in preferences.MAIN_TOOLS]
        lines.append(
            f'Or seat a model: --tools {api},{api} or {local}:MODEL. "debate demo" needs none.'
        )
        return "\n".join(lines)


def tool_in(spec: str, tools: Collection[str]) -> str:
    """The name of the tool that a seat's spec means."""
    return _spelt_out(spec, tools).partition(":")[0]


def is_left_out(tool: Tool, model: str | None, without: Collection[str]) -> bool:
    """Whether `without` names the tool, or the vendor of the model that it would use."""
    return tool.name in without or tool.family_of(model or tool.model) in without


def _spelt_out(spec: str, tools: Collection[str]) -> str:
    """As TOOL or TOOL:MODEL, whatever the letter case, and for a nickname too."""
    name, colon, model = spec.strip().partition(":")
    name = name.lower()
    if name not in tools and not model:
        return spec_for(name) or name
    return name + colon + model


def labelled(seats: Sequence[Seat], material: str) -> list[Seat]:
    """Gives each seat a neutral name, if possible one that the topic and context do not use."""
    any_label = "|".join(LABELS.lower().split())
    used = set(re.findall(rf"\b(?:{any_label})\b", material.lower()))
    unused_first = sorted(LABELS.split(), key=lambda label: label.lower() in used)
    return [replace(seat, label=label) for seat, label in zip(seats, unused_first, strict=False)]
