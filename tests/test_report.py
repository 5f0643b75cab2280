"""The first screen of a report, in every view, however much a judge writes."""

import html
import io
import json
import re
from dataclasses import replace

import pytest
from rich.console import Console
from rig import release
from rig.world import PLAN, REQUESTS

from rebuttal.service import history
from rebuttal.views import brevity, terminal
from rebuttal.views.exports import export
from rebuttal.views.markdown import AS_WRITTEN, verdict_text
from rebuttal.views.report import report

FINISHED = sorted(release.RELEASES.glob("*/runs/*-finished"))
TAIL = "because the sessions of every customer would be lost whenever the one node restarts"


def prose(name, sentences):
    return " ".join(f"Point {n} of the {name} matters {TAIL}." for n in range(sentences))


def items(name, sentences=3):
    return [prose(f"{name} {n}", sentences) for n in range(6)]


def wordy(folder):
    """A run that the last release saved, with a verdict of some 2,500 words."""
    run = history.load(folder)
    folded = (run.presentation.to_do, *run.presentation.folded)
    run.verdict = replace(
        run.verdict,
        recommendation=prose("answer", 8),
        reasoning=prose("reasoning", 15),
        confidence=0.7,
        experiment=prose("experiment", 4),
        decisions=[],
        unresolved=items("question"),
        criteria=items("criterion"),
        agreements=items("agreement"),
        would_change_if=items("condition"),
        sections={title: items(title) for title in run.verdict.sections if title in folded},
        files={},
    )
    return run


def words(text):
    return len(re.findall(r"\S*\w\S*", text))


def text_of(page):
    return html.unescape(re.sub("<[^>]+>", " ", page))


def in_a_terminal(run):
    console = Console(width=100, file=io.StringIO())
    told = report(run, run.verdict, full=False)
    console.print(terminal.verdict_panel(told), terminal.verdict_detail(run, told, full=False))
    return console.file.getvalue()


@pytest.mark.parametrize("folder", FINISHED, ids=lambda path: path.name)
def test_a_wordy_verdict_fits_the_first_screen_and_nothing_is_lost(folder):
    run = wordy(folder)
    page = export(run, "html")
    screens = [
        verdict_text(run, run.verdict, AS_WRITTEN, table=False, full=False),
        in_a_terminal(run),
        re.search(r"## Verdict.*?Export this run", export(run, "md"), re.DOTALL)[0],
        text_of(re.search(r'<section class="verdict.*?</section>', page, re.DOTALL)[0]),
    ]
    for screen in screens:
        assert 120 < words(screen) < 240
        for kept in ("Point 0 of the answer", "How firm", "For you to decide", "Why", "more"):
            assert kept in screen
        assert not re.search("criterion|agreement 0|Quality", screen)

    verdict = run.verdict
    written = [verdict.recommendation, verdict.reasoning, verdict.experiment, *verdict.criteria]
    written += [*verdict.unresolved, *verdict.agreements, *verdict.would_change_if]
    written += [item for section in verdict.sections.values() for item in section]
    whole = export(run, "md", full=True)
    for sentence in brevity.sentences(" ".join(written)):
        assert whole.count(sentence) == 1
        assert sentence in page
    assert '<details class="fold">' in page
    assert '<details class="fold" open>' in export(run, "html", full=True)


@pytest.mark.parametrize(
    ("changes", "tone"),
    [
        ({"recommendation": "Do not merge."}, "neutral"),
        ({"outcome": "APPROVED"}, "good"),
        ({"outcome": "CONDITIONAL"}, "doubtful"),
        ({"outcome": "BLOCKED", "order_stable": False}, "bad"),
        ({"outcome": "APPROVED", "order_stable": False}, "doubtful"),
        ({"agreed": True, "order_stable": False}, "neutral"),
    ],
)
def test_colour_follows_the_outcome(changes, tone):
    run = history.load(FINISHED[0])
    run.verdict = replace(run.verdict, **{"order_stable": True} | changes)
    assert f'<section class="verdict {tone}">' in export(run, "html")
    panel = terminal.verdict_panel(report(run, run.verdict))
    colours = {"neutral": "blue", "good": "green", "doubtful": "yellow", "bad": "red"}
    assert panel.border_style == colours[tone]


