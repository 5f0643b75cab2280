"""Lets a person at a terminal choose the seats and settings that the request left open."""

import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rebuttal.cli.asking import read_line
from rebuttal.errors import UsageError
from rebuttal.request.model import Request
from rebuttal.request.options import Options


def pick(options: Options, installed: list[str], prepare: Callable[[Options], Request], program: str) -> Options:
    """Each answer is tried on the whole request, so a wrong one gets the usual error and is asked again."""
    request = prepare(options)

    def ask(label: str, usual: str, change: Callable[[str], Options]) -> None:
        nonlocal options, request
        while (text := read_line(f"{label} [{usual}]: ")) != "":
            if text is None:
                raise KeyboardInterrupt
            try:
                request, options = prepare(change(text)), change(text)
                return
            except (UsageError, ValueError) as error:
                print(f"  {error if isinstance(error, UsageError) else 'Give a whole number.'}")

    def seated(place: int, prefix: str, text: str) -> Options:
        numbered = {str(number): name for number, name in enumerate(installed, 1)}
        return replace(
            options,
            tools=[*options.tools[:place], numbered.get(prefix + text, prefix + text), *options.tools[place + 1 :]],
        )

    print("Installed: " + "  ".join(f"{number}. {name}" for number, name in enumerate(installed, 1)))
    print("Enter accepts what is in brackets.")
    options = replace(options, tools=[seat.spec for seat in request.debaters])
    for place, seat in enumerate(request.debaters):
        ask(seat.role.capitalize(), seat.tool, partial(seated, place, ""))
    for place, seat in enumerate(request.debaters):
        ask(f"Model for {seat.tool}", seat.model or "its default", partial(seated, place, f"{seat.tool}:"))
    ask("Effort: low, medium, high or max", request.effort, lambda text: replace(options, effort=text.lower()))
    ask("Rounds", str(request.rounds), lambda text: replace(options, rounds=int(text)))
    ask(
        "Context: diff, file=PATH or none",
        " ".join(options.context) or "the project",
        lambda text: replace(options, context=[text]),
    )
    flags = ["--tools", ",".join(options.tools), "--effort", request.effort, "--rounds", str(request.rounds)]
    flags += ["--format", request.format] * (request.format != "challenge") + ["--judge", options.judge or ""] * bool(
        options.judge
    )
    flags += [word for spec in options.context for word in ("--context", spec)]
    print(f"\nTo skip these questions:\n  {program} {shlex.join(['run', request.topic, *flags])}\n")
    return options
