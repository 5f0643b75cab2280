"""The judge's part: a ruling on each disputed fault, given in both orders."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator

from rebuttal.engine.debate import Debate, Pending
from rebuttal.engine.naming import with_names
from rebuttal.engine.rulings import Severity
from rebuttal.engine.schemas import Choice, Filled, Form, Schema
from rebuttal.formats.change.faults import Fault, citations_of
from rebuttal.formats.change.options import FOCUS
from rebuttal.model.findings import Status
from rebuttal.model.objections import SEVERITIES, Move
from rebuttal.model.request import JUDGE
from rebuttal.model.run import Run

SAID = {
    "raise": "raised it",
    "concede": "agreed",
    "concede_in_part": "agreed in part",
    "defend": "disputed it",
    "maintain": "maintained it",
    "withdraw": "withdrew it",
    "escalate": "said that only the author can decide it",
}


class FaultRuling(Form):
    """The explanation comes before the ruling."""

    id: Choice
    explanation: Filled
    ruling: Literal["upheld", "dismissed", "unsure"]
    severity: Severity


def _one_each(rulings: list[FaultRuling]) -> list[FaultRuling]:
    if not rulings:
        raise ValueError("may not be empty")
    if len({each.id for each in rulings}) < len({(each.id, each.ruling) for each in rulings}):
        raise ValueError("gives one id two rulings that differ")
    return rulings


class Rulings(Form):
    """The judge's reply."""

    rulings: Annotated[list[FaultRuling], AfterValidator(_one_each)]


@dataclass(frozen=True)
class Judged:
    """What the rulings on one fault come to."""

    status: Status
    why: str
    severity: str | None = None  # the judge's, where it upheld the fault


async def rule_on(debate: Debate, disputed: list[Fault], **values: Any) -> dict[str, Judged]:
    """By the fault's id. There is no tie-break: where the orders disagree, a fault is unsure."""
    turns = [_ask(debate, disputed, values, swapped=False)]
    if debate.request.both_orders:
        turns.append(_ask(debate, disputed, values, swapped=True))
    readings = []
    for turn in await debate.together(*turns):
        readings.append({each.id: each for each in Rulings.model_validate(turn.data).rulings})
    judged = {}
    for fault in disputed:
        rulings = [reading[fault.id] for reading in readings if fault.id in reading]
        if len(rulings) < len(readings):
            judged[fault.id] = Judged("unsure", "The judge left it out of a ruling.")
        else:
            judged[fault.id] = _reconciled(debate.run, rulings)
    return judged


def _reconciled(run: Run, rulings: list[FaultRuling]) -> Judged:
    first, last = rulings[0], rulings[-1]
    because = with_names(first.explanation, run.debaters)
    if first.ruling != last.ruling:
        otherwise = with_names(last.explanation, run.debaters)
        return Judged(
            "unsure",
            "The judge's ruling changed with the order of the arguments. "
            f"Once {first.ruling}: {because} Once {last.ruling}: {otherwise}",
        )
    if first.ruling == "unsure":
        return Judged("unsure", f"The judge could not tell: {because}")
    how = "in both orders" if len(rulings) > 1 else "in its one reading"
    if first.ruling == "dismissed":
        return Judged("dismissed", f"The judge dismissed it {how}: {because}")
    # A severity counts only as far as both readings go.
    milder = max(first.severity, last.severity, key=SEVERITIES.index)
    return Judged("confirmed", f"The judge upheld it {how}: {because}", milder)


def _ask(debate: Debate, disputed: list[Fault], values: dict[str, Any], swapped: bool) -> Pending:
    """Swapping turns round both the faults and the arguments about each."""
    step = -1 if swapped else 1
    shown = []
    for fault in disputed[::step]:
        moves = fault.moves("raise") + fault.moves(*SAID.keys() - {"raise"})
        shown.append(
            {
                "id": fault.id,
                "severity": fault.severity,
                "title": fault.raised[0].title,
                "dispute": fault.dispute,
                "arguments": [_argument(debate.run, move) for move in moves[::step]],
                "probes": [asdict(probe) for probe in fault.probes],
            }
        )
    return debate.turn(
        "rule/swapped" if swapped else "rule/seated",
        debate.seat(JUDGE),
        "change/rule",
        schema=Schema(Rulings, tuple(fault.id for fault in disputed[::step])),
        stage="ruling, order swapped" if swapped else "ruling",
        disputes=shown,
        focus=FOCUS.of(debate.request),
        ledger=[],  # it sees nothing of what is not disputed
        **values,
    )


def _argument(run: Run, move: Move) -> dict[str, object]:
    return {
        "label": run.seats[move.role].label,
        "stage": SAID[move.action],
        "answers": "",
        "text": f"{move.title}\n{move.note}".strip(),
        "citations": [asdict(each) | {"place": each.place} for each in citations_of(run, move)],
        "more_citations": 0,
    }
