"""Reviews a plan that is about to be offered, at most once for each user prompt."""

import asyncio
from pathlib import Path

from rebuttal.errors import DebateFailed, UsageError
from rebuttal.hosts.gate import state
from rebuttal.hosts.gate.hook import Offer, denial
from rebuttal.model.request import Request
from rebuttal.model.run import Run
from rebuttal.request.options import Options
from rebuttal.request.settings import Settings
from rebuttal.service import start, vocabulary
from rebuttal.service.sessions import Terms, advance
from rebuttal.service.surroundings import refuse_a_sandbox
from rebuttal.service.tools import InstallExtra, settings_in


def request_for(plan: str, settings: Settings, install_extra: InstallExtra | None) -> Request:
    """One round of each phase, and no question, since nobody is there to answer."""
    options = Options(
        topic=plan,
        format=vocabulary.format_for("plan"),
        tools=settings.config.gate.tools,
        rounds=1,
        no_questions=True,
    )
    return start.prepare(options, settings, install_extra)


async def answer_to(offer: Offer, install_extra: InstallExtra | None) -> str | None:
    """A denial for the host, or None to let the plan pass. Raises if there is no verdict."""
    settings = settings_in(offer.cwd)
    if not settings.config.gate.enabled:
        return None
    if not offer.plan.strip():
        raise UsageError("The host sent no plan.")
    # Claimed first, so that a review that fails is not tried again for this prompt either.
    if not state.claim(offer.prompt):
        return None
    refuse_a_sandbox()
    folder = start.create(request_for(offer.plan, settings, install_extra), None)
    run = await _reviewed(folder, settings, install_extra)
    if not run.verdict:
        cause = run.failure.message if run.failure else f"The run {run.id} was {run.state}."
        raise DebateFailed(cause)
    if run.verdict.outcome == "APPROVED":
        state.note(f"A plan was APPROVED. Run: {run.id}")
        return None
    state.note(f"A plan was {run.verdict.outcome}, and went back to the model. Run: {run.id}")
    return denial(run, run.verdict)


async def _reviewed(folder: Path, settings: Settings, install_extra: InstallExtra | None) -> Run:
    """Works in this process rather than in a worker, so that no call outlives the hook."""
    seconds = settings.config.gate.timeout
    terms = Terms(settings=settings, install_extra=install_extra)
    try:
        return await asyncio.wait_for(advance(folder, terms), seconds)
    except TimeoutError:
        raise DebateFailed(
            f"The review passed gate.timeout, {seconds:g} s, and was cancelled. "
            f"To finish it: debate resume {folder.name}"
        ) from None
