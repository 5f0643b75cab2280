"""The recheck of a change: which findings the author has fixed, and whether that broke more."""

from dataclasses import replace

from rebuttal.engine.debate import Debate
from rebuttal.formats.change.findings import settle
from rebuttal.formats.change.options import FOCUS
from rebuttal.formats.change.outcome import verdict_on
from rebuttal.formats.change.turns import check_what_is_new
from rebuttal.formats.shared.fates import Point, own_failures
from rebuttal.formats.shared.following import Recheck, earlier_objections, earlier_verdict
from rebuttal.formats.shared.rechecking import Rechecking, calls_models, grouped, readings
from rebuttal.model.events import Turn
from rebuttal.model.request import Request
from rebuttal.model.verdict import Verdict


async def argue(debate: Debate) -> str:
    """The reviewers read only what has changed since, and check anything new that they find."""
    recheck = _recheck(debate)
    read = await recheck.read("following/read_change", focus=FOCUS.of(debate.request))
    debate.ledger.close()
    await check_what_is_new(debate, "check", read, **recheck.shown)
    return recheck.ended


async def conclude(debate: Debate, said: list[Turn]) -> Verdict:
    """Code writes the outcome, by the rule of a first review."""
    recheck = _recheck(debate)
    fates = await recheck.fates()
    verdict = verdict_on(debate.run, await settle(debate, **recheck.shown))
    # The report lists each fixed finding with its reason, so here its id is enough.
    brief = [replace(fate, why="") if fate.status == "fixed" else fate for fate in fates]
    return recheck.reported(verdict, fates, grouped(brief))


def _recheck(debate: Debate) -> Rechecking:
    objections, points = earlier_objections(debate), []
    for finding in earlier_verdict(debate).findings:
        if "dismissed" in (finding.status, objections[finding.id].status):
            continue
        ids = (finding.id, *finding.same)
        point = Point(
            id=finding.id,
            severity=finding.severity,
            title=finding.title,
            argument=objections[finding.id].history[0].note,
            place=f"{finding.path}:{finding.line}" if finding.path else "",
            code="\n".join(finding.code),
            probes=own_failures(debate.run.inheritance, ids, finding.found_by),
            was_fixed=finding.status == "fixed",
        )
        points.append(point)
    _whole_diff, *others = debate.request.context
    return Rechecking(debate, points, others)


def _arguing_calls(request: Request) -> int:
    return 2 * len(request.debaters) if calls_models(request) else 0


RECHECK = Recheck(
    argue=argue,
    conclude=conclude,
    arguing_calls=_arguing_calls,
    verdict_calls=lambda request: 2 * readings(request),  # on the old findings, and on new ones
)
