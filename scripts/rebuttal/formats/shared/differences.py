"""Says how a new verdict differs from the one before it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from rebuttal.engine.debate import Debate
from rebuttal.formats.shared.following import earlier_objections, earlier_verdict, follow_on_of
from rebuttal.model.objections import Objection
from rebuttal.model.run import Run
from rebuttal.model.verdict import Verdict
from rebuttal.text.words import clip

WHAT_CHANGED = "What changed"


def with_what_changed(debate: Debate, verdict: Verdict) -> Verdict:
    """The verdict of a reopened run, set beside the earlier one."""
    earlier, message = earlier_verdict(debate), follow_on_of(debate).message
    lines = [f"You added: {clip(message, 160)}"] if message else []
    lines += _result(debate.run, earlier, verdict)
    if not verdict.outcome:
        lines += _recommendation(earlier, verdict)
    return with_changes(verdict, [*lines, *_statuses(debate, earlier, verdict)])


def with_changes(verdict: Verdict, lines: list[str]) -> Verdict:
    """The verdict with these lines as its first section, and in its JSON."""
    others = {title: items for title, items in verdict.sections.items() if title != WHAT_CHANGED}
    return replace(
        verdict,
        sections={WHAT_CHANGED: lines} | others,
        details=verdict.details | {"changed": lines},
    )


def outcome_line(earlier: Verdict, verdict: Verdict) -> str:
    """What became of a review's outcome."""
    if earlier.outcome == verdict.outcome:
        return f"The outcome is still {verdict.outcome}."
    return f"The outcome went from {earlier.outcome} to {verdict.outcome}."


def _result(run: Run, earlier: Verdict, verdict: Verdict) -> list[str]:
    if verdict.outcome:
        return [outcome_line(earlier, verdict)]
    if verdict.agreed:
        return ["The sides still agree." if earlier.agreed else "The sides now agree."]
    if earlier.agreed:
        return ["The sides no longer agree."]
    if not (earlier.winner and verdict.winner):
        return []
    if earlier.winner == verdict.winner:
        return [f"The ruling is still for {run.name(verdict.winner)}."]
    lost = [turn.tool for turn in run.inheritance.turns if turn.role == earlier.winner][-1]
    return [f"The ruling went from {lost} ({earlier.winner}) to {run.name(verdict.winner)}."]


def _recommendation(earlier: Verdict, verdict: Verdict) -> list[str]:
    if earlier.recommendation == verdict.recommendation:
        return ["The recommendation is the same."]
    if "\n" in earlier.recommendation:
        return []  # it is a document rather than a sentence, and the earlier run has it
    return [f"The recommendation was: {clip(earlier.recommendation, 120)}"]


def _statuses(debate: Debate, earlier: Verdict, verdict: Verdict) -> list[str]:
    before = _status_by_id(earlier, earlier_objections(debate).values())
    now = _status_by_id(verdict, debate.ledger.objections.values())
    dismissed = follow_on_of(debate).dismissed
    changes = {}
    for id, status in now.items():
        if id in dismissed:
            changes[id] = "Dismissed by you"
        elif id not in before:
            changes[id] = f"New, and {status}"
        elif before[id] != status:
            changes[id] = f"Now {status}"
    return [f"{change}: {ids}." for change, ids in ids_by_text(changes).items()]


def _status_by_id(verdict: Verdict, objections: Iterable[Objection]) -> dict[str, str]:
    """Findings, where a verdict has them, stand in for the objections."""
    if verdict.findings:
        return {each.id: each.status for each in verdict.findings}
    return {each.id: each.status for each in objections if not each.same_as}


def ids_by_text(texts: Mapping[str, str]) -> dict[str, str]:
    """Turns {"O1": "a", "O3": "a"} into {"a": "O1, O3"}, so that nothing is said twice."""
    ids: dict[str, list[str]] = {}
    for id, text in texts.items():
        ids.setdefault(text, []).append(id)
    return {text: ", ".join(alike) for text, alike in ids.items()}
