"""Settles each choice that a flag, the config and the format's default could all make."""

import os
from collections.abc import Sequence
from typing import Any, cast

from rebuttal.errors import UsageError
from rebuttal.formats import all_formats, format_for
from rebuttal.formats.shared.declaration import Format
from rebuttal.formats.shared.options import Chosen, Option
from rebuttal.request.config import Config
from rebuttal.request.options import Options


class Choices:
    """A flag beats the config, and in each a format's own option beats the common one."""

    def __init__(self, options: Options, config: Config, name: str, format: Format) -> None:
        self._options = options
        self._config = config
        self._name = name
        self._format = format
        self._section = config.of_format(name)
        self._refuse_another_formats_flags()

    @property
    def own(self) -> Chosen:
        """The format's own options, where they were set."""
        chosen = {}
        for option in self._format.options:
            value = self._rounds(option) if option.counts_rounds else self._value(option)
            if value is not None:
                chosen[option.name] = value
        return chosen

    @property
    def rounds(self) -> int:
        """The most rounds, within the format's range."""
        return self._rounds(self._standing_for("rounds"))

    @property
    def own_rounds_given(self) -> tuple[str, ...]:
        """The names of the format's own counts of rounds that a flag or the config sets."""
        counts = [option for option in self._format.options if option.counts_rounds]
        return tuple(option.name for option in counts if self._value(option) is not None)

    @property
    def warnings(self) -> list[str]:
        """What the user asked for, and may regret."""
        enough = self._format.rounds.enough
        if self.rounds >= enough:
            return []
        return [
            f"With {self.rounds} rounds, a {self._name} may have no turn left in which to finish. "
            f"Give at least {enough}."
        ]

    @property
    def tools(self) -> Sequence[str]:
        """The tools that were named for the debaters' seats. The config may name too many."""
        if self._options.tools:
            return self._options.tools
        named = cast(list[str], self._own_value("tools")) or self._config.debaters
        return named[: len(self._format.roles)]

    @property
    def defender(self) -> str | None:
        """The tool that was named to answer the objections."""
        return self._options.defender or cast(str | None, self._own_value("defender"))

    @property
    def judge(self) -> str | None:
        """The tool that was named to judge."""
        own = cast(str | None, self._own_value("judge"))
        return self._options.judge or own or self._config.judge

    def _standing_for(self, purpose: str) -> Option[Any] | None:
        return next((each for each in self._format.options if each.stands_for == purpose), None)

    def _own_value(self, purpose: str) -> object:
        option = self._standing_for(purpose)
        return option and self._value(option)

    def _value(self, option: Option[Any]) -> object:
        if option.name in self._options.own:
            return self._options.own[option.name]
        return self._section.get(option.name, os.environ.get(option.variable) or None)

    def _rounds(self, option: Option[int] | None) -> int:
        """A number that was asked for must be in range. One from the config is held to it."""
        rounds = self._format.rounds
        name = option.name if option else ""
        asked = self._options.own.get(name, self._options.rounds)
        if asked is None:
            configured = cast(int | None, self._section.get(name)) or self._config.rounds
            unattended = rounds.unattended if self._options.no_questions else None
            wanted = configured or unattended or rounds.usual
            return max(rounds.least, rounds.enough, min(wanted, rounds.most))
        if not isinstance(asked, int) or not rounds.least <= asked <= rounds.most:
            allowed = f"{rounds.least} to {rounds.most} rounds" if rounds.most > 1 else "1 round"
            raise UsageError(f"The {self._name} format takes {allowed}, not {asked}.")
        return asked

    def _refuse_another_formats_flags(self) -> None:
        ours = {option.name for option in self._format.options}
        for name, format in all_formats().items():
            for option in format.options:
                if option.name in self._options.own and option.name not in ours:
                    raise self._misplaced(option.flag, name)
        gates = {"--fail-on": self._options.fail_on, "--fail-at": self._options.fail_at}
        for flag, value in gates.items():
            if value and not self._format.has_outcome:
                raise self._misplaced(flag, format_for("plan"))

    def _misplaced(self, flag: str, owner: str) -> UsageError:
        return UsageError(
            f"{flag} belongs to the {owner} format, and this is a {self._name}. "
            f"Add --format {owner}."
        )
