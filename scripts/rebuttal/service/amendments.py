"""What a user can do to a saved run: answer it, change its seats or limits, or cancel it."""

import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path

from rebuttal.errors import RunBusy, UsageError
from rebuttal.formats import presentation_of
from rebuttal.model.events import Amended, Amendment, Answered, Cancelled, CutShort, Reseated
from rebuttal.model.request import JUDGE
from rebuttal.model.run import Run
from rebuttal.service import history
from rebuttal.service.run_files import save_run_files
from rebuttal.service.sessions import Terms, end_earlier_strays
from rebuttal.service.tools import open_toolbox
from rebuttal.store.reader import is_held
from rebuttal.store.writer import Writer, ask_to_stop, writing
from rebuttal.text.redact import MASK, Redactor

POLL = 0.05
LONGEST_STOP = 10.0


def _writing(folder: Path) -> AbstractContextManager[Writer]:
    return writing(folder, presentation_of, [save_run_files])


def answer(folder: Path, text: str, number: int | None = None) -> bool:
    """Answers one question, or all that are open. Returns whether anything changed."""
    if not text.strip():
        raise UsageError(
            'The answer is empty. To leave it to the debaters, answer "assume what is likeliest".'
        )
    clean = Redactor()(text).strip()
    warning = None
    if clean.count(MASK) > text.count(MASK):
        warning = "An answer was changed: what looked like a secret was redacted."
    with _writing(folder) as writer:
        run = writer.run
        if number is not None and not 1 <= number <= len(run.questions):
            open_ones = ", ".join(str(each.id) for each in run.open_questions) or "none"
            raise UsageError(f"This run has no question {number}. Open questions: {open_ones}.")
        if number is None and repeats_the_last_answer(run, text):
            return False
        by_number = number is not None
        questions = [each for each in run.open_questions if number in (None, each.id)]
        for question in questions:
            writer.record(
                Answered(id=question.id, answer=clean, by_number=by_number, warning=warning)
            )
        return bool(questions)


def repeats_the_last_answer(run: Run, text: str) -> bool:
    """Whether an answer with no number may be one command given twice, rather than a new answer."""
    last = run.last_answer
    return last is not None and not last.by_number and last.answer == Redactor()(text).strip()


def amend(
    folder: Path, terms: Terms, changes: Amendment, replacements: Sequence[str], judge_now: bool
) -> None:
    """Changes the seats or limits of an unfinished run, or ends its arguing."""
    with _writing(folder) as writer:
        run = writer.run
        if run.verdict and replacements:
            raise UsageError(
                f"The run {run.id} is finished, so nothing was changed. For a verdict with other "
                f"seats: debate reopen {run.id} --judge TOOL, or --tools A,B"
            )
        if run.verdict:
            return
        reseated = []
        for replacement in replacements:
            reseated += _reseated(run, replacement, terms)
        if judge_now and not run.said:
            raise UsageError(
                "No turn has finished, so there is nothing to rule on. Resume without --judge-now."
            )
        for event in reseated:
            writer.record(event)
            if event.role == JUDGE:
                changes = replace(changes, spare_judges=())  # a named judge is never replaced
        if changes != Amendment():
            writer.record(Amended(options=changes))
        if judge_now:
            writer.record(CutShort(reason="you asked for a ruling on what existed (--judge-now)"))


def _reseated(run: Run, replacement: str, terms: Terms) -> list[Reseated]:
    """The events that `OLD=NEW` asks for."""
    old, _, new = replacement.partition("=")
    seats = [seat for seat in run.seats.values() if seat.goes_by(old)]
    if not new or not seats:
        raise UsageError(
            "--replace takes OLD=NEW, where OLD is a tool or role of this run, "
            f'not "{replacement}". Seated: {", ".join(map(run.name, run.seats))}.'
        )
    name, _, named_model = new.partition(":")
    toolbox = open_toolbox(terms.settings_for(run), run.request.folder)
    toolbox.require(name.lower(), named_model, terms.install_extra)
    tool = toolbox.tool(name.lower())
    model = named_model or tool.model
    events = []
    for seat in seats:
        warning = f"{new} replaced {seat.spec} as {seat.role}, for the turns that remained."
        successor = replace(seat, tool=tool.name, model=model, family=tool.family_of(model))
        events.append(Reseated.to(successor, warning))
    return events


def cancel(folder: Path) -> Run:
    """Stops a run, whether or not a process is working on it, and returns it as it then stands."""
    deadline = time.monotonic() + LONGEST_STOP
    while is_held(folder) and time.monotonic() < deadline:
        ask_to_stop(folder)
        time.sleep(POLL)
    if history.load(folder).closed not in ("done", "cancelled"):
        with suppress(RunBusy), _writing(folder) as writer:
            if writer.run.closed not in ("done", "cancelled"):
                end_earlier_strays(writer.run)
                writer.record(Cancelled())
    return history.load(folder)
