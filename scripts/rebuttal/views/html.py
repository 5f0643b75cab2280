"""One HTML file that fetches nothing. Whatever a model or a user wrote stays text."""

import re
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import jinja2
from markupsafe import Markup

from rebuttal.model.objections import Move, Objection
from rebuttal.model.run import Run
from rebuttal.text.layout import markdown_reader
from rebuttal.text.markdown import inert, inert_line
from rebuttal.text.words import clip
from rebuttal.views import findings, probes
from rebuttal.views.ledger import fate
from rebuttal.views.report import about, citation_counts, citation_line, citations, report
from rebuttal.views.state import seats_and_format, spent, stage_of, state_in_words

COLOURS = 6  # that page.css has for seats
SIGNS = {
    "raise": "!",
    "defend": "D",
    "maintain": "M",
    "ignore": "–",
    "concede": "C",
    "concede_in_part": "½",
    "same": "=",
    "withdraw": "W",
    "escalate": "?",
}
LINE_START = r"(?:(?<=<p>)|(?<=<li>)|(?<=\n)|(?<=<strong>))"
MARKER_NAME = r"(?:OBJECT|CON|DEFEND|ESCALATE|MAINTAIN|WITHDRAW|ASK_USER|SAME|PROBE)"
MARKER = re.compile(rf"{LINE_START}\[{MARKER_NAME}[^\]<\n]*\]")  # <p>[CONCEDE O1]


@dataclass(frozen=True)
class Cell:
    """What happened to an objection in one stage."""

    moves: list[Move]
    alive: bool  # whether it had been raised, and was not yet settled


def page(run: Run, full: bool = False) -> str:
    """A run in any state. What is past the first screen is folded, unless `full`."""
    stages = [(stage, list(turns)) for stage, turns in groupby(run.said, stage_of)]
    touched = set()
    for objection in run.objections.values():
        touched |= {stage_of(run.turns[move.turn]) for move in _spoken(run, objection)}
    columns = [stage for stage, _ in stages if stage in touched]
    tracks = [
        (each, fate(run, each), _track(run, each, columns)) for each in run.objections.values()
    ]
    under_findings = {id for finding in findings.standing(run) for id in finding.probes}
    return _template().render(
        run=run,
        title=clip(run.request.topic, 140),
        report=run.verdict and report(run, run.verdict, full=False),
        full=full,
        findings=findings,
        probes=probes,
        other_probes=[id for id in run.probes if id not in under_findings],
        state=state_in_words(run),
        stages=stages,
        columns=columns,
        tracks=tracks,
        signs=SIGNS,
        citations=citations(run),
        citation_counts=citation_counts(run),
        citation_line=citation_line,
        about=[*seats_and_format(run), *about(run), spent(run)],
        colours={role: place % COLOURS for place, role in enumerate(run.seats)},
    )


def _template() -> jinja2.Template:
    # Tags and links are off. Entities are on, since inert text is written with them.
    reader = markdown_reader().enable("entity")
    reader.options["breaks"] = True

    def prose(text: str) -> Markup:
        return Markup(MARKER.sub(r'<b class="marker">\g<0></b>', reader.render(inert(text))))

    def line(text: str) -> Markup:
        return Markup(reader.renderInline(inert_line(text)))

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(prose=prose, line=line)
    return environment.get_template("page.html.j2")


def _spoken(run: Run, objection: Objection) -> list[Move]:
    return [move for move in objection.history if move.turn in run.turns and move.action in SIGNS]


def _track(run: Run, objection: Objection, stages: list[str]) -> list[Cell]:
    by_place: dict[int, list[Move]] = {}
    for move in _spoken(run, objection):
        by_place.setdefault(stages.index(stage_of(run.turns[move.turn])), []).append(move)
    first = min(by_place, default=0)
    last = len(stages) if objection.status == "open" else max(by_place, default=-1)
    return [Cell(by_place.get(place, []), first <= place <= last) for place in range(len(stages))]
