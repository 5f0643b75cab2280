"""The library on a project that is not the process's folder, from a first run to its deletion."""

import asyncio
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from rig.world import PLAN, ROOT

import rebuttal
from rebuttal import (
    ChangeInput,
    DebateFailed,
    DebateHistory,
    DebateInput,
    DebateOrchestrator,
    RecheckInput,
    ReopenInput,
    UsageError,
)

EXAMPLES = re.findall(r"```py\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)
SHORT = DebateInput("Which cache?", format="challenge", tools=["codex", "gemini"], rounds=1)
FAULT = '[OBJECTION high] It never stops\nsrc/retry.py:1 "while True:" has no way out.'


@pytest.fixture
def shop(inside):
    """A repository with an uncommitted change, at ~/shop, while the process is elsewhere."""
    inside.git("init", "-b", "main")
    inside.git("add", ".")
    inside.git("commit", "-m", "Start")
    inside.write("src/retry.py", "while True:\n    send()\n")
    (inside.home / "shop").symlink_to(inside.project)
    os.chdir(inside.tmp)
    return inside


def test_paths_config_and_history_belong_to_the_folder(shop):
    shop.write("team.yaml", "runs_dir: saved\nmax_calls: 9\nreview: {fail_on: blocked}")
    shop.write("lens.md", "Look at the money.")
    shop.script({"judge": {"outcome": "BLOCKED"}})
    debates = DebateOrchestrator(folder="~/shop", config="team.yaml", max_minutes="5")
    options = {"lenses": ["lens.md", "design"], "critic_rounds": "1"}
    result = debates.run_debate(
        DebateInput("Safe?", Path("plan.md"), "review", files="src", options=options)
    )

    prompt = shop.prompt("critique0/critic1")
    assert all(text in prompt for text in ("no rollback", "1| while True", "Look at the money"))
    assert shop.calls("critique0/critic1")[0].cwd == str(shop.project)
    assert Path.cwd() == shop.tmp
    assert result.usage["calls"] <= 9
    assert (result.outcome, result.fails_its_gate) == ("BLOCKED", True)

    history = debates.history
    assert history.path_of().parent == shop.project / "saved"
    assert [run.outcome for run in history.runs("safe")] == ["BLOCKED"]
    assert not history.runs("kubernetes") and not DebateHistory().runs(everywhere=True)
    assert history.result().to_dict() == result.to_dict()
    assert history.export(result.id, "html").lower().startswith("<!doctype html>")
    history.delete(result.id)
    assert not history.runs()


def test_two_projects_are_debated_at_once_each_under_its_own_list(shop):
    shop.write(".debate.yaml", "allow: [codex]")
    other = shop.write("../other/.debate.yaml", "allow: [gemini]").parent
    question = DebateInput("Why?", format="opinion")

    async def both():
        folders = [shop.project, other]
        return await asyncio.gather(
            *(DebateOrchestrator(folder=each).arun_debate(question) for each in folders)
        )

    assert [each.seats[0]["tool"] for each in asyncio.run(both())] == ["codex", "gemini"]
    assert {(call.tool, Path(call.cwd).name) for call in shop.calls()} == {
        ("codex", "app"),
        ("gemini", "other"),
    }


def test_stances_choose_the_format_and_a_probe_is_typed(shop):
    debates = DebateOrchestrator("opus", folder=shop.project)
    panel = debates.run_debate(DebateInput("Which?", stances=["A", "B", "C"], rounds=1))
    assert panel.format == "panel"
    assert [seat["stance"] for seat in panel.seats[:3]] == ["A", "B", "C"]

    shop.script({"turn": "find/reviewer1", "say": f"{FAULT}\n[PROBE]\n```sh\nfalse\n```"})
    (probe,) = debates.review_change(ChangeInput(probes=False)).probes
    assert (probe.objection, probe.script.strip(), probe.shows) == ("O1", "false", "not_run")


def test_a_failed_run_is_resumed_with_another_tool_and_then_followed_on(shop):
    shop.write(".debate.yaml", "allow: [codex, gemini]")
    shop.script({"tool": "gemini", "exit": 1, "err": "Quota exceeded"})
    debates = DebateOrchestrator(folder=shop.project)
    with pytest.raises(DebateFailed) as failure:
        debates.run_debate(SHORT)
    run_id = failure.value.run_id
    with pytest.raises(UsageError, match="has no result yet"):
        debates.history.result(run_id)
    with pytest.raises(UsageError, match="claude is not allowed"):
        debates.resume(run_id, replace={"gemini": "claude"})
    first = debates.resume(run_id, replace={"gemini": "codex"})

    (shop.project / ".debate.yaml").unlink()
    second = debates.reopen(first.id, "Traffic will triple")
    assert second.parent == first.id
    assert [turn.inherited for turn in second.debate_log] == [True, True, False, False]
    assert "Traffic will triple" in shop.calls()[-1].prompt
    with pytest.raises(UsageError, match="claude is not allowed"):
        debates.reopen(second.id, ReopenInput(judge="claude"))
    shop.script({"say": "Because it is simple."})
    assert debates.chat("last", "Why?", to="proposer") == "Because it is simple."
    assert "claude" not in {call.tool for call in shop.calls()}


def test_a_finding_is_typed_and_can_be_dismissed_in_a_recheck(shop):
    shop.script(
        {"turn": "find/reviewer1", "say": FAULT},
        {"turn": "check/reviewer2", "say": "[CONCEDE O1] It is so."},
    )
    debates = DebateOrchestrator(folder="~/shop/src")
    review = debates.review_change(ChangeInput(fail_at="high", probes=False))
    (finding,) = review.findings
    assert (finding.path, finding.line, finding.status) == ("src/retry.py", 1, "confirmed")
    assert review.fails_its_gate and review.change.files == ("src/retry.py",)

    calls = len(shop.calls())
    again = debates.recheck(review.id, RecheckInput(probes_only=True, dismiss={"O1": "Meant"}))
    assert [each.status for each in again.findings] == ["dismissed"]
    assert not again.fails_its_gate and len(shop.calls()) == calls


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: DebateOrchestrator(folder="nowhere").run_debate(SHORT), "nowhere is not a folder"),
        (lambda: DebateOrchestrator(max_cost=0).run_debate(SHORT), "max_cost"),
        (lambda: DebateOrchestrator(on_failure="go").run_debate(SHORT), "on_failure"),
        (lambda: DebateOrchestrator().run_debate(DebateInput("x", fail_at="all")), "one of"),
        (lambda: DebateOrchestrator().run_debate(DebateInput("x", files=[1])), "files"),
        (lambda: DebateOrchestrator().review_change(ChangeInput(options={"lens": 1})), '"lenses"'),
        (lambda: DebateOrchestrator().review_change(ChangeInput(options={"lenses": 1})), "is 1"),
        (lambda: DebateOrchestrator().resume("last", replace="a=b"), "replace"),
        (lambda: DebateOrchestrator().reopen("last", None), "Expected a ReopenInput"),
        (lambda: DebateOrchestrator().chat("last", None), "message"),
        (lambda: DebateHistory().export("last", "pdf"), "no export"),
        (lambda: DebateHistory().delete(""), "empty"),
    ],
)
def test_a_bad_argument_is_named(inside, call, named):
    with pytest.raises(UsageError, match=named):
        call()
    assert not inside.runs.exists() and (inside.project / "plan.md").read_text() == PLAN


