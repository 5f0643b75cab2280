"""An architecture decision record, under MADR's headings."""

from rebuttal.errors import UsageError
from rebuttal.runs.run import Run
from rebuttal.text.prose import clip
from rebuttal.views import report as facts
from rebuttal.views.markdown import bullets, inert, objections
from rebuttal.views.state import state_in_words

OUTCOMES = ["APPROVED: build the plan", "CONDITIONAL: build it after named changes", "BLOCKED: rethink it"]


def adr(run: Run) -> str:
    if not (verdict := run.verdict):
        raise UsageError(
            f"An ADR needs a verdict, and this run is {state_in_words(run)}. Finish it, or export --as md."
        )
    report = facts.report(run, verdict)
    openings = {turn.role: turn for turn in reversed(run.said)}
    options = [f"{openings[seat.role].gist} ({run.name(seat.role)})" for seat in run.debaters if seat.role in openings]
    answers = [
        f"{facts.one_line(each.question)} {facts.one_line(each.answer or '')}"
        for each in run.questions
        if each.role and each.answer
    ]
    standing = [each for each in run.objections.values() if each.status != "withdrawn"]
    consequences = [
        *(f"Trade-off: {facts.one_line(each)}" for each in verdict.details.get("tradeoffs", ())),
        *(f"Risk {each.id} ({each.severity}; {facts.fate(run, each)}): {each.title}" for each in standing),
        *(
            f"To do ({each['priority']}): {facts.one_line(each['action'])}"
            for each in verdict.details.get("actions", ())
        ),
    ]
    checks = [*filter(None, [verdict.experiment]), *(f"Revisit this if: {each}" for each in verdict.would_change_if)]
    sections = {
        "## Context and Problem Statement": "\n\n".join(filter(None, [inert(run.request.topic), bullets(answers)])),
        "## Decision Drivers": bullets(list(map(facts.one_line, verdict.criteria))),
        "## Considered Options": bullets(OUTCOMES if verdict.outcome else options),
        "## Decision Outcome": f"Chosen option: {inert(verdict.final_judgment)}\n\n{inert(verdict.reasoning)}",
        "### Consequences": bullets(consequences) or "The debate left no objection standing.",
        "### Confirmation": bullets(list(map(facts.one_line, checks))),
        "## Pros and Cons of the Options": bullets(
            report.sections.get("Disagreements", []) + report.sections.get("Dissent", [])
        ),
        "## More Information": "\n\n".join(
            [
                bullets(
                    [
                        *(f"{name}: {facts.one_line(text)}" for name, text in report.facts.items()),
                        *(f"Still to decide: {each}" for each in report.decide),
                        *([facts.citation_counts(run)] if run.citations else []),
                        f"From the {run.request.format} debate {run.id}, which ended because {run.ended}.",
                        *(["Its speakers were scripted."] if run.request.scripted else []),
                    ]
                ),
                objections(run) if run.objections else "",
            ]
        ).strip(),
    }
    consulted = ", ".join(dict.fromkeys(seat.tool for seat in run.seats.values()))
    head = f"---\nstatus: proposed\ndate: {run.date}\nconsulted: {consulted}\n---"
    title = f"# {inert(clip(run.request.topic, 100))}"
    return "\n\n".join([head, title, *(f"{name}\n\n{body}" for name, body in sections.items() if body)]) + "\n"
