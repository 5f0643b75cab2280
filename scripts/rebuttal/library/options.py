"""Turns a program's input into `Options`, as `cli/options.py` does with flags."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from rebuttal.errors import UsageError, did_you_mean
from rebuttal.formats import USUAL, USUAL_FOR_MANY, USUAL_IN_THE_LIBRARY
from rebuttal.library.checks import CheckedChange, CheckedDebate, CheckedInput, Texts, checked
from rebuttal.library.records import ChangeInput, DebateInput
from rebuttal.request.options import Options
from rebuttal.service import vocabulary


def options_of_a_debate(debate: DebateInput) -> Options:
    """Its question is a topic, and none of its words an instruction."""
    given = checked(CheckedDebate, debate, "DebateInput")
    if not given.question.strip():
        raise UsageError("DebateInput.question is empty. Give the topic to debate.")
    instructions = given.system_prompt_file
    return replace(
        _shared(given, _format_of(given)),
        topic=given.question,
        rounds=given.rounds,
        stances=given.stances,
        system_prompt_file=str(instructions) if instructions else None,
    )


def options_of_a_change(change: ChangeInput) -> Options:
    """With no change named, the usual one is taken."""
    given = checked(CheckedChange, change, "ChangeInput")
    options = _shared(given, vocabulary.format_for("change"))
    focus: dict[str, object] = {"focus": given.focus} if given.focus else {}
    return replace(options, target=change.target, comment=given.comment, own=options.own | focus)


def _format_of(given: CheckedDebate) -> str:
    """The library's default takes no stances, so it gives way to the command line's."""
    if given.format and not (given.stances and given.format == USUAL_IN_THE_LIBRARY):
        return given.format
    seats = max(len(given.tools), len(given.stances))
    return USUAL if seats <= len(vocabulary.get_format(USUAL).roles) else USUAL_FOR_MANY


def _shared(given: CheckedInput, format: str) -> Options:
    is_a_path = isinstance(given.context, Path)
    files = [given.context, *given.files] if is_a_path else given.files
    return Options(
        format=format,
        own=_own_options(given.options, format) if given.options else {},
        tools=given.tools,
        without=given.without,
        judge=given.judge,
        effort=given.effort,
        probes=given.probes,
        context=[f"file={each}" if isinstance(each, Path) else str(each) for each in files],
        context_text="" if is_a_path else str(given.context or ""),
        exclude=given.exclude,
        no_repo=given.no_repo,
        web=given.web,
        fail_on=given.fail_on,
        fail_at=given.fail_at,
    )


def _own_options(given: Mapping[str, object], format: str) -> dict[str, object]:
    """A format's own options, each held to the type of its default."""
    options = vocabulary.get_format(format).options
    defaults = {option.name: option.default for option in options if option.flag or option.is_saved}
    defaults |= {option.name: option.default for option in options if option.shapes_briefs}
    own = {}
    for name, value in given.items():
        if name not in defaults:
            hint = did_you_mean(name, defaults) if defaults else "It has none."
            raise UsageError(f'The {format} format has no option "{name}". {hint}')
        kind = Texts if isinstance(defaults[name], list) else type(defaults[name])
        try:
            own[name] = TypeAdapter(kind).validate_python(value)
        except ValidationError as error:
            cause = error.errors()[0]["msg"]
            raise UsageError(f'options["{name}"] is {value!r:.80}. {cause}.') from None
    return own
