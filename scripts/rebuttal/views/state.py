"""A run's state, in a few plain lines."""

from collections.abc import Iterable

from rebuttal.model.events import Posted, Turn
from rebuttal.model.replies import Question
from rebuttal.model.request import JUDGE, Request, Seat
from rebuttal.model.run import Presentation, Run, Usage
from rebuttal.text.words import clip, count, duration
from rebuttal.views.next_steps import Commands

ROOM_FOR_A_COMMAND = 300  # characters
LONGEST_STANCE = 80


def figures(usage: Usage, tokens: bool = True) -> list[str]:
    """The calls, and those of the tokens and the cost that are known."""
    known = [count(usage.calls, "call")]
    if tokens and usage.tokens_in is not None:
        known.append(f"{usage.tokens_in:,} tokens in, {usage.tokens_out or 0:,} out")
    if usage.cost_usd is not None:
        equivalent = usage.equivalent_usd or 0
        known += _costs(round(usage.cost_usd - equivalent, 6), equivalent)
    return known


def _costs(billed: float, equivalent: float) -> list[str]:
    costs = []
    if billed or not equivalent:
        costs.append(f"known cost {dollars(billed)}")
    if equivalent:
        costs.append(f"{dollars(equivalent)} API equivalent, on a subscription")
    return costs


def dollars(amount: float) -> str:
    """With more digits for less than a cent."""
    return f"${amount:.2f}" if amount >= 0.01 else f"${amount:.4f}"


def spent(run: Run, tokens: bool = True) -> str:
    """What the run has used, and what no tool reported."""
    calls, *known = figures(run.usage, tokens)
    parts = [calls, duration(run.usage.seconds), *known]
    if run.request.scripted or not run.usage.calls:  # there was nothing to report
        return " · ".join(parts)
    if tokens and run.usage.tokens_in is None:
        parts.append("tokens not reported")
    if run.usage.cost_usd is None:
        parts.append("cost not reported")
    return " · ".join(parts)


def plan(request: Request, seated: Iterable[Seat], presentation: Presentation) -> list[str]:
    """Before a run: who sits where, what it may cost, and when it will ask."""
    return [*_setting(request, seated, presentation), f"Cost: {_cost(request, presentation)}"]


def _cost(request: Request, presentation: Presentation) -> str:
    if request.scripted or not request.most_calls:
        return "nothing, since no model is called."
    sentences = [_most(request), presentation.check_in(request), _questions(request)]
    return " ".join(filter(None, sentences))


def _setting(request: Request, seated: Iterable[Seat], presentation: Presentation) -> list[str]:
    seats = ", ".join(map(_seat, seated))
    length = f"up to {presentation.length(request)}"
    if request.follows:
        length = request.follows.length(request.rounds)
        if not request.most_calls:  # nobody speaks
            return [f"Format: {request.format}, {length}"]
    return [f"Seats: {seats}", f"Format: {request.format}, {length}, {request.effort} effort"]


def _seat(seat: Seat) -> str:
    if seat.stance:
        return f"{seat.spec} ({seat.role}, for “{clip(seat.stance, LONGEST_STANCE)}”)"
    return f"{seat.spec} ({seat.role})"


def _most(request: Request) -> str:
    most = f"at most {count(request.most_calls, 'call')}"
    if not request.max_calls:
        most += ", retries aside"
    limits = []
    if request.max_minutes:
        limits.append(f"{request.max_minutes:g} min")
    if request.max_cost:
        limits.append(f"${request.max_cost:g} of reported cost")
    if limits:
        return f"{most}; it aims to end within {' and '.join(limits)}."
    return f"{most}."


def _questions(request: Request) -> str:
    if request.no_questions:
        return "It will ask you nothing."
    return "It pauses if a seat needs a fact from you."


def plan_of(run: Run) -> list[str]:
    """The plan of a saved run, as it is seated now."""
    return plan(run.request, run.seats.values(), run.presentation)


def seats_and_format(run: Run) -> list[str]:
    """Who sits where now, and in what kind of debate."""
    return _setting(run.request, run.seats.values(), run.presentation)


def unquoted_turns(run: Run) -> list[Turn]:
    """The debaters' turns, less any that the verdict holds whole."""
    if not (run.verdict and run.presentation.quotes_its_turns):
        return run.said
    return [turn for turn in run.said if turn.text not in run.verdict.recommendation]


