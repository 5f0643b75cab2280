"""The terminal's views, as rich renderables."""

import re
from textwrap import wrap
from typing import ClassVar

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.markdown import Heading, Markdown, MarkdownElement
from rich.padding import Padding
from rich.panel import Panel
from rich.rule import Rule
from rich.text import Text

from rebuttal.request.model import JUDGE
from rebuttal.runs.progress import Progress
from rebuttal.runs.records import Citation, Json, Question, Verdict
from rebuttal.runs.run import Run
from rebuttal.text.prose import count
from rebuttal.views import markdown
from rebuttal.views.report import citation_line, report
from rebuttal.views.state import duration, figures

COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")
CHECKS = {"found": ("✓", "green"), "moved": ("→", "yellow"), "not_found": ("✗", "red"), "unchecked": ("?", "dim")}
SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
MARKER_LINE = re.compile(r"\n(?=\**\[[A-Z_]{6,})")


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(self.text.plain, style="bold")


class Prose(Markdown):
    """Markdown with quiet headings, and with links shown in full."""

    elements: ClassVar[dict[str, type[MarkdownElement]]] = Markdown.elements | {"heading_open": _Heading}

    def __init__(self, text: str) -> None:
        super().__init__(text, hyperlinks=False)


def colour(run: Run, role: str) -> str:
    return "default" if role == JUDGE else COLOURS[list(run.seats).index(role) % len(COLOURS)]


def said(run: Run, role: str, title: str, text: str) -> RenderableType:
    style = colour(run, role)
    body = Prose(MARKER_LINE.sub("  \n", markdown.inert(text)))
    return Group(Text(), Rule(Text(title, style=f"bold {style}"), align="left", style=style), body)


def _check(citation: Citation) -> Text:
    sign, style = CHECKS[citation.status]
    return Text.assemble((f"{sign} {citation.place}", style), (f" {citation_line(citation)}", "dim"))


def checked(run: Run, batch: Json) -> RenderableType | None:
    """What code made of a batch of turns."""
    keys = dict.fromkeys(citation["turn"] for citation in batch.get("citations", ()))
    lines = [_check(citation) for key in keys for citation in run.citations[key]][:20]
    lines += [
        Text.assemble((f"+ {move['id']} {move['severity']}", "yellow"), (f" {move['title']}", "dim"))
        for move in batch["moves"]
        if move["action"] == "raise"
    ]
    return Padding(Group(*lines), (1, 0, 0, 2)) if lines else None


def in_flight(run: Run, progress: Progress, now: float, width: int, height: int) -> RenderableType:
    rows: list[Text] = [Text()]
    room = max(0, min(6, (height - 4) // max(1, len(progress)) - 2))
    for each in progress:
        who = (f"{SPINNER[int(now * 10) % len(SPINNER)]} {run.name(each.role)}", f"bold {colour(run, each.role)}")
        rows.append(Text.assemble(who, f" · {duration(max(0, now - each.started))} · {each.stage}"))
        lines = (
            [row for line in each.text.split("\n") for row in wrap(line, max(10, width - 3))]
            if each.role != JUDGE
            else []
        )
        shown = lines[-room:] if lines and room else [each.activity] if each.activity else []
        rows += [Text(f"  {line}", style="dim") for line in shown]
    still_open = sum(each.status == "open" for each in run.objections.values())
    for row in rows:
        row.no_wrap, row.overflow = True, "ellipsis"
    usage = " · ".join(figures(run.usage))
    return Group(*rows, Text(f"{count(still_open, 'open objection')} · {usage}", style="dim"))


def question_panel(run: Run, question: Question) -> RenderableType:
    options = "".join(f"\n  {number}. {option}" for number, option in enumerate(question.options, 1))
    title = f"{run.name(question.role)} asks" if question.role else "Question"
    return Panel(Text(question.question + options), title=Text(title), title_align="left", border_style="yellow")


def verdict_panel(run: Run, verdict: Verdict) -> RenderableType:
    style = {"BLOCKED": "red", "CONDITIONAL": "yellow"}.get(verdict.outcome or "", "green")
    style = "yellow" if style == "green" and (verdict.order_stable is False or run.partial) else style
    answer, *rest = markdown.lead(run, verdict)
    body = Group(Padding(Prose(answer), style="bold", pad=0), Prose("\n\n".join(rest)))
    return Panel(body, title=Text(report(run, verdict).heading, style="bold"), title_align="left", border_style=style)


def recap(run: Run, verdict: Verdict) -> RenderableType:
    """The answer once more, for when the detail has pushed it off the screen."""
    told = report(run, verdict)
    notes = ["a close call"] * (verdict.order_stable is False)
    notes += [f"confidence {verdict.confidence:.0%}"] if verdict.confidence is not None else []
    notes += [f"{count(len(told.decide), 'thing')} for you to decide, above"] if told.decide else []
    return Text.assemble(
        (f"\n{told.heading} — {told.answer}", "bold"), (f" ({'; '.join(notes)})" if notes else "", "dim")
    )


def verdict_detail(run: Run) -> RenderableType:
    return Prose("\n\n".join(markdown.detail(run, table=False)))
