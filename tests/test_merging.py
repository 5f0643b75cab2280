"""`[SAME]` and a partial concession, in a ledger whose objections are answered over many turns."""

import pytest

from rebuttal.engine.ledger import Ledger
from rebuttal.engine.markers import read_markers
from rebuttal.model.events import Turn

FINDS = {"a": "[OBJECTION low: No backup]", "b": "[OBJECTION blocker: Nothing is kept]"}
MERGE = {"a": "[SAME O2 O1]"}


def play(ledger, *batches):
    """Applies each batch of replies, by role, and returns what was refused."""
    refused = []
    for number, batch in enumerate(batches):
        turns = [
            Turn(f"{number}/{role}", role, "tool", text, markers=read_markers(text))
            for role, text in batch.items()
        ]
        refused += [doubt.why for turn in turns for doubt in ledger.refusals(turn)]
        ledger.apply(ledger.moves(turns))
    return refused


def states(ledger):
    return [f"{each.status} {each.severity}" for each in ledger.objections.values()]


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([MERGE], ["open blocker", "merged blocker"]),
        ([MERGE, {"s": "[CONCEDE O2]"}], ["conceded blocker", "merged blocker"]),
        ([MERGE, {"s": "[CONCEDE O1]\n[CONCEDE O2]"}], ["conceded blocker", "merged blocker"]),
        ([{"s": "[SAME O1 O2]\n[ESCALATE O2]"}], ["escalated blocker", "merged blocker"]),
        ([MERGE, {"a": "[WITHDRAW O1]"}], ["withdrawn low", "open blocker"]),
        ([{"a": "[WITHDRAW O1]", "b": "[SAME O1 O2]"}], ["withdrawn low", "open blocker"]),
        ([{"a": "[SAME O1 O2]\n[WITHDRAW O1]"}], ["withdrawn low", "open blocker"]),
        ([{"b": "[SAME O1 O2]\n[WITHDRAW O2]"}], ["open blocker", "merged blocker"]),
        ([MERGE, {"b": "[WITHDRAW O2]"}], ["open low", "withdrawn blocker"]),
        ([MERGE, {"b": "[WITHDRAW O1]"}], ["open low", "withdrawn blocker"]),
        (
            [MERGE, {"a": "[WITHDRAW O1]", "b": "[WITHDRAW O1]"}],
            ["withdrawn low", "withdrawn blocker"],
        ),
    ],
)
def test_a_merged_fault_is_answered_once_and_stands_while_either_finder_holds_it(later, expected):
    ledger = Ledger("s")
    assert play(ledger, FINDS, *later) == []
    assert states(ledger) == expected


def test_a_restored_duplicate_awaits_an_answer_and_stands_for_the_rest():
    ledger = Ledger("s")
    finds = FINDS | {"c": "[OBJECTION high: It is all lost]"}
    play(ledger, finds, {"a": "[SAME O1 O2 O3]"}, {"s": "[DEFEND O3]"}, {"a": "[WITHDRAW O1]"})
    assert [each.id for each in ledger.owed_by("s")] == ["O2"]
    assert ledger.objections["O3"].same_as == "O2"
    assert ledger.objections["O2"].last.action == "raise"


@pytest.mark.parametrize(("answer", "still_open"), [("Hm.", ["O2"]), ("[DEFEND O1] No.", [])])
def test_one_who_took_over_a_duplicate_drops_it_only_once_it_was_answered(answer, still_open):
    ledger = Ledger("s")
    play(ledger, FINDS, MERGE, {"s": answer})
    ledger.apply(ledger.hand_over("a"))
    play(ledger, {"a": "[WITHDRAW O1]"})
    assert [each.id for each in ledger.open] == still_open


def test_among_peers_neither_finder_answers_the_fault_that_they_share():
    ledger = Ledger()
    play(ledger, FINDS, MERGE)
    assert [role for role in "abc" if ledger.owed_by(role)] == ["c"]
    assert play(ledger, {"b": "[CONCEDE O1]"}) == ["O1 is not for this speaker to answer"]
    assert play(ledger, {"c": "[DEFEND O2]"}, {"b": "[MAINTAIN O2]"}) == []
    assert ledger.objections["O1"].last.action == "maintain"


def test_a_partial_concession_stays_open_and_is_its_owners_to_reply_to():
    ledger = Ledger("s")
    play(ledger, FINDS, MERGE, {"s": "[CONCEDE O2 in part] Only on Sundays."})
    (objection,) = ledger.pressed_by("b")
    assert (objection.id, objection.awaits_reply) == ("O1", True)
    assert objection.last.note == "Only on Sundays."
