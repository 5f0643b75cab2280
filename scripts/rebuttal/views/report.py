"""What a report says, and in what order. Markdown, the terminal and the page only lay it out."""

from collections import Counter
from dataclasses import dataclass

from rebuttal.model.change import Change
from rebuttal.model.objections import Objection
from rebuttal.model.replies import Citation
from rebuttal.model.request import JUDGE
from rebuttal.model.run import Run
from rebuttal.model.verdict import Verdict
from rebuttal.text.words import clip, count, one_line
from rebuttal.views.probes import caveats
from rebuttal.views.state import spent

WHY = "Why"  # the one section that is a paragraph rather than a list
WHAT_A_MATCH_PROVES = (
    "A match proves only that the text exists, not that the claim follows from it."
)
QUALITY = {
    "disagreement": "real disagreement",
    "evidence": "evidence",
    "depth": "depth",
}
ORDERS = {
    True: "The judge ruled the same with the cases in both orders.",
    False: "A close call: the judge's ruling changed with the order of the cases.",
    None: "One reading, with no check in the other order.",
}


@dataclass(frozen=True)
class Report:
    """A verdict in words. In every list, an item's later lines are its sub-items."""

    heading: str
    answer: str
    facts: dict[str, str]  # the winner, and how firm it is
    decide: list[str]  # what the user must decide
    sections: dict[str, list[str]]
    scope: str = ""  # for a change: what was reviewed, by whom, and at what cost


def report(run: Run, verdict: Verdict) -> Report:
    """The report on a finished run."""
    heading = f"Verdict: {verdict.outcome}" if verdict.outcome else "Verdict"
    if run.partial:
        heading += " (partial)"
    change = run.request.change
    if change:  # its findings take the place of the sections
        facts = _facts(run, verdict)
        return Report(heading, verdict.recommendation, facts, [], {}, _scope(run, change))
    sections = {title: items for title, items in _sections(run, verdict).items() if items}
    facts = _facts(run, verdict)
    return Report(heading, verdict.recommendation, facts, _to_decide(run, verdict), sections)


def _scope(run: Run, change: Change) -> str:
    size = f"{count(len(change.files), 'file')}, +{change.added:,} −{change.removed:,}"
    reviewers = " and ".join(seat.spec for seat in run.debaters)
    return f"Reviewed {change.summary} ({size}) with {reviewers} · {spent(run)}"


def _facts(run: Run, verdict: Verdict) -> dict[str, str]:
    facts = {}
    if verdict.winner:
        facts[run.presentation.winner] = run.name(verdict.winner)
    if verdict.confidence is not None:
        confidence = f"Self-reported confidence: {verdict.confidence:.0%}."
        facts["How firm"] = f"{ORDERS[verdict.order_stable]} {confidence}"
    if verdict.notes:
        facts["Checked by code"] = " ".join(verdict.notes)
    if verdict.experiment:
        facts["What would settle it"] = verdict.experiment
    if run.partial:
        facts["Partial"] = f"Some turns are missing; the arguing ended because {run.ended}."
    return facts


def _to_decide(run: Run, verdict: Verdict) -> list[str]:
    items = [_nested(each.question, each.options) for each in verdict.decisions]
    if not items:
        items = _flat(verdict.unresolved)
    for objection in run.objections.values():
        if objection.status == "escalated":
            items.append(f"{objection.id}, escalated to you: {objection.title}")
    return items


def _sections(run: Run, verdict: Verdict) -> dict[str, list[str]]:
    agreements = [each for each in verdict.agreements if each != verdict.recommendation]
    disagreements = []
    for each in verdict.disagreements:
        sides = [f"{run.name(side.side)}: {side.position}" for side in each.positions]
        disagreements.append(_nested(each.point, sides))
    grades = [f"{QUALITY[name]}: {grade}" for name, grade in (verdict.quality or {}).items()]
    return {
        WHY: _flat([verdict.reasoning]),
        **{title: _flat(items) for title, items in verdict.sections.items()},
        "What would change it": _flat(verdict.would_change_if),
        "Agreements": _flat(agreements),
        "Disagreements": disagreements,
        "The judge's criteria": _flat(verdict.criteria),
        "Quality of the debate": _flat([" · ".join(grades).capitalize()]),
        "Questions that were not put to you": _flat(run.unasked),
        "Saved": [f"{run.path}/{name}" for name in verdict.files],
    }


def _flat(items: list[str]) -> list[str]:
    return [one_line(item) for item in items if item]


def _nested(item: str, sub_items: list[str]) -> str:
    return "\n".join(_flat([item, *sub_items]))


def fate(run: Run, objection: Objection) -> str:
    """What became of an objection."""
    last = objection.last
    if objection.same_as:
        return f"the same as {objection.same_as}"
    for finding in run.verdict.findings if run.verdict else ():
        if finding.id == objection.id:
            return finding.status
    if objection.status != "open":
        return f"{objection.status} by {run.name(last.role)}"
    if last.action == "raise":
        return "still open, ignored" if objection.ignored else "still open, not yet answered"
    if last.action == "concede_in_part":
        return f"still open, conceded in part: {clip(last.note, 200)}"
    return "still open, defended" if last.action == "defend" else "still open, maintained"


def citations(run: Run) -> list[Citation]:
    """Every citation, in the order of the debate."""
    found = []
    for turn in run.said:
        found += run.citations.get(turn.key, [])
    return found


def citation_counts(run: Run) -> str:
    """How the checks came out, and what they show."""
    counts = Counter(citation.status.replace("_", " ") for citation in citations(run))
    listed = ", ".join(f"{number} {status}" for status, number in sorted(counts.items()))
    return f"{count(counts.total(), 'citation')}: {listed}. {WHAT_A_MATCH_PROVES}"


def citation_line(citation: Citation) -> str:
    """How one check came out."""
    status = citation.status.replace("_", " ")
    return f"{status} ({citation.note})" if citation.note else status


def judges_kin(run: Run) -> list[str]:
    """A warning, where a judge that has ruled is of the same family as a side."""
    judge = run.seats.get(JUDGE)
    if judge is None or not any(turn.role == JUDGE for turn in run.turns.values()):
        return []
    kin = []
    for seat in run.debaters:
        if seat.spec == judge.spec or (seat.family and seat.family == judge.family):
            kin.append(run.name(seat.role))
    if not kin:
        return []
    sides = " and ".join(kin)
    return [f"The judge ({judge.tool}) shares a model family with {sides}, and may favour it."]


def about(run: Run) -> list[str]:
    """How the run went."""
    lines = []
    if run.ended:
        lines.append(f"The debate ended because {run.ended}.")
    if run.request.scripted:
        lines.append("The speakers were scripted: this is a demo, and no model was called.")
    families = {seat.family for seat in run.debaters}
    models = {seat.spec for seat in run.debaters}
    if len(models) > 1 and len(families) == 1 and None not in families:
        lines.append("All sides are one model family, and share its blind spots.")
    return [*lines, *caveats(run, run.probes), *judges_kin(run), *run.warnings]
