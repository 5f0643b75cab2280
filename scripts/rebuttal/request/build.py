"""Words, flags and config become one frozen request. Whatever is wrong is refused here, before any call."""

import os
import re
from dataclasses import replace
from pathlib import Path

from rebuttal.errors import UsageError, did_you_mean
from rebuttal.formats import Format, get_format
from rebuttal.request.context import gather, read_document, redacted
from rebuttal.request.model import EFFORTS, Context, Request
from rebuttal.request.options import Options
from rebuttal.request.seating import BRIEF_LIMIT, Seating, labelled
from rebuttal.request.settings import Settings
from rebuttal.request.words import Grammar, Words
from rebuttal.text.files import CONTEXT_LIMIT
from rebuttal.text.prose import clip
from rebuttal.text.redact import Redactor

DEEP_ROUNDS = 3
ONLY_IN = {
    "review": {
        "strategist": "--strategist",
        "critic_rounds": "--critic-rounds",
        "strategist_rounds": "--strategist-rounds",
        "lenses": "--lens",
        "revise": "--revise",
        "fail_on": "--fail-on",
    },
    "personas": {"personas": "--persona"},
}


def understood(options: Options, settings: Settings) -> Options:
    """The options with the request's words folded in. Flags win."""
    also_words = [name for name, tool in settings.tools.items() if not tool.picked]
    words = Grammar(settings.tools, also_words).parse(options.words) if options.words else Words()
    tools = options.tools or list(words.tools)
    format = options.format or ("panel" if len(tools) > 2 else words.format) or "challenge"
    deep = DEEP_ROUNDS if words.deep and format == "challenge" else None
    return replace(
        options,
        words="",
        topic=options.topic or words.topic,
        tools=tools,
        format=format,
        judge=options.judge or words.judge,
        effort=options.effort or words.effort,
        rounds=next((rounds for rounds in (options.rounds, words.rounds, deep) if rounds is not None), None),
    )


def build_request(options: Options, settings: Settings, folder: str, redact: Redactor) -> Request:
    options = understood(options, settings)
    name = options.format or ""
    format = get_format(name)
    _check(options, name)
    warnings = list(settings.warnings)
    limit = settings.get("limits.context", CONTEXT_LIMIT)
    context = gather(options, folder, limit, redact, warnings)
    if name == "review" and not any(item.kind == "plan" for item in context):
        options, context = _with_a_plan(options, context, redact, warnings)
    topic = redacted(options.topic.strip(), "The topic", redact, warnings) or _title(context, name)
    if len(topic.encode()) > limit:
        raise UsageError("The topic is past the limit for context. Give less, or raise limits.context in the config.")
    if topic.lower().strip(".?!") in ("this", "it", "that") and not context:
        warnings.append(f'The debaters cannot know what "{topic}" is. Say it in full, or add --context.')
    seating = Seating(options, format, settings)
    debaters = [replace(seat, brief=redact(seat.brief)) for seat in seating.debaters()]
    debaters = labelled(debaters, "\n".join([topic, *(item.text for item in context)]))
    judges = seating.judges(debaters)
    effort = options.effort or settings.get("effort") or format.effort
    reviewing = name == "review"
    rounds = _rounds(options, settings, format, "critic_rounds" if reviewing else "rounds")
    instructions = options.system_prompt_file and read_document(options.system_prompt_file, BRIEF_LIMIT)
    request = Request(
        name,
        topic,
        (*debaters, *judges[:1]),
        rounds,
        effort,
        folder,
        strategist_rounds=_rounds(options, settings, format, "strategist_rounds") if reviewing else None,
        rounds_given=options.rounds is not None or settings.get("rounds") is not None,
        spare_judges=tuple(judges) if judges[1:] else (),
        both_orders=effort != "low",
        context=context,
        instructions=redact(instructions or "").strip(),
        no_repo=options.no_repo or "none" in options.context,
        web=options.web,
        no_questions=options.no_questions,
        revise=options.revise,
        on_failure=options.on_failure or "stop",
        fail_on=options.fail_on,
        max_calls=options.max_calls,
        max_minutes=options.max_minutes,
        max_cost=options.max_cost,
        temperature=options.temperature,
        config=options.config and os.path.abspath(os.path.expanduser(options.config)),
        output=options.output,
        notices=tuple(seating.notices),
        warnings=(*warnings, *seating.warnings),
    )
    return _budgeted(_with_tool_warnings(request, settings), format)


