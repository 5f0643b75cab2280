"""Turns the flags of a new run into `Options`."""

from argparse import Namespace

from rebuttal.cli.invocation import Invocation
from rebuttal.model.change import Target
from rebuttal.request.options import Options
from rebuttal.request.targets import one_target
from rebuttal.service import vocabulary


def options_from(call: Invocation) -> Options:
    """All but the request's words and the plan's file, which each subcommand reads its own way."""
    args = call.args
    format, rounds = _format_and_rounds(args)
    unattended = not args.host and not call.at_a_terminal
    in_ci = bool(args.fail_on or args.fail_at) and unattended
    return Options(
        plan="-" if args.stdin else None,
        target=_target(args),
        comment=args.comment,
        format=format,
        own=_formats_own(args),
        tools=specs_in(args.tools),
        without=specs_in(args.without),
        stances=args.stance,
        judge=args.judge,
        rounds=rounds,
        effort=args.effort,
        seat_models=_seat_models(args),
        tool_models=_tool_models(args),
        context=args.context,
        exclude=args.exclude,
        system_prompt_file=args.system_prompt_file,
        request_file=args.request_file,
        no_repo=args.no_repo,
        web=args.web,
        probes=args.probes,
        no_questions=args.no_questions or in_ci,
        unattended=unattended,
        on_failure=args.on_failure,
        fail_on=args.fail_on,
        fail_at=args.fail_at,
        max_calls=args.max_calls,
        max_minutes=args.max_minutes,
        max_cost=args.max_cost,
        temperature=args.temperature,
        config=args.config,
        output=args.output,
        runs_dir=args.runs_dir,
        warnings=args.warnings,
    )


def _format_and_rounds(args: Namespace) -> tuple[str | None, int | None]:
    """A format's own name for --rounds chooses that format, and --stdin one that takes a plan."""
    for name in vocabulary.all_formats():
        rounds = getattr(args, f"rounds of {name}", None)
        if rounds is not None:
            return args.format or name, rounds if args.rounds is None else args.rounds
    if args.stdin and not args.format:
        return vocabulary.format_for("plan"), args.rounds
    return args.format, args.rounds


def _target(args: Namespace) -> Target | None:
    uncommitted = "" if args.uncommitted else None
    return one_target(
        {"uncommitted": uncommitted, "branch": args.base, "commit": args.commit, "pr": args.pr}
    )


def _formats_own(args: Namespace) -> dict[str, object]:
    given = {name: getattr(args, f"option {name}") for name in vocabulary.flagged_options()}
    return {name: value for name, value in given.items() if value not in (None, [])}


def specs_in(lists: list[str]) -> list[str]:
    """Each TOOL or TOOL:MODEL in arguments such as "A,B"."""
    specs = ",".join(lists).split(",")
    return [spec.strip() for spec in specs if spec.strip()]


def _seat_models(args: Namespace) -> dict[int, str]:
    models = {}
    for format in vocabulary.all_formats().values():
        for place, role in enumerate(format.roles):
            model = getattr(args, f"model_{role}", None)
            if model:
                models[place] = model
    return models


def _tool_models(args: Namespace) -> dict[str, str]:
    given = {tool: getattr(args, f"{tool}_model") for tool in vocabulary.MAIN_TOOLS}
    return {tool: model for tool, model in given.items() if model}
