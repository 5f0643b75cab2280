"""Shows a person at a terminal the seats that were picked, and lets them choose others."""

import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rebuttal.cli.asking import read_line
from rebuttal.cli.options import specs_in
from rebuttal.errors import UsageError
from rebuttal.formats import USUAL, presentation_of
from rebuttal.model.request import Request
from rebuttal.request.options import Options
from rebuttal.views.state import plan

AGREEING = ("", "y", "yes", "ok")
DECLINING = ("n", "no", "q", "quit")
MORE = ("m", "more")


class Picker:
    """Each answer is tried on the whole request, so a wrong one gets the usual error."""

    def __init__(
        self, options: Options, installed: list[str], prepare: Callable[[Options], Request]
    ) -> None:
        self._prepare = prepare
        self._numbered = {str(number): name for number, name in enumerate(installed, 1)}
        self._request = prepare(options)
        self._options = options

    def ask(self, program: str) -> Options:
        """One question, unless the answer asks for more. Declining is the same as Ctrl-C."""
        request = self._request
        listed = [f"{number}. {name}" for number, name in self._numbered.items()]
        print("\n".join(plan(request, request.seats, presentation_of(request.format))))
        for warning in request.warnings:
            print(f"Warning: {warning}")
        print(f"Installed: {'  '.join(listed)}")
        while True:
            text = read_line('Start? (Enter: yes; or name other tools, or "more" for settings) ')
            if text is None or text.lower() in DECLINING:
                print("Nothing was started.")
                raise KeyboardInterrupt
            if text.lower() in MORE:
                return self._ask_everything(program)
            if text.lower() in AGREEING or self._accepts(self._with_tools, text):
                return self._options

    def _ask_everything(self, program: str) -> Options:
        """Asks for each setting, then prints the command that would have skipped them."""
        self._options = replace(self._options, tools=[seat.spec for seat in self._request.debaters])
        print("Enter accepts what is in brackets.")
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
            if not text or self._accepts(change, text):
                return

    def _accepts(self, change: Callable[[str], Options], text: str) -> bool:
        """Makes the change, or says what is wrong with it."""
        try:
            options = change(text)
            self._request = self._prepare(options)
        except UsageError as error:
            print(f"  {error}")
            return False
        self._options = options
        return True

    def _with_tools(self, text: str) -> Options:
        """Reads "2,3", "A B" or "A vs B". More than the usual format seats make a panel."""
        names = [name for name in specs_in(text.split()) if name not in ("vs", "and")]
        options = replace(self._options, tools=[self._numbered.get(name, name) for name in names])
        return replace(options, format=None) if options.format == USUAL else options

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
        for name in options.without:
            words += ["--without", name]
        for stance in options.stances:
            words += ["--stance", stance]
        for spec in options.context:
            words += ["--context", spec]
        return words
