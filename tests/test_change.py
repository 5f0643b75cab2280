"""The rules of a change review: find unseen, check once, and rule only on what is disputed."""

import json

import pytest

BEFORE = "def total(prices):\n    return sum(prices)\n"
AFTER = "def total(prices):\n    first = prices[0]\n    return first + sum(prices[1:])\n"
NOTHING = {"turn": "find/*", "say": "I found no fault."}


def raises(role, severity="high", title="An empty cart crashes", cite='cart.py:2 "prices[0]"'):
    argument = f"{cite} fails on an empty list.\nFix: use sum."
    return {
        "turn": f"find/{role}",
        "say": f"One fault.\n\n[OBJECTION {severity}: {title}]\n{argument}",
    }


def checks(role, say):
    return {"turn": f"check/{role}", "say": say}


def rules(order, ruling, severity="high", id="O1"):
    entry = {"id": id, "explanation": "Heron read it.", "ruling": ruling, "severity": severity}
    return {"turn": f"rule/{order}", "judge": {"rulings": [entry]}}


@pytest.fixture
def world(world):
    world.git("init", "-b", "main")
    world.write("cart.py", BEFORE)
    world.git("add", ".")
    world.git("commit", "-m", "Add the cart")
    world.write("cart.py", AFTER)
    return world


def review(world, *script, flags=(), exit=0):
    world.script(*script, NOTHING, {"turn": "check/*", "say": "No more."})
    return world.json("review", *flags, exit=exit)


def turns(world):
    return sorted(call.turn for call in world.calls())


def test_a_clean_change_takes_one_call_each_and_three_lines(world):
    result = review(world)
    assert turns(world) == ["find/reviewer1", "find/reviewer2"]
    assert (result["verdict"]["outcome"], result["findings"]) == ("APPROVED", [])
    assert (result["verdict"]["winner"], result["confidence"]) == (None, None)
    assert (result["change"]["head"], result["change"]["files"]) == (None, ["cart.py"])
    lines = [line for line in world.debate("show", "--quiet").out.splitlines() if line]
    assert lines[:2] == ["## Verdict: APPROVED", "No reviewer found a fault."]
    assert len(lines) == 3
    assert "1 file, +2 −1" in lines[2]


def test_reviewers_get_the_numbered_diff_the_severities_and_the_focus_but_not_each_other(world):
    review(world, raises("reviewer1"), flags=["--focus", "empty carts"])
    prompt = world.prompt("find/reviewer2")
    assert "2| +    first = prices[0]" in prompt
    assert "- blocker: it must not be merged" in prompt
    assert "most weight to this: empty carts" in prompt
    assert "An empty cart crashes" not in prompt


def test_a_fault_that_both_found_is_one_finding_and_needs_no_judge(world):
    result = review(
        world,
        raises("reviewer1", "medium"),
        raises("reviewer2", "blocker", "IndexError"),
        checks("*", "[SAME O2 O1]"),
        flags=["--fail-on", "blocked"],
        exit=3,
    )
    assert len(turns(world)) == 4
    (finding,) = result["findings"]
    assert finding["argument"].endswith("Fix: use sum.")
    assert {name: finding[name] for name in ("id", "same", "severity", "status", "found_by")} == {
        "id": "O1",
        "same": ["O2"],
        "severity": "blocker",
        "status": "confirmed",
        "found_by": ["reviewer1", "reviewer2"],
    }
    assert (finding["path"], finding["line"], finding["end_line"]) == ("cart.py", 2, None)
    assert result["verdict"]["outcome"] == "BLOCKED"


def test_a_reviewer_with_nothing_to_answer_is_not_called(world):
    result = review(world, raises("reviewer1"), checks("reviewer2", "[CONCEDE O1] I traced it."))
    assert turns(world) == ["check/reviewer2", "find/reviewer1", "find/reviewer2"]
    assert result["findings"][0]["why"] == "codex (reviewer2) checked it and agreed: I traced it."


@pytest.mark.parametrize("answer", ["[DEFEND O1] No.", "[CONCEDE O1 in part] Rare.", "Hm."])
def test_what_is_defended_half_granted_or_unanswered_goes_to_the_judge(world, answer):
    result = review(world, raises("reviewer1"), checks("reviewer2", answer), rules("*", "upheld"))
    assert turns(world)[-2:] == ["rule/seated", "rule/swapped"]
    assert result["findings"][0]["why"] == "The judge upheld it in both orders: claude read it."