def turn_title(run: Run, turn: Turn) -> str:
    """The heading over a turn."""
    who = turn.role
    if turn.role != JUDGE:
        who += f", as {run.seats[turn.role].label}"
    return f"{stage_of(turn).capitalize()} — {turn.tool} ({who})"


def stage_of(turn: Turn) -> str:
    """Its stage, with a word where an earlier run took it."""
    return f"{turn.stage} (earlier run)" if turn.inherited else turn.stage


def turn_line(turn: Turn) -> str:
    """A turn in one line."""
    # A turn of markers alone, such as [CONFIRM], has no gist.
    said = clip(turn.gist or turn.text, 120) if turn.argues else "done"
    line = f"{turn.stage}, {turn.tool} ({turn.role}): {said}"
    return f"{line} [{turn.did}]" if turn.did else line


def numbered_options(question: Question) -> str:
    """A question with its options, for someone who can answer with a number."""
    options = [f"  {number}. {option}" for number, option in enumerate(question.options, 1)]
    return "\n".join([question.question, *options])


def state_in_words(run: Run) -> str:
    """The state's name, and what it means."""
    finished = sum(not turn.inherited for turn in run.turns.values())
    verb = "is" if finished == 1 else "are"
    kept = f"{count(finished, 'finished turn')} {verb} saved"
    return {
        "done": "done, with a partial result" if run.partial else "done",
        "needs_input": "needs_input. The debate is paused until the user answers",
        "running": f"running. There is no verdict yet; {kept}",
        "failed": f"failed. There is no verdict yet; {kept}",
        "interrupted": f"interrupted. Its process ended before the verdict; {kept}",
        "cancelled": f"cancelled; {kept}",
    }[run.state]


def closing(run: Run, commands: Commands, room: float = float("inf")) -> str:
    """The last lines of any output: the questions or the failure, the state, the next command."""
    lines = []
    if run.state == "failed" and run.failure:
        lines.append(run.failure.message)
    if run.state == "needs_input":
        for question in run.open_questions:
            text = _question_text(run, question)
            room -= len(text) + ROOM_FOR_A_COMMAND
            if room < 0:
                command = commands.on(run, "status")
                text = f"Question {question.id} is too long for this space. Read it with: {command}"
            lines += [text, ""]
    if run.posted:
        lines.append(posted_line(run.posted))
    lines += [f"Transcript: {run.transcript}", f"State: {state_in_words(run)}."]
    steps = commands.next(run)
    if any(" --replace " in command for command in steps):
        lines.append(f"To keep the seats, mend the cause and run: {commands.on(run, 'resume')}")
    lines += [f"Next: {command}" for command in steps]
    return "\n".join(lines)


def posted_line(posted: Posted) -> str:
    """Where a review was posted."""
    return f"{'Posted' if posted.new else 'Already posted'}: {posted.url}"


def _question_text(run: Run, question: Question) -> str:
    asker = f", from {run.name(question.role)}" if question.role else ""
    options = [f"  - {option}" for option in question.options]
    return "\n".join([f"Question {question.id}{asker}:", question.question, *options])


def status(run: Run) -> list[str]:
    """What `debate status` says before its closing lines."""
    lines = [f"Run: {run.id}", f"Topic: {clip(run.request.topic, 200)}", *seats_and_format(run)]
    lines += [f"{name}: {ids}" for name, ids in lineage(run).items()]
    lines.append(f"So far: {spent(run)}")
    if run.said:
        lines.append(f"Last turn: {turn_line(run.said[-1])}")
    if run.objections and not (run.verdict and run.request.change):
        lines.append(f"Objections: {len(run.objections)}, of which {still_open(run)} open")
    if run.verdict:
        agree = "They agree. " if run.verdict.agreed else ""
        lines.append(f"{run.presentation.heading}: {agree}{clip(run.verdict.final_judgment, 300)}")
    return lines


def lineage(run: Run) -> dict[str, str]:
    """The runs before and after it, under their labels."""
    related = {}
    if run.request.parent:
        related["Follows on from"] = run.request.parent
    if run.followed_by:
        related["Followed by"] = ", ".join(run.followed_by)
    return related


def still_open(run: Run) -> int:
    """How many objections nothing has settled."""
    return sum(each.status == "open" for each in run.objections.values())
