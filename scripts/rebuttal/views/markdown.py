"""The report as Markdown. Each part takes `shown`, which prepares somebody's text for it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from rebuttal.model.events import Turn
from rebuttal.model.findings import Finding
from rebuttal.model.run import Run
from rebuttal.model.verdict import Verdict
from rebuttal.text.markdown import inert, inert_cell, inert_line, verbatim
from rebuttal.text.words import clip, one_line
from rebuttal.views import findings, probes
from rebuttal.views.ledger import fate
from rebuttal.views.report import (
    Report,
    about,
    citation_counts,
    citation_line,
    citations,
    report,
)
from rebuttal.views.state import spent

__all__ = [
    "AS_WRITTEN",
    "bullets",
    "detail",
    "fitted_verdict",
    "inert",
    "objections",
    "turn_text",
    "verdict_text",
]

MOST_CITATIONS = 40
MOST_UNFOLDED = 1200  # characters of a script or an output, where it cannot be folded away


@dataclass(frozen=True)
class Shown:
    """How somebody's text is prepared: to stand as blocks of its own, and inside a line of ours."""

    block: Callable[[str], str]
    line: Callable[[str], str]
    unfolded: int = MOST_UNFOLDED


INERT = Shown(inert, inert_line)
AS_WRITTEN = Shown(str, str)  # for output that nothing will render


def bullets(items: Sequence[str], shown: Shown = INERT) -> str:
    """A list, in which an item's later lines are its sub-items."""
    lines = []
    for item in items:
        first, *rest = item.split("\n")
        lines.append(f"- {shown.line(first)}")
        lines += [f"  - {shown.line(line)}" for line in rest]
    return "\n".join(lines)


def verdict_text(
    run: Run, verdict: Verdict, shown: Shown = INERT, table: bool = True, full: bool = True
) -> str:
    """The whole report or, without `full`, its first screen."""
    told = report(run, verdict, full)
    blocks = [f"## {told.heading}", *_lead(told, shown), *detail(run, shown, table, full)]
    return "\n\n".join(blocks)


