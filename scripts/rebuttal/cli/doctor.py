"""`doctor` and `trust`: the subcommands that look after the set-up."""

import json
import os
from argparse import Namespace
from pathlib import Path

from rebuttal.agents.health import Health, examine, try_live
from rebuttal.agents.toolbox import Toolbox, project_code
from rebuttal.agents.tools import built_in
from rebuttal.cli.common import refuse_extra_words
from rebuttal.cli.displays import styled
from rebuttal.cli.signals import run_cancellably
from rebuttal.errors import UsageError
from rebuttal.request.settings import Settings, load_settings, project_files, read_config, remove_untrusted
from rebuttal.request.trust import is_trusted, trust
from rebuttal.runs.store import runs_root
from rebuttal.surroundings import refuse_a_sandbox, refuse_to_nest
from rebuttal.views.result import SCHEMA_VERSION

SIGN_IN = {True: "yes", False: "no", None: "unknown"}


def do_doctor(args: Namespace) -> int:
    refuse_extra_words(args, 0)
    here, problems = os.getcwd(), []
    try:
        settings = load_settings(here, args.config)
    except UsageError as error:
        settings, problems = Settings(tools=built_in()), [str(error)]
    try:
        refuse_a_sandbox()
    except UsageError as error:
        problems.append(str(error))
    with Toolbox(settings.tools, here, is_trusted) as toolbox:
        tools = examine(toolbox)
        if args.live and not problems and not args.dry_run:
            refuse_to_nest()
            run_cancellably(try_live(toolbox, tools, args.timeout or 120))
    ready = [each.name for each in tools if each.ready]
    problems += [] if ready else ["No tool is ready. Install one from the table, and sign in to it."]
    files, runs = list(map(str, settings.files)), str(runs_root(args.runs_dir))
    if args.json:
        report = {"ok": not problems, "tools": list(map(vars, tools)), "config_files": files, "runs_dir": runs}
        print(
            json.dumps({"schema_version": SCHEMA_VERSION, **report, "problems": problems + settings.warnings}, indent=2)
        )
    else:
        _print_table(tools)
        print(f"\nReady: {', '.join(ready) or 'none'}\nConfig files: {', '.join(files) or 'none'}\nRuns: {runs}")
        print("".join(f"Problem: {each}\n" for each in problems + settings.warnings), end="")
    return 2 if problems else 0


def _print_table(tools: list[Health]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console(width=None if styled() else 250, no_color=not styled(), force_terminal=styled())
    facts = ["Version", "Signed in", "Billed to"]
    wide = console.width >= 100
    table = Table("Tool", *facts * wide, box=box.SIMPLE_HEAD if styled() else None, pad_edge=False, show_edge=False)
    table.add_column("Path, and what to do", overflow="fold")
    for each in tools:
        cells = [each.version or "unknown", SIGN_IN[each.signed_in], each.billing or "unknown"]
        summary = " · ".join(f"{name}: {cell}" for name, cell in zip(facts, cells, strict=True))
        if not each.installed:
            cells, summary = ["not found", "", ""], "not found"
        notes = filter(None, [not wide and summary, each.path, each.live and f"Live call: {each.live}", *each.fixes])
        name = Text(each.name, "green" if each.ready else "yellow" if each.installed else "")
        table.add_row(
            name, *map(Text, cells * wide), Text("\n".join(map(str, notes))), style="" if each.installed else "dim"
        )
    console.print(table)


def do_trust(args: Namespace) -> int:
    refuse_extra_words(args, 0)
    here = os.getcwd()
    allowed: dict[Path, str] = {}
    for path in project_files(here):
        allowed[path] = (
            ", ".join(remove_untrusted(read_config(path, []), path.parent, built_in())) or "nothing that needs trust"
        )
    for tool in built_in().values():
        allowed |= dict.fromkeys(project_code(tool, here), f"{tool.name} may run or obey it")
    if not args.dry_run and allowed:
        trust(allowed)
    if args.json:
        print(json.dumps({"schema_version": SCHEMA_VERSION, "trusted": list(map(str, allowed))}))
    elif allowed:
        verb = "Would trust" if args.dry_run else "Trusted"
        print(
            "".join(f"{verb} {path}: {what}\n" for path, what in allowed.items()) + "A change to a file ends its trust."
        )
    else:
        print("This project has no config, hook or plugin to trust.")
    return 0
