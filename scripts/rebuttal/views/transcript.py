"""A whole run as one Markdown file: the report, then every turn."""

from rebuttal.model.events import Exchange
from rebuttal.model.replies import Question
from rebuttal.model.run import Run
from rebuttal.text.markdown import inert, inert_after, inert_line
from rebuttal.text.words import clip
from rebuttal.views.markdown import bullets, detail, objections, turn_text, verdict_text
from rebuttal.views.report import has_more
from rebuttal.views.state import seats_and_format, state_in_words, turn_title, unquoted_turns


def transcript(run: Run, full: bool = True) -> str:
    """It is current after every turn, so it shows an unfinished run too."""
    request = run.request
    facts = [f"Run: {run.id}", *seats_and_format(run)]
    if request.context:
        facts.append(f"Context: {', '.join(item.title for item in request.context)}")
    blocks = [f"# {inert_line(clip(request.topic, 100))}", bullets(facts), *_result(run, full)]
    blocks += ["## Topic", inert(request.topic), *_turns_and_questions(run, full)]
    if run.chat:
        blocks += ["## Chat", *(_exchange(run, exchange) for exchange in run.chat)]
    return "\n\n".join(blocks) + "\n"


def _result(run: Run, full: bool) -> list[str]:
    if run.verdict:
        blocks = [verdict_text(run, run.verdict, full=full)]
        if not full and has_more(run, run.verdict):
            blocks.append("Export this run with `--full` for the whole report.")
            if run.objections:
                blocks += ["## Objections", objections(run)]
        return blocks
    state = state_in_words(run) if run.closed else "in progress, or interrupted"
    cause = run.failure.message if run.failure else ""
    return [inert_after(f"**State:** {state}.", cause), *detail(run)]


def _turns_and_questions(run: Run, full: bool) -> list[str]:
    """A debater's question follows its turn, and the format's stands where it was answered."""
    waiting = [each for each in run.questions if each.role or each.answered_at]
    blocks = []
    for turn in unquoted_turns(run):
        while waiting and not waiting[0].role and waiting[0].answered_at <= turn.at:
            blocks.append(_question(waiting.pop(0)))
        blocks += [f"## {turn_title(run, turn)}", turn_text(run, turn, full)]
        while waiting and waiting[0].key == turn.key:
            blocks.append(_question(waiting.pop(0)))
    return blocks + [_question(each) for each in waiting]


def _question(question: Question) -> str:
    answer = "*not answered yet*" if question.answer is None else question.answer
    asked = inert_after(f"**Question {question.id}:**", question.question)
    return f"## User input\n\n{asked}\n\n{inert_after('**Answer:**', answer)}"


def _exchange(run: Run, exchange: Exchange) -> str:
    speaker = run.name(exchange.role)
    asked = inert_after("**You:**", exchange.message)
    return f"{asked}\n\n**{speaker}:**\n\n{inert(exchange.reply)}"
