"""One HTML file that fetches nothing. Whatever a model or a user wrote stays text."""

import re
from itertools import groupby
from pathlib import Path

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup

from rebuttal.runs.records import Json, Objection
from rebuttal.runs.run import Run
from rebuttal.text.prose import clip
from rebuttal.views import report as facts
from rebuttal.views.state import plan, spent, state_in_words

SIGNS = {"raise": "!", "defend": "D", "maintain": "M", "ignore": "–", "concede": "C", "withdraw": "W", "escalate": "?"}
MARKER = re.compile(
    r"(?:(?<=<p>)|(?<=<li>)|(?<=\n)|(?<=<strong>))\[(?:OBJECT|CON|DEFEND|ESCALATE|MAINTAIN|WITHDRAW|ASK_USER)[^\]<\n]*\]"
)


def _track(run: Run, objection: Objection, stages: list[str]) -> list[Json]:
    """For each stage, what happened to the objection there, and whether it was still open."""
    moves = [move for move in objection.history if move.turn in run.turns]
    places = [stages.index(run.turns[move.turn].stage) for move in moves]
    end = len(stages) if objection.status == "open" else places[-1]
    return [
        {
            "moves": [move for move, at in zip(moves, places, strict=True) if at == place],
            "alive": places[0] <= place <= end,
        }
        for place in range(len(stages))
    ]


def page(run: Run) -> str:
    reader = MarkdownIt("commonmark", {"html": False, "breaks": True})
    reader.enable("table").disable(["image", "link", "autolink", "reference", "entity"])
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["prose"] = lambda text: Markup(MARKER.sub(r'<b class="marker">\g<0></b>', reader.render(text)))
    environment.filters["line"] = lambda text: Markup(reader.renderInline(text))
    touched = {
        run.turns[move.turn].stage
        for each in run.objections.values()
        for move in each.history
        if move.turn in run.turns
    }
    stages = [(stage, list(turns)) for stage, turns in groupby(run.said, lambda turn: turn.stage)]
    columns = [stage for stage, _ in stages if stage in touched]
    return environment.get_template("page.html.j2").render(
        run=run,
        title=clip(run.request.topic, 140),
        report=run.verdict and facts.report(run, run.verdict),
        state=state_in_words(run),
        stages=stages,
        columns=columns,
        tracks=[(each, facts.fate(run, each), _track(run, each, columns)) for each in run.objections.values()],
        signs=SIGNS,
        citations=facts.citations(run),
        citation_counts=facts.citation_counts(run),
        citation_line=facts.citation_line,
        about=[*plan(run.request, run.seats.values())[:2], *facts.about(run), spent(run)],
        colours={role: place % 6 for place, role in enumerate(run.seats)},
    )
