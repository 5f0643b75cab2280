"""`debate doctor`: checks each tool and the config."""

from dataclasses import asdict

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rebuttal.cli import exits
from rebuttal.cli.displays import styled
from rebuttal.cli.event_loop import run_cancellably
from rebuttal.cli.invocation import Invocation, print_json
from rebuttal.service import history
from rebuttal.service.doctor import Health, SandboxHealth, check_up

LIVE_SECONDS = 120
WIDE = 100  # columns, from which each fact has one of its own
FACTS = ("Version", "Signed in", "Billed to")
SIGN_IN = {True: "yes", False: "no", None: "unknown"}


def main(call: Invocation) -> int:
    """Exits 2 where no debate could run."""
    args = call.args
    call.refuse_extra_words(0)
    live_seconds = (args.timeout or LIVE_SECONDS) if args.live and not args.dry_run else None
    found = check_up(args.config, live_seconds, run_cancellably)
    runs = str(history.runs_root(args.runs_dir))
    problems = found.problems + found.warnings
    ruling = found.ruling
    if args.json:
        print_json(
            {
                "ok": not found.problems,
                "tools": [asdict(tool) for tool in found.tools],
                "config_files": found.config_files,
                "runs_dir": runs,
                "sandbox": found.sandbox and asdict(found.sandbox),
                "problems": problems,
                "ruling": ruling and {"tool": ruling.tool, "ok": not ruling.problem},
            }
        )
    else:
        _print_table(found.tools)
        print(f"\nReady: {', '.join(tool.name for tool in found.tools if tool.ready) or 'none'}")
        if ruling and not ruling.problem:
            print(f"Judge: {ruling.tool} gave a valid ruling")
        print(f"Config files: {', '.join(found.config_files) or 'none'}")
        print(f"Runs: {runs}")
        print(f"Sandbox for probes: {_in_words(found.sandbox)}")
        for problem in problems:
            print(f"Problem: {problem}")
    return exits.USAGE if found.problems else 0


def _in_words(sandbox: SandboxHealth | None) -> str:
    if sandbox is None:
        return "not tried"
    if sandbox.name is None:
        return f"none. {sandbox.fix}"
    return f"{sandbox.name}, which passed its self-test"


def _print_table(tools: list[Health]) -> None:
    if styled():
        console, lines = Console(force_terminal=True), box.SIMPLE_HEAD
    else:
        console, lines = Console(width=250, no_color=True, force_terminal=False), None
    wide = console.width >= WIDE
    table = Table("Tool", box=lines, pad_edge=False, show_edge=False)
    for fact in FACTS if wide else ():
        table.add_column(fact)
    table.add_column("Path, and what to do", overflow="fold")
    for tool in tools:
        table.add_row(*_row(tool, wide), style="" if tool.installed else "dim")
    console.print(table)


def _row(tool: Health, wide: bool) -> list[Text]:
    if tool.installed:
        name = Text(tool.name, "green" if tool.ready else "yellow")
        facts = [tool.version or "unknown", SIGN_IN[tool.signed_in], tool.billing or "unknown"]
        in_one = " · ".join(f"{title}: {fact}" for title, fact in zip(FACTS, facts, strict=True))
    else:
        name, facts, in_one = Text(tool.name), ["not found", "", ""], "not found"
    notes = [tool.path] if tool.path else []
    if tool.live:
        notes.append(f"Live call: {tool.live}")
    notes += tool.fixes
    if wide:
        return [name, *map(Text, facts), Text("\n".join(notes))]
    return [name, Text("\n".join([in_one, *notes]))]