def fitted_verdict(run: Run, verdict: Verdict, room: int, full: bool) -> str:
    """The report in at most `room` characters. Long items are shortened before any is left out."""
    for most in (room, 2000, 600, 250, 120):
        clipped = partial(clip, most=most)
        shown = Shown(partial(_cut, most=most), clipped, unfolded=min(most // 2, MOST_UNFOLDED))
        text = verdict_text(run, verdict, shown, table=False, full=full)
        if len(text) <= room:
            return text
    whole_lines, _, _ = text[: room - 60].rpartition("\n")
    return f"{whole_lines}\n\n… The rest is in the transcript."


def _cut(block: str, most: int) -> str:
    """A block that fits keeps its lines."""
    return block if len(block) <= most else clip(block, most)


def _lead(told: Report, shown: Shown) -> list[str]:
    blocks = [shown.block(told.answer)]
    if told.facts:
        facts = [f"- **{name}:** {shown.line(text)}" for name, text in told.facts.items()]
        blocks.append("\n".join(facts))
    if told.scope:
        blocks.append(shown.line(told.scope))
    for title, items in told.sections.items():
        blocks += [f"### {title}", bullets(items, shown)]
    return blocks + [shown.line(one_line(note)) for note in told.footnotes]


def detail(run: Run, shown: Shown = INERT, table: bool = True, full: bool = True) -> list[str]:
    """What code recorded, as far as the run has got. A first screen keeps only a change's findings.

    Without `table` it is for a screen, which can neither lay out a table nor fold anything.
    """
    if run.verdict and run.request.change:
        return _findings(run, shown, folds=table)
    if not full:
        return []
    blocks = []
    if run.objections:
        blocks += ["### Objections", objections(run, shown, table)]
    if run.probes:
        blocks += ["### Probes", *_probes(run, run.probes, shown, folds=table)]
    if run.citations:
        blocks += ["### Citations", citation_counts(run), *_citations(run, shown)]
    lines = [*map(one_line, about(run)), spent(run)]
    return [*blocks, "### About this run", bullets(lines, shown)]


def _findings(run: Run, shown: Shown, folds: bool) -> list[str]:
    """They stand in for the objections and the citations, which the turns still hold."""
    blocks = []
    for finding in findings.standing(run):
        blocks += _finding(run, finding, shown)
        # Reviewers who find one fault write much the same script. Unfolded, one is enough.
        blocks += _probes(run, finding.probes, shown, folds, most_in_full=None if folds else 1)
    for title, lines in findings.settled(run).items():
        blocks += [f"### {title}", bullets(lines, shown)]
    notes = [one_line(note) for note in findings.worth_knowing(run)]
    if notes:
        blocks += ["### About this run", bullets(notes, shown)]
    return blocks


def _finding(run: Run, finding: Finding, shown: Shown) -> list[str]:
    blocks = [f"### {shown.line(findings.heading(finding))}"]
    if regression := probes.regression(run, finding.probes):
        blocks.append(regression)
    if finding.code:
        blocks.append(verbatim(findings.numbered_code(finding), findings.language(finding)))
    blocks += [shown.block(part) for part in findings.argument_and_fix(finding)]
    return [*blocks, shown.line(findings.grounds(run, finding))]


def _probes(
    run: Run, ids: Iterable[str], shown: Shown, folds: bool, most_in_full: int | None = None
) -> list[str]:
    blocks = []
    for place, probe in enumerate(probes.tell(run, ids)):
        saved = inert_line(f"Saved as `{probe.saved}`")
        blocks.append(f"{shown.line(probe.summary)} {saved}")
        if most_in_full is None or place < most_in_full:
            blocks += _script_and_output(probe, shown, folds)
    return blocks


def _script_and_output(probe: probes.ToldProbe, shown: Shown, folds: bool) -> list[str]:
    blocks = [_code(probe.script, "sh", shown, folds)]
    for caption, output in probe.outputs.items():
        blocks += [f"{caption}:", _code(output, "text", shown, folds)]
    if folds:
        return ["<details><summary>Script and output</summary>", *blocks, "</details>"]
    return blocks


def _code(text: str, language: str, shown: Shown, folds: bool) -> str:
    if not folds and len(text) > shown.unfolded:
        half = shown.unfolded // 2
        text = f"{text[:half]}\n…\n{text[-half:]}"
    return verbatim(text, language)


def _citations(run: Run, shown: Shown) -> list[str]:
    """A line for each that is in doubt, and one for all that were found."""
    lines, found = [], []
    for each in citations(run):
        if each.status == "found":
            found.append(f"`{each.place}`")
        else:
            speaker = run.name(run.turns[each.turn].role)
            lines.append(f"`{each.place}`, from {speaker}: {citation_line(each)}")
    lines = _first_citations(lines)
    if found:
        lines.append(f"Found: {', '.join(_first_citations(list(dict.fromkeys(found))))}")
    return [bullets(lines, shown)] if lines else []


def _first_citations(items: list[str]) -> list[str]:
    more = len(items) - MOST_CITATIONS
    if more > 0:
        return [*items[:MOST_CITATIONS], f"and {more} more, under their turns"]
    return items


def objections(run: Run, shown: Shown = INERT, table: bool = True) -> str:
    """Each objection and its fate, as a table or as a list."""
    rows, items = [], []
    for each in run.objections.values():
        by, became = run.name(each.raised_by), fate(run, each)
        items.append(f"**{each.id}** {each.severity}, from {by}: {each.title} → **{became}**")
        cells = (each.id, each.severity, each.title, by, became)
        rows.append("| " + " | ".join(map(inert_cell, cells)) + " |")
    if not table:
        return bullets(items, shown)
    head = ["| Id | Severity | Objection | Raised by | Fate |", "|---|---|---|---|---|"]
    return "\n".join(head + rows)


def turn_text(run: Run, turn: Turn, full: bool = True) -> str:
    """A turn, with its probes' results and its citations: all of them, or those in doubt."""
    checks = []
    for each in run.citations.get(turn.key, []):
        if full or each.status != "found":
            checks.append(f"`{each.place}`: {citation_line(each)}")
    results = [probes.outcome(probe) for probe in run.probes_in(turn.key)]
    blocks = [inert(turn.text)]
    if checks:
        blocks += ["Citations, checked by code:", bullets(checks)]
    if results:
        blocks += ["Probes:", bullets(results)]
    return "\n\n".join(blocks)