def _check(options: Options, name: str) -> None:
    if options.effort is not None and options.effort not in EFFORTS:
        raise UsageError(f'There is no effort "{options.effort}". {did_you_mean(options.effort, EFFORTS)}')
    for format, flags in ONLY_IN.items():
        for option, flag in flags.items():
            if name != format and getattr(options, option):
                raise UsageError(f"{flag} belongs to the {format} format, and this is a {name}. Add --format {format}.")
    if not options.topic.strip() and name != "review":
        raise UsageError('There is no topic. Say what to debate: debate "codex vs gemini about caching"')
    if options.output and options.plan and os.path.realpath(options.output) == os.path.realpath(options.plan):
        raise UsageError(f"--output would overwrite the plan, {options.plan}. Name another file.")


def _with_a_plan(
    options: Options, context: tuple[Context, ...], redact: Redactor, warnings: list[str]
) -> tuple[Options, tuple[Context, ...]]:
    """A review that names no plan's file reviews its first context, else its own words."""
    if context:
        return options, (replace(context[0], kind="plan"), *context[1:])
    if not options.topic.strip():
        raise UsageError("There is no plan to review. Give its file: debate review plan.md")
    return replace(options, topic=""), (
        Context("plan", "plan.md", redacted(options.topic, "The plan", redact, warnings)),
    )


def _title(context: tuple[Context, ...], name: str) -> str:
    if not context:
        raise UsageError(f"There is no topic for the {name}.")
    heading = re.search(r"^#{1,2} +(\S.*)", context[0].text[:2000], re.MULTILINE)
    return f"Review of {Path(context[0].name).name}" + (f": {clip(heading[1], 80)}" if heading else "")


def _rounds(options: Options, settings: Settings, format: Format, key: str) -> int:
    usual, least, most = format.rounds
    asked = next((each for each in (getattr(options, key), options.rounds) if each is not None), None)
    if asked is None:
        configured = settings.get(f"review.{key}") or settings.get("rounds")
        usual = (format.unattended_rounds if options.no_questions else None) or usual
        return max(least, min(configured or usual, most))
    if not isinstance(asked, int) or not least <= asked <= most:
        raise UsageError(f"A {options.format} takes {least} to {most} rounds, not {asked}.")
    return asked


def _with_tool_warnings(request: Request, settings: Settings) -> Request:
    tools = [settings.tools[name] for name in dict.fromkeys(seat.tool for seat in request.seats)]
    warnings = list(request.warnings)
    if request.max_cost and (unseen := [tool.name for tool in tools if not tool.reports_cost]):
        warnings.append(f"--max-cost cannot see what {', '.join(unseen)} may spend: no cost is reported.")
    if request.temperature is not None and (deaf := [tool.name for tool in tools if not tool.takes_temperature]):
        warnings.append(f"The temperature does not apply to {', '.join(deaf)}: there is no such setting.")
    return replace(request, warnings=tuple(warnings))


def _budgeted(request: Request, format: Format) -> Request:
    if budget := request.max_calls:
        openings = len(request.debaters)
        once = replace(request, both_orders=False)
        if budget < (least := openings + format.verdict_calls(once)):
            raise UsageError(f"--max-calls {budget} cannot pay for a turn each and a verdict. Give at least {least}.")
        if budget < openings + format.verdict_calls(request):
            request = replace(
                once, warnings=(*request.warnings, f"With {budget} calls the judge rules in one order only.")
            )
    most = format.arguing_calls(request) + format.verdict_calls(request)
    return replace(request, most_calls=min(most, request.max_calls or most))