@pytest.mark.parametrize(
    ("seated", "swapped", "status", "severity", "outcome"),
    [
        (("upheld", "blocker"), ("upheld", "blocker"), "confirmed", "blocker", "BLOCKED"),
        (("upheld", "blocker"), ("upheld", "medium"), "confirmed", "medium", "CONDITIONAL"),
        (("upheld", "low"), ("upheld", "low"), "confirmed", "low", "APPROVED"),
        (("dismissed", "low"), ("dismissed", "low"), "dismissed", "high", "APPROVED"),
        (("upheld", "low"), ("dismissed", "low"), "unsure", "high", "CONDITIONAL"),
        (("unsure", "low"), ("unsure", "low"), "unsure", "high", "CONDITIONAL"),
    ],
)
def test_a_ruling_counts_only_in_both_orders(world, seated, swapped, status, severity, outcome):
    disputed = raises("reviewer1"), checks("reviewer2", "[DEFEND O1] Carts are never empty.")
    result = review(world, *disputed, rules("seated", *seated), rules("swapped", *swapped))
    (finding,) = result["findings"]
    assert (finding["status"], finding["severity"]) == (status, severity)
    assert result["verdict"]["outcome"] == outcome
    assert "An empty cart crashes" in world.debate("show").out


def test_the_judge_gets_only_the_disputes_in_two_orders_and_may_read_the_project(world):
    review(
        world,
        raises("reviewer1"),
        raises("reviewer2", title="An agreed fault"),
        checks("reviewer1", "[CONCEDE O2]"),
        checks("reviewer2", "[DEFEND O1] Carts are never empty."),
    )
    assert len(turns(world)) == 6
    seated, swapped = world.prompt("rule/seated"), world.prompt("rule/swapped")
    assert "An agreed fault" not in seated
    assert '"enum":["O1"]' in seated
    assert "cart.py:2: found" in seated
    assert seated.index("Fix: use sum") < seated.index("never empty")
    assert swapped.index("Fix: use sum") > swapped.index("never empty")
    assert world.calls("rule/seated")[0].cwd == str(world.project)


def test_one_reviewers_defence_outweighs_anothers_concession(world):
    script = (
        raises("reviewer1"),
        checks("reviewer2", "[CONCEDE O1]"),
        checks("*3", "[DEFEND O1] No"),
    )
    three = ["--tools", "claude,codex,gemini"]
    result = review(world, *script, rules("*", "dismissed"), flags=three)
    assert result["findings"][0]["status"] == "dismissed"
    assert "disputed it" in world.prompt("rule/seated")


def test_withdrawn_is_dismissed_and_escalated_is_unsure_without_a_judge(world):
    result = review(
        world,
        raises("reviewer1"),
        raises("reviewer2", "medium", "Order matters"),
        checks("reviewer1", "[WITHDRAW O1] I misread.\n[ESCALATE O2] Is it meant?"),
        checks("reviewer2", "[CONCEDE O1]"),
    )
    assert len(turns(world)) == 4
    statuses = [(each["id"], each["status"]) for each in result["findings"]]
    assert statuses == [("O2", "unsure"), ("O1", "dismissed")]
    assert result["verdict"]["outcome"] == "APPROVED"
    assert "withdrew it: I misread." in world.debate("show").out


def test_a_new_objection_in_the_check_is_not_a_finding_and_is_not_lost(world):
    late = checks("reviewer2", "[DEFEND O1] No.\n[OBJECTION blocker: A late thought]\nIt leaks.")
    result = review(world, raises("reviewer1"), late, rules("*", "dismissed"))
    assert [each["id"] for each in result["findings"]] == ["O1"]
    assert "A late thought" in " ".join(result["warnings"])
    assert result["verdict"]["outcome"] == "CONDITIONAL"


def test_a_fault_that_the_judge_leaves_out_is_unsure_and_an_unknown_id_is_repaired(world):
    result = review(
        world,
        raises("reviewer1"),
        raises("reviewer2", title="Another"),
        rules("seated", "dismissed", id="O9") | {"times": 1},
        rules("*", "dismissed"),
    )
    assert len(world.calls("rule/seated")) == 2
    assert {each["id"]: each["status"] for each in result["findings"]} == {
        "O1": "dismissed",
        "O2": "unsure",
    }


@pytest.mark.parametrize(
    ("cite", "place"),
    [
        ('gone.py:1 and cart.py:2-3 "prices[0]"', ("cart.py", 2, 3)),
        ('cart.py:1 "sum(prices[1:])"', ("cart.py", 3, None)),
        ("It", (None, None, None)),
    ],
)
def test_a_finding_stands_at_its_first_citation_that_holds(world, cite, place):
    opening = raises("reviewer1", cite=cite)
    opening["say"] = f"I read plan.md:1 first. {opening['say']}"
    (finding,) = review(world, opening, checks("*", "[CONCEDE O1]"))["findings"]
    assert (finding["path"], finding["line"], finding["end_line"]) == place


