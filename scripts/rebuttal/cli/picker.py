"""Lets a person at a terminal choose the seats and settings that the request left open."""

import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rebuttal.cli.asking import read_line
from rebuttal.errors import UsageError
from rebuttal.formats import USUAL
from rebuttal.model.request import Request
from rebuttal.request.options import Options


class Picker:
    """Each answer is tried on the whole request, so a wrong one gets the usual error."""

    def __init__(
        self, options: Options, installed: list[str], prepare: Callable[[Options], Request]
    ) -> None:
        self._prepare = prepare
        self._numbered = {str(number): name for number, name in enumerate(installed, 1)}
        self._request = prepare(options)
        self._options = replace(options, tools=[seat.spec for seat in self._request.debaters])

    def ask(self, program: str) -> Options:
        """Asks each question, then prints the command that would have skipped them."""
        listed = [f"{number}. {name}" for number, name in self._numbered.items()]
        print(f"Installed: {'  '.join(listed)}\nEnter accepts what is in brackets.")
        for place, seat in enumerate(self._request.debaters):
            self._ask(seat.role.capitalize(), seat.tool, partial(self._with_tool, place))
        for place, seat in enumerate(self._request.debaters):
            usual = seat.model or "its default"
            self._ask(f"Model for {seat.tool}", usual, partial(self._with_model, place))
        self._ask("Effort: low, medium, high or max", self._request.effort, self._with_effort)
        self._ask("Rounds", str(self._request.rounds), self._with_rounds)
        context = " ".join(self._options.context) or "the project"
        self._ask("Context: diff, file=PATH or none", context, self._with_context)
        print(f"\nTo skip these questions:\n  {program} {shlex.join(self._arguments())}\n")
        return self._options

    def _ask(self, label: str, usual: str, change: Callable[[str], Options]) -> None:
        while True:
            text = read_line(f"{label} [{usual}]: ")
            if text is None:
                raise KeyboardInterrupt
            if not text:
                return
            try:
                options = change(text)
                self._request = self._prepare(options)
            except UsageError as error:
                print(f"  {error}")
            else:
                self._options = options
                return

    def _with_tool(self, place: int, text: str) -> Options:
        tools = list(self._options.tools)
        tools[place] = self._numbered.get(text, text)
        return replace(self._options, tools=tools)

    def _with_model(self, place: int, text: str) -> Options:
        return self._with_tool(place, f"{self._request.debaters[place].tool}:{text}")

    def _with_effort(self, text: str) -> Options:
        return replace(self._options, effort=text.lower())

    def _with_rounds(self, text: str) -> Options:
        try:
            return replace(self._options, rounds=int(text))
        except ValueError:
            raise UsageError("Give a whole number.") from None

    def _with_context(self, text: str) -> Options:
        return replace(self._options, context=[text])

    def _arguments(self) -> list[str]:
        options, request = self._options, self._request
        words = ["run", request.topic, "--tools", ",".join(options.tools)]
        words += ["--effort", request.effort, "--rounds", str(request.rounds)]
        if request.format != USUAL:
            words += ["--format", request.format]
        if options.judge:
            words += ["--judge", options.judge]
        for spec in options.context:
            words += ["--context", spec]
        return words
