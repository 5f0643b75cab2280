"""What a user can do to a saved run between sessions: answer it, change its seats or options, or cancel it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rebuttal import api
from rebuttal.agents.toolbox import Toolbox
from rebuttal.errors import UsageError
from rebuttal.request.model import JUDGE
from rebuttal.request.settings import Settings
from rebuttal.request.trust import is_trusted
from rebuttal.runs.folder import writing
from rebuttal.runs.run import Run
from rebuttal.saving import save_views
from rebuttal.text.redact import MASK, Redactor


def answer(folder: Path, text: str, number: int | None = None) -> bool:
    """Answers one question, or all that are open. Returns whether anything changed."""
    if not text.strip():
        raise UsageError('The answer is empty. To leave it to the debaters, answer "assume what is likeliest".')
    with writing(folder, [save_views]) as writer:
        run = writer.run
        if number is not None and not 1 <= number <= len(run.questions):
            open_ones = ", ".join(str(each.id) for each in run.open_questions) or "none"
            raise UsageError(f"This run has no question {number}. Open questions: {open_ones}.")
        questions = [each for each in run.open_questions if number in (None, each.id)]
        clean = Redactor()(text).strip()
        warning = (
            "An answer was changed: what looked like a secret was redacted."
            if clean.count(MASK) > text.count(MASK)
            else None
        )
        for question in questions:
            writer.record("answer", id=question.id, answer=clean, warning=warning)
        return bool(questions)


def amend(
    folder: Path, settings: Settings, replacements: Sequence[str], judge_now: bool, options: Mapping[str, Any]
) -> None:
    """Changes seats or options of an unfinished run, or ends its arguing."""
    with writing(folder, [save_views]) as writer:
        run = writer.run
        if run.verdict:
            return
        changes = [change for each in replacements for change in _replacement(run, each, settings)]
        if judge_now and not run.said:
            raise UsageError("No turn has finished, so there is nothing to rule on. Resume without --judge-now.")
        for change in changes:
            writer.record("seat", **change)
        if any(change["role"] == JUDGE for change in changes):
            options = {**options, "spare_judges": []}
        if options:
            writer.record("change", options=options)
        if judge_now:
            writer.record("stop", reason="you asked for a ruling on what existed (--judge-now)")


def _replacement(run: Run, text: str, settings: Settings) -> list[dict[str, Any]]:
    old, _, new = text.partition("=")
    name, _, model = new.partition(":")
    name = name.lower()
    seats = [seat for seat in run.seats.values() if old.lower() in (seat.role, seat.tool, seat.spec.lower())]
    if not new or not seats:
        seated = ", ".join(map(run.name, run.seats))
        raise UsageError(
            f'--replace takes OLD=NEW, where OLD is a tool or role of this run, not "{text}". Seated: {seated}.'
        )
    Toolbox(settings.tools, run.request.folder, is_trusted).require(name, model, api.install_extra)
    tool = settings.tools[name]
    return [
        vars(replace(seat, tool=name, model=model or tool.model, family=tool.family_of(model or tool.model)))
        | {"warning": f"{new} replaced {seat.spec} as {seat.role}, for the turns that remained."}
        for seat in seats
    ]


def mark_cancelled(folder: Path) -> None:
    """Cancels a run that no process holds."""
    with writing(folder, [save_views]) as writer:
        if writer.run.closed not in ("done", "cancelled"):
            api.end_earlier_strays(writer.run)
            writer.record("cancelled")
