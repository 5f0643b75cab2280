"""A run's state in words, and the exact command that comes next."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass

from rebuttal.request.model import JUDGE, Request, Seat
from rebuttal.runs.records import Question, Turn, Usage
from rebuttal.runs.run import Run
from rebuttal.text.prose import clip, count


@dataclass(frozen=True)
class Commands:
    """How the commands that we print are spelled."""

    program: str = "debate"
    runs_dir: str | None = None
    host: bool = False

    def on(self, run: Run, subcommand: str, *more: str) -> str:
        where = ["--runs-dir", self.runs_dir] if self.runs_dir else []
        words = [subcommand, run.path.rpartition("/")[2], *where, *["--host"] * self.host, *more]
        return f"{self.program} {shlex.join(words)}"

    def next(self, run: Run) -> list[str]:
        if run.state == "needs_input":
            return [self.on(run, "answer", "--question", str(each.id), "YOUR ANSWER") for each in run.open_questions]
        return [] if run.state == "done" else [self.on(run, "wait" if run.state == "running" else "resume")]


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 59.5 else f"{round(seconds) // 60} min {round(seconds) % 60:02} s"


def figures(usage: Usage) -> list[str]:
    """The calls, and those of the tokens and the cost that are known."""
    known = [count(usage.calls, "call")]
    if usage.tokens_in is not None:
        known.append(f"{usage.tokens_in:,} tokens in, {usage.tokens_out or 0:,} out")
    if usage.cost_usd is not None:
        known.append(f"known cost ${usage.cost_usd:.{2 if usage.cost_usd >= 0.01 else 4}f}")
    return known


def spent(run: Run) -> str:
    calls, *known = figures(run.usage)
    unknown = [
        name for name, figure in (("tokens", run.usage.tokens_in), ("cost", run.usage.cost_usd)) if figure is None
    ]
    return " · ".join([calls, duration(run.usage.seconds), *known, *(f"{name} not reported" for name in unknown)])


def plan(request: Request, seated: Iterable[Seat]) -> list[str]:
    """What is about to happen."""
    seats = ", ".join(f"{seat.spec} ({seat.role})" for seat in seated)
    rounds = count(request.rounds, "message" if request.format == "consensus" else "round")
    if request.strategist_rounds:
        rounds = f"{request.rounds} + {request.strategist_rounds} rounds"
    calls = f"at most {count(request.most_calls, 'call')}" + ("" if request.max_calls else ", retries aside")
    return [
        f"Seats: {seats}",
        f"Format: {request.format}, up to {rounds}, {request.effort} effort, {calls}",
        *request.notices,
    ]


def turn_title(run: Run, turn: Turn) -> str:
    label = "" if turn.role == JUDGE else f", as {run.seats[turn.role].label}"
    return f"{turn.stage.capitalize()} — {turn.tool} ({turn.role}{label})"


def turn_line(turn: Turn) -> str:
    said = "done" if turn.data is not None else clip(turn.gist, 120)
    return f"{turn.stage}, {turn.tool} ({turn.role}): {said}" + (f" [{turn.did}]" if turn.did else "")


def question_text(run: Run, question: Question) -> str:
    asker = f", from {run.name(question.role)}" if question.role else ""
    return f"Question {question.id}{asker}:\n{question.question}" + "".join(
        f"\n  - {each}" for each in question.options
    )


def state_in_words(run: Run) -> str:
    kept = f"{count(len(run.turns), 'finished turn')} {'is' if len(run.turns) == 1 else 'are'} saved"
    return {
        "done": "done, with a partial result" if run.partial else "done",
        "needs_input": "needs_input. The debate is paused until the user answers",
        "running": f"running. There is no verdict yet; {kept}",
        "failed": f"failed. There is no verdict yet; {kept}",
        "interrupted": f"interrupted. Its process ended before the verdict; {kept}",
        "cancelled": f"cancelled; {kept}",
    }[run.state]


def closing(run: Run, commands: Commands, room: int | None = None) -> str:
    """The last lines of any output: the questions or the failure, then the state and the next command."""
    lines = [run.failure["message"]] if run.failure and run.state == "failed" else []
    for question in run.open_questions if run.state == "needs_input" else ():
        text = question_text(run, question)
        if room is not None and (room := room - len(text) - 300) < 0:
            text = f"Question {question.id} is too long for this space. Read it with: {commands.on(run, 'status')}"
        lines += [text, ""]
    lines += [f"Transcript: {run.transcript}", f"State: {state_in_words(run)}."]
    return "\n".join(lines + [f"Next: {command}" for command in commands.next(run)])


def status(run: Run) -> list[str]:
    request, verdict = run.request, run.verdict
    lines = [
        f"Run: {run.id}",
        f"Topic: {clip(request.topic, 200)}",
        *plan(run.request, run.seats.values())[:2],
        f"So far: {spent(run)}",
    ]
    if run.said:
        lines.append(f"Last turn: {turn_line(run.said[-1])}")
    if run.objections:
        still_open = sum(each.status == "open" for each in run.objections.values())
        lines.append(f"Objections: {len(run.objections)}, of which {still_open} open")
    return lines + ([f"Verdict: {clip(verdict.final_judgment, 300)}"] if verdict else [])
