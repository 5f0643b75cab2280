"""`run`, `review` and `demo`: the subcommands that begin a run."""

import json
import os
from argparse import Namespace
from dataclasses import replace

from rebuttal import api
from rebuttal.cli.arguments import MODEL_FLAGS
from rebuttal.cli.asking import topic_from_an_editor
from rebuttal.cli.common import at_a_terminal, output_path, program, refuse_extra_words
from rebuttal.cli.driving import drive
from rebuttal.errors import UsageError
from rebuttal.request.build import understood
from rebuttal.request.model import Request
from rebuttal.request.options import Options
from rebuttal.request.seating import installed
from rebuttal.request.settings import Settings, load_settings
from rebuttal.runs import store
from rebuttal.surroundings import refuse_a_sandbox
from rebuttal.text.prose import clip
from rebuttal.views import kind_of
from rebuttal.views.result import dry_run
from rebuttal.views.state import plan

SAME_NAME = """
    judge strategist critic_rounds strategist_rounds effort context system_prompt_file no_repo web revise on_failure
    fail_on max_calls max_minutes max_cost temperature config runs_dir
"""


def _options(args: Namespace) -> Options:
    in_ci = bool(args.fail_on) and not args.host and not at_a_terminal(args)
    return Options(
        **{name: getattr(args, name) for name in SAME_NAME.split()},
        plan="-" if args.stdin else None,
        format=args.format or ("consensus" if args.max_rounds is not None else "review" if args.stdin else None),
        tools=[spec.strip() for each in args.tools for spec in each.split(",") if spec.strip()],
        rounds=args.max_rounds if args.rounds is None else args.rounds,
        seat_models={place: model for place, model in enumerate([args.model_proposer, args.model_challenger]) if model},
        tool_models={tool: model for tool in MODEL_FLAGS if (model := getattr(args, f"{tool}_model"))},
        lenses=[name for each in args.lens for name in ([each] if os.path.exists(each) else each.split(","))],
        personas=args.persona,
        no_questions=args.no_questions or in_ci,
    )


def do_run(args: Namespace) -> int:
    options = _options(args)
    if options.format == "review" and os.path.isfile(args.words[0]):
        return _start(args, replace(options, plan=args.words[0]))
    return _start(args, replace(options, words=args.words[0]))


def do_review(args: Namespace) -> int:
    refuse_extra_words(args)
    if args.stdin and args.words not in ([], ["-"]):
        raise UsageError("Give the plan as a file or with --stdin, not both.")
    if not (args.words or args.stdin or args.context):
        raise UsageError("There is no plan to review. Give its file, or - for standard input: debate review plan.md")
    options = _options(args)
    return _start(args, replace(options, format="review", plan=next(iter(args.words), options.plan)))


def do_demo(args: Namespace) -> int:
    from rebuttal import demo

    refuse_extra_words(args, 0)
    settings = Settings(tools=demo.speakers())
    return _begin(args, demo.request(os.getcwd()), settings, [])


def _start(args: Namespace, options: Options) -> int:
    if not args.dry_run:
        refuse_a_sandbox()
    api.install_extra = args.launcher and args.launcher.install_extra
    settings = load_settings(os.getcwd(), args.config)
    options = understood(replace(options, output=args.output), settings)
    if at_a_terminal(args) and not args.dry_run:
        if not options.topic and options.format == "consensus":
            options.topic = topic_from_an_editor()
        open_seats = not (options.tools or settings.get("debaters")) and options.format not in ("review", "dialogue")
        if open_seats and not (args.yes or args.quiet):
            from rebuttal.cli.picker import pick

            options = pick(
                options,
                installed(settings),
                lambda each: api.ready(api.prepare(each, settings), settings),
                program(args),
            )
    return _begin(args, api.prepare(options, settings), settings, options.context)


def _begin(args: Namespace, request: Request, settings: Settings, context: list[str]) -> int:
    if args.output:
        if not kind_of(args.output) and request.format != "consensus":  # aidebate writes JSON to any name
            raise UsageError(
                f"--output goes by the ending, and {args.output} has none of .md, .json, .html or .adr.md."
            )
        request = replace(request, output=output_path(args.output))
    if not args.dry_run:
        request = api.ready(request, settings)
        return drive(args, store.create(store.runs_root(args.runs_dir), request), settings, fresh=True)
    request = api.ready(request, settings, strict=False)
    if args.json:
        print(json.dumps(dry_run(request, installed(settings), context), indent=2))
    else:
        lines = [f"Topic: {clip(request.topic, 2000)}", *plan(request, request.seats)]
        lines += [f"Context: {item.name}, {len(item.text.encode()):,} bytes" for item in request.context]
        lines += [
            f"Installed: {', '.join(installed(settings)) or 'none'}",
            *(f"Warning: {each}" for each in request.warnings),
        ]
        print("\n".join([*lines, "This was a dry run: nothing was started."]))
    return 0