@pytest.mark.parametrize(
    ("text", "most", "short"),
    [
        ("Keep it. All of it.", 5, "Keep it. All of it."),
        ("Use a queue, e.g. SQS. It is cheap. Do it now.", 7, "Use a queue, e.g. SQS. …"),
        ("Call `a. b` first of all. Then stop right there.", 7, "Call `a. b` first of all. …"),
        ("No. Keep version 3.5 today. codex was wrong here.", 6, "No. Keep version 3.5 today. …"),
        ("one two three, four five", 3, "one two three…"),
        ("长" * 500, 2, "长" * 16 + "…"),
    ],
)
def test_a_text_is_cut_at_the_end_of_a_sentence_where_it_can_be(text, most, short):
    assert brevity.shortened(text, most) == short


def test_only_a_true_repeat_is_dropped():
    sections = {
        "To do": ["HIGH: Do not use Redis here!", "LOW: Add a test first."],
        "Facts": ["add a test first", "Use Redis here."],
    }
    assert brevity.without_repeats(sections, "Do not use Redis here.") == {
        "To do": ["LOW: Add a test first."],
        "Facts": ["Use Redis here."],
    }


def test_sides_that_agree_are_told_so_and_nobody_is_crowned(world):
    world.script({"judge": {"agreed": True, "prefers": "first"}})
    views = [world.debate(*REQUESTS["challenge"]).out, world.debate("list").out]
    views += [world.debate("export", "--as", kind).out for kind in ("md", "html", "adr")]
    for view in views:
        assert "they agree" in view.lower()
        assert not re.search(r"Winner|\bwon\b|close call", view)


def test_an_agreed_consensus_says_so_once_and_offers_no_rest_that_is_not_there(world):
    world.script(*release.RULES)
    told = world.debate(*REQUESTS["consensus"], "--host").out
    assert "message 4, codex (b): [CONFIRM]" in told
    for view in (told, world.debate("export").out):
        assert view.count("confirmed") == view.count("4 calls · ") == 1
        assert "--full" not in view


def test_a_recheck_gives_each_objection_its_title_once(world):
    world.debate(*REQUESTS["review"])
    world.write("plan.md", f"{PLAN}We add a replica.\n")
    rulings = [
        {"id": id, "explanation": f"I read {id}.", "ruling": ruling}
        for id, ruling in {"O1": "fixed", "O2": "stands"}.items()
    ]
    world.script({"turn": "recheck/*", "say": json.dumps({"rulings": rulings})})
    told = world.debate("recheck", "--quiet").out
    assert told.count("A fault that critic1 found") == told.count("A fault that critic2 found") == 1
    assert "Objections settled" not in told


def test_full_adds_the_rest_to_a_new_run_to_show_and_to_export(world):
    objections = (
        '[OBJECTION high: No copy]\nSee plan.md:3 "one Redis node" and gone.py:9 "nothing".\n'
        "[OBJECTION blocker: No replica]\nIt is lost."
    )
    world.script(
        {"turn": "r1/challenger", "say": objections},
        {"turn": "r2/proposer", "say": "[SAME O1 O2]\n[CONCEDE O1 in part] A backup would help."},
        {"turn": "r2/challenger", "say": "[MAINTAIN O1] It needs more."},
    )
    whole = world.debate(*REQUESTS["challenge"], "--full", "--quiet", "-o", "out.md").out
    assert "still open, maintained; granted: A backup would help." in whole
    wholes = [whole, world.debate("export", "--full").out, (world.project / "out.md").read_text()]
    wholes.append(world.debate("show", "--full", "--host").out)
    briefs = [world.debate("show").out, world.debate("show", "--host").out]
    assert all(re.search("Whole report: .* show .* --full", brief) for brief in briefs)
    briefs.append(world.debate("export").out)
    for folded in ("The criteria of", "The agreements of", "Quality of", "`plan.md:3`"):
        assert all(folded in each for each in wholes)
        assert not any(folded in each for each in briefs)
    for brief in briefs:
        assert "- O1 (blocker, maintained): No copy\n  - Granted: A backup would help." in brief
        assert "**Objections settled:** O2 merged into O1\n" in brief
        assert "not found:** `gone.py:9`" in brief


def test_the_plan_says_what_a_run_may_cost_and_when_it_will_ask(world):
    def cost(*flags):
        plan = world.debate("claude and codex discuss caching", "--dry-run", *flags).out
        return re.search("^Cost: (.*)", plan, re.MULTILINE)[1]

    assert "201 calls" in cost()
    assert "whether to go on after every 5 rounds (10 calls)" in cost()
    assert cost("--no-questions", "--max-cost", "2") == (
        "at most 21 calls, retries aside; it aims to end within $2 of reported cost. "
        "It will ask you nothing."
    )