def test_findings_lead_the_report_the_worst_first_with_their_code(world):
    review(
        world,
        raises("reviewer1", "low", "A small <b>thing</b>"),
        raises("reviewer2", "blocker"),
        checks("reviewer1", "[CONCEDE O2]"),
        checks("reviewer2", "[CONCEDE O1]"),
    )
    report = world.debate("show").out
    assert "Fix 2 confirmed findings (1 blocker, 1 low)." in report
    assert report.index("`cart.py:2`") < report.index("An empty cart") < report.index("A small")
    assert "2      first = prices[0]" in report
    assert "\n\n**Fix:** use sum.\n\n" in report
    assert "Found by codex (reviewer2)." in report
    page = world.debate("export", "--as", "html").out
    assert page.index("An empty cart") < page.index("first = prices[0]") < page.index("A small")
    assert "<b>thing" not in page + world.debate("export").out
    assert "An empty cart crashes" in world.debate("export", "--as", "adr").out


@pytest.mark.parametrize(
    ("answer", "gate", "exit"),
    [
        ("[CONCEDE O1]", "high", 3),
        ("[CONCEDE O1]", "low", 3),
        ("[CONCEDE O1]", "blocker", 0),
        ("[ESCALATE O1]", "low", 0),
    ],
)
def test_fail_at_counts_confirmed_findings(world, answer, gate, exit):
    flags = ["--fail-at", gate]
    result = review(world, raises("reviewer1"), checks("*", answer), flags=flags, exit=exit)
    assert result["state"] == "done"


@pytest.mark.parametrize(("winner", "exit"), [("[MAINTAIN O1, O2]", 3), ("[WITHDRAW O1, O2]", 0)])
def test_fail_at_in_a_plan_review_counts_the_objections_that_stand(world, winner, exit):
    world.script({"turn": "defence1/winner", "say": winner})
    result = world.json("review", "plan.md", "--rounds", "1", "--fail-at", "high", exit=exit)
    assert result["verdict"]["outcome"] == "APPROVED"


def test_a_review_that_lost_a_seat_is_never_approved(world):
    flags = ["--tools", "claude,codex,gemini", "--on-failure", "continue"]
    result = review(world, {"tool": "gemini", "exit": 1}, flags=flags)
    assert (result["verdict"]["outcome"], result["partial"]) == ("CONDITIONAL", True)
    assert "gemini (reviewer3) dropped out" in world.debate("show").out


def test_a_review_by_a_tool_that_could_not_open_the_files_is_never_approved(world):
    command = {"type": "command_execution", "command": "cat cart.py", "exit_code": 1}
    events = [
        {"type": "item.completed", "item": command | {"aggregated_output": "bwrap: not allowed"}},
        {"type": "item.completed", "item": {"type": "agent_message", "text": "No fault."}},
        {"type": "turn.completed", "usage": {"input_tokens": 1, "output_tokens": 1}},
    ]
    result = review(world, {"tool": "codex", "out": "\n".join(map(json.dumps, events))})
    assert result["verdict"]["outcome"] == "CONDITIONAL"


def test_a_lone_tool_takes_two_seats_with_different_lenses(world):
    world.uninstall("claude", "gemini")
    review(world)
    assert "worked before" in world.prompt("find/reviewer1")
    assert "go wrong or get large" in world.prompt("find/reviewer2")


def test_a_reviewer_who_only_asked_finishes_its_review_with_the_answer(world):
    asks = {"turn": "find/reviewer1", "say": "[ASK_USER: Can a cart be empty?]"}
    paused = review(world, asks, exit=42)
    world.script(raises("reviewer1") | {"turn": "find-again/*"}, checks("*", "[CONCEDE O1]"))
    result = world.json("answer", paused["id"], "Often")
    assert "Answer: Often" in world.prompt("find-again/reviewer1")
    assert result["findings"][0]["status"] == "confirmed"
    assert len(turns(world)) == 4


def test_a_budget_that_cuts_the_check_leaves_the_faults_to_the_judge(world):
    result = review(world, raises("reviewer1"), rules("*", "upheld"), flags=["--max-calls", "4"])
    assert turns(world) == ["find/reviewer1", "find/reviewer2", "rule/seated", "rule/swapped"]
    assert (result["partial"], result["findings"][0]["status"]) == (True, "confirmed")


def test_chat_knows_the_findings(world):
    review(world, raises("reviewer1"), checks("*", "[DEFEND O1] No."), rules("*", "dismissed"))
    world.debate("chat", "--with", "judge", "Why?")
    assert "O1 is dismissed. The judge dismissed it in both orders" in world.prompt("chat1/judge")


def test_an_objection_that_code_could_not_read_is_asked_for_again_unseen(world):
    garbled = {"turn": "find/reviewer1", "say": "[OBJECTION urgent!!: An empty cart crashes]"}
    again = raises("reviewer1", "blocker") | {"turn": "find-again/*"}
    other = raises("reviewer2", title="Another fault")
    result = review(world, garbled, again, other, checks("*", "[CONCEDE O1, O2, O3]"))
    assert "Another fault" not in world.prompt("find-again/reviewer1")
    assert result["verdict"]["outcome"] == "BLOCKED"
