"""Decides who sits where, and says what was picked."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from rebuttal.agents.tools import API_TRANSPORTS, host_tool
from rebuttal.engine.templates import BUILT_IN
from rebuttal.errors import UsageError, did_you_mean
from rebuttal.formats import Format
from rebuttal.request.context import read_document
from rebuttal.request.model import JUDGE, STRATEGIST, Seat
from rebuttal.request.options import Options
from rebuttal.request.settings import Settings, is_path

# No order, rank or product among them.
LABELS = ("Heron", "Otter", "Marten", "Plover", "Stoat", "Egret", "Tapir", "Gannet", "Curlew", "Vole", "Oryx", "Dunlin")
USUAL_CRITICS = ("gemini", "codex")
USUAL_LENSES = ("design", "operations", "simplicity", "security")
BRIEF_LIMIT = 50 * 1024


def installed(settings: Settings) -> list[str]:
    return [name for name, tool in settings.tools.items() if tool.transport not in API_TRANSPORTS and tool.available]


class Seating:
    def __init__(self, options: Options, format: Format, settings: Settings) -> None:
        self.options = options
        self.format = format
        self.settings = settings
        self.reviewing = format.judge == "strategist"
        self.pool = [name for name in installed(settings) if settings.tools[name].picked]
        self.host = [name for name in [host_tool()] if name in self.pool and name]
        self.notices: list[str] = []
        self.warnings: list[str] = []

    def debaters(self) -> list[Seat]:
        options, format = self.options, self.format
        named = options.tools or self.settings.get("review.critics" if self.reviewing else "debaters", [])
        if not options.tools:
            named = named[: len(format.roles)]
        if len(named) > len(format.roles):
            hint = " For three to six, use --format panel." if len(format.roles) == 2 else ""
            raise UsageError(f"A {options.format} seats at most {len(format.roles)} tools, not {len(named)}.{hint}")
        specs = [*named, *self._others(named)]
        seats = [self._seat(role, spec) for role, spec in zip(format.roles, specs, strict=False)]
        for place, model in options.seat_models.items():
            seats[place] = self._seat(seats[place].role, f"{seats[place].tool}:{model}")
        if len({seat.spec for seat in seats}) == 1:
            self.warnings.append(
                f"{seats[0].spec} argues both sides. One model shares its own blind spots, so a second tool is better."
            )
        seats = [replace(seat, brief=brief) for seat, brief in zip(seats, self._briefs(seats), strict=True)]
        return seats + ([self._strategist(seats)] if self.reviewing else [])

    def _others(self, named: Sequence[str]) -> list[str]:
        wanted = self.format.fewest - len(named)
        if wanted <= 0:
            return []
        taken = {self._seat("", spec).tool for spec in named}
        first = [name for name in USUAL_CRITICS if name in self.pool] if self.reviewing else self.host if named else []
        picked = [name for name in dict.fromkeys(first + self.pool) if name not in taken][:wanted]
        if not named and not picked:
            raise UsageError(self._nothing_installed())
        if len(picked) < wanted and self.format.fewest > 2:
            raise UsageError(
                f"A {self.options.format} needs {self.format.fewest} tools, and only {', '.join([*named, *picked])} "
                "can sit. Install another, or name models: --tools claude:opus,claude:sonnet,codex"
            )
        picked += [[*named, *picked][0]] * (wanted - len(picked))
        self.notices.append(f"Picked {' and '.join(picked)} from the installed tools; --tools chooses others.")
        return picked

    def _nothing_installed(self) -> str:
        ways = "".join(f"\n  {name}: {self.settings.tools[name].install}" for name in ("claude", "codex", "gemini"))
        return (
            f"No AI coding tool was found on PATH. Install one, and sign in to it:{ways}\n"
            'Or seat a model: --tools anthropic,anthropic or ollama:MODEL. "debate demo" needs none.'
        )

    def _seat(self, role: str, spec: str) -> Seat:
        name, _, model = spec.strip().partition(":")
        name = name.lower()
        if name not in self.settings.tools:
            raise UsageError(f'There is no tool "{name}". {did_you_mean(name, self.settings.tools)}')
        tool = self.settings.tools[name]
        chosen = model or self.options.tool_models.get(name) or tool.model
        if chosen and chosen.startswith("-"):
            raise UsageError(f'"{chosen}" is not a model\'s name. Give the seat as {name}:MODEL.')
        return Seat(role, name, chosen, family=tool.family_of(chosen))

    def _strategist(self, critics: Sequence[Seat]) -> Seat:
        named = self.options.strategist or self.settings.get("review.strategist")
        named = named or os.environ.get("ADVERSARIAL_CRITIQUE_STRATEGIST")
        unseated = [name for name in self.pool if name not in {seat.tool for seat in critics}]
        usual = [] if self._all_local(critics) else [*self.host, *(["claude"] * ("claude" in self.pool)), *unseated]
        return self._seat(STRATEGIST, named or [*usual, critics[0].spec][0])

    def _all_local(self, seats: Sequence[Seat]) -> bool:
        return all(self.settings.tools[seat.tool].local for seat in seats)

    def judges(self, debaters: Sequence[Seat]) -> list[Seat]:
        """The judge, then those who would take its seat if it could not answer."""
        if self.format.judge == "nobody":
            return []
        named = (
            self.options.judge or (self.reviewing and self.settings.get("review.judge")) or self.settings.get("judge")
        )
        if named:
            return [self._seat(JUDGE, named)]
        outside = [] if self._all_local(debaters) else [*self.host, *(["claude"] * ("claude" in self.pool))]
        seated = {seat.tool: seat.spec for seat in reversed(debaters)}
        specs = [seated.get(name, name) for name in (*outside, *(seat.tool for seat in debaters))]
        preferred = {
            "outsider": [spec for spec in specs if spec not in seated.values()],
            "debater": [seated.get("claude", debaters[0].spec)],
            "strategist": [debaters[-1].spec],
        }[self.format.judge]
        return [self._seat(JUDGE, spec) for spec in dict.fromkeys(preferred + specs)]

    def _briefs(self, seats: Sequence[Seat]) -> list[str]:
        options = self.options
        if self.reviewing:
            chosen = options.lenses or self.settings.get("review.lenses", [])
            if len(chosen) > len(seats):
                raise UsageError(f"There are {len(chosen)} lenses for {len(seats)} critics. Seat more with --tools.")
            lenses = [*chosen, *[name for name in USUAL_LENSES if name not in chosen] * len(seats)]
            return [_lens(name) for name in lenses[: len(seats)]]
        if options.format != "personas":
            return [""] * len(seats)
        personas = {seat.role: str(BUILT_IN / f"personas/{seat.role}.md") for seat in seats} | self.settings.get(
            "personas", {}
        )
        briefs = {role: read_document(text, BRIEF_LIMIT) if is_path(text) else text for role, text in personas.items()}
        for place, value in enumerate(options.personas):
            role, path = value.split("=", 1) if "=" in value else (seats[place % len(seats)].role, value)
            if role not in briefs:
                raise UsageError(f'There is no persona "{role}". {did_you_mean(role, briefs)}')
            briefs[role] = read_document(path, BRIEF_LIMIT)
        return [briefs[seat.role].strip() for seat in seats]


def _lens(name: str) -> str:
    known = {path.stem: str(path) for path in sorted((BUILT_IN / "lenses").glob("*.md"))}
    if name not in known and not is_path(name) and not os.path.isfile(name):
        raise UsageError(f'There is no lens or file "{name}". {did_you_mean(name, known)}')
    return read_document(known.get(name, name), BRIEF_LIMIT).strip()


def labelled(seats: Sequence[Seat], material: str) -> list[Seat]:
    """Gives each seat a neutral name, if possible one that the topic and context do not use."""
    material = material.lower()
    free = sorted(
        LABELS, key=lambda label: label.lower() in material and bool(re.search(rf"\b{label.lower()}\b", material))
    )
    return [replace(seat, label=label) for seat, label in zip(seats, free, strict=False)]