def test_the_manuals_examples_run_and_it_names_every_export(shop, capsys):
    for code in EXAMPLES:
        exec(code, {})
    printed = capsys.readouterr().out
    assert "APPROVED" in printed and "Merge" in printed and "which-cache" in printed
    page = (ROOT / "docs/library.md").read_text()
    assert not [name for name in rebuttal.__all__ if name not in page]


def test_a_users_type_checker_sees_the_types(tmp_path, pytestconfig):
    mistakes = "\n".join(
        [
            "from rebuttal import DebateOrchestrator, Nothing",
            "DebateOrchestrator(max_calls='many')",
            "DebateOrchestrator().review_change().findings[0].severty",
        ]
    )
    (tmp_path / "good.py").write_text("\n".join(EXAMPLES))
    (tmp_path / "bad.py").write_text(mistakes)
    # On PYTHONPATH a package counts as installed, so without py.typed it would have no types.
    env = os.environ | {"PYTHONPATH": str(ROOT / "scripts")}
    cache = pytestconfig.cache.mkdir("mypy")
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        f"--cache-dir={cache}",
        "good.py",
        "bad.py",
    ]
    out = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True).stdout
    places = re.findall(r"^(\S+): error", out, re.MULTILINE)
    assert places == ["bad.py:1", "bad.py:2", "bad.py:3"], out
