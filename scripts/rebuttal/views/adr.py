"""An architecture decision record, under MADR's headings."""

from rebuttal.errors import UsageError
from rebuttal.model.run import Run
from rebuttal.model.verdict import Verdict
from rebuttal.text.markdown import inert, inert_after, inert_line
from rebuttal.text.words import clip, one_line
from rebuttal.views import findings
from rebuttal.views.ledger import fate
from rebuttal.views.markdown import bullets, objections
from rebuttal.views.report import DECIDE, Report, citation_counts, disagreements, report
from rebuttal.views.state import state_in_words

OUTCOMES = [
    "APPROVED: build it",
    "CONDITIONAL: build it after named changes",
    "BLOCKED: rethink it",
]


def adr(run: Run) -> str:
    """The record of a finished run."""
    verdict = run.verdict
    if verdict is None:
        raise UsageError(
            f"An ADR needs a verdict, and this run is {state_in_words(run)}. "
            "Finish it, or export --as md."
        )
    told = report(run, verdict)
    chosen = inert_after("Chosen option:", verdict.final_judgment)
    against = disagreements(run, verdict) + told.sections.get("Dissent", [])
    sections = {
        "## Context and Problem Statement": _problem(run),
        "## Decision Drivers": _listed(verdict.criteria),
        "## Considered Options": bullets(OUTCOMES if verdict.outcome else _openings(run)),
        "## Decision Outcome": _blocks(chosen, inert(verdict.reasoning)),
        "### Consequences": _consequences(run, verdict),
        "### Confirmation": _confirmation(verdict),
        "## Pros and Cons of the Options": bullets(against),
        "## More Information": _more(run, told),
    }
    consulted = ", ".join(dict.fromkeys(seat.tool for seat in run.seats.values()))
    blocks = [
        f"---\nstatus: proposed\ndate: {run.date}\nconsulted: {consulted}\n---",
        f"# {inert_line(clip(run.request.topic, 100))}",
    ]
    blocks += [f"{heading}\n\n{body}" for heading, body in sections.items() if body]
    return _blocks(*blocks) + "\n"


def _blocks(*blocks: str) -> str:
    return "\n\n".join(block for block in blocks if block)


def _listed(items: list[str]) -> str:
    return bullets([one_line(item) for item in items])


def _problem(run: Run) -> str:
    answered = [each for each in run.questions if each.role and each.answer]
    answers = [f"{each.question} {each.answer}" for each in answered]
    return _blocks(inert(run.request.topic), _listed(answers))


def _openings(run: Run) -> list[str]:
    openings: dict[str, str] = {}
    for turn in run.said:
        option = one_line(run.seats[turn.role].stance) or turn.gist
        openings.setdefault(turn.role, f"{option} ({run.name(turn.role)})")
    return list(openings.values())


def _consequences(run: Run, verdict: Verdict) -> str:
    lines = run.presentation.consequences(verdict)
    if run.request.change:
        lines += [f"Risk {findings.heading(each)}" for each in findings.standing(run)]
    else:
        for each in run.objections.values():
            if each.status not in ("withdrawn", "merged"):
                lines.append(f"Risk {each.id} ({each.severity}; {fate(run, each)}): {each.title}")
    return _listed(lines) or "The debate left no objection standing."


def _confirmation(verdict: Verdict) -> str:
    lines = [verdict.experiment] if verdict.experiment else []
    lines += [f"Revisit this if: {each}" for each in verdict.would_change_if]
    return _listed(lines)


def _more(run: Run, told: Report) -> str:
    lines = [f"{name}: {one_line(text)}" for name, text in told.facts.items()]
    lines += [f"Still to decide: {each}" for each in told.sections.get(DECIDE, [])]
    if run.citations:
        lines.append(citation_counts(run))
    lines.append(f"From the {run.request.format} debate {run.id}, which ended because {run.ended}.")
    if run.request.scripted:
        lines.append("Its speakers were scripted.")
    return _blocks(bullets(lines), objections(run) if run.objections else "")
