"""What a report says, and in what order. Markdown, the terminal and the page only lay it out."""

from collections import Counter
from dataclasses import dataclass

from rebuttal.request.model import JUDGE
from rebuttal.runs.records import Citation, Objection, Verdict
from rebuttal.runs.run import Run
from rebuttal.text.prose import count

WHAT_A_MATCH_PROVES = "A match proves only that the text exists, not that the claim follows from it."
QUALITY = {"disagreement": "real disagreement", "evidence": "evidence", "depth": "depth of challenge"}


@dataclass(frozen=True)
class Report:
    heading: str
    answer: str
    facts: dict[str, str]  # the winner, and how firm it is
    decide: list[str]  # what the user must decide
    sections: dict[str, list[str]]  # an item's later lines are its sub-items


def report(run: Run, verdict: Verdict) -> Report:
    return Report(
        "Verdict" + (f": {verdict.outcome}" if verdict.outcome else "") + (" (partial)" if run.partial else ""),
        verdict.recommendation,
        _facts(run, verdict),
        _to_decide(run, verdict),
        {title: items for title, items in _sections(run, verdict).items() if items},
    )


def _facts(run: Run, verdict: Verdict) -> dict[str, str]:
    facts = {
        "Stronger critic" if verdict.outcome else "Winner": run.name(verdict.winner) if verdict.winner else "",
        "How firm": firmness(verdict),
        "Checked by code": " ".join(verdict.notes),
        "What would settle it": verdict.experiment or "",
        "Partial": f"Some turns are missing; the arguing ended because {run.ended}." if run.partial else "",
    }
    return {name: text for name, text in facts.items() if text}


def firmness(verdict: Verdict) -> str:
    if verdict.confidence is None:
        return ""
    order = {
        True: "The judge ruled the same with the cases in both orders.",
        False: "A close call: the judge's ruling changed with the order of the cases.",
        None: "One reading, with no check in the other order.",
    }[verdict.order_stable]
    return f"{order} Self-reported confidence: {verdict.confidence:.0%}."


def _to_decide(run: Run, verdict: Verdict) -> list[str]:
    decisions = ["\n".join(map(one_line, [each["question"], *each["options"]])) for each in verdict.decisions]
    escalated = [
        f"{each.id}, escalated to you: {each.title}" for each in run.objections.values() if each.status == "escalated"
    ]
    return (decisions or list(map(one_line, verdict.unresolved))) + escalated


def _sections(run: Run, verdict: Verdict) -> dict[str, list[str]]:
    grades = " · ".join(f"{QUALITY[name]}: {grade}" for name, grade in (verdict.quality or {}).items()).capitalize()
    flat = {
        "Why": [verdict.reasoning],
        **verdict.sections,
        "What would change it": verdict.would_change_if,
        "Agreements": [each for each in verdict.agreements if each != verdict.recommendation],
        "Disagreements": [],
        "The judge's criteria": verdict.criteria,
        "Quality of the debate": [grades] if grades else [],
        "Questions that were not put to you": run.unasked,
        "Saved": [f"{run.path}/{name}" for name in verdict.files],
    }
    disagreements = [
        "\n".join(
            map(
                one_line,
                [each["point"], *(f"{run.name(side['side'])}: {side['position']}" for side in each["positions"])],
            )
        )
        for each in verdict.disagreements
    ]
    return {title: list(map(one_line, items)) for title, items in flat.items()} | {"Disagreements": disagreements}


def one_line(text: str) -> str:
    return " ".join(text.split())


def fate(run: Run, objection: Objection) -> str:
    last = objection.last
    if objection.status != "open":
        return f"{objection.status} by {run.name(last.role)}"
    if last.action == "raise":
        return "still open, ignored" if objection.ignored else "still open, not yet answered"
    return "still open, defended" if last.action == "defend" else "still open, maintained"


def citations(run: Run) -> list[Citation]:
    return [citation for turn in run.said for citation in run.citations.get(turn.key, ())]


def citation_counts(run: Run) -> str:
    counts = Counter(citation.status for citation in citations(run))
    listed = ", ".join(f"{number} {status.replace('_', ' ')}" for status, number in sorted(counts.items()))
    return f"{count(counts.total(), 'citation')}: {listed}. {WHAT_A_MATCH_PROVES}"


def citation_line(citation: Citation) -> str:
    return citation.status.replace("_", " ") + (f" ({citation.note})" if citation.note else "")


def family_note(run: Run) -> str:
    if not (judge := run.seats.get(JUDGE)):
        return ""
    kin = [
        run.name(seat.role)
        for seat in run.debaters
        if seat.spec == judge.spec or (seat.family and seat.family == judge.family)
    ]
    return f"The judge ({judge.tool}) shares a model family with {' and '.join(kin)}, and may favour it." if kin else ""


def about(run: Run) -> list[str]:
    """How the run went."""
    families = {seat.family for seat in run.debaters}
    alike = len(families) == 1 and None not in families and len({seat.spec for seat in run.debaters}) > 1
    return [
        *([f"The debate ended because {run.ended}."] if run.ended else []),
        *(["The speakers were scripted: this is a demo, and no model was called."] if run.request.scripted else []),
        *(["All sides are one model family, and share its blind spots."] if alike else []),
        *filter(None, [family_note(run)]),
        *run.warnings,
    ]
