"""The verdict and the transcript as Markdown."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from rebuttal.runs.records import Citation, Json, Question, Turn, Verdict
from rebuttal.runs.run import Run
from rebuttal.text.prose import HIDDEN, clip, ends_inside_code, without_code
from rebuttal.views import report as facts
from rebuttal.views.state import plan, spent, state_in_words, turn_title

# Tags, images, link definitions, entities, and backslashes that a renderer would swallow.
ACTIVE = re.compile(r"<(?=[A-Za-z/!?])|!(?=\[)|(?<=\]):|\\(?=[\\.<!])|&(?=#?\w{1,10};)")
INERT = {"<": "&lt;", "!": "!\\", ":": "\\:", "\\": "\\\\", "&": "&amp;"}
Shown = Callable[[str], str]


@lru_cache(maxsize=1024)
def inert(text: str) -> str:
    """Somebody's Markdown, with nothing in it that would run, load, vanish or spill into what follows."""
    if ACTIVE.search(text):
        visible = without_code(text)
        text = ACTIVE.sub(lambda match: match[0] if visible[match.start()] == HIDDEN else INERT[match[0]], text)
    return f"{text}\n{fence}" if (fence := ends_inside_code(text)) else text


def bullets(items: list[str], shown: Shown = inert) -> str:
    return "\n".join("- " + "\n  - ".join(map(shown, item.split("\n"))) for item in items)


def lead(run: Run, verdict: Verdict, shown: Shown = inert) -> list[str]:
    """What fits one screen: the answer, how firm it is, and what the user must decide."""
    report = facts.report(run, verdict)
    blocks = [
        shown(report.answer),
        "\n".join(f"- **{name}:** {shown(facts.one_line(text))}" for name, text in report.facts.items()),
    ]
    return list(
        filter(None, blocks + (["**For you to decide**", bullets(report.decide, shown)] if report.decide else []))
    )


def detail(run: Run, shown: Shown = inert, table: bool = True) -> list[str]:
    blocks = []
    for title, items in (facts.report(run, run.verdict).sections if run.verdict else {}).items():
        blocks += [f"### {title}", shown(items[0]) if title == "Why" else bullets(items, shown)]
    if run.objections:
        blocks += ["### Objections", objections(run, shown, table)]
    if run.citations:
        doubtful = [each for each in facts.citations(run) if each.status != "found"]
        lines = [
            f"`{each.place}`, from {run.name(run.turns[each.turn].role)}: {facts.citation_line(each)}"
            for each in doubtful
        ]
        more = [f"and {len(lines) - 40} more, under their turns"] if lines[40:] else []
        blocks += ["### Citations", facts.citation_counts(run), bullets(lines[:40] + more, shown)]
    return list(
        filter(
            None, [*blocks, "### About this run", bullets([*map(facts.one_line, facts.about(run)), spent(run)], shown)]
        )
    )


def objections(run: Run, shown: Shown = inert, table: bool = True) -> str:
    rows = [
        (each.id, each.severity, each.title, run.name(each.raised_by), facts.fate(run, each))
        for each in run.objections.values()
    ]
    if not table:
        return bullets(
            [f"**{id}** {severity}, from {by}: {title} → **{fate}**" for id, severity, title, by, fate in rows], shown
        )
    head = "| Id | Severity | Objection | Raised by | Fate |\n|---|---|---|---|---|"
    return "\n".join(
        [head, *("| " + " | ".join(shown(cell).replace("|", "\\|") for cell in row) + " |" for row in rows)]
    )


def verdict_text(run: Run, verdict: Verdict, shown: Shown = inert, table: bool = True) -> str:
    return "\n\n".join(
        [f"## {facts.report(run, verdict).heading}", *lead(run, verdict, shown), *detail(run, shown, table)]
    )


def fitted_verdict(run: Run, verdict: Verdict, room: int) -> str:
    """The verdict in at most `room` characters: long items are shortened before any is left out."""
    for most in (room, 2000, 600, 250, 120):
        if len(text := verdict_text(run, verdict, partial(clip, most=most), table=False)) <= room:
            return text
    return text[: room - 60].rpartition("\n")[0] + "\n\n… The rest is in the transcript."


def turn_text(run: Run, turn: Turn) -> str:
    return _with_checks(turn.text, tuple(run.citations.get(turn.key, ())))


@lru_cache(maxsize=1024)  # the transcript is written again after every turn
def _with_checks(text: str, citations: tuple[Citation, ...]) -> str:
    checks = [f"`{each.place}`: {facts.citation_line(each)}" for each in citations]
    return inert(text) + (f"\n\nCitations, checked by code:\n\n{bullets(checks)}" if checks else "")


def _question(question: Question) -> str:
    answer = "*not answered yet*" if question.answer is None else inert(question.answer)
    return f"## User input\n\n**Question {question.id}:** {inert(question.question)}\n\n**Answer:** {answer}"


def _exchange(run: Run, exchange: Json) -> str:
    return f"**You:** {inert(exchange['message'])}\n\n**{run.name(exchange['role'])}:**\n\n{inert(exchange['reply'])}"


def transcript(run: Run) -> str:
    request = run.request
    given = [f"Context: {', '.join(item.name for item in request.context)}"] if request.context else []
    blocks = [
        f"# {inert(clip(request.topic, 100))}",
        bullets([f"Run: {run.id}", *plan(run.request, run.seats.values())[:2], *given]),
    ]
    if run.verdict:
        blocks += [verdict_text(run, run.verdict)]
    else:
        state = state_in_words(run) if run.closed else "in progress, or interrupted"
        blocks += [f"**State:** {state}. {inert(run.failure['message']) if run.failure else ''}".strip(), *detail(run)]
    blocks += ["## Topic", inert(request.topic)]
    waiting = [question for question in run.questions if question.role or question.answered_at]
    for turn in run.said:
        while waiting and not waiting[0].role and waiting[0].answered_at <= turn.at:
            blocks.append(_question(waiting.pop(0)))
        blocks += [f"## {turn_title(run, turn)}", turn_text(run, turn)]
        while waiting and waiting[0].key == turn.key:
            blocks.append(_question(waiting.pop(0)))
    blocks += map(_question, waiting)
    if run.chat:
        blocks += ["## Chat", *(_exchange(run, exchange) for exchange in run.chat)]
    return "\n\n".join([*blocks, "---", spent(run)]) + "\n"
