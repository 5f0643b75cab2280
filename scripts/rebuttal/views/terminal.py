"""What a terminal shows, as rich renderables."""

import re
from textwrap import wrap
from typing import ClassVar

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.markdown import Heading, Markdown, MarkdownElement
from rich.padding import Padding
from rich.panel import Panel
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from rebuttal.model.events import Batch
from rebuttal.model.progress import Progress, Speaking
from rebuttal.model.replies import Citation, Question
from rebuttal.model.request import JUDGE
from rebuttal.model.run import Run
from rebuttal.model.verdict import Verdict
from rebuttal.text.markdown import inert, inert_line
from rebuttal.text.words import count, duration, one_line
from rebuttal.views import markdown
from rebuttal.views.brevity import shortened
from rebuttal.views.probes import outcome
from rebuttal.views.report import DECIDE, Report, citation_line, is_a_close_call
from rebuttal.views.state import figures, numbered_options, still_open

COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")
CHECKS = {
    "found": ("✓", "green"),
    "moved": ("→", "yellow"),
    "not_found": ("✗", "red"),
    "unchecked": ("?", "dim"),
}
PROBE_COLOURS = {
    "regression": "red",
    "fails": "yellow",
    "passes": "green",
    "broken": "dim",
    "not_run": "dim",
}
BORDERS = {"good": "green", "doubtful": "yellow", "bad": "red", "neutral": "blue"}
SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
BEFORE_A_MARKER = re.compile(r"\n(?=\**\[[A-Z_]{4,})")
MOST_CHECKS = 20
MOST_LIVE_LINES = 6
LONGEST_RECAP = 30  # words


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(self.text.plain, style="bold")


class Prose(Markdown):
    """Markdown with quiet headings, and with links shown in full."""

    elements: ClassVar[dict[str, type[MarkdownElement]]] = {
        **Markdown.elements,
        "heading_open": _Heading,
    }

    def __init__(self, text: str) -> None:
        super().__init__(text, hyperlinks=False)


def _colour(run: Run, role: str) -> str:
    if role == JUDGE:
        return "default"
    return COLOURS[list(run.seats).index(role) % len(COLOURS)]


def said(run: Run, role: str, title: str, text: str) -> RenderableType:
    """A finished turn, with each marker on a line of its own."""
    colour = _colour(run, role)
    rule = Rule(Text(title, style=f"bold {colour}"), align="left", style=colour)
    return Group(Text(), rule, Prose(BEFORE_A_MARKER.sub("  \n", inert(text))))


def checked(batch: Batch) -> RenderableType | None:
    """What code made of a batch of turns."""
    lines = [_check(citation) for citation in batch.citations[:MOST_CHECKS]]
    for move in batch.moves:
        if move.action == "raise":
            label = (f"+ {move.id} {move.severity}", "yellow")
            lines.append(Text.assemble(label, (f" {move.title}", "dim")))
    for probe in batch.probes:
        lines.append(Text(f"▸ {outcome(probe)}", PROBE_COLOURS[probe.shows]))
    return Padding(Group(*lines), (1, 0, 0, 2)) if lines else None


def _check(citation: Citation) -> Text:
    sign, style = CHECKS[citation.status]
    place = (f"{sign} {citation.place}", style)
    return Text.assemble(place, (f" {citation_line(citation)}", "dim"))


def in_flight(run: Run, progress: Progress, now: float, width: int, height: int) -> RenderableType:
    """Who is speaking, and their latest lines."""
    rows_each = (height - 4) // max(1, len(progress))
    room = min(MOST_LIVE_LINES, rows_each - 2)
    spinner = SPINNER[int(now * 10) % len(SPINNER)]
    rows = [Text()]
    for each in progress:
        who = (f"{spinner} {run.name(each.role)}", f"bold {_colour(run, each.role)}")
        facts = f" · {duration(max(0, now - each.started))} · {each.stage}"
        rows.append(Text.assemble(who, facts, no_wrap=True, overflow="ellipsis"))
        for line in _latest_lines(each, width, room):
            rows.append(Text(f"  {line}", style="dim", no_wrap=True, overflow="ellipsis"))
    totals = [count(still_open(run), "open objection"), *figures(run.usage)]
    return Group(*rows, Text(" · ".join(totals), style="dim"))


def _latest_lines(speaking: Speaking, width: int, room: int) -> list[str]:
    lines = []
    if speaking.role != JUDGE and room > 0:  # a ruling is JSON, which nobody wants to watch
        for line in speaking.text.split("\n"):
            lines += wrap(line, max(10, width - 3))
    if lines:
        return lines[-room:]
    return [speaking.activity] if speaking.activity else []


def question_panel(run: Run, question: Question) -> RenderableType:
    """A question that waits for an answer."""
    title = f"{run.name(question.role)} asks" if question.role else "Question"
    body = Text(numbered_options(question))
    return Panel(body, title=Text(title), title_align="left", border_style="yellow")


def verdict_panel(told: Report) -> RenderableType:
    """The answer and its sections, with no more blank lines than set them apart."""
    parts: list[RenderableType] = [
        Padding(Prose(inert(told.answer)), pad=0, style="bold" if told.has_a_headline else "none")
    ]
    lines = [f"**{name}:** {inert_line(text)}" for name, text in told.facts.items()]
    if told.scope:
        lines.append(inert_line(told.scope))
    if lines:
        parts += [Text(), *map(Prose, lines)]
    for title, items in told.sections.items():
        parts += [Text(), Text(title, style="bold"), _bullets(items)]
    heading = Text(told.heading, style="bold")
    return Panel(Group(*parts), title=heading, title_align="left", border_style=BORDERS[told.tone])


def _bullets(items: list[str]) -> RenderableType:
    """rich's own lists would open with a blank line."""
    grid = Table.grid(padding=(0, 1))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for item in items:
        first, *rest = item.split("\n")
        text = Prose(inert_line(first))
        grid.add_row("•", Group(text, _bullets(rest)) if rest else text)
    return grid


def verdict_detail(run: Run, told: Report, full: bool) -> RenderableType:
    """What stands under the panel."""
    parts: list[RenderableType] = [Text(one_line(note), style="dim") for note in told.footnotes]
    blocks = markdown.detail(run, table=False, full=full)
    if blocks:
        parts += [Text(), Prose("\n\n".join(blocks))]
    return Group(*parts)


def recap(told: Report, verdict: Verdict) -> RenderableType:
    """The answer once more, for when the report has pushed it off the screen."""
    notes = []
    if is_a_close_call(verdict):
        notes.append("a close call")
    if verdict.confidence is not None:
        notes.append(f"confidence {verdict.confidence:.0%}")
    if DECIDE in told.sections:
        notes.append("something is for you to decide, above")
    line = Text.assemble((f"\n{told.heading} — {shortened(told.answer, LONGEST_RECAP)}", "bold"))
    if notes:
        line.append(f" ({'; '.join(notes)})", "dim")
    return line
